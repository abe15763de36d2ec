//! The state of one search, and what every kind of node does with it.

use super::Searcher;
use super::budget::{Budget, Spent};
use super::history::HistoryMove;
use super::picker::OrderingHints;
use super::stack::Stack;
use super::threats::Threats;
use crate::board::Board;
use crate::chess::Placement;
use crate::cpu::Cpu;
use crate::score::Score;

/// What was asked for, unless the search ran into a limit.
pub(super) type Outcome<T> = Result<T, Spent>;
/// A node's score.
pub(super) type Searched = Outcome<Score>;

/// What a node is asked: the score between `alpha` and `beta`, `depth` plies deep.
#[derive(Clone, Copy)]
pub(super) struct Query {
    pub(super) alpha: Score,
    pub(super) beta: Score,
    pub(super) depth: i32,
    /// The plies from the root.
    pub(super) ply: usize,
    /// Whether this line may still get the `trouble_extension`.
    pub(super) may_extend: bool,
    /// Whether this is an expected cut node: one where some move should reach beta.
    pub(super) is_cut_node: bool,
}

impl Query {
    /// Whether this is a PV node: one whose window is wider than a null window.
    #[inline(always)]
    pub(super) fn is_pv(self) -> bool {
        self.beta - self.alpha > 1
    }

    /// What the opponent is asked after a move.
    #[inline(always)]
    pub(super) fn reply(self, depth: i32) -> Self {
        let is_cut_node = !self.is_cut_node && !self.is_pv();
        Self { alpha: -self.beta, beta: -self.alpha, depth, ply: self.ply + 1, is_cut_node, ..self }
    }

    #[inline(always)]
    pub(super) fn with_cut_node(self, is_cut_node: bool) -> Self {
        Self { is_cut_node, ..self }
    }

    /// The null window that asks only whether the score is above `floor`.
    #[inline(always)]
    pub(super) fn null_window_at(self, floor: Score) -> Self {
        Self { alpha: floor, beta: floor + 1, ..self }
    }
}

pub(super) struct Tree<'a, C> {
    pub(super) cpu: C,
    pub(super) memory: &'a mut Searcher,
    pub(super) budget: Budget<'a>,
    pub(super) stack: Stack,
    pub(super) root_depth: i32,
    /// The score of the PV, which may be from an unfinished iteration.
    pub(super) root_score: Score,
    /// The nodes that its first move took, the last time that it was searched.
    pub(super) best_move_nodes: u64,
    pub(super) selective_depth: usize,
}

impl<'a, C: Cpu> Tree<'a, C> {
    pub(super) fn new(cpu: C, memory: &'a mut Searcher, budget: Budget<'a>) -> Self {
        Self {
            cpu,
            memory,
            budget,
            stack: Stack::default(),
            best_move_nodes: 0,
            root_depth: 0,
            root_score: Score::ZERO,
            selective_depth: 0,
        }
    }

    /// Counts the move from `ply` that led to `child`, and puts it on the path until
    /// [`leave`](Self::leave).
    #[inline(always)]
    pub(super) fn enter(&mut self, child: &Board, ply: usize, played: HistoryMove) -> Outcome<()> {
        self.memory.evaluations.prefetch(child.key());
        self.budget.spend_node()?;
        self.memory.path.push(child.key());
        self.stack[ply].played = played;
        Ok(())
    }

    #[inline(always)]
    pub(super) fn leave(&mut self) {
        self.memory.path.pop();
    }

    #[inline(always)]
    pub(super) fn hints(&self, board: &Board, ply: usize) -> OrderingHints {
        OrderingHints {
            context: self.stack.context(board, ply, 0),
            threats: Threats::against_mover(board),
            ranks_by_threats: self.memory.settings.threat_ordering,
            killer: self.stack[ply].killer,
        }
    }

    /// Whether the rules, or best play, make this a draw. Stalemate is left to the move loop.
    #[inline(always)]
    pub(super) fn is_drawn(&self, board: &Board, ply: usize) -> bool {
        let clock = usize::from(board.halfmove_clock());
        if clock >= 100 {
            return !board.in_check() || board.has_legal_move();
        }
        board.has_insufficient_material() || clock >= 4 && self.repeats(board.key(), clock, ply)
    }

    /// Whether the mover can go back to a position of this search, and so has a draw at least.
    #[inline(always)]
    pub(super) fn can_repeat(&self, board: &Board, ply: usize) -> bool {
        let (path, furthest) =
            (&self.memory.path, usize::from(board.halfmove_clock()).min(ply - 1));
        self.memory.settings.upcoming_repetition
            && (3..furthest + 1)
                .step_by(2)
                .any(|ago| board.is_one_move_from(path[path.len() - 1 - ago]))
    }

    /// One repetition within the search is enough, since what was best once will be again. A
    /// position from the game must have stood twice before.
    #[inline(always)]
    fn repeats(&self, key: u64, reversible: usize, ply: usize) -> bool {
        let path = &self.memory.path;
        let now = path.len() - 1;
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
pub(super) fn without_moves(board: &Board, ply: usize) -> Score {
    if board.in_check() { Score::mated_at(ply) } else { Score::ZERO }
}
