//! The sink that the search uses: integer weights, and tables of pawn structures.

use super::curve;
use super::mating::MopUp;
use super::pawn_table::{Key, PawnTable};
use super::tapered::{BLENDED_CENTIPAWN, Tapered};
use crate::board::Board;
use crate::catalogue::custom::{Program, Registers};
use crate::catalogue::parts::{Danger, Kings, Material, Part, Pawns, Scale, Uncached};
use crate::catalogue::{self, Facts, Needs, SLOT_COUNT, Shares, Sink, TermSet};
use crate::chess::{Color, Position};
use crate::cpu::{Cpu, compiled_for, on_best_cpu};
use crate::score::Score;
use crate::set::Set;
use crate::tables::filled;

/// In centipawns: half of what a [`Tapered`] holds, which leaves the rest to the catalogue's terms.
const LARGEST_SUM: f64 = 8e6;

struct Sum<'a> {
    weights: &'a [Tapered; SLOT_COUNT],
    by_side: [Tapered; 2],
}

impl Sink for Sum<'_> {
    #[inline(always)]
    fn add(&mut self, side: Color, slot: usize, count: u32) {
        self.by_side[side as usize] += self.weights[slot] * count;
    }
}

/// White's lead, for custom terms so large that their sum could overflow a [`Tapered`].
struct WideSum<'a> {
    weights: &'a [Tapered; SLOT_COUNT],
    share: i64,
    blended: i64,
}

impl Sink for WideSum<'_> {
    fn add(&mut self, side: Color, slot: usize, count: u32) {
        let worth = (self.weights[slot] * count).blend(self.share);
        self.blended += if side == Color::White { worth } else { -worth };
    }
}

/// A set's terms and weights, and the facts of the position in hand.
struct Weigher {
    terms: TermSet,
    weights: Box<[Tapered; SLOT_COUNT]>,
    facts: Facts,
}

impl Weigher {
    /// Each side's sum over those of the set's terms that are in the part.
    #[inline(always)]
    fn by_side<P: Part>(&self, board: &Board) -> [Tapered; 2] {
        let mut sum = Sum { weights: &self.weights, by_side: [Tapered::default(); 2] };
        catalogue::report::<P>(self.terms, board, &self.facts, &mut sum);
        sum.by_side
    }

    #[inline(always)]
    fn for_white<P: Part>(&self, board: &Board) -> Tapered {
        let [white, black] = self.by_side::<P>(board);
        white - black
    }
}

/// Scores positions by a [`Set`].
pub struct Evaluator {
    weigher: Weigher,
    program: Program,
    registers: Registers,
    may_overflow: bool,
    needs: Needs,
    shares: Shares,
    has_mating_routine: bool,
    by_pawns: PawnTable,
    by_kings_and_pawns: PawnTable,
}

impl Evaluator {
    /// Compiles the weights of `set`.
    pub fn new(set: &Set) -> Self {
        let mut weights = filled(Tapered::default());
        let mut largest_custom_sum = 0.0;
        for (slot, centipawns) in set.centipawns_by_slot() {
            weights[slot] = Tapered::new(centipawns);
            if slot >= Program::first_slot(0) {
                largest_custom_sum += 64.0 * centipawns[0].abs().max(centipawns[1].abs());
            }
        }
        let terms = set.entries();
        let counts_threats = set.search.trouble_extension;
        Self {
            weigher: Weigher { terms, weights, facts: Facts::default() },
            needs: terms.needs()
                | set.program.needs()
                | if counts_threats { Needs::THREATENED } else { Needs::PLACEMENT },
            program: set.program.clone(),
            registers: set.program.registers(),
            may_overflow: largest_custom_sum > LARGEST_SUM,
            shares: Shares::new(set.phase),
            has_mating_routine: set.has_mating_routine,
            by_pawns: PawnTable::default(),
            by_kings_and_pawns: PawnTable::default(),
        }
    }

    /// The static evaluation for White.
    pub fn evaluate(&mut self, position: &Position) -> Score {
        let board = &Board::from(position);
        on_best_cpu!(|cpu| self.evaluate_on(cpu, board))
    }

    #[inline(always)]
    pub(crate) fn evaluate_on(&mut self, cpu: impl Cpu, board: &Board) -> Score {
        compiled_for!(cpu, {
            let key = Key::of(board);
            self.by_kings_and_pawns.prefetch(key);
            self.weigher.facts.gather(board, self.needs);
            let share = self.shares.of(board);
            if self.has_mating_routine && MopUp::applies(board) {
                return self.evaluate_mop_up(board, share);
            }
            let mut worth = self.weigher.for_white::<Uncached>(board);
            worth += self.look_up_pawns(board, key);
            if !self.program.is_empty() {
                worth += self.sum_customs(cpu, board, share);
            }
            self.finish(worth, board, share)
        })
    }

    /// Whether `side` had more than one hanging, pinned or trapped piece in the position last
    /// evaluated. It is known only for a set that has `trouble_extension`.
    #[inline(always)]
    pub(crate) fn is_threatened(&self, side: Color) -> bool {
        self.weigher.facts.threatened(side) > 1
    }

    /// A call of its own, so that sets without custom terms do not pay for its registers.
    #[inline(never)]
    fn sum_customs(&mut self, cpu: impl Cpu, board: &Board, share: i64) -> Tapered {
        if self.may_overflow {
            return self.sum_huge_customs(board, share);
        }
        compiled_for!(cpu, {
            let mut sum = Sum { weights: &self.weigher.weights, by_side: [Tapered::default(); 2] };
            self.program.report(&self.weigher.facts.armies(board), &mut self.registers, &mut sum);
            sum.by_side[0] - sum.by_side[1]
        })
    }

    /// Saturates, far beyond any score.
    #[cold]
    fn sum_huge_customs(&mut self, board: &Board, share: i64) -> Tapered {
        let mut sum = WideSum { weights: &self.weigher.weights, share, blended: 0 };
        self.program.report(&self.weigher.facts.armies(board), &mut self.registers, &mut sum);
        let centipawns = sum.blended as f64 / BLENDED_CENTIPAWN as f64;
        Tapered::new([centipawns.clamp(-LARGEST_SUM, LARGEST_SUM); 2])
    }

    /// Tapers the `worth` of the linear terms, and applies the others.
    #[inline(always)]
    fn finish(&self, worth: Tapered, board: &Board, share: i64) -> Score {
        let weigher = &self.weigher;
        let mut score = worth.blend(share);
        if weigher.terms.meets(Danger::TERMS) {
            let [white, black] = weigher.by_side::<Danger>(board);
            score += curve::net_danger([white.blend(share), black.blend(share)]);
        }
        if weigher.terms.meets(Scale::TERMS) {
            // Apart, so that each branch works out only the side that it needs.
            let scale = match score >= 0 {
                true => weigher.by_side::<Scale>(board)[0],
                false => weigher.by_side::<Scale>(board)[1],
            };
            if scale != Tapered::default() {
                score = curve::scaled(score, scale.blend(share));
            }
        }
        rounded(score)
    }

    #[cold]
    fn evaluate_mop_up(&self, board: &Board, share: i64) -> Score {
        let mop_up = MopUp::new(board, self.weigher.terms);
        let material = match mop_up.terms {
            TermSet::NONE => Tapered::default(),
            _ => self.weigher.for_white::<Material>(board),
        };
        let material = rounded(material.blend(share));
        Score::from_centipawns(
            i32::from(material.relative_to(mop_up.strong_side).raw()) + mop_up.centipawns,
        )
        .relative_to(mop_up.strong_side)
    }

    /// The score of the terms that read only pawns and kings.
    #[inline(always)]
    fn look_up_pawns(&mut self, board: &Board, key: Key) -> Tapered {
        let Self { weigher, by_pawns, by_kings_and_pawns, .. } = self;
        if !weigher.terms.meets(Pawns::TERMS) && !weigher.terms.meets(Kings::TERMS) {
            return Tapered::default();
        }
        by_kings_and_pawns.score(
            key,
            #[inline(always)]
            || {
                let mut worth = by_pawns.score(
                    key.without_kings(),
                    #[inline(always)]
                    || weigher.for_white::<Pawns>(board),
                );
                worth += weigher.for_white::<Kings>(board);
                worth
            },
        )
    }
}

/// Rounds half away from zero, so that mirrored positions get opposite scores.
#[inline(always)]
fn rounded(score: i64) -> Score {
    Score::from_centipawns(
        ((score + score.signum() * BLENDED_CENTIPAWN / 2) / BLENDED_CENTIPAWN) as i32,
    )
}
