use super::{Army, Tally};

/// More than one case of a hung, pinned or trapped man: a move can mend only one.
#[inline(always)]
pub(in crate::eval) fn trouble(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.once_if(own.trouble > 1);
}
