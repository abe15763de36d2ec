//! Everything that is asked of the weights besides fitting the data.
//!
//! The prior, smoothness, bounds, monotony and the canonical form are all springs: a linear form
//! of the parameters is pulled toward a value. A constraint is a very stiff spring.

use crate::math::matrix::Symmetric;

/// Costs `strength` times the squared distance of its `form` from `target`.
#[derive(Clone, Debug)]
pub(super) struct Penalty {
    pub(super) form: Vec<(usize, f64)>,
    pub(super) target: f64,
    pub(super) strength: f64,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A wish, which the data can overrule.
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

    /// Whether it stands for a bound, monotony or smoothness.
    pub(super) fn is_shaping(&self) -> bool {
        self.kind == Kind::AtMost || self.kind == Kind::Soft && self.form.len() > 1
    }

    pub(super) fn is_active_at(&self, point: &[f64]) -> bool {
        self.kind != Kind::AtMost || self.deviation(point) > 0.0
    }

    /// Adds its pull to `gradient`, and returns its cost.
    pub(super) fn add_gradient(&self, point: &[f64], gradient: &mut [f64]) -> f64 {
        let deviation = self.deviation(point);
        for &(parameter, factor) in &self.form {
            gradient[parameter] += 2.0 * self.strength * deviation * factor;
        }
        self.strength * deviation * deviation
    }

    pub(super) fn add_hessian(&self, hessian: &mut Symmetric) {
        hessian.add_outer(&self.form, 2.0 * self.strength);
    }
}
