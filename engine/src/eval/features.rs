//! The sink that a fit uses: the counts themselves.

use super::Role;
use super::mating::MopUp;
use crate::board::Board;
use crate::catalogue::custom::{Program, Registers};
use crate::catalogue::parts::Whole;
use crate::catalogue::{self, Effect, Facts, Needs, PhaseFormula, SLOT_COUNT, Sink, TermSet};
use crate::chess::geometry::Geometry;
use crate::chess::{BitBoard, Color, Position};
use crate::cpu::{compiled_for, on_best_cpu};
use crate::set::Set;
use crate::tables::filled;

/// White's count of something, less Black's; or one side's alone, if its [`Role`] is that side's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Feature {
    /// An index into [`Extractor::columns`].
    pub column: u16,
    /// Never zero.
    pub count: i16,
}

/// A position as a function of a set's weights.
///
/// With `[o, e]` the weights of a feature's column, it adds `count * (o * (1 - ending_share) +
/// e * ending_share)` to the sum for the column's [`Role`]. [`Sums`](super::Sums) gives the score.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Features {
    /// The game phase, from 0 in the opening to 1 in the ending.
    pub ending_share: f64,
    /// In order of column.
    pub counts: Vec<Feature>,
}

/// Turns positions into [`Features`] for a [`Set`].
#[derive(Clone)]
pub struct Extractor {
    terms: TermSet,
    program: Program,
    registers: Registers,
    needs: Needs,
    phase: PhaseFormula,
    has_mating_routine: bool,
    columns: Vec<[usize; 2]>,
    roles: Vec<Role>,
    facts: Facts,
    counter: Counter,
    features: Features,
}

#[derive(Clone)]
struct Counter {
    /// For each slot and side: the column, and what one counts there.
    places: Box<[[(u16, i16); 2]; SLOT_COUNT]>,
    counts: Box<[i16; MOST_COLUMNS]>,
    /// A bit for each column that was reported, to find them without a scan.
    touched: Vec<u64>,
}

const MOST_COLUMNS: usize = 2 * SLOT_COUNT;

impl Sink for Counter {
    #[inline(always)]
    fn add(&mut self, side: Color, slot: usize, count: i32) {
        let (column, sign) = self.places[slot][side as usize];
        let column = usize::from(column);
        self.counts[column] += sign * count as i16;
        self.touched[column / 64] |= 1 << (column % 64);
    }
}

impl Counter {
    /// Replaces `features` by the counts that are not 0, and starts afresh.
    #[inline(always)]
    fn take(&mut self, features: &mut Vec<Feature>) {
        let touched = self.touched.iter().map(|bits| bits.count_ones() as usize).sum();
        features.resize(touched, Feature { column: 0, count: 0 });
        let mut kept = 0;
        for (word, bits) in self.touched.iter_mut().enumerate() {
            for bit in BitBoard(std::mem::take(bits)).squares() {
                let column = word * 64 + bit as usize;
                let count = std::mem::take(&mut self.counts[column]);
                features[kept] = Feature { column: column as u16, count };
                kept += usize::from(count != 0);
            }
        }
        features.truncate(kept);
    }
}

impl Extractor {
    /// Gives a column to each group of `set`'s slots that share their weights.
    pub fn new(set: &Set) -> Self {
        let (mut columns, mut places) = (Vec::new(), filled([(0, 0); 2]));
        let mut slots = set.weights_by_slot();
        slots.sort_by_key(|slot| slot.effect != Effect::Worth);
        for (slot, side) in slots.iter().flat_map(|slot| Color::ALL.map(|side| (slot, side))) {
            let (weights, role) = (slot.weights, Role::of(slot.effect, side));
            let column =
                columns.iter().rposition(|&it| it == (weights, role)).unwrap_or_else(|| {
                    columns.push((weights, role));
                    columns.len() - 1
                });
            places[slot.number][side as usize] = (column as u16, role.sign(side) as i16);
        }
        let touched = vec![0; columns.len().div_ceil(64)];
        let (columns, roles) = columns.into_iter().unzip();
        let terms = set.entries();
        Self {
            terms,
            program: set.program.clone(),
            registers: set.program.registers(),
            needs: terms.needs() | set.program.needs(),
            phase: set.phase,
            has_mating_routine: set.has_mating_routine,
            columns,
            roles,
            facts: Facts::default(),
            counter: Counter { places, counts: filled(0), touched },
            features: Features::default(),
        }
    }

    /// For each column, its opening and ending weight as indices into [`Set::weights`]. They are
    /// the same for a term that is not tapered.
    pub fn columns(&self) -> &[[usize; 2]] {
        &self.columns
    }

    /// The role of each column. Those that simply add to the score come first.
    pub fn roles(&self) -> &[Role] {
        &self.roles
    }

    /// Whether the features give the score of `position`. They do not under the mating routine.
    pub fn explains(&self, position: &Position) -> bool {
        !(self.has_mating_routine && MopUp::applies(&Board::from(position)))
    }

    /// The features of `position`.
    pub fn extract(&mut self, position: &Position) -> &Features {
        on_best_cpu!(|cpu| compiled_for!(cpu, {
            let board = &Board::from(position);
            self.facts.gather(board, self.needs);
            catalogue::report::<Whole>(self.terms, board, &self.facts, &mut self.counter);
            self.program.report(&self.facts.armies(board), &mut self.registers, &mut self.counter);
            self.features.ending_share = self.phase.ending_share(board);
            self.counter.take(&mut self.features.counts);
        }));
        &self.features
    }

    /// For each custom term, the squares that it counted for White and for Black in the position last
    /// extracted. A term that is not about squares has none.
    pub fn squares(&self) -> impl Iterator<Item = [BitBoard; 2]> {
        self.program.squares(&self.registers).map(Option::unwrap_or_default)
    }
}
