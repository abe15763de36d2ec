//! The parts of the catalogue that the evaluator sums apart. Each is a type, so that its sum is
//! compiled without the other terms.

use super::effect::Effect;
use super::entry::{Entry, Row, TERM_COUNT, TermSet};
use super::facts::Needs;
use super::rows::ROWS;

pub(crate) trait Part {
    const TERMS: TermSet;
    /// Whether it is summed at most nodes. A block of rows that are all on then has code of its
    /// own, without tests, in which the compiler can share work between terms.
    const IS_HOT: bool;
    /// Whether a table keeps it. Its danger then counts whatever the pieces are, and it is for the
    /// reader to ask whether they can attack.
    const IS_CACHED: bool = Self::TERMS.is_cached();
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
    /// What the table of kings and pawns keeps, of each effect.
    Kings, hot = true: |row| is(row, Effect::Worth, Needs::KINGS_AND_PAWNS);
    KingsDanger, hot = false: |row| is(row, Effect::Danger, Needs::KINGS_AND_PAWNS);
    KingsScale, hot = false: |row| is(row, Effect::Scale, Needs::KINGS_AND_PAWNS);
    /// What the material table keeps.
    Counted, hot = false: |row| is(row, Effect::Worth, Needs::ONLY_MATERIAL);
    CountedScale, hot = false: |row| is(row, Effect::Scale, Needs::ONLY_MATERIAL);
    /// What no table keeps.
    Uncached, hot = true: |row| is(row, Effect::Worth, Needs::PLACEMENT) && !row.needs.is_cached();
    Danger, hot = true: |row| is(row, Effect::Danger, Needs::PLACEMENT) && !row.needs.is_cached();
    Scale, hot = true: |row| is(row, Effect::Scale, Needs::PLACEMENT) && !row.needs.is_cached();
    AnyDanger, hot = false: |row| matches!(row.effect, Effect::Danger);
    AnyScale, hot = false: |row| matches!(row.effect, Effect::Scale);
}

const fn is(row: &Row, effect: Effect, needs: Needs) -> bool {
    row.effect as u8 == effect as u8 && row.needs.contains(needs)
}
