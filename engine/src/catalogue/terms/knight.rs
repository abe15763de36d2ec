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
    tally
        .each((own.attacks.knights - own.occupied - enemy.occupied) & pieces::outposts(own, enemy));
}
