//! The registry: one row for each term that a set can choose.

use super::Shape::{self, Counts, Files, PawnRanks, Single, Squares};
use super::facts::{Facts, Needs};
use super::sink::{Relay, Sink};
use super::terms;
use crate::chess::Position;

/// Turns the rows into the table `ROWS`, and into one function that calls every chosen term
/// directly, so that all of them inline and a term that is off costs one predictable branch.
macro_rules! catalogue {
    ($($group:ident.$term:ident: $shape:expr, $($needs:ident)|+, $description:literal;)*) => {
        const ROWS: &[Row] = &[$(Row {
            name: concat!(stringify!($group), ".", stringify!($term)),
            shape: $shape,
            needs: Needs::empty()$(.union(Needs::$needs))+,
            description: $description,
        }),*];

        /// Has each of the `chosen` terms report to `sink`, for both sides.
        #[inline(always)]
        pub(super) fn report(chosen: TermSet, position: &Position, facts: &Facts, sink: &mut impl Sink) {
            let [white, black] = &facts.armies(position);
            $(
                let term = const { Term::at(concat!(stringify!($group), ".", stringify!($term))) };
                if chosen.has(term) {
                    terms::$group::$term(white, black, &mut Relay { sink, side: white.side, term });
                    terms::$group::$term(black, white, &mut Relay { sink, side: black.side, term });
                }
            )*
        }
    };
}

catalogue! {
    material.pawn:   Single, MEN, "Each pawn";
    material.knight: Single, MEN, "Each knight";
    material.bishop: Single, MEN, "Each bishop";
    material.rook:   Single, MEN, "Each rook";
    material.queen:  Single, MEN, "Each queen";

    pawn.square:            Squares,   ONLY_PAWNS,          "Each pawn, by square";
    pawn.isolated:          Files,     ONLY_PAWNS,          "Each pawn with no own pawn on a neighbouring file, by file";
    pawn.doubled:           Single,    ONLY_PAWNS,          "Each pawn that shares its file with an own pawn and is not isolated";
    pawn.doubled_file:      Single,    ONLY_PAWNS,          "Each file with two or more own pawns";
    pawn.isolated_single:   Single,    ONLY_PAWNS,          "Each file with exactly one own pawn, which is isolated";
    pawn.isolated_doubled:  Single,    ONLY_PAWNS,          "Each file with two or more own pawns, which are isolated";
    pawn.side_by_side:      Single,    ONLY_PAWNS,          "Each pawn with an own pawn beside it on its rank";
    pawn.chained:           Single,    ONLY_PAWNS,          "Each pawn that an own pawn defends, unless it has one beside it";
    pawn.covering:          Single,    ONLY_PAWNS,          "Each own pawn that a pawn defends, per defender";
    pawn.defended:          PawnRanks, ONLY_PAWNS,          "Each pawn that an own pawn defends, by rank";
    pawn.unmoved:           Single,    ONLY_PAWNS,          "Each pawn on rank 2";
    pawn.blocked:           Single,    MEN,                 "Each pawn with any man in front of it";
    pawn.centre_control:    Single,    ONLY_PAWNS,          "Each attack by a pawn on d4, e4, d5 or e5";
    pawn.backward:          Single,    ONLY_PAWNS,          "Each pawn with no own pawn attacking its square or the one in front";
    pawn.backward_attacked: Single,    STRUCTURE | ATTACKS, "Each attack by an enemy man on a backward pawn";
    pawn.backward_exposed:  Single,    ONLY_PAWNS,          "Each backward pawn on a file without enemy pawns";
    pawn.centre_unmoved:    Single,    ONLY_PAWNS,          "Each d- or e-pawn on rank 2";
    pawn.centre_blocked:    Single,    MEN,                 "Each d- or e-pawn on rank 2 with any man in front of it";
    pawn.near_king:         Single,    MEN,                 "Each pawn within two steps of its own king";
    pawn.passed_hindered:   PawnRanks, STRUCTURE | ATTACKS, "Each passed pawn whose path the enemy holds, attacks or reaches by king, by rank";
    pawn.passed_free:       PawnRanks, STRUCTURE | ATTACKS, "Each passed pawn that is not hindered, by rank";

    knight.square:        Squares, MEN,       "Each knight, by square";
    knight.near_enemies:  Single,  MEN,       "Each enemy man within two steps of a knight, per knight";
    knight.king_distance: Single,  MEN,       "Each step from a knight to each of the two kings";
    knight.outpost:       Single,  STRUCTURE, "Each knight with no enemy pawn on a higher rank of a neighbouring file";
    knight.central:       Single,  MEN,       "Each knight on the sixteen squares from c3 to f6";
    knight.moves:         Single,  ATTACKS,   "Each square that a knight attacks and no own man stands on, per knight";

    bishop.square:        Squares,       MEN,     "Each bishop, by square";
    bishop.bonus:         Single,        MEN,     "Each bishop, on top of its material value";
    bishop.mobility:      Counts(0, 24), XRAYS,   "Each bishop, by twice the empty squares it attacks plus those it sees through one man who is no pawn";
    bishop.xray:          Single,        XRAYS,   "Each x-ray by a bishop on an enemy rook, queen, king or undefended minor piece";
    bishop.king_pressure: Single,        ATTACKS, "Each square next to the enemy king that a bishop attacks, per bishop";
    bishop.blocking:      Single,        MEN,     "Each bishop directly in front of an own d- or e-pawn on rank 2";
    bishop.moves:         Single,        ATTACKS, "Each square that a bishop attacks and no own man stands on, per bishop";

    rook.square:        Squares,       MEN,       "Each rook, by square";
    rook.mobility:      Counts(0, 24), XRAYS,     "Each rook, by twice the empty squares it attacks plus those it sees through one man who is no pawn";
    rook.xray:          Single,        XRAYS,     "Each x-ray by a rook on an enemy rook, queen, king or undefended minor piece";
    rook.no_own_pawn:   Single,        STRUCTURE, "Each rook on a file without own pawns";
    rook.no_enemy_pawn: Single,        STRUCTURE, "Each rook on a file without enemy pawns";
    rook.king_distance: Single,        MEN,       "Each file and rank from a rook to the enemy king, after the opening";
    rook.behind_passer: Single,        STRUCTURE, "Each rook behind a passed pawn of either colour";
    rook.moves:         Single,        ATTACKS,   "Each square that a rook attacks and no own man stands on, per rook";

    queen.square:        Squares, MEN,     "Each queen, by square";
    queen.king_distance: Single,  MEN,     "Each file and rank from a queen to the enemy king, after the opening";
    queen.moves:         Single,  ATTACKS, "Each square that a queen attacks and no own man stands on, per queen";

    king.square:        Squares,      MEN,       "The king, by square";
    king.no_own_pawn:   Single,       STRUCTURE, "Each of the king's two files without own pawns";
    king.no_enemy_pawn: Single,       STRUCTURE, "Each of the king's two files without enemy pawns";
    king.no_pawn_near:  Single,       MEN,       "No pawn of either colour next to the king";
    king.safe_checks:   Counts(1, 4), ATTACKS,   "The king, by the number of squares from which it can be checked safely";
    king.castled:       Single,       MEN,       "No castling right, and the king on rank 1 or 2 of file a, b, c, g or h";
    king.uncastled:     Single,       MEN,       "No castling right, and the king anywhere else";

    men.square:   Squares, MEN,     "Each man, king and pawns included, by square";
    men.exchange: Single,  MEN,     "For the side that leads at 1, 3, 3, 5 and 9: each piece that the enemy lacks of seven";
    men.trouble:  Single,  TROUBLE, "More than one case of a hung, pinned or trapped man";
}

struct Row {
    name: &'static str,
    shape: Shape,
    needs: Needs,
    description: &'static str,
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

pub(super) const SLOT_COUNT: usize = FIRST_SLOTS[TERM_COUNT];

/// One thing that an evaluation can count, such as `pawn.isolated`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term(usize);

impl Term {
    /// Every term in the catalogue.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..TERM_COUNT).map(Self)
    }

    /// The term of this name.
    pub const fn named(name: &str) -> Option<Self> {
        let mut row = 0;
        while row < TERM_COUNT {
            if ROWS[row].name.eq_ignore_ascii_case(name) {
                return Some(Self(row));
            }
            row += 1;
        }
        None
    }

    const fn at(name: &str) -> Self {
        Self::named(name).expect("the name comes from a row")
    }

    /// Its path in a set's file.
    pub fn name(self) -> &'static str {
        ROWS[self.0].name
    }

    /// What it counts.
    pub fn description(self) -> &'static str {
        ROWS[self.0].description
    }

    /// What a set gives it, such as "6 numbers for ranks 2 to 7".
    pub fn takes(self) -> String {
        self.shape().describe()
    }

    /// The table of a set's file that it belongs in, and its key there.
    pub(crate) fn group_and_key(self) -> (&'static str, &'static str) {
        self.name().split_once('.').expect("every name has a group")
    }

    pub(crate) fn index(self) -> usize {
        self.0
    }

    pub(crate) fn shape(self) -> Shape {
        ROWS[self.0].shape
    }

    #[inline(always)]
    pub(crate) fn first_slot(self) -> usize {
        FIRST_SLOTS[self.0]
    }
}

/// A choice of terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TermSet(u128);

const _: () = assert!(TERM_COUNT <= u128::BITS as usize);

impl TermSet {
    pub(super) const NONE: Self = Self(0);

    /// The terms whose score the pawn table keeps.
    const ONLY_PAWNS: u128 = {
        let (mut terms, mut row) = (0, 0);
        while row < TERM_COUNT {
            terms |= (ROWS[row].needs.contains(Needs::ONLY_PAWNS) as u128) << row;
            row += 1;
        }
        terms
    };

    #[inline(always)]
    fn has(self, term: Term) -> bool {
        self.0 >> term.0 & 1 != 0
    }

    #[inline(always)]
    pub(super) fn of_pawns_alone(self) -> Self {
        Self(self.0 & Self::ONLY_PAWNS)
    }

    #[inline(always)]
    pub(super) fn of_more_than_pawns(self) -> Self {
        Self(self.0 & !Self::ONLY_PAWNS)
    }

    /// The material terms are the first rows.
    pub(super) fn of_material(self) -> Self {
        Self(self.0 & const { (2 << Term::at("material.queen").0) - 1 })
    }

    pub(super) fn needs(self) -> Needs {
        Term::all().filter(|&term| self.has(term)).map(|term| ROWS[term.0].needs).collect()
    }
}

impl FromIterator<Term> for TermSet {
    fn from_iter<I: IntoIterator<Item = Term>>(terms: I) -> Self {
        Self(terms.into_iter().fold(0, |set, term| set | 1 << term.0))
    }
}
