//! Quadratic penalties on linear forms of the parameters.
//!
//! L2 regularisation and smoothing are such penalties. Bounds, monotonicity and the canonical form
//! are very strong ones, as in the penalty method.

use crate::math::matrix::Form;

/// Adds `strength (form - target)²` to the loss.
#[derive(Clone, Debug)]
pub(super) struct Penalty {
    pub(super) form: Form,
    pub(super) target: f64,
    pub(super) strength: f64,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Regularisation, which the data can outweigh.
    Soft,
    /// The form must equal the target.
    Equal,
    /// The form must not be above the target.
    AtMost,
}

impl Penalty {
    pub(super) fn deviation(&self, point: &[f64]) -> f64 {
        self.form
            .iter()
            .fold(-self.target, |sum, &(parameter, factor)| sum + factor * point[parameter])
    }

    /// Whether it stands for a bound, monotonicity or smoothing.
    pub(super) fn is_shaping(&self) -> bool {
        self.kind == Kind::AtMost || self.kind == Kind::Soft && self.form.len() > 1
    }

    pub(super) fn is_active_at(&self, point: &[f64]) -> bool {
        self.kind != Kind::AtMost || self.deviation(point) > 0.0
    }

    /// Adds to `gradient`, and returns its own value.
    pub(super) fn add_gradient(&self, point: &[f64], gradient: &mut [f64]) -> f64 {
        let deviation = self.deviation(point);
        for &(parameter, factor) in &self.form {
            gradient[parameter] += 2.0 * self.strength * deviation * factor;
        }
        self.strength * deviation * deviation
    }
}
