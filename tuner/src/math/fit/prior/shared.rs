//! One prior for all the weights, chosen on the held-out games, as in edition 1.

use super::{DEFAULT_SD, is_rare, with_sd};
use crate::math::fit::constraints::Regulariser;
use crate::math::fit::covariance::GradientCovariance;
use crate::math::fit::data::{Chunk, total_weight};
use crate::math::fit::penalty::Penalty;
use crate::math::fit::solver::Solver;

/// Candidates are this factor apart, and at most this many steps from the default.
const STEP: f64 = 3.0;
const MOST_STEPS: usize = 8;

/// The prior and its penalties. It steps away from the default while the held-out loss, after one
/// Newton step, falls by over half a standard error or so: few games are held out, and their exact
/// minimum is mostly noise. They say nothing of rare weights, which never get less than the
/// default. Material never gets more, or a few odd games could keep a wrong piece value in place.
pub(in crate::math::fit) fn choose(
    solver: &Solver<'_>,
    regulariser: &Regulariser<'_>,
    covariance: &GradientCovariance,
    held_out: &[Chunk],
) -> (f64, Vec<Penalty>) {
    let default = with_sd(DEFAULT_SD, covariance.dispersion);
    let is_rare = |weight: usize| {
        let parameter = regulariser.parameters.of_weight[weight];
        parameter.is_none_or(|it| is_rare(solver, it, covariance.dispersion))
    };
    let penalties_for = |prior: f64| {
        regulariser.with_priors(|weight| match () {
            () if is_rare(weight) => prior.max(default),
            () if regulariser.model.weights[weight].is_material() => prior.min(default),
            () => prior,
        })
    };
    if held_out.is_empty() {
        return (default, penalties_for(default));
    }
    let share = total_weight(held_out) / total_weight(solver.objective.chunks);
    let candidate = |prior: f64| {
        let point = solver.newton_point(&penalties_for(prior)).point;
        Candidate { prior, loss: solver.objective.loss_on(held_out, &point), point }
    };
    let mut best = candidate(default);
    for factor in [1.0 / STEP, STEP] {
        for _ in 0..MOST_STEPS {
            let next = candidate(best.prior * factor);
            let change: Vec<[f64; 1]> =
                next.point.iter().zip(&best.point).map(|(to, from)| [to - from]).collect();
            let stderr = (share * covariance.matrix.quadratic(&change)[0]).abs().sqrt();
            let is_better = best.loss - next.loss > (stderr + share * covariance.dispersion) / 2.0;
            if !is_better {
                break;
            }
            best = next;
        }
        if best.prior != default {
            break;
        }
    }
    (best.prior, penalties_for(best.prior))
}

struct Candidate {
    prior: f64,
    point: Vec<f64>,
    /// On the held-out games.
    loss: f64,
}
