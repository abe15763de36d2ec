//! The Hessian's null space: collinear weights, which can change together and alter no score.
//!
//! A pawn on rank 7 is always passed, so only the sum of its square and its bonus is identified.
//! But how that is split shifts the mean of the pawns' table, and so the unit of every other
//! weight.

use super::gram::Gram;
use super::penalty::{Kind, Penalty};
use super::solver::Solver;
use crate::math::matrix::Symmetric;

/// A parameter belongs to a null vector if it has this share of the largest effect on the loss.
const LEAST_SHARE: f64 = 1e-4;
/// A firm hold has this many times the curvature that the data gives its weights.
const FIRMNESS: f64 = 1e4;

/// For each null vector that `penalties` leave free, a penalty that holds `point` still along it.
/// The sparse method finds none, and leaves them to the prior.
pub(super) fn hold(hessian: &Gram, penalties: &[Penalty], point: &[f64]) -> Vec<Penalty> {
    let Gram::Dense(hessian) = hessian else { return Vec::new() };
    let mut matrix = Symmetric::clone(hessian);
    for penalty in penalties.iter().filter(|penalty| penalty.kind == Kind::Equal) {
        // Holding one cell fixes the same direction as holding the mean, and does not spread another
        // direction over the whole table.
        let cells = penalty.form.iter().map(|&(at, _)| at);
        let commonest = cells.max_by(|&a, &b| hessian.diagonal(a).total_cmp(&hessian.diagonal(b)));
        commonest.inspect(|&at| matrix.add(at, at, hessian.diagonal(at)));
    }
    let factor = matrix.factor(|at| 1e-9 * hessian.diagonal(at));
    let against = |change: Vec<f64>| {
        let effects: Vec<f64> =
            change.iter().enumerate().map(|(at, x)| x * x * hessian.diagonal(at)).collect();
        let largest = effects.iter().copied().fold(0.0, f64::max);
        let involved = (0..effects.len()).filter(|&at| effects[at] > LEAST_SHARE * largest);
        let form: Vec<_> = involved.map(|at| (at, change[at] * hessian.diagonal(at))).collect();
        let target = form.iter().map(|&(at, factor)| factor * point[at]).sum();
        (largest > 0.0).then(|| Penalty { form, target, strength: 1.0 / largest, kind: Kind::Soft })
    };
    factor.null_vectors().filter_map(against).collect()
}

/// Penalties that keep the starting split of each set of collinear weights. Bounds and smoothing
/// among `penalties` have their own say in a split, and are not fought.
pub(super) fn keep_splits(solver: &Solver<'_>, penalties: &[Penalty]) -> Vec<Penalty> {
    let start = &solver.objective.parameters.first_point;
    let mut is_shaped = vec![false; start.len()];
    for penalty in penalties.iter().filter(|penalty| penalty.is_shaping()) {
        penalty.form.iter().for_each(|&(at, _)| is_shaped[at] = true);
    }
    let mut holds = hold(&solver.state.hessian, penalties, start);
    holds.retain(|hold| hold.form.iter().all(|&(at, _)| !is_shaped[at]));
    holds
}

/// The same, but too firm for priors of different widths to bend.
pub(super) fn keep_splits_firmly(solver: &Solver<'_>, penalties: &[Penalty]) -> Vec<Penalty> {
    let firm = |hold: Penalty| Penalty { strength: FIRMNESS * hold.strength, ..hold };
    keep_splits(solver, penalties).into_iter().map(firm).collect()
}

/// How far `point` lies from the split that `hold` keeps, as a change in each of its weights.
pub(super) fn drift(hold: &Penalty, point: &[f64]) -> f64 {
    hold.deviation(point).abs() / hold.form.iter().map(|it| it.1.abs()).sum::<f64>()
}
