use cozy_chess::get_rook_moves;

use super::{Army, Geometry, Tally, pieces, ranks, sliders};
use crate::chess::BitBoard;

/// Each rook, by the square that it stands on.
#[inline(always)]
pub(in crate::catalogue) fn square(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.by_square(own.rooks);
}

/// Each rook, by how far it sees along its rank and file.
#[inline(always)]
pub(in crate::catalogue) fn mobility(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    sliders::by_mobility(own.rooks, own, enemy, tally);
}

/// Each x-ray attack by a rook.
#[inline(always)]
pub(in crate::catalogue) fn xray(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.count(own.xrays.attacks_by_rooks);
}

/// Each rook on a file without own pawns.
#[inline(always)]
pub(in crate::catalogue) fn no_own_pawn(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.each(own.rooks - own.structure.files);
}

/// Each rook on a file without enemy pawns.
#[inline(always)]
pub(in crate::catalogue) fn no_enemy_pawn(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each(own.rooks - enemy.structure.files);
}

/// The Manhattan distance from a rook to the enemy king, once the opening is over.
#[inline(always)]
pub(in crate::catalogue) fn king_distance(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    sliders::steps_to_king(own.rooks, enemy, tally);
}

/// Each square that a rook attacks and its own side does not occupy, for each rook.
#[inline(always)]
pub(in crate::catalogue) fn moves(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.count(own.moves_of(own.rooks));
}

/// Each rook behind a passed pawn of either colour, as that pawn moves, whatever stands between.
#[inline(always)]
pub(in crate::catalogue) fn behind_passer(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    let behind = own.structure.passed.ahead(enemy.side) | enemy.structure.passed.ahead(own.side);
    tally.each(own.rooks & behind);
}

/// Safe mobility: each rook, by the squares that it attacks in the mobility area.
#[inline(always)]
pub(in crate::catalogue) fn safe_moves(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    pieces::by_safe_moves(own.rooks, own, enemy, tally);
}

/// Each rook on a file without pawns.
#[inline(always)]
pub(in crate::catalogue) fn open_file(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each(own.rooks - own.structure.files - enemy.structure.files);
}

/// Rooks want open files: each own pawn that is gone, for each rook.
#[inline(always)]
pub(in crate::catalogue) fn pawns_gone(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.count(own.rooks.len() * 8_u32.saturating_sub(own.pawns.len()));
}

/// A rook's worth depends on the enemy's pawns and minor pieces.
#[inline(always)]
pub(in crate::catalogue) fn against(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    pieces::times_kinds(own.rooks, enemy, 3, tally);
}

/// Each rook, by square on a board flipped so that the enemy king is on files e to h.
#[inline(always)]
pub(in crate::catalogue) fn square_by_enemy_king(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    pieces::by_square_for(enemy.king, own.rooks, tally);
}

/// Pieces move away and pawns stay: each rook, by the moves that the pawns alone leave it.
#[inline(always)]
pub(in crate::catalogue) fn moves_past_pieces(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    for rook in own.rooks.squares() {
        tally.add((get_rook_moves(rook, own.pawns | enemy.pawns) - own.pawns).len() as usize, 1);
    }
}

/// A rook behind an own pawn that is blocked will not get its file.
#[inline(always)]
pub(in crate::catalogue) fn closed_file(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    let blocked = own.pawns & (own.occupied | enemy.occupied).forward(enemy.side);
    tally.each(own.rooks & blocked.ahead(enemy.side));
}

/// A king that has moved toward a corner without castling shuts in the rook there.
#[inline(always)]
pub(in crate::catalogue) fn shut_in(own: &Army, _: &Army, tally: &mut impl Tally) {
    const TOWARD_THE_EDGE: [u64; 8] = [0, 0x01, 0x03, 0x07, 0xe0, 0xc0, 0x80, 0];
    let corner = BitBoard(TOWARD_THE_EDGE[own.king.file() as usize] * 0x0101_0101_0101_0101);
    let is_stuck = ranks(own.side, 1, 1).has(own.king) & !own.board.has_castling_right(own.side);
    tally.count((own.rooks & corner & ranks(own.side, 1, 2)).len() * u32::from(is_stuck));
}
