//! Summing a set's custom terms for the search: by machine code if possible, and else by the
//! interpreter.

use std::sync::Arc;

use super::tapered::{BLENDED_CENTIPAWN, Tapered};
use crate::board::Board;
use crate::catalogue::custom::{Native, Program, Registers, Totals};
use crate::catalogue::{Effect, Facts, SLOT_COUNT, Sink};
use crate::chess::Color;
use crate::set::Set;

/// In centipawns: half of what a [`Tapered`] holds, which leaves the rest to the catalogue's terms.
const LARGEST_SUM: f64 = 8e6;

pub(super) type Weights = [Tapered; SLOT_COUNT];

pub(super) enum Customs {
    None,
    Native(Arc<Native>),
    Interpreted(Box<Interpreter>),
}

pub(super) struct Interpreter {
    program: Program,
    registers: Registers,
    /// By slot.
    effects: Vec<Effect>,
    /// Whether the weights are so large that a sum might not fit in a [`Tapered`].
    may_overflow: bool,
}

impl Customs {
    pub(super) fn new(set: &Set) -> Self {
        match () {
            () if set.program.is_empty() => Self::None,
            () if !may_overflow(set)
                && let Some(native) = set.native() =>
            {
                Self::Native(native)
            }
            () => Self::interpreted(set),
        }
    }

    pub(super) fn interpreted(set: &Set) -> Self {
        let mut effects = vec![Effect::Worth; set.program.slot_count()];
        set.weights_by_slot().iter().for_each(|slot| effects[slot.number] = slot.effect);
        let (program, registers) = (set.program.clone(), set.program.registers());
        let may_overflow = may_overflow(set);
        Self::Interpreted(Box::new(Interpreter { program, registers, effects, may_overflow }))
    }

    #[inline(always)]
    pub(super) fn sum(
        &mut self,
        facts: &Facts,
        board: &Board,
        weights: &Weights,
        share: i64,
    ) -> Totals<Tapered> {
        match self {
            Self::None => Totals::default(),
            Self::Native(native) => {
                native.sum(facts, board, bytemuck::cast_ref(weights)).map(Tapered)
            }
            Self::Interpreted(interpreter) => interpreter.sum(facts, board, weights, share),
        }
    }
}

fn may_overflow(set: &Set) -> bool {
    let mut sizes = vec![0.0; set.program.slot_count()];
    for (slot, [opening, ending]) in set.centipawns_by_slot() {
        sizes[slot] = opening.abs().max(ending.abs());
    }
    // The two ways of summing round differently, so a released set must keep the one that it had:
    // every cell is taken to count at least 64.
    let largest = set.program.spreads().map(|(slots, spread)| {
        let sizes = &sizes[slots];
        let largest_size = sizes.iter().copied().fold(0.0, f64::max);
        (64.0 * sizes.iter().sum::<f64>()).max(f64::from(spread) * largest_size)
    });
    largest.sum::<f64>() > LARGEST_SUM
}

struct Sum<'a, Weigh> {
    effects: &'a [Effect],
    weigh: Weigh,
    totals: Totals<i64>,
}

impl<Weigh: Fn(usize, i32) -> i64> Sink for Sum<'_, Weigh> {
    fn add(&mut self, side: Color, slot: usize, count: i32) {
        let product = (self.weigh)(slot, count);
        match (self.effects[slot], side) {
            (Effect::Worth, Color::White) => self.totals.worth += product,
            (Effect::Worth, Color::Black) => self.totals.worth -= product,
            (Effect::Danger, _) => self.totals.danger[side as usize] += product,
            (Effect::Scale, _) => self.totals.scale[side as usize] += product,
        }
    }
}

impl Interpreter {
    /// If it could overflow it saturates, far beyond any score.
    #[cold]
    fn sum(
        &mut self,
        facts: &Facts,
        board: &Board,
        weights: &Weights,
        share: i64,
    ) -> Totals<Tapered> {
        let may_overflow = self.may_overflow;
        let weigh = |slot: usize, count| match may_overflow {
            true => weights[slot].blend_times(count, share),
            false => (weights[slot] * count).0,
        };
        let mut sum = Sum { effects: &self.effects, weigh, totals: Totals::default() };
        self.program.report(&facts.armies(board), &mut self.registers, &mut sum);
        let saturated = |blended: i64| {
            let centipawns = blended as f64 / BLENDED_CENTIPAWN as f64;
            Tapered::new([centipawns.clamp(-LARGEST_SUM, LARGEST_SUM); 2])
        };
        if may_overflow { sum.totals.map(saturated) } else { sum.totals.map(Tapered) }
    }
}
