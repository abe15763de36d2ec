//! The sink that the search uses: integer weights, and a table of pawn structures.

use super::catalogue::{self, SLOT_COUNT};
use super::facts::{Facts, Needs};
use super::mating::Hunt;
use super::sink::Sink;
use super::{StageFormula, TermSet};
use crate::chess::{BitBoard, Color, Piece, Position};
use crate::cpu::{Cpu, compiled_for, on_best_cpu};
use crate::{Score, Set};

/// Weights are held in these parts of a centipawn, so that fractions survive until the one
/// rounding at the end.
pub(super) const UNITS_PER_CENTIPAWN: i64 = 128;

/// The largest weight, in centipawns. A sum has room for over 1,600 counts of it.
pub(crate) const LARGEST_WEIGHT: f64 = 10_000.0;

const PAWN_TABLE_BITS: u32 = 12;

/// An opening and an ending value in one integer, so that one addition serves both.
#[derive(Clone, Copy, Default)]
struct Tapered(i64);

impl Tapered {
    fn new(centipawns: [f64; 2]) -> Self {
        let [opening, ending] =
            centipawns.map(|cp| (cp * UNITS_PER_CENTIPAWN as f64).round() as i64);
        Self((ending << 32) + opening)
    }

    /// Rounds half away from zero, so that mirrored positions get opposite scores.
    #[inline(always)]
    fn at_stage(self, stage: u32, steps: u16) -> Score {
        let opening = i64::from(self.0 as i32);
        let ending = (self.0 - opening) >> 32;
        let (stage, steps) = (i64::from(stage), i64::from(steps));
        let blend = opening * (steps - stage) + ending * stage;
        let divisor = steps * UNITS_PER_CENTIPAWN;
        Score::from_centipawns(((blend + blend.signum() * divisor / 2) / divisor) as i32)
    }
}

struct Sum<'a> {
    weights: &'a [Tapered; SLOT_COUNT],
    for_white: Tapered,
}

impl Sink for Sum<'_> {
    #[inline(always)]
    fn add(&mut self, side: Color, slot: usize, count: u32) {
        let worth = self.weights[slot].0 * i64::from(count);
        self.for_white.0 += if side == Color::White { worth } else { -worth };
    }
}

/// An entry holds the pawns themselves, not a hash of them, so it is never wrong and the table
/// never needs clearing. The default is the right entry for a board without pawns.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct PawnEntry {
    pawns: [BitBoard; 2],
    for_white: Tapered,
}

/// Scores positions by a [`Set`].
pub struct Evaluator {
    terms: TermSet,
    needs: Needs,
    stage: StageFormula,
    has_mating_routine: bool,
    weights: Box<[Tapered; SLOT_COUNT]>,
    facts: Facts,
    pawn_table: Box<[PawnEntry; 1 << PAWN_TABLE_BITS]>,
}

impl Evaluator {
    /// Compiles the weights of `set`.
    pub fn new(set: &Set) -> Self {
        let mut weights = Box::new([Tapered::default(); SLOT_COUNT]);
        for (slot, centipawns) in set.centipawns_by_slot() {
            weights[slot] = Tapered::new(centipawns);
        }
        let terms: TermSet = set.terms().collect();
        let pawn_table = vec![PawnEntry::default(); 1 << PAWN_TABLE_BITS];
        Self {
            terms,
            needs: terms.needs()
                | if set.search.trouble_extension { Needs::TROUBLE } else { Needs::MEN },
            stage: set.stage,
            has_mating_routine: set.has_mating_routine,
            weights,
            facts: Facts::default(),
            pawn_table: pawn_table.try_into().ok().expect("the length is the table's"),
        }
    }

    /// The static score for White.
    pub fn evaluate(&mut self, position: &Position) -> Score {
        on_best_cpu!(|cpu| self.evaluate_on(cpu, position))
    }

    #[inline(always)]
    pub(crate) fn evaluate_on(&mut self, cpu: impl Cpu, position: &Position) -> Score {
        compiled_for!(cpu, {
            if self.has_mating_routine && Hunt::applies(position) {
                return self.evaluate_hunt(position);
            }
            self.facts.gather(position, self.needs);
            let mut for_white = Tapered::default();
            if self.needs.contains(Needs::ONLY_PAWNS) {
                for_white = self.look_up_pawns(position);
            }
            let mut sum = Sum { weights: &self.weights, for_white };
            catalogue::report(self.terms.of_more_than_pawns(), position, &self.facts, &mut sum);
            sum.for_white.at_stage(self.stage.stage(position), self.stage.steps)
        })
    }

    /// Whether `side` had more than one hung, pinned or trapped man in the position last evaluated.
    /// It is known only for a set that has the trouble extension.
    #[inline(always)]
    pub(crate) fn saw_trouble(&self, side: Color) -> bool {
        self.facts.trouble[side as usize] > 1
    }

    #[cold]
    fn evaluate_hunt(&mut self, position: &Position) -> Score {
        self.facts.trouble = [0; 2];
        let hunt = Hunt::new(position, self.terms);
        let mut sum = Sum { weights: &self.weights, for_white: Tapered::default() };
        catalogue::report(hunt.terms, position, &self.facts, &mut sum);
        let material = sum.for_white.at_stage(self.stage.stage(position), self.stage.steps);
        Score::from_centipawns(i32::from(material.relative_to(hunt.hunter).raw()) + hunt.centipawns)
            .relative_to(hunt.hunter)
    }

    /// The score of the terms that read only pawns.
    #[inline(always)]
    fn look_up_pawns(&mut self, position: &Position) -> Tapered {
        let pawns_of = |side| position.board().colored_pieces(side, Piece::Pawn);
        let pawns = [pawns_of(Color::White), pawns_of(Color::Black)];
        // Odd constants without a pattern carry every pawn into the top bits.
        let hash = pawns[0].0.wrapping_mul(0x9e37_79b9_7f4a_7c15)
            ^ pawns[1].0.swap_bytes().wrapping_mul(0xd1b5_4a32_d192_ed03);
        let entry = &mut self.pawn_table[(hash >> (64 - PAWN_TABLE_BITS)) as usize];
        if entry.pawns != pawns {
            let mut sum = Sum { weights: &self.weights, for_white: Tapered::default() };
            catalogue::report(self.terms.of_pawns_alone(), position, &self.facts, &mut sum);
            *entry = PawnEntry { pawns, for_white: sum.for_white };
        }
        entry.for_white
    }
}
