//! Finding the minimum: a warm start, coarse steps, the choice of the prior, and then fine steps.

use super::covariance::GradientCovariance;
use super::data::{Chunk, Dataset, total_weight};
use super::penalty::Penalty;
use super::prior::per_term::{Priors, TermPrior};
use super::problem::Problem;
use super::solver::{Solver, State};
use super::{Settings, null_space, prior};

/// Steps end when the next would gain less than the mean loss of this many positions. A gain of one
/// moves the weights by about a standard error.
const COARSE_TOLERANCE: f64 = 30.0;
const FINE_TOLERANCE: f64 = 1e-3;
/// With less total weight, the matrices are always made again after the fine steps.
const MUCH_DATA: f64 = 100_000.0;
/// The matrices are made from a sample once there are twice this many positions, but from no less
/// than one in this many. That moves nine standard errors in ten by under 5%.
const LEAST_SAMPLE: usize = 70_000;
const LONGEST_STRIDE: usize = 8;
/// A large fit begins on one part in this many of its data, for at most this many passes.
const WARM_START_DIVISOR: usize = 8;
const WARM_START_PASSES: usize = 30;
/// A weight has run off once a weak prior lets it drift by this many pawns.
const LARGEST_DRIFT: f64 = 2.0;

pub(super) struct Optimum {
    pub(super) state: State,
    pub(super) covariance: GradientCovariance,
    /// The user's, or the one that was chosen, or the usual one among the terms'.
    pub(super) prior: f64,
    pub(super) term_priors: Vec<TermPrior>,
    pub(super) converged: bool,
}

/// The first of many chunks, on which the long first steps are nearly as good and much cheaper.
pub(super) fn warm_start_sample(chunks: &[Chunk]) -> Option<&[Chunk]> {
    Some(&chunks[..chunks.len() / WARM_START_DIVISOR]).filter(|first| first.len() >= 4)
}

impl Optimum {
    pub(super) fn new(problem: &Problem<'_>, data: &Dataset) -> Self {
        let (settings, regulariser) = (problem.settings, problem.regulariser());
        let (point, objective) =
            (problem.parameters.first_point.clone(), problem.objective(&data.training));
        let (stride, passes) = (stride_for(&data.training, LEAST_SAMPLE), settings.most_passes);
        let mut solver = match warm_start(problem, &data.training) {
            None => Solver::new(objective, point, stride, passes),
            Some(warm) if settings.recipe.keeps_warm_hessian => {
                Solver::after_warm_start(objective, warm, stride, passes)
            }
            Some(warm) => Solver::new(objective, warm.state.point, stride, passes),
        };
        coarse(problem, &mut solver);
        solver.update_hessian();
        let covariance = GradientCovariance::measure(&solver);

        let mut term_priors = Vec::new();
        let (prior, penalties) = match settings.prior {
            Some(prior) => (prior, with_named_prior(problem, &solver, prior)),
            None if settings.recipe.has_term_priors => {
                let others = without_prior(problem, &solver);
                let start = &problem.parameters.start;
                let mut priors = Priors::new(problem, &solver, &covariance, start, &others);
                let usual = priors.around_the_start();
                term_priors = priors.widths();
                (usual, priors.penalties())
            }
            None => {
                let chosen =
                    prior::shared::choose(&solver, &regulariser, &covariance, &data.held_out);
                (chosen.0, without_drift(&solver, chosen.1))
            }
        };
        let (covariance, converged) = fine(problem, &mut solver, &penalties, covariance);
        Self { state: solver.state, covariance, prior, term_priors, converged }
    }

    /// The same weights, but measured against the labels that `training` has now.
    pub(super) fn relabelled(self, problem: &Problem<'_>, training: &[Chunk]) -> Self {
        drop(self.covariance);
        let solver = Solver::relabelled(problem.objective(training), self.state);
        Self { covariance: GradientCovariance::measure(&solver), state: solver.state, ..self }
    }

    /// After [`Self::relabelled`]: moves each term on which the new labels disagree with the old.
    pub(super) fn overruled(self, problem: &Problem<'_>, training: &[Chunk]) -> Self {
        let mut solver = Solver { objective: problem.objective(training), state: self.state };
        let others = without_prior(problem, &solver);
        let mut priors =
            Priors::new(problem, &solver, &self.covariance, &solver.state.point, &others);
        priors.around_a_rival(problem.settings.prior.unwrap_or(0.0));
        let penalties = priors.penalties();
        let (covariance, converged) = fine(problem, &mut solver, &penalties, self.covariance);
        Self { state: solver.state, covariance, converged: self.converged && converged, ..self }
    }

    /// A point near this one at which the loss is nearly quadratic, as standard errors assume. Under a
    /// weak prior, rare weights run off to where they predict their few games exactly, and it is not.
    pub(super) fn tamed(self, problem: &Problem<'_>, training: &[Chunk]) -> Self {
        let default = prior::default(&self.covariance);
        if !self.term_priors.is_empty() || self.prior >= default {
            return self;
        }
        let mut solver = Solver { objective: problem.objective(training), state: self.state };
        let penalties = problem.regulariser().with_prior(default);
        let pawns = &problem.parameters.pawns[..problem.parameters.weights()];
        let tame = solver.newton_point(&penalties).point;
        let changes = tame.iter().zip(&solver.state.point).zip(pawns);
        if changes.into_iter().all(|((to, from), pawn)| (to - from).abs() < LARGEST_DRIFT * pawn) {
            return Self { state: solver.state, ..self };
        }
        drop(self.covariance);
        let most_passes = problem.settings.most_passes;
        solver = Solver::new(
            solver.objective,
            problem.parameters.first_point.clone(),
            solver.state.stride,
            most_passes,
        );
        solver.minimise(&penalties, tolerance(1.0, total_weight(training)));
        solver.update_hessian();
        Self { covariance: GradientCovariance::measure(&solver), state: solver.state, ..self }
    }
}

fn tolerance(positions: f64, total: f64) -> impl Fn(f64) -> f64 {
    move |loss| positions * (loss / total + 1e-6)
}

/// Every how many of the positions make a sample of at least this `size`.
fn stride_for(chunks: &[Chunk], size: usize) -> usize {
    (chunks.iter().map(|chunk| chunk.rows.len()).sum::<usize>() / size).clamp(1, LONGEST_STRIDE)
}

fn warm_start<'a>(problem: &'a Problem<'_>, training: &'a [Chunk]) -> Option<Solver<'a>> {
    let (chunks, point) = (warm_start_sample(training)?, problem.parameters.first_point.clone());
    let sample = problem.settings.recipe.warm_start_sample;
    let mut solver = Solver::new(
        problem.objective(chunks),
        point,
        stride_for(chunks, sample),
        WARM_START_PASSES,
    );
    coarse(problem, &mut solver);
    Some(solver)
}

/// The `solver` may have only a part of the training data.
fn coarse(problem: &Problem<'_>, solver: &mut Solver<'_>) {
    let Settings { prior, recipe, .. } = problem.settings;
    let penalties = match prior {
        Some(prior) => with_named_prior(problem, solver, prior.max(recipe.least_coarse_prior)),
        None => problem.regulariser().with_prior(prior::INITIAL),
    };
    solver.minimise(&penalties, tolerance(COARSE_TOLERANCE, problem.total_weight));
}

/// Returns the covariance at the minimum, and whether it got there.
fn fine(
    problem: &Problem<'_>,
    solver: &mut Solver<'_>,
    penalties: &[Penalty],
    covariance: GradientCovariance,
) -> (GradientCovariance, bool) {
    let (total, before) = (total_weight(solver.objective.chunks), solver.state.unpenalised.loss);
    let converged = solver.minimise(penalties, tolerance(FINE_TOLERANCE, total));
    let small = problem.settings.recipe.small_change;
    if total >= MUCH_DATA && (solver.state.unpenalised.loss - before).abs() <= small * before {
        return (covariance, converged);
    }
    drop(covariance);
    solver.update_hessian();
    (GradientCovariance::measure(solver), converged)
}

/// All the penalties but the L2 one.
fn without_prior(problem: &Problem<'_>, solver: &Solver<'_>) -> Vec<Penalty> {
    let penalties = problem.regulariser().with_prior(0.0);
    let holds = null_space::keep_splits_firmly(solver, &penalties);
    [penalties, holds].concat()
}

fn with_named_prior(problem: &Problem<'_>, solver: &Solver<'_>, prior: f64) -> Vec<Penalty> {
    let penalties = problem.regulariser().with_prior(prior);
    let holds = match problem.settings.recipe.has_term_priors {
        true => null_space::keep_splits_firmly(solver, &penalties),
        false if prior < prior::INITIAL => null_space::keep_splits(solver, &penalties),
        false => Vec::new(),
    };
    [penalties, holds].concat()
}

/// `penalties`, and holds on the null space if they would let it drift far. A sound fit of edition 1
/// must stay as it was.
fn without_drift(solver: &Solver<'_>, penalties: Vec<Penalty>) -> Vec<Penalty> {
    let (mut holds, pawn) =
        (null_space::keep_splits(solver, &penalties), solver.objective.model.pawn);
    if !holds.is_empty() {
        let point = solver.newton_point(&penalties).point;
        holds.retain(|hold| null_space::drift(hold, &point) > LARGEST_DRIFT * pawn);
    }
    [penalties, holds].concat()
}
