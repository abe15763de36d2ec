//! Check, singular and hindsight extensions.

use super::entry::Bound;
use super::node::Node;
use super::tree::{Outcome, Query, Tree};
use crate::board::{Board, BoardMove};
use crate::cpu::Cpu;
use crate::score::Score;

/// Beyond this depth, another ply for every move costs too much.
const DEEPEST_DEEPENING: i32 = 11;

impl<C: Cpu> Tree<'_, C> {
    #[inline(always)]
    pub(super) fn check_extension(&self, child: &Board, ply: usize) -> i32 {
        i32::from(self.memory.settings.check_extension && child.in_check() && self.has_room(ply))
    }

    /// The plies to add to the hash move if it is singular, or to take from it if it is not. If
    /// another move reaches beta too, that is a multi-cut, and `Err` has the node's score.
    #[inline(always)]
    pub(super) fn singular_extension(
        &mut self,
        node: &Node<'_>,
        mv: BoardMove,
    ) -> Outcome<Result<i32, Score>> {
        let (settings, Query { beta, depth, ply, .. }) = (&self.memory.settings, node.query);
        let Some(tt_entry) = node.tt_entry.filter(|tt_entry| {
            depth >= settings.singular_depth
                && mv == node.hash_move
                && settings.singular_extension
                && tt_entry.depth >= depth - 3
                && tt_entry.bound != Bound::Upper
                && !tt_entry.score.is_mate()
                && ply > 0
                && self.has_room(ply)
        }) else {
            return Ok(Ok(0));
        };
        let margin = settings.singular_margin
            + settings.singular_margin_on_best_line * i32::from(node.was_pv && !node.query.is_pv());
        let floor = tt_entry.score - depth * margin / 8;
        let (double_margin, triple_margin) =
            (settings.double_extension_margin, settings.triple_extension_margin);
        let query = Query { depth: (depth - 1) / 2, ..node.query.null_window_at(floor - 1) };
        let others = self.search_moves(Node { query, excluded: mv, ..*node })?.score;
        Ok(match () {
            () if others < floor => {
                let is_double = !node.query.is_pv() && others < floor - double_margin;
                let is_triple =
                    triple_margin > 0 && !mv.is_noisy() && others < floor - triple_margin;
                Ok(1 + i32::from(is_double) + i32::from(is_double && is_triple))
            }
            () if others >= beta && !others.is_mate() && !node.query.is_pv() => Err(others),
            () if tt_entry.score >= beta || node.query.is_cut_node => Ok(-2),
            () => Ok(0),
        })
    }

    /// One ply for the moves after a hash move that got a double `extension`. If they are searched
    /// at all, it has failed, and the node is in doubt.
    #[inline(always)]
    pub(super) fn singular_deepening(&self, node: &Node<'_>, extension: i32) -> i32 {
        i32::from(
            extension > 1
                && self.memory.settings.singular_deepening
                && node.query.depth <= DEEPEST_DEEPENING,
        )
    }

    /// One ply for a node that a much reduced move led to, if that move has raised the evaluation.
    #[inline(always)]
    pub(super) fn hindsight_extension(&self, node: &Node<'_>) -> i32 {
        let ply = node.query.ply;
        i32::from(
            self.stack.before(ply, 1).reduction >= 3
                && self.memory.settings.hindsight_extension
                && self.stack.last_gain(ply).is_some_and(|gain| gain > 0),
        )
    }

    /// A one-ply search stays one ply, and no line more than doubles its length.
    #[inline(always)]
    fn has_room(&self, ply: usize) -> bool {
        (ply as i32) < 2 * (self.root_depth - 1)
    }
}
