//! What the nodes along the present line know of each other.

use std::ops::{Index, IndexMut};

use super::history::{Context, Trace};
use crate::board::{Board, Step};
use crate::chess::Piece;
use crate::score::{MAX_PLY, Score};

/// The stack is a ring, so that no index needs a test. Those before the root find blank frames.
const FRAMES: usize = 2 * MAX_PLY;

#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// There is none in check.
    pub(super) static_score: Option<Score>,
    /// The move being searched from here.
    pub(super) played: Trace,
    /// The last quiet move that caused a cutoff here, among the children of one node.
    pub(super) killer: Step,
    /// How many of those children had a cutoff.
    pub(super) cutoffs: u32,
}

impl Frame {
    const BLANK: Self =
        Self { static_score: None, played: Trace::PASS, killer: Step::NONE, cutoffs: 0 };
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

    /// The two moves that led to the node `plies` above the one at `ply`.
    #[inline(always)]
    pub(super) fn last_moves(&self, ply: usize, plies: usize) -> [Step; 2] {
        [self.before(ply, plies + 1).played.step, self.before(ply, plies + 2).played.step]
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
