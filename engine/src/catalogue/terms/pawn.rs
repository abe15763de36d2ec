use super::{
    Army, CENTRE, Geometry, Tally, WIDE_CENTRE, centre_pawn_homes, distance, pieces, ranks,
    within_two,
};
use crate::chess::{BitBoard, Rank, Square};

/// Each pawn, by the square that it stands on.
#[inline(always)]
pub(in crate::catalogue) fn square(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.by_square(own.pawns);
}

/// A pawn is isolated when neither neighbouring file holds an own pawn.
#[inline(always)]
pub(in crate::catalogue) fn isolated(own: &Army, _: &Army, tally: &mut impl Tally) {
    for pawn in isolated_pawns(own).squares() {
        tally.add(pawn.file() as usize, 1);
    }
}

/// Each pawn that shares its file with an own pawn, unless it is isolated.
#[inline(always)]
pub(in crate::catalogue) fn doubled(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.each(doubled_pawns(own) - isolated_pawns(own));
}

/// Each file with two or more own pawns, however many they are.
#[inline(always)]
pub(in crate::catalogue) fn doubled_file(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.count(doubled_pawns(own).file_count());
}

/// Each isolated pawn that has its file to itself.
#[inline(always)]
pub(in crate::catalogue) fn isolated_single(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.each(isolated_pawns(own) - doubled_pawns(own));
}

/// Each file with two or more own pawns that are isolated.
#[inline(always)]
pub(in crate::catalogue) fn isolated_doubled(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.count((isolated_pawns(own) & doubled_pawns(own)).file_count());
}

/// Each pawn with an own pawn beside it on its rank.
#[inline(always)]
pub(in crate::catalogue) fn side_by_side(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.each(own.pawns & own.pawns.beside());
}

/// Each pawn that an own pawn defends, unless it has one beside it.
#[inline(always)]
pub(in crate::catalogue) fn chained(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.each(defended_pawns(own) - own.pawns.beside());
}

/// Each own pawn that a pawn defends, for each defender.
#[inline(always)]
pub(in crate::catalogue) fn covering(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.count(pawn_attacks_on(own, own.pawns));
}

/// Each pawn that an own pawn defends, by rank.
#[inline(always)]
pub(in crate::catalogue) fn defended(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.by_pawn_rank(defended_pawns(own));
}

/// Each pawn that is still on its second rank.
#[inline(always)]
pub(in crate::catalogue) fn unmoved(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.each(own.pawns & Rank::Second.relative_to(own.side).bitboard());
}

/// Each pawn whose next square is occupied.
#[inline(always)]
pub(in crate::catalogue) fn blocked(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each(own.pawns.forward(own.side) & (own.occupied | enemy.occupied));
}

/// Each of the four centre squares that a pawn attacks, for each pawn.
#[inline(always)]
pub(in crate::catalogue) fn centre_control(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.count(pawn_attacks_on(own, CENTRE));
}

/// A pawn is backward when no own pawn attacks its square or the square in front of it.
#[inline(always)]
pub(in crate::catalogue) fn backward(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.each(own.structure.backward);
}

/// Each enemy piece or pawn that attacks a backward pawn, for each such pawn.
#[inline(always)]
pub(in crate::catalogue) fn backward_attacked(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    let backward = own.structure.backward;
    tally.each(backward & (enemy.attacks.all - enemy.attacks.twice));
    for pawn in (backward & enemy.attacks.twice).squares() {
        tally.each(own.board.attackers(pawn, own.occupied | enemy.occupied) & enemy.occupied);
    }
}

/// Each backward pawn on a file without enemy pawns.
#[inline(always)]
pub(in crate::catalogue) fn backward_exposed(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each(own.structure.backward - enemy.structure.files);
}

/// Each d- or e-pawn that is still on its second rank.
#[inline(always)]
pub(in crate::catalogue) fn centre_unmoved(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.each(own.pawns & centre_pawn_homes(own.side));
}

/// Each unmoved d- or e-pawn whose next square is occupied.
#[inline(always)]
pub(in crate::catalogue) fn centre_blocked(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    let unmoved = own.pawns & centre_pawn_homes(own.side);
    tally.each(unmoved.forward(own.side) & (own.occupied | enemy.occupied));
}

/// Each pawn within distance 2 of its own king.
#[inline(always)]
pub(in crate::catalogue) fn near_king(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.each(own.pawns & within_two(own.king));
}

/// Each passed pawn that the enemy hinders, by rank.
#[inline(always)]
pub(in crate::catalogue) fn passed_hindered(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.by_pawn_rank(own.structure.passed - free_passers(own, enemy));
}

/// Each passed pawn that the enemy does not hinder, by rank.
#[inline(always)]
pub(in crate::catalogue) fn passed_free(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.by_pawn_rank(free_passers(own, enemy));
}

/// Each pawn by its square, on a board flipped so that its king stands on the right: the pawns in
/// front of a king and those far from it want different things.
#[inline(always)]
pub(in crate::catalogue) fn square_by_king(own: &Army, _: &Army, tally: &mut impl Tally) {
    pieces::by_square_for(own.king, own.pawns, tally);
}

/// Each pawn with an own pawn beside it, by rank.
#[inline(always)]
pub(in crate::catalogue) fn phalanx(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.by_pawn_rank(own.pawns & own.pawns.beside());
}

/// Each isolated pawn on a file without enemy pawns, where rooks can reach it.
#[inline(always)]
pub(in crate::catalogue) fn isolated_exposed(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each(isolated_pawns(own) - enemy.structure.files);
}

/// A pawn is stuck when its neighbours have gone past it, and an enemy pawn holds or attacks the
/// square in front.
#[inline(always)]
pub(in crate::catalogue) fn stuck(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    let can_be_supported = (own.pawns | own.pawns.ahead(own.side)).beside();
    let stopped = (enemy.pawns | enemy.pawns.forward(enemy.side).beside()).forward(enemy.side);
    tally.each((own.pawns - isolated_pawns(own) - can_be_supported) & stopped);
}

/// Each pawn with an enemy pawn in front of it, by rank.
#[inline(always)]
pub(in crate::catalogue) fn rammed(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.by_pawn_rank(own.rammed_pawns(enemy));
}

/// A pawn is a candidate to pass when no pawn is ahead on its file, and the own pawns beside or
/// behind it on the neighbouring files are as many as the enemy's ahead of it there.
#[inline(always)]
pub(in crate::catalogue) fn candidate(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    let unopposed = own.pawns - (own.pawns | enemy.pawns).ahead(enemy.side);
    for pawn in (unopposed - own.structure.passed).squares() {
        let pawn = pawn.bitboard();
        let guards = pawn.ahead(own.side).beside() & enemy.pawns;
        let helpers = (pawn | pawn.ahead(enemy.side)).beside() & own.pawns;
        if helpers.len() >= guards.len() {
            tally.by_pawn_rank(pawn);
        }
    }
}

/// Linked pawns with no enemy pawn ahead on their file can advance together: each, by rank.
#[inline(always)]
pub(in crate::catalogue) fn linked_unopposed(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.by_pawn_rank(pieces::linked_pawns(own) - enemy.pawns.ahead(enemy.side));
}

/// A lever is a pawn that attacks an enemy pawn: each that an own pawn defends, by rank.
#[inline(always)]
pub(in crate::catalogue) fn lever(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.by_pawn_rank(defended_pawns(own) & enemy.pawns.forward(enemy.side).beside());
}

/// A hole is a square from c3 to f4 that no own pawn can ever attack.
#[inline(always)]
pub(in crate::catalogue) fn holes(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.each((WIDE_CENTRE & ranks(own.side, 3, 4)) - own.structure.attack_span);
}

/// Each pawn by its square, as `square_by_king` but for the enemy king, whose wing it may storm.
#[inline(always)]
pub(in crate::catalogue) fn square_by_enemy_king(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    pieces::by_square_for(enemy.king, own.pawns, tally);
}

/// Each pawn, by where it stands from its king.
#[inline(always)]
pub(in crate::catalogue) fn from_king(own: &Army, _: &Army, tally: &mut impl Tally) {
    pieces::by_offset(own.pawns, own.king, Rank::Fourth, tally);
}

/// Each pawn, by where it stands from the enemy king.
#[inline(always)]
pub(in crate::catalogue) fn from_enemy_king(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    pieces::by_offset(own.pawns, enemy.king, Rank::Sixth, tally);
}

/// Each pawn whose next square is empty, and is defended or not attacked.
#[inline(always)]
pub(in crate::catalogue) fn safe_pushes(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    let pushes = own.pawns.forward(own.side) - own.occupied - enemy.occupied;
    tally.each(pushes & (own.attacks.all | !enemy.attacks.all));
}

/// Each pawn that nothing defends.
#[inline(always)]
pub(in crate::catalogue) fn loose(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.each(own.pawns - own.attacks.all);
}

#[inline(always)]
fn isolated_pawns(own: &Army) -> BitBoard {
    own.pawns - own.structure.files.beside()
}

#[inline(always)]
fn doubled_pawns(own: &Army) -> BitBoard {
    own.pawns & (own.pawns.ahead(own.side) | own.pawns.ahead(!own.side))
}

#[inline(always)]
fn defended_pawns(own: &Army) -> BitBoard {
    own.pawns & own.pawns.forward(own.side).beside()
}

#[inline(always)]
fn pawn_attacks_on(own: &Army, squares: BitBoard) -> u32 {
    let advanced = own.pawns.forward(own.side);
    (advanced.west() & squares).len() + (advanced.east() & squares).len()
}

/// A passer is hindered when the enemy holds or attacks a square in its path, or the enemy king is
/// as near to the promotion square as the pawn is, in moves.
#[inline(always)]
fn free_passers(own: &Army, enemy: &Army) -> BitBoard {
    let mut free = own.structure.passed - (enemy.occupied | enemy.attacks.all).ahead(enemy.side);
    for pawn in free.squares() {
        let promotion = Square::new(pawn.file(), Rank::Eighth.relative_to(own.side));
        if distance(enemy.king, promotion) <= distance(pawn, promotion).min(5) {
            free ^= pawn.bitboard();
        }
    }
    free
}
