use super::{Army, Tally, distance, within_two};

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
