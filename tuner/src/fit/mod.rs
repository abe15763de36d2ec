//! Texel fitting: weights such that a sigmoid of the evaluation predicts how games end.
//!
//! Pure functions, which know nothing of chess, files or the command line.

mod canonical;
mod census;
mod constraints;
mod data;
mod label;
mod loss;
mod model;
mod objective;
mod outer;
mod parameters;
mod penalty;
mod prior;
mod solver;
mod uncertainty;

pub(crate) use constraints::Constraints;
use counterweight::input::Result;
pub(crate) use data::{Chunk, Dataset, NO_SCORE, Row};
pub(crate) use label::Label;
pub(crate) use loss::Loss;
pub(crate) use model::{Model, Weight, is_impossible, pawn_of};
use serde::{Deserialize, Serialize};
pub(crate) use uncertainty::{FEWEST_GAMES, Status};

use canonical::Canonical;
use census::Sightings;
use constraints::Springs;
use data::{evaluate, total_weight};
use objective::{Objective, total_loss};
use parameters::Parameters;
use solver::Solver;
use uncertainty::Noise;

/// Positions for each parameter in the sample that the first, rough matrix is made from.
const SAMPLE_PER_PARAMETER: usize = 60;
/// A large fit begins on one part in this many of its data, for at most this many passes.
const FORETASTE: usize = 8;
const FORETASTE_PASSES: usize = 30;

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub(crate) label: Option<Label>,
    pub(crate) mix: Option<f64>,
    pub(crate) loss: Loss,
    pub(crate) prior: Option<f64>,
    /// Holds the sigmoid's scale at this, in place of the pawn.
    pub(crate) scale: Option<f64>,
    pub(crate) most_passes: usize,
    pub(crate) constraints: Constraints,
}

/// What a fit found. A loss is the mean over positions.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Fit {
    pub(crate) label: Label,
    pub(crate) loss: Loss,
    pub(crate) prior: f64,
    pub(crate) scale_before: f64,
    pub(crate) scale: f64,
    pub(crate) loss_before: f64,
    pub(crate) loss_after: f64,
    pub(crate) holdout_before: Option<f64>,
    pub(crate) holdout_after: Option<f64>,
    pub(crate) converged: bool,
    pub(crate) passes: usize,
    /// The free ones.
    pub(crate) weights: Vec<Estimate>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Estimate {
    pub(crate) name: String,
    pub(crate) before: f64,
    /// The start in canonical form: the same evaluation, but fit to compare with `value`.
    pub(crate) canonical_before: f64,
    pub(crate) value: f64,
    pub(crate) stderr: Option<f64>,
    pub(crate) games: u64,
    pub(crate) status: Status,
}

/// Fits the free weights of `model` to `data`. `probes` are positions of every kind; without any,
/// the data must serve to show which directions change no score.
pub(crate) fn fit(
    model: &Model,
    mut data: Dataset,
    probes: &[Chunk],
    settings: &Settings,
) -> Result<Fit> {
    let label = Label::choose(settings.label, &data)?;
    label.apply(settings.mix, &mut data);
    let judge = Judge { model, data: &data, loss: settings.loss };
    let usual_scale = loss::USUAL_SCALE * 100.0 / model.pawn;
    let scale_before = settings
        .scale
        .or_else(|| judge.best_scale(&model.starts(), usual_scale, false))
        .unwrap_or(usual_scale);

    let seen = census::take(model, &data.training);
    let probes = if probes.is_empty() { &data.training } else { probes };
    let constraints = &settings.constraints;
    let canonical =
        Canonical::new(model, &seen, probes, &constraints.pinned(model), settings.scale.is_none());
    let is_yardstick =
        |weight: &Weight| weight.is_material() && !weight.is_free && weight.start != 0.0;
    let fits_scale = settings.scale.is_none()
        && (canonical.holds_pawn || model.weights.iter().any(is_yardstick));
    let start_scale = scale_before / canonical.stretch;
    let parameters =
        Parameters::new(model, &canonical.starts, &constraints.ties, start_scale, fits_scale);

    let total = total_weight(&data.training);
    let one_position = settings.loss.miss(0.0, 0.5).curvature * start_scale * start_scale;
    let rigid = 1e4 * one_position * total;
    let springs = Springs {
        model,
        parameters: &parameters,
        constraints,
        equations: &canonical.equations,
        rigid,
    };
    let objective =
        Objective { model, parameters: &parameters, loss: settings.loss, chunks: &data.training };
    let stride =
        (data.positions()[0] / (SAMPLE_PER_PARAMETER * parameters.start.len())).clamp(1, 64);

    // A gain of one position's mean loss moves the weights by about one standard error.
    let enough = |positions: f64| move |loss: f64| positions * (loss / total + 1e-6);
    let (rough_springs, mut point) =
        (springs.with_prior(settings.prior.unwrap_or(prior::ROUGH)), parameters.start.clone());
    if let Some(chunks) = foretaste(&data.training) {
        let mut taster = Solver::new(
            Objective { chunks, ..objective },
            point,
            one_position,
            1 + stride / FORETASTE,
            FORETASTE_PASSES,
        );
        taster.minimise(&rough_springs, enough(30.0));
        point = taster.point;
    }
    let mut solver = Solver::new(objective, point, one_position, stride, settings.most_passes);
    solver.minimise(&rough_springs, enough(30.0));
    solver.measure_curvature(1);
    let noise = Noise::measure(&solver);
    let pulled = settings.prior.map(|prior| (prior, springs.with_prior(prior)));
    let (prior, pulled) =
        pulled.unwrap_or_else(|| prior::choose(&solver, &springs, &noise, &data.held_out));
    let converged = solver.minimise(&pulled, enough(1e-3));

    let mut values = parameters.weights_at(&solver.point);
    for (value, _) in values.iter_mut().zip(&model.weights).filter(|it| it.1.is_free) {
        *value = tidy(value.clamp(-100.0 * model.pawn, 100.0 * model.pawn), model);
    }
    constraints.enforce(model, &mut values);
    let scale = parameters.scale_at(&solver.point);
    let scale =
        if fits_scale { judge.best_scale(&values, scale, true).unwrap_or(scale) } else { scale };
    let (loss_before, holdout_before) = judge.losses(&model.starts(), scale_before);
    let (loss_after, holdout_after) = judge.losses(&values, scale);

    let games = data.training.iter().map(|chunk| chunk.game_lengths().len() as f64).sum();
    let unpulled = springs.with_prior(prior.min(prior::negligible(&noise)));
    let certainties =
        uncertainty::assess(&solver, &unpulled, &noise, &by_parameter(&seen, &parameters), games);
    let estimate = |(at, weight): (usize, &Weight)| {
        let certainty = certainties[parameters.of_weight[at]?];
        Some(Estimate {
            name: weight.name.clone(),
            before: weight.start,
            canonical_before: tidy(canonical.starts[at], model),
            value: values[at],
            stderr: certainty.stderr,
            games: seen[at].games,
            status: certainty.status,
        })
    };
    Ok(Fit {
        label,
        loss: settings.loss,
        prior,
        scale_before,
        scale,
        loss_before,
        loss_after,
        holdout_before,
        holdout_after,
        converged,
        passes: solver.passes,
        weights: model.weights.iter().enumerate().filter_map(estimate).collect(),
    })
}

/// The first of many chunks, on which the long first steps are nearly as good and much cheaper.
fn foretaste(chunks: &[Chunk]) -> Option<&[Chunk]> {
    Some(&chunks[..chunks.len() / FORETASTE]).filter(|first| first.len() >= 4)
}

/// Rounds to about a ten-thousandth of a pawn, which is finer than the search can tell.
fn tidy(value: f64, model: &Model) -> f64 {
    let per_point = libm::pow(10.0, libm::ceil(4.0 - libm::log10(model.pawn) - 1e-9));
    (value * per_point).round() / per_point + 0.0
}

/// A tied group is seen at least as often as its commonest member.
fn by_parameter(seen: &[Sightings], parameters: &Parameters) -> Vec<Sightings> {
    let mut best =
        vec![Sightings::default(); parameters.of_scale.unwrap_or(parameters.start.len())];
    for (parameter, seen) in parameters.of_weight.iter().zip(seen) {
        if let Some(best) = parameter.map(|it| &mut best[it]).filter(|best| best.games < seen.games)
        {
            *best = *seen;
        }
    }
    best
}

/// Measures finished weights.
struct Judge<'a> {
    model: &'a Model,
    data: &'a Dataset,
    loss: Loss,
}

impl Judge<'_> {
    fn best_scale(&self, values: &[f64], guess: f64, is_near: bool) -> Option<f64> {
        let columns = &self.model.column_values(values);
        let on = |chunks, guess| {
            self.loss.best_scale(chunks, guess, |chunk| {
                chunk
                    .positions()
                    .map(|(row, features)| (evaluate(row, features, columns), row.label))
            })
        };
        let tasted = foretaste(&self.data.training)
            .filter(|_| !is_near)
            .and_then(|chunks| on(chunks, guess));
        on(&self.data.training, tasted.unwrap_or(guess))
    }

    /// The mean loss on the positions that were fitted, and on those held out.
    fn losses(&self, values: &[f64], scale: f64) -> (f64, Option<f64>) {
        let columns = self.model.column_values(values);
        let mean = |chunks: &[Chunk]| {
            total_loss(self.loss, chunks, &columns, scale) / total_weight(chunks)
        };
        let held_out = Some(&self.data.held_out).filter(|chunks| !chunks.is_empty());
        (mean(&self.data.training), held_out.map(|chunks| mean(chunks)))
    }
}

#[cfg(test)]
mod tests;
