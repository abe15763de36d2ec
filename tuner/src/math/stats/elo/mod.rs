//! The Elo difference between two players.

use serde::{Deserialize, Serialize};

use super::likelihood::{Pairing, Profile};
use super::significance::normal_cdf;
use super::{ELO_PER_LOGIT, NELO_SCALE, elo_of};

/// Stands in for the infinite lead of a player who scored every point.
const PERFECT_LOGIT: f64 = 30.0;

/// One player's results against another, counted by that player's half points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Results {
    /// Pairs of games from one opening, with colours swapped: the pentanomial.
    pub(crate) pairs: [u64; 5],
    /// Games that have no partner.
    pub(crate) singles: [u64; 3],
}

/// A figure that the games do not determine is `None`, and `note` says why.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(crate) struct Estimate {
    pub(crate) elo: Option<f64>,
    pub(crate) elo_low: Option<f64>,
    pub(crate) elo_high: Option<f64>,
    pub(crate) nelo: Option<f64>,
    /// The likelihood of superiority.
    pub(crate) los: Option<f64>,
    pub(crate) note: Option<String>,
}

impl Estimate {
    /// The Elo, or its bound if one side scored every point.
    pub(crate) fn central(&self) -> Option<f64> {
        self.elo.or(self.elo_low).or(self.elo_high)
    }

    /// Whether it is significantly above 0, or significantly below.
    pub(crate) fn sign(&self) -> Option<bool> {
        let is_above = self.elo_low.is_some_and(|low| low > 0.0);
        (is_above || self.elo_high.is_some_and(|high| high < 0.0)).then_some(is_above)
    }

    /// Two-sided, of the hypothesis that the players are equal.
    pub(crate) fn p_value(&self) -> f64 {
        self.los.map_or(1.0, |los| 2.0 * los.min(1.0 - los))
    }
}

impl Results {
    /// Each outcome of a pair or a single game: how often it came, its games and its points.
    pub(super) fn outcomes(&self) -> impl Iterator<Item = (f64, f64, f64)> {
        let pairs = self.pairs.into_iter().zip(0..).map(|(count, halves)| (count, 2.0, halves));
        let singles = self.singles.into_iter().zip(0..).map(|(count, halves)| (count, 1.0, halves));
        let outcomes = pairs.chain(singles).filter(|&(count, ..)| count > 0);
        outcomes.map(|(count, games, halves)| (count as f64, games, f64::from(halves) / 2.0))
    }

    /// Pairs and single games.
    pub(super) fn observations(&self) -> f64 {
        self.pairs.iter().chain(&self.singles).sum::<u64>() as f64
    }

    pub(crate) fn games(&self) -> f64 {
        self.outcomes().fold(0.0, |sum, (count, games, _)| sum + count * games)
    }

    pub(crate) fn points(&self) -> f64 {
        self.outcomes().fold(0.0, |sum, (count, _, points)| sum + count * points)
    }

    /// `Σ (points - games · score)²` over pairs and single games.
    pub(super) fn sum_of_squared_residuals(&self, score: f64) -> f64 {
        self.outcomes().map(|(count, games, points)| count * (points - games * score).powi(2)).sum()
    }

    /// The estimated lead as a logit, and the evidence on it.
    fn profile(&self) -> (f64, Profile<'_>) {
        let score = self.points() / self.games();
        let logit =
            elo_of(score).map_or(PERFECT_LOGIT.copysign(score - 0.5), |it| it / ELO_PER_LOGIT);
        (logit, Profile::new(&[Pairing::new(self, logit)], &[1.0], 1.0))
    }

    /// The evidence that the lead is above this `elo`.
    pub(super) fn z_score(&self, elo: f64) -> f64 {
        let (logit, profile) = self.profile();
        profile.z_score(elo / ELO_PER_LOGIT - logit)
    }

    pub(crate) fn estimate(&self) -> Estimate {
        let games = self.games();
        if games == 0.0 {
            return Estimate {
                note: Some("There are no results to rate.".into()),
                ..Estimate::default()
            };
        }
        let score = self.points() / games;
        let (elo, stderr) = (elo_of(score), self.sum_of_squared_residuals(score).sqrt() / games);
        let (logit, profile) = self.profile();
        let end = |side: f64| (logit + profile.end(side)) * ELO_PER_LOGIT;
        let nelo = NELO_SCALE * (score - 0.5) / (stderr * games.sqrt());
        let note = match (elo, stderr) {
            (None, _) => {
                Some("One side scored every point, so the difference has a bound but no value.")
            }
            (_, 0.0) => Some("Every pair scored the same. The interval allows for other results."),
            _ => None,
        };
        Estimate {
            elo,
            elo_low: (score > 0.0).then(|| end(-1.0)),
            elo_high: (score < 1.0).then(|| end(1.0)),
            nelo: if stderr > 0.0 { Some(nelo) } else { (score == 0.5).then_some(0.0) },
            los: Some(normal_cdf(self.z_score(0.0))),
            note: note.map(String::from),
        }
    }
}

#[cfg(test)]
mod tests;
