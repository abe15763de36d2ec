//! When the history tables are updated, and by how much.

use super::correction::CorrectionKeys;
use super::entry::Bound;
use super::history::HistoryMove;
use super::move_loop::Best;
use super::node::Node;
use super::tree::Tree;
use crate::cpu::Cpu;

impl<C: Cpu> Tree<'_, C> {
    /// The history bonus for a cutoff at this `depth`, and the malus for failing to cause one.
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
        let (context, bonus) =
            (self.stack.context(node.board, node.query.ply, 0), self.bonus(node.query.depth));
        let frame = &mut self.stack[node.query.ply];
        frame.cutoffs += 1;
        frame.killer = if best.mv.is_noisy() { frame.killer } else { best.mv };
        self.memory.history.update(best, context, bonus);
        for &tracked in failed {
            if !best.mv.is_noisy() || tracked.mv.is_noisy() {
                self.memory.history.update(tracked, context, -bonus);
            }
        }
    }

    /// Rewards the opponent's quiet move for what it added to its static evaluation.
    #[inline(always)]
    pub(super) fn update_gain_history(&mut self, node: &Node<'_>) {
        let (parent, settings) = (self.stack.before(node.query.ply, 1), &self.memory.settings);
        if let Some(before) = parent.static_eval
            && parent.played.is_quiet()
            && !node.board.in_check()
            && settings.gain_history
        {
            let gain = (-node.static_eval - before).clamp(-100, 100);
            self.memory.history.update_butterfly(parent.played, gain * settings.gain_bonus);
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
            let bonus = self.bonus(depth) * i32::from(is_surprise);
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
            self.memory.corrections.update(keys, error, depth);
        }
    }
}
