//! Zip and tar files, read as their members one after another.

use std::fs::File;
use std::io::{self, BufReader, PipeReader, PipeWriter, Read, Write};
use std::path::Path;
use std::thread::{self, JoinHandle};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::compression::Decoder;
use super::input::extension;

pub(crate) const EXTENSIONS: [&str; 3] = ["zip", "tar", "tgz"];
/// The bytes that tell an archive from any other file.
pub(super) const HEAD: u64 = 512;

pub(super) fn is_zip(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06")
}

pub(super) fn is_tar(head: &[u8]) -> bool {
    matches!(head.get(257..263), Some(b"ustar\0" | b"ustar ")) && head.contains(&0)
}

/// Archives also carry licences, and what an operating system left in a folder.
fn is_data(name: &str) -> bool {
    let file = name.rsplit('/').next().unwrap_or_default().to_lowercase();
    let is_extra = [".", "readme", "licen", "copying"].iter().any(|it| file.starts_with(it));
    !file.is_empty() && !is_extra
}

/// The name of the first member, if `path` is a zip file.
pub(super) fn first_in_zip(path: &Path) -> Option<String> {
    let mut file = File::open(path).ok()?;
    let mut head = [0; 4];
    file.read_exact(&mut head).ok().filter(|()| is_zip(&head))?;
    let mut archive = zip::ZipArchive::new(BufReader::new(file)).ok()?;
    let name = |index| Some(archive.by_index_raw(index).ok()?.name().ok()?.into_owned());
    (0..).map_while(name).find(|name| is_data(name))
}

/// A member borrows from its archive, so a thread walks that and writes to a pipe.
pub(super) struct Members {
    pipe: PipeReader,
    walker: Option<JoinHandle<io::Result<()>>>,
}

/// How the members are put together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Joint {
    /// As they are.
    Bytes,
    /// Each decoded by its own byte order mark, and beginning on a new line.
    Lines,
}

struct Joiner {
    pipe: PipeWriter,
    joint: Joint,
    first: Option<String>,
}

impl Members {
    pub(super) fn of_zip(file: BufReader<File>, joint: Joint) -> io::Result<Self> {
        let mut archive = zip::ZipArchive::new(file)?;
        Self::walk(joint, move |joiner| {
            (0..archive.len()).try_for_each(|index| {
                let member = archive.by_index(index)?;
                let name = member.name()?.into_owned();
                joiner.add(&name, member)
            })
        })
    }

    pub(super) fn of_tar(bytes: impl Read + Send + 'static, joint: Joint) -> io::Result<Self> {
        Self::walk(joint, move |joiner| {
            for member in tar::Archive::new(bytes).entries()? {
                let member = member?;
                if member.header().entry_type().is_file() {
                    joiner.add(&member.path()?.display().to_string(), member)?;
                }
            }
            Ok(())
        })
    }

    fn walk(
        joint: Joint,
        walk: impl FnOnce(&mut Joiner) -> io::Result<()> + Send + 'static,
    ) -> io::Result<Self> {
        let (reader, pipe) = io::pipe()?;
        let walker =
            thread::Builder::new().spawn(move || walk(&mut Joiner { pipe, joint, first: None }))?;
        Ok(Self { pipe: reader, walker: Some(walker) })
    }
}

impl Read for Members {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.pipe.read(buffer)?;
        if let Some(walker) = self.walker.take_if(|_| length == 0 && !buffer.is_empty()) {
            walker.join().map_err(|_| io::Error::other("the archive makes no sense"))??;
        }
        Ok(length)
    }
}

impl Joiner {
    fn add(&mut self, name: &str, member: impl Read) -> io::Result<()> {
        if !is_data(name) {
            return Ok(());
        }
        let is_text = self.joint == Joint::Lines;
        match &self.first {
            None => self.first = Some(name.to_owned()),
            Some(first) if extension(first) == extension(name) => {
                self.pipe.write_all(if is_text { b"\n" } else { b"" })?
            }
            Some(first) => {
                return Err(io::Error::other(format!(
                    "it holds both {first} and {name} (unpack the one that you mean)"
                )));
            }
        }
        let mut contents = DecodeReaderBytesBuilder::new()
            .bom_sniffing(is_text)
            .utf8_passthru(true)
            .build(Decoder::new(BufReader::new(member))?);
        io::copy(&mut contents, &mut self.pipe).map(drop)
    }
}
