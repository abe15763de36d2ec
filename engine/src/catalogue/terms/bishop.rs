use cozy_chess::{get_bishop_moves, get_bishop_rays, get_king_moves};

use super::{Army, CENTRE, Geometry, Tally, centre_pawn_homes, pieces, sliders};
use crate::chess::BitBoard;

/// Each bishop, by the square that it stands on.
#[inline(always)]
pub(in crate::catalogue) fn square(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.by_square(own.bishops);
}

/// Each bishop, on top of its material value.
#[inline(always)]
pub(in crate::catalogue) fn bonus(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.each(own.bishops);
}

/// Each bishop, by how far it sees along its diagonals.
#[inline(always)]
pub(in crate::catalogue) fn mobility(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    sliders::by_mobility(own.bishops, own, enemy, tally);
}

/// Each x-ray attack by a bishop.
#[inline(always)]
pub(in crate::catalogue) fn xray(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.count(own.xrays.attacks_by_bishops);
}

/// Each square next to the enemy king that a bishop attacks, for each bishop.
#[inline(always)]
pub(in crate::catalogue) fn king_pressure(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    for bishop in own.bishops.squares() {
        tally.each(own.attacks.from[bishop] & get_king_moves(enemy.king));
    }
}

/// Each square that a bishop attacks and its own side does not occupy, for each bishop.
#[inline(always)]
pub(in crate::catalogue) fn moves(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.count(own.moves_of(own.bishops));
}

/// Each bishop that stands directly in front of an own d- or e-pawn on its second rank.
#[inline(always)]
pub(in crate::catalogue) fn blocking(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.each(own.bishops & (own.pawns & centre_pawn_homes(own.side)).forward(own.side));
}

/// Safe mobility: each bishop, by the squares that it attacks in the mobility area.
#[inline(always)]
pub(in crate::catalogue) fn safe_moves(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    pieces::by_safe_moves(own.bishops, own, enemy, tally);
}

/// Each bishop on an outpost.
#[inline(always)]
pub(in crate::catalogue) fn post(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each(own.bishops & pieces::outposts(own, enemy));
}

/// Bishops on both colours.
#[inline(always)]
pub(in crate::catalogue) fn pair(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.once_if(own.bishop_colours() == BitBoard::FULL);
}

/// A bishop is bad behind pawns of its own colour: each such pawn.
#[inline(always)]
pub(in crate::catalogue) fn own_pawns(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.each(own.pawns & own.bishop_colours());
}

/// It is worse if they cannot move: each such pawn that is rammed.
#[inline(always)]
pub(in crate::catalogue) fn rammed_pawns(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each(own.rammed_pawns(enemy) & own.bishop_colours());
}

/// Each enemy pawn on a bishop's colour.
#[inline(always)]
pub(in crate::catalogue) fn enemy_pawns(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each(enemy.pawns & own.bishop_colours());
}

/// Each of the four centre squares that a bishop attacks.
#[inline(always)]
pub(in crate::catalogue) fn centre(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.each(own.attacks.bishops & CENTRE);
}

/// A bishop's worth depends on the own pawns and minor pieces beside it.
#[inline(always)]
pub(in crate::catalogue) fn with(own: &Army, _: &Army, tally: &mut impl Tally) {
    pieces::times_kinds(own.bishops, own, 3, tally);
}

/// And on the enemy's pawns and knights.
#[inline(always)]
pub(in crate::catalogue) fn against(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    pieces::times_kinds(own.bishops, enemy, 2, tally);
}

/// Each bishop, by square on a board flipped so that the enemy king is on files e to h.
#[inline(always)]
pub(in crate::catalogue) fn square_by_enemy_king(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    pieces::by_square_for(enemy.king, own.bishops, tally);
}

/// A pawn directly in front of a bishop shields it.
#[inline(always)]
pub(in crate::catalogue) fn behind_pawn(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each(pieces::behind_pawns(own.bishops, own, enemy));
}

/// Pieces move away and pawns stay: each bishop, by the moves that the pawns alone leave it.
#[inline(always)]
pub(in crate::catalogue) fn moves_past_pieces(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    for bishop in own.bishops.squares() {
        let moves = get_bishop_moves(bishop, own.pawns | enemy.pawns) - own.pawns;
        tally.add(moves.len() as usize, 1);
    }
}

/// Each enemy pawn on a diagonal of a bishop, per bishop.
#[inline(always)]
pub(in crate::catalogue) fn pawns_in_line(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    for bishop in own.bishops.squares() {
        tally.each(get_bishop_rays(bishop) & enemy.pawns);
    }
}

/// Each empty outpost that a bishop attacks.
#[inline(always)]
pub(in crate::catalogue) fn post_in_reach(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each(pieces::outposts_in_reach(own.attacks.bishops, own, enemy));
}
