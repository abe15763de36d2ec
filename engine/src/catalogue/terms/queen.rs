use super::{Army, Geometry, Tally, pieces, sliders};

/// Each queen, by the square that it stands on.
#[inline(always)]
pub(in crate::catalogue) fn square(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.by_square(own.queens);
}

/// The Manhattan distance from a queen to the enemy king, once the opening is over.
#[inline(always)]
pub(in crate::catalogue) fn king_distance(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    sliders::steps_to_king(own.queens, enemy, tally);
}

/// Each square that a queen attacks and its own side does not occupy, for each queen.
#[inline(always)]
pub(in crate::catalogue) fn moves(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.count(own.moves_of(own.queens));
}

/// Safe mobility: each queen, by the squares that it attacks in the mobility area.
#[inline(always)]
pub(in crate::catalogue) fn safe_moves(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    pieces::by_safe_moves(own.queens, own, enemy, tally);
}

/// Each piece or pawn that alone stands between a queen and an enemy bishop or rook: a pin, or a
/// discovered attack to come.
#[inline(always)]
pub(in crate::catalogue) fn screened(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    for queen in own.queens.squares() {
        tally.each(pieces::screens(
            queen,
            enemy.bishops,
            enemy.rooks,
            own.occupied | enemy.occupied,
        ));
    }
}

/// A queen's worth depends on the enemy's pawns and lesser pieces.
#[inline(always)]
pub(in crate::catalogue) fn against(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    pieces::times_kinds(own.queens, enemy, 4, tally);
}

/// Each queen, by square on a board flipped so that the enemy king is on files e to h.
#[inline(always)]
pub(in crate::catalogue) fn square_by_enemy_king(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    pieces::by_square_for(enemy.king, own.queens, tally);
}
