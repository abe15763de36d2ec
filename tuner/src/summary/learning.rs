//! The summaries of `improve` and `spsa`.

use serde::{Deserialize, Serialize};

use super::{Findings, Rating, Summary};
use crate::stats::{Estimate, Verdict};

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Improvement {
    pub(crate) set: String,
    pub(crate) rounds: Vec<Round>,
    /// The last champion against the start, unless they are the same.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) verify: Option<Summary>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Round {
    pub(crate) round: u32,
    pub(crate) selfplay_games: u64,
    pub(crate) positions: u64,
    /// The sigmoid's, after the fit.
    pub(crate) scale: f64,
    pub(crate) test_games: u64,
    /// Of the challenger against the champion.
    #[serde(flatten)]
    pub(crate) rating: Rating,
    pub(crate) kept: bool,
    /// The sum over the challengers that were kept so far, and half the width of its interval.
    pub(crate) total_elo: f64,
    pub(crate) total_margin: f64,
}

impl Improvement {
    pub(crate) fn of(set: String) -> Self {
        Self { set, rounds: Vec::new(), verify: None }
    }

    pub(crate) fn kept(&self) -> usize {
        self.rounds.iter().filter(|round| round.kept).count()
    }
}

impl Round {
    /// From the summaries of its three parts.
    pub(crate) fn new(
        round: u32,
        played: &Summary,
        fitted: &Summary,
        tested: &Summary,
        last: Option<&Self>,
    ) -> Self {
        let (Findings::Games(played), Findings::Fit(fitted), Findings::Games(tested)) =
            (&played.findings, &fitted.findings, &tested.findings)
        else {
            unreachable!("a round is self-play, a fit and a match")
        };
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

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Tuned {
    pub(crate) player: String,
    pub(crate) games: u64,
    pub(crate) iterations: u32,
    pub(crate) forfeits: u64,
    pub(crate) digest: String,
    pub(crate) parameters: Vec<TunedParameter>,
    /// The games played at each point of their paths.
    pub(crate) path_games: Vec<u32>,
    pub(crate) notes: Vec<String>,
    /// The result against the start.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) verify: Option<Summary>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct TunedParameter {
    pub(crate) name: String,
    pub(crate) before: f64,
    pub(crate) value: f64,
    pub(crate) min: f64,
    pub(crate) max: f64,
    pub(crate) c_end: f64,
    pub(crate) r_end: f64,
    /// Over the whole run, how the player with the higher value did against the other.
    pub(crate) higher_against_lower: Estimate,
    pub(crate) path: Vec<f64>,
}
