//! The positions on which a signature counts terms.

use super::hash::Hash;
use super::probe::{Probe, position};
use crate::chess::Position;

const GAMES_FROM_EACH_START: usize = 6;
const LONGEST_GAME: usize = 120;

/// Every position of random games from the probe's starts.
pub(super) fn of(probe: &Probe) -> Vec<Position> {
    let mut positions = Vec::new();
    for fen in &probe.starts {
        let (start, mut random) = (position(fen), Hash::of(fen));
        for _ in 0..GAMES_FROM_EACH_START {
            let game = std::iter::successors(Some(start.clone()), |it| next(it, &mut random));
            positions.extend(game.take(LONGEST_GAME));
        }
    }
    positions
}

fn next(position: &Position, random: &mut Hash) -> Option<Position> {
    let mut moves = position.legal_moves();
    // Sorted, so that the move generator's order does not matter.
    moves.sort_unstable_by_key(|mv| (mv.from, mv.to, mv.promotion));
    let goes_on = !moves.is_empty() && !position.has_insufficient_material();
    goes_on.then(|| position.after(moves[random.below(moves.len())]))
}
