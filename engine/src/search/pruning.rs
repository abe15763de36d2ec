//! Which moves are not worth a search. Nothing is pruned while a mate is in question.

use super::depth::PLY;
use super::exchange::wins_at_least;
use super::moves::Candidate;
use super::node::Node;
use super::shortcuts::has_pieces;
use super::tree::{Query, Tree};
use crate::cpu::Cpu;
use crate::score::Score;

/// Further from the horizon than these, a static score or a history says too little to prune by.
const DEEPEST_FUTILITY: i32 = 7;
const DEEPEST_HISTORY_PRUNING: i32 = 4;

impl Node<'_> {
    #[inline(always)]
    pub(super) fn allows_pruning(&self) -> bool {
        self.query.ply > 0 && !self.query.beta.is_mate() && has_pieces(self.board)
    }
}

impl<C: Cpu> Tree<'_, C> {
    /// The most that quiet moves from this `number` on are thought to score, if that is too little
    /// to try them. `best` is the best score so far.
    #[inline(always)]
    pub(super) fn ceiling_of_quiets(
        &self,
        node: &Node<'_>,
        number: i32,
        best: Score,
    ) -> Option<Score> {
        let (settings, Query { alpha, depth, .. }) = (&self.memory.settings, node.query);
        let enough_moves =
            (settings.move_count_base + depth * depth) >> u32::from(!node.is_improving);
        if number > enough_moves && settings.move_count_pruning && !best.is_mate() {
            return Some(best);
        }
        let left = (depth - self.reduction_by_place(depth, number) / PLY).max(0);
        let ceiling = node.static_score + settings.futility_base + settings.futility_margin * left;
        let is_futile = ceiling <= alpha
            && settings.futility_pruning
            && left <= DEEPEST_FUTILITY
            && !node.board.in_check();
        is_futile.then_some(if best.is_mate() { ceiling } else { best })
    }

    /// Whether a quiet move, or a capture that may lose material, can be skipped.
    #[inline(always)]
    pub(super) fn is_hopeless(&self, node: &Node<'_>, candidate: &Candidate, best: Score) -> bool {
        let (settings, depth) = (&self.memory.settings, node.query.depth);
        let (board, Candidate { trace, merit, .. }) = (node.board, *candidate);
        if best.is_mate() {
            return false;
        }
        let bearable_loss = if trace.step.is_noisy() {
            (settings.noisy_exchange_margin * depth + merit / 64).max(0)
        } else {
            // The depth at which it would be searched.
            let left = (depth - self.usual_reduction(depth, candidate) / PLY).max(0);
            if settings.history_pruning
                && left <= DEEPEST_HISTORY_PRUNING
                && merit < -settings.history_pruning_margin * depth
            {
                return true;
            }
            settings.quiet_exchange_margin * left * left
        };
        trace.is_risky()
            && settings.exchange_move_pruning
            && !board.is_castling(trace.step)
            && !wins_at_least(board, trace.step, -bearable_loss)
    }
}
