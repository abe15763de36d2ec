//! What bishops, rooks and queens have in common.

use super::{Army, Geometry, Tally, taxicab};
use crate::catalogue::StageFormula;
use crate::chess::BitBoard;

/// Reports each slider by its mobility, up to 24: two for each empty square that it attacks, and
/// one for each that it sees through a man other than a pawn.
#[inline(always)]
pub(super) fn by_mobility(sliders: BitBoard, own: &Army, enemy: &Army, tally: &mut impl Tally) {
    let empty = !(own.men | enemy.men);
    for slider in sliders.squares() {
        let near = (own.attacks.from[slider] & empty).len();
        let far = (own.xrays.beyond[slider] & empty).len();
        tally.add((2 * near + far).min(24) as usize, 1);
    }
}

/// Reports the taxicab steps to the enemy king from GNU Chess's third stage on, whatever stage
/// formula the set has: a term must mean the same in every set.
#[inline(always)]
pub(super) fn steps_to_king(sliders: BitBoard, enemy: &Army, tally: &mut impl Tally) {
    if StageFormula::GNU_1987.stage(enemy.board) >= 3 {
        for slider in sliders.squares() {
            tally.count(taxicab(slider, enemy.king));
        }
    }
}
