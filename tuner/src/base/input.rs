//! Opens the files that users give us, however they were compressed or encoded.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use counterweight::input::{Diagnostic, Lines, Result, Source};
use counterweight::{Edition, Set};

const LARGEST_PIPE: u64 = 4 << 30;
/// Chess data packs to about a tenth. Beyond the first bytes, a far higher ratio is refused.
const ALWAYS_UNPACKED: u64 = 64 << 20;
const HIGHEST_RATIO: u64 = 200;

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
            #[cfg(unix)]
            Ok(it) if std::os::unix::fs::FileTypeExt::is_char_device(&it.file_type()) => {
                let cause = format!("{} is a device, which may never end", path.display());
                return Err(Diagnostic::new(cause, "name a file, or `-` for standard input"));
            }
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
        let packed = File::open(path)?;
        let mut file = BufReader::with_capacity(1 << 16, packed.try_clone()?);
        let decoder: Box<dyn Read + Send> = match file.fill_buf()? {
            [0x1f, 0x8b, ..] => Box::new(flate2::bufread::MultiGzDecoder::new(file)),
            // The second kind of frame is one to skip, which pzstd puts first.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                Box::new(zstd::Decoder::with_buffer(file)?)
            }
            [0xfd, b'7', b'z', b'X', b'Z', ..] => {
                Box::new(liblzma::bufread::XzDecoder::new_multi_decoder(file))
            }
            _ => return Ok(Box::new(file)),
        };
        Ok(Box::new(Unpacking { decoder, packed, given: 0 }))
    };
    unpack().map_err(failed_to("read", path))
}

/// Stops a small file that would unpack to a vast one.
struct Unpacking {
    decoder: Box<dyn Read + Send>,
    /// Shares its position with the decoder's file.
    packed: File,
    given: u64,
}

impl Read for Unpacking {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.decoder.read(buffer)?;
        self.given += length as u64;
        if self.given > ALWAYS_UNPACKED
            && self.given / HIGHEST_RATIO > self.packed.stream_position()?
        {
            return Err(io::Error::other(format!(
                "it unpacks to over the limit of {HIGHEST_RATIO} times its size (if it is sound, unpack it first)"
            )));
        }
        Ok(length)
    }
}

pub(crate) fn lines(path: &Path) -> Result<Lines<'static>> {
    Lines::new(&path.display().to_string(), bytes(path)?)
}

pub(crate) fn source(path: &Path) -> Result<Source> {
    Source::read(lines(path)?)
}

/// The set that a command line names.
pub(crate) fn set(reference: &str, edition: Edition) -> Result<Set> {
    Set::load_in(edition, reference, Path::new(""), &source)
}

/// A guess at the size of a file if it were plain text.
pub(crate) fn unpacked_bytes(path: &Path) -> f64 {
    let ratio = match path.extension().and_then(|it| it.to_str()) {
        Some("parquet" | "gz" | "zst" | "xz") => 10.0,
        _ => 1.0,
    };
    ratio * path.metadata().map_or(0, |metadata| metadata.len()) as f64
}

/// What a folder holds, by name.
pub(crate) fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let list = || folder.read_dir()?.map(|entry| Ok(entry?.path())).collect();
    let listed: io::Result<Vec<PathBuf>> = list();
    let mut paths = listed.map_err(failed_to("read", folder))?;
    paths.sort();
    Ok(paths)
}

/// Refuses a file whose format is newer than the one that is `known`.
pub(crate) fn check_format(path: &Path, format: u64, known: u32) -> Result<()> {
    if format <= known.into() {
        return Ok(());
    }
    let cause =
        format!("{} has format {format}, and this version reads up to {known}", path.display());
    Err(Diagnostic::new(cause, "use a newer Counterweight"))
}

/// Whether a line of a list is blank or a comment.
pub(crate) fn says_nothing(line: &str) -> bool {
    let line = line.trim_start();
    line.is_empty() || line.starts_with(['#', '%']) || line.starts_with("//")
}

/// The parts of `line` between those `separator`s that stand outside double quotes. It is for lines
/// that are not CSV, such as EPD operations, where a quote may open anywhere.
pub(crate) fn split_outside_quotes(line: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    line.split(move |c| {
        is_quoted ^= c == '"';
        c == separator && !is_quoted
    })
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
    fn a_file_that_unpacks_without_end_is_refused() {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        let megabyte = zstd::encode_all(&vec![b'\n'; 1 << 20][..], 1).unwrap();
        file.write_all(&megabyte.repeat(100_000)).unwrap();
        let fault = io::copy(&mut bytes(file.path()).unwrap(), &mut io::sink()).unwrap_err();
        assert!(fault.to_string().contains("over the limit"), "{fault}");
    }
}
