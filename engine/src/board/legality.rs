//! Whether a move may be made.

use cozy_chess::{
    get_between_rays, get_bishop_moves, get_king_moves, get_knight_moves, get_line_rays,
    get_pawn_attacks, get_pawn_quiets, get_rook_moves,
};

use super::{Board, BoardMove};
use crate::chess::geometry::{Geometry, castling_ends, queen_attacks};
use crate::chess::{BitBoard, Piece, Placement, Rank, Square};

impl Board {
    /// Whether `mv` can be played, if it is [`BoardMove::of`] this board and any move at all.
    #[inline(always)]
    pub(super) fn is_legal(&self, mv: BoardMove) -> bool {
        let (side, from, to, occupied) = (self.side, mv.from(), mv.to(), self.occupied());
        let promotes =
            mv.kind() == Piece::Pawn as usize && to.rank() == Rank::Eighth.relative_to(side);
        if !self.colors(side).has(from) || promotes != (mv.promotion() != 0) {
            return false;
        }
        if self.is_castling(mv) {
            return from == self.king(side) && self.castlings().has(to);
        }
        let reach = match self.kind_on(from) {
            Piece::Pawn => {
                get_pawn_quiets(from, side, occupied)
                    | get_pawn_attacks(from, side) & (occupied | self.en_passant)
            }
            Piece::Knight => get_knight_moves(from),
            Piece::Bishop => get_bishop_moves(from, occupied),
            Piece::Rook => get_rook_moves(from, occupied),
            Piece::Queen => queen_attacks(from, occupied),
            Piece::King => get_king_moves(from),
        };
        reach.has(to) && self.is_safe(mv)
    }

    /// Whether a pseudo-legal move other than castling leaves its king out of check.
    #[inline(always)]
    pub(crate) fn is_safe(&self, mv: BoardMove) -> bool {
        let is_en_passant = mv.is_capture() & self.en_passant.has(mv.to());
        let may_expose_king = self.in_check()
            | (self.pinned | self.pieces(Piece::King)).has(mv.from())
            | is_en_passant;
        if !may_expose_king {
            return true;
        }
        let (from, to, king) = (mv.from(), mv.to(), self.king(self.side));
        let taken = if is_en_passant { Square::new(to.file(), from.rank()) } else { to }.bitboard();
        let occupied = (self.occupied() - from.bitboard() - taken) | to.bitboard();
        self.attackers(if from == king { to } else { king }, occupied)
            .is_disjoint(self.colors(!self.side) - taken)
    }

    /// The empty squares that a piece other than the king can go to without ignoring a check.
    #[inline(always)]
    pub(super) fn open_squares(&self, king: Square) -> BitBoard {
        match self.checkers.next_square() {
            None => !self.occupied(),
            Some(checker) if self.checkers.len() == 1 => get_between_rays(checker, king),
            Some(_) => BitBoard::EMPTY,
        }
    }

    /// The squares that a pin leaves to the piece on `from`.
    #[inline(always)]
    pub(super) fn leeway(&self, king: Square, from: Square) -> BitBoard {
        if self.pinned.has(from) { get_line_rays(king, from) } else { BitBoard::FULL }
    }

    /// The rooks that the mover can castle with now.
    #[inline(always)]
    pub(super) fn castlings(&self) -> BitBoard {
        let (king, mut rooks) = (self.king(self.side), BitBoard::EMPTY);
        for rook in (self.castling_rooks & self.colors(self.side)).squares() {
            let [king_end, rook_end] = castling_ends(king, rook);
            let path = |from, to: Square| get_between_rays(from, to) | to.bitboard();
            let others = self.occupied() - king.bitboard() - rook.bitboard();
            let is_calm =
                |square| self.attackers(square, others).is_disjoint(self.colors(!self.side));
            if (path(king, king_end) | path(rook, rook_end)).is_disjoint(others)
                && !self.in_check()
                && path(king, king_end).squares().all(is_calm)
            {
                rooks |= rook.bitboard();
            }
        }
        rooks
    }

    /// Whether the mover can move at all. It is slow, and seldom asked.
    #[inline(never)]
    pub(crate) fn has_legal_move(&self) -> bool {
        let mut can_move = false;
        self.for_each_quiet(BitBoard::EMPTY, |kind, from, targets| {
            let is_legal = |to| self.is_legal(BoardMove::quiet(self.side, kind, from, to));
            can_move = can_move || targets.squares().any(is_legal);
        });
        if !can_move {
            self.for_each_noisy(false, |mv| can_move |= self.is_safe(mv));
        }
        can_move
    }
}
