//! What was worked out before for the same material, the same pawns, or the same kings and pawns.

use crate::board::Board;
use crate::chess::{Color, Piece};
use crate::cpu::prefetch;
use crate::tables::filled;

/// All that a value depends on, and not a hash of it, so that an entry is never wrong and a cache never
/// needs clearing.
#[derive(Clone, Copy)]
pub(super) struct Key<const WORDS: usize> {
    words: [u64; WORDS],
    hash: u64,
}

const ODD: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xd1b5_4a32_d192_ed03];

impl Key<1> {
    #[inline(always)]
    pub(super) fn of_material(board: &Board) -> Self {
        Self { words: [board.material_key()], hash: board.material_key().wrapping_mul(ODD[0]) }
    }
}

impl Key<2> {
    #[inline(always)]
    pub(super) fn of_pawns(board: &Board) -> Self {
        let [white, black] =
            [Color::White, Color::Black].map(|side| board.colored_pieces(side, Piece::Pawn).0);
        // Multiplying carries a bit only upward, and no pawn stands on the last rank.
        Self {
            words: [white, black],
            hash: white.wrapping_mul(ODD[0]) ^ black.swap_bytes().wrapping_mul(ODD[1]),
        }
    }

    /// Nor does any stand on the first, so those bits are free for the kings.
    #[inline(always)]
    pub(super) fn with_kings(self, board: &Board) -> Self {
        let [white, black] = [board.king(Color::White) as u64, board.king(Color::Black) as u64];
        let words = [self.words[0] | white, self.words[1] | black];
        Self { words, hash: self.hash ^ (64 * white + black).wrapping_mul(ODD[0]) }
    }
}

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Entry<const WORDS: usize, T> {
    words: [u64; WORDS],
    value: T,
}

/// `ENTRIES` must be a power of two.
pub(super) struct Cache<const WORDS: usize, T, const ENTRIES: usize>(
    Box<[Entry<WORDS, T>; ENTRIES]>,
);

impl<const WORDS: usize, T: Copy + Default, const ENTRIES: usize> Default
    for Cache<WORDS, T, ENTRIES>
{
    fn default() -> Self {
        Self(filled(Entry { words: [u64::MAX; WORDS], value: T::default() }))
    }
}

impl<const WORDS: usize, T, const ENTRIES: usize> Cache<WORDS, T, ENTRIES> {
    #[inline(always)]
    fn index(key: Key<WORDS>) -> usize {
        (key.hash >> (u64::BITS - ENTRIES.ilog2())) as usize
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: Key<WORDS>) {
        let entry = std::ptr::from_ref(&self.0[Self::index(key)]);
        for offset in (0..size_of::<Entry<WORDS, T>>()).step_by(64) {
            prefetch(entry.wrapping_byte_add(offset));
        }
    }

    /// The value for `key`, from `work_out` if it is not known.
    #[inline(always)]
    pub(super) fn get(&mut self, key: Key<WORDS>, work_out: impl FnOnce() -> T) -> &T {
        let entry = &mut self.0[Self::index(key)];
        // Word by word, or the key would be stored and loaded again as a vector.
        if entry.words.iter().zip(key.words).fold(0, |bits, (a, b)| bits | a ^ b) != 0 {
            std::hint::cold_path();
            *entry = Entry { words: key.words, value: work_out() };
        }
        &entry.value
    }
}
