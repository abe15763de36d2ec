//! The Elo difference between two players.

use serde::{Deserialize, Serialize};

use super::{NELO_SCALE, Z_95, elo_of};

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
}

impl Results {
    /// Each outcome of a pair or a single game: how often it came, its games and its points.
    pub(super) fn outcomes(&self) -> impl Iterator<Item = (f64, f64, f64)> {
        let pairs = self.pairs.into_iter().zip(0..).map(|(count, halves)| (count, 2.0, halves));
        let singles = self.singles.into_iter().zip(0..).map(|(count, halves)| (count, 1.0, halves));
        let outcomes = pairs.chain(singles).filter(|&(count, ..)| count > 0);
        outcomes.map(|(count, games, halves)| (count as f64, games, f64::from(halves) / 2.0))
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

    pub(crate) fn estimate(&self) -> Estimate {
        let games = self.games();
        if games == 0.0 {
            return Estimate {
                note: Some("There are no results to rate.".into()),
                ..Estimate::default()
            };
        }
        let score = self.points() / games;
        let stderr = self.sum_of_squared_residuals(score).sqrt() / games;
        if stderr == 0.0 {
            return self.estimate_at_zero_variance(score);
        }
        let (elo_low, elo_high) = (elo_of(score - Z_95 * stderr), elo_of(score + Z_95 * stderr));
        Estimate {
            elo: elo_of(score),
            elo_low,
            elo_high,
            nelo: Some(NELO_SCALE * (score - 0.5) / (stderr * games.sqrt())),
            los: Some(0.5 * libm::erfc((0.5 - score) / stderr / std::f64::consts::SQRT_2)),
            note: (elo_low.is_none() || elo_high.is_none())
                .then(|| "The games are too few or too one-sided to close the interval.".into()),
        }
    }

    /// When every result is the same, the normal interval has no width. This one uses the
    /// Clopper-Pearson bound on the chance of another result, `1 - 0.025^(1 / n)`.
    fn estimate_at_zero_variance(&self, score: f64) -> Estimate {
        let results: f64 = self.outcomes().map(|(count, ..)| count).sum();
        let unseen = 1.0 - libm::pow(0.025, 1.0 / results);
        Estimate {
            elo: elo_of(score),
            elo_low: elo_of(score - unseen * score),
            elo_high: elo_of(score + unseen * (1.0 - score)),
            nelo: (score == 0.5).then_some(0.0),
            los: (score == 0.5).then_some(0.5),
            note: Some(match elo_of(score) {
                None => "One side scored every point, so the difference has a bound but no value."
                    .into(),
                Some(_) => {
                    "Every pair scored the same, so the interval is a worst-case bound.".into()
                }
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn estimate(pairs: [u64; 5]) -> Estimate {
        Results { pairs, ..Results::default() }.estimate()
    }

    #[test]
    fn a_small_match_has_the_figures_worked_out_by_hand() {
        // The mean is 0.6 and the variance 0.04, over 100 pairs.
        let found = estimate([0, 20, 20, 60, 0]);
        let figures = [found.elo, found.elo_low, found.elo_high, found.nelo];
        for (figure, expected) in figures.into_iter().zip([70.44, 42.46, 99.35, 122.84]) {
            assert!((figure.unwrap() - expected).abs() < 0.01, "{found:?}");
        }
        assert!(found.los.unwrap() > 0.999_999 && found.note.is_none());
    }

    #[test]
    fn extreme_results_get_a_bound_and_a_sentence() {
        let perfect = estimate([0, 0, 0, 0, 50]);
        assert!(
            perfect.elo.is_none() && perfect.elo_high.is_none() && perfect.elo_low > Some(400.0)
        );
        let level = estimate([0, 0, 50, 0, 0]);
        assert!(
            level.elo == Some(0.0) && level.elo_low < Some(-10.0) && level.elo_high > Some(10.0)
        );
        for found in [perfect, level, estimate([0; 5]), estimate([9, 1, 0, 0, 0])] {
            assert!(found.note.is_some());
            let figures = [found.elo, found.elo_low, found.elo_high, found.nelo, found.los];
            assert!(figures.into_iter().flatten().all(f64::is_finite), "{found:?}");
        }
    }
}
