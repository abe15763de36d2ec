//! The two parts of the score that are not linear in the weights, and their derivatives.
//!
//! `score = (worth + danger(White's) - danger(Black's)) * factor(the leader's scale)`

use std::ops::{Index, IndexMut};

use super::tapered::BLENDED_CENTIPAWN as UNIT;
use crate::catalogue::Effect;
use crate::chess::Color;

/// A side's danger is 0 up to minus this many centipawns, and then grows with the square.
const DANGER_OFFSET: i64 = 100;
const DANGER_DIVISOR: i64 = 400;
/// It grows no further than this many centipawns past that point.
const LARGEST_DANGER: i64 = 1600;
/// A scale of minus this leaves nothing of the score. Near 0, a centipawn is one percent.
const DEAD_DRAW: i64 = 200;
/// A scale counts up to this, where it more than doubles the score.
const LARGEST_SCALE: i64 = 100;

/// The sum that a feature goes into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// White's worth less Black's, which is all that most sets have.
    Worth,
    /// White's attack on the black king.
    WhiteDanger,
    /// Black's attack on the white king.
    BlackDanger,
    /// What scales the score if White leads.
    WhiteScale,
    /// What scales it if Black does.
    BlackScale,
}

impl Role {
    pub(super) fn of(effect: Effect, side: Color) -> Self {
        match effect {
            Effect::Worth => Self::Worth,
            Effect::Danger => [Self::WhiteDanger, Self::BlackDanger][side as usize],
            Effect::Scale => [Self::WhiteScale, Self::BlackScale][side as usize],
        }
    }

    /// What one of `side`'s counts for in this sum.
    pub(super) fn sign(self, side: Color) -> f64 {
        if self == Self::Worth && side == Color::Black { -1.0 } else { 1.0 }
    }
}

/// A number for each [`Role`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sums([f64; 5]);

impl Index<Role> for Sums {
    type Output = f64;
    #[inline(always)]
    fn index(&self, role: Role) -> &f64 {
        &self.0[role as usize]
    }
}

impl IndexMut<Role> for Sums {
    #[inline(always)]
    fn index_mut(&mut self, role: Role) -> &mut f64 {
        &mut self.0[role as usize]
    }
}

impl Sums {
    /// From sums in centipawns: White's score, and its derivative by each of them.
    #[inline]
    pub fn score_and_slopes(&self) -> (f64, Self) {
        let [white, black] = self.dangers();
        let (lead, leader) = self.lead();
        let (scale, mut slopes) = (Role::of(Effect::Scale, leader), Self::default());
        let (factor, by_scale) = factor(self[scale]);
        slopes[Role::Worth] = factor;
        slopes[Role::WhiteDanger] = factor * white.1;
        slopes[Role::BlackDanger] = -factor * black.1;
        slopes[scale] = lead * by_scale;
        (lead * factor, slopes)
    }

    /// What each centipawn of each sum brings the side that has it, so that the terms of a
    /// breakdown add up to the score.
    pub(super) fn shares(&self) -> Self {
        let ((lead, leader), mut shares) = (self.lead(), Self::default());
        let per_centipawn =
            |gain: f64, role: Role| if self[role] == 0.0 { 0.0 } else { gain / self[role] };
        shares[Role::Worth] = 1.0;
        for role in [Role::WhiteDanger, Role::BlackDanger] {
            shares[role] = per_centipawn(danger(self[role]).0 - danger(0.0).0, role);
        }
        let scale = Role::of(Effect::Scale, leader);
        shares[scale] = per_centipawn(lead.abs() * (factor(self[scale]).0 - 1.0), scale);
        shares
    }

    #[inline]
    fn dangers(&self) -> [(f64, f64); 2] {
        [danger(self[Role::WhiteDanger]), danger(self[Role::BlackDanger])]
    }

    /// White's score before scaling, and whom it favours.
    #[inline]
    fn lead(&self) -> (f64, Color) {
        let [white, black] = self.dangers();
        let lead = self[Role::Worth] + (white.0 - black.0);
        (lead, if lead >= 0.0 { Color::White } else { Color::Black })
    }
}

/// The value and the derivative.
#[inline]
fn danger(sum: f64) -> (f64, f64) {
    parabola(sum + DANGER_OFFSET as f64, LARGEST_DANGER as f64, DANGER_DIVISOR as f64)
}

#[inline]
fn factor(scale: f64) -> (f64, f64) {
    parabola(
        scale + DEAD_DRAW as f64,
        (DEAD_DRAW + LARGEST_SCALE) as f64,
        (DEAD_DRAW * DEAD_DRAW) as f64,
    )
}

/// `x * x / divisor` and its derivative, with `x` held from 0 to `most`. It leaves 0 without a
/// kink, which a fit could get caught on.
#[inline]
fn parabola(x: f64, most: f64, divisor: f64) -> (f64, f64) {
    let held = x.clamp(0.0, most);
    (held * held / divisor, if x < most { 2.0 * held / divisor } else { 0.0 })
}

/// White's danger less Black's, in blended integers.
#[inline(always)]
pub(super) fn net_danger([white, black]: [i64; 2]) -> i64 {
    let square = |sum: i64| (sum + DANGER_OFFSET * UNIT).clamp(0, LARGEST_DANGER * UNIT).pow(2);
    (square(white) - square(black)) / (DANGER_DIVISOR * UNIT)
}

/// `lead` times the factor for `scale`, in such integers.
#[inline(always)]
pub(super) fn scaled(lead: i64, scale: i64) -> i64 {
    let whole = DEAD_DRAW * UNIT;
    let root = (scale + whole).max(0).min(whole + LARGEST_SCALE * UNIT);
    lead * root / whole * root / whole
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn the_slopes_are_the_finite_differences(sums in prop::array::uniform5(-300.0..300.0), size in 0.0..6.0) {
            let sums = Sums(sums.map(|sum: f64| sum * size));
            for (role, slope) in sums.score_and_slopes().1.0.into_iter().enumerate() {
                let moved = |step: f64| {
                    let mut moved = sums;
                    moved.0[role] += step;
                    moved.score_and_slopes().0
                };
                let difference = (moved(1e-5) - moved(-1e-5)) / 2e-5;
                prop_assert!((difference - slope).abs() < 1e-5, "{role}: {difference} {slope}");
            }
        }
    }
}
