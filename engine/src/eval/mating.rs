//! GNU Chess's mating routine, a mop-up evaluation, which replaces the terms when pieces alone face
//! a bare king.

use crate::board::Board;
use crate::catalogue::TermSet;
use crate::catalogue::parts::{Material, Part};
use crate::chess::geometry::distance;
use crate::chess::{BitBoard, Color, Piece, Placement, Square};

/// The routine's name among the terms of a breakdown.
pub(super) const NAME: &str = "mating_routine";

const WON: i32 = 500;
const PER_STEP_BETWEEN_KINGS: i32 = 2;
/// What the bare king gains by its square, for a quarter of the board.
const LONE_KING: [[i32; 4]; 4] =
    [[0, 8, 16, 24], [8, 32, 40, 48], [16, 40, 56, 64], [24, 48, 64, 72]];
/// With bishop and knight: for each diagonal between the bare king and a corner where it can be
/// mated. It must outweigh the table, or the king would never be let off the wrong corner.
const PER_DIAGONAL_TO_CORNER: i32 = 40;

/// A position for the routine.
pub(super) struct MopUp {
    pub(super) strong_side: Color,
    /// The terms that still count.
    pub(super) terms: TermSet,
    /// What the strong side gets on top of those.
    pub(super) centipawns: i32,
}

impl MopUp {
    #[inline(always)]
    pub(super) fn applies(board: &Board) -> bool {
        board.pieces(Piece::Pawn).is_empty()
            && (board.has_bare_king(Color::White) || board.has_bare_king(Color::Black))
    }

    /// For a position in which the routine [`applies`](Self::applies), and a set of these `terms`.
    pub(super) fn new(board: &Board, terms: TermSet) -> Self {
        let strong_side =
            if board.has_bare_king(Color::White) { Color::Black } else { Color::White };
        let (knights, bishops) = (board.pieces(Piece::Knight).len(), board.pieces(Piece::Bishop));
        let has_major = !(board.pieces(Piece::Rook) | board.pieces(Piece::Queen)).is_empty();
        let [dark, light] =
            [BitBoard::DARK_SQUARES, BitBoard::LIGHT_SQUARES].map(|it| !bishops.is_disjoint(it));
        let bare_king = board.king(!strong_side);
        let to_corner = match () {
            () if has_major || dark && light || knights >= 3 => 0,
            () if knights >= 1 && dark => diagonals_to_a1_or_h8(bare_king),
            () if knights >= 1 && light => diagonals_to_a1_or_h8(bare_king.flip_file()),
            () => return Self { strong_side, terms: TermSet::NONE, centipawns: 0 },
        };
        let folded = |line: usize| line.min(7 - line);
        let centipawns = WON
            - LONE_KING[folded(bare_king.rank() as usize)][folded(bare_king.file() as usize)]
            - PER_STEP_BETWEEN_KINGS * distance(bare_king, board.king(strong_side)) as i32
            - PER_DIAGONAL_TO_CORNER * to_corner;
        Self { strong_side, terms: terms.among(Material::TERMS), centipawns }
    }
}

fn diagonals_to_a1_or_h8(square: Square) -> i32 {
    7 - (7 - square.file() as i32 - square.rank() as i32).abs()
}
