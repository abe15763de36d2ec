//! How hard a lead is to turn into a win. Only the leading side's terms count, and their sum
//! shrinks or swells the whole score.

use cozy_chess::get_king_moves;

use super::{Army, Geometry, QUEENSIDE, Tally, pieces, ranks};
use crate::chess::{BitBoard, File};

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

/// The own pawns, by their number: each is a chance to promote.
#[inline(always)]
pub(in crate::catalogue) fn pawns(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.add(own.pawns.len().min(8) as usize, 1);
}

/// Without pawns, all depends on the lead in pieces.
#[inline(always)]
pub(in crate::catalogue) fn pawnless_lead(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    let lead = force(own).saturating_sub(force(enemy));
    tally.add(lead.min(7) as usize, u32::from(own.pawns.is_empty()));
}

/// So it nearly does with one pawn, for which the enemy can give a piece.
#[inline(always)]
pub(in crate::catalogue) fn last_pawn_lead(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    let lead = force(own).saturating_sub(force(enemy));
    tally.add(lead.min(4) as usize, u32::from(own.pawns.len() == 1 && force(enemy) > 0));
}

/// A lead that rests on pawns against pieces.
#[inline(always)]
pub(in crate::catalogue) fn pieces_behind(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.once_if(force(own) < force(enemy));
}

/// With level pieces, it takes extra pawns to win.
#[inline(always)]
pub(in crate::catalogue) fn pawn_lead(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    let lead = own.pawns.len().saturating_sub(enemy.pawns.len());
    tally.add(lead.min(3) as usize, u32::from(force(own) == force(enemy)));
}

/// Bishops of opposite colours draw less often with each further piece.
#[inline(always)]
pub(in crate::catalogue) fn opposite_with_pieces(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    let pieces = own.pieces().len().clamp(1, 4) as usize;
    tally.add(pieces - 1, are_bishops_opposite(own, enemy).into());
}

/// The own passed pawns, by their number.
#[inline(always)]
pub(in crate::catalogue) fn passers(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.add(own.structure.passed.len().min(3) as usize, 1);
}

/// Pawns that are rammed close the position.
#[inline(always)]
pub(in crate::catalogue) fn rammed(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.add(own.rammed_pawns(enemy).len().min(5) as usize, 1);
}

/// Pawns that are far apart stretch the defence.
#[inline(always)]
pub(in crate::catalogue) fn pawn_span(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.add(pieces::file_span(own.pawns), 1);
}

/// The own king, by rank.
#[inline(always)]
pub(in crate::catalogue) fn king_rank(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.add(own.king.rank().relative_to(own.side) as usize, 1);
}

/// The enemy king stands in front of all the pawns, by their number.
#[inline(always)]
pub(in crate::catalogue) fn king_in_front(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    let held = enemy.king.bitboard().ahead(enemy.side);
    let holds_all = !own.pawns.is_empty() & own.pawns.is_subset(held | held.beside());
    tally.add(own.pawns.len().clamp(1, 3) as usize - 1, holds_all.into());
}

/// Rook's pawns alone are hard to promote.
#[inline(always)]
pub(in crate::catalogue) fn rook_pawns(own: &Army, _: &Army, tally: &mut impl Tally) {
    let edges = File::A.bitboard() | File::H.bitboard();
    tally.once_if(!own.pawns.is_empty() & own.pawns.is_subset(edges));
}

/// A rook's pawn cannot be promoted against a king in its corner, if no piece covers that square.
#[inline(always)]
pub(in crate::catalogue) fn wrong_corner(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    if (own.knights | own.rooks | own.queens).is_empty() {
        let files = own.pawns.files();
        let is_one_edge = files == File::A.bitboard() || files == File::H.bitboard();
        let corner = (files & ranks(own.side, 8, 8)) - own.bishop_colours();
        let guarded = get_king_moves(enemy.king) | enemy.king.bitboard();
        tally.once_if(is_one_edge && !corner.is_disjoint(guarded));
    }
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
