//! The scale and the loss of given weights.

use rayon::prelude::*;

use super::calibration::{self, Bin};
use super::data::{Chunk, Dataset, in_order, total_weight};
use super::evaluation::Evaluation;
use super::loss::Scored;
use super::optimum::warm_start_sample;
use super::{Loss, Model};
use crate::math::simd::vectorised;

/// Every position's score under some weights, by chunk.
pub(super) struct Scores {
    training: Vec<Vec<f32>>,
    held_out: Vec<Vec<f32>>,
    loss: Loss,
}

impl Scores {
    pub(super) fn new(model: &Model, values: &[f64], data: &Dataset, loss: Loss) -> Self {
        let evaluation = Evaluation::new(model, values);
        let of_chunk = |chunk: &Chunk| -> Vec<f32> {
            chunk.open().positions().map(|(row, its)| evaluation.score(row, its) as f32).collect()
        };
        let [training, held_out] =
            [&data.training, &data.held_out].map(|it| it.par_iter().map(of_chunk).collect());
        Self { training, held_out, loss }
    }

    pub(super) fn best_scale(&self, data: &Dataset, guess: f64, is_near: bool) -> Option<f64> {
        let on = |chunks, guess| self.loss.best_scale(&paired(chunks, &self.training), guess);
        let warm_start = warm_start_sample(&data.training)
            .filter(|_| !is_near)
            .and_then(|chunks| on(chunks, guess));
        on(&data.training, warm_start.unwrap_or(guess))
    }

    pub(super) fn calibration(&self, data: &Dataset, scale: f64) -> Vec<Bin> {
        match data.held_out.is_empty() {
            true => calibration::measure(&paired(&data.training, &self.training), scale),
            false => calibration::measure(&paired(&data.held_out, &self.held_out), scale),
        }
    }

    /// The mean loss on the positions that were fitted, and on those held out.
    pub(super) fn losses(&self, data: &Dataset, scale: f64) -> (f64, Option<f64>) {
        let of_chunk = |scored: &Scored<'_>| {
            let mut sum = 0.0;
            vectorised!(scored.for_each_loss(self.loss, scale, |_, it| sum += it.loss));
            scored.chunk.weight * sum
        };
        let mean = |chunks: &[Chunk], scores: &[Vec<f32>]| {
            let mut total = 0.0;
            in_order(&paired(chunks, scores), of_chunk, |part| total += part);
            total / total_weight(chunks)
        };
        let held_out = (!data.held_out.is_empty()).then(|| mean(&data.held_out, &self.held_out));
        (mean(&data.training, &self.training), held_out)
    }
}

fn paired<'a>(chunks: &'a [Chunk], scores: &'a [Vec<f32>]) -> Vec<Scored<'a>> {
    chunks.iter().zip(scores).map(|(chunk, scores)| Scored { chunk, scores }).collect()
}
