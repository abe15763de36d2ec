//! Correction history: how far the static score has lately been from the search's, in positions
//! that share their pawns, their pieces or their last moves.

use super::history::nudge;
use crate::board::{Board, Step};
use crate::chess::{Color, Piece};
use crate::cpu::prefetch;
use crate::tables::filled;

const BITS: u32 = 14;
const LIKENESSES: usize = 5;
/// An entry stays within this, either way.
const LIMIT: i32 = 1 << 13;

/// Where a position's errors are kept: an index for each way of being like another.
#[derive(Clone, Copy, Default)]
pub(super) struct Likeness([u16; LIKENESSES]);

impl Likeness {
    #[inline(always)]
    pub(super) fn of(board: &Board, last_moves: [Step; 2]) -> Self {
        let (pawns, white, black) =
            (board.pieces(Piece::Pawn), board.colors(Color::White), board.colors(Color::Black));
        let minors =
            board.pieces(Piece::Knight) | board.pieces(Piece::Bishop) | board.pieces(Piece::King);
        // Multiplying carries every square into the top bits, if not equally well.
        let index = |bits: u64| {
            let hash = bits.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - BITS);
            hash as u16 ^ board.side_to_move() as u16
        };
        Self([
            index(pawns.0),
            index((white - pawns).0),
            index((black - pawns).0.swap_bytes()),
            index(minors.0),
            index((last_moves[0].landing() * Step::LANDINGS + last_moves[1].landing()) as u64),
        ])
    }
}

pub(super) struct Corrections(Box<[[i16; 1 << BITS]; LIKENESSES]>);

impl Default for Corrections {
    fn default() -> Self {
        Self(filled([0; _]))
    }
}

impl Corrections {
    pub(super) fn clear(&mut self) {
        self.0.as_flattened_mut().fill(0);
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, likeness: Likeness) {
        for (table, index) in self.0.iter().zip(likeness.0) {
            prefetch(&table[usize::from(index) % (1 << BITS)]);
        }
    }

    /// The centipawns to add to the static score, if each table may add up to `most`.
    #[inline(always)]
    pub(super) fn centipawns(&self, likeness: Likeness, most: i32) -> i32 {
        let mut sum = 0;
        for (table, index) in self.0.iter().zip(likeness.0) {
            sum += i32::from(table[usize::from(index) % (1 << BITS)]);
        }
        sum * most / LIMIT
    }

    /// A search of `depth` plies came out `error` centipawns above the corrected static score.
    #[inline(always)]
    pub(super) fn learn(&mut self, likeness: Likeness, error: i32, depth: i32) {
        for (table, index) in self.0.iter_mut().zip(likeness.0) {
            nudge(
                &mut table[usize::from(index) % (1 << BITS)],
                (error * depth * 2).clamp(-LIMIT / 4, LIMIT / 4),
                LIMIT,
            );
        }
    }
}
