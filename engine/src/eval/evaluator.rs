//! The sink that the search uses: integer weights, and caches of what changes seldom.

use super::cache::{Cache, Key};
use super::curve;
use super::customs::{Customs, Weights};
use super::mating::MopUp;
use super::tapered::{BLENDED_CENTIPAWN, Tapered};
use crate::board::Board;
use crate::catalogue::custom::Totals;
use crate::catalogue::parts::{
    AnyDanger, AnyScale, Counted, CountedScale, Danger, Kings, KingsDanger, KingsScale, Material,
    Part, Pawns, Scale, Uncached,
};
use crate::catalogue::{self, Effect, Facts, Needs, Shares, Sink, Structures, TermSet};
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

/// What follows from the material alone.
#[derive(Clone, Copy, Default)]
struct ByMaterial {
    for_white: Tapered,
    /// Each side's, should it lead.
    scale: [Tapered; 2],
    /// The ending's.
    share: i64,
}

#[derive(Clone, Copy, Default)]
struct ByPawns {
    for_white: Tapered,
    structures: Structures,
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
    by_material: Cache<1, ByMaterial, 512>,
    by_pawns: Cache<2, ByPawns, 1024>,
    by_kings_and_pawns: Cache<2, Totals<Tapered>, 4096>,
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
            has_danger: terms.meets(AnyDanger::TERMS) || set.program.has(Effect::Danger),
            has_scale: terms.meets(AnyScale::TERMS) || set.program.has(Effect::Scale),
            shares: Shares::new(set.phase),
            has_mating_routine: set.has_mating_routine,
            by_material: Cache::default(),
            by_pawns: Cache::default(),
            by_kings_and_pawns: Cache::default(),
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
            let pawns = Key::of_pawns(board);
            let keys = [pawns, pawns.with_kings(board)];
            self.by_pawns.prefetch(keys[0]);
            self.by_kings_and_pawns.prefetch(keys[1]);
            self.weigher.facts.gather(board, self.needs.difference(Needs::STRUCTURE));
            let material = self.look_up_material(cpu, board);
            if self.mops_up(board) {
                return self.evaluate_mop_up(board, material.share);
            }
            let mut totals = self.look_up_pawns(cpu, board, keys);
            totals.worth += material.for_white + self.weigher.for_white::<Uncached>(board);
            let Weigher { facts, weights, .. } = &self.weigher;
            let customs = self.customs.sum(facts, board, weights, material.share);
            totals.worth += customs.worth;
            for side in Color::ALL {
                let at = side as usize;
                totals.danger[at] =
                    totals.danger[at] * i32::from(facts.can_attack(side)) + customs.danger[at];
                totals.scale[at] += material.scale[at] + customs.scale[at];
            }
            self.finish(totals, board, material.share)
        })
    }

    /// Whether the mating routine scores `board`.
    #[inline(always)]
    pub(crate) fn mops_up(&self, board: &Board) -> bool {
        self.has_mating_routine && MopUp::applies(board)
    }

    /// Whether `side` had more than one hanging, pinned or trapped piece in the position last
    /// evaluated. It is known only for a set that has `trouble_extension`.
    #[inline(always)]
    pub(crate) fn is_threatened(&self, side: Color) -> bool {
        self.weigher.facts.threatened(side) > 1
    }

    /// Adds the danger and scale that no table keeps to the `totals`, tapers those, and applies the curves.
    #[inline(always)]
    fn finish(&self, totals: Totals<Tapered>, board: &Board, share: i64) -> Score {
        let (weigher, mut score) = (&self.weigher, totals.worth.blend(share));
        if self.has_danger {
            let [white, black] = weigher.by_side::<Danger>(board);
            let [white, black] = [white + totals.danger[0], black + totals.danger[1]];
            score += curve::net_danger([white.blend(share), black.blend(share)]);
        }
        if self.has_scale {
            // Apart, so that each branch works out only the side that it needs.
            let scale = match score >= 0 {
                true => weigher.by_side::<Scale>(board)[0] + totals.scale[0],
                false => weigher.by_side::<Scale>(board)[1] + totals.scale[1],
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

    #[inline(always)]
    fn look_up_material(&mut self, cpu: impl Cpu, board: &Board) -> ByMaterial {
        let Self { weigher, shares, by_material, .. } = self;
        *by_material.get(Key::of_material(board), || {
            compiled_for!(
                cpu,
                ByMaterial {
                    for_white: weigher.for_white::<Counted>(board),
                    scale: weigher.by_side::<CountedScale>(board),
                    share: shares.of(board),
                }
            )
        })
    }

    /// The score of the terms that read only pawns and kings. It also completes the facts.
    #[inline(always)]
    fn look_up_pawns(
        &mut self,
        cpu: impl Cpu,
        board: &Board,
        keys: [Key<2>; 2],
    ) -> Totals<Tapered> {
        let Self { weigher, by_pawns, by_kings_and_pawns, needs, .. } = self;
        if !needs.contains(Needs::STRUCTURE) {
            return Totals::default();
        }
        let pawns = by_pawns.get(keys[0], || {
            compiled_for!(cpu, {
                let structures = Structures::of(board);
                weigher.facts.set_structures(&structures);
                ByPawns { for_white: weigher.for_white::<Pawns>(board), structures }
            })
        });
        weigher.facts.set_structures(&pawns.structures);
        if ![Kings::TERMS, KingsDanger::TERMS, KingsScale::TERMS]
            .into_iter()
            .any(|it| weigher.terms.meets(it))
        {
            return Totals { worth: pawns.for_white, ..Totals::default() };
        }
        *by_kings_and_pawns.get(keys[1], || {
            compiled_for!(
                cpu,
                Totals {
                    worth: pawns.for_white + weigher.for_white::<Kings>(board),
                    danger: weigher.by_side::<KingsDanger>(board),
                    scale: weigher.by_side::<KingsScale>(board),
                }
            )
        })
    }
}

/// Rounds half away from zero, so that mirrored positions get opposite scores.
#[inline(always)]
fn rounded(score: i64) -> Score {
    Score::from_centipawns(
        ((score + score.signum() * BLENDED_CENTIPAWN / 2) / BLENDED_CENTIPAWN) as i32,
    )
}
