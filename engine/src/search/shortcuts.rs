//! Ways to settle a node without searching its moves in full.

use super::history::Trace;
use super::node::Node;
use super::tree::{Outcome, Query, Tree};
use crate::board::{Board, Step};
use crate::chess::Piece;
use crate::cpu::Cpu;
use crate::score::Score;

/// Further from the horizon than these, a static score says too little to cut by.
const DEEPEST_REVERSE_FUTILITY: i32 = 8;
const DEEPEST_RAZORING: i32 = 3;
/// A pass is searched a ply less for each this many centipawns above beta, up to three.
const LEAD_PER_PLY: i32 = 140;

impl<C: Cpu> Tree<'_, C> {
    #[inline(always)]
    pub(super) fn try_shortcuts(&mut self, node: &Node<'_>) -> Outcome<Option<Score>> {
        let (board, query, settings) = (node.board, node.query, &self.memory.settings);
        let Query { alpha, beta, depth, .. } = query;
        if query.is_principal() || board.in_check() || beta.is_mate() {
            return Ok(None);
        }
        let estimate =
            node.known.map_or(node.static_score, |known| known.refine(node.static_score));

        let per_ply = settings.reverse_futility_margin;
        let margin = (per_ply * (depth - i32::from(node.is_improving))).max(per_ply / 4);
        if settings.futility_pruning
            && depth <= DEEPEST_REVERSE_FUTILITY
            && estimate - margin >= beta
        {
            return Ok(Some(beta + (estimate - beta) / 2));
        }

        if settings.razoring
            && depth <= DEEPEST_RAZORING
            && estimate + settings.razoring_margin * depth < alpha
        {
            let score = self.quiesce(board, Query { depth: 0, may_extend: false, ..query })?;
            if score <= alpha {
                return Ok(Some(score));
            }
        }

        self.try_null_move(node, estimate)
    }

    /// A score of at least beta, if even passing reaches it.
    #[inline(always)]
    fn try_null_move(&mut self, node: &Node<'_>, estimate: Score) -> Outcome<Option<Score>> {
        let (board, query, settings) = (node.board, node.query, &self.memory.settings);
        let Query { beta, depth, ply, .. } = query;
        if settings.null_move
            && depth >= 3
            && estimate.min(node.static_score + 30) >= beta
            && self.stack.before(ply, 1).played.step != Step::NONE
            && has_pieces(board)
        {
            self.memory.table.prefetch_after(board, Step::NONE, depth - 4);
            let lead = ((estimate - beta) / LEAD_PER_PLY).min(3);
            let depth = depth - 1 - settings.null_move_reduction - depth / 3 - lead;
            let passed = board.after_pass();
            self.enter(&passed, ply, Trace::PASS)?;
            let score = -self.search(&passed, query.reply(depth).expecting_cutoff(false))?;
            self.leave();
            if score >= beta {
                // A mate that needed a pass is no mate.
                return Ok(Some(if score.is_mate() { beta } else { score }));
            }
        }
        Ok(None)
    }
}

/// With only pawns left, having to move is often what loses, so no move can be passed over.
#[inline(always)]
pub(super) fn has_pieces(board: &Board) -> bool {
    let own = board.colors(board.side_to_move());
    !own.is_subset(board.pieces(Piece::Pawn) | board.pieces(Piece::King))
}
