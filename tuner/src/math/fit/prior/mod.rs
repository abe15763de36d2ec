//! Choosing the strength of the L2 penalty: a normal prior on each weight's change.

pub(super) mod per_term;
pub(super) mod shared;

use super::covariance::GradientCovariance;
use super::solver::Solver;

/// The prior for the coarse steps, before the dispersion is known.
pub(super) const INITIAL: f64 = 3.0;
/// The default prior's standard deviation, in pawns.
const DEFAULT_SD: f64 = 0.2;
/// A prior with this standard deviation is as good as flat.
const FLAT_SD: f64 = 10.0;
/// A weight is rare if its standard error is over this many pawns.
const RARE_STDERR: f64 = 0.5;

/// The strength that amounts to a normal prior with a standard deviation of `pawns`.
fn with_sd(pawns: f64, dispersion: f64) -> f64 {
    dispersion / (2.0 * pawns * pawns)
}

pub(super) fn default(covariance: &GradientCovariance) -> f64 {
    with_sd(DEFAULT_SD, covariance.dispersion * covariance.design_effect.overall)
}

pub(super) fn negligible(covariance: &GradientCovariance) -> f64 {
    with_sd(FLAT_SD, covariance.dispersion)
}

/// The data says too little of such a parameter to loosen its prior.
fn is_rare(solver: &Solver<'_>, parameter: usize, dispersion: f64) -> bool {
    let pawn = solver.objective.parameters.pawns[parameter];
    dispersion > solver.state.hessian.diagonal(parameter) * (RARE_STDERR * pawn).powi(2)
}
