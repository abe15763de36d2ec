//! What follows from where the pieces stand, for any representation of the board.

use super::{BitBoard, Color, Piece, Square};

pub(crate) trait Placement {
    /// Both sides' pieces of one kind.
    fn pieces(&self, kind: Piece) -> BitBoard;

    /// All that one side has on the board.
    fn colors(&self, side: Color) -> BitBoard;

    /// The kind of piece on `square`, found without a branch. An empty square reads as a pawn.
    #[inline(always)]
    fn kind_on(&self, square: Square) -> Piece {
        use Piece::*;
        const KINDS: [Piece; 8] = [Pawn, Knight, Bishop, Rook, Queen, King, King, King];
        let pieces = |kind| self.pieces(kind);
        let bit = |pieces: BitBoard| usize::from(pieces.has(square));
        KINDS[bit(pieces(Knight) | pieces(Rook) | pieces(King))
            | bit(pieces(Bishop) | pieces(Rook)) << 1
            | bit(pieces(Queen) | pieces(King)) << 2]
    }

    /// Whether neither side has the material to mate: one knight at most, or bishops of one colour.
    #[inline(always)]
    fn has_insufficient_material(&self) -> bool {
        let pieces = |kind| self.pieces(kind);
        if !(pieces(Piece::Pawn) | pieces(Piece::Rook) | pieces(Piece::Queen)).is_empty() {
            return false;
        }
        let bishops = pieces(Piece::Bishop);
        let on_one_colour =
            bishops.is_subset(BitBoard::DARK_SQUARES) || bishops.is_subset(BitBoard::LIGHT_SQUARES);
        (pieces(Piece::Knight) | bishops).len() <= 1
            || pieces(Piece::Knight).is_empty() && on_one_colour
    }

    /// White's material less Black's, in pawns, with pieces at 3, 3, 5 and 9.
    #[inline(always)]
    fn material_lead(&self) -> i32 {
        let lead = |kind| {
            (self.colors(Color::White) & self.pieces(kind)).len() as i32
                - (self.colors(Color::Black) & self.pieces(kind)).len() as i32
        };
        lead(Piece::Pawn)
            + 3 * (lead(Piece::Knight) + lead(Piece::Bishop))
            + 5 * lead(Piece::Rook)
            + 9 * lead(Piece::Queen)
    }

    /// Whether `side` has nothing but its king.
    #[inline(always)]
    fn has_bare_king(&self, side: Color) -> bool {
        self.colors(side).is_subset(self.pieces(Piece::King))
    }
}

impl Placement for cozy_chess::Board {
    #[inline(always)]
    fn pieces(&self, kind: Piece) -> BitBoard {
        self.pieces(kind)
    }

    #[inline(always)]
    fn colors(&self, side: Color) -> BitBoard {
        self.colors(side)
    }
}
