//! Moves that neither capture nor promote. The search already knows what the opponent attacks,
//! which makes finding the legal ones cheap.

use cozy_chess::{get_bishop_moves, get_king_moves, get_knight_moves, get_rook_moves};

use super::Board;
use crate::chess::geometry::queen_attacks;
use crate::chess::geometry::{Geometry, ranks};
use crate::chess::{BitBoard, Piece, Square};

impl Board {
    /// Visits each piece with the squares of its legal quiet moves. `attacked` is what the
    /// opponent would attack if the mover's king were off the board.
    #[inline(always)]
    pub(crate) fn for_each_quiet(
        &self,
        attacked: BitBoard,
        mut visit: impl FnMut(Piece, Square, BitBoard),
    ) {
        let side = self.side_to_move();
        let (occupied, king) = (self.occupied(), self.king(side));
        let pieces = |kind| self.colored_pieces(side, kind);
        let open = self.open_squares(king);
        let open_to = |from| open & self.leeway(king, from);

        let pawns = pieces(Piece::Pawn) - (self.pinned - king.file().bitboard());
        let once = (pawns.forward(side) & ranks(side, 3, 7)) - occupied;
        let twice = (once & ranks(side, 3, 3)).forward(side);
        let movers = (once & open).forward(!side) | (twice & open).forward(!side).forward(!side);
        for from in movers.squares() {
            let next = from.bitboard().forward(side);
            visit(Piece::Pawn, from, (next | next.forward(side) & twice) & open);
        }
        for from in (pieces(Piece::Knight) - self.pinned).squares() {
            visit(Piece::Knight, from, get_knight_moves(from) & open);
        }
        for from in pieces(Piece::Bishop).squares() {
            visit(Piece::Bishop, from, get_bishop_moves(from, occupied) & open_to(from));
        }
        for from in pieces(Piece::Rook).squares() {
            visit(Piece::Rook, from, get_rook_moves(from, occupied) & open_to(from));
        }
        for from in pieces(Piece::Queen).squares() {
            visit(Piece::Queen, from, queen_attacks(from, occupied) & open_to(from));
        }
        let targets = (get_king_moves(king) - occupied - attacked) | self.castlings();
        visit(Piece::King, king, targets);
    }
}
