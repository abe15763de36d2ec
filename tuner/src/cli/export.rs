//! `export`.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use counterweight::input::{Diagnostic, Result};
use serde_json::json;

use super::Output;
use crate::formats::games::Reader;
use crate::formats::move_book::MoveBook;
use crate::formats::{Format, csv, pgn};
use crate::input::failed_to;
use crate::record::Record;
use crate::{store, ui};

const EXTENSIONS: [&str; 4] = ["pgn", "csv", "parquet", "bas"];

/// Write games or a book in another format
#[derive(Args)]
#[command(
    after_help = "Examples:\n  tuner export results/match --to games.pgn\n  tuner export book.bas --to tidy.bas"
)]
pub(super) struct Export {
    /// A run folder, a file of games, or Rogers' book
    #[arg(value_name = "INPUT")]
    input: PathBuf,

    /// Its extension gives the format: .pgn, .csv or .parquet for games, .bas for the book
    #[arg(long, value_name = "FILE")]
    to: PathBuf,
}

impl Export {
    pub(super) fn run(self, output: Output) -> Result<()> {
        if self.to.canonicalize().is_ok_and(|to| {
            [self.input.clone(), self.input.join(store::GAMES)]
                .iter()
                .any(|it| it.canonicalize().is_ok_and(|it| it == to))
        }) {
            return Err(Diagnostic::new(
                "this would write over its own input",
                "give another name to --to",
            ));
        }
        let extension = self.to.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let (what, count) = match &extension[..] {
            "pgn" => ("games", self.write_games("", pgn::write)?),
            "csv" => ("games", self.write_games(csv::TITLES, |record| Ok(csv::row(record)))?),
            "parquet" => {
                ("games", store::write_games(&self.to, |write| self.for_each_game(write))?)
            }
            "bas" => ("positions", self.write_book()?),
            _ => return Err(Diagnostic::unknown("extension", &extension, EXTENSIONS)),
        };
        let file = self.to.display().to_string();
        output.show(&json!({ what: count, "file": file }), || {
            format!("Wrote {} {what} to {file}", ui::count(count))
        });
        Ok(())
    }

    /// Visits every game of the input, and counts them. A run's steps come one after another.
    fn for_each_game(&self, visit: &mut dyn FnMut(Record) -> Result<()>) -> Result<u64> {
        let logs = if self.input.is_dir() {
            store::folders_with_games(&self.input)?
        } else {
            vec![self.input.clone()]
        };
        let (mut reader, mut games) = (Reader::default(), 0);
        let mut count = |record| visit(record).inspect(|()| games += 1);
        match &logs[..] {
            [only] if Format::of(only)? == Format::Log => {
                store::read_games(only)?.try_for_each(|record| count(record?))?
            }
            _ => logs.iter().try_for_each(|log| reader.read(log, &mut count))?,
        }
        Ok(games)
    }

    fn write_games(
        &self,
        head: &str,
        mut text_of: impl FnMut(&Record) -> Result<String>,
    ) -> Result<u64> {
        write_text(&self.to, |write| {
            write(head)?;
            self.for_each_game(&mut |record| write(&text_of(&record)?))
        })
    }

    fn write_book(&self) -> Result<u64> {
        let (MoveBook::Rogers(book), warnings) = MoveBook::read(&self.input)? else {
            return Err(Diagnostic::new(
                "a Polyglot book does not say what its positions are",
                "give Rogers' DATA lines",
            ));
        };
        warnings.iter().for_each(ui::warn);
        write_text(&self.to, |write| write(&book.to_basic()).map(|()| book.len() as u64))
    }
}

fn write_text<T>(
    path: &Path,
    fill: impl FnOnce(&mut dyn FnMut(&str) -> Result<()>) -> Result<T>,
) -> Result<T> {
    store::create_file(path, |file| {
        let mut file = BufWriter::new(file);
        let filled =
            fill(&mut |text| file.write_all(text.as_bytes()).map_err(failed_to("write", path)))?;
        file.flush().map(|()| filled).map_err(failed_to("write", path))
    })
}
