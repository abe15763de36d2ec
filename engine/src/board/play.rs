//! Making moves.

use cozy_chess::{
    get_between_rays, get_bishop_rays, get_knight_moves, get_pawn_attacks, get_rook_rays,
};

use super::{Board, BoardMove, key, material};
use crate::chess::geometry::{Geometry, castling_ends};
use crate::chess::{BitBoard, Color, Piece, Rank, Square};

impl Board {
    /// Makes `mv`, which must be legal. Castling is the king taking its own rook.
    #[inline(always)]
    pub(crate) fn play(&mut self, mv: BoardMove) {
        let (side, from, to, kind) = (self.side, mv.from(), mv.to(), mv.kind());
        let is_pawn = kind == Piece::Pawn as usize;
        let is_castling = self.is_castling(mv);
        self.toggle(side, kind, from);
        if is_castling {
            let [king, rook] = castling_ends(from, to);
            self.toggle(side, Piece::Rook as usize, to);
            self.toggle(side, Piece::King as usize, king);
            self.toggle(side, Piece::Rook as usize, rook);
        } else {
            if mv.is_capture() {
                let taken =
                    if self.en_passant.has(to) { Square::new(to.file(), from.rank()) } else { to };
                self.toggle(!side, mv.victim(), taken);
                self.material_key -= material::of_piece(!side, mv.victim(), taken);
            }
            if mv.promotion() != 0 {
                self.material_key += material::of_piece(side, mv.promotion(), to);
                self.material_key -= material::of_piece(side, kind, from);
            }
            self.toggle(side, kind | mv.promotion(), to);
        }

        let is_double_push = is_pawn & ((from as u8) ^ (to as u8) == 16);
        if is_double_push | !(self.castling_rooks | self.en_passant).is_empty() {
            self.update_rights(mv, is_double_push);
        }
        self.halfmove_clock =
            if is_pawn | mv.is_capture() { 0 } else { self.halfmove_clock.saturating_add(1) };
        self.hand_over();
    }

    /// The board after a null move, which must not be made in check. No repetition reaches across
    /// one.
    #[inline(always)]
    pub(crate) fn after_null_move(&self) -> Self {
        let key = self.key ^ key::of_rights(self.en_passant);
        let mut next = Self { key, en_passant: BitBoard::EMPTY, halfmove_clock: 0, ..*self };
        next.hand_over();
        next
    }

    #[inline(always)]
    pub(crate) fn is_castling(&self, mv: BoardMove) -> bool {
        self.colors(self.side).has(mv.to())
    }

    /// After `mv`, and before the turn passes.
    #[inline(always)]
    fn update_rights(&mut self, mv: BoardMove, is_double_push: bool) {
        let (side, from, to) = (self.side, mv.from().bitboard(), mv.to().bitboard());
        let before = self.castling_rooks | self.en_passant;
        let home = if mv.kind() == Piece::King as usize {
            Rank::First.relative_to(side).bitboard()
        } else {
            BitBoard::EMPTY
        };
        self.castling_rooks -= from | to | home;
        let can_be_taken =
            is_double_push & !to.beside().is_disjoint(self.colored_pieces(!side, Piece::Pawn));
        self.en_passant = if can_be_taken { from.forward(side) } else { BitBoard::EMPTY };
        self.key ^= key::of_rights(before ^ (self.castling_rooks | self.en_passant));
    }

    #[inline(always)]
    fn toggle(&mut self, side: Color, kind: usize, square: Square) {
        self.pieces[kind] ^= square.bitboard();
        self.colors[side as usize] ^= square.bitboard();
        self.key ^= key::of_piece(side, kind, square);
    }

    /// Gives the turn to the other side, and finds what checks and pins it.
    #[inline(always)]
    fn hand_over(&mut self) {
        let (enemies, side) = (self.colors(self.side), !self.side);
        let (king, pieces) = (self.king(side), |kind| self.pieces(kind));
        let mut checkers = enemies
            & (get_knight_moves(king) & pieces(Piece::Knight)
                | get_pawn_attacks(king, side) & pieces(Piece::Pawn));
        let mut pinned = BitBoard::EMPTY;
        let sliders = get_bishop_rays(king) & (pieces(Piece::Bishop) | pieces(Piece::Queen))
            | get_rook_rays(king) & (pieces(Piece::Rook) | pieces(Piece::Queen));
        for slider in (sliders & enemies).squares() {
            let between = get_between_rays(slider, king) & self.occupied();
            checkers |= BitBoard(u64::from(between.is_empty()) << slider as u32);
            pinned |= if between.len() == 1 { between } else { BitBoard::EMPTY };
        }
        (self.side, self.checkers, self.pinned) = (side, checkers, pinned);
        self.key ^= key::BLACK_TO_MOVE;
    }
}
