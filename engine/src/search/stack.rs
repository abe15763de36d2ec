//! The search stack: what the nodes along the present line know of each other.

use std::ops::{Index, IndexMut};

use super::history::{Context, HistoryMove};
use crate::board::{Board, BoardMove};
use crate::chess::Piece;
use crate::score::{MAX_PLY, Score};

/// The stack is a ring, so that no index needs a test. Those before the root find blank frames.
const FRAMES: usize = 2 * MAX_PLY;

#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// There is none in check.
    pub(super) static_eval: Option<Score>,
    /// The move being searched from here.
    pub(super) played: HistoryMove,
    /// The last quiet move that caused a cutoff here, among the children of one node.
    pub(super) killer: BoardMove,
    /// How many of those children had a cutoff.
    pub(super) cutoffs: u32,
    /// The plies by which the move being searched is reduced.
    pub(super) reduction: i32,
}

impl Frame {
    const BLANK: Self = Self {
        static_eval: None,
        played: HistoryMove::NULL,
        killer: BoardMove::NONE,
        cutoffs: 0,
        reduction: 0,
    };
}

/// A frame for each ply.
pub(super) struct Stack([Frame; FRAMES]);

impl Default for Stack {
    fn default() -> Self {
        Self([Frame::BLANK; _])
    }
}

impl Stack {
    /// The frame `plies` above the one at `ply`.
    #[inline(always)]
    pub(super) fn before(&self, ply: usize, plies: usize) -> &Frame {
        &self[ply.wrapping_sub(plies)]
    }

    /// What the move to the node at `ply` added to its mover's static evaluation. That is unknown
    /// if either side was in check.
    #[inline(always)]
    pub(super) fn last_gain(&self, ply: usize) -> Option<i32> {
        Some(-self[ply].static_eval? - self.before(ply, 1).static_eval?)
    }

    /// The two moves that led to the node `plies` above the one at `ply`.
    #[inline(always)]
    pub(super) fn last_moves(&self, ply: usize, plies: usize) -> [BoardMove; 2] {
        [self.before(ply, plies + 1).played.mv, self.before(ply, plies + 2).played.mv]
    }

    /// The context of that node's moves, with the pawns of `board`.
    #[inline(always)]
    pub(super) fn context(&self, board: &Board, ply: usize, plies: usize) -> Context {
        Context { last: self.last_moves(ply, plies), pawns: board.pieces(Piece::Pawn) }
    }
}

impl Index<usize> for Stack {
    type Output = Frame;
    #[inline(always)]
    fn index(&self, ply: usize) -> &Frame {
        &self.0[ply % FRAMES]
    }
}

impl IndexMut<usize> for Stack {
    #[inline(always)]
    fn index_mut(&mut self, ply: usize) -> &mut Frame {
        &mut self.0[ply % FRAMES]
    }
}
