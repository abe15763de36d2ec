//! GNU Chess's count of the threats against a side, for `men.trouble` and `trouble_extension`.

use super::Army;
use crate::chess::BitBoard;
use crate::chess::geometry::Geometry;

/// Hanging plus pinned plus trapped pieces. One piece may count under each.
///
/// - *Hanging*: a pawn or piece that is attacked, and is undefended or attacked by something
///   cheaper.
/// - *Pinned*: a piece that is the first piece on the ray of an enemy x-ray attack.
/// - *Trapped*: a hanging piece that attacks no square to flee to. It can flee to a square that the
///   enemy does not attack, or take an enemy piece that is not cheaper.
#[inline(always)]
pub(super) fn count(own: &Army, enemy: &Army) -> u32 {
    let by_minors_or_less = enemy.attacks.pawns | enemy.attacks.knights | enemy.attacks.bishops;
    let attacked_by_cheaper = own.pieces() & enemy.attacks.pawns
        | (own.rooks | own.queens) & by_minors_or_less
        | own.queens & enemy.attacks.rooks;
    let loose = (own.pawns | own.pieces()) & (enemy.attacks.all - own.attacks.all);
    let hung = attacked_by_cheaper | loose;
    let pinned = own.pieces() & enemy.xrays.screens;

    let mut trapped = 0;
    for piece in (hung - own.pawns).squares() {
        let only_if =
            |kinds: BitBoard, pieces| if kinds.has(piece) { pieces } else { BitBoard::EMPTY };
        let cheaper = enemy.pawns
            | only_if(own.rooks | own.queens, enemy.knights | enemy.bishops)
            | only_if(own.queens, enemy.rooks);
        let ways_out = (!enemy.attacks.all - own.occupied) | (enemy.occupied - cheaper);
        trapped += u32::from(own.attacks.from[piece].is_disjoint(ways_out));
    }
    hung.len() + pinned.len() + trapped
}
