//! Choosing how hard the weights are pulled toward their start.

use super::constraints::Springs;
use super::data::{Chunk, total_weight};
use super::penalty::Spring;
use super::solver::Solver;
use super::uncertainty::Noise;

/// The prior for the first, rough steps, before the noise of the data is known.
pub(super) const ROUGH: f64 = 3.0;
/// The usual prior expects a weight to start this many pawns from its best value.
const USUAL_DISTANCE: f64 = 0.2;
/// A prior that expects this many leaves everything to the data.
const ANY_DISTANCE: f64 = 10.0;
/// A weight is rare if the data leaves it in doubt by this many pawns.
const VAGUE: f64 = 0.5;
/// The priors that are tried are this factor apart, and at most this many from the usual one.
const STEP: f64 = 3.0;
const MOST_STEPS: usize = 8;

fn expecting(pawns: f64, noise: &Noise) -> f64 {
    noise.dispersion / (2.0 * pawns * pawns)
}

pub(super) fn negligible(noise: &Noise) -> f64 {
    expecting(ANY_DISTANCE, noise)
}

/// The prior and its springs. It walks from the usual one for as long as the held-out loss of the
/// forecast clearly falls: few games are held out, and following their every whim would choose at
/// random. They say nothing of rare weights, which therefore never get less than the usual one.
/// Material never gets more, or a few odd games could keep a wrong piece value in place.
pub(super) fn choose(
    solver: &Solver<'_>,
    springs: &Springs<'_>,
    noise: &Noise,
    held_out: &[Chunk],
) -> (f64, Vec<Spring>) {
    let usual = expecting(USUAL_DISTANCE, noise);
    let is_vague = |weight: usize| {
        let curvature =
            springs.parameters.of_weight[weight].map_or(0.0, |it| solver.curvature.diagonal(it));
        noise.dispersion > curvature * (VAGUE * springs.model.pawn).powi(2)
    };
    let pull = |prior: f64| {
        springs.with_priors(|weight| match () {
            () if is_vague(weight) => prior.max(usual),
            () if springs.model.weights[weight].is_material() => prior.min(usual),
            () => prior,
        })
    };
    if held_out.is_empty() {
        return (usual, pull(usual));
    }
    let share = total_weight(held_out) / total_weight(solver.objective.chunks);
    let attempt = |prior: f64| {
        let point = solver.forecast(&pull(prior)).point;
        Attempt { prior, loss: solver.objective.loss_on(held_out, &point), point }
    };
    let mut best = attempt(usual);
    for factor in [1.0 / STEP, STEP] {
        for _ in 0..MOST_STEPS {
            let next = attempt(best.prior * factor);
            let change: Vec<[f64; 1]> =
                next.point.iter().zip(&best.point).map(|(to, from)| [to - from]).collect();
            let by_chance = (share * noise.covariance.quadratic(&change)[0]).abs().sqrt();
            let is_clear = best.loss - next.loss > (by_chance + share * noise.dispersion) / 2.0;
            if !is_clear {
                break;
            }
            best = next;
        }
        if best.prior != usual {
            break;
        }
    }
    (best.prior, pull(best.prior))
}

struct Attempt {
    prior: f64,
    point: Vec<f64>,
    /// On the held-out games.
    loss: f64,
}
