//! Captures and promotions. Most nodes of a search want no other moves, and finding these alone is
//! several times cheaper than finding all.

use cozy_chess::{
    get_bishop_moves, get_king_moves, get_knight_moves, get_pawn_attacks, get_rook_moves,
};

use super::{Board, BoardMove};
use crate::chess::geometry::{Geometry, queen_attacks};
use crate::chess::{BitBoard, Piece, Placement, Rank, Square};

impl Board {
    /// Visits every capture and promotion, including any that leave the king in check.
    /// [`is_safe`](Self::is_safe) tells those apart.
    #[inline(always)]
    pub(crate) fn for_each_noisy(&self, underpromotes: bool, mut visit: impl FnMut(BoardMove)) {
        let side = self.side_to_move();
        let (occupied, enemies) = (self.occupied(), self.colors(!side));
        let pieces = |kind| self.colored_pieces(side, kind);

        let promoting = pieces(Piece::Pawn) & Rank::Seventh.relative_to(side).bitboard();
        for from in promoting.squares() {
            for to in (get_pawn_attacks(from, side) & enemies
                | (from.bitboard().forward(side) - occupied))
                .squares()
            {
                let mv = BoardMove::quiet(side, Piece::Pawn, from, to);
                let mv = if enemies.has(to) { mv.taking(self.kind_on(to)) } else { mv };
                let kinds = [Piece::Queen, Piece::Knight, Piece::Rook, Piece::Bishop];
                for &kind in &kinds[..if underpromotes { 4 } else { 1 }] {
                    visit(mv.promoting_to(kind));
                }
            }
        }
        let pawns = pieces(Piece::Pawn) - promoting;
        for to in (pawns.forward(side).beside() & (enemies | self.en_passant)).squares() {
            for from in (get_pawn_attacks(to, !side) & pawns).squares() {
                visit(BoardMove::quiet(side, Piece::Pawn, from, to).taking(self.kind_on(to)));
            }
        }

        for from in pieces(Piece::Knight).squares() {
            self.visit_captures(Piece::Knight, from, get_knight_moves(from) & enemies, &mut visit);
        }
        for from in pieces(Piece::Bishop).squares() {
            self.visit_captures(
                Piece::Bishop,
                from,
                get_bishop_moves(from, occupied) & enemies,
                &mut visit,
            );
        }
        for from in pieces(Piece::Rook).squares() {
            self.visit_captures(
                Piece::Rook,
                from,
                get_rook_moves(from, occupied) & enemies,
                &mut visit,
            );
        }
        for from in pieces(Piece::Queen).squares() {
            self.visit_captures(
                Piece::Queen,
                from,
                queen_attacks(from, occupied) & enemies,
                &mut visit,
            );
        }
        let king = self.king(side);
        self.visit_captures(Piece::King, king, get_king_moves(king) & enemies, &mut visit);
    }

    #[inline(always)]
    fn visit_captures(
        &self,
        kind: Piece,
        from: Square,
        targets: BitBoard,
        visit: &mut impl FnMut(BoardMove),
    ) {
        for to in targets.squares() {
            visit(BoardMove::quiet(self.side_to_move(), kind, from, to).taking(self.kind_on(to)));
        }
    }
}
