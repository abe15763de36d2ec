//! The scores of pawn structures that were met before.

use super::tapered::Tapered;
use crate::board::Board;
use crate::chess::{BitBoard, Color, Piece};
use crate::cpu::prefetch;
use crate::tables::filled;

const BITS: u32 = 12;

/// The pawns themselves, not a hash of them, so that an entry is never wrong and the table never
/// needs clearing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Key {
    pawns: [BitBoard; 2],
    kings: u64,
}

impl Key {
    #[inline(always)]
    fn index(self) -> usize {
        // No pawn stands on the first or last rank, so the kings' bits are free. Multiplying
        // carries a bit only upward, so the top half is first brought down.
        let spread = |bits: u64, odd: u64| (bits ^ bits >> 32).wrapping_mul(odd);
        let hash = spread(self.pawns[0].0 | self.kings, 0x9e37_79b9_7f4a_7c15)
            ^ spread(self.pawns[1].0, 0xd1b5_4a32_d192_ed03);
        (hash >> (u64::BITS - BITS)) as usize
    }

    #[inline(always)]
    pub(super) fn of(board: &Board) -> Self {
        let pawns_of = |side| board.colored_pieces(side, Piece::Pawn);
        let kings = (board.king(Color::White) as u64) << 56 | board.king(Color::Black) as u64;
        Self { pawns: [pawns_of(Color::White), pawns_of(Color::Black)], kings }
    }

    #[inline(always)]
    pub(super) fn without_kings(self) -> Self {
        Self { kings: 0, ..self }
    }
}

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Entry {
    key: Key,
    for_white: Tapered,
}

pub(super) struct PawnTable(Box<[Entry; 1 << BITS]>);

impl Default for PawnTable {
    fn default() -> Self {
        let key = Key { pawns: [BitBoard::FULL; 2], kings: 0 };
        Self(filled(Entry { key, for_white: Tapered::default() }))
    }
}

impl PawnTable {
    #[inline(always)]
    pub(super) fn prefetch(&self, key: Key) {
        prefetch(&self.0[key.index()]);
    }

    /// The score for `key`, from `work_out` if it is not known.
    #[inline(always)]
    pub(super) fn score(&mut self, key: Key, work_out: impl FnOnce() -> Tapered) -> Tapered {
        let entry = &mut self.0[key.index()];
        if entry.key != key {
            *entry = Entry { key, for_white: work_out() };
        }
        entry.for_white
    }
}
