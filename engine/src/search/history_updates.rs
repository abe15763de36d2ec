//! When the history tables are updated, and by how much.

use super::correction::CorrectionKeys;
use super::entry::Bound;
use super::history::{HistoryMove, MAX_HISTORY};
use super::move_loop::Best;
use super::node::Node;
use super::tree::{Query, Tree};
use crate::board::BoardMove;
use crate::cpu::Cpu;
use crate::score::Score;

impl<C: Cpu> Tree<'_, C> {
    /// The history bonus for a cutoff at this `depth`.
    #[inline(always)]
    pub(super) fn bonus(&self, depth: i32) -> i32 {
        let per_ply = self.memory.settings.history_bonus;
        per_ply * depth.min(9) - per_ply / 3
    }

    /// Rewards the move that caused a cutoff, and punishes those that `failed` before it. Quiet
    /// moves get no malus when a capture causes the cutoff.
    #[inline(always)]
    pub(super) fn update_after_cutoff(
        &mut self,
        node: &Node<'_>,
        best: HistoryMove,
        failed: &[HistoryMove],
    ) {
        let (settings, query) = (&self.memory.settings, node.query);
        let is_surprise =
            settings.surprise_history && !node.board.in_check() && node.static_eval <= query.alpha;
        let bonus = self.bonus(query.depth + i32::from(is_surprise));
        let malus = (bonus * settings.history_malus_percent / 100).min(MAX_HISTORY);
        let context = self.stack.context(node.board, query.ply, 0);
        let frame = &mut self.stack[node.query.ply];
        frame.cutoffs += 1;
        frame.killer =
            if best.mv.is_noisy() || !settings.killer_moves { frame.killer } else { best.mv };
        self.memory.history.update(best, context, bonus);
        for &tracked in failed {
            if !best.mv.is_noisy() || tracked.mv.is_noisy() {
                self.memory.history.update(tracked, context, -malus);
            }
        }
    }

    /// A reduced quiet move beat alpha, and has now been searched at full depth.
    #[inline(always)]
    pub(super) fn update_after_research(&mut self, node: &Node<'_>, mv: BoardMove, score: Score) {
        let Query { alpha, beta, depth, ply, .. } = node.query;
        if self.memory.settings.research_history && !mv.is_noisy() {
            let bonus = self.bonus(depth) * (i32::from(score >= beta) - i32::from(score <= alpha));
            self.memory.history.update_continuations(
                mv,
                self.stack.context(node.board, ply, 0),
                bonus,
            );
        }
    }

    /// Rewards the opponent's quiet move for what it added to its static evaluation.
    #[inline(always)]
    pub(super) fn update_gain_history(&mut self, node: &Node<'_>) {
        let (ply, settings) = (node.query.ply, &self.memory.settings);
        let last = self.stack.before(ply, 1).played;
        if let Some(gain) = self.stack.last_gain(ply)
            && last.is_quiet()
            && settings.gain_history
        {
            self.memory.history.update_butterfly(last, gain.clamp(-100, 100) * settings.gain_bonus);
        }
    }

    #[inline(always)]
    pub(super) fn update_after_search(
        &mut self,
        node: &Node<'_>,
        best: Best,
        bound: Bound,
        keys: CorrectionKeys,
    ) {
        let (board, depth, ply) = (node.board, node.query.depth, node.query.ply);
        // A fail low shows that the opponent's last move was good.
        let last = self.stack.before(ply, 1).played;
        if bound == Bound::Upper && last.is_quiet() && self.memory.settings.refutation_history {
            let is_surprise = node.query.is_cut_node || best.score + 80 < node.static_eval;
            let percent = self.memory.settings.refutation_percent * i32::from(is_surprise);
            let bonus = self.bonus(depth) * percent / 100;
            self.memory.history.update(last, self.stack.context(board, ply, 1), bonus);
        }

        // Correction history ignores captures, and bounds that the evaluation already satisfies.
        let error = best.score - node.static_eval;
        let is_proof = if error > 0 { bound != Bound::Upper } else { bound != Bound::Lower };
        if is_proof
            && self.memory.settings.correction_history
            && !board.in_check()
            && !best.score.is_mate()
            && !best.mv.is_noisy()
        {
            self.memory.corrections.update(keys, error, depth, &self.memory.settings);
        }
    }
}
