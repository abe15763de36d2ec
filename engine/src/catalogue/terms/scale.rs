//! How hard a lead is to turn into a win. Only the leading side's terms count, and their sum
//! shrinks or swells the whole score.

use super::{Army, QUEENSIDE, Tally};
use crate::chess::BitBoard;

/// At most three own pawns, by their number: each trade brings the draw nearer.
#[inline(always)]
pub(in crate::catalogue) fn few_pawns(own: &Army, _: &Army, tally: &mut impl Tally) {
    let pawns = own.pawns.len();
    tally.add(pawns.min(3) as usize, u32::from(pawns <= 3));
}

/// Without pawns, it takes more than an extra minor piece to win.
#[inline(always)]
pub(in crate::catalogue) fn small_lead(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.once_if(own.pawns.is_empty() && force(own) <= force(enemy) + 3);
}

/// One minor piece, or two knights, cannot force mate.
#[inline(always)]
pub(in crate::catalogue) fn no_mate(own: &Army, _: &Army, tally: &mut impl Tally) {
    let can_mate = own.minors().len() > 2 - u32::from(!own.bishops.is_empty());
    tally.once_if((own.pawns | own.rooks | own.queens).is_empty() && !can_mate);
}

/// Bishops of opposite colours, alone, draw even when two pawns down.
#[inline(always)]
pub(in crate::catalogue) fn opposite_bishops(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.once_if((own.pieces() | enemy.pieces()).len() == 2 && are_bishops_opposite(own, enemy));
}

/// With all pawns on one half of the board, the defender has only one place to guard.
#[inline(always)]
pub(in crate::catalogue) fn one_flank(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    let pawns = own.pawns | enemy.pawns;
    tally.once_if(pawns.is_subset(QUEENSIDE) | pawns.is_disjoint(QUEENSIDE));
}

/// Without pieces, a small lead is enough.
#[inline(always)]
pub(in crate::catalogue) fn pawn_ending(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.once_if((own.pieces() | enemy.pieces()).is_empty());
}

/// A rook ending with at most one pawn more.
#[inline(always)]
pub(in crate::catalogue) fn rook_ending(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    let has_one_rook = |army: &Army| army.pieces() == army.rooks && army.rooks.len() == 1;
    tally.once_if(
        has_one_rook(own) && has_one_rook(enemy) && own.pawns.len() <= enemy.pawns.len() + 1,
    );
}

/// Its pieces at 3, 3, 5 and 9.
#[inline(always)]
fn force(army: &Army) -> u32 {
    3 * army.minors().len() + 5 * army.rooks.len() + 9 * army.queens.len()
}

#[inline(always)]
fn are_bishops_opposite(own: &Army, enemy: &Army) -> bool {
    let on_dark = (own.bishops | enemy.bishops) & BitBoard::DARK_SQUARES;
    (own.bishops.len() == 1) & (enemy.bishops.len() == 1) & (on_dark.len() == 1)
}
