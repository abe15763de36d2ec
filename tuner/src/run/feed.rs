//! A text file that games are added to as they finish.

use std::cell::OnceCell;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use counterweight::input::{Diagnostic, Result};

use crate::base::input::{self, failed_to};
use crate::games::record::Record;
use crate::work::{Plan, Spectator, files};

type Format = Box<dyn Fn(&Record) -> Result<String>>;

pub(crate) struct Feed {
    path: PathBuf,
    /// If not, what the file held is lost.
    appends: bool,
    format: Format,
    /// With whether it was empty, and so lacks the games from before the run was resumed.
    file: OnceCell<(File, bool)>,
}

impl Feed {
    /// The file is not touched until the run has passed its checks.
    pub(crate) fn new(
        path: &Path,
        appends: bool,
        format: impl Fn(&Record) -> Result<String> + 'static,
    ) -> Result<Self> {
        files::check_no_run_owns(path)?;
        let last = input::last_extension(path);
        if last == "parquet" || last != input::extension(&path.to_string_lossy()) {
            let cause = format!("games cannot be added to {} one by one", path.display());
            return Err(Diagnostic::new(cause, "write plain text, or use `export` afterwards"));
        }
        Ok(Self { path: path.to_owned(), appends, format: Box::new(format), file: OnceCell::new() })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    fn open(&self) -> std::io::Result<(File, bool)> {
        fs::create_dir_all(self.path.with_file_name(""))?;
        let mut options = File::options();
        options.create(true).write(true).append(self.appends).truncate(!self.appends);
        let file = options.open(&self.path)?;
        file.metadata().map(|metadata| (file, metadata.len() == 0))
    }
}

impl Spectator for Feed {
    fn begin(&self, _: &Plan) -> Result<()> {
        if self.file.get().is_none() {
            _ = self.file.set(self.open().map_err(failed_to("write", &self.path))?);
        }
        Ok(())
    }

    fn see(&self, record: &Record, is_new: bool) -> Result<()> {
        let wanting = self.file.get().filter(|(_, was_empty)| is_new || *was_empty);
        let Some(mut file) = wanting.map(|it| &it.0) else { return Ok(()) };
        file.write_all((self.format)(record)?.as_bytes()).map_err(failed_to("write", &self.path))
    }
}
