//! What the terms of several kinds of piece have in common.

use cozy_chess::{get_between_rays, get_bishop_rays, get_rook_rays};

use super::{Army, Geometry, Tally, ranks};
use crate::chess::{BitBoard, Square};

/// Reports each of `pieces` by the squares that it attacks in the *mobility area*: those that no
/// enemy pawn attacks, and that hold neither its king nor an own pawn that is blocked or on rank 2
/// or 3.
#[inline(always)]
pub(super) fn by_safe_moves(pieces: BitBoard, own: &Army, enemy: &Army, tally: &mut impl Tally) {
    let in_the_way =
        own.pawns & ((own.occupied | enemy.occupied).forward(enemy.side) | ranks(own.side, 2, 3));
    let mobility_area = !(enemy.attacks.pawns | in_the_way | own.king.bitboard());
    for piece in pieces.squares() {
        tally.add((own.attacks.from[piece] & mobility_area).len() as usize, 1);
    }
}

/// An *outpost* is a square on ranks 4 to 6 that an own pawn defends and no enemy pawn can attack
/// by advancing.
#[inline(always)]
pub(super) fn outposts(own: &Army, enemy: &Army) -> BitBoard {
    (ranks(own.side, 4, 6) & own.attacks.pawns) - enemy.structure.attack_span
}

/// The pieces that alone stand between `target` and one of the `diagonal` or `straight` sliders.
#[inline(always)]
pub(super) fn screens(
    target: Square,
    diagonal: BitBoard,
    straight: BitBoard,
    occupied: BitBoard,
) -> BitBoard {
    let mut screens = BitBoard::EMPTY;
    for slider in (get_bishop_rays(target) & diagonal | get_rook_rays(target) & straight).squares()
    {
        let between = get_between_rays(slider, target) & occupied;
        screens |= if between.len() == 1 { between } else { BitBoard::EMPTY };
    }
    screens
}
