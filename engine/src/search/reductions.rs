//! Late move reductions and internal iterative reductions.

use super::move_loop::Candidate;
use super::node::Node;
use super::tree::Tree;
use crate::board::{Board, BoardMove};
use crate::chess::Piece;
use crate::chess::geometry::distance;
use crate::cpu::Cpu;
use crate::settings::Settings;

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
                ((12 * settings.late_move_base + product) * settings.late_move_percent / 1200)
                    as i16
            })
        })))
    }
}

impl<C: Cpu> Tree<'_, C> {
    /// In parts of a ply.
    #[inline(always)]
    pub(super) fn base_reduction(&self, depth: i32, number: i32) -> i32 {
        self.memory.reductions.0[(depth as usize).min(31)][(number as usize).min(63)].into()
    }

    /// The reduction that a move's place and history call for, in parts of a ply.
    #[inline(always)]
    pub(super) fn usual_reduction(&self, depth: i32, candidate: &Candidate) -> i32 {
        let base = self.base_reduction(depth, candidate.number);
        let (settings, is_noisy) = (&self.memory.settings, candidate.tracked.mv.is_noisy());
        let base = if is_noisy { base * 3 / 4 - PLY / 2 } else { base };
        let by_history = settings.reduction_by_history
            + settings.reduction_by_capture_history * i32::from(is_noisy);
        base - candidate.history_score * by_history / (1 << 14)
    }

    /// The plies by which to reduce the move that led to `child`.
    #[inline(always)]
    pub(super) fn reduction(&self, node: &Node<'_>, candidate: &Candidate, child: &Board) -> i32 {
        let (settings, query) = (&self.memory.settings, node.query);
        let spares_second = query.ply == 0 || !settings.second_move_reduction && !query.is_cut_node;
        if !settings.late_move_reductions || spares_second && candidate.number == 2 {
            return 0;
        }
        let when = |holds: bool, parts: i32| i32::from(holds) * parts;
        let parts = self.usual_reduction(query.depth, candidate)
            + when(query.is_cut_node, settings.reduction_at_cut_nodes)
            + when(!node.is_improving, settings.reduction_unless_improving)
            + when(
                node.hash_move.is_noisy() && !candidate.tracked.mv.is_noisy(),
                settings.reduction_after_capture,
            )
            + when(self.stack[query.ply + 1].cutoffs > 2, settings.reduction_after_cutoffs)
            + when(
                node.was_pv && node.tt_entry.is_some_and(|it| it.score <= query.alpha),
                settings.reduction_after_fail_low,
            )
            + when(node.board.in_check(), settings.reduction_in_check)
            - when(node.was_pv, settings.relief_on_best_line)
            - when(query.is_pv(), settings.relief_at_pv_nodes)
            - when(child.in_check(), settings.relief_for_checks)
            - when(joins_attack(node.board, candidate.tracked.mv), settings.relief_near_king);
        (parts / PLY).max(0)
    }

    /// Internal iterative reduction: a node without a hash move is probably unimportant.
    #[inline(always)]
    pub(super) fn internal_reduction(&self, node: &Node<'_>) -> i32 {
        let query = node.query;
        i32::from(
            self.memory.settings.internal_reductions
                && query.depth >= self.memory.settings.internal_reduction_depth
                && query.ply > 0
                && (query.is_cut_node
                    || query.is_pv()
                    || self.memory.settings.internal_reductions_at_all_nodes)
                && node.tt_entry.is_none_or(|tt_entry| tt_entry.packed_move == 0),
        )
    }
}

/// Whether `mv` ends within two squares of the enemy king, and its side has a queen.
#[inline(always)]
fn joins_attack(board: &Board, mv: BoardMove) -> bool {
    let side = board.side_to_move();
    (distance(board.king(!side), mv.to()) <= 2)
        & !board.colored_pieces(side, Piece::Queen).is_empty()
}
