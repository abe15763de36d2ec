//! What the trial of an idea found.

use counterweight::Set;
use serde::{Deserialize, Serialize};

use super::{Changes, Speed};
use crate::math::fit::Status;
use crate::math::stats::{Benefit, Margin};
use crate::steps::fit;
use crate::work::tally::Played;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Findings {
    pub(super) set: String,
    pub(super) base: String,
    pub(super) verdict: Benefit,
    /// Against the base.
    #[serde(flatten)]
    pub(super) played: Played,
    pub(super) limits: String,
    pub(super) is_clocked: bool,
    /// Whether the test ended undecided for want of openings.
    pub(super) is_book_used_up: bool,
    /// If it is undecided, how many would probably settle it.
    pub(super) more_games: Option<u64>,
    #[serde(flatten)]
    pub(super) speed: Speed,
    pub(super) changes: Changes,
    pub(super) weights: Vec<NewWeight>,
    pub(super) notes: Vec<String>,
}

/// One that was fitted.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct NewWeight {
    pub(super) name: String,
    /// What the set said.
    pub(super) guess: f64,
    pub(super) value: f64,
    pub(super) stderr: Option<f64>,
    pub(super) games: u64,
    pub(super) status: Status,
}

impl Findings {
    pub(super) fn more_games(
        margin: Margin,
        Played { estimate, games, .. }: &Played,
    ) -> Option<u64> {
        (margin.benefit(estimate) == Benefit::Undecided)
            .then(|| margin.games_to_settle(estimate, *games).saturating_sub(*games))
    }
}

impl NewWeight {
    pub(super) fn all(set: &Set, fitted: &fit::Findings) -> Vec<Self> {
        let guesses = set.weights();
        let weights = fitted.fit.weights.iter().map(|it| Self {
            name: it.name.clone(),
            guess: guesses
                .iter()
                .find(|guess| guess.name == it.name)
                .map_or(0.0, |guess| guess.value),
            value: it.value,
            stderr: it.stderr,
            games: it.games,
            status: it.status,
        });
        weights.collect()
    }
}
