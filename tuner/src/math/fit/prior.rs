//! Choosing the strength of the L2 penalty on the held-out games.

use super::constraints::Regulariser;
use super::data::{Chunk, total_weight};
use super::penalty::Penalty;
use super::solver::Solver;
use super::uncertainty::GradientCovariance;

/// The prior for the coarse steps, before the dispersion is known.
pub(super) const INITIAL: f64 = 3.0;
/// The default prior's standard deviation, in pawns.
const DEFAULT_SD: f64 = 0.2;
/// A prior with this standard deviation is as good as flat.
const FLAT_SD: f64 = 10.0;
/// A weight is rare if its standard error is over this many pawns.
const RARE_STDERR: f64 = 0.5;
/// Candidates are this factor apart, and at most this many steps from the default.
const STEP: f64 = 3.0;
const MOST_STEPS: usize = 8;

/// The strength that amounts to a normal prior with a standard deviation of `pawns`.
fn with_sd(pawns: f64, covariance: &GradientCovariance) -> f64 {
    covariance.dispersion / (2.0 * pawns * pawns)
}

pub(super) fn negligible(covariance: &GradientCovariance) -> f64 {
    with_sd(FLAT_SD, covariance)
}

/// The prior and its penalties. It steps away from the default while the held-out loss, after one
/// Newton step, falls by over half a standard error or so: few games are held out, and their exact
/// minimum is mostly noise. They say nothing of rare weights, which never get less than the
/// default. Material never gets more, or a few odd games could keep a wrong piece value in place.
pub(super) fn choose(
    solver: &Solver<'_>,
    regulariser: &Regulariser<'_>,
    covariance: &GradientCovariance,
    held_out: &[Chunk],
) -> (f64, Vec<Penalty>) {
    let default = with_sd(DEFAULT_SD, covariance);
    let is_rare = |weight: usize| {
        let hessian =
            regulariser.parameters.of_weight[weight].map_or(0.0, |it| solver.hessian.diagonal(it));
        covariance.dispersion > hessian * (RARE_STDERR * regulariser.model.pawn).powi(2)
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
