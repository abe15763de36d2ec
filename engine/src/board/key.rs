//! Zobrist keys: a hash that is equal for positions that count as a repetition. Unlike in
//! `Position::key`, an en passant square counts even if the capture would be illegal.

use super::Board;
use crate::chess::geometry::Geometry;
use crate::chess::{BitBoard, Color, Piece, Square};

/// By side and kind, and then by square. Rows past the kinds of piece have other uses.
static KEYS: [[[u64; 64]; 8]; 2] = {
    let (mut keys, mut index) = ([[[0; 64]; 8]; 2], 0);
    while index < 2 * 8 * 64 {
        // SplitMix64, by Steele, Lea and Flood.
        let mut bits = (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        keys[index / 512][index / 64 % 8][index % 64] = bits ^ bits >> 31;
        index += 1;
    }
    keys
};

pub(super) const BLACK_TO_MOVE: u64 = 0xd1b5_4a32_d192_ed03;

#[inline(always)]
pub(super) const fn of_piece(side: Color, kind: usize, square: Square) -> u64 {
    KEYS[side as usize][kind % 8][square as usize]
}

/// Of castling rooks and en passant squares, which are on different ranks.
#[inline(always)]
pub(super) fn of_rights(squares: BitBoard) -> u64 {
    squares.squares().fold(0, |key, square| key ^ KEYS[0][Piece::NUM][square as usize])
}

impl Board {
    /// The board with its key, which moves then keep up. An evaluation alone needs none.
    pub(crate) fn keyed(self) -> Self {
        let mut key = of_rights(self.castling_rooks | self.en_passant);
        for (side, kind) in
            Color::ALL.into_iter().flat_map(|side| Piece::ALL.map(|kind| (side, kind)))
        {
            let pieces = self.colored_pieces(side, kind).squares();
            key = pieces.fold(key, |key, square| key ^ of_piece(side, kind as usize, square));
        }
        Self { key: if self.side == Color::Black { key ^ BLACK_TO_MOVE } else { key }, ..self }
    }

    #[inline(always)]
    pub(crate) fn key(&self) -> u64 {
        self.key
    }
}
