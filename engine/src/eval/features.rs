//! The sink that a fit uses: the counts themselves.

use super::catalogue::{self, SLOT_COUNT};
use super::facts::{Facts, Needs};
use super::mating::Hunt;
use super::sink::Sink;
use super::{StageFormula, TermSet};
use crate::Set;
use crate::chess::{Color, Position};
use crate::cpu::{compiled_for, on_best_cpu};

/// White's count of something, less Black's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Feature {
    /// An index into [`Extractor::columns`].
    pub column: u16,
    /// Never zero.
    pub count: i16,
}

/// A position as a linear function of a set's weights.
///
/// With `[o, e]` the weights of a feature's column, White's score in the set's points is the sum of
/// `count * (o * (1 - ending_share) + e * ending_share)`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Features {
    /// From 0 in the opening to 1 in the ending.
    pub ending_share: f64,
    /// In order of column.
    pub counts: Vec<Feature>,
}

/// Turns positions into [`Features`] for a [`Set`].
#[derive(Clone)]
pub struct Extractor {
    terms: TermSet,
    needs: Needs,
    stage: StageFormula,
    has_mating_routine: bool,
    columns: Vec<[usize; 2]>,
    facts: Facts,
    counter: Counter,
    features: Features,
}

#[derive(Clone)]
struct Counter {
    column_of_slot: Box<[u16; SLOT_COUNT]>,
    counts: Box<[i16; SLOT_COUNT]>,
    /// A bit for each column that was reported, to find them without a scan.
    touched: [u64; SLOT_COUNT.div_ceil(64)],
}

impl Sink for Counter {
    #[inline(always)]
    fn add(&mut self, side: Color, slot: usize, count: u32) {
        let column = usize::from(self.column_of_slot[slot]);
        self.counts[column] += if side == Color::White { count as i16 } else { -(count as i16) };
        self.touched[column / 64] |= 1 << (column % 64);
    }
}

impl Extractor {
    /// Gives a column to each group of `set`'s slots that share their weights.
    pub fn new(set: &Set) -> Self {
        let mut columns = Vec::new();
        let mut column_of_slot = Box::new([0; SLOT_COUNT]);
        for (slot, weights) in set.weights_by_slot() {
            let column = columns.iter().rposition(|&known| known == weights).unwrap_or_else(|| {
                columns.push(weights);
                columns.len() - 1
            });
            column_of_slot[slot] = column as u16;
        }
        let terms: TermSet = set.terms().collect();
        Self {
            terms,
            needs: terms.needs(),
            stage: set.stage,
            has_mating_routine: set.has_mating_routine,
            columns,
            facts: Facts::default(),
            counter: Counter { column_of_slot, counts: Box::new([0; _]), touched: [0; _] },
            features: Features::default(),
        }
    }

    /// For each column, its opening and ending weight as indices into [`Set::weights`]. They are
    /// the same for a term that is not tapered.
    pub fn columns(&self) -> &[[usize; 2]] {
        &self.columns
    }

    /// Whether the features give the score of `position`. They do not under the mating routine.
    pub fn explains(&self, position: &Position) -> bool {
        !(self.has_mating_routine && Hunt::applies(position))
    }

    /// The features of `position`.
    pub fn extract(&mut self, position: &Position) -> &Features {
        on_best_cpu!(|cpu| compiled_for!(cpu, {
            self.facts.gather(position, self.needs);
            catalogue::report(self.terms, position, &self.facts, &mut self.counter);
            self.features.ending_share = self.stage.ending_share(position);
        }));
        self.features.counts.clear();
        for (word, bits) in self.counter.touched.iter_mut().enumerate() {
            while *bits != 0 {
                let column = word * 64 + bits.trailing_zeros() as usize;
                *bits &= *bits - 1;
                let count = std::mem::take(&mut self.counter.counts[column]);
                if count != 0 {
                    self.features.counts.push(Feature { column: column as u16, count });
                }
            }
        }
        &self.features
    }
}
