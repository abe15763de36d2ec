//! Pruning in the move loop. Nothing is pruned while a mate is in question.

use super::forward_pruning::has_non_pawn_material;
use super::move_loop::Candidate;
use super::node::Node;
use super::reductions::PLY;
use super::see::see_at_least;
use super::threats::Checks;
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
        let enough_moves = (settings.move_count_base
            + depth * depth * settings.move_count_percent / 100)
            >> u32::from(!node.is_improving);
        if number > enough_moves && settings.move_count_pruning && !best.is_mate() {
            return Some(best);
        }
        let left = (depth - self.base_reduction(depth, number) / PLY).max(0);
        let ceiling = self.futility_ceiling(node, left);
        let is_futile = ceiling <= alpha && self.allows_futility(node, left);
        is_futile.then_some(if best.is_mate() { ceiling } else { best })
    }

    /// The most that a quiet move should score, in a search of this many plies.
    #[inline(always)]
    fn futility_ceiling(&self, node: &Node<'_>, plies: i32) -> Score {
        let settings = &self.memory.settings;
        node.static_eval + settings.futility_base + settings.futility_margin * plies
    }

    #[inline(always)]
    fn allows_futility(&self, node: &Node<'_>, plies: i32) -> bool {
        self.memory.settings.futility_pruning && plies <= DEEPEST_FUTILITY && !node.board.in_check()
    }

    /// Whether history pruning, futility pruning by history, or SEE pruning skips a quiet move or a bad capture.
    #[inline(always)]
    pub(super) fn is_pruned(&self, node: &Node<'_>, candidate: &Candidate) -> bool {
        let (settings, depth) = (&self.memory.settings, node.query.depth);
        let (board, Candidate { tracked, history_score, best, .. }) = (node.board, *candidate);
        if best.is_mate() {
            return false;
        }
        let see_margin = if tracked.mv.is_noisy() {
            (settings.noisy_exchange_margin * depth + history_score / 64).max(0)
        } else {
            // The depth at which it would be searched.
            let left = (depth - self.usual_reduction(depth, candidate) / PLY).max(0);
            let has_bad_history = settings.history_pruning
                && left <= DEEPEST_HISTORY_PRUNING
                && history_score < -settings.history_pruning_margin * depth;
            let by_history = history_score * settings.futility_by_history / (1 << 14);
            let is_futile = self.futility_ceiling(node, left) + by_history <= node.query.alpha
                && settings.futility_by_history > 0
                && self.allows_futility(node, left);
            if has_bad_history || is_futile {
                return !settings.spare_checks
                    || !Checks::of(board).is_safe_check(board, tracked.mv);
            }
            settings.quiet_exchange_margin * left * left
        };
        tracked.is_risky()
            && settings.exchange_move_pruning
            && !board.is_castling(tracked.mv)
            && !see_at_least(board, tracked.mv, -see_margin)
    }
}
