//! Forward pruning: cutting a node off before its move loop. PV nodes and checks are never pruned.

use super::history::HistoryMove;
use super::node::Node;
use super::tree::{Outcome, Query, Tree};
use crate::board::{Board, BoardMove};
use crate::chess::Piece;
use crate::cpu::Cpu;
use crate::score::Score;

/// At greater depths than these, a static evaluation says too little to prune by.
const DEEPEST_REVERSE_FUTILITY: i32 = 8;
const DEEPEST_RAZORING: i32 = 3;

impl<C: Cpu> Tree<'_, C> {
    #[inline(always)]
    pub(super) fn prune_forward(&mut self, node: &Node<'_>) -> Outcome<Option<Score>> {
        let (board, query, settings) = (node.board, node.query, &self.memory.settings);
        let Query { alpha, beta, depth, .. } = query;
        if query.is_pv() || board.in_check() || beta.is_mate() {
            return Ok(None);
        }
        let estimate = node
            .tt_entry
            .map_or(node.static_eval, |tt_entry| tt_entry.refine_eval(node.static_eval));

        // Step 5. Reverse futility pruning: the evaluation is far above beta.
        if settings.futility_pruning
            && depth <= DEEPEST_REVERSE_FUTILITY
            && estimate - self.reverse_futility_margin(node) >= beta
            && (!node.was_pv || settings.reverse_futility_on_best_line)
        {
            return Ok(Some(beta + (estimate - beta) * settings.reverse_futility_percent / 100));
        }

        // Step 6. Razoring: the evaluation is far below alpha, so try quiescence search alone.
        if settings.razoring
            && depth <= DEEPEST_RAZORING
            && estimate + settings.razoring_margin * depth < alpha
        {
            let score = self.quiesce(board, Query { depth: 0, may_extend: false, ..query })?;
            if score <= alpha {
                return Ok(Some(score));
            }
        }

        // Step 7. Null move pruning.
        self.try_null_move(node, estimate)
    }

    #[inline(always)]
    fn reverse_futility_margin(&self, node: &Node<'_>) -> i32 {
        let (settings, Query { depth, ply, .. }) = (&self.memory.settings, node.query);
        let is_worsening = self.stack.last_gain(ply).is_some_and(|gain| gain < 0);
        let per_ply = settings.reverse_futility_margin;
        let margin = (per_ply * (depth - i32::from(node.is_improving))).max(per_ply / 4);
        (margin + settings.worsening_margin * if is_worsening { -1 } else { 1 }).max(per_ply / 4)
    }

    /// A score of at least beta, if even passing reaches it.
    #[inline(always)]
    fn try_null_move(&mut self, node: &Node<'_>, estimate: Score) -> Outcome<Option<Score>> {
        let (board, query, settings) = (node.board, node.query, &self.memory.settings);
        let Query { beta, depth, ply, .. } = query;
        if settings.null_move
            && depth >= 3
            && (query.is_cut_node || settings.null_move_at_all_nodes)
            && estimate >= beta
            && node.static_eval - settings.null_move_margin >= beta
            && self.stack.before(ply, 1).played.mv != BoardMove::NONE
            && has_non_pawn_material(board)
        {
            self.memory.table.prefetch_after(board, BoardMove::NONE, depth - 4);
            let lead = ((estimate - beta) / settings.null_move_lead).min(3);
            let reduction = settings.null_move_reduction + depth / settings.null_move_depth_step;
            let depth = depth - 1 - reduction - lead;
            let passed = board.after_null_move();
            self.enter(&passed, ply, HistoryMove::NULL)?;
            let score = -self.search(&passed, query.reply(depth).with_cut_node(false))?;
            self.leave();
            if score >= beta {
                // A mate that needed a null move is no mate.
                return Ok(Some(if score.is_mate() { beta } else { score }));
            }
        }
        Ok(None)
    }
}

/// With only pawns left, zugzwang is common, so neither null move nor move pruning is safe.
#[inline(always)]
pub(super) fn has_non_pawn_material(board: &Board) -> bool {
    let own = board.colors(board.side_to_move());
    !own.is_subset(board.pieces(Piece::Pawn) | board.pieces(Piece::King))
}
