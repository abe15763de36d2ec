//! The rounds of `improve`, in a sentence, a chart and a table.

use std::path::Path;

use counterweight::input::Result;

use super::findings::{Findings, Review, Round};
use crate::base::words::{count, list, plural};
use crate::steps::fit;
use crate::steps::rounds::{fate, score};
use crate::view::chart::{Figure, Line, Mark, Plot, Series};
use crate::view::{Section, Table, short_elo};
use crate::work::files::part_name;
use crate::work::tally::GamesSummary;
use crate::work::{self, Summary};

const MOST_NAMES: usize = 8;

impl work::Findings for Findings {
    fn sentence(&self) -> String {
        let rounds = plural(self.rounds.len() as u64, "challenger");
        format!("Starting from {}, {} of {rounds} passed.", self.set, self.kept())
    }

    /// The rounds, and then the fit that made the last champion.
    fn sections(&self, folder: Option<&Path>) -> Result<Vec<Section>> {
        let mut section = Section::new(format!("Improving {}", self.set));
        let sum = |games: fn(&Round) -> u64| plural(self.rounds.iter().map(games).sum(), "game");
        section.fact("Self-play", sum(|round| round.selfplay_games));
        section.fact("Tests", sum(|round| round.test.test_games));
        if let Some(review) = &self.review {
            section.fact("Review", outcome(review));
        }
        section.figure(self.elo_by_round());
        section.table(self.table());
        section.note(match self.kept() {
            0 => "The set is unchanged. More games, in self-play or in the test, may find a gain.",
            _ => {
                "An SPRT stops when luck is on its side, so the rounds' intervals are approximate. The \
                 total has none, and tends to overstate the gain."
            }
        });
        Ok([section].into_iter().chain(folder.and_then(|it| self.last_fit(it))).collect())
    }

    fn verification(&self) -> Option<&Summary<GamesSummary>> {
        self.verify.as_ref()
    }

    fn quantities(&self) -> Vec<work::Quantity> {
        let is_unchanged = self.verify.is_none() && self.kept() == 0;
        is_unchanged.then(work::Quantity::no_gain).into_iter().collect()
    }
}

impl Findings {
    fn elo_by_round(&self) -> Figure {
        let total = |it: &Round| (it.round.into(), Mark::exact(it.total_elo));
        let totals = [(0.0, Mark::exact(0.0))].into_iter().chain(self.rounds.iter().map(total));
        let plot = Plot::of("Round", "Elo over the start", Series::of(Line::Whiskers, totals));
        let caption = "The sum over the challengers that passed.";
        Figure::new("Elo by round", caption, Plot { has_whole_x: true, ..plot })
    }

    fn table(&self) -> Table {
        let mut table = Table::new(&[
            ">Round",
            ">Positions",
            ">Sigmoid K",
            ">Test games",
            ">Elo",
            "Challenger",
            ">Total Elo",
        ]);
        for round in &self.rounds {
            table.add([
                round.round.to_string(),
                count(round.positions),
                format!("{:.5}", round.scale),
                count(round.test.test_games),
                short_elo(&round.test.rating.estimate),
                fate(round.test.rating.verdict()).to_owned(),
                format!("{:+.0}", round.total_elo),
            ]);
        }
        table
    }

    fn last_fit(&self, folder: &Path) -> Option<Section> {
        let round = self.rounds.iter().rfind(|round| round.test.kept)?.round;
        let stored = Summary::<fit::Findings>::stored_in(&folder.join(part_name(round, "fit")));
        let mut section = work::Findings::sections(&stored.ok()?.findings, None).ok()?.remove(0);
        section.title = format!("The fit of round {round}");
        Some(section)
    }
}

/// For when it has just ended.
pub(super) fn announcement(round: &Round) -> Section {
    let score = score(&round.test.rating, round.test.test_games);
    Section::saying(format!("Round {}: the challenger scored {score}", round.round))
}

fn outcome(review: &Review) -> String {
    let games = plural(review.games, "game");
    let Some(test) = &review.test else {
        return format!("In {games}, no term scored better as it was at the start.");
    };
    format!(
        "In {games}, these scored better as they were at the start: {}. Taking their changes back scored {}.",
        list(&review.suspects, MOST_NAMES),
        score(&test.rating, test.test_games)
    )
}
