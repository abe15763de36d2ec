//! The position as the search and the evaluation hold it.
//!
//! A [`Position`] rests on cozy-chess, and checks what it is given. A [`Board`] is made from one,
//! and trusts its moves to say what they move and take, which halves the cost of making one. Tests
//! play the two against each other.

mod board_move;
mod cuckoo;
mod key;
mod legality;
mod material;
mod noisy;
mod play;
mod quiet;

pub(crate) use board_move::BoardMove;
use cozy_chess::{
    get_bishop_moves, get_king_moves, get_knight_moves, get_pawn_attacks, get_rook_moves,
};

use crate::chess::{BitBoard, Color, Piece, Placement, Position, Rank, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Board {
    pieces: [BitBoard; Piece::NUM],
    colors: [BitBoard; Color::NUM],
    /// The pieces that check the mover, and those of either side that alone screen its king.
    checkers: BitBoard,
    pinned: BitBoard,
    /// The rooks that may still castle.
    castling_rooks: BitBoard,
    /// The square that a pawn has just passed, if another stands ready to take there.
    en_passant: BitBoard,
    /// 0 unless it was [`keyed`](Self::keyed).
    key: u64,
    material_key: u64,
    halfmove_clock: u16,
    side: Color,
}

impl From<&Position> for Board {
    #[inline(always)]
    fn from(position: &Position) -> Self {
        let (board, side) = (position.board(), position.side_to_move());
        let mut castling_rooks = BitBoard::EMPTY;
        for side in Color::ALL {
            let rights = board.castle_rights(side);
            for file in [rights.short, rights.long].into_iter().flatten() {
                castling_rooks |= Square::new(file, Rank::First.relative_to(side)).bitboard();
            }
        }
        let has_taker = |&square: &Square| {
            !get_pawn_attacks(square, !side).is_disjoint(board.colored_pieces(side, Piece::Pawn))
        };
        let pieces = Piece::ALL.map(|kind| board.pieces(kind));
        let colors = Color::ALL.map(|side| board.colors(side));
        Self {
            pieces,
            colors,
            material_key: material::of_all(pieces, colors),
            checkers: board.checkers(),
            pinned: board.pinned(),
            castling_rooks,
            en_passant: position
                .skipped_square()
                .filter(has_taker)
                .map_or(BitBoard::EMPTY, Square::bitboard),
            key: 0,
            halfmove_clock: position.halfmove_clock(),
            side,
        }
    }
}

impl Board {
    #[inline(always)]
    pub(crate) fn pieces(&self, kind: Piece) -> BitBoard {
        self.pieces[kind as usize]
    }

    #[inline(always)]
    pub(crate) fn colors(&self, side: Color) -> BitBoard {
        self.colors[side as usize]
    }

    #[inline(always)]
    pub(crate) fn colored_pieces(&self, side: Color, kind: Piece) -> BitBoard {
        self.colors(side) & self.pieces(kind)
    }

    #[inline(always)]
    pub(crate) fn occupied(&self) -> BitBoard {
        self.colors[0] | self.colors[1]
    }

    #[inline(always)]
    pub(crate) fn king(&self, side: Color) -> Square {
        Square::index(self.colored_pieces(side, Piece::King).0.trailing_zeros() as usize % 64)
    }

    #[inline(always)]
    pub(crate) fn side_to_move(&self) -> Color {
        self.side
    }

    #[inline(always)]
    pub(crate) fn in_check(&self) -> bool {
        !self.checkers.is_empty()
    }

    #[inline(always)]
    pub(crate) fn halfmove_clock(&self) -> u16 {
        self.halfmove_clock
    }

    #[inline(always)]
    pub(crate) fn castling_rooks(&self, side: Color) -> BitBoard {
        self.castling_rooks & self.colors(side)
    }

    #[inline(always)]
    pub(crate) fn has_castling_right(&self, side: Color) -> bool {
        !self.castling_rooks(side).is_empty()
    }

    /// The pieces of both sides that attack `square`, if just the `occupied` squares block.
    #[inline(always)]
    pub(crate) fn attackers(&self, square: Square, occupied: BitBoard) -> BitBoard {
        let pieces = |kind| self.pieces(kind);
        let pawns = |side| self.colored_pieces(side, Piece::Pawn);
        get_pawn_attacks(square, Color::White) & pawns(Color::Black)
            | get_pawn_attacks(square, Color::Black) & pawns(Color::White)
            | get_knight_moves(square) & pieces(Piece::Knight)
            | get_king_moves(square) & pieces(Piece::King)
            | get_bishop_moves(square, occupied) & (pieces(Piece::Bishop) | pieces(Piece::Queen))
            | get_rook_moves(square, occupied) & (pieces(Piece::Rook) | pieces(Piece::Queen))
    }
}

impl Placement for Board {
    #[inline(always)]
    fn pieces(&self, kind: Piece) -> BitBoard {
        self.pieces(kind)
    }

    #[inline(always)]
    fn colors(&self, side: Color) -> BitBoard {
        self.colors(side)
    }
}

#[cfg(test)]
mod tests;
