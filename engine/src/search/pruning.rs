//! The selective search: which nodes and moves deserve less effort, or none.

use super::Settings;
use super::budget::Spent;
use super::history::MOST_MERIT;
use super::tree::{Query, Tree};
use crate::Score;
use crate::chess::{Move, Piece, Position};
use crate::cpu::Cpu;

/// Further from the horizon than this, a static score says too little to prune by.
const DEEPEST_FUTILITY: i32 = 6;

/// Late move reductions in plies, by depth and by the number of moves already tried.
pub(super) struct Reductions(Box<[[u8; 64]; 32]>);

impl Reductions {
    /// About `0.75 + ln(depth) * ln(tried) / 2.25`, in integers so that no platform differs.
    pub(super) fn new(settings: &Settings) -> Self {
        let log2_in_sixteenths = |n: usize| (n.max(1) as u128).pow(16).ilog2() as i32;
        let percent = if settings.late_move_reductions { settings.late_move_percent } else { 0 };
        Self(Box::new(std::array::from_fn(|depth| {
            std::array::from_fn(|tried| {
                let product = log2_in_sixteenths(depth) * log2_in_sixteenths(tried);
                ((900 + product) * percent / (1200 * 100)) as u8
            })
        })))
    }
}

impl<C: Cpu> Tree<'_, C> {
    /// Whether the static score is so high that no move needs trying.
    #[inline(always)]
    pub(super) fn is_far_above_beta(
        &self,
        position: &Position,
        query: Query,
        static_score: Score,
    ) -> bool {
        let settings = &self.memory.settings;
        settings.futility_pruning
            && query.depth <= DEEPEST_FUTILITY
            && static_score - settings.reverse_futility_margin * query.depth >= query.beta
            && may_cut_unseen(position, query)
    }

    /// A score of at least beta, if even passing reaches it.
    #[inline(always)]
    pub(super) fn try_null_move(
        &mut self,
        position: &Position,
        query: Query,
        static_score: Score,
    ) -> Result<Option<Score>, Spent> {
        let Query { beta, depth, .. } = query;
        let settings = &self.memory.settings;
        // The reply to a pass stands below its own beta, so two passes never follow each other.
        if settings.null_move
            && depth >= 3
            && static_score >= beta
            && may_cut_unseen(position, query)
            && has_pieces(position)
            && let Some(passed) = position.after_pass()
        {
            let reduction = settings.null_move_reduction + depth / 4;
            self.enter(&passed)?;
            let score = -self.search(&passed, query.reply(depth - 1 - reduction))?;
            self.leave();
            if score >= beta {
                // A mate that needed a pass is no mate.
                return Ok(Some(if score.is_mate() { beta } else { score }));
            }
        }
        Ok(None)
    }

    /// Whether no quiet move can be expected to reach alpha. `best` is the best score so far.
    #[inline(always)]
    pub(super) fn are_quiets_futile(
        &self,
        position: &Position,
        query: Query,
        static_score: Score,
        best: Score,
    ) -> bool {
        let settings = &self.memory.settings;
        settings.futility_pruning
            && query.depth <= DEEPEST_FUTILITY
            && static_score + settings.futility_margin * (query.depth + 1) <= query.alpha
            && query.ply > 0
            && !position.in_check()
            && !best.is_mate()
            && !query.alpha.is_mate()
    }

    /// The plies by which to reduce the quiet move `mv`, after `tried` others.
    #[inline(always)]
    pub(super) fn reduction(
        &self,
        position: &Position,
        query: Query,
        mv: Move,
        tried: usize,
    ) -> i32 {
        if query.depth < 3 || tried < 2 || !self.memory.settings.late_move_reductions {
            return 0;
        }
        let usual = self.memory.reductions.0[(query.depth as usize).min(31)][tried.min(63)];
        let merit = self.memory.history.merit(position.side_to_move(), mv) / (MOST_MERIT / 2);
        (i32::from(usual) - i32::from(query.is_principal()) - merit).max(0)
    }
}

/// With only pawns left, having to move is often what loses, so a pass proves nothing.
#[inline(always)]
fn has_pieces(position: &Position) -> bool {
    let board = position.board();
    let own = board.colors(position.side_to_move());
    !own.is_subset(board.pieces(Piece::Pawn) | board.pieces(Piece::King))
}

/// Whether a node may be cut off without a look at its moves.
#[inline(always)]
fn may_cut_unseen(position: &Position, query: Query) -> bool {
    !query.is_principal() && !position.in_check() && !query.beta.is_mate()
}
