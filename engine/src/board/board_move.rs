//! A move with all that the search asks about it, in one word.

use super::Board;
use crate::chess::{Color, Move, Piece, Placement, Square};

/// From the lowest bit: origin (6), destination (6), side (1), kind (3), promotion (3), victim (3)
/// and whether it is noisy (1). A pawn stands for no promotion, and a king for no victim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BoardMove(u32);

const TO: u32 = 6;
const SIDE: u32 = 12;
const KIND: u32 = 13;
const PROMOTION: u32 = 16;
const VICTIM: u32 = 19;
const NOISY: u32 = 22;

impl BoardMove {
    /// The null move, or no move at all. Its kind is one that no piece has.
    pub(crate) const NONE: Self = Self(6 << KIND);
    /// The values of [`piece_to`](Self::piece_to) and of [`butterfly`](Self::butterfly).
    pub(crate) const PIECE_TO_INDICES: usize = 1 << (PROMOTION - TO);
    pub(crate) const BUTTERFLY_INDICES: usize = 1 << KIND;

    #[inline(always)]
    pub(crate) fn quiet(side: Color, kind: Piece, from: Square, to: Square) -> Self {
        let mover = (side as u32) << SIDE | (kind as u32) << KIND | (Piece::King as u32) << VICTIM;
        Self(mover | from as u32 | (to as u32) << TO)
    }

    /// For a move to a1: the same one to another square.
    #[inline(always)]
    pub(crate) fn towards(self, to: Square) -> Self {
        Self(self.0 | (to as u32) << TO)
    }

    #[inline(always)]
    pub(crate) fn taking(self, victim: Piece) -> Self {
        Self(self.0 & !(7 << VICTIM) | (victim as u32) << VICTIM | 1 << NOISY)
    }

    #[inline(always)]
    pub(crate) fn promoting_to(self, kind: Piece) -> Self {
        Self(self.0 | (kind as u32) << PROMOTION | 1 << NOISY)
    }

    /// `mv` need not be legal.
    #[inline(always)]
    pub(crate) fn of(board: &Board, mv: Move) -> Self {
        let mut full = Self::quiet(board.side_to_move(), board.kind_on(mv.from), mv.from, mv.to);
        let is_pawn_capture = full.kind() == Piece::Pawn as usize && mv.from.file() != mv.to.file();
        if board.colors(!board.side_to_move()).has(mv.to) || is_pawn_capture {
            full = full.taking(board.kind_on(mv.to));
        }
        mv.promotion.map_or(full, |kind| full.promoting_to(kind))
    }

    #[inline(always)]
    pub(crate) fn into_move(self) -> Move {
        let promotion = (self.promotion() != 0).then(|| Piece::index(self.promotion().min(4)));
        Move { from: self.from(), to: self.to(), promotion }
    }

    #[inline(always)]
    pub(crate) fn from(self) -> Square {
        Square::index(self.0 as usize % 64)
    }

    #[inline(always)]
    pub(crate) fn to(self) -> Square {
        Square::index((self.0 >> TO) as usize % 64)
    }

    /// This and the next two are a [`Piece`]'s index, below 8.
    #[inline(always)]
    pub(crate) fn kind(self) -> usize {
        (self.0 >> KIND) as usize % 8
    }

    #[inline(always)]
    pub(crate) fn promotion(self) -> usize {
        (self.0 >> PROMOTION) as usize % 8
    }

    #[inline(always)]
    pub(crate) fn victim(self) -> usize {
        (self.0 >> VICTIM) as usize % 8
    }

    #[inline(always)]
    pub(crate) fn is_capture(self) -> bool {
        self.victim() != Piece::King as usize
    }

    /// Whether it captures or promotes.
    #[inline(always)]
    pub(crate) fn is_noisy(self) -> bool {
        self.0 & 1 << NOISY != 0
    }

    /// A history index for the side, the piece and its destination.
    #[inline(always)]
    pub(crate) fn piece_to(self) -> usize {
        (self.0 >> TO) as usize % Self::PIECE_TO_INDICES
    }

    /// A history index for the side and the two squares. As in the other, a piece's moves are together.
    #[inline(always)]
    pub(crate) fn butterfly(self) -> usize {
        ((self.from() as usize) << (KIND - TO)) | (self.piece_to() % (1 << (KIND - TO)))
    }

    /// The move alone. No move goes from a1 to a1, so [`NONE`](Self::NONE) becomes 0.
    #[inline(always)]
    pub(crate) fn packed(self) -> u16 {
        (self.0 % (1 << SIDE)) as u16 | (self.promotion() as u16) << SIDE
    }

    /// The [`packed`](Self::packed) move if it is legal in `board`, or else [`NONE`](Self::NONE).
    #[inline(always)]
    pub(crate) fn unpack(board: &Board, packed: u16) -> Self {
        let bits = u32::from(packed);
        let mv = Self((bits % (1 << SIDE)) | ((bits >> SIDE) << PROMOTION)).into_move();
        let full = (packed != 0).then(
            #[inline(always)]
            || Self::of(board, mv),
        );
        full.filter(
            #[inline(always)]
            |&mv| board.is_legal(mv),
        )
        .unwrap_or(Self::NONE)
    }
}
