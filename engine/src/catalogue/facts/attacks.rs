use cozy_chess::{get_bishop_moves, get_king_moves, get_knight_moves, get_rook_moves};

use super::BySquare;
use crate::board::Board;
use crate::chess::geometry::Geometry;
use crate::chess::{BitBoard, Color, Piece, Square};

/// What one side attacks. A slider attacks up to and including the first occupied square; pins are
/// ignored and batteries do not add.
#[derive(Clone, Default)]
pub(in crate::catalogue) struct Attacks {
    pub(in crate::catalogue) pawns: BitBoard,
    pub(in crate::catalogue) knights: BitBoard,
    pub(in crate::catalogue) bishops: BitBoard,
    pub(in crate::catalogue) rooks: BitBoard,
    pub(in crate::catalogue) queens: BitBoard,
    /// By anything, pawns and the king included.
    pub(in crate::catalogue) all: BitBoard,
    /// By two attackers or more.
    pub(in crate::catalogue) twice: BitBoard,
    /// By the piece on each square.
    pub(in crate::catalogue) from: BySquare,
}

impl Attacks {
    #[inline(always)]
    pub(super) fn gather(&mut self, board: &Board, side: Color) {
        let pieces = |kind| board.colored_pieces(side, kind);
        let diagonals = |from| get_bishop_moves(from, board.occupied());
        let lines = |from| get_rook_moves(from, board.occupied());

        let advanced = pieces(Piece::Pawn).forward(side);
        let king = get_king_moves(board.king(side));
        self.pawns = advanced.beside();
        let twice = advanced.west() & advanced.east() | self.pawns & king;
        let mut sum = Sum { all: self.pawns | king, twice, from: &mut self.from };
        self.knights = sum.add(pieces(Piece::Knight), get_knight_moves);
        self.bishops = sum.add(pieces(Piece::Bishop), diagonals);
        self.rooks = sum.add(pieces(Piece::Rook), lines);
        self.queens = sum.add(pieces(Piece::Queen), |from| diagonals(from) | lines(from));
        (self.all, self.twice) = (sum.all, sum.twice);
    }
}

/// The part of [`Attacks`] that every piece adds to, apart so that it can stay in registers.
struct Sum<'a> {
    all: BitBoard,
    twice: BitBoard,
    from: &'a mut BySquare,
}

impl Sum<'_> {
    #[inline(always)]
    fn add(&mut self, pieces: BitBoard, attacks_from: impl Fn(Square) -> BitBoard) -> BitBoard {
        let mut together = BitBoard::EMPTY;
        for piece in pieces.squares() {
            let attacks = attacks_from(piece);
            self.from[piece] = attacks;
            self.twice |= self.all & attacks;
            self.all |= attacks;
            together |= attacks;
        }
        together
    }
}
