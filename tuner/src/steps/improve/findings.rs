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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) review: Option<Review>,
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
    #[serde(flatten)]
    pub(super) test: Test,
    /// The sum over the challengers that were kept so far, and half the width of its interval.
    pub(super) total_elo: f64,
    pub(super) total_margin: f64,
}

/// Of a challenger against the champion.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct Test {
    pub(super) test_games: u64,
    #[serde(flatten)]
    pub(super) rating: Rating,
    pub(super) kept: bool,
}

/// Of the last round's champion, change by change.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct Review {
    pub(super) games: u64,
    /// The terms that scored better as they were at the start.
    pub(super) suspects: Vec<String>,
    /// Of the champion with those terms as they were, if there are any.
    pub(super) test: Option<Test>,
}

impl Test {
    pub(super) fn of(played: &GamesSummary) -> Self {
        let rating = played.duel.as_ref().expect("a match has two players").rating.clone();
        let kept = rating.verdict() == Some(Verdict::H1);
        Self { test_games: played.games, rating, kept }
    }
}

impl Findings {
    pub(super) fn kept(&self) -> usize {
        self.rounds.iter().filter(|round| round.test.kept).count()
    }
}

impl Round {
    /// From the findings of its three parts.
    pub(super) fn new(
        round: u32,
        played: &GamesSummary,
        fitted: &fit::Findings,
        test: Test,
        last: Option<&Self>,
    ) -> Self {
        let (mut total_elo, mut total_margin) =
            last.map_or((0.0, 0.0), |it| (it.total_elo, it.total_margin));
        if test.kept {
            let Estimate { elo, elo_low, .. } = test.rating.estimate;
            let gain = elo.or(elo_low).unwrap_or_default();
            total_elo += gain;
            total_margin = libm::hypot(total_margin, gain - elo_low.unwrap_or(gain));
        }
        Self {
            round,
            selfplay_games: played.games,
            positions: fitted.audit.positions,
            scale: fitted.fit.scale,
            test,
            total_elo,
            total_margin,
        }
    }
}
