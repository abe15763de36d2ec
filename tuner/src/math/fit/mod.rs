//! Texel tuning: weights such that a sigmoid of the evaluation predicts game results.
//!
//! Pure functions, which know nothing of positions, files or the command line.

mod calibration;
mod canonical;
mod constraints;
mod counts;
mod covariance;
mod curve;
mod data;
mod design_effect;
mod evaluation;
mod gram;
mod held_out;
mod inverse;
mod label;
mod loss;
mod method;
mod metrics;
mod model;
mod null_space;
mod objective;
mod omission;
mod optimum;
mod outer;
mod packed;
mod parameters;
mod penalty;
mod piece_values;
mod prior;
mod problem;
mod recipe;
mod solver;
mod uncertainty;

pub(crate) use calibration::Bin;
pub(crate) use constraints::Constraints;
pub(crate) use curve::{Curve, Curves, Formula, Input, Operator, Part};
pub(crate) use data::{Chunk, Dataset, Features, NO_SCORE, RealFeature, Row};
pub(crate) use design_effect::MOST_LASTING;
pub(crate) use evaluation::score_of_real;
pub(crate) use label::Label;
pub(crate) use loss::{Loss, PointLoss, best_scale};
pub(crate) use method::Method;
pub(crate) use model::{Model, Taper, Weight, is_impossible};
pub(crate) use omission::Omission;
pub(crate) use piece_values::PieceValue;
use serde::{Deserialize, Serialize};
pub(crate) use uncertainty::{FEWEST_GAMES, Status};

use curve::reach::Reach;
use data::total_weight;
pub(crate) use held_out::LossChange;
use held_out::Losses;
use metrics::Scores;
use optimum::Optimum;
use prior::per_term::TermPrior;
use problem::Problem;
pub(crate) use recipe::Recipe;
use solver::Solver;
use uncertainty::{Errors, Uncertainty};

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub(crate) label: Option<Label>,
    pub(crate) mix: Option<f64>,
    pub(crate) loss: Loss,
    pub(crate) prior: Option<f64>,
    pub(crate) recipe: Recipe,
    /// Whether counts and weights may be of any size, as another engine's may. A set's counts are
    /// small, and its weights have a limit.
    pub(crate) is_any_size: bool,
    /// The fit chooses by its size, unless this is given.
    pub(crate) method: Option<Method>,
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
    /// If each term had its own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) priors: Vec<TermPrior>,
    #[serde(default)]
    pub(crate) piece_values: Vec<PieceValue>,
    /// Whatever the label: the held-out loss of the start on the games' results, and how much lower
    /// that of the fit is.
    pub(crate) result_loss: Option<f64>,
    pub(crate) result_gain: Option<LossChange>,
    /// If the data lacks game ids, the factor by which that was found to raise the variances.
    pub(crate) design_effect: Option<f64>,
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
    let label = Label::choose(settings.label, settings.recipe.preferred_label, &data)?;
    if !settings.omitted.is_empty() && data.held_out.is_empty() {
        return Err(Missing::HeldOutGames);
    }
    // Errors and comparisons always come from the results, so those are put back in the end.
    let mut results = (label != Label::Result).then(|| data.labels());
    let start = Scores::new(model, &model.starts(), &data, settings.loss);
    let start_scale = |data: &Dataset| {
        let guess = loss::ELO_SCALE * 100.0 / model.pawn;
        settings.scale.or_else(|| start.best_scale(data, guess, false)).unwrap_or(guess)
    };
    let scale_of_results = (label == Label::TdResult).then(|| start_scale(&data));
    label.apply(settings.mix, &mut data);
    let scale_before = scale_of_results.unwrap_or_else(|| start_scale(&data));
    let problem = Problem::new(model, settings, &data.training, probes, scale_before);
    let mut optimum = Optimum::new(&problem, &data);
    if let Some(results) = results.take_if(|_| label == Label::TdResult) {
        data.set_labels(results);
        optimum = optimum.relabelled(&problem, &data.training).overruled(&problem, &data.training);
    }

    let values = problem.values_at(&optimum.state.point);
    let mut fit = Fit::of_losses(&problem, &data, label, &optimum, &values, (start, scale_before));
    if let Some(results) = results {
        data.set_labels(results);
        optimum = optimum.relabelled(&problem, &data.training);
    }
    fit.assess(&problem, &data, optimum, &values);
    Ok(fit)
}

impl Fit {
    /// The held-out loss of the fit on the games' results.
    pub(crate) fn result_loss_after(&self) -> Option<f64> {
        Some(self.result_loss? - self.result_gain?.loss_change)
    }

    /// All that is measured against the fit's own label.
    fn of_losses(
        problem: &Problem<'_>,
        data: &Dataset,
        label: Label,
        optimum: &Optimum,
        values: &[f64],
        (start, scale_before): (Scores, f64),
    ) -> Self {
        let (loss, scale) =
            (problem.settings.loss, problem.parameters.scale_at(&optimum.state.point));
        let fitted = Scores::new(problem.model, values, data, loss);
        let refitted =
            problem.parameters.of_scale.and_then(|_| fitted.best_scale(data, scale, true));
        let scale = refitted.unwrap_or(scale);
        let (loss_before, holdout_before) = start.losses(data, scale_before);
        let (loss_after, holdout_after) = fitted.losses(data, scale);
        Self {
            label,
            loss,
            prior: optimum.prior,
            scale_before,
            scale,
            loss_before,
            loss_after,
            holdout_before,
            holdout_after,
            converged: optimum.converged,
            passes: optimum.state.passes,
            calibration_before: start.calibration(data, scale_before),
            calibration: fitted.calibration(data, scale),
            weights: Vec::new(),
            omissions: Vec::new(),
            priors: optimum.term_priors.clone(),
            piece_values: Vec::new(),
            result_loss: None,
            result_gain: None,
            design_effect: None,
        }
    }

    /// Adds all that has an error bar. The labels of `data` must be the results.
    fn assess(&mut self, problem: &Problem<'_>, data: &Dataset, optimum: Optimum, values: &[f64]) {
        let (model, fitted) = (problem.model, optimum.state.point.clone());
        let Optimum { state, covariance, .. } = optimum.tamed(problem, &data.training);
        let solver = Solver { objective: problem.objective(&data.training), state };
        self.omissions = omission::assess(problem, &solver, &covariance, &data.held_out);
        let reach = Reach::measure(&solver.objective, &solver.state.point);
        let errors = Errors::new(problem, &solver, &covariance, &reach, &fitted, self);
        let (uncertainties, games) = (errors.uncertainties(), problem.games_by_weight(&reach));
        let estimate = |(at, weight): (usize, &Weight)| {
            let parameter = problem.parameters.of_weight[at]?;
            let Uncertainty { stderr, status } = uncertainties[parameter];
            let pawn = problem.parameters.pawns[parameter];
            Some(Estimate {
                name: weight.name.clone(),
                before: weight.start,
                canonical_before: model::rounded(problem.canonical.starts[at], pawn),
                value: values[at],
                stderr,
                games: games[at],
                status,
            })
        };
        self.weights = model.weights.iter().enumerate().filter_map(estimate).collect();
        self.piece_values = piece_values::measure(problem, values, &errors);

        let before = Losses::new(problem, &data.held_out, &model.starts(), self.scale_before);
        let after = Losses::new(problem, &data.held_out, values, self.scale);
        let (parameters, training) = (problem.parameters.weights(), total_weight(&data.training));
        self.result_gain = before.above(&after, &covariance, parameters, training);
        self.result_loss = self.result_gain.map(|_| before.mean());
        let design_effect = &covariance.design_effect;
        let widening = design_effect.for_interval(std::iter::empty()).sqrt();
        let bins = self.calibration.iter_mut().chain(&mut self.calibration_before);
        bins.for_each(|bin| bin.stderr *= widening);
        self.design_effect = design_effect.is_measured().then_some(design_effect.overall);
    }
}

#[cfg(test)]
mod tests;
