//! An entry of the transposition table.

use bytemuck::{Pod, Zeroable};

use crate::score::Score;

/// Searches are told apart modulo this.
pub(super) const AGES: u8 = 16;

/// What a stored score says of the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    Lower = 1,
    Upper = 2,
    Exact = 3,
}

impl Bound {
    /// The bound that a search of the window from `alpha` to `beta` has put on `score`.
    #[inline(always)]
    pub(super) fn of(score: Score, alpha: Score, beta: Score) -> Self {
        match () {
            () if score >= beta => Self::Lower,
            () if score > alpha => Self::Exact,
            () => Self::Upper,
        }
    }
}

/// The raw static evaluation, for the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Evaluation {
    pub(super) score: Score,
    /// Whether it calls for the `trouble_extension`.
    pub(super) is_threatened: bool,
}

/// An entry, unpacked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    /// The best move, or 0. Another position with the same tag may have left it.
    pub(super) packed_move: u16,
    pub(super) score: Score,
    /// In check it means nothing.
    pub(super) evaluation: Evaluation,
    pub(super) bound: Bound,
    pub(super) depth: i32,
    pub(super) was_pv: bool,
}

impl Entry {
    /// Whether the stored bound gives a cutoff for this window.
    #[inline(always)]
    pub(super) fn cuts_off(&self, alpha: Score, beta: Score) -> bool {
        match self.bound {
            Bound::Lower => self.score >= beta,
            Bound::Upper => self.score <= alpha,
            Bound::Exact => true,
        }
    }

    /// The stored score if its bound contradicts `static_eval`, and else `static_eval`.
    #[inline(always)]
    pub(super) fn refine_eval(&self, static_eval: Score) -> Score {
        let is_better = self.cuts_off(static_eval, static_eval) && !self.score.is_mate();
        if is_better { self.score } else { static_eval }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Packed {
    best_move: u16,
    score: i16,
    evaluation: i16,
    depth: u8,
    /// From the top: four bits of age, `is_threatened`, `was_pv`, and two bits of bound.
    flags: u8,
}

impl Packed {
    /// A mate is stored as seen from the position, and not from the root `ply` plies above it.
    #[inline(always)]
    pub(super) fn new(entry: Entry, ply: usize, age: u8) -> Self {
        Self {
            best_move: entry.packed_move,
            score: entry.score.delayed(-(ply as i32)).raw(),
            evaluation: entry.evaluation.score.raw(),
            depth: entry.depth as u8,
            flags: age << 4
                | u8::from(entry.evaluation.is_threatened) << 3
                | u8::from(entry.was_pv) << 2
                | entry.bound as u8,
        }
    }

    /// Takes in `new`, which is of the same position, unless this is much deeper and as recent.
    #[inline(always)]
    pub(super) fn update(&mut self, new: Self) {
        let is_exact = new.flags & 3 == Bound::Exact as u8;
        if self.depth() <= new.depth() + 3 || self.age() != new.age() || is_exact {
            *self = Self {
                best_move: if new.best_move == 0 { self.best_move } else { new.best_move },
                ..new
            };
        }
    }

    #[inline(always)]
    pub(super) fn age(self) -> u8 {
        self.flags >> 4
    }

    #[inline(always)]
    pub(super) fn depth(self) -> i32 {
        self.depth.into()
    }

    #[inline(always)]
    pub(super) fn unpack(self, ply: usize) -> Entry {
        Entry {
            packed_move: self.best_move,
            score: Score::from_raw(self.score).delayed(ply as i32),
            evaluation: Evaluation {
                score: Score::from_raw(self.evaluation),
                is_threatened: self.flags & 8 != 0,
            },
            bound: match self.flags & 3 {
                1 => Bound::Lower,
                2 => Bound::Upper,
                _ => Bound::Exact,
            },
            depth: self.depth(),
            was_pv: self.flags & 4 != 0,
        }
    }
}
