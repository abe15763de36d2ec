use cozy_chess::{get_bishop_moves, get_king_moves, get_knight_moves, get_rook_moves};

use super::{Army, Geometry, Tally, distance, files_at, pieces, ranks};
use crate::chess::{BitBoard, File, Rank};

/// The king, by the square that it stands on.
#[inline(always)]
pub(in crate::catalogue) fn square(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.on_square(own.king);
}

/// Each of the king's two files that is without own pawns.
#[inline(always)]
pub(in crate::catalogue) fn no_own_pawn(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.each(two_files(own) - own.structure.files);
}

/// Each of the king's two files that is without enemy pawns.
#[inline(always)]
pub(in crate::catalogue) fn no_enemy_pawn(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each(two_files(own) - enemy.structure.files);
}

/// No pawn of either colour stands next to the king.
#[inline(always)]
pub(in crate::catalogue) fn no_pawn_near(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.once_if(get_king_moves(own.king).is_disjoint(own.pawns | enemy.pawns));
}

/// The king, by the number of squares from which an enemy piece could check it safely: the king's
/// side does not attack the square, or two enemy attackers do.
#[inline(always)]
pub(in crate::catalogue) fn safe_checks(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    let occupied = own.occupied | enemy.occupied;
    let checks = get_knight_moves(own.king) & enemy.attacks.knights
        | get_bishop_moves(own.king, occupied) & (enemy.attacks.bishops | enemy.attacks.queens)
        | get_rook_moves(own.king, occupied) & (enemy.attacks.rooks | enemy.attacks.queens);
    let safe = (!own.attacks.all | enemy.attacks.twice) - enemy.occupied;
    let count = (checks & safe).len().min(4);
    tally.add(count.saturating_sub(1) as usize, count.min(1));
}

/// A king that cannot castle any more and stands on a wing at home is taken to have castled.
#[inline(always)]
pub(in crate::catalogue) fn castled(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.once_if(!can_castle(own) & is_on_home_wing(own));
}

/// A king that cannot castle any more and stands anywhere else has moved without castling.
#[inline(always)]
pub(in crate::catalogue) fn uncastled(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.once_if(!can_castle(own) & !is_on_home_wing(own));
}

/// On each of the three files at the king, the nearest own pawn that is not behind it.
#[inline(always)]
pub(in crate::catalogue) fn shelter(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.by_square(nearest_on_each_file(own.pawns, own));
}

/// The king, by the distance to the nearest own pawn ahead on its file, or 0 without one.
#[inline(always)]
pub(in crate::catalogue) fn shelter_ahead(own: &Army, _: &Army, tally: &mut impl Tally) {
    let shield = nearest(own.pawns & own.king.bitboard().ahead(own.side), own);
    tally.add(shield.next_square().map_or(0, |pawn| distance(own.king, pawn).min(4) as usize), 1);
}

/// On each of the three files at the king, the nearest enemy pawn that is not behind it.
#[inline(always)]
pub(in crate::catalogue) fn storm(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.by_square(nearest_on_each_file(enemy.pawns, own));
}

/// Each such enemy pawn that an own pawn has stopped opens no file.
#[inline(always)]
pub(in crate::catalogue) fn storm_rammed(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.by_pawn_rank(nearest(enemy.pawns & front(own), own) & enemy.rammed_pawns(own));
}

/// The king, by the distance to the nearest pawn of either colour.
#[inline(always)]
pub(in crate::catalogue) fn pawn_distance(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    let (pawns, mut reach, mut misses) = (own.pawns | enemy.pawns, own.king.bitboard(), 0);
    for _ in 0..3 {
        reach |= reach.beside();
        reach |= reach.forward(own.side) | reach.forward(enemy.side);
        misses += usize::from(reach.is_disjoint(pawns));
    }
    tally.add(misses, 1);
}

/// A king that may still castle is not bound to the shelter that it has.
#[inline(always)]
pub(in crate::catalogue) fn may_castle(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.once_if(can_castle(own));
}

/// The king, by square on a board flipped so that the enemy king is on files e to h.
#[inline(always)]
pub(in crate::catalogue) fn square_by_enemy_king(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    pieces::by_square_for(enemy.king, own.king.bitboard(), tally);
}

/// In the ending the king goes for the nearest enemy pawn that no pawn defends.
#[inline(always)]
pub(in crate::catalogue) fn target_distance(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    let targets = enemy.pawns - enemy.pawns.forward(enemy.side).beside();
    let steps = targets.squares().map(|pawn| distance(own.king, pawn)).min();
    tally.add(steps.unwrap_or(7) as usize - 1, 1);
}

/// No pawn of either colour on the three files at the king.
#[inline(always)]
pub(in crate::catalogue) fn pawnless_flank(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.once_if(files_at(own.king).is_disjoint(own.pawns | enemy.pawns));
}

/// The king, by the squares next to it that its side does not occupy and the enemy does not attack.
#[inline(always)]
pub(in crate::catalogue) fn safe_moves(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.add((get_king_moves(own.king) - own.occupied - enemy.attacks.all).len() as usize, 1);
}

/// Each square that the enemy attacks on the three files at the king, within its first five ranks.
#[inline(always)]
pub(in crate::catalogue) fn flank_attacks(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each(pieces::flank(own) & enemy.attacks.all);
}

/// The three files at the king, from its rank on.
#[inline(always)]
fn front(own: &Army) -> BitBoard {
    let rank = files_at(own.king) & own.king.rank().bitboard();
    rank | rank.ahead(own.side)
}

/// Of `pawns`, the one on each file that is nearest to `own`'s edge.
#[inline(always)]
fn nearest(pawns: BitBoard, own: &Army) -> BitBoard {
    pawns - pawns.ahead(own.side)
}

/// A file of the king's front without any of `pawns` is reported on its first rank.
#[inline(always)]
pub(super) fn nearest_on_each_file(pawns: BitBoard, own: &Army) -> BitBoard {
    let pawns = pawns & front(own);
    let bare_files = files_at(own.king) - pawns.files();
    nearest(pawns, own) | bare_files & ranks(own.side, 1, 1)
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
    own.board.has_castling_right(own.side)
}

#[inline(always)]
fn is_on_home_wing(own: &Army) -> bool {
    let home = Rank::First.bitboard() | Rank::Second.bitboard();
    let middle = File::D.bitboard() | File::E.bitboard() | File::F.bitboard();
    (home - middle).has(own.king.relative_to(own.side))
}
