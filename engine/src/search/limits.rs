use std::time::Duration;

use super::Clock;
use crate::chess::Move;

/// When a search must end: at the first of these that it reaches. The default has no limit.
///
/// The first ply is always searched in full, so that there is a move to play.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Moves made.
    pub nodes: Option<u64>,
    /// Moves made on average over a game, spent like a clock: a search usually ends with an
    /// iteration, and takes more when its best move is in doubt.
    pub soft_nodes: Option<u64>,
    /// Plies.
    pub depth: Option<u32>,
    /// The time for this move.
    pub move_time: Option<Duration>,
    /// The mover's clock, of which the search chooses a share.
    pub clock: Option<Clock>,
    /// Ends the search once it has a mate in this many moves.
    pub mate_in: Option<u32>,
    /// If any, the only moves to choose from.
    pub root_moves: Vec<Move>,
}

impl Limits {
    /// These limits, with `nodes`.
    #[must_use]
    pub fn with_nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// These limits, with `depth`.
    #[must_use]
    pub fn with_depth(self, depth: u32) -> Self {
        Self { depth: Some(depth), ..self }
    }
}
