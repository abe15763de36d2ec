//! The scale and the loss of given weights.

use super::calibration::{self, Bin};
use super::data::{Chunk, Dataset, total_weight};
use super::evaluation::Evaluation;
use super::objective::total_loss;
use super::optimum::warm_start_sample;
use super::{Loss, Model};

pub(super) struct Metrics<'a> {
    pub(super) model: &'a Model,
    pub(super) data: &'a Dataset,
    pub(super) loss: Loss,
}

impl Metrics<'_> {
    pub(super) fn best_scale(&self, values: &[f64], guess: f64, is_near: bool) -> Option<f64> {
        let evaluation = &Evaluation::new(self.model, values);
        let on = |chunks, guess| {
            self.loss.best_scale(chunks, guess, |chunk| {
                chunk
                    .positions()
                    .map(|(row, features)| (evaluation.score(row, features), row.label))
            })
        };
        let warm_start = warm_start_sample(&self.data.training)
            .filter(|_| !is_near)
            .and_then(|chunks| on(chunks, guess));
        on(&self.data.training, warm_start.unwrap_or(guess))
    }

    pub(super) fn calibration(&self, values: &[f64], scale: f64) -> Vec<Bin> {
        let Dataset { training, held_out } = self.data;
        let chunks = if held_out.is_empty() { training } else { held_out };
        calibration::measure(chunks, &Evaluation::new(self.model, values), scale)
    }

    /// The mean loss on the positions that were fitted, and on those held out.
    pub(super) fn losses(&self, values: &[f64], scale: f64) -> (f64, Option<f64>) {
        let evaluation = Evaluation::new(self.model, values);
        let mean = |chunks: &[Chunk]| {
            total_loss(self.loss, chunks, &evaluation, scale) / total_weight(chunks)
        };
        let held_out = Some(&self.data.held_out).filter(|chunks| !chunks.is_empty());
        (mean(&self.data.training), held_out.map(|chunks| mean(chunks)))
    }
}
