//! The way to the minimum: rough steps, the choice of the prior, and then fine steps.

use super::constraints::Springs;
use super::data::{Chunk, total_weight};
use super::objective::Objective;
use super::penalty::Spring;
use super::solver::Solver;
use super::uncertainty::Noise;
use super::{Settings, blind_spots, prior};

/// Steps end when the next would gain less than the mean loss of this many positions. A gain of one
/// moves the weights by about a standard error.
const ROUGH_GAIN: f64 = 30.0;
const FINE_GAIN: f64 = 1e-3;
/// With this many positions, fine steps that change the loss by less than this share leave the
/// matrices as good as they were.
const MUCH_DATA: f64 = 100_000.0;
const SMALL_CHANGE: f64 = 2e-3;
/// The matrices are made from a sample once there are twice this many positions, but from no less
/// than one in this many. That moves nine standard errors in ten by under 5%.
const LEAST_SAMPLE: usize = 70_000;
const LONGEST_STRIDE: usize = 8;
/// A large fit begins on one part in this many of its data, for at most this many passes.
const FORETASTE: usize = 8;
const FORETASTE_PASSES: usize = 30;

pub(super) struct Descent<'a> {
    /// At the minimum.
    pub(super) solver: Solver<'a>,
    pub(super) noise: Noise,
    pub(super) prior: f64,
    /// The springs under that prior.
    pub(super) pulled: Vec<Spring>,
    pub(super) converged: bool,
}

/// The first of many chunks, on which the long first steps are nearly as good and much cheaper.
pub(super) fn foretaste(chunks: &[Chunk]) -> Option<&[Chunk]> {
    Some(&chunks[..chunks.len() / FORETASTE]).filter(|first| first.len() >= 4)
}

impl<'a> Descent<'a> {
    pub(super) fn new(
        objective: Objective<'a>,
        springs: &Springs<'_>,
        held_out: &[Chunk],
        settings: &Settings,
    ) -> Self {
        let total = total_weight(objective.chunks);
        let gain = |positions: f64| move |loss: f64| positions * (loss / total + 1e-6);
        let start = |chunks: &'a [Chunk], point: Vec<f64>, most_passes: usize| {
            let rows: usize = chunks.iter().map(|chunk| chunk.rows.len()).sum();
            let stride = (rows / LEAST_SAMPLE).clamp(1, LONGEST_STRIDE);
            let mut solver =
                Solver::new(Objective { chunks, ..objective }, point, stride, most_passes);
            let pulled = springs.with_prior(settings.prior.unwrap_or(prior::ROUGH));
            solver.minimise(&steadied(&pulled, &solver, settings), gain(ROUGH_GAIN));
            solver
        };
        let mut point = objective.parameters.start.clone();
        if let Some(chunks) = foretaste(objective.chunks) {
            point = start(chunks, point, FORETASTE_PASSES).point;
        }
        let mut solver = start(objective.chunks, point, settings.most_passes);

        let (mut noise, rough_loss) = (measure(&mut solver), solver.slope.loss);
        let named = settings.prior.map(|prior| (prior, springs.with_prior(prior)));
        let (prior, pulled) =
            named.unwrap_or_else(|| prior::choose(&solver, springs, &noise, held_out));
        let converged = solver.minimise(&steadied(&pulled, &solver, settings), gain(FINE_GAIN));
        if total < MUCH_DATA || (solver.slope.loss - rough_loss).abs() > SMALL_CHANGE * rough_loss {
            noise = measure(&mut solver);
        }
        Self { solver, noise, prior, pulled, converged }
    }
}

/// `pulled`, and if the user named a weak prior, what keeps inseparable weights from drifting.
fn steadied(pulled: &[Spring], solver: &Solver<'_>, settings: &Settings) -> Vec<Spring> {
    let mut steadied = pulled.to_vec();
    if settings.prior.is_some_and(|prior| prior < prior::ROUGH) {
        let start = &solver.objective.parameters.start;
        // Bounds and smoothness have their own say in the split, and must not be fought.
        let mut is_shaped = vec![false; start.len()];
        for spring in pulled.iter().filter(|spring| spring.is_shaping()) {
            spring.form.iter().for_each(|&(at, _)| is_shaped[at] = true);
        }
        let holds = blind_spots::hold(&solver.curvature, pulled, start).into_iter();
        steadied.extend(holds.filter(|hold| hold.form.iter().all(|&(at, _)| !is_shaped[at])));
    }
    steadied
}

/// Works out both matrices where the solver stands.
fn measure(solver: &mut Solver<'_>) -> Noise {
    solver.measure_curvature();
    Noise::measure(solver)
}
