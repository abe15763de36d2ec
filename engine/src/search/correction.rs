//! Correction history: how far the static evaluation has lately been from the search's, in
//! positions that share their pawns, their pieces or their last moves.

use super::history::apply_bonus;
use crate::board::{Board, BoardMove};
use crate::chess::{Color, Piece};
use crate::cpu::prefetch;
use crate::settings::Settings;
use crate::tables::filled;

const BITS: u32 = 14;
const TABLES: usize = 6;
/// An entry stays within this, either way.
const LIMIT: i32 = 1 << 13;

/// A position's index in each table: by pawns, White's pieces, Black's pieces, minor pieces and
/// kings, the last two moves, and the last move with its victim.
#[derive(Clone, Copy, Default)]
pub(super) struct CorrectionKeys([u16; TABLES]);

impl CorrectionKeys {
    #[inline(always)]
    pub(super) fn of(board: &Board, last_moves: [BoardMove; 2]) -> Self {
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
            index(
                (last_moves[0].piece_to() * BoardMove::PIECE_TO_INDICES + last_moves[1].piece_to())
                    as u64,
            ),
            index((last_moves[0].piece_to() * 8 + last_moves[0].victim()) as u64),
        ])
    }
}

pub(super) struct Corrections(Box<[[i16; 1 << BITS]; TABLES]>);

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
    pub(super) fn prefetch(&self, keys: CorrectionKeys) {
        for (table, index) in self.0.iter().zip(keys.0) {
            prefetch(&table[usize::from(index) % (1 << BITS)]);
        }
    }

    /// The centipawns to add to the static evaluation, if each table may add up to `most`.
    #[inline(always)]
    pub(super) fn centipawns(&self, keys: CorrectionKeys, most: i32) -> i32 {
        let mut sum = 0;
        for (table, index) in self.0.iter().zip(keys.0) {
            sum += i32::from(table[usize::from(index) % (1 << BITS)]);
        }
        sum * most / LIMIT
    }

    /// A search of `depth` plies came out `error` centipawns above the corrected static evaluation.
    #[inline(always)]
    pub(super) fn update(
        &mut self,
        keys: CorrectionKeys,
        error: i32,
        depth: i32,
        settings: &Settings,
    ) {
        let bonus = (error * settings.correction_rate / 8 * depth).clamp(-LIMIT / 4, LIMIT / 4);
        let mut bonuses = [bonus; TABLES];
        bonuses[TABLES - 1] *= i32::from(settings.last_move_correction);
        for ((table, index), bonus) in self.0.iter_mut().zip(keys.0).zip(bonuses) {
            apply_bonus(&mut table[usize::from(index) % (1 << BITS)], bonus, LIMIT);
        }
    }
}
