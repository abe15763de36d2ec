//! The attack on the enemy king. These terms are summed, and the sum goes through a curve, because
//! two attackers are worth more than twice one. The *zone* is the nine squares around that king.
//!
//! They count only for a side that has a queen, or three pieces.

use super::{Army, Tally, files_at, ranks};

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
    tally.each(files_at(enemy.king) & ranks(enemy.side, 1, 5) & enemy.attacks.all);
}

/// Each pawn that the king has in its zone.
#[inline(always)]
pub(in crate::catalogue) fn shield(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each(enemy.pawns & own.king_attack.zone);
}
