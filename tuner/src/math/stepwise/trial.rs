//! Putting a candidate to the held-out games.

use super::Regression;
use super::candidate::{Candidate, Promise};
use super::design::Regressor;
use super::split::Split;
use crate::math::fit::LossChange;
use crate::math::stats::significance::normal_cdf;

pub(crate) struct Trial {
    /// How far the mean loss fell, under the weights that the other games gave.
    pub(crate) gain: LossChange,
    /// One-sided, for the hypothesis that the model is right as it is.
    pub(crate) p_value: f64,
    /// The same from all rows, allowing for the design effect. It is for rows that do
    /// not name their games, of which the held-out ones share results with the others.
    pub(crate) pooled_p_value: f64,
}

impl Regression {
    /// `held_out` is what the `candidate` counts in those rows.
    pub(crate) fn try_out(
        &self,
        candidate: &Candidate,
        promise: &Promise,
        held_out: &Regressor,
    ) -> Trial {
        let shifts = candidate.shifts(self, &promise.weights);
        let change = self.held_out.change(&shifts, held_out, &promise.weights);
        let (slope, variance) = descent(&self.held_out, &change);
        let seen = self.search.change(&shifts, &candidate.regressor, &promise.weights);
        let (seen_slope, seen_variance) = descent(&self.search, &seen);
        let chi_squared =
            (slope + seen_slope).powi(2) / (variance + seen_variance) / self.design_effect;
        let gain = gain(&self.held_out, &change);
        Trial {
            gain: LossChange { stderr: gain.stderr * self.design_effect.sqrt(), ..gain },
            p_value: if variance > 0.0 { normal_cdf(-slope / variance.sqrt()) } else { 1.0 },
            pooled_p_value: chi_squared_tail(chi_squared, promise.degrees_of_freedom.max(1.0)),
        }
    }
}

/// How fast the loss falls along a `change` of the logits, and the variance of that.
fn descent(split: &Split, change: &[f64]) -> (f64, f64) {
    split.clustered(0.0, |row| -split.derivative(row) * change[row])
}

fn gain(split: &Split, change: &[f64]) -> LossChange {
    let loss = |row: usize, change: f64| split.rows[row].loss_at(split.logits[row] + change).loss;
    let gains: Vec<f64> =
        change.iter().enumerate().map(|(row, &it)| loss(row, 0.0) - loss(row, it)).collect();
    let loss_change = gains.iter().sum::<f64>() / split.total_weight;
    let (_, variance) = split.clustered(loss_change, |row| gains[row]);
    LossChange { loss_change, stderr: variance.sqrt() / split.total_weight }
}

/// By Wilson and Hilferty's approximation, which errs on the large side far out in the tail.
fn chi_squared_tail(chi_squared: f64, degrees_of_freedom: f64) -> f64 {
    let variance = 2.0 / (9.0 * degrees_of_freedom);
    normal_cdf((1.0 - variance - libm::cbrt(chi_squared / degrees_of_freedom)) / variance.sqrt())
}
