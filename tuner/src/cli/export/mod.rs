//! `export`.

mod format;
mod inputs;
mod positions;
mod target;
mod weights;

use std::path::{Path, PathBuf};

use clap::Args;
use counterweight::Edition;
use counterweight::input::{Diagnostic, Result};
use format::{Format, Writes};
use inputs::{Games, Input};
use serde_json::json;
use target::Target;
use weights::WeightOptions;

use super::Output;
use crate::base::{observer, words};
use crate::games::formats::binary::viri;
use crate::games::formats::labelled::Style;
use crate::games::formats::move_book::MoveBook;
use crate::games::formats::omissions::{Omission, Omissions};
use crate::games::formats::{csv, pgn};
use crate::games::record::Record;
use crate::games::scores::{Conventions, ScoreOptions, View};
use crate::games::{log, parquet};
use crate::work::files;

const FORMATS: &str = "\
Without --format, the extension of --to gives the format:
  .pgn .csv .parquet      games
  .vf .viri               games, as viriformat
  .bullet .bf             labelled positions, as bulletformat
  .epd .fen .txt .book    labelled positions, as text
  .plain                  labelled positions, as Stockfish writes them
  .c .h .rs .json         the weights of a set or a fit, as arrays
  .bas                    Rogers' book
Add .gz, .zst, .xz or .bz2 to compress. `--to -` prints PGN, or any --format.

Examples:
  tuner export results/match --to games.pgn
  tuner export results/monday results/tuesday --to games.vf.zst
  tuner export results/games --to data.bin --format bulletformat
  tuner export data.bin --to - --format bullet
  tuner export results/fit --to weights.h --round
  tuner export results/fit --to tuned.c --template evaluate.c";

/// Write games, labelled positions, weights or a book in another format
#[derive(Args)]
#[command(after_help = FORMATS)]
pub(super) struct Export {
    /// Run folders, or files of games or labelled positions; or one set, fit or Rogers' book
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,

    /// The file to write, or - for standard output
    #[arg(long, value_name = "FILE")]
    to: PathBuf,

    /// What to write [default: by the extension of --to]
    #[arg(long, value_enum)]
    format: Option<Format>,

    /// Also write the positions of games that are not quiet
    #[arg(long)]
    no_filter: bool,

    /// Whose point of view the results of labelled positions take [default: as their format has it]
    #[arg(long, value_name = "SIDE", value_enum)]
    results_for: Option<View>,

    #[command(flatten)]
    scores: ScoreOptions,

    #[command(flatten)]
    weights: WeightOptions,
}

impl Export {
    pub(super) fn run(self, output: Output) -> Result<()> {
        self.check_inputs_are_safe()?;
        files::check_no_run_owns(&self.to)?;
        let target = self.target();
        let (what, count) = match &self.weights.template {
            Some(source) => {
                let input = self.only_input("weights")?;
                ("weights", self.weights.fill_in(input, &target, source)?)
            }
            None => self.write(output)?,
        };
        if target.is_screen() {
            return Ok(());
        }
        let file = self.to.display().to_string();
        output.show(&json!({ what: count, "file": file }), || {
            format!("Wrote {} to {file}", words::plural(count, what.trim_end_matches('s')))
        });
        Ok(())
    }

    /// Returns what it wrote, and how many.
    fn write(&self, output: Output) -> Result<(&'static str, u64)> {
        Ok(match Format::choose(self.format, &self.to)?.writes {
            Writes::Pgn => ("games", self.write_games("", pgn::write)?),
            Writes::GamesCsv => {
                ("games", self.write_games(&csv::line(csv::GAME_COLUMNS), |it| Ok(csv::row(it)))?)
            }
            Writes::Parquet => ("games", self.write_parquet()?),
            Writes::Viriformat => ("games", self.write_viriformat()?),
            Writes::Positions(style) => ("positions", self.write_positions(style)?),
            Writes::Weights(language) => {
                let input = self.only_input("weights")?;
                ("weights", self.weights.write(input, &self.target(), language, output.edition())?)
            }
            Writes::Rogers => ("positions", self.write_book()?),
        })
    }

    fn target(&self) -> Target<'_> {
        Target(&self.to)
    }

    fn named(&self) -> Conventions {
        Conventions { results: self.results_for, ..self.scores.named() }
    }

    fn check_inputs_are_safe(&self) -> Result<()> {
        let Some(to) = self.to.canonicalize().ok().filter(|it| it.is_file()) else { return Ok(()) };
        for input in &self.inputs {
            let parts = log::table_in_parts(input).ok().flatten().unwrap_or_default();
            let mut files = [input.clone(), input.join(files::GAMES)].into_iter().chain(parts);
            if files.any(|file| file.canonicalize().is_ok_and(|file| file == to)) {
                let cause = format!("this would write over its own input, {}", input.display());
                return Err(Diagnostic::new(cause, "give another name to --to"));
            }
        }
        Ok(())
    }

    fn only_input(&self, what: &str) -> Result<&Path> {
        let [only] = &self.inputs[..] else {
            let cause = format!("the {what} of {} inputs cannot go in one file", self.inputs.len());
            return Err(Diagnostic::new(cause, "export them one at a time"));
        };
        Ok(only)
    }

    /// Visits every game of the inputs, and counts them.
    fn for_each_game(&self, visit: &mut dyn FnMut(Record) -> Result<()>) -> Result<u64> {
        let inputs = Input::all_in(&self.inputs)?;
        let mut games = Games::of(&inputs, self.named());
        inputs.iter().try_for_each(|input| games.read(&input.path, visit))?;
        Ok(games.count)
    }

    fn write_games(&self, head: &str, text_of: fn(&Record) -> Result<String>) -> Result<u64> {
        self.target().write_text(|write| {
            write(head)?;
            self.for_each_game(&mut |record| write(&text_of(&record)?))
        })
    }

    fn write_parquet(&self) -> Result<u64> {
        let create = |path: &Path| parquet::write_games(path, None, |it| self.for_each_game(it));
        self.target().write_file(create)
    }

    fn write_viriformat(&self) -> Result<u64> {
        self.target().write(|write| {
            let (mut games, mut omissions) = (0, Omissions::default());
            self.for_each_game(&mut |record| {
                let Some(bytes) = viri::write(&record, &mut omissions)? else { return Ok(()) };
                write(&bytes).map(|()| games += 1)
            })?;
            self.account_for(games, "game", &omissions)
        })
    }

    fn write_positions(&self, style: Style) -> Result<u64> {
        let inputs = Input::all_in(&self.inputs)?;
        self.target().write(|write| {
            let (count, omissions) =
                positions::write(&inputs, self.named(), style, !self.no_filter, write)?;
            self.account_for(count, "position", &omissions)
        })
    }

    /// Says what was left out of training data, and refuses to write none.
    fn account_for(&self, count: u64, thing: &str, omissions: &Omissions) -> Result<u64> {
        const NEEDS: &str = "training data comes from games with a result that were not forfeited";
        let left_out = omissions.describe();
        if count > 0 {
            let cure = "they are no training data in this format";
            left_out.inspect(|it| observer::warn(&Diagnostic::new(format!("left out {it}"), cure)));
            return Ok(count);
        }
        let (cause, cure) = match left_out {
            _ if omissions.has(Omission::NoScore) || omissions.has(Omission::UnscoredGame) => {
                ("no scores, and this format needs them".into(), "use --format ethereal or csv")
            }
            Some(it)
                if omissions.has(Omission::NoMove) || omissions.has(Omission::FractionalResult) =>
            {
                (format!("{it}, which this format cannot hold"), "use --format ethereal or csv")
            }
            Some(it) => (format!("no {thing} to write, and {it}"), NEEDS),
            None => (
                format!("no {thing} to write"),
                "give games with quiet positions, or labelled positions",
            ),
        };
        let names: Vec<_> = self.inputs.iter().map(|it| it.to_string_lossy()).collect();
        let verb = if names.len() == 1 { "has" } else { "have" };
        Err(Diagnostic::new(format!("{} {verb} {cause}", words::list(&names, 3)), cure))
    }

    fn write_book(&self) -> Result<u64> {
        let read = MoveBook::read(self.only_input("books")?, Edition::NEWEST);
        let (MoveBook::Rogers(book), warnings) = read? else {
            return Err(Diagnostic::new(
                "a Polyglot book does not say what its positions are",
                "give Rogers' DATA lines",
            ));
        };
        warnings.iter().for_each(observer::warn);
        self.target().write_text(|write| write(&book.to_basic()).map(|()| book.len() as u64))
    }
}
