//! The loss over the data and its derivatives, as functions of the parameters.

use rayon::prelude::*;

use super::data::{Chunk, in_order, shares};
use super::evaluation::Evaluation;
use super::loss::PointLoss;
use super::outer::{OuterSum, Vectors};
use super::parameters::Parameters;
use super::{Loss, Model};
use crate::math::matrix::Symmetric;

/// The summed loss, and its gradient.
#[derive(Clone)]
pub(super) struct LossAndGradient {
    pub(super) loss: f64,
    pub(super) gradient: Vec<f64>,
}

#[derive(Clone, Copy)]
pub(super) struct Objective<'a> {
    pub(super) model: &'a Model,
    pub(super) parameters: &'a Parameters,
    pub(super) loss: Loss,
    pub(super) chunks: &'a [Chunk],
    /// By column: whether a sample would hold too little of it.
    pub(super) is_rare: &'a [bool],
}

/// The summed loss of `chunks` under this evaluation and this scale.
pub(super) fn total_loss(
    loss: Loss,
    chunks: &[Chunk],
    evaluation: &Evaluation<'_>,
    scale: f64,
) -> f64 {
    let of_chunk = |chunk: &Chunk| {
        let losses = chunk
            .positions()
            .map(|(row, its)| loss.at(scale * evaluation.score(row, its), row.label).loss);
        chunk.weight * losses.sum::<f64>()
    };
    let mut total = 0.0;
    in_order(chunks, of_chunk, |part| total += part);
    total
}

impl Objective<'_> {
    /// The evaluation at `point`, and the scale.
    pub(super) fn unpack(&self, point: &[f64]) -> (Evaluation<'_>, f64) {
        (
            Evaluation::new(self.model, &self.parameters.weights_at(point)),
            self.parameters.scale_at(point),
        )
    }

    /// The parameters of each column's two weights. The scale's logarithm is one more column.
    fn parameters_by_column(&self) -> Vec<[Option<usize>; 2]> {
        let of_weights =
            self.model.columns.iter().map(|column| column.map(|it| self.parameters.of_weight[it]));
        of_weights.chain([[self.parameters.of_scale, None]]).collect()
    }

    /// The curvature that a level position gives a weight that it shows once.
    pub(super) fn curvature_of_one_position(&self) -> f64 {
        self.loss.at(0.0, 0.5).curvature * self.parameters.scale_at(&self.parameters.start).powi(2)
    }

    pub(super) fn loss_on(&self, chunks: &[Chunk], point: &[f64]) -> f64 {
        let (evaluation, scale) = self.unpack(point);
        total_loss(self.loss, chunks, &evaluation, scale)
    }

    pub(super) fn loss_and_gradient(&self, point: &[f64]) -> LossAndGradient {
        let (evaluation, scale) = self.unpack(point);
        let of_chunk = |chunk: &Chunk| {
            let (mut loss, mut by_scale) = (0.0, 0.0);
            let mut by_column = vec![[0.0; 2]; evaluation.columns()];
            for (row, features) in chunk.positions() {
                let static_eval = evaluation.evaluate(row, features);
                let score = static_eval.score;
                let point_loss = self.loss.at(scale * score, row.label);
                loss += point_loss.loss;
                by_scale += point_loss.derivative * score;
                let by_phase = shares(row, features).map(|share| share * point_loss.derivative);
                static_eval.for_each_derivative(|column, derivative| {
                    let sums = &mut by_column[column];
                    *sums = [
                        sums[0] + by_phase[0] * derivative[0],
                        sums[1] + by_phase[1] * derivative[1],
                    ];
                });
            }
            by_column.push([by_scale, 0.0]);
            (chunk.weight, loss, by_column)
        };
        let parameters = self.parameters_by_column();
        let mut total = LossAndGradient { loss: 0.0, gradient: vec![0.0; point.len()] };
        in_order(self.chunks, of_chunk, |(weight, loss, by_column)| {
            total.loss += weight * loss;
            for (parameter, sum) in parameters.as_flattened().iter().zip(by_column.as_flattened()) {
                parameter.inspect(|&parameter| total.gradient[parameter] += weight * scale * sum);
            }
        });
        total
    }

    /// The Gauss-Newton Hessian, from a sample with this `stride`.
    pub(super) fn hessian(&self, point: &[f64], stride: usize) -> Symmetric {
        let size = |point_loss: PointLoss, weight: f64| (point_loss.curvature * weight).sqrt();
        self.sum_outer(point.len(), |chunk| self.by_position(point, chunk, stride, size))
    }

    /// For a sample of positions, the derivatives of the logit times `size(miss, weight)`. It has
    /// every position with a rare feature, and every `stride`th of the rest standing for that many.
    fn by_position(
        &self,
        point: &[f64],
        chunk: &Chunk,
        stride: usize,
        size: impl Fn(PointLoss, f64) -> f64,
    ) -> Vectors {
        let ((evaluation, scale), mut vectors) =
            (self.unpack(point), Vectors::with_capacity(chunk.entries() / stride));
        for (index, (row, features)) in chunk.positions().enumerate() {
            let is_rare =
                features.counts().fold(false, |any, (column, _)| any | self.is_rare[column]);
            if !is_rare && index % stride != 0 {
                continue;
            }
            let scale_up = if is_rare { 1.0 } else { (stride as f64).sqrt() };
            let static_eval = evaluation.evaluate(row, features);
            let score = static_eval.score;
            let size =
                scale * scale_up * size(self.loss.at(scale * score, row.label), chunk.weight);
            let sizes = shares(row, features).map(|share| share * size);
            let first = vectors.entries.len();
            static_eval.for_each_derivative(|column, derivative| {
                vectors.entries.push((column, [sizes[0] * derivative[0], sizes[1] * derivative[1]]))
            });
            if !features.real.is_empty() {
                vectors.entries[first..].sort_by_key(|entry| entry.0);
            }
            vectors.entries.push((evaluation.columns(), [size * score, 0.0]));
            vectors.end_vector();
        }
        vectors
    }

    /// `Σ g g'` over games, where `g` is the gradient of one game's loss: positions of a game are
    /// correlated, and games are independent. Only positions outside any game are sampled.
    pub(super) fn gradient_covariance(&self, point: &[f64], stride: usize) -> Symmetric {
        let (evaluation, scale) = self.unpack(point);
        self.sum_outer(point.len(), |chunk| {
            if !chunk.has_games() {
                return self.by_position(point, chunk, stride, |point_loss, weight| {
                    point_loss.derivative * weight
                });
            }
            let (mut vectors, mut positions) = (Vectors::default(), chunk.positions());
            let (mut sums, mut touched) =
                (vec![None::<[f64; 2]>; evaluation.columns()], Vec::new());
            for length in chunk.game_lengths() {
                let mut by_scale = 0.0;
                for (row, features) in positions.by_ref().take(length) {
                    let static_eval = evaluation.evaluate(row, features);
                    let score = static_eval.score;
                    let size =
                        scale * chunk.weight * self.loss.at(scale * score, row.label).derivative;
                    by_scale += size * score;
                    let by_phase = shares(row, features).map(|share| share * size);
                    static_eval.for_each_derivative(|column, derivative| {
                        let sum = sums[column].get_or_insert_with(|| {
                            touched.push(column);
                            [0.0; 2]
                        });
                        *sum = [
                            sum[0] + by_phase[0] * derivative[0],
                            sum[1] + by_phase[1] * derivative[1],
                        ];
                    });
                }
                touched.sort_unstable();
                vectors
                    .entries
                    .extend(touched.drain(..).filter_map(|it| Some((it, sums[it].take()?))));
                vectors.entries.push((evaluation.columns(), [by_scale, 0.0]));
                vectors.end_vector();
            }
            vectors
        })
    }

    fn sum_outer(&self, size: usize, vectors_of: impl Fn(&Chunk) -> Vectors + Sync) -> Symmetric {
        let parameters = self.parameters_by_column();
        let mut sum = OuterSum::zeros(parameters.len());
        for batch in self.chunks.chunks(rayon::current_num_threads()) {
            sum.add(&batch.par_iter().map(&vectors_of).collect::<Vec<_>>());
        }
        let mut matrix = Symmetric::zeros(size);
        for (row, blocks) in sum.0.into_iter().enumerate() {
            for (column, block) in blocks.into_iter().enumerate() {
                for (a, b) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                    let Some((first, second)) = parameters[row][a].zip(parameters[column][b])
                    else {
                        continue;
                    };
                    // A block off the diagonal stands for its mirror image too.
                    let copies = if row == column { 1.0 } else { 2.0 };
                    matrix.add(
                        first,
                        second,
                        block.0[2 * a + b] * copies * if first == second { 1.0 } else { 0.5 },
                    );
                }
            }
        }
        matrix
    }
}
