//! Intervals for a difference in rating, by empirical likelihood (Owen, 1988).
//!
//! A hypothesis gives each pair of games a residual `r`, and the evidence against it is the most that
//! `2 Σ ln(1 + λ r)` can be. That is the log of a gambler's gain, and it never falls when a result
//! improves. With many pairs it tends to the square of the usual z-score. With few, two things keep
//! the coverage: a limit on the stake `λ`, and a Bartlett correction.

use super::{Results, Z_95};

/// The worst result, even if it has never come, may cost this share of the gambler's money. It is the
/// most that covers 93% of the time when one result is rare.
const LARGEST_STAKE: f64 = 0.47;
/// Where pairings differ, that goes for the mean one. None may cost more than this.
const RUINOUS_STAKE: f64 = 0.9;
/// The statistic of `n` pairs is divided by `1 + BARTLETT / (n + BARTLETT)`.
const BARTLETT: f64 = 6.0;
/// Pairings with less than this share of the greatest leverage are summed to second order.
const LEAST_LEVERAGE: f64 = 0.2;
/// In logits, which is far beyond any rating.
const FARTHEST: f64 = 100.0;

/// The games between two players, with what every hypothesis needs of them.
pub(super) struct Pairing<'a> {
    results: &'a Results,
    /// The first player's lead, where the hypotheses start from, and the score that it expects.
    logit: f64,
    score: f64,
    observations: f64,
    games: f64,
    /// The sum of the residuals there, and that of their squares.
    excess: f64,
    squares: f64,
}

impl<'a> Pairing<'a> {
    pub(super) fn new(results: &'a Results, logit: f64) -> Self {
        let (score, games) = (logistic(logit), results.games());
        let (excess, squares) =
            (results.points() - games * score, results.sum_of_squared_residuals(score));
        Self { results, logit, score, observations: results.observations(), games, excess, squares }
    }
}

/// A pairing that counts in full.
#[derive(Clone, Copy)]
struct Major<'a> {
    results: &'a Results,
    logit: f64,
    leverage: f64,
}

/// The evidence on one difference in rating. A `shift` is a hypothesis, as a change in it.
pub(super) struct Profile<'a> {
    major: Vec<Major<'a>>,
    /// Over the other pairings: the residuals' sum, its slope by the shift, and their squares' sum.
    minor: [f64; 3],
    correction: f64,
}

pub(super) fn logistic(logit: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-logit))
}

impl<'a> Profile<'a> {
    /// The `leverages` say how far each pairing's lead moves when the difference in question moves by 1.
    /// `overfit` is the factor by which fitting other ratings has shrunk the squared residuals.
    pub(super) fn new(pairings: &[Pairing<'a>], leverages: &[f64], overfit: f64) -> Self {
        let greatest = leverages.iter().fold(0, |most, it| it.abs().to_bits().max(most));
        let least = LEAST_LEVERAGE * f64::from_bits(greatest);
        let (mut major, mut minor, mut moments) = (Vec::new(), [0.0; 3], [0.0; 2]);
        for (it, &leverage) in pairings.iter().zip(leverages) {
            let squared = leverage * leverage;
            moments[0] += it.observations * squared;
            moments[1] += it.observations * squared * squared;
            if leverage.abs() >= least {
                major.push(Major { results: it.results, logit: it.logit, leverage });
            } else {
                minor[0] += leverage * it.excess;
                minor[1] -= squared * it.games * it.score * (1.0 - it.score);
                minor[2] += squared * it.squares;
            }
        }
        let effective_pairs = moments[0] * moments[0] / moments[1];
        Self { major, minor, correction: overfit * (1.0 + BARTLETT / (effective_pairs + BARTLETT)) }
    }

    /// The evidence against `shift`, as a z-score that is positive if the truth lies above it.
    pub(super) fn z_score(&self, shift: f64) -> f64 {
        let excess = |it: &Major<'_>| {
            it.leverage
                * (it.results.points()
                    - it.results.games() * logistic(it.logit + shift * it.leverage))
        };
        let minor_excess = self.minor[0] + shift * self.minor[1];
        let side = (self.major.iter().map(excess).sum::<f64>() + minor_excess).signum();
        // The worst that a pair can do: in the mean over the pairings, and at most.
        let (mut residuals, mut mean, mut worst) = (Vec::new(), [0.0; 2], f64::MIN_POSITIVE);
        for &Major { results, logit, leverage } in &self.major {
            let (score, factor) = (logistic(logit + shift * leverage), side * leverage);
            let games = if results.pairs == [0; 5] { 1.0 } else { 2.0 };
            let loss = games * f64::max(factor * score, factor * (score - 1.0));
            let weight = results.observations() * leverage * leverage;
            (mean, worst) = ([mean[0] + weight * loss, mean[1] + weight], worst.max(loss));
            let residual = |(count, games, points): (f64, f64, f64)| {
                (count, factor * (points - games * score))
            };
            residuals.extend(results.outcomes().map(residual));
        }
        let largest_stake = f64::min(LARGEST_STAKE * mean[1] / mean[0], RUINOUS_STAKE / worst);
        let (sum, squares) = (side * minor_excess, self.minor[2]);
        let falling_slope = |stake: f64| {
            let slopes = residuals.iter().map(|(count, it)| count * it / (1.0 + stake * it));
            stake * squares - sum - slopes.sum::<f64>()
        };
        let stake = root(falling_slope, 0.0, largest_stake);
        let gains = residuals.iter().map(|(count, it)| count * libm::log1p(stake * it));
        let gain = gains.sum::<f64>() + stake * (sum - stake * squares / 2.0);
        side * (2.0 * gain.max(0.0) / self.correction).sqrt()
    }

    /// The shift at the end of the 95% interval, above for a `side` of 1 and below for -1.
    pub(super) fn end(&self, side: f64) -> f64 {
        let excess = |distance: f64| -side * self.z_score(side * distance) - Z_95;
        let (mut near, mut far) = (0.0, 0.25);
        while excess(far) < 0.0 && far < FARTHEST {
            (near, far) = (far, 2.0 * far);
        }
        while excess(near) > 0.0 && near > -FARTHEST {
            (near, far) = (2.0 * near - 0.25, near);
        }
        side * root(excess, near, far)
    }
}

/// Where a rising function is 0, or else the nearer end. It is regula falsi, in the Illinois form.
fn root(function: impl Fn(f64) -> f64, low: f64, high: f64) -> f64 {
    let (mut ends, mut values) = ([low, high], [function(low), function(high)]);
    if values[0] >= 0.0 || values[1] <= 0.0 {
        return ends[usize::from(values[0] < 0.0)];
    }
    let (mut guess, mut last_moved) = (low, None);
    for _ in 0..200 {
        guess = ends[0] + (ends[1] - ends[0]) * values[0] / (values[0] - values[1]);
        let value = function(guess);
        let moved = usize::from(value > 0.0);
        (ends[moved], values[moved]) = (guess, value);
        if value == 0.0 || ends[1] - ends[0] < 1e-11 * guess.abs() {
            break;
        }
        if last_moved.replace(moved) == Some(moved) {
            values[1 - moved] /= 2.0;
        }
    }
    guess
}
