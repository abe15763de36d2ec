//! The standard error of each weight.
//!
//! It is that of a fit to the results alone with no prior, which owes nothing to what the player
//! believed or to where the weights started. A weight's distance from that fit is added as a bias.

use serde::{Deserialize, Serialize};

use super::covariance::GradientCovariance;
use super::curve::reach::{Block, Reach};
use super::inverse::Inverse;
use super::penalty::{Kind, Penalty};
use super::problem::Problem;
use super::solver::{Solver, State};
use super::{Fit, Label, null_space, prior};
use crate::math::matrix::Form;
use crate::math::stats::Z_95;

/// With fewer games than this, a weight's own error cannot be measured well.
pub(crate) const FEWEST_GAMES: u64 = 30;
/// One step cannot be trusted to shrink the scale by more.
const LEAST_GROWTH: f64 = 0.25;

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

/// Of one form. Those that must agree with each other need the same inflation.
pub(super) struct Variance {
    pub(super) sandwich: f64,
    /// For missing game ids, and for weights that are thin or in a curve.
    pub(super) inflation: f64,
}

/// The sandwich estimator, clustered by game: `n / (n - 1) H⁻¹ G H⁻¹`, for `n` games, Hessian `H`
/// and gradient covariance `G`.
pub(super) struct Errors<'a> {
    covariance: &'a GradientCovariance,
    inverse: Inverse,
    small_sample_correction: f64,
    /// By parameter: from the fit to the one to the results alone.
    shifts: Vec<f64>,
    /// The part of those that Newton's step made.
    steps: Vec<f64>,
    /// The scale's parameter, and the factor by which that fit has a larger scale.
    scale: Option<(usize, f64)>,
    statuses: Vec<Status>,
    /// By parameter, if it is in a curve: the factor for its standard error.
    widenings: Vec<Option<f64>>,
    has_used_scores: bool,
}

impl<'a> Errors<'a> {
    /// `solver` must have the results as its labels. The `fit` ended at `fitted`.
    pub(super) fn new(
        problem: &Problem<'_>,
        solver: &Solver<'_>,
        covariance: &'a GradientCovariance,
        reach: &Reach,
        fitted: &[f64],
        fit: &Fit,
    ) -> Self {
        let State { hessian, point, .. } = &solver.state;
        let penalties =
            problem.regulariser().with_prior(fit.prior.min(prior::negligible(covariance)));
        let holds = null_space::hold(hessian, &penalties, fitted);
        let penalties = [&penalties[..], &holds].concat();
        let unbiased = solver.newton_point(&penalties);
        // Newton's step is sound for the products of weights and scale, which is all that a logit sees.
        let growth = |at: usize| (at, (1.0 + unbiased.point[at] - point[at]).max(LEAST_GROWTH));
        let scale = problem.parameters.of_scale.map(growth);
        let shift = |at: usize| {
            point[at] - fitted[at] + (unbiased.point[at] - point[at]) / scale.map_or(1.0, |it| it.1)
        };
        let games: f64 =
            solver.objective.chunks.iter().map(|it| it.game_lengths().len() as f64).sum();
        let held = holds.iter().flat_map(|hold| hold.form.iter().map(|it| it.0));
        let inseparable: Vec<usize> =
            held.chain(unbiased.inverse.inseparable(&unbiased.active)).collect();
        let mut errors = Self {
            covariance,
            small_sample_correction: games / (games - 1.0).max(1.0),
            shifts: (0..point.len()).map(shift).collect(),
            steps: (0..point.len()).map(|at| shift(at) + fitted[at] - point[at]).collect(),
            scale,
            statuses: statuses(&problem.games_by_parameter(reach), &unbiased.active, &inseparable),
            widenings: vec![None; point.len()],
            has_used_scores: fit.label != Label::Result,
            inverse: unbiased.inverse,
        };
        for block in &reach.blocks {
            let widening = block.widening(errors.noise(block, &solver.state));
            block.parameters.iter().for_each(|&at| errors.widenings[at] = Some(widening));
        }
        errors
    }

    /// The signal that a `block` would have by chance: that along its weights, for each of them.
    fn noise(&self, block: &Block, State { hessian, point, .. }: &State) -> f64 {
        let pulls = hessian.block_times(&block.parameters, point);
        let form: Form = block.parameters.iter().copied().zip(pulls).collect();
        let curvature: f64 = form.iter().map(|&(at, pull)| pull * point[at]).sum();
        let Variance { sandwich, inflation } = self.variances(&[form])[0];
        block.parameters.len() as f64 * sandwich * inflation / curvature
    }

    /// Of each parameter that stands for a weight.
    pub(super) fn uncertainties(&self) -> Vec<Uncertainty> {
        let forms: Vec<Form> = (0..self.statuses.len()).map(|at| vec![(at, 1.0)]).collect();
        let variances = self.variances(&forms);
        let uncertainty = |((&status, variance), &shift): ((&Status, Variance), &f64)| {
            let stderr = match status {
                Status::Unseen | Status::Inseparable | Status::Bounded => None,
                Status::Unit => Some(0.0),
                Status::Thin | Status::Fitted => Some(
                    self.widened(Z_95 * (variance.sandwich * variance.inflation).sqrt(), shift)
                        / Z_95,
                ),
            };
            Uncertainty { stderr: stderr.filter(|it| it.is_finite()), status }
        };
        self.statuses.iter().zip(variances).zip(&self.shifts).map(uncertainty).collect()
    }

    /// The margin of a value that lies `bias` from an estimate with this `margin`. The widest takes in
    /// all of that estimate's interval. For a prior's bias, the root mean square error is enough.
    pub(super) fn widened(&self, margin: f64, bias: f64) -> f64 {
        let widest = margin + bias.abs();
        if self.has_used_scores { widest } else { widest.min(libm::hypot(margin, Z_95 * bias)) }
    }

    pub(super) fn is_estimated(&self, parameter: usize) -> bool {
        matches!(self.statuses[parameter], Status::Thin | Status::Fitted)
    }

    /// How much more the fit to the results alone makes of a `form`.
    pub(super) fn shift(&self, form: &Form) -> f64 {
        form.iter().map(|&(at, factor)| factor * self.shifts[at]).sum()
    }

    /// Of `forms`, in the fit to the results alone.
    pub(super) fn variances(&self, forms: &[Form]) -> Vec<Variance> {
        let growth = self.scale.map_or(1.0, |it| it.1);
        let gradient = |form: &Form| -> Form {
            let step: f64 = form.iter().map(|&(at, factor)| factor * self.steps[at]).sum();
            let by_scale = self.scale.map(|(at, _)| (at, -step));
            form.iter().chain(&by_scale).map(|&(at, it)| (at, it / growth)).collect()
        };
        let gradients: Vec<Form> = forms.iter().map(gradient).collect();
        let GradientCovariance { matrix, dispersion, design_effect } = self.covariance;
        let sandwiches = self.inverse.sandwiches(&gradients, matrix);
        // A few games can agree by chance, so a thin weight has at least the usual dispersion.
        // So has one in a curve, whose gradient fades with the slope.
        let has_floor = |form: &Form| {
            form.iter()
                .any(|it| self.widenings[it.0].is_some() || self.statuses[it.0] == Status::Thin)
        };
        let floored = gradients.iter().zip(forms).filter(|it| has_floor(it.1)).map(|it| &it.0[..]);
        let mut floors = self.inverse.quadratics(&floored.collect::<Vec<_>>()).into_iter();
        let variance = |(form, sandwich): (&Form, f64)| {
            let sandwich = (sandwich * self.small_sample_correction).max(f64::MIN_POSITIVE);
            let floor = has_floor(form).then(|| floors.next()).flatten().unwrap_or_default();
            let widening = form.iter().filter_map(|it| self.widenings[it.0]).reduce(f64::max);
            let inflation = design_effect.for_interval(form.iter().map(|it| it.0))
                * (dispersion * floor / sandwich).max(1.0);
            Variance { sandwich, inflation: inflation * widening.unwrap_or(1.0).powi(2) }
        };
        forms.iter().zip(sandwiches).map(variance).collect()
    }
}

/// From the `games` that show each parameter, the `active` penalties and those that are `inseparable`.
fn statuses(games: &[u64], active: &[&Penalty], inseparable: &[usize]) -> Vec<Status> {
    let by_games = |&games: &u64| match games {
        0 => Status::Unseen,
        1..FEWEST_GAMES => Status::Thin,
        _ => Status::Fitted,
    };
    let mut statuses: Vec<Status> = games.iter().map(by_games).collect();
    for penalty in active {
        match (penalty.kind, &penalty.form[..]) {
            (Kind::AtMost, form) => form.iter().for_each(|&(at, _)| statuses[at] = Status::Bounded),
            (Kind::Equal, &[(at, _)]) if penalty.target != 0.0 => statuses[at] = Status::Unit,
            // A table that has one weight for all its cells only counts a piece again.
            (Kind::Equal, &[(at, _)]) => statuses[at] = Status::Inseparable,
            _ => {}
        }
    }
    for &at in inseparable {
        if let Some(status @ Status::Fitted) = statuses.get_mut(at) {
            *status = Status::Inseparable;
        }
    }
    statuses
}
