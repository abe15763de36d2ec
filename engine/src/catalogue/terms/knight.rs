use super::{Army, Geometry, Tally, WIDE_CENTRE, distance, pieces, within_two};

/// Each knight, by the square that it stands on.
#[inline(always)]
pub(in crate::catalogue) fn square(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.by_square(own.knights);
}

/// Each enemy man within two steps of a knight, for each knight.
#[inline(always)]
pub(in crate::catalogue) fn near_enemies(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    for knight in own.knights.squares() {
        tally.each(enemy.men & within_two(knight));
    }
}

/// Each step from a knight to each of the two kings.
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

/// Each square that a knight attacks and no own man stands on, for each knight.
#[inline(always)]
pub(in crate::catalogue) fn moves(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.count(own.moves_of(own.knights));
}

/// Each knight, by the useful squares that it attacks.
#[inline(always)]
pub(in crate::catalogue) fn safe_moves(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    pieces::by_safe_moves(own.knights, own, enemy, tally);
}

/// Each knight on a post.
#[inline(always)]
pub(in crate::catalogue) fn post(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each(own.knights & pieces::posts(own, enemy));
}

/// Each empty post that a knight attacks.
#[inline(always)]
pub(in crate::catalogue) fn post_in_reach(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each((own.attacks.knights - own.men - enemy.men) & pieces::posts(own, enemy));
}
