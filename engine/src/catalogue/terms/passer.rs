//! Passed pawns. Of two on one file, only the one in front counts. One past rank 3 is *advanced*.

use super::{Army, Geometry, Tally, distance, pieces};
use crate::chess::{BitBoard, Rank, Square};

/// Each passed pawn, by rank.
#[inline(always)]
pub(in crate::catalogue) fn rank(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.by_pawn_rank(passers(own));
}

/// Each passed pawn, by file.
#[inline(always)]
pub(in crate::catalogue) fn file(own: &Army, _: &Army, tally: &mut impl Tally) {
    for pawn in passers(own).squares() {
        tally.add(pawn.file() as usize, 1);
    }
}

/// Each passed pawn that an own pawn defends or stands beside, by rank.
#[inline(always)]
pub(in crate::catalogue) fn linked(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.by_pawn_rank(passers(own) & pieces::linked_pawns(own));
}

/// How far a passed pawn's king is from the square in front of it matters more with each rank past
/// the third.
#[inline(always)]
pub(in crate::catalogue) fn own_king(own: &Army, _: &Army, tally: &mut impl Tally) {
    by_steps_from(own.king, own, tally);
}

/// So does how far the enemy king is.
#[inline(always)]
pub(in crate::catalogue) fn enemy_king(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    by_steps_from(enemy.king, own, tally);
}

/// Each advanced passer whose next square is occupied, by rank.
#[inline(always)]
pub(in crate::catalogue) fn blocked(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    advanced_where(own, tally, |pawn| {
        !pawn.forward(own.side).is_disjoint(own.occupied | enemy.occupied)
    });
}

/// Each advanced passer whose whole path is empty and not attacked, by rank.
#[inline(always)]
pub(in crate::catalogue) fn clear_path(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    advanced_where(own, tally, |pawn| {
        pawn.ahead(own.side).is_disjoint(own.occupied | enemy.occupied | enemy.attacks.all)
    });
}

/// Each advanced passer whose next square is empty and defended, by rank.
#[inline(always)]
pub(in crate::catalogue) fn escorted(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    advanced_where(own, tally, |pawn| {
        pawn.forward(own.side).is_subset(own.attacks.all - own.occupied - enemy.occupied)
    });
}

/// The rule of the square: against a king without pieces, some passed pawn promotes first.
#[inline(always)]
pub(in crate::catalogue) fn unstoppable(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    if enemy.pieces().is_empty() {
        let head_start = u32::from(own.board.side_to_move() == enemy.side);
        let wins_race = |pawn: Square| {
            let promotion = Square::new(pawn.file(), Rank::Eighth.relative_to(own.side));
            distance(pawn, promotion).min(5) + head_start < distance(enemy.king, promotion)
        };
        tally.once_if(passers(own).into_iter().any(wins_race));
    }
}

/// Each passed pawn, by square.
#[inline(always)]
pub(in crate::catalogue) fn square(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.by_square(passers(own));
}

/// Each passed pawn with another on a neighbouring file, by rank.
#[inline(always)]
pub(in crate::catalogue) fn side_by_side(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.by_pawn_rank(passers(own) & passers(own).files().beside());
}

/// A king cannot stop two passed pawns that are far apart.
#[inline(always)]
pub(in crate::catalogue) fn spread(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.add(pieces::file_span(passers(own)), u32::from(!passers(own).is_empty()));
}

/// Each advanced passer, by where it stands from its king.
#[inline(always)]
pub(in crate::catalogue) fn from_king(own: &Army, _: &Army, tally: &mut impl Tally) {
    pieces::by_offset(own.structure.advanced_passers, own.king, Rank::Fourth, tally);
}

/// Each advanced passer, by where it stands from the enemy king.
#[inline(always)]
pub(in crate::catalogue) fn from_enemy_king(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    pieces::by_offset(own.structure.advanced_passers, enemy.king, Rank::Sixth, tally);
}

/// A rook belongs behind a passed pawn: each advanced passer that has an enemy rook behind it, and
/// that a rook attacks.
#[inline(always)]
pub(in crate::catalogue) fn chased_by_rook(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    advanced_where(own, tally, |pawn| {
        pawn.is_subset(enemy.rooks.ahead(own.side) & enemy.attacks.rooks)
    });
}

#[inline(always)]
fn passers(own: &Army) -> BitBoard {
    own.structure.passed - own.structure.behind
}

#[inline(always)]
fn by_steps_from(king: Square, own: &Army, tally: &mut impl Tally) {
    for stop in (own.structure.advanced_passers.forward(own.side)).squares() {
        tally.add(distance(king, stop) as usize, stop.rank().relative_to(own.side) as u32 - 3);
    }
}

/// Reports by rank the advanced passers for which `holds` is true.
#[inline(always)]
fn advanced_where(own: &Army, tally: &mut impl Tally, holds: impl Fn(BitBoard) -> bool) {
    for pawn in own.structure.advanced_passers.squares() {
        let rank = pawn.rank().relative_to(own.side) as usize;
        tally.add(rank.wrapping_sub(3) % 4, holds(pawn.bitboard()).into());
    }
}
