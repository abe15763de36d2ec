//! The sink that the search uses: integer weights, and tables of pawn structures.

use super::curve;
use super::customs::{Customs, Weights};
use super::mating::MopUp;
use super::pawn_table::{Key, PawnTable};
use super::tapered::{BLENDED_CENTIPAWN, Tapered};
use crate::board::Board;
use crate::catalogue::custom::Totals;
use crate::catalogue::parts::{Danger, Kings, Material, Part, Pawns, Scale, Uncached};
use crate::catalogue::{self, Effect, Facts, Needs, Shares, Sink, TermSet};
use crate::chess::{Color, Position};
use crate::cpu::{Cpu, compiled_for, on_best_cpu};
use crate::score::Score;
use crate::set::Set;
use crate::tables::filled;

struct Sum<'a> {
    weights: &'a Weights,
    by_side: [Tapered; 2],
}

impl Sink for Sum<'_> {
    #[inline(always)]
    fn add(&mut self, side: Color, slot: usize, count: i32) {
        self.by_side[side as usize] += self.weights[slot] * count;
    }
}

/// A set's terms and weights, and the facts of the position in hand.
struct Weigher {
    terms: TermSet,
    weights: Box<Weights>,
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
    customs: Customs,
    has_danger: bool,
    has_scale: bool,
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
        for (slot, centipawns) in set.centipawns_by_slot() {
            weights[slot] = Tapered::new(centipawns);
        }
        let terms = set.entries();
        let counts_threats = set.search.trouble_extension;
        Self {
            weigher: Weigher { terms, weights, facts: Facts::default() },
            needs: terms.needs()
                | set.program.needs()
                | if counts_threats { Needs::THREATENED } else { Needs::PLACEMENT },
            customs: Customs::new(set),
            has_danger: terms.meets(Danger::TERMS) || set.program.has(Effect::Danger),
            has_scale: terms.meets(Scale::TERMS) || set.program.has(Effect::Scale),
            shares: Shares::new(set.phase),
            has_mating_routine: set.has_mating_routine,
            by_pawns: PawnTable::default(),
            by_kings_and_pawns: PawnTable::default(),
        }
    }

    /// As on a machine that can have no native code.
    #[cfg(test)]
    pub(crate) fn interpreting(set: &Set) -> Self {
        Self { customs: Customs::interpreted(set), ..Self::new(set) }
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
            let customs =
                self.customs.sum(&self.weigher.facts, board, &self.weigher.weights, share);
            self.finish(worth, customs, board, share)
        })
    }

    /// Whether `side` had more than one hanging, pinned or trapped piece in the position last
    /// evaluated. It is known only for a set that has `trouble_extension`.
    #[inline(always)]
    pub(crate) fn is_threatened(&self, side: Color) -> bool {
        self.weigher.facts.threatened(side) > 1
    }

    /// Adds the `customs` to the catalogue's terms, tapers the linear ones, and applies the others.
    #[inline(always)]
    fn finish(&self, worth: Tapered, customs: Totals<Tapered>, board: &Board, share: i64) -> Score {
        let weigher = &self.weigher;
        let mut score = (worth + customs.worth).blend(share);
        if self.has_danger {
            let [white, black] = weigher.by_side::<Danger>(board);
            let [white, black] = [white + customs.danger[0], black + customs.danger[1]];
            score += curve::net_danger([white.blend(share), black.blend(share)]);
        }
        if self.has_scale {
            // Apart, so that each branch works out only the side that it needs.
            let scale = match score >= 0 {
                true => weigher.by_side::<Scale>(board)[0] + customs.scale[0],
                false => weigher.by_side::<Scale>(board)[1] + customs.scale[1],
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
