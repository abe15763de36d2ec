//! Opens the files that users give us, however they were compressed or encoded.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use counterweight::input::{Diagnostic, Lines, Result, Source};
use counterweight::{Edition, Set};

use super::archive::{self, Joint, Members};
use super::compression::{self, Decoder};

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
        let pipe: Box<dyn Read> = match path.metadata() {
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
        Self::holding("stdin", pipe).map(Some).map_err(failed_to("make a temporary copy of", path))
    }

    /// A file with this `name` and these `contents`.
    pub(crate) fn holding(name: &str, contents: impl Read) -> io::Result<Self> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join(name);
        if io::copy(&mut contents.take(LARGEST_PIPE), &mut File::create(&path)?)? == LARGEST_PIPE {
            return Err(io::Error::other("it is over the limit of 4 GiB for a pipe"));
        }
        Ok(Self { path, _folder: folder })
    }
}

/// The contents of a file, unpacked if it is compressed or an archive.
pub(crate) fn bytes(path: &Path) -> Result<impl Read + Send + use<>> {
    Unpacking::of(path, Joint::Bytes).map_err(failed_to("read", path))
}

/// The first of those bytes, which tell what the file is.
pub(crate) fn head(path: &Path) -> Result<Vec<u8>> {
    let mut head = Vec::new();
    bytes(path)?.take(archive::HEAD).read_to_end(&mut head).map_err(failed_to("read", path))?;
    Ok(head)
}

pub(crate) fn is_archive(path: &Path) -> bool {
    Unpacking::of(path, Joint::Bytes).is_ok_and(|it| it.is_archive)
}

fn is_packing(extension: &str) -> bool {
    compression::EXTENSIONS.contains(&extension) || archive::EXTENSIONS.contains(&extension)
}

/// The extension of a file's `name` in lower case, looking past those of any packing.
pub(crate) fn extension(name: &str) -> String {
    let name = name.rsplit('/').next().unwrap_or_default().to_lowercase();
    let parts = name.split_once('.').unwrap_or_default().1;
    parts.rsplit('.').find(|part| !is_packing(part)).unwrap_or_default().to_owned()
}

/// The same for what [`bytes`] would give.
pub(crate) fn extension_of_contents(path: &Path) -> String {
    let own = || path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    extension(&archive::first_in_zip(path).unwrap_or_else(own))
}

/// The last extension, in lower case, even if it is that of a compression.
pub(crate) fn last_extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Stops a small file that would unpack to a vast one.
struct Unpacking {
    decoder: Box<dyn Read + Send>,
    /// Shares its position with the decoder's file.
    packed: File,
    given: u64,
    is_archive: bool,
}

impl Unpacking {
    fn of(path: &Path, joint: Joint) -> io::Result<Self> {
        let packed = File::open(path)?;
        let mut file = BufReader::with_capacity(1 << 16, packed.try_clone()?);
        let unpacking = |decoder, is_archive| Ok(Self { decoder, packed, given: 0, is_archive });
        if archive::is_zip(file.fill_buf()?) {
            return unpacking(Box::new(Members::of_zip(file, joint)?), true);
        }
        let (mut decoder, mut head) = (Decoder::new(file)?, Vec::new());
        decoder.by_ref().take(archive::HEAD).read_to_end(&mut head)?;
        match (archive::is_tar(&head), Cursor::new(head).chain(decoder)) {
            (true, whole) => unpacking(Box::new(Members::of_tar(whole, joint)?), true),
            (false, whole) => unpacking(Box::new(whole), false),
        }
    }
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
    let text = Unpacking::of(path, Joint::Lines).map_err(failed_to("read", path))?;
    Lines::new(&path.display().to_string(), text)
}

/// A line or a row, with its number.
pub(crate) type Numbered<T = String> = (usize, T);

/// All but those that [say nothing](says_nothing).
pub(crate) fn lines_that_count(
    path: &Path,
) -> Result<impl Iterator<Item = Result<Numbered>> + use<>> {
    let mut lines = lines(path)?;
    let all = std::iter::from_fn(move || {
        lines.next_line().map(|line| line.map(|it| (it.number, it.text.to_owned()))).transpose()
    });
    Ok(all.filter(|line| !line.as_ref().is_ok_and(|line| says_nothing(&line.1))))
}

pub(crate) fn numbered<T>(
    rows: impl Iterator<Item = Result<T>>,
) -> impl Iterator<Item = Result<Numbered<T>>> {
    (1..).zip(rows).map(|(number, row)| Ok((number, row?)))
}

pub(crate) fn source(path: &Path) -> Result<Source> {
    Source::read(lines(path)?)
}

/// The set that a command line names.
pub(crate) fn set(reference: &str, edition: Edition) -> Result<Set> {
    Set::load_in(edition, reference, Path::new(""), &source)
}

/// The first bytes of a file's contents, and how many times as much the whole file has.
pub(crate) fn sample(path: &Path) -> io::Result<(Vec<u8>, f64)> {
    const SAMPLE: u64 = 4 << 20;
    let (mut contents, mut sample) = (Unpacking::of(path, Joint::Bytes)?, Vec::new());
    contents.by_ref().take(SAMPLE).read_to_end(&mut sample)?;
    let (packed, read) = (contents.packed.metadata()?.len(), contents.packed.stream_position()?);
    Ok((sample, packed as f64 / read.max(1) as f64))
}

/// A guess at the size of a file if it were plain text.
pub(crate) fn unpacked_bytes(path: &Path) -> f64 {
    /// Parquet's columns hold games in about a tenth of their PGN.
    const PACKING: f64 = 10.0;
    let factor = if last_extension(path) == "parquet" { PACKING } else { 1.0 };
    sample(path).map_or(0.0, |(sample, times)| factor * times * sample.len() as f64)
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

/// Whether a line of a list is a comment or is blank, as a spreadsheet's empty row is.
pub(crate) fn says_nothing(line: &str) -> bool {
    let line = line.trim_start();
    line.chars().all(|c| ",;|\" \t".contains(c))
        || line.starts_with(['#', '%'])
        || ["//", "sep="].iter().any(|it| line.starts_with(it))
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
    fn packing_is_known_by_content() {
        let text = b"one\r\ntwo\r\n";
        let pack = |extension: &str, bytes: &[u8]| {
            let mut packed = Vec::new();
            compression::encode(&mut packed, extension, |it| it.write_all(bytes)).unwrap().unwrap();
            packed
        };
        let (mut tar, mut zip) =
            (tar::Builder::new(Vec::new()), zip::ZipWriter::new(Cursor::new(Vec::new())));
        for (name, member) in [
            ("books/README.md", b"No data".to_vec()),
            ("books/a.epd.bz2", pack("bz2", b"one")),
            ("__MACOSX/._a.epd", vec![0; 9]),
            ("books/b.epd", b"two".to_vec()),
        ] {
            let mut header = tar::Header::new_gnu();
            header.set_size(member.len() as u64);
            tar.append_data(&mut header, name, &member[..]).unwrap();
            zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(&member).unwrap();
        }
        let (tar, zip) = (tar.into_inner().unwrap(), zip.finish().unwrap().into_inner());
        let streams = compression::EXTENSIONS.map(|extension| pack(extension, text));
        for packed in [text.to_vec(), pack("gz", &tar), tar, zip].into_iter().chain(streams) {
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
