//! What the rounds of `improve` found.

use serde::{Deserialize, Serialize};

use crate::math::stats::{Estimate, Verdict};
use crate::steps::fit;
use crate::work::Summary;
use crate::work::tally::{GamesSummary, Rating};

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Findings {
    pub(super) set: String,
    pub(super) rounds: Vec<Round>,
    /// The last champion against the start, unless they are the same.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) verify: Option<Summary<GamesSummary>>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct Round {
    pub(super) round: u32,
    pub(super) selfplay_games: u64,
    pub(super) positions: u64,
    /// The sigmoid's, after the fit.
    pub(super) scale: f64,
    pub(super) test_games: u64,
    /// Of the challenger against the champion.
    #[serde(flatten)]
    pub(super) rating: Rating,
    pub(super) kept: bool,
    /// The sum over the challengers that were kept so far, and half the width of its interval.
    pub(super) total_elo: f64,
    pub(super) total_margin: f64,
}

impl Findings {
    pub(super) fn kept(&self) -> usize {
        self.rounds.iter().filter(|round| round.kept).count()
    }
}

impl Round {
    /// From the findings of its three parts.
    pub(super) fn new(
        round: u32,
        played: &GamesSummary,
        fitted: &fit::Findings,
        tested: &GamesSummary,
        last: Option<&Self>,
    ) -> Self {
        let rating = tested.duel.as_ref().expect("a match has two players").rating.clone();
        let kept = rating.test.as_ref().is_some_and(|test| test.verdict == Verdict::H1);
        let (mut total_elo, mut total_margin) =
            last.map_or((0.0, 0.0), |it| (it.total_elo, it.total_margin));
        if kept {
            let Estimate { elo, elo_low, .. } = rating.estimate;
            let gain = elo.or(elo_low).unwrap_or_default();
            total_elo += gain;
            total_margin = libm::hypot(total_margin, gain - elo_low.unwrap_or(gain));
        }
        Self {
            round,
            selfplay_games: played.games,
            positions: fitted.audit.positions,
            scale: fitted.fit.scale,
            test_games: tested.games,
            rating,
            kept,
            total_elo,
            total_margin,
        }
    }
}
