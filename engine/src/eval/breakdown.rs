//! The sink that people read: centipawns by term and side.

use super::mating::{self, MopUp};
use super::{Role, Sums};
use crate::board::Board;
use crate::catalogue::custom::Program;
use crate::catalogue::parts::Whole;
use crate::catalogue::{self, CATALOGUE_SLOTS, Facts, Sink, Term, TermSet};
use crate::chess::{BitBoard, Color, Position};
use crate::set::Set;

/// A static evaluation, taken apart.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Breakdown {
    /// The game phase, from 0 in the opening to 1 in the ending.
    pub ending_share: f64,
    /// Each term that is on, in the catalogue's order, and then the mating routine if it applies.
    pub terms: Vec<TermScore>,
}

/// What one term gives each side, in centipawns from that side's point of view.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TermScore {
    /// The term's name.
    pub name: String,
    /// What White gets.
    pub white: f64,
    /// What Black gets.
    pub black: f64,
    /// For a custom term that is about squares, those that it counts for White and for Black.
    pub squares: Option<[BitBoard; 2]>,
}

impl TermScore {
    /// The term's part in the score for White.
    pub fn net(&self) -> f64 {
        self.white - self.black
    }
}

/// Each side's count in each slot.
pub(crate) struct Counts(pub(crate) Vec<[i32; 2]>);

impl Sink for Counts {
    fn add(&mut self, side: Color, slot: usize, count: i32) {
        self.0[slot][side as usize] += count;
    }
}

impl Counts {
    /// With the squares that each term of the `program` counted.
    pub(crate) fn of(
        terms: TermSet,
        program: &Program,
        board: &Board,
    ) -> (Self, Vec<Option<[BitBoard; 2]>>) {
        let (mut facts, mut registers) = (Facts::default(), program.registers());
        let mut counts = Self(vec![[0; 2]; program.slot_count()]);
        facts.gather(board, terms.needs() | program.needs());
        catalogue::report::<Whole>(terms, board, &facts, &mut counts);
        program.report(&facts.armies(board), &mut registers, &mut counts);
        (counts, program.squares(&registers).collect())
    }
}

impl Breakdown {
    /// Explains the score that `set` gives `position`.
    pub fn new(set: &Set, position: &Position) -> Self {
        let board = &Board::from(position);
        let ending_share = set.phase.ending_share(board);
        let (entries, terms) = (set.entries(), set.terms());
        let mop_up =
            (set.has_mating_routine && MopUp::applies(board)).then(|| MopUp::new(board, entries));
        let (Counts(mut counts), squares) = match &mop_up {
            Some(mop_up) => Counts::of(mop_up.terms, &Program::default(), board),
            None => Counts::of(entries, &set.program, board),
        };
        counts.resize(set.program.slot_count(), [0; 2]);
        let mut worth = vec![0.0; counts.len()];
        for (slot, [opening, ending]) in set.centipawns_by_slot() {
            worth[slot] = opening + (ending - opening) * ending_share;
        }
        let sum = |term: &Term, side: Color| {
            term.slots().fold(0.0, |sum, at| sum + worth[at] * f64::from(counts[at][side as usize]))
        };
        let mut sums = Sums::default();
        for (term, side) in terms.iter().flat_map(|term| Color::ALL.map(|side| (term, side))) {
            let role = Role::of(term.effect, side);
            sums[role] += sum(term, side) * role.sign(side);
        }
        let shares = sums.shares();
        let mut squares = squares.into_iter();
        let score = |term: &Term| {
            let [white, black] =
                Color::ALL.map(|side| sum(term, side) * shares[Role::of(term.effect, side)] + 0.0);
            let squares =
                if term.first_slot < CATALOGUE_SLOTS { None } else { squares.next().flatten() };
            TermScore { name: term.name().to_owned(), white, black, squares }
        };
        let routine = mop_up.map(|mop_up| {
            let [white, black] = Color::ALL.map(|side| {
                if side == mop_up.strong_side { mop_up.centipawns.into() } else { 0.0 }
            });
            TermScore { name: mating::NAME.to_owned(), white, black, squares: None }
        });
        Self { ending_share, terms: terms.iter().map(score).chain(routine).collect() }
    }

    /// The score for White, before rounding.
    #[cfg(test)]
    pub(crate) fn total(&self) -> f64 {
        self.terms.iter().map(TermScore::net).sum()
    }
}
