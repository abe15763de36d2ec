//! The state of one search, and what every kind of node does with it.

use std::sync::atomic::AtomicBool;

use super::budget::{Budget, Spent};
use super::{Limits, Searcher};
use crate::Score;
use crate::chess::{Game, Position};
use crate::cpu::Cpu;

/// A node's score, unless the search ran into a limit below it.
pub(super) type Searched = Result<Score, Spent>;

/// What a node is asked: the score between `alpha` and `beta`, `depth` plies deep.
#[derive(Clone, Copy)]
pub(super) struct Query {
    pub(super) alpha: Score,
    pub(super) beta: Score,
    pub(super) depth: i32,
    /// The plies from the root.
    pub(super) ply: usize,
    /// Whether this line may still be extended for trouble at the horizon.
    pub(super) may_extend: bool,
}

impl Query {
    /// Whether the exact score is wanted, and not just on which side of one value it lies.
    #[inline(always)]
    pub(super) fn is_principal(self) -> bool {
        self.beta - self.alpha > 1
    }

    /// What the opponent is asked after a move.
    #[inline(always)]
    pub(super) fn reply(self, depth: i32) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha, depth, ply: self.ply + 1, ..self }
    }

    /// Only whether the score is above `floor`.
    #[inline(always)]
    pub(super) fn above(self, floor: Score) -> Self {
        Self { alpha: floor, beta: floor + 1, ..self }
    }
}

pub(super) struct Tree<'a, C> {
    pub(super) cpu: C,
    pub(super) memory: &'a mut Searcher,
    pub(super) budget: Budget<'a>,
    pub(super) root_depth: i32,
    /// The score of the root's best line, which may be from a depth that was broken off.
    pub(super) root_score: Score,
    pub(super) longest_line: usize,
}

impl<'a, C: Cpu> Tree<'a, C> {
    pub(super) fn new(
        cpu: C,
        memory: &'a mut Searcher,
        game: &Game,
        limits: &'a Limits,
        stop: &'a AtomicBool,
    ) -> Self {
        memory.table.start_search();
        memory.history.clear_killers();
        memory.path.clear();
        memory.path.extend(game.repeatable().iter().map(Position::key));
        let played = u32::from(game.position().move_number()) - 1;
        let budget = Budget::new(limits, played, &memory.settings, stop);
        Self { cpu, memory, budget, root_depth: 0, root_score: Score::ZERO, longest_line: 0 }
    }

    /// Counts the move that led to `child`, and puts it on the path until [`leave`](Self::leave).
    #[inline(always)]
    pub(super) fn enter(&mut self, child: &Position) -> Result<(), Spent> {
        let key = child.key();
        self.memory.table.prefetch(key);
        self.budget.spend_node()?;
        self.memory.path.push(key);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn leave(&mut self) {
        self.memory.path.pop();
    }

    /// The key of the position being searched.
    #[inline(always)]
    pub(super) fn key(&self) -> u64 {
        self.memory.path.last().copied().unwrap_or_default()
    }

    /// The static score for the side to move.
    #[inline(always)]
    pub(super) fn evaluate(&mut self, position: &Position) -> Score {
        self.memory.evaluator.evaluate_on(self.cpu, position).relative_to(position.side_to_move())
    }

    /// Whether the rules, or best play, make this a draw. Stalemate is left to the move loop.
    #[inline(always)]
    pub(super) fn is_drawn(&self, position: &Position, ply: usize) -> bool {
        let clock = usize::from(position.halfmove_clock());
        if clock >= 100 {
            return !position.in_check() || position.has_legal_move();
        }
        position.has_insufficient_material() || clock >= 4 && self.repeats(clock, ply)
    }

    /// One repetition within the search is enough, since what was best once will be again. A
    /// position from the game must have stood twice before.
    #[inline(always)]
    fn repeats(&self, reversible: usize, ply: usize) -> bool {
        let path = &self.memory.path;
        let (key, now) = (self.key(), path.len() - 1);
        let mut stood_before = false;
        let mut ago = 4;
        while ago <= reversible.min(now) {
            if path[now - ago] == key && (ago < ply || std::mem::replace(&mut stood_before, true)) {
                return true;
            }
            ago += 2;
        }
        false
    }
}

/// The score of a position in which the side to move has no move.
#[inline(always)]
pub(super) fn without_moves(position: &Position, ply: usize) -> Score {
    if position.in_check() { Score::mated_at(ply) } else { Score::ZERO }
}
