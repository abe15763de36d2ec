//! The design effect of positions that have no game ids: how many times the variance of a fit exceeds
//! what independent positions would give.
//!
//! It is measured on placebos. A feature counts for White and against Black, so its absolute value is
//! the same with colours swapped, and says nothing of who wins. Yet it lasts as long in a game as the
//! feature does. The mean square of such placebos' z-scores is the design effect. So that a fit of few
//! weights has enough of them, each class of material is a placebo too.

use std::collections::BTreeMap;

use counterweight::eval::Feature;

use super::data::{Chunk, Row, in_order};
use super::objective::Objective;
use crate::math::simd::vectorised;
use crate::math::stats::Z_95;
use crate::math::stats::significance::t_95;

/// The correlation of the most lasting features, such as material, over that of the mean placebo. It
/// was measured on self-play, against errors that were clustered by game.
pub(crate) const MOST_LASTING: f64 = 3.0;
/// A term is taken for one of those, with the weight of this many of its own placebos.
const POOLING: f64 = 12.0;
const MATERIAL_CLASSES: usize = 128;

pub(super) struct DesignEffect {
    pub(super) overall: f64,
    lasting: f64,
    /// By parameter. There are none if the data has game ids.
    by_term: Vec<f64>,
    /// Allows in a variance for the few placebos that it rests on, as Student's t does.
    caution: f64,
}

/// Over the positions, with `u` a placebo's value, `r` the loss's derivative and `c` its curvature:
/// `Σ r u`, `Σ c u`, `Σ r² u` and `Σ r² u²`.
type Sums = [f64; 4];

impl DesignEffect {
    pub(super) fn measure(objective: &Objective<'_>, point: &[f64]) -> Self {
        let model = objective.model;
        let mut placebos: BTreeMap<&str, Vec<f64>> = BTreeMap::new();
        for (column, squared_z) in squared_z_scores(objective, point) {
            let term = model.columns.get(column).map_or("", |it| &model.weights[it[0]].term);
            placebos.entry(term).or_default().push(squared_z);
        }
        let count = placebos.values().map(Vec::len).sum::<usize>() as f64;
        if count == 0.0 {
            return Self { overall: 1.0, lasting: 1.0, by_term: Vec::new(), caution: 1.0 };
        }
        let overall = placebos.values().flatten().sum::<f64>() / count;
        let lasting = 1.0 + MOST_LASTING * (overall - 1.0).max(0.0);
        let of_term = |weight: usize| {
            let own = placebos.get(&model.weights[weight].term[..]).map_or(&[][..], Vec::as_slice);
            (own.iter().sum::<f64>() + POOLING * lasting) / (own.len() as f64 + POOLING)
        };
        Self {
            overall: overall.max(1.0),
            lasting,
            by_term: objective.parameters.first_weights().into_iter().map(of_term).collect(),
            // A column's two phases are far from independent.
            caution: (t_95(count / 2.0) / Z_95).powi(2),
        }
    }

    pub(super) fn is_measured(&self) -> bool {
        !self.by_term.is_empty()
    }

    pub(super) fn of(&self, parameter: usize) -> f64 {
        self.by_term.get(parameter).map_or(self.overall, |own| own.max(1.0))
    }

    /// The factor for an interval that involves these `parameters`, or else for any interval.
    pub(super) fn for_interval(&self, parameters: impl Iterator<Item = usize>) -> f64 {
        let own = parameters.filter_map(|at| self.by_term.get(at).copied()).reduce(f64::max);
        (own.unwrap_or(self.lasting) * self.caution).max(self.overall)
    }
}

/// The same for positions with the same phase and imbalance, whichever side has it. `is_material`
/// goes by column, as far as the last that is.
fn material_class(row: &Row, features: &[Feature], is_material: &[bool]) -> usize {
    let near =
        features.iter().map_while(|it| Some((it, *is_material.get(usize::from(it.column))?)));
    let material = near.filter(|it| it.1).map(|it| it.0);
    let parts = material.map(|it| u64::from(it.column) << 16 | u64::from(it.count.unsigned_abs()));
    let mix =
        |hash: u64, part: u64| (hash.rotate_left(29) ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (parts.fold(mix(1, (32.0 * row.ending_share) as u64), mix) >> 32) as usize % MATERIAL_CLASSES
}

/// Adds one position, in which a placebo is `u`, to its sums for the two phases.
#[inline(always)]
fn add(sums: &mut [Sums; 2], factors: &[Sums; 2], u: f64) {
    let (mut new, powers) = (*sums, [u, u, u, u * u]);
    for at in 0..8 {
        new[at / 4][at % 4] += factors[at / 4][at % 4] * powers[at % 4];
    }
    *sums = new;
}

/// For each column and phase that the positions without a game show. The classes of material follow
/// the columns.
fn squared_z_scores(objective: &Objective<'_>, point: &[f64]) -> Vec<(usize, f64)> {
    let (evaluation, scale) = objective.unpack(point);
    let (model, first_class) = (objective.model, evaluation.columns());
    let mut is_material: Vec<bool> =
        model.columns.iter().map(|it| model.weights[it[0]].is_material()).collect();
    is_material.truncate(is_material.iter().rposition(|&it| it).map_or(0, |last| last + 1));
    let columns = first_class + MATERIAL_CLASSES;
    let of_chunk = |chunk: &Chunk| {
        // The last is a constant, which stands for White's advantage.
        let mut sums = vec![[Sums::default(); 2]; columns + 1];
        let opened = chunk.open();
        vectorised!(evaluation.for_each_loss(
            &opened,
            (objective.loss, scale),
            #[inline(always)]
            |row, static_eval, loss| {
                let of_phase = |share: f64| {
                    let r = loss.derivative * share * chunk.weight;
                    [r, loss.curvature * share * chunk.weight, r * r, r * r]
                };
                let factors = [of_phase(static_eval.shares[0]), of_phase(static_eval.shares[1])];
                let (whole, real) = static_eval.features();
                for features in whole {
                    for it in features {
                        add(
                            &mut sums[usize::from(it.column)],
                            &factors,
                            it.count.unsigned_abs().into(),
                        );
                    }
                }
                // A curve's counts are one side's, and so are no placebos.
                for it in real.iter().filter(|it| model.curves.input(it.column).is_none()) {
                    add(&mut sums[usize::from(it.column)], &factors, it.count.abs().into());
                }
                add(
                    &mut sums[first_class + material_class(row, whole[0], &is_material)],
                    &factors,
                    1.0,
                );
                add(&mut sums[columns], &factors, 1.0);
            },
        ));
        sums
    };
    let mut all = vec![[Sums::default(); 2]; columns + 1];
    let lone = |chunk| Some(chunk).filter(|it: &&Chunk| it.lacks_games()).map(of_chunk);
    in_order(objective.chunks, lone, |part| {
        let sums = all.as_flattened_mut().as_flattened_mut().iter_mut();
        sums.zip(part.iter().flatten().flatten().flatten()).for_each(|(sum, part)| *sum += part);
    });
    let constants = all.pop().unwrap_or_default();
    let squared_z = |(own, constant): (Sums, Sums)| {
        let mean = own[1] / constant[1];
        let variance = own[3] - 2.0 * mean * own[2] + mean * mean * constant[2];
        (variance > 1e-9 * own[3]).then(|| (own[0] - mean * constant[0]).powi(2) / variance)
    };
    let of_column = |(column, phases): (usize, [Sums; 2])| {
        phases.into_iter().zip(constants).filter_map(squared_z).map(move |it| (column, it))
    };
    all.into_iter().enumerate().flat_map(of_column).collect()
}
