//! Scores from other programs: what they may mean, and whether they mean what we took them to.

mod agreement;
mod audit;
mod conventions;
mod meaning;
mod timing;
mod unit;

pub(crate) use agreement::{Agreement, Disagreement};
pub(crate) use audit::{Aspect, Mismatch, Ply, ScoreAudit};
pub(crate) use conventions::{Conventions, ScoreOptions, Timing, Unit, View};
use counterweight::Score;
pub(crate) use timing::Shift;

/// From here on, programs mean a mate.
const LEAST_MATE: f64 = 30_000.0;

/// A score in a file, which gives no distance to mate that we could trust.
pub(crate) fn from_centipawns(centipawns: f64) -> Score {
    match centipawns {
        _ if centipawns.abs() < LEAST_MATE => Score::from_centipawns(centipawns.round() as i32),
        _ if centipawns > 0.0 => -Score::mated_at(1),
        _ => Score::mated_at(2),
    }
}

/// The score of the side to move if it mates in `moves`, or is mated if they are not positive.
pub(crate) fn mate_in_moves(moves: i64) -> Score {
    let plies = 2 * moves.unsigned_abs().min(500) as usize;
    if moves > 0 { -Score::mated_at(plies - 1) } else { Score::mated_at(plies) }
}

/// A score in which a mate is some large number less its plies, as in 9997, 32764 or 999997.
/// Cutechess-cli takes XBoard engines to count down from any multiple of a thousand.
pub(crate) fn counted_down(centipawns: i64) -> Score {
    let size = centipawns.unsigned_abs();
    let plies = match size {
        32_668..=32_767 => 32_767 - size,
        9901.. if size % 1000 > 900 => 1000 - size % 1000,
        _ => return from_centipawns(centipawns as f64),
    };
    let mated = Score::mated_at(plies as usize);
    if centipawns > 0 { -mated } else { mated }
}

fn add_counts(sums: &mut [u64], more: &[u64]) {
    sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
}

#[cfg(test)]
mod tests;
