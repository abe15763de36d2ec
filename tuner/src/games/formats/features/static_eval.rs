//! What a row adds up to with the declared weights, which must be what its `eval=` says.

use super::{Row, Schema};
use crate::math::fit::{Taper, score_of_real};

/// An engine rounds once as it scales its ending score, and once as it tapers.
const ROUNDINGS: f64 = 2.0;
/// It may round each curve for each side, and each fractional count, but those seldom all add up.
const MOST_OTHER_ROUNDINGS: usize = 4;
/// The error of a phase or a scale that is written with three decimals.
const PRECISION: f64 = 5e-4;

pub(super) struct StaticEval {
    /// The opening and the ending score.
    pub(super) scores: [f64; 2],
    pub(super) taper: Taper,
    offset: f64,
    /// How far integer arithmetic may have taken the engine from the exact sum.
    pub(super) tolerance: f64,
}

impl StaticEval {
    pub(super) fn sum(&self) -> f64 {
        self.sum_with(self.taper)
    }

    pub(super) fn sum_with(&self, taper: Taper) -> f64 {
        self.offset + taper.blend(self.scores)
    }

    pub(super) fn is_about(&self, eval: f64) -> bool {
        (eval - self.sum()).abs() <= self.tolerance
    }
}

impl Schema {
    /// Whether the features of `row` add up to its `eval=`, if it has one.
    pub(crate) fn adds_up(&self, row: &Row) -> Option<bool> {
        row.eval.map(|eval| self.static_eval(row).is_about(eval))
    }

    pub(super) fn static_eval(&self, row: &Row) -> StaticEval {
        let mut scores = score_of_real(&row.real_features, &self.starts, &self.curves);
        for feature in &row.features {
            let weights = self.starts[usize::from(feature.column)];
            scores = [0, 1].map(|at| scores[at] + weights[at] * f64::from(feature.count));
        }
        let groups = self.curves.groups(&row.real_features);
        let others: usize = groups.map(|(curve, group)| curve.map_or(group.len(), |_| 2)).sum();
        let roundings = ROUNDINGS + others.min(MOST_OTHER_ROUNDINGS) as f64;
        let tolerance = roundings + PRECISION * (scores[0].abs() + scores[1].abs());
        StaticEval { scores, taper: row.taper(), offset: row.offset, tolerance }
    }
}
