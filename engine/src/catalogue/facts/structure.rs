use crate::board::Board;
use crate::chess::geometry::{Geometry, ranks};
use crate::chess::{BitBoard, Color, Piece};

/// One side's pawn structure. It follows from the two sides' pawns alone.
#[derive(Clone, Copy, Default)]
pub(in crate::catalogue) struct Structure {
    /// The files that hold one of its pawns.
    pub(in crate::catalogue) files: BitBoard,
    /// Pawns with no enemy pawn on a higher rank of the same or a neighbouring file.
    pub(in crate::catalogue) passed: BitBoard,
    /// Those of them past rank 3 that have no own pawn ahead.
    pub(in crate::catalogue) advanced_passers: BitBoard,
    /// The squares behind its pawns.
    pub(in crate::catalogue) behind: BitBoard,
    /// Pawns of which no own pawn attacks the square, or the square in front.
    pub(in crate::catalogue) backward: BitBoard,
    /// The squares that its pawns attack, or could by advancing.
    pub(in crate::catalogue) attack_span: BitBoard,
}

/// White's and Black's.
#[derive(Clone, Copy, Default)]
pub(crate) struct Structures(pub(super) [Structure; 2]);

impl Structures {
    #[inline(always)]
    pub(crate) fn of(board: &Board) -> Self {
        Self([Structure::of(board, Color::White), Structure::of(board, Color::Black)])
    }
}

impl Structure {
    #[inline(always)]
    fn of(board: &Board, side: Color) -> Self {
        let pawns = board.colored_pieces(side, Piece::Pawn);
        let enemy_paths = board.colored_pieces(!side, Piece::Pawn).ahead(!side);
        let supported = pawns.beside().forward(side);
        let side_by_side = pawns.beside();
        let (passed, behind) = (pawns - enemy_paths - enemy_paths.beside(), pawns.ahead(!side));
        Self {
            files: pawns.files(),
            passed,
            behind,
            advanced_passers: (passed - behind) & ranks(side, 4, 7),
            backward: pawns - supported - side_by_side,
            attack_span: pawns.ahead(side).beside(),
        }
    }
}
