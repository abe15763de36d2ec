//! The loss over the data and its derivatives, as functions of the parameters.

use std::sync::Arc;

use rayon::prelude::*;

use super::data::{Chunk, in_order};
use super::evaluation::Evaluation;
use super::gram::Gram;
use super::loss::PointLoss;
use super::outer::{OuterSum, Vectors};
use super::parameters::Parameters;
use super::{Loss, Method, Model};
use crate::math::matrix::OuterRows;
use crate::math::simd::vectorised;

/// The dense method makes this many entries' worth of vectors before it adds them up.
const ENTRIES_PER_BATCH: usize = 200_000;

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
    /// By column: a sample has at least one in this many of its positions.
    pub(super) longest_strides: &'a [u8],
    pub(super) method: Method,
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
        let of_chunk = |chunk: &Chunk| {
            let mut sum = 0.0;
            evaluation.for_each_loss(&chunk.open(), (self.loss, scale), |_, _, it| sum += it.loss);
            chunk.weight * sum
        };
        let mut total = 0.0;
        in_order(chunks, of_chunk, |part| total += part);
        total
    }

    pub(super) fn loss_and_gradient(&self, point: &[f64]) -> LossAndGradient {
        let (evaluation, scale) = self.unpack(point);
        let of_chunk = |chunk: &Chunk| {
            let (opened, mut by_column) = (chunk.open(), vec![[0.0; 2]; evaluation.columns() + 1]);
            let (loss, by_scale) = vectorised!({
                let (mut loss, mut by_scale, by_column) = (0.0, 0.0, &mut by_column[..]);
                evaluation.for_each_loss(
                    &opened,
                    (self.loss, scale),
                    #[inline(always)]
                    |_, static_eval, point_loss| {
                        loss += point_loss.loss;
                        by_scale += point_loss.derivative * static_eval.score;
                        let by_phase =
                            static_eval.shares.map(|share| share * point_loss.derivative);
                        static_eval.for_each_derivative(|column, derivative| {
                            add_products(&mut by_column[column], by_phase, derivative)
                        });
                    },
                );
                (loss, by_scale)
            });
            by_column[evaluation.columns()] = [by_scale, 0.0];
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
    pub(super) fn hessian(&self, point: &[f64], stride: usize) -> Gram {
        let size = |point_loss: PointLoss, weight: f64| (point_loss.curvature * weight).sqrt();
        let unpacked = self.unpack(point);
        self.sum_outer(stride, &|chunk| self.by_position(&unpacked, chunk, stride, size))
    }

    /// For a sample of positions, the derivatives of the logit times `size(point_loss, weight)`. It has every
    /// `stride`th, or more of those with a rare feature, and each stands for those that are left out.
    fn by_position(
        &self,
        &(ref evaluation, scale): &(Evaluation<'_>, f64),
        chunk: &Chunk,
        stride: usize,
        size: fn(PointLoss, f64) -> f64,
    ) -> Vectors {
        let mut vectors = Vectors::with_capacity(chunk.entries() / stride * 5 / 4);
        for (index, (row, features)) in chunk.open().positions().enumerate() {
            let mut stride = stride as u8;
            features.for_each_count(|column, _| stride = stride.min(self.longest_strides[column]));
            if !(index as u32).is_multiple_of(stride.into()) {
                continue;
            }
            let scale_up = f64::from(stride).sqrt();
            let static_eval = evaluation.evaluate(row, features);
            let score = static_eval.score;
            let size =
                scale * scale_up * size(self.loss.at(scale * score, row.label), chunk.weight);
            let sizes = static_eval.shares.map(|share| share * size);
            let first = vectors.entries.len();
            static_eval.for_each_derivative(
                #[inline(always)]
                |column, derivative| {
                    let entry = [sizes[0] * derivative[0], sizes[1] * derivative[1]];
                    vectors.entries.push((column, entry));
                },
            );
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
    pub(super) fn gradient_covariance(&self, point: &[f64], stride: usize) -> Gram {
        let unpacked = self.unpack(point);
        self.sum_outer(stride, &|chunk| match chunk.has_games() {
            true => self.by_game(&unpacked, chunk),
            false => {
                self.by_position(&unpacked, chunk, stride, |it, weight| it.derivative * weight)
            }
        })
    }

    /// The gradient of each game's loss.
    fn by_game(&self, &(ref evaluation, scale): &(Evaluation<'_>, f64), chunk: &Chunk) -> Vectors {
        let (mut vectors, mut lengths) = (Vectors::default(), chunk.game_lengths().into_iter());
        let (mut sums, mut touched) = (vec![None::<[f64; 2]>; evaluation.columns()], Vec::new());
        let (mut left, mut by_scale) = (lengths.next().unwrap_or_default(), 0.0);
        evaluation.for_each_loss(
            &chunk.open(),
            (self.loss, scale),
            |_, static_eval, point_loss| {
                let size = scale * chunk.weight * point_loss.derivative;
                by_scale += size * static_eval.score;
                let by_phase = static_eval.shares.map(|share| share * size);
                static_eval.for_each_derivative(|column, derivative| {
                    let sum = sums[column].get_or_insert_with(|| {
                        touched.push(column);
                        [0.0; 2]
                    });
                    add_products(sum, by_phase, derivative);
                });
                left -= 1;
                if left == 0 {
                    touched.sort_unstable();
                    vectors
                        .entries
                        .extend(touched.drain(..).filter_map(|it| Some((it, sums[it].take()?))));
                    vectors.entries.push((evaluation.columns(), [by_scale, 0.0]));
                    vectors.end_vector();
                    (left, by_scale) = (lengths.next().unwrap_or_default(), 0.0);
                }
            },
        );
        vectors
    }

    /// About one in `stride` of a chunk's entries go into its vectors.
    fn sum_outer(&self, stride: usize, vectors_of: &(dyn Fn(&Chunk) -> Vectors + Sync)) -> Gram {
        let (parameters, size) = (self.parameters_by_column(), self.parameters.start.len());
        if self.method == Method::Sparse {
            let slabs = self.chunks.par_iter().map(|it| vectors_of(it).into_slab(&parameters));
            return Gram::Sparse(Arc::new(OuterRows::new(size, slabs.collect())));
        }
        let entries = self.chunks.first().map_or(0, Chunk::entries) / stride + 1;
        let chunks =
            (ENTRIES_PER_BATCH / entries + 1).next_multiple_of(rayon::current_num_threads());
        let mut sum = OuterSum::zeros(parameters.len());
        for batch in self.chunks.chunks(chunks) {
            sum.add(&batch.par_iter().map(vectors_of).collect::<Vec<_>>());
        }
        Gram::Dense(Arc::new(sum.into_matrix(&parameters, size)))
    }
}

#[inline(always)]
fn add_products(sums: &mut [f64; 2], a: [f64; 2], b: [f64; 2]) {
    *sums = [sums[0] + a[0] * b[0], sums[1] + a[1] * b[1]];
}
