//! The generalised sequential probability ratio test on pentanomial results, as in fishtest.

use std::fmt;
use std::str::FromStr;

use counterweight::input::{Diagnostic, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{NELO_SCALE, Results, score_at};

/// A pair's score for each number of half points.
const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// Stands in for a count of zero, so that every hypothesis stays possible.
const LEAST_COUNT: f64 = 0.001;

/// What the bounds of a test are measured in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Model {
    /// Normalized Elo: a test's length does not depend on the draw rate
    #[default]
    Normalized,
    /// Ordinary Elo
    Logistic,
}

impl Model {
    pub(crate) fn name(self) -> &'static str {
        ["normalized", "logistic"][self as usize]
    }
}

/// The differences that a test decides between, the lower first.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(try_from = "[f64; 2]")]
pub(crate) struct Bounds(pub(crate) [f64; 2]);

impl TryFrom<[f64; 2]> for Bounds {
    type Error = Diagnostic;

    fn try_from([low, high]: [f64; 2]) -> Result<Self> {
        let cure = "give the lower first, both within 2000 of zero, as in 0,5";
        let is_sound = -2000.0 <= low && low < high && high <= 2000.0;
        is_sound
            .then_some(Self([low, high]))
            .ok_or_else(|| Diagnostic::new(format!("cannot test {low} against {high}"), cure))
    }
}

impl FromStr for Bounds {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self> {
        let plain = counterweight::input::plain_punctuation(text);
        let numbers = plain
            .trim()
            .trim_matches(['[', ']'])
            .split(',')
            .map(|number| number.trim().parse().ok());
        let pair =
            numbers.collect::<Option<Vec<f64>>>().and_then(|it| <[f64; 2]>::try_from(it).ok());
        pair.ok_or_else(|| {
            Diagnostic::new(format!("`{text}` is not two bounds"), "write them as in 0,5")
        })?
        .try_into()
    }
}

/// The chance that a test errs in one direction.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(try_from = "f64")]
pub(crate) struct ErrorRate(f64);

impl ErrorRate {
    pub(crate) fn is_usual(&self) -> bool {
        *self == Self::default()
    }
}

impl Default for ErrorRate {
    fn default() -> Self {
        Self(0.05)
    }
}

impl TryFrom<f64> for ErrorRate {
    type Error = Diagnostic;

    /// Below a half, so that the two bounds lie on either side of the start.
    fn try_from(rate: f64) -> Result<Self> {
        (1e-9..0.5).contains(&rate).then_some(Self(rate)).ok_or_else(|| {
            Diagnostic::new(format!("{rate} is no error rate"), "use one above 0 and below 0.5")
        })
    }
}

impl fmt::Display for ErrorRate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for ErrorRate {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self> {
        let no_number =
            |_| Diagnostic::new(format!("`{text}` is no number"), "write it as in 0.05");
        text.trim().parse::<f64>().map_err(no_number)?.try_into()
    }
}

/// A test of H0, that the difference is `bounds[0]`, against H1, that it is `bounds[1]`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Sprt {
    #[serde(rename = "sprt")]
    pub(crate) bounds: [f64; 2],
    pub(crate) model: Model,
    /// Of passing if H0 holds.
    #[serde(default, skip_serializing_if = "ErrorRate::is_usual")]
    pub(crate) alpha: ErrorRate,
    /// Of failing if H1 holds.
    #[serde(default, skip_serializing_if = "ErrorRate::is_usual")]
    pub(crate) beta: ErrorRate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) enum Verdict {
    H0,
    H1,
    #[serde(rename = "undecided")]
    Undecided,
}

impl Sprt {
    /// With the usual error rates.
    pub(crate) fn new(bounds: [f64; 2], model: Model) -> Self {
        Self { bounds, model, alpha: ErrorRate::default(), beta: ErrorRate::default() }
    }

    /// Wald's bounds on the log-likelihood ratio, the lower first.
    pub(crate) fn llr_bounds(&self) -> [f64; 2] {
        let Self { alpha: ErrorRate(alpha), beta: ErrorRate(beta), .. } = self;
        [-libm::log((1.0 - alpha) / beta), libm::log((1.0 - beta) / alpha)]
    }

    pub(crate) fn verdict(&self, llr: f64) -> Verdict {
        match self.llr_bounds() {
            [_, upper] if llr >= upper => Verdict::H1,
            [lower, _] if llr <= lower => Verdict::H0,
            _ => Verdict::Undecided,
        }
    }

    pub(crate) fn verdict_on(&self, pairs: [u64; 5]) -> Verdict {
        self.verdict(self.llr(pairs))
    }

    /// The games that it needs on average if the truth lies midway, where it needs most. Logistic
    /// bounds are taken as normalized ones, which they nearly are unless most games are drawn.
    pub(crate) fn most_expected_games(&self) -> f64 {
        let [lower, upper] = self.llr_bounds();
        -lower * upper * (NELO_SCALE / (self.bounds[1] - self.bounds[0])).powi(2)
    }

    /// The games that the test can be expected to need yet, if the ratio drifts on as it has. It is
    /// taken as a Brownian motion between the two bounds.
    pub(crate) fn games_left(&self, pairs: [u64; 5]) -> Option<f64> {
        let (results, llr) = (Results { pairs, ..Results::default() }, self.llr(pairs));
        let (count, [low, high]) = (results.games() / 2.0, self.bounds);
        let variance = match self.model {
            Model::Normalized => 2.0 * ((high - low) / NELO_SCALE).powi(2),
            Model::Logistic => {
                4.0 * count * (score_at(high) - score_at(low)).powi(2)
                    / results.sum_of_squared_residuals(results.points() / results.games())
            }
        };
        let [lower, upper] = self.llr_bounds();
        let (drift, climbed, width) = (llr / count, llr - lower, upper - lower);
        let rise = |height: f64| libm::expm1(-2.0 * drift.abs() * height / variance);
        let toward = if drift > 0.0 { climbed } else { width - climbed };
        let left = match drift.abs() < 1e-6 * variance {
            true => climbed * (width - climbed) / variance,
            false => (width * rise(toward) / rise(width) - toward) / drift.abs(),
        };
        Some(2.0 * left).filter(|games| games.is_finite()).map(|games| games.max(0.0))
    }

    /// The log-likelihood ratio of H1 to H0.
    pub(crate) fn llr(&self, pairs: [u64; 5]) -> f64 {
        if pairs == [0; 5] {
            return 0.0;
        }
        let counts = pairs.map(|count| (count as f64).max(LEAST_COUNT));
        let total: f64 = counts.iter().sum();
        let observed = counts.map(|count| count / total);
        let [h0, h1] = self.bounds.map(|bound| match self.model {
            Model::Logistic => constrained_mle(observed, SCORES.map(|x| x - score_at(bound))),
            Model::Normalized => mle_at_nelo(observed, bound),
        });
        (0..5).map(|i| counts[i] * libm::log(h1[i] / h0[i])).sum()
    }
}

/// The maximum-likelihood distribution under which `excess` has mean 0, by a Lagrange multiplier.
fn constrained_mle(observed: [f64; 5], excess: [f64; 5]) -> [f64; 5] {
    let (least, most) = excess.iter().fold((0.0, 0.0), |(a, b), &f| (f.min(a), f.max(b)));
    let distribution =
        |multiplier: f64| std::array::from_fn(|i| observed[i] / (1.0 + multiplier * excess[i]));
    if least == 0.0 || most == 0.0 {
        return observed;
    }
    // The mean falls as the multiplier rises, so a bracket keeps Newton's method safe.
    let (mut low, mut high, mut multiplier) = (-1.0 / most, -1.0 / least, 0.0);
    for _ in 0..200 {
        let probabilities: [f64; 5] = distribution(multiplier);
        let mean: f64 = (0..5).map(|i| probabilities[i] * excess[i]).sum();
        let slope: f64 = (0..5).map(|i| (probabilities[i] * excess[i]).powi(2) / observed[i]).sum();
        *(if mean > 0.0 { &mut low } else { &mut high }) = multiplier;
        let newton = multiplier + mean / slope;
        let next = if newton > low && newton < high { newton } else { low.midpoint(high) };
        if mean.abs() < 1e-15 || next <= low || next >= high {
            break;
        }
        multiplier = next;
    }
    distribution(multiplier)
}

/// The constraint depends on the distribution's own variance, so this iterates to a fixed point.
fn mle_at_nelo(observed: [f64; 5], nelo: f64) -> [f64; 5] {
    let target = std::f64::consts::SQRT_2 * nelo / NELO_SCALE;
    // No distribution near the uniform one has so extreme a bound, so start near a point mass.
    let certain = if nelo < 0.0 {
        [0.9996, 1e-4, 1e-4, 1e-4, 1e-4]
    } else {
        [1e-4, 1e-4, 1e-4, 1e-4, 0.9996]
    };
    let mut probabilities = if nelo.abs() < 200.0 { [0.2; 5] } else { certain };
    for _ in 0..100 {
        let mean: f64 = (0..5).map(|i| probabilities[i] * SCORES[i]).sum();
        let sd = (0..5).map(|i| probabilities[i] * (SCORES[i] - mean).powi(2)).sum::<f64>().sqrt();
        let excess =
            SCORES.map(|x| x - 0.5 - target * sd / 2.0 * (1.0 + ((x - mean) / sd).powi(2)));
        let previous = std::mem::replace(&mut probabilities, constrained_mle(observed, excess));
        if (0..5).all(|i| (probabilities[i] - previous[i]).abs() < 1e-12) {
            break;
        }
    }
    probabilities
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;
    use crate::base::random::Stream;

    /// The verdict of one test on pairs that are drawn from `probabilities`.
    fn simulate(sprt: Sprt, probabilities: [f64; 5], seed: u64) -> Verdict {
        let (mut stream, mut pairs) = (Stream::new(seed, "", 0), [0; 5]);
        loop {
            let mut ticket = stream.fraction();
            pairs[(0..4)
                .find(|&kind| (ticket -= probabilities[kind], ticket < 0.0).1)
                .unwrap_or(4)] += 1;
            match sprt.verdict_on(pairs) {
                Verdict::Undecided => {}
                verdict => return verdict,
            }
        }
    }

    #[test]
    fn both_error_rates_are_near_five_in_a_hundred() {
        let (level, ahead) = ([0.05, 0.25, 0.4, 0.25, 0.05], [0.03, 0.2, 0.4, 0.3, 0.07]);
        let truth =
            Results { pairs: ahead.map(|share| (share * 1e3) as u64), ..Results::default() }
                .estimate();
        for (model, gap) in [(Model::Normalized, truth.nelo), (Model::Logistic, truth.elo)] {
            let sprt = Sprt::new([0.0, gap.unwrap()], model);
            for (probabilities, wrong) in [(level, Verdict::H1), (ahead, Verdict::H0)] {
                let errors = (0..1000)
                    .into_par_iter()
                    .filter(|&seed| simulate(sprt, probabilities, seed) == wrong)
                    .count();
                assert!(
                    (30..=65).contains(&errors),
                    "{model:?}: {errors} of 1000 ended in {wrong:?}"
                );
            }
        }
    }

    #[test]
    fn each_error_rate_is_the_one_that_was_asked_for() {
        let (level, ahead) = ([0.05, 0.25, 0.4, 0.25, 0.05], [0.03, 0.2, 0.4, 0.3, 0.07]);
        let truth = Results { pairs: ahead.map(|it| (it * 1e3) as u64), ..Results::default() };
        let usual = Sprt::new([0.0, truth.estimate().elo.unwrap()], Model::Logistic);
        let sprt = Sprt { alpha: ErrorRate(0.01), beta: ErrorRate(0.2), ..usual };
        for (probabilities, wrong, range) in
            [(level, Verdict::H1, 8..=30), (ahead, Verdict::H0, 330..=440)]
        {
            let seeds = (0..2000).into_par_iter();
            let errors = seeds.filter(|&seed| simulate(sprt, probabilities, seed) == wrong).count();
            assert!(range.contains(&errors), "{errors} of 2000 ended in {wrong:?}");
        }
    }

    #[test]
    fn a_test_that_leans_nowhere_is_expected_to_last_as_theory_says() {
        let sprt = Sprt::new([-2.5, 2.5], Model::Normalized);
        assert!((sprt.games_left([5, 20, 50, 20, 5]).unwrap() - 1_046_535.0 / 25.0).abs() < 5.0);
        assert!(
            sprt.games_left([5, 15, 50, 25, 5]).unwrap() < 10_000.0
                && sprt.games_left([0; 5]).is_none()
        );
    }

    #[test]
    fn extreme_bounds_still_decide() {
        let sprt = Sprt::new([-1500.0, -500.0], Model::Normalized);
        let verdicts =
            [[0, 0, 0, 0, 900], [0, 0, 900, 0, 0], [900, 9, 0, 0, 0]].map(|it| sprt.verdict_on(it));
        assert_eq!(verdicts, [Verdict::H1, Verdict::H1, Verdict::H0]);
    }

    #[test]
    fn extreme_counts_and_bounds_give_a_number() {
        for model in [Model::Normalized, Model::Logistic] {
            for bounds in [[-1500.0, -500.0], [0.0, 2000.0], [0.0, 1e-9]] {
                for pairs in
                    [[144, 3, 1, 0, 0], [0, 0, 9, 0, 0], [0, 0, 0, 0, 1], [u32::MAX.into(); 5]]
                {
                    assert!(
                        Sprt::new(bounds, model).llr(pairs).is_finite(),
                        "{model:?} {bounds:?} {pairs:?}"
                    );
                }
            }
        }
    }
}
