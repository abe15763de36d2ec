//! What the terms of several kinds of piece have in common.

use cozy_chess::{get_between_rays, get_bishop_rays, get_rook_rays};

use super::{Army, Geometry, QUEENSIDE, Tally, files_at, ranks};
use crate::chess::{BitBoard, Rank, Square};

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

/// The empty outposts among the `attacked` squares.
#[inline(always)]
pub(super) fn outposts_in_reach(attacked: BitBoard, own: &Army, enemy: &Army) -> BitBoard {
    (attacked - own.occupied - enemy.occupied) & outposts(own, enemy)
}

/// Those of `pieces` that have a pawn of either colour directly in front of them.
#[inline(always)]
pub(super) fn behind_pawns(pieces: BitBoard, own: &Army, enemy: &Army) -> BitBoard {
    pieces & (own.pawns | enemy.pawns).forward(enemy.side)
}

/// The pawns that an own pawn defends or stands beside.
#[inline(always)]
pub(super) fn linked_pawns(own: &Army) -> BitBoard {
    own.pawns & (own.pawns | own.pawns.forward(own.side)).beside()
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

/// Reports each of `pieces` by its square on a board that is flipped so that `king` is on files e to h.
#[inline(always)]
pub(super) fn by_square_for(king: Square, pieces: BitBoard, tally: &mut impl Tally) {
    let flip = if QUEENSIDE.has(king) { 7 } else { 0 };
    for piece in pieces.squares() {
        tally.on_square(Square::index(piece as usize ^ flip));
    }
}

/// Reports each of `pieces` by its *offset* from `king`: its square on a board that is moved so that
/// the king is on the a-file and this `rank`. Files count to either side, and ranks stop at the edge.
#[inline(always)]
pub(super) fn by_offset(pieces: BitBoard, king: Square, rank: Rank, tally: &mut impl Tally) {
    let side = tally.side();
    let shift = rank as i32 - king.rank().relative_to(side) as i32;
    for piece in pieces.squares() {
        let rank = (piece.rank().relative_to(side) as i32 + shift).clamp(0, 7) as usize;
        tally.add(8 * rank + (piece.file() as usize).abs_diff(king.file() as usize), 1);
    }
}

/// Reports `pieces` times the number that an `army` has of each of its first `kinds`, from the pawn up.
#[inline(always)]
pub(super) fn times_kinds(pieces: BitBoard, army: &Army, kinds: usize, tally: &mut impl Tally) {
    let all = [army.pawns, army.knights, army.bishops, army.rooks, army.queens];
    for (slot, kind) in all.into_iter().enumerate().take(kinds) {
        tally.add(slot, pieces.len() * kind.len());
    }
}

/// How many files apart the outer two of `pawns` are, or 0 without any.
#[inline(always)]
pub(super) fn file_span(pawns: BitBoard) -> usize {
    let files = pawns.files().0 as u8;
    7_u32.saturating_sub(files.leading_zeros() + files.trailing_zeros()) as usize
}

/// The three files at an `army`'s king, within its first five ranks.
#[inline(always)]
pub(super) fn flank(army: &Army) -> BitBoard {
    files_at(army.king) & ranks(army.side, 1, 5)
}

/// The pieces and pawns that alone stand between the `enemy` king and a slider of `own`.
#[inline(always)]
pub(super) fn screens_of_king(own: &Army, enemy: &Army) -> BitBoard {
    let [diagonal, straight] = [own.bishops | own.queens, own.rooks | own.queens];
    screens(enemy.king, diagonal, straight, own.occupied | enemy.occupied)
}
