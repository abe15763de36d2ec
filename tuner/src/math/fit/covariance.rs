//! How much the gradient would vary between samples of games.

use super::design_effect::DesignEffect;
use super::gram::Gram;
use super::solver::Solver;

pub(super) struct GradientCovariance {
    /// Clustered by game, where the data says which positions share one.
    pub(super) matrix: Gram,
    /// Its trace over the Hessian's. It grows with the correlation between positions of a game.
    pub(super) dispersion: f64,
    /// What both lack where the data does not say.
    pub(super) design_effect: DesignEffect,
}

impl GradientCovariance {
    pub(super) fn measure(solver: &Solver<'_>) -> Self {
        let Solver { objective, state, .. } = solver;
        let matrix = objective.gradient_covariance(&state.point, state.stride);
        let weights = 0..objective.parameters.weights();
        let trace = |of: &Gram| weights.clone().map(|at| of.diagonal(at)).sum::<f64>();
        Self {
            dispersion: trace(&matrix) / trace(&state.hessian).max(f64::MIN_POSITIVE),
            matrix,
            design_effect: DesignEffect::measure(objective, &state.point),
        }
    }
}
