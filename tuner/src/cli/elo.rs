//! `elo`.

use std::path::PathBuf;

use clap::Args;
use counterweight::input::{Diagnostic, Result};
use serde::Serialize;

use super::Output;
use super::narrator::describe;
use crate::base::observer;
use crate::base::words;
use crate::base::{count, input};
use crate::games::formats::games::Reader;
use crate::math::stats::{Anchor, Results};
use crate::run::identities::shared_names;
use crate::run::stored;
use crate::view::{Section, terminal};
use crate::work::tally::{GamesSummary, Rating, Scoreboard};
use crate::work::{Findings, Summary, TestOptions};

/// Rate the players of runs and PGN files, or counts of pairs
#[derive(Args)]
#[command(
    after_help = "Examples:\n  tuner elo results/match\n  tuner elo --pentanomial 20,180,400,220,30 --sprt 0,5",
    mut_arg("sprt", |it| it.help("Also give the log-likelihood ratio of an SPRT between these two differences"))
)]
pub(super) struct Elo {
    /// Run folders, Parquet logs or PGN files
    #[arg(value_name = "INPUT", required_unless_present = "pentanomial")]
    inputs: Vec<PathBuf>,

    /// The pairs in which player A scored 0, ½, 1, 1½ and 2 points
    #[arg(long, value_name = "A,B,C,D,E", value_parser = pentanomial, conflicts_with = "inputs")]
    pentanomial: Option<[u64; 5]>,

    /// Give a player this rating, in place of a mean of 0. May be repeated
    #[arg(long, value_name = "NAME=ELO")]
    anchor: Vec<Anchor>,

    #[command(flatten)]
    test: TestOptions,
}

#[derive(Serialize)]
struct Counted {
    games: u64,
    #[serde(flatten)]
    rating: Rating,
}

fn pentanomial(text: &str) -> Result<[u64; 5]> {
    let counts = text.trim().trim_matches(['[', ']']).split(',').map(count::parse::<u32>);
    let counts: Vec<u64> = counts.map(|count| count.map(u64::from)).collect::<Result<_>>()?;
    counts
        .try_into()
        .map_err(|_| Diagnostic::new("there are not five counts", "write them as in 5,20,50,25,8"))
}

impl Elo {
    pub(super) fn run(self, output: Output) -> Result<()> {
        let sprt = self.test.sprt();
        if let Some(pairs) = self.pentanomial {
            if !self.anchor.is_empty() {
                observer::warn(&Diagnostic::new(
                    "counts of pairs name no player, so --anchor does nothing",
                    "add B's rating to the difference",
                ));
            }
            let rating = Rating::new(Results { pairs, ..Results::default() }, sprt);
            let counted = Counted { games: 2 * pairs.iter().sum::<u64>(), rating };
            output.show(&counted, || {
                let mut section = Section::new(format!("{} games", words::count(counted.games)));
                counted.rating.describe(&mut section);
                terminal::draw(&section)
            });
            return Ok(());
        }
        let (mut board, mut reader) = (Scoreboard::default(), Reader::default().timeless());
        for input in &self.inputs {
            stored::warn_if_edited(input);
            let spool = input::Spool::of(input)?;
            reader.read(spool.as_ref().map_or(input, |spool| &spool.path), |record| {
                board.add_if_named(&record);
                Ok(())
            })?;
        }
        let mut games = GamesSummary::new(board, sprt, &self.anchor)?;
        games.skipped = Some(reader.skipped);
        for warning in shared_names(&self.inputs) {
            observer::warn(&warning);
            games.notes.push(format!("{}.", warning.cause()));
        }
        let summary =
            Summary::new(output.edition(), "elo", "elo", Box::new(games) as Box<dyn Findings>);
        output.show(&summary, || describe(&summary));
        Ok(())
    }
}
