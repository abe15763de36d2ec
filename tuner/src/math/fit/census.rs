//! How often the data shows each weight.

use super::Model;
use super::data::{Chunk, in_order, shares};

#[derive(Clone, Copy, Default)]
pub(super) struct Sightings {
    /// The games in which it changes an evaluation. A position outside any game counts as one.
    pub(super) games: u64,
    /// Its counts, without their signs and tapered, summed over all positions.
    pub(super) mass: f64,
}

/// The sightings of each of the model's weights.
pub(super) fn take(model: &Model, chunks: &[Chunk]) -> Vec<Sightings> {
    let blank = vec![Sightings::default(); model.weights.len()];
    let of_chunk = |chunk: &Chunk| {
        let (mut seen, mut last_game) = (blank.clone(), vec![usize::MAX; blank.len()]);
        let mut positions = chunk.positions();
        for (game, length) in chunk.game_lengths().into_iter().enumerate() {
            for (row, features) in positions.by_ref().take(length) {
                for (phase, share) in shares(row).into_iter().enumerate().filter(|it| it.1 > 0.0) {
                    for feature in features {
                        let weight = model.columns[usize::from(feature.column)][phase];
                        seen[weight].mass += share * f64::from(feature.count.unsigned_abs());
                        seen[weight].games += u64::from(last_game[weight] != game);
                        last_game[weight] = game;
                    }
                }
            }
        }
        seen
    };
    let mut all = blank.clone();
    in_order(chunks, of_chunk, |part| {
        for (sum, seen) in all.iter_mut().zip(part) {
            *sum = Sightings { games: sum.games + seen.games, mass: sum.mass + seen.mass };
        }
    });
    all
}

/// By column: whether one of its weights is seen so little that a sample might misjudge it.
pub(super) fn rare_columns(model: &Model, seen: &[Sightings]) -> Vec<bool> {
    const LEAST_MASS: f64 = 1000.0;
    let is_rare = |&weight: &usize| seen[weight].games > 0 && seen[weight].mass < LEAST_MASS;
    model.columns.iter().map(|column| column.iter().any(is_rare)).collect()
}
