//! The trial of an idea, in a table and a sentence.

use std::path::Path;

use counterweight::input::Result;

use super::{Changes, Findings, Speed};
use crate::base::words::{self, count, plural};
use crate::math::fit::Status;
use crate::math::stats::{Benefit, Z_95};
use crate::view::chart::{Figure, Forest, Mark, Row};
use crate::view::comparison::{Measure, Shape};
use crate::view::{Section, Table, short_elo};
use crate::work::{self, Claim};

const MOST_NAMES: usize = 8;
const MOST_ROWS: usize = 32;

impl work::Findings for Findings {
    fn sentence(&self) -> String {
        let Self { set, base, played, limits, .. } = self;
        let effort = format!("{} at {limits}", plural(played.games, "game"));
        let estimate = &played.estimate;
        let size = Claim::of_lead([set, base], estimate).text;
        let interval = match (estimate.elo_low, estimate.elo_high) {
            (Some(low), Some(high)) => format!(" (95% interval {low:+.1} to {high:+.1})"),
            _ => String::new(),
        };
        let ceiling = estimate.elo_high.unwrap_or_default().ceil();
        let verdict = match (self.verdict, self.more_games.unwrap_or_default()) {
            (Benefit::Helps, _) => {
                format!("The idea helps: {size}{interval}, in {effort}{}.", self.caveat())
            }
            (Benefit::NoGain, _) if estimate.sign() == Some(false) => {
                format!("There is no gain: {size}{interval}, in {effort}.")
            }
            (Benefit::NoGain, _) => {
                format!(
                    "{set} shows no gain over {base}: any gain is below {ceiling:.0} Elo, after {effort}."
                )
            }
            (Benefit::Undecided, more) => format!(
                "{set} against {base} is undecided after {effort}{interval}: about {} more would \
                 probably settle it, {}.",
                count(more),
                match self.is_book_used_up {
                    true => "which takes a larger book".to_owned(),
                    false => format!("with --games {}", played.games + more),
                }
            ),
        };
        let is_idle =
            !self.weights.is_empty() && self.weights.iter().all(|it| it.status == Status::Unseen);
        let idle =
            "The new terms never changed an evaluation; `tuner eval` shows what they count. ";
        format!("{}{verdict}", if is_idle { idle } else { "" })
    }

    fn last_word(&self) -> Option<String> {
        Some(self.sentence())
    }

    fn claims(&self) -> Vec<Claim> {
        vec![Claim::of_lead([&self.set, &self.base], &self.played.estimate)]
    }

    fn sections(&self, _: Option<&Path>) -> Result<Vec<Section>> {
        let mut section = Section::new(format!("{} against {}", self.set, self.base));
        let Speed { speed_ratio: value, speed_low: low, speed_high: high } = self.speed;
        section.fact("Elo", short_elo(&self.played.estimate));
        let speed = Mark { value, low, high }.text(2, false);
        section.fact("Speed", format!("{speed} times the nodes a second of {}", self.base));
        let rows = Vec::from_iter(self.row());
        section.figure(Figure::new("The test", "", Forest::of("Elo over the base", rows)));
        if !self.weights.is_empty() {
            section.table(self.table());
            section.note(format!(
                "The fitted weights are observational: they predict the games of {}. The Elo is \
                 measured in play, and `tuner sweep` measures a weight's best value that way.",
                self.base
            ));
        }
        if self.weights.len() > MOST_ROWS {
            let all = self.weights.len();
            section.note(format!("These are {MOST_ROWS} of {all} weights; weights.toml has all."));
        }
        section.notes(&self.notes);
        let mut changes = changes_section(&self.changes, &self.set, &self.base);
        changes.was_announced = true;
        Ok(vec![section, changes])
    }

    fn measures(&self) -> Vec<Measure> {
        let measure =
            |row| Measure { title: "Ideas", unit: "Elo over the base", shape: Shape::One(row) };
        self.row().into_iter().map(measure).collect()
    }
}

impl Findings {
    /// A limit on nodes hides what an idea costs in time.
    fn caveat(&self) -> String {
        if self.is_clocked || self.speed.speed_high >= 1.0 {
            return String::new();
        }
        let loss = 100.0 * (1.0 - self.speed.speed_ratio);
        format!(", but it searches {loss:.0}% slower, which only a test with --tc counts")
    }

    fn row(&self) -> Option<Row> {
        Row::of_elo(format!("{} against {}", self.set, self.base), &self.played.estimate)
    }

    fn table(&self) -> Table {
        let mut table = Table::new(&["Weight", ">Guess", ">Fitted", ">± 95%", ">Games", ""]);
        for weight in self.weights.iter().take(MOST_ROWS) {
            let [guess, value] = [weight.guess, weight.value].map(|it| format!("{it:.1}"));
            let margin = weight.stderr.map(|it| format!("{:.1}", Z_95 * it)).unwrap_or_default();
            let doubt = match weight.status {
                Status::Thin => "seen in few games",
                Status::Unseen => "never seen",
                Status::Inseparable => "collinear with others",
                Status::Fitted | Status::Unit | Status::Bounded => "",
            };
            table.add([
                weight.name.clone(),
                guess,
                value,
                margin,
                count(weight.games),
                doubt.into(),
            ]);
        }
        table
    }
}

pub(super) fn changes_section(changes: &Changes, set: &str, base: &str) -> Section {
    let mut section = Section::new(format!("How {set} differs from {base}"));
    for (label, names, treatment) in [
        ("New", &changes.fitted, ", to be fitted"),
        ("Weights", &changes.as_written, ", to be tested as written"),
        ("Removed", &changes.removed, ""),
        ("Settings", &changes.settings, ""),
    ] {
        if !names.is_empty() {
            section.fact(label, words::list(names, MOST_NAMES) + treatment);
        }
    }
    section
}
