//! Pruning in the move loop. Nothing is pruned while a mate is in question.

use super::forward_pruning::has_non_pawn_material;
use super::move_loop::Candidate;
use super::node::Node;
use super::reductions::PLY;
use super::see::see_at_least;
use super::tree::{Query, Tree};
use crate::cpu::Cpu;
use crate::score::Score;

/// At greater depths than these, an evaluation or a history score says too little to prune by.
const DEEPEST_FUTILITY: i32 = 7;
const DEEPEST_HISTORY_PRUNING: i32 = 4;

impl Node<'_> {
    #[inline(always)]
    pub(super) fn allows_pruning(&self) -> bool {
        self.query.ply > 0 && !self.query.beta.is_mate() && has_non_pawn_material(self.board)
    }
}

impl<C: Cpu> Tree<'_, C> {
    /// Late move pruning and futility pruning. If they skip the quiet moves from this `number` on,
    /// this gives the score to assume for those. `best` is the best score so far.
    #[inline(always)]
    pub(super) fn prune_quiets(&self, node: &Node<'_>, number: i32, best: Score) -> Option<Score> {
        let (settings, Query { alpha, depth, .. }) = (&self.memory.settings, node.query);
        let enough_moves =
            (settings.move_count_base + depth * depth) >> u32::from(!node.is_improving);
        if number > enough_moves && settings.move_count_pruning && !best.is_mate() {
            return Some(best);
        }
        let left = (depth - self.base_reduction(depth, number) / PLY).max(0);
        let ceiling = node.static_eval + settings.futility_base + settings.futility_margin * left;
        let is_futile = ceiling <= alpha
            && settings.futility_pruning
            && left <= DEEPEST_FUTILITY
            && !node.board.in_check();
        is_futile.then_some(if best.is_mate() { ceiling } else { best })
    }

    /// Whether history pruning or SEE pruning skips a quiet move or a bad capture.
    #[inline(always)]
    pub(super) fn is_pruned(&self, node: &Node<'_>, candidate: &Candidate, best: Score) -> bool {
        let (settings, depth) = (&self.memory.settings, node.query.depth);
        let (board, Candidate { tracked, history_score, .. }) = (node.board, *candidate);
        if best.is_mate() {
            return false;
        }
        let see_margin = if tracked.mv.is_noisy() {
            (settings.noisy_exchange_margin * depth + history_score / 64).max(0)
        } else {
            // The depth at which it would be searched.
            let left = (depth - self.usual_reduction(depth, candidate) / PLY).max(0);
            if settings.history_pruning
                && left <= DEEPEST_HISTORY_PRUNING
                && history_score < -settings.history_pruning_margin * depth
            {
                return true;
            }
            settings.quiet_exchange_margin * left * left
        };
        tracked.is_risky()
            && settings.exchange_move_pruning
            && !board.is_castling(tracked.mv)
            && !see_at_least(board, tracked.mv, -see_margin)
    }
}
