//! Everything that is asked of the weights besides fitting the data.
//!
//! The prior, smoothness, bounds, monotony and the canonical form are all springs: a linear form
//! of the parameters is pulled toward a value. A constraint is a very stiff spring.

use crate::math::matrix::Symmetric;

/// Costs `stiffness` times the squared distance of its `form` from `target`.
#[derive(Clone, Debug)]
pub(super) struct Spring {
    pub(super) form: Vec<(usize, f64)>,
    pub(super) target: f64,
    pub(super) stiffness: f64,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A wish, which the data can overrule.
    Belief,
    /// The form must equal the target.
    Equal,
    /// The form must not be above the target.
    AtMost,
}

impl Spring {
    pub(super) fn stretch(&self, point: &[f64]) -> f64 {
        self.form
            .iter()
            .fold(-self.target, |sum, &(parameter, factor)| sum + factor * point[parameter])
    }

    /// Whether it stands for a bound, monotony or smoothness.
    pub(super) fn is_shaping(&self) -> bool {
        self.kind == Kind::AtMost || self.kind == Kind::Belief && self.form.len() > 1
    }

    pub(super) fn pulls_at(&self, point: &[f64]) -> bool {
        self.kind != Kind::AtMost || self.stretch(point) > 0.0
    }

    /// Adds its pull to `gradient`, and returns its cost.
    pub(super) fn pull(&self, point: &[f64], gradient: &mut [f64]) -> f64 {
        let stretch = self.stretch(point);
        for &(parameter, factor) in &self.form {
            gradient[parameter] += 2.0 * self.stiffness * stretch * factor;
        }
        self.stiffness * stretch * stretch
    }

    pub(super) fn stiffen(&self, curvature: &mut Symmetric) {
        curvature.add_outer(&self.form, 2.0 * self.stiffness);
    }
}
