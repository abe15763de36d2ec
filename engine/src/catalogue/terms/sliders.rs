//! What bishops, rooks and queens have in common.

use super::{Army, Geometry, Tally, taxicab};
use crate::catalogue::PhaseFormula;
use crate::chess::BitBoard;

/// Reports each slider by its mobility, up to 24: two for each empty square that it attacks, and
/// one for each that it would attack but for one piece or king.
#[inline(always)]
pub(super) fn by_mobility(sliders: BitBoard, own: &Army, enemy: &Army, tally: &mut impl Tally) {
    let empty = !(own.occupied | enemy.occupied);
    for slider in sliders.squares() {
        let near = (own.attacks.from[slider] & empty).len();
        let far = (own.xrays.beyond[slider] & empty).len();
        tally.add((2 * near + far).min(24) as usize, 1);
    }
}

/// Reports the Manhattan distance to the enemy king from GNU Chess's phase 3 on, whatever phase
/// formula the set has: a term must mean the same in every set.
#[inline(always)]
pub(super) fn steps_to_king(sliders: BitBoard, enemy: &Army, tally: &mut impl Tally) {
    if PhaseFormula::GNU_1987.phase(enemy.board) >= 3 {
        for slider in sliders.squares() {
            tally.count(taxicab(slider, enemy.king));
        }
    }
}
