use super::{Army, Tally};

/// Each pawn on the board.
#[inline(always)]
pub(in crate::catalogue) fn pawn(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.each(own.pawns);
}

/// Each knight on the board.
#[inline(always)]
pub(in crate::catalogue) fn knight(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.each(own.knights);
}

/// Each bishop on the board.
#[inline(always)]
pub(in crate::catalogue) fn bishop(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.each(own.bishops);
}

/// Each rook on the board.
#[inline(always)]
pub(in crate::catalogue) fn rook(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.each(own.rooks);
}

/// Each queen on the board.
#[inline(always)]
pub(in crate::catalogue) fn queen(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.each(own.queens);
}
