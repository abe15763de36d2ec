//! How often each weight's feature occurs in the data.

use super::data::{Chunk, in_order, shares};
use super::{Model, Settings};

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
        let mut totals = vec![[0.0; 2]; model.columns.len()];
        // With the last game that showed each weight.
        let mut games = vec![(0, u32::MAX); model.weights.len()];
        for (game, row, features) in chunk.open().positions_by_game() {
            let (shares, game) = (shares(row, features), game as u32);
            let is_shown = shares.map(|share| share > 0.0);
            features.for_each_count(|column, count| {
                let (total, size) = (&mut totals[column], count.abs());
                *total = [total[0] + shares[0] * size, total[1] + shares[1] * size];
                for (&weight, is_shown) in model.columns[column].iter().zip(is_shown) {
                    if is_shown {
                        let (count, last) = &mut games[weight];
                        *count += u32::from(std::mem::replace(last, game) != game);
                    }
                }
            });
        }
        (totals, games)
    };
    let mut all = vec![Counts::default(); model.weights.len()];
    in_order(chunks, of_chunk, |(totals, games)| {
        for (&weight, total) in model.columns.as_flattened().iter().zip(totals.as_flattened()) {
            all[weight].total_count += total;
        }
        all.iter_mut().zip(games).for_each(|(sum, (games, _))| sum.games += u64::from(games));
    });
    all
}

/// By column: the longest stride that leaves enough of its weights in a sample. One below the
/// recipe's shortest becomes 1.
pub(super) fn longest_strides(model: &Model, seen: &[Counts], settings: &Settings) -> Vec<u8> {
    const LEAST_IN_SAMPLE: f64 = 125.0;
    // Large counts in a few positions must not pass for small ones in many.
    let positions = |it: Counts| match settings.is_any_size {
        true => it.total_count.min(it.games as f64),
        false => it.total_count,
    };
    let stride = |&weight: &usize| match (positions(seen[weight]) / LEAST_IN_SAMPLE) as u8 {
        _ if seen[weight].games == 0 => u8::MAX,
        stride if stride < settings.recipe.shortest_stride => 1,
        stride => stride,
    };
    model.columns.iter().map(|[opening, ending]| stride(opening).min(stride(ending))).collect()
}
