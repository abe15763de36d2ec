//! Hands out a position's moves, likeliest cutoff first, and does no work for those never asked for.

use arrayvec::ArrayVec;

use super::exchange::{gain, wins_at_least};
use super::history::{Context, History, Trace};
use super::ranking::Ranking;
use super::threats::{Threats, checking_squares};
use crate::board::{Board, Step};
use crate::chess::Piece;
use crate::chess::geometry::Geometry;

/// What a centipawn of booty counts for, beside a capture's merit.
const PER_CENTIPAWN: i32 = 10;
/// What a quiet move gets for leaving the reach of a cheaper man, by the kind that moves.
const ESCAPE: [i32; Piece::NUM] = [0, 8000, 8000, 12_000, 16_000, 0];
/// And for giving check from a square that is not attacked.
const SAFE_CHECK: i32 = 8000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Remembered,
    FindNoisy,
    /// Captures and promotions that win enough.
    Noisy,
    Killer,
    FindQuiet,
    Quiet,
    Losing,
}

/// Which moves are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    All,
    Noisy,
    /// Noisy moves that win at least this many centipawns in the exchange.
    Winning(i32),
}

/// What the order of quiet moves depends on.
pub(super) struct Clues {
    pub(super) context: Context,
    pub(super) threats: Threats,
    pub(super) ranks_by_threats: bool,
    pub(super) killer: Step,
}

pub(super) struct Picker<'a> {
    stage: Stage,
    wanted: Wanted,
    /// It comes first, and must not come again.
    remembered: Step,
    /// Needed only if all moves are wanted.
    clues: Option<&'a Clues>,
    ranking: Ranking,
    losing: ArrayVec<Step, 32>,
}

impl<'a> Picker<'a> {
    /// `remembered` must be legal, or none.
    #[inline(always)]
    pub(super) fn of_all(remembered: Step, clues: &'a Clues) -> Self {
        Self::new(Wanted::All, remembered, Some(clues))
    }

    #[inline(always)]
    pub(super) fn new(wanted: Wanted, remembered: Step, clues: Option<&'a Clues>) -> Self {
        Self {
            stage: Stage::Remembered,
            wanted,
            remembered,
            clues,
            ranking: Ranking::new(),
            losing: ArrayVec::new(),
        }
    }

    /// Hands out no more quiet moves.
    #[inline(always)]
    pub(super) fn skip_quiets(&mut self) {
        self.wanted = Wanted::Noisy;
    }

    /// Whether quiet moves are still to come, and the remembered move has been handed out.
    #[inline(always)]
    pub(super) fn has_quiets_to_come(&self) -> bool {
        self.wanted == Wanted::All
            && (self.stage != Stage::Remembered || self.remembered == Step::NONE)
    }

    /// Whether the last move was a capture or promotion that is known to lose nothing.
    #[inline(always)]
    pub(super) fn is_among_winners(&self) -> bool {
        self.stage == Stage::Noisy
    }

    #[inline(always)]
    pub(super) fn next(&mut self, board: &Board, history: &History) -> Option<Step> {
        if self.stage == Stage::Remembered {
            self.stage = Stage::FindNoisy;
            if self.remembered.is_noisy()
                || self.wanted == Wanted::All && self.remembered != Step::NONE
            {
                return Some(self.remembered);
            }
        }
        if self.stage == Stage::FindNoisy {
            self.stage = Stage::Noisy;
            self.rank_noisy(board, history);
        }
        if self.stage == Stage::Noisy {
            if let Some(step) = self.next_winner(board) {
                return Some(step);
            }
            self.losing.reverse();
            self.stage = Stage::Killer;
        }
        if let Some(clues) = self.clues.filter(|_| self.wanted == Wanted::All)
            && let Some(step) = self.next_quiet(board, history, clues)
        {
            return Some(step);
        }
        self.stage = Stage::Losing;
        self.losing.pop()
    }

    #[inline(always)]
    fn next_winner(&mut self, board: &Board) -> Option<Step> {
        let least = if let Wanted::Winning(least) = self.wanted { Some(least) } else { None };
        loop {
            let step = self.ranking.take_best()?;
            if step == self.remembered {
                continue;
            }
            let is_unanswered = least.is_none()
                && self.clues.is_some_and(|clues| !Trace::of(step, clues.threats.all).is_risky());
            let wins_enough = is_unanswered || wins_at_least(board, step, least.unwrap_or(0));
            if (wins_enough || least.is_none()) && board.is_safe(step) {
                // With no room to put it off, it comes now.
                if wins_enough || self.losing.try_push(step).is_err() {
                    return Some(step);
                }
            }
        }
    }

    #[inline(always)]
    fn next_quiet(&mut self, board: &Board, history: &History, clues: &Clues) -> Option<Step> {
        let killer = clues.killer;
        if self.stage == Stage::Killer {
            self.stage = Stage::FindQuiet;
            if killer != Step::NONE
                && killer != self.remembered
                && Step::unpack(board, killer.packed()) == killer
            {
                return Some(killer);
            }
        }
        if self.stage == Stage::FindQuiet {
            self.stage = Stage::Quiet;
            self.rank_quiets(board, history, clues);
        }
        loop {
            let step = self.ranking.take_best()?;
            if (step != self.remembered) & (step != killer) {
                return Some(step);
            }
        }
    }

    /// The most valuable victim first, unless history says otherwise.
    #[inline(always)]
    fn rank_noisy(&mut self, board: &Board, history: &History) {
        let underpromotes = self.wanted == Wanted::All;
        self.ranking.fill(
            #[inline(always)]
            |ranking| {
                board.for_each_noisy(
                    underpromotes,
                    #[inline(always)]
                    |step| {
                        ranking.add(
                            step,
                            gain(step) * PER_CENTIPAWN + history.of_noisy(step)
                                - step.kind() as i32,
                        )
                    },
                )
            },
        );
    }

    #[inline(always)]
    fn rank_quiets(&mut self, board: &Board, history: &History, clues: &Clues) {
        let (side, threats, merits) =
            (board.side_to_move(), &clues.threats, history.after(clues.context));
        let (checks, weight) = (checking_squares(board), i32::from(clues.ranks_by_threats));
        self.ranking.fill(
            #[inline(always)]
            |ranking| {
                board.for_each_quiet(
                    threats.all,
                    #[inline(always)]
                    |kind, from, targets| {
                        let (perilous, checking) = (
                            threats.by_cheaper[kind as usize],
                            checks[kind as usize] - threats.all,
                        );
                        let escape = weight * ESCAPE[kind as usize];
                        let for_leaving = i32::from(perilous.has(from)) * escape;
                        for to in targets.squares() {
                            let step = Step::quiet(side, kind, from, to);
                            let mut rank =
                                for_leaving + merits.of_quiet(Trace::of(step, threats.all));
                            rank -= if perilous.has(to) { escape } else { 0 };
                            rank += if checking.has(to) { weight * SAFE_CHECK } else { 0 };
                            ranking.add(step, rank);
                        }
                    },
                )
            },
        );
    }
}
