//! `path.csv`: the values after each iteration, written as they come so that they can be watched.
//! A resumed run writes it afresh from the log.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use counterweight::input::{Diagnostic, Result};

use crate::base::input::failed_to;
use crate::games::formats::csv::as_text;
use crate::math::stats::spsa::{Parameter, tidy};
use crate::work::files::PATH;

pub(super) struct PathFile<W: Write>(csv::Writer<W>);

impl PathFile<File> {
    pub(super) fn create(folder: &Path, parameters: &[Parameter]) -> Result<Self> {
        let path = folder.join(PATH);
        Self::new(File::create(&path).map_err(failed_to("write to", &path))?, parameters)
    }
}

impl PathFile<Vec<u8>> {
    pub(super) fn into_text(self) -> String {
        String::from_utf8_lossy(self.0.get_ref()).into_owned()
    }
}

impl<W: Write> PathFile<W> {
    pub(super) fn new(to: W, parameters: &[Parameter]) -> Result<Self> {
        let mut file = Self(csv::Writer::from_writer(to));
        file.write("games".into(), parameters.iter().map(|it| as_text(&it.name))).map(|()| file)
    }

    pub(super) fn add(&mut self, games: u32, values: &[f64]) -> Result<()> {
        self.write(games.to_string(), values.iter().map(|&value| tidy(value).to_string()))
    }

    fn write(&mut self, first: String, rest: impl Iterator<Item = String>) -> Result<()> {
        let written = self.0.write_record([first].into_iter().chain(rest)).map_err(Into::into);
        written
            .and_then(|()| self.0.flush())
            .map_err(|error| Diagnostic::io("write to", PATH, &error))
    }
}
