//! The catalogue's entries, and choices of them.

use super::facts::Needs;
use super::rows::ROWS;
use super::{Effect, Shape, Term, custom};

/// Turns the rows into the table `ROWS`, and into one function that calls every chosen term
/// directly, so that all of them inline and a term that is off costs one predictable branch at
/// most.
macro_rules! catalogue {
    ($({$($group:ident.$term:ident: $shape:expr, $($needs:ident)|+, $description:literal;)*})*) => {
        pub(super) const ROWS: &[Row] = &[$($(Row {
            name: concat!(stringify!($group), ".", stringify!($term)),
            shape: $shape,
            needs: Needs::empty()$(.union(Needs::$needs))+,
            effect: super::Effect::of_group(stringify!($group)),
            description: $description,
        },)*)*];

        /// Has each of the `chosen` terms that is in the [`Part`] report to `sink`, for both sides.
        #[inline(always)]
        pub(crate) fn report<P: Part>(chosen: TermSet, board: &Board, facts: &Facts, sink: &mut impl Sink) {
            let [white, black] = &facts.armies(board);
            $({
                const BLOCK: TermSet =
                    TermSet::NONE$(.with(Entry::at(concat!(stringify!($group), ".", stringify!($term)))))*;
                if const { P::TERMS.meets(BLOCK) } {
                    let wanted = const { P::TERMS.among(BLOCK) };
                    if P::IS_HOT && chosen.includes(wanted) {
                        catalogue!(@block BLOCK, wanted, white, black, sink, $($group.$term)*);
                    } else if chosen.meets(wanted) {
                        catalogue!(@block BLOCK, chosen, white, black, sink, $($group.$term)*);
                    }
                }
            })*
        }
    };
    (@block $block:ident, $chosen:ident, $white:ident, $black:ident, $sink:ident, $($group:ident.$term:ident)*) => {
        if const { !P::IS_CACHED && AnyDanger::TERMS.meets($block) } {
            if $white.can_attack() {
                $(catalogue!(@term $group.$term, $chosen, $sink, [$white $black]);)*
            }
            if $black.can_attack() {
                $(catalogue!(@term $group.$term, $chosen, $sink, [$black $white]);)*
            }
        } else {
            $(catalogue!(@term $group.$term, $chosen, $sink, [$white $black] [$black $white]);)*
        }
    };
    (@term $group:ident.$term:ident, $chosen:ident, $sink:ident, $([$own:ident $enemy:ident])*) => {{
        const TERM: Entry = Entry::at(concat!(stringify!($group), ".", stringify!($term)));
        if const { P::TERMS.has(TERM) } && $chosen.has(TERM) {
            $(terms::$group::$term($own, $enemy, &mut Relay { sink: $sink, side: $own.side, term: TERM });)*
        }
    }};
}
pub(super) use catalogue;

pub(super) struct Row {
    pub(super) name: &'static str,
    pub(super) shape: Shape,
    pub(super) needs: Needs,
    pub(super) effect: Effect,
    pub(super) description: &'static str,
}

pub(crate) const TERM_COUNT: usize = ROWS.len();

/// The slots of all terms are numbered in one run, in the order of the rows.
const FIRST_SLOTS: [usize; TERM_COUNT + 1] = {
    let mut first = [0; TERM_COUNT + 1];
    let mut row = 0;
    while row < TERM_COUNT {
        first[row + 1] = first[row] + ROWS[row].shape.slots();
        row += 1;
    }
    first
};

pub(crate) const CATALOGUE_SLOTS: usize = FIRST_SLOTS[TERM_COUNT];
/// With the most that custom terms, which come last, can have.
pub(crate) const SLOT_COUNT: usize = CATALOGUE_SLOTS + custom::MOST_TERMS * custom::MOST_SLOTS;

/// A row, by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry(usize);

impl Entry {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..TERM_COUNT).map(Self)
    }

    pub(crate) const fn named(name: &str) -> Option<Self> {
        let mut row = 0;
        while row < TERM_COUNT {
            if ROWS[row].name.eq_ignore_ascii_case(name) {
                return Some(Self(row));
            }
            row += 1;
        }
        None
    }

    pub(super) const fn at(name: &str) -> Self {
        Self::named(name).expect("the name comes from a row")
    }

    pub(crate) fn term(self) -> Term {
        let Row { name, shape, effect, description, .. } = ROWS[self.0];
        Term {
            name: name.into(),
            description: description.into(),
            shape,
            effect,
            first_slot: self.first_slot(),
        }
    }

    pub(crate) fn name(self) -> &'static str {
        ROWS[self.0].name
    }

    pub(crate) fn is_cached(self) -> bool {
        ROWS[self.0].needs.is_cached()
    }

    pub(crate) fn index(self) -> usize {
        self.0
    }

    #[inline(always)]
    pub(super) fn first_slot(self) -> usize {
        FIRST_SLOTS[self.0]
    }
}

/// A choice of terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TermSet([u64; TERM_COUNT.div_ceil(64)]);

impl TermSet {
    pub(crate) const NONE: Self = Self([0; _]);

    pub(super) const fn with(mut self, term: Entry) -> Self {
        self.0[term.0 / 64] |= 1 << (term.0 % 64);
        self
    }

    #[inline(always)]
    pub(super) const fn has(self, term: Entry) -> bool {
        self.0[term.0 / 64] >> (term.0 % 64) & 1 != 0
    }

    #[inline(always)]
    pub(crate) const fn among(self, others: Self) -> Self {
        let (mut both, mut word) = (self.0, 0);
        while word < both.len() {
            both[word] &= others.0[word];
            word += 1;
        }
        Self(both)
    }

    #[inline(always)]
    pub(crate) const fn meets(self, others: Self) -> bool {
        let (Self(both), mut any, mut word) = (self.among(others), 0, 0);
        while word < both.len() {
            any |= both[word];
            word += 1;
        }
        any != 0
    }

    /// Word by word, since `==` would store the words and stall on loading them as a vector.
    #[inline(always)]
    pub(super) fn includes(self, others: Self) -> bool {
        let mut missing = 0;
        for word in 0..self.0.len() {
            missing |= others.0[word] & !self.0[word];
        }
        missing == 0
    }

    /// Whether a table keeps each of the terms.
    pub(super) const fn is_cached(self) -> bool {
        let mut row = 0;
        while row < TERM_COUNT && (!self.has(Entry(row)) || ROWS[row].needs.is_cached()) {
            row += 1;
        }
        row == TERM_COUNT
    }

    pub(crate) fn needs(self) -> Needs {
        Entry::all().filter(|&term| self.has(term)).map(|term| ROWS[term.0].needs).collect()
    }
}

impl FromIterator<Entry> for TermSet {
    fn from_iter<I: IntoIterator<Item = Entry>>(terms: I) -> Self {
        terms.into_iter().fold(Self::NONE, Self::with)
    }
}
