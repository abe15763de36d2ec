//! The summaries of `ablate` and `sweep`.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Findings, Summary};
use crate::stats::Estimate;
use crate::stats::peak::Peak;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Ablation {
    pub(crate) set: String,
    /// With every term, once fitted.
    pub(crate) holdout_loss: Option<f64>,
    pub(crate) limits: Option<String>,
    /// The most valuable first.
    pub(crate) ablations: Vec<Ablated>,
    pub(crate) notes: Vec<String>,
}

/// What a term or group is worth. Both measures are positive for one that helps.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Ablated {
    pub(crate) name: String,
    pub(crate) terms: Vec<String>,
    /// The rise in the held-out loss without it, once the rest are fitted again.
    pub(crate) loss_change: Option<f64>,
    pub(crate) loss_stderr: Option<f64>,
    /// Of the set against itself without it.
    #[serde(flatten)]
    pub(crate) played: Played,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Sweep {
    pub(crate) player: String,
    pub(crate) vary: String,
    pub(crate) scale: bool,
    /// The value that the player has itself, if it has one.
    pub(crate) own_value: Option<f64>,
    pub(crate) limits: Option<String>,
    /// In order of value.
    pub(crate) points: Vec<SweepPoint>,
    pub(crate) best: Peak,
    pub(crate) notes: Vec<String>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct SweepPoint {
    pub(crate) value: f64,
    /// Against the player as it is.
    #[serde(flatten)]
    pub(crate) played: Played,
}

/// How the first player of a match did.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub(crate) struct Played {
    pub(crate) games: u64,
    #[serde(flatten)]
    pub(crate) estimate: Estimate,
    #[serde(skip)]
    pub(crate) limits: Option<String>,
    #[serde(skip)]
    pub(crate) notes: Vec<String>,
}

impl Played {
    /// The notes of several matches, each once.
    pub(crate) fn shared_notes<'a>(matches: impl Iterator<Item = &'a Self>) -> Vec<String> {
        let notes: BTreeSet<&String> = matches.flat_map(|played| &played.notes).collect();
        notes.into_iter().cloned().collect()
    }

    pub(crate) fn of(summary: Summary) -> Self {
        let Findings::Games(games) = summary.findings else { unreachable!("a match plays games") };
        let estimate = games.duel.map(|duel| duel.rating.estimate).unwrap_or_default();
        Self { games: games.games, estimate, limits: games.limits, notes: games.notes }
    }
}
