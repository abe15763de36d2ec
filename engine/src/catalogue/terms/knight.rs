use super::{Army, Geometry, Tally, WIDE_CENTRE, distance, pieces, within_two};

/// Each knight, by the square that it stands on.
#[inline(always)]
pub(in crate::catalogue) fn square(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.by_square(own.knights);
}

/// Each enemy piece or pawn within distance 2 of a knight, for each knight.
#[inline(always)]
pub(in crate::catalogue) fn near_enemies(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    for knight in own.knights.squares() {
        tally.each(enemy.occupied & within_two(knight));
    }
}

/// The distance from each knight to each of the two kings.
#[inline(always)]
pub(in crate::catalogue) fn king_distance(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    for knight in own.knights.squares() {
        tally.count(distance(knight, own.king) + distance(knight, enemy.king));
    }
}

/// Each knight that no enemy pawn can drive away: none stands on a higher rank of a neighbouring
/// file.
#[inline(always)]
pub(in crate::catalogue) fn outpost(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each(own.knights - enemy.structure.attack_span);
}

/// Each knight on the sixteen squares from c3 to f6.
#[inline(always)]
pub(in crate::catalogue) fn central(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.each(own.knights & WIDE_CENTRE);
}

/// Each square that a knight attacks and its own side does not occupy, for each knight.
#[inline(always)]
pub(in crate::catalogue) fn moves(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.count(own.moves_of(own.knights));
}

/// Safe mobility: each knight, by the squares that it attacks in the mobility area.
#[inline(always)]
pub(in crate::catalogue) fn safe_moves(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    pieces::by_safe_moves(own.knights, own, enemy, tally);
}

/// Each knight on an outpost.
#[inline(always)]
pub(in crate::catalogue) fn post(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each(own.knights & pieces::outposts(own, enemy));
}

/// Each empty outpost that a knight attacks.
#[inline(always)]
pub(in crate::catalogue) fn post_in_reach(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each(pieces::outposts_in_reach(own.attacks.knights, own, enemy));
}

/// A knight's worth depends on the own pawns and knights beside it.
#[inline(always)]
pub(in crate::catalogue) fn with(own: &Army, _: &Army, tally: &mut impl Tally) {
    pieces::times_kinds(own.knights, own, 2, tally);
}

/// And on the enemy's pawns.
#[inline(always)]
pub(in crate::catalogue) fn against(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    pieces::times_kinds(own.knights, enemy, 1, tally);
}

/// Each knight, by square on a board flipped so that the enemy king is on files e to h.
#[inline(always)]
pub(in crate::catalogue) fn square_by_enemy_king(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    pieces::by_square_for(enemy.king, own.knights, tally);
}

/// Each knight, by its distance from the enemy king.
#[inline(always)]
pub(in crate::catalogue) fn enemy_king_steps(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    for knight in own.knights.squares() {
        tally.add((distance(knight, enemy.king) as usize).wrapping_sub(1) % 8, 1);
    }
}

/// A pawn directly in front of a knight shields it.
#[inline(always)]
pub(in crate::catalogue) fn behind_pawn(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each(pieces::behind_pawns(own.knights, own, enemy));
}

/// A knight is slow, and so is weak with pawns on both wings.
#[inline(always)]
pub(in crate::catalogue) fn pawn_span(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.add(pieces::file_span(own.structure.files | enemy.structure.files), own.knights.len());
}

/// Each knight, by the squares that it can go to where no pawn attacks it, and it is defended or
/// not attacked.
#[inline(always)]
pub(in crate::catalogue) fn free_moves(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    let unsafe_squares = enemy.attacks.pawns | (enemy.attacks.all - own.attacks.twice);
    for knight in own.knights.squares() {
        tally.add((own.attacks.from[knight] - own.occupied - unsafe_squares).len() as usize, 1);
    }
}
