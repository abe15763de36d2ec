//! The material key: how many each side has of each kind, with bishops apart by their squares' colour.

use super::Board;
use crate::chess::{BitBoard, Color, Piece, Square};

/// Four bits hold each count. The kings have none, and leave their place to the bishops on dark squares.
#[inline(always)]
pub(super) fn of_piece(side: Color, kind: usize, square: Square) -> u64 {
    let is_dark_bishop = (kind == Piece::Bishop as usize) & BitBoard::DARK_SQUARES.has(square);
    1 << (32 * side as usize + 4 * if is_dark_bishop { Piece::King as usize } else { kind })
}

#[inline(always)]
pub(super) fn of_all(pieces: [BitBoard; Piece::NUM], colors: [BitBoard; Color::NUM]) -> u64 {
    let (mut kinds, mut key) = (pieces, 0);
    kinds[Piece::King as usize] = pieces[Piece::Bishop as usize] & BitBoard::DARK_SQUARES;
    kinds[Piece::Bishop as usize] -= BitBoard::DARK_SQUARES;
    for (side, own) in colors.into_iter().enumerate() {
        for (place, kind) in kinds.into_iter().enumerate() {
            key |= u64::from((own & kind).len()) << (32 * side + 4 * place);
        }
    }
    key
}

impl Board {
    #[inline(always)]
    pub(crate) fn material_key(&self) -> u64 {
        self.material_key
    }
}
