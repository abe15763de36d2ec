//! The compressed streams that we read and write.

use std::io::{self, BufRead, Read, Write};

use bzip2::bufread::MultiBzDecoder;
use flate2::bufread::MultiGzDecoder;
use liblzma::bufread::XzDecoder;

pub(crate) const EXTENSIONS: [&str; 4] = ["gz", "zst", "xz", "bz2"];

/// An enum and not a `dyn Read`, so that it is `Send` just when `R` is.
pub(super) enum Decoder<R: BufRead> {
    Plain(R),
    Gzip(MultiGzDecoder<R>),
    Zstd(zstd::Decoder<'static, R>),
    Xz(XzDecoder<R>),
    Bzip2(MultiBzDecoder<R>),
}

impl<R: BufRead> Decoder<R> {
    /// Chosen by the first of the `bytes`.
    pub(super) fn new(mut bytes: R) -> io::Result<Self> {
        Ok(match bytes.fill_buf()? {
            // A bitboard may begin with gzip's two bytes, so its method and flags must follow.
            [0x1f, 0x8b, 8, 0..32, ..] => Self::Gzip(MultiGzDecoder::new(bytes)),
            // The second kind of frame is one to skip, which pzstd puts first.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                Self::Zstd(zstd::Decoder::with_buffer(bytes)?)
            }
            [0xfd, b'7', b'z', b'X', b'Z', ..] => Self::Xz(XzDecoder::new_multi_decoder(bytes)),
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => Self::Bzip2(MultiBzDecoder::new(bytes)),
            _ => Self::Plain(bytes),
        })
    }
}

impl<R: BufRead> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Plain(it) => it.read(buffer),
            Self::Gzip(it) => it.read(buffer),
            Self::Zstd(it) => it.read(buffer),
            Self::Xz(it) => it.read(buffer),
            Self::Bzip2(it) => it.read(buffer),
        }
    }
}

/// Has `fill` write to `file` through the compression with this `extension`, if it is one.
pub(crate) fn encode<T>(
    mut file: impl Write,
    extension: &str,
    fill: impl FnOnce(&mut dyn Write) -> T,
) -> io::Result<T> {
    macro_rules! through {
        ($encoder:expr) => {{
            let mut encoder = $encoder;
            let filled = fill(&mut encoder);
            encoder.finish()?;
            filled
        }};
    }
    let filled = match extension {
        "gz" => through!(flate2::write::GzEncoder::new(&mut file, flate2::Compression::default())),
        "zst" => through!(zstd::Encoder::new(&mut file, 0)?),
        "xz" => through!(liblzma::write::XzEncoder::new(&mut file, 3)),
        "bz2" => through!(bzip2::write::BzEncoder::new(&mut file, bzip2::Compression::default())),
        _ => fill(&mut file),
    };
    file.flush().map(|()| filled)
}
