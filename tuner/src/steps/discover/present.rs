//! What `discover` found, in a sentence, tables and boards.

use std::path::Path;

use counterweight::input::Result;

use super::findings::{Findings, Round};
use crate::base::words::{count, plural};
use crate::discovery::{Baseline, Finding};
use crate::math::stats::Verdict;
use crate::steps::propose;
use crate::steps::rounds::{fate, score};
use crate::view::{Section, Table, short_elo};
use crate::work::files::part_name;
use crate::work::tally::GamesSummary;
use crate::work::{self, Summary};

impl work::Findings for Findings {
    fn sentence(&self) -> String {
        let (set, terms) = (&self.set, plural(self.terms.len() as u64, "term"));
        let was_proposed = self.rounds.iter().any(|round| !round.added.is_empty());
        match self.terms.len() {
            0 if was_proposed => {
                format!("The terms that were found for {set} have not been proved in games.")
            }
            0 => format!("No term was found that {set} lacks."),
            1 => format!("{terms} was found that {set} lacks."),
            _ => format!("{terms} were found that {set} lacks."),
        }
    }

    fn sections(&self, _: Option<&Path>) -> Result<Vec<Section>> {
        let terms: Vec<&Finding> = self.terms.iter().map(|term| &term.finding).collect();
        let mut found = Section::new(format!("New terms for {}", self.set));
        propose::describe_terms(&terms, &mut found);
        self.notes().into_iter().for_each(|note| found.note(note));
        found.gallery(propose::examples(&terms));
        let mut rounds = Section::new("The rounds");
        rounds.was_announced = true;
        rounds.table(self.table());
        if self.rounds.iter().any(|round| round.test.is_some()) {
            rounds.note(
                "Under a limit on nodes, the challenger gets fewer, for what its terms cost. An SPRT stops when luck is \
                 on its side, so the rounds tend to overstate the gain.",
            );
        }
        Ok(vec![found, rounds])
    }

    fn verification(&self) -> Option<&Summary<GamesSummary>> {
        self.verify.as_ref()
    }

    fn quantities(&self) -> Vec<work::Quantity> {
        let is_unchanged = self.verify.is_none()
            && self.baseline == Baseline::Set
            && !self.rounds.iter().any(|round| round.kept);
        is_unchanged.then(work::Quantity::no_gain).into_iter().collect()
    }
}

impl Findings {
    fn notes(&self) -> Vec<String> {
        let in_any = |has: fn(&Round) -> bool| self.rounds.iter().any(has);
        let (has_terms, is_for_set) = (!self.terms.is_empty(), self.baseline == Baseline::Set);
        let has_changed = is_for_set && in_any(|round| round.kept);
        let notes = [
            (
                in_any(|round| round.met_limit),
                "The set is at its limit of custom terms or operations, so some candidates could not be added.",
            ),
            (
                !has_terms && !in_any(|round| round.met_limit || !round.added.is_empty()),
                "That is no proof that nothing is missing: more games can show smaller gains. A wrong weight is no \
                 missing term, and `tuner fit` mends that.",
            ),
            (
                has_terms && !is_for_set,
                "The weights are what to add to its scores. They predict how these games went, which says little if \
                 their players were much weaker than it. No game has tested them: add a term, and play a match.",
            ),
            (
                has_terms
                    && is_for_set
                    && self.verify.is_none()
                    && !in_any(|round| round.test.is_some()),
                "These terms predict the labels, and no game has tested them.",
            ),
            (
                in_any(|round| round.lacks_games),
                "The positions do not name their games, so a term had to pass a stricter test, and the intervals are \
                 approximate. With a `game` column, or from PGN, smaller gains can be shown.",
            ),
            (
                has_changed && !self.kept_weights,
                "The old weights were fitted again too, and may have their part in any gain. --keep-weights holds them.",
            ),
        ];
        let speed = self.modelled_speed.filter(|_| has_changed).map(|speed| {
            format!(
                "By the model of costs, the new set searches {speed:.2} times the nodes a second. To count that, play \
                 it with `tuner match --tc`."
            )
        });
        let last = self
            .rounds
            .last()
            .filter(|round| round.verdict() == Some(Verdict::Undecided) && !round.added.is_empty());
        let undecided = last.map(|Round { round, .. }| {
            format!(
                "The last challenger was undecided, so its terms are left out; more --test-games may settle such a test. \
                 Its set is in the run's {}, and `tuner report` on {} shows its terms.",
                part_name(*round, "fit"),
                part_name(*round, "propose")
            )
        });
        let notes = notes.into_iter().filter(|it| it.0).map(|it| it.1.to_owned());
        notes.chain(undecided).chain(speed).collect()
    }

    fn table(&self) -> Table {
        let mut table = Table::new(&[
            ">Round",
            ">Positions",
            ">Candidates",
            ">Added",
            ">Dropped",
            ">Test games",
            ">Elo",
            "Challenger",
        ]);
        for round in &self.rounds {
            let [added, dropped] = [&round.added, &round.dropped].map(|names| names.len() as u64);
            let numbers = [
                round.round.into(),
                round.positions,
                round.candidates,
                added,
                dropped,
                round.test_games,
            ];
            let elo = round.test.as_ref().map(|test| short_elo(&test.estimate)).unwrap_or_default();
            table
                .add(numbers.map(count).into_iter().chain([elo, fate(round.verdict()).to_owned()]));
        }
        table
    }
}

/// For when it has just ended.
pub(super) fn announcement(round: &Round) -> Section {
    let Round { round: number, added, dropped, .. } = round;
    let (candidates, positions) = (count(round.candidates), count(round.positions));
    let mut text = format!(
        "Round {number}: {} from {candidates} candidates on {positions} positions",
        plural(added.len() as u64, "term")
    );
    if !dropped.is_empty() {
        text += &format!(", and {} dropped", plural(dropped.len() as u64, "earlier one"));
    }
    if let Some(test) = &round.test {
        text += &format!("; {}", score(test, round.test_games));
    }
    Section::saying(text)
}
