//! The staged move picker: hash move, good captures, killer, quiet moves, bad captures. Each stage
//! is generated only when it is reached.

use arrayvec::ArrayVec;

use super::history::{Context, History, HistoryMove};
use super::quiet_order::{rank_checks, rank_quiets};
use super::ranking::Ranking;
use super::see::{gain, see_at_least};
use super::threats::{Checks, Threats};
use crate::board::{Board, BoardMove};
use crate::cpu::{Cpu, compiled_for};

/// What a centipawn of captured material counts for, beside a capture's history score.
const PER_CENTIPAWN: i32 = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    HashMove,
    FindNoisy,
    /// Captures and promotions that win enough.
    Noisy,
    Killer,
    FindQuiet,
    Quiet,
    BadCaptures,
}

/// Which moves are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    All,
    /// Captures, promotions, and the quiet checks that lose no material.
    Forcing,
    Noisy,
    /// Captures and promotions with a SEE of at least this many centipawns.
    Winning(i32),
}

/// What the order of quiet moves depends on.
pub(super) struct OrderingHints {
    pub(super) context: Context,
    pub(super) threats: Threats,
    pub(super) ranks_by_threats: bool,
    pub(super) killer: BoardMove,
}

pub(super) struct Picker<'a> {
    stage: Stage,
    wanted: Wanted,
    /// It comes first, and must not come again.
    hash_move: BoardMove,
    /// Needed only if quiet moves are wanted.
    hints: Option<&'a OrderingHints>,
    ranking: Ranking,
    bad_captures: ArrayVec<BoardMove, 32>,
}

impl<'a> Picker<'a> {
    /// `hash_move` must be legal, or none.
    #[inline(always)]
    pub(super) fn of_all(hash_move: BoardMove, hints: &'a OrderingHints) -> Self {
        Self::new(Wanted::All, hash_move, Some(hints))
    }

    #[inline(always)]
    pub(super) fn new(
        wanted: Wanted,
        hash_move: BoardMove,
        hints: Option<&'a OrderingHints>,
    ) -> Self {
        Self {
            stage: Stage::HashMove,
            wanted,
            hash_move,
            hints,
            ranking: Ranking::new(),
            bad_captures: ArrayVec::new(),
        }
    }

    /// Hands out no more quiet moves.
    #[inline(always)]
    pub(super) fn skip_quiets(&mut self) {
        self.wanted = Wanted::Noisy;
    }

    /// Hands out no more quiet moves but the checks that lose no material.
    #[inline(always)]
    pub(super) fn skip_quiets_but_checks(&mut self, board: &Board) {
        self.wanted = Wanted::Forcing;
        if self.stage == Stage::Quiet {
            let checks = Checks::of(board);
            self.ranking.retain(
                #[inline(always)]
                |mv| checks.is_safe_check(board, mv),
            );
        }
    }

    /// Whether quiet moves are still to come, and the hash move has been handed out.
    #[inline(always)]
    pub(super) fn has_quiets_to_come(&self) -> bool {
        self.wanted == Wanted::All
            && (self.stage != Stage::HashMove || self.hash_move == BoardMove::NONE)
    }

    /// Whether the last move was a capture or promotion that is known to lose nothing.
    #[inline(always)]
    pub(super) fn is_good_capture(&self) -> bool {
        self.stage == Stage::Noisy
    }

    #[inline(always)]
    pub(super) fn next(
        &mut self,
        cpu: impl Cpu,
        board: &Board,
        history: &History,
    ) -> Option<BoardMove> {
        if self.stage == Stage::HashMove {
            self.stage = Stage::FindNoisy;
            if self.hash_move.is_noisy()
                || self.wanted == Wanted::All && self.hash_move != BoardMove::NONE
            {
                return Some(self.hash_move);
            }
        }
        if self.stage == Stage::FindNoisy {
            self.stage = Stage::Noisy;
            rank_noisy(cpu, &mut self.ranking, board, history, self.wanted == Wanted::All);
        }
        if self.stage == Stage::Noisy {
            if let Some(mv) = self.next_good_capture(board) {
                return Some(mv);
            }
            self.bad_captures.reverse();
            self.stage = Stage::Killer;
        }
        if let Some(hints) =
            self.hints.filter(|_| matches!(self.wanted, Wanted::All | Wanted::Forcing))
            && let Some(mv) = self.next_quiet(cpu, board, history, hints)
        {
            return Some(mv);
        }
        self.stage = Stage::BadCaptures;
        self.bad_captures.pop()
    }

    #[inline(always)]
    fn next_good_capture(&mut self, board: &Board) -> Option<BoardMove> {
        let least = if let Wanted::Winning(least) = self.wanted { Some(least) } else { None };
        loop {
            let mv = self.ranking.take_best()?;
            if mv == self.hash_move {
                continue;
            }
            let is_unanswered = least.is_none()
                && self
                    .hints
                    .is_some_and(|hints| !HistoryMove::of(mv, hints.threats.all).is_risky());
            let wins_enough = is_unanswered || see_at_least(board, mv, least.unwrap_or(0));
            if (wins_enough || least.is_none()) && board.is_safe(mv) {
                // With no room to put it off, it comes now.
                if wins_enough || self.bad_captures.try_push(mv).is_err() {
                    return Some(mv);
                }
            }
        }
    }

    #[inline(always)]
    fn next_quiet(
        &mut self,
        cpu: impl Cpu,
        board: &Board,
        history: &History,
        hints: &OrderingHints,
    ) -> Option<BoardMove> {
        let killer = hints.killer;
        if self.stage == Stage::Killer {
            self.stage = Stage::FindQuiet;
            if killer != BoardMove::NONE
                && killer != self.hash_move
                && self.wanted == Wanted::All
                && BoardMove::unpack(board, killer.packed()) == killer
            {
                return Some(killer);
            }
        }
        if self.stage == Stage::FindQuiet {
            self.stage = Stage::Quiet;
            match self.wanted {
                Wanted::All => rank_quiets(cpu, &mut self.ranking, board, history, hints),
                _ => rank_checks(cpu, &mut self.ranking, board, history, hints),
            }
        }
        loop {
            let mv = self.ranking.take_best()?;
            if (mv != self.hash_move) & (mv != killer) {
                return Some(mv);
            }
        }
    }
}

/// MVV-LVA, plus capture history.
fn rank_noisy(
    cpu: impl Cpu,
    ranking: &mut Ranking,
    board: &Board,
    history: &History,
    underpromotes: bool,
) {
    compiled_for!(cpu, {
        let mut adder = ranking.refill();
        board.for_each_noisy(
            underpromotes,
            #[inline(always)]
            |mv| adder.add(mv, gain(mv) * PER_CENTIPAWN + history.of_noisy(mv) - mv.kind() as i32),
        );
        adder.finish();
    })
}
