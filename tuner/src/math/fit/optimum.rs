//! Finding the minimum: a warm start, coarse steps, the choice of the prior, and then fine steps.

use super::constraints::Regulariser;
use super::data::{Chunk, total_weight};
use super::objective::Objective;
use super::penalty::Penalty;
use super::solver::Solver;
use super::uncertainty::GradientCovariance;
use super::{Settings, null_space, prior};

/// Steps end when the next would gain less than the mean loss of this many positions. A gain of one
/// moves the weights by about a standard error.
const COARSE_TOLERANCE: f64 = 30.0;
const FINE_TOLERANCE: f64 = 1e-3;
/// With this many positions, fine steps that change the loss by less than this share leave the
/// matrices as good as they were.
const MUCH_DATA: f64 = 100_000.0;
const SMALL_CHANGE: f64 = 2e-3;
/// The matrices are made from a sample once there are twice this many positions, but from no less
/// than one in this many. That moves nine standard errors in ten by under 5%.
const LEAST_SAMPLE: usize = 70_000;
const LONGEST_STRIDE: usize = 8;
/// A large fit begins on one part in this many of its data, for at most this many passes.
const WARM_START_DIVISOR: usize = 8;
const WARM_START_PASSES: usize = 30;

pub(super) struct Optimum<'a> {
    /// At the minimum.
    pub(super) solver: Solver<'a>,
    pub(super) covariance: GradientCovariance,
    pub(super) prior: f64,
    /// The penalties under that prior.
    pub(super) penalties: Vec<Penalty>,
    pub(super) converged: bool,
}

/// The first of many chunks, on which the long first steps are nearly as good and much cheaper.
pub(super) fn warm_start_sample(chunks: &[Chunk]) -> Option<&[Chunk]> {
    Some(&chunks[..chunks.len() / WARM_START_DIVISOR]).filter(|first| first.len() >= 4)
}

impl<'a> Optimum<'a> {
    pub(super) fn new(
        objective: Objective<'a>,
        regulariser: &Regulariser<'_>,
        held_out: &[Chunk],
        settings: &Settings,
    ) -> Self {
        let total = total_weight(objective.chunks);
        let tolerance = |positions: f64| move |loss: f64| positions * (loss / total + 1e-6);
        let start = |chunks: &'a [Chunk], point: Vec<f64>, most_passes: usize| {
            let rows: usize = chunks.iter().map(|chunk| chunk.rows.len()).sum();
            let stride = (rows / LEAST_SAMPLE).clamp(1, LONGEST_STRIDE);
            let mut solver =
                Solver::new(Objective { chunks, ..objective }, point, stride, most_passes);
            let penalties = regulariser.with_prior(settings.prior.unwrap_or(prior::INITIAL));
            solver.minimise(
                &with_null_space_held(&penalties, &solver, settings),
                tolerance(COARSE_TOLERANCE),
            );
            solver
        };
        let mut point = objective.parameters.start.clone();
        if let Some(chunks) = warm_start_sample(objective.chunks) {
            point = start(chunks, point, WARM_START_PASSES).point;
        }
        let mut solver = start(objective.chunks, point, settings.most_passes);

        let (mut covariance, coarse_loss) =
            (hessian_and_covariance(&mut solver), solver.unpenalised.loss);
        let named = settings.prior.map(|prior| (prior, regulariser.with_prior(prior)));
        let (prior, penalties) =
            named.unwrap_or_else(|| prior::choose(&solver, regulariser, &covariance, held_out));
        let converged = solver.minimise(
            &with_null_space_held(&penalties, &solver, settings),
            tolerance(FINE_TOLERANCE),
        );
        if total < MUCH_DATA
            || (solver.unpenalised.loss - coarse_loss).abs() > SMALL_CHANGE * coarse_loss
        {
            covariance = hessian_and_covariance(&mut solver);
        }
        Self { solver, covariance, prior, penalties, converged }
    }
}

/// `penalties`, and under a weak prior of the user's, more that stop collinear weights drifting.
fn with_null_space_held(
    penalties: &[Penalty],
    solver: &Solver<'_>,
    settings: &Settings,
) -> Vec<Penalty> {
    let mut all = penalties.to_vec();
    if settings.prior.is_some_and(|prior| prior < prior::INITIAL) {
        let start = &solver.objective.parameters.start;
        // Bounds and smoothness have their own say in the split, and must not be fought.
        let mut is_shaped = vec![false; start.len()];
        for penalty in penalties.iter().filter(|penalty| penalty.is_shaping()) {
            penalty.form.iter().for_each(|&(at, _)| is_shaped[at] = true);
        }
        let holds = null_space::hold(&solver.hessian, penalties, start).into_iter();
        all.extend(holds.filter(|hold| hold.form.iter().all(|&(at, _)| !is_shaped[at])));
    }
    all
}

/// Computes both at the solver's point.
fn hessian_and_covariance(solver: &mut Solver<'_>) -> GradientCovariance {
    solver.update_hessian();
    GradientCovariance::measure(solver)
}
