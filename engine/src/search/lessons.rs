//! What the histories learn from a node.

use super::correction::Likeness;
use super::entry::Bound;
use super::history::Trace;
use super::moves::Best;
use super::node::Node;
use super::tree::Tree;
use crate::cpu::Cpu;

impl<C: Cpu> Tree<'_, C> {
    /// What a move gains by being best at this `depth`, or loses by failing.
    #[inline(always)]
    pub(super) fn bonus(&self, depth: i32) -> i32 {
        let per_ply = self.memory.settings.history_bonus;
        per_ply * depth.min(9) - per_ply / 3
    }

    /// Rewards the move that caused a cutoff, and punishes those that `failed` before it. Quiet
    /// moves are not blamed for coming before a capture.
    #[inline(always)]
    pub(super) fn learn_from_cutoff(&mut self, node: &Node<'_>, best: Trace, failed: &[Trace]) {
        let (context, bonus) =
            (self.stack.context(node.board, node.query.ply, 0), self.bonus(node.query.depth));
        let frame = &mut self.stack[node.query.ply];
        frame.cutoffs += 1;
        frame.killer = if best.step.is_noisy() { frame.killer } else { best.step };
        self.memory.history.reward(best, context, bonus);
        for &trace in failed {
            if !best.step.is_noisy() || trace.step.is_noisy() {
                self.memory.history.reward(trace, context, -bonus);
            }
        }
    }

    /// Rewards the opponent's quiet move for what it added to its static score.
    #[inline(always)]
    pub(super) fn learn_from_gain(&mut self, node: &Node<'_>) {
        let (parent, settings) = (self.stack.before(node.query.ply, 1), &self.memory.settings);
        if let Some(before) = parent.static_score
            && parent.played.is_quiet()
            && !node.board.in_check()
            && settings.gain_history
        {
            let gain = (-node.static_score - before).clamp(-100, 100);
            self.memory.history.reward_alone(parent.played, gain * settings.gain_bonus);
        }
    }

    #[inline(always)]
    pub(super) fn learn_from_result(
        &mut self,
        node: &Node<'_>,
        best: Best,
        bound: Bound,
        likeness: Likeness,
    ) {
        let (board, depth, ply) = (node.board, node.query.depth, node.query.ply);
        // No move was good enough, so the opponent's last one was.
        let last = self.stack.before(ply, 1).played;
        if bound == Bound::AtMost && last.is_quiet() && self.memory.settings.refutation_history {
            let is_surprise = node.query.expects_cutoff || best.score + 80 < node.static_score;
            let bonus = self.bonus(depth) * i32::from(is_surprise);
            self.memory.history.reward(last, self.stack.context(board, ply, 1), bonus);
        }

        // The static score cannot be blamed for missing a capture, nor by a bound on its own side.
        let error = best.score - node.static_score;
        let is_proof = if error > 0 { bound != Bound::AtMost } else { bound != Bound::AtLeast };
        if is_proof
            && self.memory.settings.correction_history
            && !board.in_check()
            && !best.score.is_mate()
            && !best.step.is_noisy()
        {
            self.memory.corrections.learn(likeness, error, depth);
        }
    }
}
