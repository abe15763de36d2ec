use crate::chess::geometry::Geometry;
use crate::chess::{BitBoard, Color, Piece, Position};

/// One side's pawn structure. It follows from the two sides' pawns alone.
#[derive(Clone, Copy, Default)]
pub(in crate::eval) struct Structure {
    /// The files that hold one of its pawns.
    pub(in crate::eval) files: BitBoard,
    /// Pawns with no enemy pawn on a higher rank of the same or a neighbouring file.
    pub(in crate::eval) passed: BitBoard,
    /// Pawns of which no own pawn attacks the square, or the square in front.
    pub(in crate::eval) backward: BitBoard,
    /// The squares that its pawns attack, or could by advancing.
    pub(in crate::eval) attack_span: BitBoard,
}

impl Structure {
    #[inline(always)]
    pub(super) fn of(position: &Position, side: Color) -> Self {
        let pawns = position.board().colored_pieces(side, Piece::Pawn);
        let enemy_paths = position.board().colored_pieces(!side, Piece::Pawn).ahead(!side);
        let supported = pawns.beside().forward(side);
        let side_by_side = pawns.beside();
        Self {
            files: pawns.files(),
            passed: pawns - enemy_paths - enemy_paths.beside(),
            backward: pawns - supported - side_by_side,
            attack_span: pawns.ahead(side).beside(),
        }
    }
}
