//! Comparing two evaluations on the held-out games.

use serde::{Deserialize, Serialize};

use super::covariance::GradientCovariance;
use super::data::{Chunk, in_order};
use super::evaluation::Evaluation;
use super::problem::Problem;
use crate::math::stats::Z_95;
use crate::math::stats::significance::{p_value, t_95};

/// A difference in the mean loss, with its standard error, clustered by game.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub(crate) struct LossChange {
    pub(crate) loss_change: f64,
    pub(crate) stderr: f64,
}

impl LossChange {
    pub(crate) fn p_value(self) -> f64 {
        if self.stderr > 0.0 { p_value(self.loss_change / self.stderr) } else { 1.0 }
    }
}

/// Each game's summed loss, and its weight.
pub(super) struct Losses(Vec<(f64, f64)>);

impl Losses {
    pub(super) fn new(problem: &Problem<'_>, chunks: &[Chunk], values: &[f64], scale: f64) -> Self {
        let (evaluation, loss) = (Evaluation::new(problem.model, values), problem.settings.loss);
        let of_chunk = |chunk: &Chunk| {
            let mut losses = Vec::with_capacity(chunk.rows.len());
            evaluation.for_each_loss(&chunk.open(), (loss, scale), |_, _, it| losses.push(it.loss));
            let mut losses = losses.into_iter();
            let of_game = |length: usize| {
                let sum: f64 = losses.by_ref().take(length).sum();
                (chunk.weight * sum, chunk.weight * length as f64)
            };
            chunk.game_lengths().into_iter().map(of_game).collect::<Vec<_>>()
        };
        let mut games = Vec::new();
        in_order(chunks, of_chunk, |part| games.extend(part));
        Self(games)
    }

    pub(super) fn mean(&self) -> f64 {
        self.0.iter().map(|game| game.0).sum::<f64>() / self.weight()
    }

    fn weight(&self) -> f64 {
        self.0.iter().map(|game| game.1).sum()
    }

    /// How far these lie above `others`, which had this many more `parameters` to fit to positions of
    /// this `training_weight`. There is no telling from one game.
    pub(super) fn above(
        &self,
        others: &Self,
        covariance: &GradientCovariance,
        parameters: usize,
        training_weight: f64,
    ) -> Option<LossChange> {
        let (loss_change, games) = (self.mean() - others.mean(), self.0.len() as f64);
        let residual =
            |(own, other): (&(f64, f64), &(f64, f64))| own.0 - other.0 - loss_change * own.1;
        let sum_of_squares: f64 = self.0.iter().zip(&others.0).map(|it| residual(it).powi(2)).sum();
        let design_effect = covariance.design_effect.for_interval(std::iter::empty());
        let noise = (design_effect * sum_of_squares * games / (games - 1.0)).sqrt() / self.weight();
        // Without game ids, the held-out positions share games with the fitted ones, and so share
        // this much of the optimism that each parameter brings.
        let leak = (covariance.design_effect.overall - 1.0) * covariance.dispersion;
        let leak = leak * parameters as f64 / training_weight;
        let stderr = noise * t_95(games - 1.0) / Z_95 + leak / Z_95;
        (games > 1.0).then_some(LossChange { loss_change, stderr })
    }
}
