//! The two ends of a report: terms write to a [`Tally`], and a [`Sink`] receives it.

use super::entry::Entry;
use crate::chess::geometry::Geometry;
use crate::chess::{BitBoard, Color, Square};

/// Makes something of the terms' reports.
pub(crate) trait Sink {
    /// `side` has `count` of what the catalogue's `slot` stands for. Only a custom term's can be
    /// negative.
    fn add(&mut self, side: Color, slot: usize, count: i32);
}

/// Where one term reports for one side.
pub(super) trait Tally {
    fn side(&self) -> Color;

    /// Reports `count` in the term's own `slot`, numbered from 0.
    fn add(&mut self, slot: usize, count: u32);

    /// Reports `count` for a term with one slot.
    #[inline(always)]
    fn count(&mut self, count: u32) {
        self.add(0, count);
    }

    /// Reports one for each of `squares`.
    #[inline(always)]
    fn each(&mut self, squares: BitBoard) {
        self.count(squares.len());
    }

    /// Reports one if `condition` holds.
    #[inline(always)]
    fn once_if(&mut self, condition: bool) {
        self.count(condition.into());
    }

    /// Reports the number of each of `sets` in a slot of its own.
    #[inline(always)]
    fn each_of<const N: usize>(&mut self, sets: [BitBoard; N]) {
        for (slot, squares) in sets.into_iter().enumerate() {
            self.add(slot, squares.len());
        }
    }

    /// Reports one in the slot for `square`.
    #[inline(always)]
    fn on_square(&mut self, square: Square) {
        self.add(square.relative_to(self.side()) as usize, 1);
    }

    /// Reports each of `pieces` in the slot for its square.
    #[inline(always)]
    fn by_square(&mut self, pieces: BitBoard) {
        for piece in pieces.squares() {
            self.on_square(piece);
        }
    }

    /// Reports each of `pawns` in the slot for its rank.
    #[inline(always)]
    fn by_pawn_rank(&mut self, pawns: BitBoard) {
        for pawn in pawns.squares() {
            self.add(pawn.rank().relative_to(self.side()) as usize - 1, 1);
        }
    }
}

/// The tally that passes a term's reports on to a sink.
pub(super) struct Relay<'a, S> {
    pub(super) sink: &'a mut S,
    pub(super) side: Color,
    pub(super) term: Entry,
}

impl<S: Sink> Tally for Relay<'_, S> {
    #[inline(always)]
    fn side(&self) -> Color {
        self.side
    }

    #[inline(always)]
    fn add(&mut self, slot: usize, count: u32) {
        debug_assert!(slot < self.term.term().shape.slots());
        self.sink.add(self.side, self.term.first_slot() + slot, count.cast_signed());
    }
}
