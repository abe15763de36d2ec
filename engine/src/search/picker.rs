//! Hands out a position's moves, likeliest cutoff first, and does no work for those never asked for.

use arrayvec::ArrayVec;

use super::exchange::{gain, wins_at_least};
use super::history::History;
use super::table::{pack_move, unpack_move};
use crate::chess::{Move, Piece, Position};

/// Fifteen queens with 27 moves each, and a king with 10.
const MOST_MOVES: usize = 15 * 27 + 10;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Remembered,
    FindNoisy,
    /// Captures and promotions that lose nothing.
    Noisy,
    Killers,
    Quiet,
    Losing,
}

/// A move in the low half and its rank in the high half, so that one integer comparison orders.
#[derive(Clone, Copy)]
struct Ranked(i32);

impl Ranked {
    #[inline(always)]
    fn new(mv: Move, rank: i32) -> Self {
        Self(rank << 16 | i32::from(pack_move(mv)))
    }
}

pub(super) struct Picker {
    stage: Stage,
    /// The remembered move and the killers, which come early and must not come again. Packed.
    early: [u16; 3],
    killers_tried: usize,
    wants_quiets: bool,
    wants_losing: bool,
    ranked: ArrayVec<Ranked, MOST_MOVES>,
    losing: ArrayVec<Move, MOST_MOVES>,
}

impl Picker {
    #[inline(always)]
    pub(super) fn new(remembered: Option<Move>, wants_quiets: bool, wants_losing: bool) -> Self {
        Self {
            stage: Stage::Remembered,
            early: [remembered.map_or(0, pack_move), 0, 0],
            killers_tried: 0,
            wants_quiets,
            wants_losing,
            ranked: ArrayVec::new(),
            losing: ArrayVec::new(),
        }
    }

    /// Hands out no more quiet moves.
    #[inline(always)]
    pub(super) fn skip_quiets(&mut self) {
        self.wants_quiets = false;
    }

    #[inline(always)]
    pub(super) fn next(
        &mut self,
        position: &Position,
        history: &History,
        ply: usize,
    ) -> Option<Move> {
        if self.stage == Stage::Remembered {
            self.stage = Stage::FindNoisy;
            // Another position with the same tag may have left it.
            if let Some(mv) = unpack_move(self.early[0])
                && (self.wants_quiets || position.is_noisy(mv))
                && position.is_legal(mv)
            {
                return Some(mv);
            }
        }
        if self.stage == Stage::FindNoisy {
            self.stage = Stage::Noisy;
            self.rank_noisy(position);
        }
        if self.stage == Stage::Noisy {
            while let Some(mv) = self.take_best() {
                let loses_nothing = wins_at_least(position, mv, 0);
                if (loses_nothing || self.wants_losing) && position.is_safe(mv) {
                    if loses_nothing {
                        return Some(mv);
                    }
                    self.losing.push(mv);
                }
            }
            self.losing.reverse();
            self.stage = Stage::Killers;
        }
        if self.stage == Stage::Killers && self.wants_quiets {
            while let Some(&killer) = history.killers(ply).get(self.killers_tried) {
                self.killers_tried += 1;
                if let Some(mv) = killer
                    && !self.came_early(pack_move(mv))
                    && !position.is_noisy(mv)
                    && position.is_legal(mv)
                {
                    self.early[self.killers_tried] = pack_move(mv);
                    return killer;
                }
            }
            self.stage = Stage::Quiet;
            self.rank_quiets(position, history);
        }
        if self.stage == Stage::Quiet && self.wants_quiets {
            if let Some(mv) = self.take_best() {
                return Some(mv);
            }
            self.stage = Stage::Losing;
        }
        self.losing.pop()
    }

    /// The most valuable victim first, taken by the least valuable man.
    #[inline(always)]
    fn rank_noisy(&mut self, position: &Position) {
        position.for_each_noisy(
            #[inline(always)]
            |mover, mv| {
                if self.wants_quiets || mv.promotion.is_none_or(|kind| kind == Piece::Queen) {
                    self.ranked.push(Ranked::new(mv, gain(position, mv) * 8 - mover as i32));
                }
            },
        );
    }

    #[inline(always)]
    fn rank_quiets(&mut self, position: &Position, history: &History) {
        let side = position.side_to_move();
        position.for_each_quiet(
            #[inline(always)]
            |mv| self.ranked.push(Ranked::new(mv, history.merit(side, mv))),
        );
    }

    /// Removes the best move that has not come early. Most nodes ask for few, so this beats sorting.
    #[inline(always)]
    fn take_best(&mut self) -> Option<Move> {
        loop {
            let mut best_with_index = i64::MIN;
            for (at, ranked) in self.ranked.iter().enumerate() {
                best_with_index = best_with_index.max(i64::from(ranked.0) << 16 | at as i64);
            }
            let best = self.ranked.swap_pop(usize::from(best_with_index as u16))?.0 as u16;
            if !self.came_early(best) {
                return unpack_move(best);
            }
        }
    }

    #[inline(always)]
    fn came_early(&self, packed: u16) -> bool {
        (self.early[0] == packed) | (self.early[1] == packed) | (self.early[2] == packed)
    }
}
