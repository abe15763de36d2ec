use super::{Army, Geometry, Tally, WIDE_CENTRE, pieces, ranks};
use crate::chess::Color;
use crate::chess::Placement;

/// More than one case of a hanging, pinned or trapped piece or pawn: a move can answer only one.
#[inline(always)]
pub(in crate::catalogue) fn trouble(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.once_if(own.threatened > 1);
}

/// Each piece, pawn and king, by the square that it stands on.
#[inline(always)]
pub(in crate::catalogue) fn square(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.by_square(own.occupied);
}

/// The side that leads in material wants pieces off: it counts each that the enemy lacks of seven.
#[inline(always)]
pub(in crate::catalogue) fn exchange(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    let lead = own.board.material_lead();
    let leads = if own.side == Color::White { lead > 0 } else { lead < 0 };
    tally.count(u32::from(leads) * 7_u32.saturating_sub(enemy.pieces().len()));
}

/// It is this side's turn.
#[inline(always)]
pub(in crate::catalogue) fn tempo(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.once_if(own.board.side_to_move() == own.side);
}

/// Pieces need room: each square behind an own pawn on files c to f and ranks 2 to 4 that the enemy
/// does not attack, for each own piece past the third.
#[inline(always)]
pub(in crate::catalogue) fn space(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    let middle = WIDE_CENTRE.files() & ranks(own.side, 2, 4);
    let room = (middle & own.structure.behind) - own.pawns - enemy.attacks.all;
    tally.count(room.len() * own.pieces().len().min(7).saturating_sub(3));
}

/// Each piece that is pinned to its king.
#[inline(always)]
pub(in crate::catalogue) fn pinned(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each(own.pieces() & pieces::screens_of_king(enemy, own));
}

/// Each square that the enemy attacks but cannot use, because this side does too and the enemy does
/// not strongly protect it.
#[inline(always)]
pub(in crate::catalogue) fn contested(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each((own.attacks.all & enemy.attacks.all) - enemy.strongly_protected(own));
}

/// Each piece that could give a discovered check.
#[inline(always)]
pub(in crate::catalogue) fn discoverers(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each(own.pieces() & pieces::screens_of_king(own, enemy));
}

/// Each piece that nothing defends, by kind.
#[inline(always)]
pub(in crate::catalogue) fn loose(own: &Army, _: &Army, tally: &mut impl Tally) {
    tally.each_of(
        [own.knights, own.bishops, own.rooks, own.queens].map(|kind| kind - own.attacks.all),
    );
}

/// Each square in the enemy's half that is attacked and not defended.
#[inline(always)]
pub(in crate::catalogue) fn entry_squares(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each((own.attacks.all - enemy.attacks.all) & ranks(own.side, 5, 8));
}

/// Each square in the enemy's half that is attacked twice, and defended at most once and by no
/// pawn.
#[inline(always)]
pub(in crate::catalogue) fn far_control(own: &Army, enemy: &Army, tally: &mut impl Tally) {
    tally.each(
        (own.attacks.twice - enemy.attacks.twice - enemy.attacks.pawns) & ranks(own.side, 5, 8),
    );
}
