//! The loss of the prediction `p = 1 / (1 + exp(-scale · score))` for a label `y`: `(y - p)²`, or
//! `-y ln p - (1 - y) ln(1 - p)`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::data::{Chunk, Features, NO_SCORE, Row, in_order};
use crate::math::simd::vectorised;

/// Losses are worked out for this many positions side by side.
pub(super) const BLOCK: usize = 32;

/// The scale, for centipawns, at which 400 of them mean odds of ten to one.
pub(super) const ELO_SCALE: f64 = std::f64::consts::LN_10 / 400.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Loss {
    /// The squared error of the predicted result
    #[default]
    Squared,
    /// Its cross-entropy
    CrossEntropy,
}

/// A position's loss, with its first two derivatives by the logit. The second is Gauss-Newton's,
/// which is never negative.
#[derive(Clone, Copy)]
pub(crate) struct PointLoss {
    pub(crate) loss: f64,
    pub(crate) derivative: f64,
    pub(crate) curvature: f64,
}

/// Those of a [`BLOCK`] of positions.
pub(super) struct PointLosses([[f64; BLOCK]; 3]);

impl PointLosses {
    #[inline(always)]
    pub(super) fn get(&self, at: usize) -> PointLoss {
        PointLoss { loss: self.0[0][at], derivative: self.0[1][at], curvature: self.0[2][at] }
    }
}

/// A chunk, with a score for each of its rows. Those with a score of 0 say nothing of the scale.
pub(super) struct Scored<'a> {
    pub(super) chunk: &'a Chunk,
    pub(super) scores: &'a [f32],
}

impl Scored<'_> {
    /// Visits each score with its loss.
    #[inline(always)]
    pub(super) fn for_each_loss(
        &self,
        loss: Loss,
        scale: f64,
        mut visit: impl FnMut(f64, PointLoss),
    ) {
        let (mut logits, mut labels) = ([0.0; BLOCK], [0.0; BLOCK]);
        for (scores, rows) in self.scores.chunks(BLOCK).zip(self.chunk.rows.chunks(BLOCK)) {
            for (at, (&score, row)) in scores.iter().zip(rows).enumerate() {
                (logits[at], labels[at]) = (scale * f64::from(score), row.label);
            }
            let losses = loss.of_block(&logits, &labels);
            for (at, &score) in scores.iter().enumerate() {
                visit(score.into(), losses.get(at));
            }
        }
    }
}

#[inline(always)]
pub(super) fn sigmoid(logit: f64) -> f64 {
    1.0 / (1.0 + exp(-logit.clamp(-700.0, 700.0)))
}

/// Right to thirteen digits, and the same on every machine. It is several times as fast as libm's,
/// whose branches a fit's logits make unpredictable.
#[inline(always)]
fn exp(x: f64) -> f64 {
    /// Adding this leaves a rounded integer in the low bits.
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    let rounded = x * std::f64::consts::LOG2_E + ROUNDER;
    let r = x - (rounded - ROUNDER) * std::f64::consts::LN_2;
    // The series for the remainder, in groups that the CPU can work on side by side.
    let (r2, r4) = (r * r, r * r * (r * r));
    let low = 1.0 + r + r2 * (1.0 / 2.0 + r * (1.0 / 6.0));
    let middle = 1.0 / 24.0 + r * (1.0 / 120.0) + r2 * (1.0 / 720.0 + r * (1.0 / 5040.0));
    let high = 1.0 / 40_320.0
        + r * (1.0 / 362_880.0)
        + r2 * (1.0 / 3_628_800.0 + r * (1.0 / 39_916_800.0));
    (low + r4 * (middle + r4 * high)) * f64::from_bits(rounded.to_bits().wrapping_add(1023) << 52)
}

impl Loss {
    #[inline(always)]
    pub(crate) fn at(self, logit: f64, label: f32) -> PointLoss {
        let (predicted, label) = (sigmoid(logit), f64::from(label));
        let (error, variance) = (predicted - label, predicted * (1.0 - predicted));
        match self {
            Self::Squared => PointLoss {
                loss: error * error,
                derivative: 2.0 * error * variance,
                curvature: 2.0 * variance * variance,
            },
            Self::CrossEntropy => {
                let loss =
                    logit.max(0.0) - label * logit - libm::log(predicted.max(1.0 - predicted));
                PointLoss { loss, derivative: error, curvature: variance }
            }
        }
    }

    #[inline(always)]
    pub(super) fn of_block(self, logits: &[f64; BLOCK], labels: &[f32; BLOCK]) -> PointLosses {
        #[inline(always)]
        fn each(kind: Loss, logits: &[f64; BLOCK], labels: &[f32; BLOCK]) -> PointLosses {
            let mut all = [[0.0; BLOCK]; 3];
            for at in 0..BLOCK {
                PointLoss { loss: all[0][at], derivative: all[1][at], curvature: all[2][at] } =
                    kind.at(logits[at], labels[at]);
            }
            PointLosses(all)
        }
        // A loop for each kind, so that the first has no branch and no call.
        match self {
            Self::Squared => each(Self::Squared, logits, labels),
            Self::CrossEntropy => each(Self::CrossEntropy, logits, labels),
        }
    }

    /// The scale at which the scores best predict the labels, searched for from `guess`. There is
    /// none if higher scores do no better.
    pub(super) fn best_scale(self, chunks: &[Scored<'_>], guess: f64) -> Option<f64> {
        /// The scale stays within this factor of the guess, since a few positions can ask for any.
        const RANGE: f64 = 100.0;
        let derivatives = |scale: f64| {
            let of_chunk = |scored: &Scored<'_>| {
                let mut sums = [0.0; 2];
                vectorised!(scored.for_each_loss(self, scale, |score, it| {
                    sums =
                        [sums[0] + it.derivative * score, sums[1] + it.curvature * score * score];
                }));
                sums.map(|sum| sum * scored.chunk.weight)
            };
            let mut sums = [0.0; 2];
            in_order(chunks, of_chunk, |part| sums = [sums[0] + part[0], sums[1] + part[1]]);
            sums
        };
        let (mut scale, mut previous) = (guess, None);
        for _ in 0..40 {
            let [derivative, mut curvature] = derivatives(scale);
            // The secant estimates the true second derivative, which Gauss-Newton only
            // approximates.
            if let Some((earlier, its_derivative)) = previous.replace((scale, derivative)) {
                let secant: f64 = (derivative - its_derivative) / (scale - earlier);
                curvature = if secant > 0.0 { secant } else { curvature };
            }
            let next = (scale - derivative / curvature).clamp(scale / 3.0, scale * 3.0);
            if next.is_nan() || next < guess / RANGE {
                return None;
            }
            if (next / scale - 1.0).abs() < 1e-4 || next > guess * RANGE {
                return Some(next);
            }
            scale = next;
        }
        Some(scale)
    }
}

/// The scale at which centipawns best predict their labels, or the usual one if they do not.
pub(crate) fn best_scale(scored: impl Iterator<Item = (f64, f32)>) -> f64 {
    let (mut chunk, mut scores) = (Chunk::new(1.0), Vec::new());
    for (score, label) in scored {
        let row = Row { label, ending_share: 0.0, offset: 0.0, score: NO_SCORE, features: 0 };
        chunk.push(row, Features::of(&[]));
        scores.push(score as f32);
    }
    let scale = Loss::Squared.best_scale(&[Scored { chunk: &chunk, scores: &scores }], ELO_SCALE);
    scale.unwrap_or(ELO_SCALE)
}

#[cfg(test)]
mod tests {
    #[test]
    fn exp_agrees_with_libm() {
        for x in (-7000..=7000).map(|tenths| f64::from(tenths) / 10.0) {
            assert!((super::exp(x) / libm::exp(x) - 1.0).abs() < 2e-13, "{x}");
        }
    }
}
