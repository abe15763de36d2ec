use cozy_chess::{
    CastleRights, get_bishop_moves, get_king_moves, get_knight_moves, get_rook_moves,
};

use super::{Army, Tally};
use crate::chess::{BitBoard, File, Rank};

/// The king, by the square that it stands on.
#[inline(always)]
pub(in crate::eval) fn square(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.on_square(own.king);
}

/// Each of the king's two files that is without own pawns.
#[inline(always)]
pub(in crate::eval) fn no_own_pawn(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.each(two_files(own) - own.structure.files);
}

/// Each of the king's two files that is without enemy pawns.
#[inline(always)]
pub(in crate::eval) fn no_enemy_pawn(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each(two_files(own) - enemy.structure.files);
}

/// No pawn of either colour stands next to the king.
#[inline(always)]
pub(in crate::eval) fn no_pawn_near(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.once_if(get_king_moves(own.king).is_disjoint(own.pawns | enemy.pawns));
}

/// The king, by the number of squares from which an enemy piece could check it safely: the king's
/// side does not attack the square, or two enemy men do.
#[inline(always)]
pub(in crate::eval) fn safe_checks(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    let occupied = own.men | enemy.men;
    let checks = get_knight_moves(own.king) & enemy.attacks.knights
        | get_bishop_moves(own.king, occupied) & (enemy.attacks.bishops | enemy.attacks.queens)
        | get_rook_moves(own.king, occupied) & (enemy.attacks.rooks | enemy.attacks.queens);
    let safe = (!own.attacks.all | enemy.attacks.twice) - enemy.men;
    let count = (checks & safe).len().min(4);
    tally.add(count.saturating_sub(1) as usize, count.min(1));
}

/// A king that cannot castle any more and stands on a wing at home is taken to have castled.
#[inline(always)]
pub(in crate::eval) fn castled(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.once_if(!can_castle(own) & is_on_home_wing(own));
}

/// A king that cannot castle any more and stands anywhere else has moved without castling.
#[inline(always)]
pub(in crate::eval) fn uncastled(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.once_if(!can_castle(own) & !is_on_home_wing(own));
}

/// A square of the king's file, and one of its neighbour toward the nearer edge (or away, at it).
#[inline(always)]
fn two_files(own: &Army) -> BitBoard {
    const NEIGHBOURS: [u8; 8] = [1, 0, 1, 2, 5, 6, 7, 6];
    let file = own.king.file() as usize;
    BitBoard(1 << file | 1 << NEIGHBOURS[file])
}

#[inline(always)]
fn can_castle(own: &Army) -> bool {
    *own.position.board().castle_rights(own.side) != CastleRights::EMPTY
}

#[inline(always)]
fn is_on_home_wing(own: &Army) -> bool {
    let home = Rank::First.bitboard() | Rank::Second.bitboard();
    let middle = File::D.bitboard() | File::E.bitboard() | File::F.bitboard();
    (home - middle).has(own.king.relative_to(own.side))
}
