//! What the rounds of `discover` found.

use counterweight::Set;
use serde::{Deserialize, Serialize};

use crate::discovery::{Baseline, Finding, Outcome, centipawns_of};
use crate::math::stats::Verdict;
use crate::steps::propose;
use crate::work::Summary;
use crate::work::tally::{GamesSummary, Rating};

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Findings {
    pub(super) set: String,
    pub(super) baseline: Baseline,
    /// Whether the set's own weights stayed as they were.
    pub(super) kept_weights: bool,
    /// Those that the last champion has, in the order in which they were found.
    pub(super) terms: Vec<Term>,
    pub(super) rounds: Vec<Round>,
    /// The last champion's nodes a second over the start's, by the fixed model of costs.
    pub(super) modelled_speed: Option<f64>,
    /// The last champion against the start, unless they are the same.
    pub(super) verify: Option<Summary<GamesSummary>>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct Term {
    #[serde(flatten)]
    pub(super) finding: Finding,
    pub(super) round: u32,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct Round {
    pub(super) round: u32,
    pub(super) selfplay_games: u64,
    pub(super) positions: u64,
    pub(super) lacks_games: bool,
    pub(super) met_limit: bool,
    pub(super) candidates: u64,
    /// The names of the terms that its challenger has and the champion lacks, and the reverse.
    pub(super) added: Vec<String>,
    pub(super) dropped: Vec<String>,
    pub(super) test_games: u64,
    /// Of the challenger against the champion, if there was self-play.
    pub(super) test: Option<Rating>,
    pub(super) kept: bool,
}

impl Findings {
    pub(super) fn new(set: String, baseline: Baseline, kept_weights: bool) -> Self {
        Self {
            set,
            baseline,
            kept_weights,
            terms: Vec::new(),
            rounds: Vec::new(),
            modelled_speed: None,
            verify: None,
        }
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.terms.iter().map(|term| term.finding.idea.name.clone()).collect()
    }

    pub(super) fn take_terms(&mut self, round: u32, outcome: Outcome) {
        self.terms.retain(|term| !outcome.dropped.contains(&term.finding.idea.name));
        self.terms.extend(outcome.terms.into_iter().map(|finding| Term { finding, round }));
    }

    /// From the last `champion`.
    pub(super) fn take_weights(&mut self, champion: &Set, start: &Set) {
        for Term { finding, .. } in &mut self.terms {
            finding.set_estimates(centipawns_of(champion, &finding.idea.name).into_iter());
            if let Some(example) =
                finding.example.as_mut().filter(|_| self.baseline == Baseline::Set)
            {
                example.weigh(champion, &finding.idea.name);
            }
        }
        let speed = start.nanoseconds_per_node() / champion.nanoseconds_per_node();
        self.modelled_speed = (self.baseline == Baseline::Set).then(|| (speed * 1e3).round() / 1e3);
    }
}

impl Round {
    pub(super) fn new(round: u32, selfplay_games: u64, proposed: &propose::Findings) -> Self {
        let Outcome { terms, dropped, candidates, .. } = &proposed.outcome;
        Self {
            round,
            selfplay_games,
            positions: proposed.audit.positions,
            lacks_games: proposed.lacks_games,
            met_limit: proposed.outcome.met_limit,
            candidates: *candidates,
            added: terms.iter().map(|term| term.idea.name.clone()).collect(),
            dropped: dropped.clone(),
            test_games: 0,
            test: None,
            kept: false,
        }
    }

    pub(super) fn judge_by(&mut self, tested: GamesSummary) {
        (self.test_games, self.test) = (tested.games, tested.duel.map(|duel| duel.rating));
        self.kept = self.verdict() == Some(Verdict::H1);
    }

    pub(super) fn verdict(&self) -> Option<Verdict> {
        self.test.as_ref()?.verdict()
    }
}
