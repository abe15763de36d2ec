//! Texel tuning: weights such that a sigmoid of the evaluation predicts game results.
//!
//! Pure functions, which know nothing of positions, files or the command line.

mod calibration;
mod canonical;
mod constraints;
mod counts;
mod data;
mod evaluation;
mod label;
mod loss;
mod metrics;
mod model;
mod null_space;
mod objective;
mod omission;
mod optimum;
mod outer;
mod parameters;
mod penalty;
mod prior;
mod solver;
mod uncertainty;

pub(crate) use calibration::Bin;
pub(crate) use constraints::Constraints;
pub(crate) use data::{Chunk, Dataset, NO_SCORE, Row};
pub(crate) use label::Label;
pub(crate) use loss::Loss;
pub(crate) use model::{Model, Weight, is_impossible};
pub(crate) use omission::Omission;
use serde::{Deserialize, Serialize};
pub(crate) use uncertainty::{FEWEST_GAMES, Status};

use canonical::Canonical;
use constraints::Regulariser;
use counts::Counts;
use data::total_weight;
use metrics::Metrics;
use objective::Objective;
use optimum::Optimum;
use parameters::Parameters;
use uncertainty::Uncertainty;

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
    /// Named groups of weights. The fit is repeated with each group held at 0.
    pub(crate) omitted: Vec<(String, Vec<usize>)>,
}

/// Something that the settings need and the data lacks.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Missing {
    Scores,
    OrderedGames,
    HeldOutGames,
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
    /// On the held-out positions, or on all if none is.
    pub(crate) calibration_before: Vec<Bin>,
    pub(crate) calibration: Vec<Bin>,
    /// The free ones.
    pub(crate) weights: Vec<Estimate>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) omissions: Vec<Omission>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Estimate {
    pub(crate) name: String,
    pub(crate) before: f64,
    /// The start in canonical form: the same evaluation, but comparable with `value`.
    pub(crate) canonical_before: f64,
    pub(crate) value: f64,
    pub(crate) stderr: Option<f64>,
    pub(crate) games: u64,
    pub(crate) status: Status,
}

impl Estimate {
    /// The size of its change, in standard errors.
    pub(crate) fn z_score(&self) -> f64 {
        let error = self.stderr.filter(|&error| error > 0.0);
        error.map_or(0.0, |error| (self.value - self.canonical_before).abs() / error)
    }
}

/// Fits the free weights of `model` to `data`. `probes` are positions of every kind; without any,
/// the data must serve to show which directions change no score.
pub(crate) fn fit(
    model: &Model,
    mut data: Dataset,
    probes: &[Chunk],
    settings: &Settings,
) -> Result<Fit, Missing> {
    let label = Label::choose(settings.label, &data)?;
    if !settings.omitted.is_empty() && data.held_out.is_empty() {
        return Err(Missing::HeldOutGames);
    }
    label.apply(settings.mix, &mut data);
    let metrics = Metrics { model, data: &data, loss: settings.loss };
    let elo_scale = loss::ELO_SCALE * 100.0 / model.pawn;
    let scale_before = settings
        .scale
        .or_else(|| metrics.best_scale(&model.starts(), elo_scale, false))
        .unwrap_or(elo_scale);

    let seen = counts::count(model, &data.training);
    let probes = if probes.is_empty() { &data.training } else { probes };
    let constraints = &settings.constraints;
    let canonical =
        Canonical::new(model, &seen, probes, &constraints.pinned(model), settings.scale.is_none());
    let fixes_unit =
        |weight: &Weight| weight.is_material() && !weight.is_free && weight.start != 0.0;
    let fits_scale =
        settings.scale.is_none() && (canonical.holds_pawn || model.weights.iter().any(fixes_unit));
    let start_scale = scale_before / canonical.rescaling;
    let parameters =
        Parameters::new(model, &canonical.starts, &constraints.ties, start_scale, fits_scale);

    let is_rare = counts::rare_columns(model, &seen);
    let objective = Objective {
        model,
        parameters: &parameters,
        loss: settings.loss,
        chunks: &data.training,
        is_rare: &is_rare,
    };
    let constraint_strength =
        1e4 * objective.curvature_of_one_position() * total_weight(&data.training);
    let regulariser = Regulariser {
        model,
        parameters: &parameters,
        constraints,
        equations: &canonical.equations,
        constraint_strength,
    };
    let optimum = Optimum::new(objective, &regulariser, &data.held_out, settings);
    let omissions = omission::assess(&optimum, &regulariser, &data.held_out, &settings.omitted);
    let Optimum { solver, covariance, prior, converged, .. } = optimum;

    let mut values = parameters.weights_at(&solver.point);
    for (value, _) in values.iter_mut().zip(&model.weights).filter(|it| it.1.is_free) {
        *value = rounded(value.clamp(-100.0 * model.pawn, 100.0 * model.pawn), model);
    }
    constraints.enforce(model, &mut values);
    let scale = parameters.scale_at(&solver.point);
    let scale =
        if fits_scale { metrics.best_scale(&values, scale, true).unwrap_or(scale) } else { scale };
    let (loss_before, holdout_before) = metrics.losses(&model.starts(), scale_before);
    let (loss_after, holdout_after) = metrics.losses(&values, scale);

    let games = data.training.iter().map(|chunk| chunk.game_lengths().len() as f64).sum();
    let unregularised = regulariser.with_prior(prior.min(prior::negligible(&covariance)));
    let uncertainties = uncertainty::assess(
        &solver,
        &unregularised,
        &covariance,
        &by_parameter(&seen, &parameters),
        games,
    );
    let estimate = |(at, weight): (usize, &Weight)| {
        let Uncertainty { stderr, status } = uncertainties[parameters.of_weight[at]?];
        Some(Estimate {
            name: weight.name.clone(),
            before: weight.start,
            canonical_before: rounded(canonical.starts[at], model),
            value: values[at],
            stderr,
            games: seen[at].games,
            status,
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
        calibration_before: metrics.calibration(&model.starts(), scale_before),
        calibration: metrics.calibration(&values, scale),
        weights: model.weights.iter().enumerate().filter_map(estimate).collect(),
        omissions,
    })
}

/// Rounds to about a ten-thousandth of a pawn, which is finer than the search can tell.
fn rounded(value: f64, model: &Model) -> f64 {
    let per_point = libm::pow(10.0, libm::ceil(4.0 - libm::log10(model.pawn) - 1e-9));
    (value * per_point).round() / per_point + 0.0
}

/// A tied group is seen at least as often as its commonest member.
fn by_parameter(seen: &[Counts], parameters: &Parameters) -> Vec<Counts> {
    let mut best = vec![Counts::default(); parameters.of_scale.unwrap_or(parameters.start.len())];
    for (parameter, seen) in parameters.of_weight.iter().zip(seen) {
        if let Some(best) = parameter.map(|it| &mut best[it]).filter(|best| best.games < seen.games)
        {
            *best = *seen;
        }
    }
    best
}

#[cfg(test)]
mod tests;
