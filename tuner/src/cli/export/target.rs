//! Where an export goes: a file, compressed as its name says, or standard output.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use counterweight::input::Result;

use crate::base::input::failed_to;
use crate::base::{atomic, compression};

pub(super) struct Target<'a>(pub(super) &'a Path);

impl Target<'_> {
    pub(super) fn is_screen(&self) -> bool {
        self.0 == Path::new("-")
    }

    pub(super) fn write_text<T>(
        &self,
        fill: impl FnOnce(&mut dyn FnMut(&str) -> Result<()>) -> Result<T>,
    ) -> Result<T> {
        let failed = |error: io::Error| {
            // Whoever closed the pipe has read enough.
            if error.kind() == io::ErrorKind::BrokenPipe {
                std::process::exit(0);
            }
            failed_to("write", self.0)(error)
        };
        let write_to = |file: &mut dyn Write| {
            let filled =
                compression::encode(BufWriter::new(file), &last_extension(self.0), |file| {
                    fill(&mut |text| file.write_all(text.as_bytes()).map_err(failed))
                });
            filled.map_err(failed)?
        };
        if self.is_screen() {
            write_to(&mut io::stdout())
        } else {
            atomic::create(self.0, |file| write_to(file))
        }
    }
}

pub(super) fn last_extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
