//! The standard error of each weight.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::counts::Counts;
use super::null_space;
use super::penalty::{Kind, Penalty};
use super::solver::Solver;
use crate::math::matrix::{LANES, Symmetric};

/// With fewer games than this, a weight's own error cannot be measured well.
pub(crate) const FEWEST_GAMES: u64 = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    Fitted,
    /// The pawn, which is held at one pawn.
    Unit,
    /// Held by a bound, or by a table's monotonicity.
    Bounded,
    /// Seen in few games.
    Thin,
    Unseen,
    /// Collinear with others, so that only their sum is identified.
    Inseparable,
}

/// What is known of one parameter.
#[derive(Clone, Copy)]
pub(super) struct Uncertainty {
    pub(super) stderr: Option<f64>,
    pub(super) status: Status,
}

/// The covariance of the gradient, clustered by game.
pub(super) struct GradientCovariance {
    pub(super) matrix: Symmetric,
    /// Its trace over the Hessian's. It grows with the correlation between positions of a game.
    pub(super) dispersion: f64,
}

impl GradientCovariance {
    pub(super) fn measure(solver: &Solver<'_>) -> Self {
        let matrix = solver.objective.gradient_covariance(&solver.point, solver.stride);
        let weights = 0..solver.objective.parameters.of_scale.unwrap_or(solver.point.len());
        let trace = |of: &Symmetric| weights.clone().map(|at| of.diagonal(at)).sum::<f64>();
        Self { dispersion: trace(&matrix) / trace(&solver.hessian).max(f64::MIN_POSITIVE), matrix }
    }
}

/// The sandwich estimator, clustered by game: `n / (n - 1) H⁻¹ G H⁻¹`, for `n` games, Hessian `H`
/// and gradient covariance `G`.
///
/// A strong L2 penalty would make a weight seem precise. So `penalties` have a negligible one, and
/// the squared shrinkage of each weight is added to its variance.
pub(super) fn assess(
    solver: &Solver<'_>,
    penalties: &[Penalty],
    covariance: &GradientCovariance,
    seen: &[Counts],
    games: f64,
) -> Vec<Uncertainty> {
    let size = solver.point.len();
    let null_space = null_space::hold(&solver.hessian, penalties, &solver.point);
    let penalties = [penalties, &null_space].concat();
    let newton_point = solver.newton_point(&penalties);
    let small_sample_correction = games / (games - 1.0).max(1.0);
    let of_block = |first: usize| {
        let mut inverse = vec![[0.0; LANES]; size];
        inverse
            .iter_mut()
            .skip(first)
            .take(LANES)
            .enumerate()
            .for_each(|(lane, row)| row[lane] = 1.0);
        newton_point.factor.solve_each(&mut inverse);
        let sandwich = covariance.matrix.quadratic(&inverse);
        let lanes = (first..size).take(LANES).zip(0..);
        let with_shrinkage = |(at, lane): (usize, usize)| {
            let shrinkage = newton_point.point[at] - solver.point[at];
            [sandwich[lane] * small_sample_correction, covariance.dispersion * inverse[at][lane]]
                .map(|it| it + shrinkage * shrinkage)
        };
        lanes.map(with_shrinkage).collect::<Vec<_>>()
    };
    let variances: Vec<[f64; 2]> =
        (0..size).into_par_iter().step_by(LANES).flat_map_iter(of_block).collect();

    let mut statuses: Vec<Status> = (0..size)
        .map(|at| match seen.get(at).map(|seen| seen.games) {
            Some(0) => Status::Unseen,
            Some(1..FEWEST_GAMES) => Status::Thin,
            _ => Status::Fitted,
        })
        .collect();
    for penalty in &newton_point.active {
        match (penalty.kind, &penalty.form[..]) {
            (Kind::AtMost, form) => form.iter().for_each(|&(at, _)| statuses[at] = Status::Bounded),
            (Kind::Equal, &[(at, _)]) if penalty.target != 0.0 => statuses[at] = Status::Unit,
            _ => {}
        }
    }
    for &(at, _) in null_space.iter().flat_map(|penalty| &penalty.form) {
        if statuses[at] == Status::Fitted {
            statuses[at] = Status::Inseparable;
        }
    }

    let uncertainty = |(status, [sandwich, model_based]): (Status, [f64; 2])| {
        let variance = match status {
            Status::Unseen | Status::Inseparable | Status::Bounded => None,
            Status::Unit => Some(0.0),
            Status::Thin => Some(sandwich.max(model_based)),
            Status::Fitted => Some(sandwich.max(0.0)),
        };
        Uncertainty { stderr: variance.map(f64::sqrt).filter(|it| it.is_finite()), status }
    };
    statuses.into_iter().zip(variances).map(uncertainty).collect()
}
