//! The attack on the enemy king. These terms are summed, and the sum goes through a curve, because
//! two attackers are worth more than twice one. The *zone* is the nine squares around that king.
//!
//! They count only for a side that has a queen, or three pieces.

use cozy_chess::get_king_moves;

use super::{Army, Tally, king, pieces, ranks, within_two};
use crate::chess::geometry::queen_attacks;

/// The danger that the mere force for an attack brings.
#[inline(always)]
pub(in crate::catalogue) fn base(_: &Army, _: &Army, tally: &mut impl Tally) {
    tally.count(1);
}

/// Each square of the zone that a kind of piece attacks.
#[inline(always)]
pub(in crate::catalogue) fn attacks(own: &Army, _: &Army, tally: &mut impl Tally) {
    let (zone, by) = (own.king_attack.zone, &own.attacks);
    tally.each_of([by.knights & zone, by.bishops & zone, by.rooks & zone, by.queens & zone]);
}

/// Each square from which a kind of piece could give check and not be taken.
#[inline(always)]
pub(in crate::catalogue) fn safe_checks(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    let ([knight, bishop, rook, queen], safe) = (own.king_attack.checks, own.king_attack.safe);
    tally.each_of([
        knight & safe,
        bishop & safe,
        rook & safe,
        (queen & safe) - enemy.attacks.queens,
    ]);
}

/// Each other square from which a knight, bishop or rook could give check.
#[inline(always)]
pub(in crate::catalogue) fn other_checks(own: &Army, _: &Army, tally: &mut impl Tally) {
    let [knight, bishop, rook, _] = own.king_attack.checks;
    tally.each((knight | bishop | rook) - own.king_attack.safe);
}

/// Each weak square in the zone.
#[inline(always)]
pub(in crate::catalogue) fn weak_squares(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.each(own.king_attack.weak & own.king_attack.zone);
}

/// Few attacks succeed without a queen.
#[inline(always)]
pub(in crate::catalogue) fn no_queen(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.once_if(own.queens.is_empty());
}

/// Each square on the zone's files and the king's first five ranks that its own side attacks.
#[inline(always)]
pub(in crate::catalogue) fn flank_defence(_: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each(pieces::flank(enemy) & enemy.attacks.all);
}

/// Each pawn that the king has in its zone.
#[inline(always)]
pub(in crate::catalogue) fn shield(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each(enemy.pawns & own.king_attack.zone);
}

/// Each attacked square on the files of the enemy king's zone, within its first five ranks.
#[inline(always)]
pub(in crate::catalogue) fn flank_attacks(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each(pieces::flank(enemy) & own.attacks.all);
}

/// Each piece or pawn that alone stands between the enemy king and an own bishop, rook or queen.
#[inline(always)]
pub(in crate::catalogue) fn screens(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each(pieces::screens_of_king(own, enemy));
}

/// The lines that the pawns leave open toward the king, apart from its first rank.
#[inline(always)]
pub(in crate::catalogue) fn open_lines(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each(queen_attacks(enemy.king, own.pawns | enemy.pawns) - ranks(enemy.side, 1, 1));
}

/// Each enemy piece within distance 2 of its king.
#[inline(always)]
pub(in crate::catalogue) fn near_defenders(_: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each(enemy.pieces() & within_two(enemy.king));
}

/// A safe check counts for more when it can be given at once.
#[inline(always)]
pub(in crate::catalogue) fn check_in_hand(own: &Army, _: &Army, tally: &mut impl Tally) {
    let [knight, bishop, rook, queen] = own.king_attack.checks;
    let has_check = !(knight | bishop | rook | queen).is_disjoint(own.king_attack.safe);
    tally.once_if(has_check & (own.board.side_to_move() == own.side));
}

/// Each square next to the king where a queen would have support, and only the king defends.
#[inline(always)]
pub(in crate::catalogue) fn contact_checks(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    let open = get_king_moves(enemy.king) - enemy.attacks.twice - own.occupied;
    tally.each(open & own.attacks.queens & own.attacks.twice);
}

/// The enemy king, by square.
#[inline(always)]
pub(in crate::catalogue) fn king_square(_: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.on_square(enemy.king);
}

/// Each pawn of the enemy's `king.shelter`, by square; rank 8 for none.
#[inline(always)]
pub(in crate::catalogue) fn shelter(_: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.by_square(king::nearest_on_each_file(enemy.pawns, enemy));
}

/// Each pawn of the enemy's `king.storm`, by square; rank 8 for none.
#[inline(always)]
pub(in crate::catalogue) fn storm(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.by_square(king::nearest_on_each_file(own.pawns, enemy));
}
