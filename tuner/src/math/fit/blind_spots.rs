//! Changes of several weights together that no position would notice.
//!
//! A pawn on rank 7 is always passed, so the data tells only the sum of its square and its bonus.
//! But how that is split shifts the mean of the pawns' table, and so the unit of every other weight.

use super::penalty::{Kind, Spring};
use crate::math::matrix::Symmetric;

/// A parameter takes part in a change if it has this share of the largest effect on the loss.
const LEAST_SHARE: f64 = 1e-4;

/// For each such change that `springs` allow, a spring that keeps the split of `point`.
pub(super) fn hold(curvature: &Symmetric, springs: &[Spring], point: &[f64]) -> Vec<Spring> {
    let mut matrix = curvature.clone();
    for spring in springs.iter().filter(|spring| spring.kind == Kind::Equal) {
        // Holding one cell fixes the same direction as holding the mean, and does not spread another
        // direction over the whole table.
        let cells = spring.form.iter().map(|&(at, _)| at);
        let commonest =
            cells.max_by(|&a, &b| curvature.diagonal(a).total_cmp(&curvature.diagonal(b)));
        commonest.inspect(|&at| matrix.add(at, at, curvature.diagonal(at)));
    }
    let factor = matrix.factor(|at| 1e-9 * curvature.diagonal(at));
    let against = |change: Vec<f64>| {
        let effects: Vec<f64> =
            change.iter().enumerate().map(|(at, x)| x * x * curvature.diagonal(at)).collect();
        let largest = effects.iter().copied().fold(0.0, f64::max);
        let involved = (0..effects.len()).filter(|&at| effects[at] > LEAST_SHARE * largest);
        let form: Vec<_> = involved.map(|at| (at, change[at] * curvature.diagonal(at))).collect();
        let target = form.iter().map(|&(at, factor)| factor * point[at]).sum();
        (largest > 0.0).then(|| Spring {
            form,
            target,
            stiffness: 1.0 / largest,
            kind: Kind::Belief,
        })
    };
    factor.null_vectors().filter_map(against).collect()
}
