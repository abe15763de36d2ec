use super::{Army, Tally, sliders};

/// Each queen, by the square that it stands on.
#[inline(always)]
pub(in crate::eval) fn square(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.by_square(own.queens);
}

/// Each taxicab step from a queen to the enemy king, once the opening is over.
#[inline(always)]
pub(in crate::eval) fn king_distance(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    sliders::steps_to_king(own.queens, enemy, tally);
}

/// Each square that a queen attacks and no own man stands on, for each queen.
#[inline(always)]
pub(in crate::eval) fn moves(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.count(own.moves_of(own.queens));
}
