//! The rows to search on, or those that are held out, under the model so far.

use rayon::prelude::*;

use super::design::{Design, Regressor};
use crate::math::fit::{Loss, PointLoss};

/// One position.
#[derive(Clone, Copy)]
pub(crate) struct Observation {
    pub(crate) label: f32,
    pub(crate) ending_share: f32,
    /// How much it counts.
    pub(crate) weight: f32,
    /// The rows of a game stand together.
    pub(crate) game: u32,
    /// The logit before any weight is moved.
    pub(crate) offset: f64,
}

impl Observation {
    pub(super) fn loss_at(&self, logit: f64) -> PointLoss {
        let (point, weight) = (Loss::Squared.at(logit, self.label), f64::from(self.weight));
        PointLoss {
            loss: weight * point.loss,
            derivative: weight * point.derivative,
            curvature: weight * point.curvature,
        }
    }

    fn phases(&self) -> [f64; 2] {
        [1.0 - f64::from(self.ending_share), f64::from(self.ending_share)]
    }

    /// As [`Design::cross`] takes them.
    pub(super) fn curvatures_at(&self, logit: f64) -> [f32; 4] {
        let (curvature, phases) = (self.loss_at(logit).curvature, self.phases());
        std::array::from_fn(|at| (curvature * phases[at / 2] * phases[at % 2]) as f32)
    }
}

pub(super) struct Split {
    pub(super) rows: Vec<Observation>,
    pub(super) total_weight: f64,
    pub(super) design: Design,
    pub(super) shares: Vec<f32>,
    pub(super) logits: Vec<f64>,
    /// Each row's derivative of the loss by its logit, split between the phases.
    pub(super) derivatives: Vec<[f64; 2]>,
    /// Summed.
    pub(super) loss: f64,
}

impl Split {
    pub(super) fn new(rows: Vec<Observation>) -> Self {
        let mut split = Self {
            total_weight: rows.iter().map(|row| f64::from(row.weight)).sum(),
            design: Design::new(rows.len()),
            shares: rows.iter().map(|row| row.ending_share).collect(),
            logits: Vec::new(),
            derivatives: Vec::new(),
            loss: 0.0,
            rows,
        };
        split.predict(&[]);
        split
    }

    pub(super) fn predict(&mut self, weights: &[f64]) {
        self.logits = self.design.times(weights, &self.shares);
        let of_row = |(logit, row): (&mut f64, &Observation)| {
            *logit += row.offset;
            let point = row.loss_at(*logit);
            (point.loss, row.phases().map(|share| share * point.derivative))
        };
        let losses: Vec<f64>;
        (losses, self.derivatives) = self.logits.par_iter_mut().zip(&self.rows).map(of_row).unzip();
        self.loss = losses.iter().sum();
    }

    /// How the logits change if the model's weights move by `shifts` and `regressor` gets `weights`.
    pub(super) fn change(
        &self,
        shifts: &[f64],
        regressor: &Regressor,
        weights: &[f64],
    ) -> Vec<f64> {
        let mut change = self.design.times(shifts, &self.shares);
        for &entry in &regressor.entries {
            change[entry.row()] += regressor.effect(entry, weights, self.shares[entry.row()]);
        }
        change
    }

    /// The sum of `of_row` over all rows, and its variance with the games as clusters, around a mean of
    /// `mean` for each unit of weight.
    pub(super) fn clustered(&self, mean: f64, of_row: impl Fn(usize) -> f64) -> (f64, f64) {
        let (mut first, mut total, mut variance) = (0, 0.0, 0.0);
        for game in self.rows.chunk_by(|a, b| a.game == b.game) {
            let sum: f64 = (first..first + game.len()).map(&of_row).sum();
            let weight: f64 = game.iter().map(|row| f64::from(row.weight)).sum();
            (first, total) = (first + game.len(), total + sum);
            variance += (sum - mean * weight).powi(2);
        }
        (total, variance)
    }

    /// The loss's gradient by the weights of `regressor`, and the sum of its variances, clustered by game.
    pub(super) fn gradient(&self, regressor: &Regressor) -> (Vec<f64>, f64) {
        let mut by_column = vec![[0.0; 2]; regressor.columns.len()];
        let (mut in_game, mut squares) = (by_column.clone(), 0.0);
        let game_of = |row: usize| self.rows[row].game;
        for game in regressor.entries.chunk_by(|a, b| game_of(a.row()) == game_of(b.row())) {
            for entry in game {
                let (sum, derivatives) =
                    (&mut in_game[entry.column()], self.derivatives[entry.row()]);
                *sum = std::array::from_fn(|at| sum[at] + derivatives[at] * f64::from(entry.value));
            }
            let columns = game.iter().map(|entry| entry.column());
            let mut close = |column: usize| {
                let ([opening, ending], sum) =
                    (std::mem::take(&mut in_game[column]), &mut by_column[column]);
                *sum = [sum[0] + opening, sum[1] + ending];
                squares += opening * opening + ending * ending;
            };
            if regressor.columns.len() == 1 { close(0) } else { columns.for_each(close) }
        }
        let mut gradient = vec![0.0; regressor.weights()];
        for (sums, weights) in by_column.iter().zip(&regressor.columns) {
            (0..2).for_each(|phase| gradient[weights[phase]] += sums[phase]);
        }
        (gradient, squares)
    }

    /// The squared z-score of a placebo: the size of `regressor` in each row, which is the same with
    /// colours swapped and so says nothing of who wins, yet lasts as long in a game. Its mean over many
    /// regressors is the design effect.
    pub(super) fn placebo(&self, regressor: &Regressor) -> Option<f64> {
        let mut sizes = vec![0.0; self.rows.len()];
        regressor
            .entries
            .iter()
            .for_each(|entry| sizes[entry.row()] += f64::from(entry.value.abs()));
        let curvature = |row: usize| self.rows[row].loss_at(self.logits[row]).curvature;
        let (weighted, total) = (0..sizes.len()).fold((0.0, 0.0), |sums, row| {
            (sums.0 + curvature(row) * sizes[row], sums.1 + curvature(row))
        });
        let centred = |row: usize| self.derivative(row) * (sizes[row] - weighted / total);
        let (sum, variance) = self.clustered(0.0, centred);
        (variance > 0.0).then(|| sum * sum / variance)
    }

    pub(super) fn derivative(&self, row: usize) -> f64 {
        self.derivatives[row][0] + self.derivatives[row][1]
    }
}
