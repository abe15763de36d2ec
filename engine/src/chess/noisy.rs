//! Captures and promotions. Most nodes of a search want no other moves, and finding these alone is
//! several times cheaper than finding all.

use cozy_chess::{
    get_bishop_moves, get_king_moves, get_knight_moves, get_pawn_attacks, get_rook_moves,
};

use super::geometry::Geometry;
use super::{BitBoard, Move, Piece, Position, Rank, Square};

impl Position {
    /// Whether the legal move `mv` captures or promotes.
    #[inline(always)]
    pub(crate) fn is_noisy(&self, mv: Move) -> bool {
        self.is_capture(mv) | mv.promotion.is_some()
    }

    /// Visits every capture and promotion with the kind of man that makes it, including any that
    /// leave the king in check. [`is_safe`](Self::is_safe) tells those apart.
    #[inline(always)]
    pub(crate) fn for_each_noisy(&self, mut visit: impl FnMut(Piece, Move)) {
        let (board, side) = (self.board(), self.side_to_move());
        let (occupied, enemies) = (board.occupied(), board.colors(!side));
        let men = |kind| board.colored_pieces(side, kind);

        let promoting = men(Piece::Pawn) & Rank::Seventh.relative_to(side).bitboard();
        for from in promoting {
            let ahead = Square::new(from.file(), Rank::Eighth.relative_to(side)).bitboard();
            for to in get_pawn_attacks(from, side) & enemies | (ahead - occupied) {
                for kind in [Piece::Queen, Piece::Knight, Piece::Rook, Piece::Bishop] {
                    visit(Piece::Pawn, Move { from, to, promotion: Some(kind) });
                }
            }
        }
        let pawns = men(Piece::Pawn) - promoting;
        for to in pawns.forward(side).beside() & (enemies | self.en_passant_target()) {
            for from in get_pawn_attacks(to, !side) & pawns {
                visit(Piece::Pawn, Move { from, to, promotion: None });
            }
        }

        for from in men(Piece::Knight) {
            visit_all(Piece::Knight, from, get_knight_moves(from) & enemies, &mut visit);
        }
        for from in men(Piece::Bishop) {
            visit_all(Piece::Bishop, from, get_bishop_moves(from, occupied) & enemies, &mut visit);
        }
        for from in men(Piece::Rook) {
            visit_all(Piece::Rook, from, get_rook_moves(from, occupied) & enemies, &mut visit);
        }
        for from in men(Piece::Queen) {
            let attacks = get_bishop_moves(from, occupied) | get_rook_moves(from, occupied);
            visit_all(Piece::Queen, from, attacks & enemies, &mut visit);
        }
        let king = board.king(side);
        visit_all(Piece::King, king, get_king_moves(king) & enemies, &mut visit);
    }

    /// Whether `mv`, from [`for_each_noisy`](Self::for_each_noisy), is legal.
    #[inline(always)]
    pub(crate) fn is_safe(&self, mv: Move) -> bool {
        let board = self.board();
        let may_expose_king = self.in_check()
            | (board.pinned() | board.pieces(Piece::King)).has(mv.from)
            | self.en_passant_target().has(mv.to);
        !may_expose_king || self.is_legal(mv)
    }

    /// Visits every legal move that neither captures nor promotes.
    #[inline(always)]
    pub(crate) fn for_each_quiet(&self, mut visit: impl FnMut(Move)) {
        let side = self.side_to_move();
        let enemies = self.board().colors(!side);
        let for_pawns =
            enemies | Rank::Eighth.relative_to(side).bitboard() | self.en_passant_target();
        self.board().generate_moves(
            #[inline(always)]
            |moves| {
                for to in moves.to - if moves.piece == Piece::Pawn { for_pawns } else { enemies } {
                    visit(Move { from: moves.from, to, promotion: None });
                }
                false
            },
        );
    }

    #[inline(always)]
    fn en_passant_target(&self) -> BitBoard {
        let rank = Rank::Sixth.relative_to(self.side_to_move());
        self.board().en_passant().map_or(BitBoard::EMPTY, |file| Square::new(file, rank).bitboard())
    }
}

#[inline(always)]
fn visit_all(kind: Piece, from: Square, targets: BitBoard, visit: &mut impl FnMut(Piece, Move)) {
    for to in targets {
        visit(kind, Move { from, to, promotion: None });
    }
}
