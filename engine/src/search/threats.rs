//! What the opponent attacks, and where the mover can give check. The search works these out for
//! itself, since a set may have no term that needs them.

use cozy_chess::{get_bishop_moves, get_king_moves, get_knight_moves, get_rook_moves};

use super::see::see_at_least;
use crate::board::{Board, BoardMove};
use crate::chess::geometry::Geometry;
use crate::chess::geometry::queen_attacks;
use crate::chess::{BitBoard, Piece};

pub(super) struct Threats {
    pub(super) all: BitBoard,
    /// For each kind of piece, the squares that a cheaper enemy piece attacks.
    pub(super) by_cheaper: [BitBoard; Piece::NUM],
}

impl Threats {
    #[inline(always)]
    pub(super) fn against_mover(board: &Board) -> Self {
        let enemy = !board.side_to_move();
        let pieces = |kind| board.colored_pieces(enemy, kind);
        // The king does not shield the squares behind it from a slider that checks it.
        let occupied = board.occupied() - board.colored_pieces(!enemy, Piece::King);
        let by_pawns = pieces(Piece::Pawn).forward(enemy).beside();
        let mut by_minors = by_pawns;
        for knight in pieces(Piece::Knight).squares() {
            by_minors |= get_knight_moves(knight);
        }
        for bishop in pieces(Piece::Bishop).squares() {
            by_minors |= get_bishop_moves(bishop, occupied);
        }
        let mut by_rooks = by_minors;
        for rook in pieces(Piece::Rook).squares() {
            by_rooks |= get_rook_moves(rook, occupied);
        }
        let mut all = by_rooks | get_king_moves(board.king(enemy));
        for queen in pieces(Piece::Queen).squares() {
            all |= queen_attacks(queen, occupied);
        }
        let none = BitBoard::EMPTY;
        Self { all, by_cheaper: [none, by_pawns, by_pawns, by_minors, by_rooks, none] }
    }
}

/// For each kind of the mover's pieces, the squares from which it would give check.
pub(super) struct Checks(pub(super) [BitBoard; Piece::NUM]);

impl Checks {
    #[inline(always)]
    pub(super) fn of(board: &Board) -> Self {
        let enemy = !board.side_to_move();
        let king = board.king(enemy);
        let diagonals = get_bishop_moves(king, board.occupied());
        let lines = get_rook_moves(king, board.occupied());
        let pawns = king.bitboard().forward(enemy).beside();
        Self([pawns, get_knight_moves(king), diagonals, lines, diagonals | lines, BitBoard::EMPTY])
    }

    /// Whether the piece that `mv` moves gives check, and loses no material by it.
    #[inline(always)]
    pub(super) fn is_safe_check(&self, board: &Board, mv: BoardMove) -> bool {
        self.0[mv.kind()].has(mv.to()) && see_at_least(board, mv, 0)
    }
}
