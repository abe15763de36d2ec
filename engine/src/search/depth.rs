//! Which nodes and moves deserve more depth, and which less.

use super::Settings;
use super::entry::Bound;
use super::moves::Candidate;
use super::node::Node;
use super::tree::{Outcome, Query, Tree};
use crate::board::{Board, Step};
use crate::cpu::Cpu;
use crate::score::Score;

/// Reductions are summed in these parts of a ply.
pub(super) const PLY: i32 = 100;

/// Late move reductions, by depth and by the move's place in the order.
pub(super) struct Reductions(Box<[[i16; 64]; 32]>);

impl Reductions {
    /// About `0.75 + ln(depth) * ln(number) / 2.25`, in integers so that no platform differs.
    pub(super) fn new(settings: &Settings) -> Self {
        let log2_in_sixteenths: [i32; 64] =
            std::array::from_fn(|n| (n.max(1) as u128).pow(16).ilog2() as i32);
        Self(Box::new(std::array::from_fn(|depth| {
            std::array::from_fn(|number| {
                let product = log2_in_sixteenths[depth] * log2_in_sixteenths[number];
                ((900 + product) * settings.late_move_percent / 1200) as i16
            })
        })))
    }
}

impl<C: Cpu> Tree<'_, C> {
    /// In parts of a ply.
    #[inline(always)]
    pub(super) fn reduction_by_place(&self, depth: i32, number: i32) -> i32 {
        self.memory.reductions.0[(depth as usize).min(31)][(number as usize).min(63)].into()
    }

    /// The reduction that a move's place and history call for, in parts of a ply.
    #[inline(always)]
    pub(super) fn usual_reduction(&self, depth: i32, candidate: &Candidate) -> i32 {
        let by_place = self.reduction_by_place(depth, candidate.number);
        let by_place =
            if candidate.trace.step.is_noisy() { by_place * 3 / 4 - PLY / 2 } else { by_place };
        by_place - candidate.merit * self.memory.settings.reduction_by_history / (1 << 14)
    }

    /// The plies by which to reduce the move that led to `child`.
    #[inline(always)]
    pub(super) fn reduction(&self, node: &Node<'_>, candidate: &Candidate, child: &Board) -> i32 {
        let (settings, query) = (&self.memory.settings, node.query);
        if !settings.late_move_reductions || query.ply == 0 && candidate.number == 2 {
            return 0;
        }
        let when = |holds: bool, parts: i32| i32::from(holds) * parts;
        let parts = self.usual_reduction(query.depth, candidate)
            + when(query.expects_cutoff, settings.reduction_at_cut_nodes)
            + when(!node.is_improving, settings.reduction_unless_improving)
            + when(
                node.remembered.is_noisy() && !candidate.trace.step.is_noisy(),
                settings.reduction_after_capture,
            )
            + when(self.stack[query.ply + 1].cutoffs > 2, settings.reduction_after_cutoffs)
            - when(node.was_principal, settings.relief_on_best_line)
            - when(child.in_check(), settings.relief_for_checks);
        (parts / PLY).max(0)
    }

    /// A node that the table has no move for was not important before, and is probably not now.
    #[inline(always)]
    pub(super) fn internal_reduction(&self, node: &Node<'_>) -> i32 {
        let query = node.query;
        i32::from(
            self.memory.settings.internal_reductions
                && query.depth >= self.memory.settings.internal_reduction_depth
                && query.ply > 0
                && node.known.is_none_or(|known| known.packed_move == 0),
        )
    }

    #[inline(always)]
    pub(super) fn check_extension(&self, child: &Board, ply: usize) -> i32 {
        i32::from(self.memory.settings.check_extension && child.in_check() && self.has_room(ply))
    }

    /// The plies to add for the table's move, if no other comes near it. If another reaches beta
    /// too, the node is as good as cut off, and `Err` has its score.
    #[inline(always)]
    pub(super) fn singular_extension(
        &mut self,
        node: &Node<'_>,
        step: Step,
    ) -> Outcome<Result<i32, Score>> {
        let (settings, Query { beta, depth, ply, .. }) = (&self.memory.settings, node.query);
        let Some(known) = node.known.filter(|known| {
            depth >= settings.singular_depth
                && step == node.remembered
                && settings.singular_extension
                && known.depth >= depth - 3
                && known.bound != Bound::AtMost
                && !known.score.is_mate()
                && ply > 0
                && self.has_room(ply)
        }) else {
            return Ok(Ok(0));
        };
        let (floor, double_margin) =
            (known.score - depth * settings.singular_margin / 8, settings.double_extension_margin);
        let query = Query { depth: (depth - 1) / 2, ..node.query.above(floor - 1) };
        let others = self.search_moves(&mut Node { query, excluded: step, ..*node })?.score;
        Ok(match () {
            () if others < floor => {
                Ok(1 + i32::from(!node.query.is_principal() && others < floor - double_margin))
            }
            () if others >= beta && !others.is_mate() && !node.query.is_principal() => Err(others),
            () if known.score >= beta || node.query.expects_cutoff => Ok(-2),
            () => Ok(0),
        })
    }

    /// A one-ply search stays one ply, and no line more than doubles its length.
    #[inline(always)]
    fn has_room(&self, ply: usize) -> bool {
        (ply as i32) < 2 * (self.root_depth - 1)
    }
}
