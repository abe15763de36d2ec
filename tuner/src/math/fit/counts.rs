//! How often each weight's feature occurs in the data.

use super::Model;
use super::data::{Chunk, in_order, shares};

#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    /// The games in which it changes an evaluation. A position outside any game counts as one.
    pub(super) games: u64,
    /// Its counts, without their signs and tapered, summed over all positions.
    pub(super) total_count: f64,
}

/// The counts of each of the model's weights.
pub(super) fn count(model: &Model, chunks: &[Chunk]) -> Vec<Counts> {
    let of_chunk = |chunk: &Chunk| {
        // With the last game that showed each.
        let mut seen = vec![(Counts::default(), usize::MAX); model.weights.len()];
        let mut positions = chunk.positions();
        for (game, length) in chunk.game_lengths().into_iter().enumerate() {
            for (row, features) in positions.by_ref().take(length) {
                for (phase, share) in shares(row, features).into_iter().enumerate() {
                    let mut add = |column: u16, size: f64| {
                        let weight = model.columns[usize::from(column)][phase];
                        let (seen, last_game) = &mut seen[weight];
                        seen.total_count += share * size;
                        seen.games += u64::from(std::mem::replace(last_game, game) != game);
                    };
                    if share > 0.0 {
                        for feature in features.whole {
                            add(feature.column, feature.count.unsigned_abs().into());
                        }
                        for feature in features.real {
                            add(feature.column, feature.count.abs().into());
                        }
                    }
                }
            }
        }
        seen
    };
    let mut all = vec![Counts::default(); model.weights.len()];
    in_order(chunks, of_chunk, |part| {
        for (sum, (seen, _)) in all.iter_mut().zip(part) {
            *sum = Counts {
                games: sum.games + seen.games,
                total_count: sum.total_count + seen.total_count,
            };
        }
    });
    all
}

/// By column: whether one of its weights is too rare to estimate from a sample.
pub(super) fn rare_columns(model: &Model, seen: &[Counts]) -> Vec<bool> {
    const LEAST_TOTAL_COUNT: f64 = 1000.0;
    let is_rare =
        |&weight: &usize| seen[weight].games > 0 && seen[weight].total_count < LEAST_TOTAL_COUNT;
    model.columns.iter().map(|column| column.iter().any(is_rare)).collect()
}
