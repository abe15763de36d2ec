//! Where an export goes: a file, compressed as its name says, or standard output.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use counterweight::input::{Diagnostic, Result};

use crate::base::input::{failed_to, last_extension};
use crate::base::{atomic, compression};

pub(super) struct Target<'a>(pub(super) &'a Path);

impl Target<'_> {
    pub(super) fn is_screen(&self) -> bool {
        ["-", "/dev/stdout"].map(Path::new).contains(&self.0)
    }

    pub(super) fn is_terminal(&self) -> bool {
        self.is_screen() && io::stdout().is_terminal()
    }

    pub(super) fn is_compressed(&self) -> bool {
        compression::EXTENSIONS.contains(&&last_extension(self.0)[..])
    }

    /// Whether it is standard output, a pipe or a device, which no file must replace.
    fn is_stream(&self) -> bool {
        self.is_screen() || self.0.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir())
    }

    pub(super) fn write_text<T>(
        &self,
        fill: impl FnOnce(&mut dyn FnMut(&str) -> Result<()>) -> Result<T>,
    ) -> Result<T> {
        self.write(|write| fill(&mut |text| write(text.as_bytes())))
    }

    pub(super) fn write<T>(
        &self,
        fill: impl FnOnce(&mut dyn FnMut(&[u8]) -> Result<()>) -> Result<T>,
    ) -> Result<T> {
        self.open(|file| {
            let mut file = BufWriter::with_capacity(1 << 16, file);
            let filled = fill(&mut |bytes| file.write_all(bytes).map_err(|it| self.failed(it)))?;
            file.into_inner().map(|_| filled).map_err(|it| self.failed(it.into_error()))
        })
    }

    /// For a writer that can only `create` a file.
    pub(super) fn write_file<T>(&self, create: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
        if !self.is_stream() {
            return create(self.0);
        }
        let folder = tempfile::tempdir().map_err(failed_to("make a temporary copy of", self.0))?;
        let path = folder.path().join("export");
        let (created, mut copy) =
            (create(&path)?, File::open(&path).map_err(failed_to("read", &path))?);
        // A closed pipe ends the process, which would leave the folder behind.
        drop(folder);
        self.open(|file| io::copy(&mut copy, file).map(|_| created).map_err(|it| self.failed(it)))
    }

    fn open<T>(&self, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        let write_to = |file: &mut dyn Write| {
            compression::encode(file, &last_extension(self.0), fill)
                .map_err(|it| self.failed(it))?
        };
        match () {
            () if self.is_screen() => write_to(&mut io::stdout()),
            () if self.is_stream() => {
                write_to(&mut File::create(self.0).map_err(|it| self.failed(it))?)
            }
            () => atomic::create(self.0, |file| write_to(file)),
        }
    }

    fn failed(&self, error: io::Error) -> Diagnostic {
        // Whoever closed the pipe has read enough.
        if error.kind() == io::ErrorKind::BrokenPipe {
            std::process::exit(0);
        }
        failed_to("write", self.0)(error)
    }
}
