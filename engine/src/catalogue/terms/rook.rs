use super::{Army, Geometry, Tally, pieces, sliders};

/// Each rook, by the square that it stands on.
#[inline(always)]
pub(in crate::catalogue) fn square(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.by_square(own.rooks);
}

/// Each rook, by how far it sees along its rank and file.
#[inline(always)]
pub(in crate::catalogue) fn mobility(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    sliders::by_mobility(own.rooks, own, enemy, tally);
}

/// Each x-ray attack by a rook.
#[inline(always)]
pub(in crate::catalogue) fn xray(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.count(own.xrays.attacks_by_rooks);
}

/// Each rook on a file without own pawns.
#[inline(always)]
pub(in crate::catalogue) fn no_own_pawn(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.each(own.rooks - own.structure.files);
}

/// Each rook on a file without enemy pawns.
#[inline(always)]
pub(in crate::catalogue) fn no_enemy_pawn(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each(own.rooks - enemy.structure.files);
}

/// The Manhattan distance from a rook to the enemy king, once the opening is over.
#[inline(always)]
pub(in crate::catalogue) fn king_distance(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    sliders::steps_to_king(own.rooks, enemy, tally);
}

/// Each square that a rook attacks and its own side does not occupy, for each rook.
#[inline(always)]
pub(in crate::catalogue) fn moves(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.count(own.moves_of(own.rooks));
}

/// Each rook behind a passed pawn of either colour, as that pawn moves, whatever stands between.
#[inline(always)]
pub(in crate::catalogue) fn behind_passer(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    let behind = own.structure.passed.ahead(enemy.side) | enemy.structure.passed.ahead(own.side);
    tally.each(own.rooks & behind);
}

/// Safe mobility: each rook, by the squares that it attacks in the mobility area.
#[inline(always)]
pub(in crate::catalogue) fn safe_moves(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    pieces::by_safe_moves(own.rooks, own, enemy, tally);
}

/// Each rook on a file without pawns.
#[inline(always)]
pub(in crate::catalogue) fn open_file(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each(own.rooks - own.structure.files - enemy.structure.files);
}

/// Rooks want open files: each own pawn that is gone, for each rook.
#[inline(always)]
pub(in crate::catalogue) fn pawns_gone(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.count(own.rooks.len() * 8_u32.saturating_sub(own.pawns.len()));
}
