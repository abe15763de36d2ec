//! Attacks on enemy pieces and pawns, and attacks that one move would make.

use cozy_chess::{get_bishop_rays, get_king_moves, get_knight_moves, get_rook_rays};

use super::{Army, Geometry, Tally, ranks};
use crate::chess::BitBoard;

/// Each enemy piece or pawn that a pawn attacks.
#[inline(always)]
pub(in crate::catalogue) fn by_pawn(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    by_victim(own.attacks.pawns, enemy, tally);
}

/// Each enemy piece or pawn that a knight attacks, but for pawns that are strongly protected.
#[inline(always)]
pub(in crate::catalogue) fn by_knight(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    by_victim(own.attacks.knights - (enemy.pawns & enemy.strongly_protected(own)), enemy, tally);
}

/// Each enemy piece or pawn that a bishop attacks, but for pawns that are strongly protected.
#[inline(always)]
pub(in crate::catalogue) fn by_bishop(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    by_victim(own.attacks.bishops - (enemy.pawns & enemy.strongly_protected(own)), enemy, tally);
}

/// Each enemy piece or pawn that a rook attacks, but for cheaper ones that are strongly protected.
#[inline(always)]
pub(in crate::catalogue) fn by_rook(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    by_victim(
        own.attacks.rooks - ((enemy.pawns | enemy.minors()) & enemy.strongly_protected(own)),
        enemy,
        tally,
    );
}

/// Each undefended enemy piece or pawn that the king attacks.
#[inline(always)]
pub(in crate::catalogue) fn by_king(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each(get_king_moves(own.king) & (enemy.occupied - enemy.attacks.all));
}

/// Each undefended enemy pawn that is attacked.
#[inline(always)]
pub(in crate::catalogue) fn hanging_pawn(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each(enemy.pawns & (own.attacks.all - enemy.attacks.all));
}

/// Each enemy piece that a pawn could attack by moving to a square where it is not lost.
#[inline(always)]
pub(in crate::catalogue) fn pawn_push(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    let empty = !(own.occupied | enemy.occupied);
    let once = own.pawns.forward(own.side) & empty;
    let twice = (once & ranks(own.side, 3, 3)).forward(own.side) & empty;
    let safe = (own.attacks.all | !enemy.attacks.all) - enemy.attacks.pawns;
    tally.each(((once | twice) & safe).forward(own.side).beside() & enemy.pieces());
}

/// Each enemy piece or pawn that a queen attacks, unless it is strongly protected, by kind.
#[inline(always)]
pub(in crate::catalogue) fn by_queen(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    by_victim(own.attacks.queens - enemy.strongly_protected(own), enemy, tally);
}

/// Each square from which a knight could attack a queen, unless it is strongly protected.
#[inline(always)]
pub(in crate::catalogue) fn knight_on_queen(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    let usable = own.attacks.knights - own.pawns - enemy.strongly_protected(own);
    for queen in enemy.queens.squares() {
        tally.each(get_knight_moves(queen) & usable);
    }
}

/// Each defended square from which a bishop or rook could attack a queen, unless it is strongly
/// protected.
#[inline(always)]
pub(in crate::catalogue) fn slider_on_queen(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    let usable = own.attacks.twice - own.pawns - enemy.strongly_protected(own);
    for queen in enemy.queens.squares() {
        let in_line =
            get_bishop_rays(queen) & own.attacks.bishops | get_rook_rays(queen) & own.attacks.rooks;
        tally.each(in_line & enemy.attacks.from[queen] & usable);
    }
}

#[inline(always)]
fn by_victim(attacked: BitBoard, enemy: &Army, tally: &mut impl Tally) {
    // Counting every kind costs less than a loop over the victims, whose length is hard to predict.
    tally.each_of([
        attacked & enemy.pawns,
        attacked & enemy.knights,
        attacked & enemy.bishops,
        attacked & enemy.rooks,
        attacked & enemy.queens,
    ]);
}
