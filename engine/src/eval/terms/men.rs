use super::{Army, Tally};
use crate::chess::Color;

/// More than one case of a hung, pinned or trapped man: a move can mend only one.
#[inline(always)]
pub(in crate::eval) fn trouble(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.once_if(own.trouble > 1);
}

/// Each man, king and pawns included, by the square that it stands on.
#[inline(always)]
pub(in crate::eval) fn square(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.by_square(own.men);
}

/// The side that leads in material wants pieces off: it counts each that the enemy lacks of seven.
#[inline(always)]
pub(in crate::eval) fn exchange(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    let lead = own.position.material_lead();
    let leads = if own.side == Color::White { lead > 0 } else { lead < 0 };
    tally.count(u32::from(leads) * 7_u32.saturating_sub(enemy.pieces().len()));
}
