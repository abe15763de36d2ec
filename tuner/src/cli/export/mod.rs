//! `export`.

mod target;
mod weights;

use std::path::PathBuf;

use clap::Args;
use counterweight::input::{Diagnostic, Result};
use serde_json::json;
use target::{Target, last_extension};
use weights::WeightOptions;

use super::Output;
use crate::base::{archive, input, observer, words};
use crate::games::formats::games::Reader;
use crate::games::formats::labelled::Style;
use crate::games::formats::move_book::MoveBook;
use crate::games::formats::weights::Language;
use crate::games::formats::{Format, csv, pgn};
use crate::games::record::Record;
use crate::games::scores::{Conventions, ScoreAudit, ScoreOptions};
use crate::games::{log, parquet};
use crate::run::stored;
use crate::work::files;

const EXTENSIONS: [&str; 13] =
    ["pgn", "csv", "parquet", "epd", "txt", "book", "fen", "plain", "c", "h", "rs", "json", "bas"];
const FORMATS: &str = "\
The extension of --to gives the format:
  .pgn .csv .parquet      games
  .epd .txt .book .plain  labelled positions, or any other with --format
  .c .h .rs .json         the weights of a set or a fit, as arrays
  .bas                    Rogers' book
Add .gz, .zst, .xz or .bz2 to compress text. `--to -` prints PGN, or positions with --format.

Examples:
  tuner export results/match --to games.pgn
  tuner export results/games --to data.txt --format bullet
  tuner export results/fit --to weights.h --round";

/// Write games, labelled positions, weights or a book in another format
#[derive(Args)]
#[command(after_help = FORMATS)]
pub(super) struct Export {
    /// A run folder, a file of games, a set, or Rogers' book
    #[arg(value_name = "INPUT")]
    input: PathBuf,

    /// The file to write, or - for standard output
    #[arg(long, value_name = "FILE")]
    to: PathBuf,

    /// Write labelled positions, in this tool's form [default: ethereal]
    #[arg(long, value_enum)]
    format: Option<Style>,

    /// Also write positions that are not quiet
    #[arg(long)]
    no_filter: bool,

    #[command(flatten)]
    scores: ScoreOptions,

    #[command(flatten)]
    weights: WeightOptions,
}

impl Export {
    pub(super) fn run(self, output: Output) -> Result<()> {
        if self.to.canonicalize().is_ok_and(|to| {
            [self.input.clone(), self.input.join(files::GAMES)]
                .iter()
                .any(|it| it.canonicalize().is_ok_and(|it| it == to))
        }) {
            return Err(Diagnostic::new(
                "this would write over its own input",
                "give another name to --to",
            ));
        }
        files::check_no_run_owns(&self.to)?;
        let extension = self.extension()?;
        let write_weights =
            |language| self.weights.write(&self.input, &self.target(), language, output.edition());
        let (what, count) = match &extension[..] {
            _ if let Some(style) = self.format => ("positions", self.write_positions(style)?),
            "epd" | "txt" | "book" | "fen" => ("positions", self.write_positions(Style::Ethereal)?),
            "plain" => ("positions", self.write_positions(Style::Plain)?),
            "c" | "h" => ("weights", write_weights(Language::C)?),
            "rs" => ("weights", write_weights(Language::Rust)?),
            "json" => ("weights", write_weights(Language::Json)?),
            "pgn" => ("games", self.write_games("", pgn::write)?),
            "csv" => (
                "games",
                self.write_games(&csv::line(csv::GAME_COLUMNS), |record| Ok(csv::row(record)))?,
            ),
            "parquet" => {
                ("games", parquet::write_games(&self.to, None, |write| self.for_each_game(write))?)
            }
            "bas" => ("positions", self.write_book()?),
            _ => return Err(Diagnostic::unknown("extension", &extension, EXTENSIONS)),
        };
        if self.target().is_screen() {
            return Ok(());
        }
        let file = self.to.display().to_string();
        output.show(&json!({ what: count, "file": file }), || {
            format!("Wrote {} to {file}", words::plural(count, what.trim_end_matches('s')))
        });
        Ok(())
    }

    fn target(&self) -> Target<'_> {
        Target(&self.to)
    }

    /// That of `--to`, which may be followed by one for compression.
    fn extension(&self) -> Result<String> {
        let (last, inner) =
            (last_extension(&self.to), input::extension(&self.to.to_string_lossy()));
        let (cause, cure) = match &inner[..] {
            _ if self.target().is_screen() => return Ok("pgn".into()),
            _ if archive::EXTENSIONS.contains(&&last[..])
                || last_extension(&self.to.with_extension("")) == "tar" =>
            {
                ("archives are only read", "to compress, end the name in .gz, .zst, .xz or .bz2")
            }
            "parquet" if last != inner => {
                ("Parquet is compressed already", "end the name in .parquet")
            }
            "parquet" | "pgn" if self.format.is_some() => {
                ("--format writes lines of positions, and this name is for games", "end it in .txt")
            }
            _ => return Ok(inner),
        };
        Err(Diagnostic::new(format!("cannot write {}: {cause}", self.to.display()), cure))
    }

    /// Visits every game of the input, and counts them. A run's steps come one after another.
    fn for_each_game(&self, visit: &mut dyn FnMut(Record) -> Result<()>) -> Result<u64> {
        stored::warn_if_edited(&self.input);
        let logs = if self.input.is_dir() {
            log::folders_with_games(&self.input)?
        } else {
            vec![self.input.clone()]
        };
        let (named, mut audit, mut games) = (self.scores.named(), ScoreAudit::default(), 0);
        let mut reader = Reader::with(named);
        let mut count = |record| {
            audit.sample_game(&record);
            visit(record).inspect(|()| games += 1)
        };
        match &logs[..] {
            [only] if named == Conventions::default() && Format::of(only)? == Format::Log => {
                log::read_games(only)?.try_for_each(|record| count(record?))?
            }
            _ => logs.iter().try_for_each(|log| reader.read(log, &mut count))?,
        }
        for mismatch in audit.mismatches() {
            let cause = mismatch.cause(&format!("in {}", self.input.display()));
            observer::warn(&Diagnostic::new(cause, mismatch.cure()));
        }
        Ok(games)
    }

    fn write_games(
        &self,
        head: &str,
        mut text_of: impl FnMut(&Record) -> Result<String>,
    ) -> Result<u64> {
        self.target().write_text(|write| {
            write(head)?;
            self.for_each_game(&mut |record| write(&text_of(&record)?))
        })
    }

    fn write_positions(&self, style: Style) -> Result<u64> {
        let (mut positions, mut has_scores) = (0, false);
        self.target().write_text(|write| {
            write(&style.titles())?;
            self.for_each_game(&mut |record| {
                let entries = style.entries(&record, !self.no_filter)?;
                positions += entries.len() as u64;
                has_scores |= record.scores.iter().any(Option::is_some);
                write(&entries.concat())
            })?;
            let (cause, cure) = match positions {
                1.. => return Ok(positions),
                0 if style.needs_scores() && !has_scores => {
                    ("has no scores, and this format needs them", "use --format ethereal or csv")
                }
                0 => (
                    "has no position to write",
                    "it needs quiet positions from games with a result that were not forfeited",
                ),
            };
            Err(Diagnostic::new(format!("{} {cause}", self.input.display()), cure))
        })
    }

    fn write_book(&self) -> Result<u64> {
        let (MoveBook::Rogers(book), warnings) = MoveBook::read(&self.input)? else {
            return Err(Diagnostic::new(
                "a Polyglot book does not say what its positions are",
                "give Rogers' DATA lines",
            ));
        };
        warnings.iter().for_each(observer::warn);
        self.target().write_text(|write| write(&book.to_basic()).map(|()| book.len() as u64))
    }
}
