//! The parts of the catalogue that the evaluator sums apart. Each is a type, so that its sum is
//! compiled without the other terms.

use super::effect::Effect;
use super::entry::{Entry, TERM_COUNT, TermSet};
use super::facts::Needs;
use super::rows::ROWS;

pub(crate) trait Part {
    const TERMS: TermSet;
    /// Whether it is summed at most nodes. A block of rows that are all on then has code of its
    /// own, without tests, in which the compiler can share work between terms.
    const IS_HOT: bool;
}

macro_rules! parts {
    ($($(#[$doc:meta])* $name:ident, hot = $is_hot:literal: |$row:ident| $condition:expr;)*) => {$(
        $(#[$doc])*
        pub(crate) struct $name;

        impl Part for $name {
            const IS_HOT: bool = $is_hot;
            const TERMS: TermSet = {
                let (mut terms, mut index) = (TermSet::NONE, 0);
                while index < TERM_COUNT {
                    let $row = &ROWS[index];
                    if $condition {
                        terms = terms.with(Entry::at($row.name));
                    }
                    index += 1;
                }
                terms
            };
        }
    )*};
}

parts! {
    Whole, hot = false: |_row| true;
    Material, hot = false: |row| match row.name.split_at_checked("material.".len()) {
        Some((group, _)) => group.eq_ignore_ascii_case("material."),
        None => false,
    };
    /// What the pawn table keeps.
    Pawns, hot = false: |row| row.needs.contains(Needs::ONLY_PAWNS);
    /// What the table of kings and pawns keeps.
    Kings, hot = true: |row| row.needs.contains(Needs::KINGS_AND_PAWNS);
    /// The other terms that add to the score.
    Uncached, hot = true: |row| matches!(row.effect, Effect::Worth)
        && !row.needs.contains(Needs::ONLY_PAWNS)
        && !row.needs.contains(Needs::KINGS_AND_PAWNS);
    Danger, hot = true: |row| matches!(row.effect, Effect::Danger);
    Scale, hot = true: |row| matches!(row.effect, Effect::Scale);
}
