//! Choosing how hard the weights are pulled toward their start.

use super::constraints::Springs;
use super::data::{Chunk, total_weight};
use super::solver::Solver;
use super::uncertainty::Noise;

/// The prior for the first, rough steps, before the noise of the data is known.
pub(super) const ROUGH: f64 = 3.0;
/// The usual prior expects a weight to start this many pawns from its best value.
const USUAL_DISTANCE: f64 = 0.2;
/// A prior that expects this many leaves everything to the data.
const ANY_DISTANCE: f64 = 10.0;
/// The priors that are tried are this factor apart, and at most this many from the usual one.
const STEP: f64 = 3.0;
const MOST_STEPS: usize = 8;

fn expecting(pawns: f64, noise: &Noise) -> f64 {
    noise.dispersion / (2.0 * pawns * pawns)
}

pub(super) fn negligible(noise: &Noise) -> f64 {
    expecting(ANY_DISTANCE, noise)
}

/// Walks from the usual prior for as long as the held-out loss of the forecast clearly falls. Few
/// games are held out, and following their every whim would choose at random.
pub(super) fn choose(
    solver: &Solver<'_>,
    springs: &Springs<'_>,
    noise: &Noise,
    held_out: &[Chunk],
) -> f64 {
    let usual = expecting(USUAL_DISTANCE, noise);
    if held_out.is_empty() {
        return usual;
    }
    let share = total_weight(held_out) / total_weight(solver.objective.chunks);
    let attempt = |prior: f64| {
        let point = solver.forecast(&springs.with_prior(prior)).point;
        (prior, solver.objective.loss_on(held_out, &point), point)
    };
    let mut best = attempt(usual);
    for factor in [1.0 / STEP, STEP] {
        for _ in 0..MOST_STEPS {
            let next = attempt(best.0 * factor);
            let change: Vec<[f64; 1]> =
                next.2.iter().zip(&best.2).map(|(to, from)| [to - from]).collect();
            let chance = (share * noise.covariance.quadratic(&change)[0]).abs().sqrt();
            let is_clear = best.1 - next.1 > chance / 2.0;
            if !is_clear {
                break;
            }
            best = next;
        }
        if best.0 != usual {
            break;
        }
    }
    best.0
}
