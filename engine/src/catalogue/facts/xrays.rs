use cozy_chess::{get_between_rays, get_bishop_moves, get_rook_moves};

use super::{Attacks, BySquare};
use crate::board::Board;
use crate::chess::geometry::Geometry;
use crate::chess::{BitBoard, Color, Piece, Square};

/// What one side's bishops and rooks see through the first piece on a ray, unless that is a pawn.
///
/// An *x-ray attack* is such a ray whose second piece is an enemy rook, queen or king, or an
/// undefended enemy knight or bishop.
#[derive(Clone, Default)]
pub(in crate::catalogue) struct Xrays {
    /// For each slider, the squares past the first piece, up to and including the second.
    pub(in crate::catalogue) beyond: BySquare,
    pub(in crate::catalogue) attacks_by_bishops: u32,
    pub(in crate::catalogue) attacks_by_rooks: u32,
    /// The first pieces, of either colour, on the rays of its x-ray attacks.
    pub(in crate::catalogue) screens: BitBoard,
}

impl Xrays {
    #[inline(always)]
    pub(super) fn gather(&mut self, board: &Board, side: Color, attacks: [&Attacks; 2]) {
        let defended_minors = (board.pieces(Piece::Knight) | board.pieces(Piece::Bishop))
            & attacks[!side as usize].all;
        let scene = Scene {
            occupied: board.occupied(),
            transparent: !board.pieces(Piece::Pawn),
            targets: board.colors(!side) - board.pieces(Piece::Pawn) - defended_minors,
            direct: &attacks[side as usize].from,
        };
        let pieces = |kind| board.colored_pieces(side, kind);
        self.screens = BitBoard::EMPTY;
        self.attacks_by_bishops = self.add(&scene, pieces(Piece::Bishop), get_bishop_moves);
        self.attacks_by_rooks = self.add(&scene, pieces(Piece::Rook), get_rook_moves);
    }

    #[inline(always)]
    fn add(
        &mut self,
        scene: &Scene<'_>,
        sliders: BitBoard,
        rays: impl Fn(Square, BitBoard) -> BitBoard,
    ) -> u32 {
        let mut attacks = 0;
        for slider in sliders.squares() {
            let direct = scene.direct[slider];
            let beyond = rays(slider, scene.occupied - (direct & scene.transparent)) - direct;
            self.beyond[slider] = beyond;
            for target in (beyond & scene.targets).squares() {
                self.screens |= get_between_rays(slider, target) & scene.occupied;
                attacks += 1;
            }
        }
        attacks
    }
}

struct Scene<'a> {
    occupied: BitBoard,
    transparent: BitBoard,
    targets: BitBoard,
    direct: &'a BySquare,
}
