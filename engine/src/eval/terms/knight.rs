use super::{Army, Tally, WIDE_CENTRE, distance, within_two};

/// Each knight, by the square that it stands on.
#[inline(always)]
pub(in crate::eval) fn square(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.by_square(own.knights);
}

/// Each enemy man within two steps of a knight, for each knight.
#[inline(always)]
pub(in crate::eval) fn near_enemies(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    for knight in own.knights {
        tally.each(enemy.men & within_two(knight));
    }
}

/// Each step from a knight to each of the two kings.
#[inline(always)]
pub(in crate::eval) fn king_distance(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    for knight in own.knights {
        tally.count(distance(knight, own.king) + distance(knight, enemy.king));
    }
}

/// Each knight that no enemy pawn can drive away: none stands on a higher rank of a neighbouring
/// file.
#[inline(always)]
pub(in crate::eval) fn outpost(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each(own.knights - enemy.structure.attack_span);
}

/// Each knight on the sixteen squares from c3 to f6.
#[inline(always)]
pub(in crate::eval) fn central(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.each(own.knights & WIDE_CENTRE);
}

/// Each square that a knight attacks and no own man stands on, for each knight.
#[inline(always)]
pub(in crate::eval) fn moves(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.count(own.moves_of(own.knights));
}
