//! `path.csv`: an SPSA's values after each iteration, written as it goes so that it can be watched.
//! A resumed run writes it afresh from the log.

use std::fs::File;
use std::path::{Path, PathBuf};

use counterweight::input::Result;

use crate::formats::csv::as_text;
use crate::input::failed_to;
use crate::stats::spsa::tidy;

pub(crate) struct PathFile {
    path: PathBuf,
    writer: csv::Writer<File>,
}

impl PathFile {
    pub(crate) fn create(folder: &Path, titles: &[String]) -> Result<Self> {
        let path = folder.join(super::PATH);
        let file = File::create(&path).map_err(failed_to("write to", &path))?;
        let mut file = Self { path, writer: csv::Writer::from_writer(file) };
        file.write(titles.iter().map(|title| as_text(title))).map(|()| file)
    }

    pub(crate) fn add(&mut self, games: u32, values: &[f64]) -> Result<()> {
        let values = values.iter().map(|&value| tidy(value).to_string());
        self.write(std::iter::once(games.to_string()).chain(values))
    }

    fn write(&mut self, cells: impl Iterator<Item = String>) -> Result<()> {
        let written = self.writer.write_record(cells).map_err(std::io::Error::from);
        written.and_then(|()| self.writer.flush()).map_err(failed_to("write to", &self.path))
    }
}
