//! How far the data bears on the weights of curves, which depends on where those weights are.

use std::collections::BTreeMap;

use super::{Input, Part};
use crate::math::fit::data::{Chunk, in_order, shares};
use crate::math::fit::model::Model;
use crate::math::fit::objective::Objective;
use crate::math::stats::Z_95;

/// The weights that go into one sum of one curve, in one phase.
pub(in crate::math::fit) struct Block {
    /// Those of the free ones.
    pub(in crate::math::fit) parameters: Vec<usize>,
    /// The loss's curvature along the line from 0 to all its weights, free or not.
    signal: f64,
    /// Whether the score's slope by them changes with their size.
    bends: bool,
}

pub(in crate::math::fit) struct Reach {
    /// By weight, if it is in a curve: the games in which it changes an evaluation. It changes none
    /// where the curve is flat.
    pub(in crate::math::fit) games: Vec<Option<u64>>,
    pub(in crate::math::fit) blocks: Vec<Block>,
}

impl Reach {
    pub(in crate::math::fit) fn measure(objective: &Objective<'_>, point: &[f64]) -> Self {
        let Objective { model, parameters, .. } = objective;
        let (block_of, bends) = blocks_by_weight(model);
        let count = bends.len();
        let block = |block: usize| {
            let weights = (0..block_of.len()).filter(|&weight| block_of[weight] == Some(block));
            let mut own: Vec<usize> = weights.filter_map(|it| parameters.of_weight[it]).collect();
            own.sort_unstable();
            own.dedup();
            Block { parameters: own, signal: 0.0, bends: bends[block] }
        };
        let games = block_of.iter().map(|block| block.map(|_| 0)).collect();
        let mut reach = Self { games, blocks: (0..count).map(block).collect() };
        if count == 0 {
            return reach;
        }

        let ((evaluation, scale), values) = (objective.unpack(point), parameters.weights_at(point));
        let of_chunk = |chunk: &Chunk| {
            let (mut games, mut last_game) = (vec![0; values.len()], vec![None; values.len()]);
            let (mut signals, mut effects) = (vec![0.0; count], vec![0.0; count]);
            for (game, row, features) in chunk.open().positions_by_game() {
                let (static_eval, shares) =
                    (evaluation.evaluate(row, features), shares(row, features));
                static_eval.for_each_derivative(|column, derivatives| {
                    for (phase, &weight) in model.columns[column].iter().enumerate() {
                        let slope = shares[phase] * derivatives[phase];
                        if let Some(block) = block_of[weight].filter(|_| slope != 0.0) {
                            effects[block] += scale * slope * values[weight];
                            games[weight] +=
                                u64::from(last_game[weight].replace(game) != Some(game));
                        }
                    }
                });
                let curvature = objective.loss.at(scale * static_eval.score, row.label).curvature;
                for (signal, effect) in signals.iter_mut().zip(&mut effects) {
                    *signal += chunk.weight * curvature * std::mem::take(effect).powi(2);
                }
            }
            (games, signals)
        };
        in_order(objective.chunks, of_chunk, |(games, signals)| {
            reach.games.iter_mut().zip(games).for_each(|(sum, it)| *sum = sum.map(|sum| sum + it));
            reach.blocks.iter_mut().zip(signals).for_each(|(block, it)| block.signal += it);
        });
        reach
    }
}

impl Block {
    /// The factor for its standard errors, if chance alone would give it this much `noise` as signal.
    ///
    /// They assume a known slope, but a square's slope is only as well known as its argument. What the
    /// data measures is `x²`, and the interval for that reaches further toward 0 than the tangent says:
    /// twice as far once it takes in 0. The factor tends to 1 as the data grows.
    pub(in crate::math::fit) fn widening(&self, noise: f64) -> f64 {
        if !self.bends {
            return 1.0;
        }
        let relative_error = (noise / self.signal).sqrt();
        2.0 / (1.0 + (1.0 - 2.0 * Z_95 * relative_error).max(0.0).sqrt())
    }
}

/// Also gives, by block, whether it bends. A weight that is not tapered goes with the opening's.
fn blocks_by_weight(model: &Model) -> (Vec<Option<usize>>, Vec<bool>) {
    let mut numbers: BTreeMap<(usize, Part, usize), usize> = BTreeMap::new();
    let (mut blocks, mut bends) = (vec![None; model.weights.len()], Vec::new());
    for (column, weights) in model.columns.iter().enumerate() {
        let Some(Input { curve, part, .. }) = model.curves.input(column) else { continue };
        for (phase, &weight) in weights.iter().enumerate() {
            let next = numbers.len();
            let block = *blocks[weight]
                .get_or_insert_with(|| *numbers.entry((curve, part, phase)).or_insert(next));
            bends.resize(numbers.len(), false);
            bends[block] |=
                part == Part::Argument && model.curves.list[curve].formulas[phase].bends();
        }
    }
    (blocks, bends)
}
