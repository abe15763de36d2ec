//! Opens the files that users give us, however they were compressed or encoded.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use counterweight::Set;
use counterweight::input::{Diagnostic, Lines, Result, Source};

const LARGEST_PIPE: u64 = 4 << 30;

/// Makes a failure to `act` on `path` into a diagnostic.
pub(crate) fn failed_to<'a>(act: &'a str, path: &'a Path) -> impl Fn(io::Error) -> Diagnostic + 'a {
    move |error| Diagnostic::io(act, path.display(), &error)
}

/// A copy of what can be read only once: a pipe, or `-` for standard input.
#[derive(Debug)]
pub(crate) struct Spool {
    pub(crate) path: PathBuf,
    _folder: tempfile::TempDir,
}

impl Spool {
    /// There is none for an ordinary file or folder.
    pub(crate) fn of(path: &Path) -> Result<Option<Self>> {
        let mut pipe: Box<dyn Read> = match path.metadata() {
            Err(_) if path == Path::new("-") => Box::new(io::stdin().lock()),
            Ok(it) if !it.is_file() && !it.is_dir() => {
                Box::new(File::open(path).map_err(failed_to("read", path))?)
            }
            _ => return Ok(None),
        };
        let mut copy = || {
            let folder = tempfile::tempdir()?;
            let path = folder.path().join("stdin");
            if io::copy(&mut pipe.by_ref().take(LARGEST_PIPE), &mut File::create(&path)?)?
                == LARGEST_PIPE
            {
                return Err(io::Error::other("it is over the limit of 4 GiB for a pipe"));
            }
            Ok(Some(Self { path, _folder: folder }))
        };
        copy().map_err(failed_to("make a temporary copy of", path))
    }
}

/// The contents of a file, unpacked if they are gzip, zstd or xz.
pub(crate) fn bytes(path: &Path) -> Result<Box<dyn Read + Send>> {
    let unpack = || -> io::Result<Box<dyn Read + Send>> {
        let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
        Ok(match file.fill_buf()? {
            [0x1f, 0x8b, ..] => Box::new(flate2::bufread::MultiGzDecoder::new(file)),
            // The second kind of frame is one to skip, which pzstd puts first.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                Box::new(zstd::Decoder::with_buffer(file)?)
            }
            [0xfd, b'7', b'z', b'X', b'Z', ..] => {
                Box::new(liblzma::bufread::XzDecoder::new_multi_decoder(file))
            }
            _ => Box::new(file),
        })
    };
    unpack().map_err(failed_to("read", path))
}

pub(crate) fn lines(path: &Path) -> Result<Lines<'static>> {
    Lines::new(&path.display().to_string(), bytes(path)?)
}

pub(crate) fn source(path: &Path) -> Result<Source> {
    Source::read(lines(path)?)
}

/// The set that a command line names.
pub(crate) fn set(reference: &str) -> Result<Set> {
    Set::load(reference, Path::new(""), &source)
}

/// Whether a line of a list is blank or a comment.
pub(crate) fn says_nothing(line: &str) -> bool {
    let line = line.trim_start();
    line.is_empty() || line.starts_with(['#', '%']) || line.starts_with("//")
}

/// The parts of `line` between those `separator`s that stand outside double quotes.
pub(crate) fn split_outside_quotes(line: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    line.split(move |c| {
        is_quoted ^= c == '"';
        c == separator && !is_quoted
    })
}

/// Reads a count such as `5000`, `5_000`, `5k` or `1.5M`.
pub(crate) fn count<T: TryFrom<u64>>(text: &str) -> Result<T> {
    let digits = text.trim().replace('_', "");
    let scaled = |number: &str, scale: f64| {
        let value = number.parse::<f64>().ok()? * scale;
        let is_whole = (value - value.round()).abs() < 1e-6 && (0.0..1e18).contains(&value);
        is_whole.then_some(value.round() as u64)
    };
    let number = match digits.strip_suffix(['k', 'K']) {
        Some(thousands) => scaled(thousands, 1e3),
        None => digits.strip_suffix(['m', 'M']).map_or(digits.parse().ok(), |m| scaled(m, 1e6)),
    };
    let number = number.ok_or_else(|| {
        Diagnostic::new(
            format!("`{text}` is not a count"),
            "write a whole number such as 500 or 10k",
        )
    })?;
    T::try_from(number).map_err(|_| Diagnostic::new(format!("{text} is too large"), "use less"))
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn compression_is_known_by_content() {
        let text = b"one\r\ntwo\r\n";
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        gzip.write_all(text).unwrap();
        let zstd = zstd::encode_all(&text[..], 1).unwrap();
        let xz = liblzma::encode_all(&text[..], 1).unwrap();
        for packed in [text.to_vec(), gzip.finish().unwrap(), zstd, xz] {
            let mut file = tempfile::NamedTempFile::new().unwrap();
            file.write_all(&packed).unwrap();
            let mut lines = lines(file.path()).unwrap();
            assert_eq!(lines.next_line().unwrap().unwrap().text, "one");
            assert_eq!(lines.next_line().unwrap().unwrap().text, "two");
        }
    }

    #[test]
    fn counts_may_be_abbreviated() {
        assert_eq!(
            ["7", "1_000", "10k", "1.1M"].map(count),
            [7_u32, 1000, 10_000, 1_100_000].map(Ok)
        );
        for text in ["", "-1", "1.5", "1.0001k", "nank", "5000M"] {
            assert!(count::<u32>(text).is_err(), "{text}");
        }
    }
}
