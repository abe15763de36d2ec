//! Weights as the search holds them.

use std::ops::{Add, AddAssign, Mul, Sub};

use crate::catalogue::Shares;

/// Weights are held in these parts of a centipawn, so that fractions survive until the one
/// rounding at the end.
pub(super) const UNITS_PER_CENTIPAWN: i64 = 128;

/// And in these parts once the phases are blended.
pub(super) const BLENDED_CENTIPAWN: i64 = 1 << 15;

/// An opening and an ending value in one integer, so that one addition serves both.
#[derive(Clone, Copy, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(super) struct Tapered(pub(super) i64);

impl Tapered {
    pub(super) fn new(centipawns: [f64; 2]) -> Self {
        let [opening, ending] =
            centipawns.map(|cp| (cp * UNITS_PER_CENTIPAWN as f64).round() as i64);
        Self((ending << 32) + opening)
    }

    /// The value where the ending has this `share`, in [`BLENDED_CENTIPAWN`]s.
    #[inline(always)]
    pub(super) fn blend(self, share: i64) -> i64 {
        self.blend_times(1, share)
    }

    /// The same for `count` times the value, even if that is more than a `Tapered` holds.
    #[inline(always)]
    pub(super) fn blend_times(self, count: i32, share: i64) -> i64 {
        let opening = i64::from(self.0 as i32);
        let ending = (self.0 - opening) >> 32;
        (opening * Shares::WHOLE + (ending - opening) * share) * i64::from(count)
            / (Shares::WHOLE * UNITS_PER_CENTIPAWN / BLENDED_CENTIPAWN)
    }
}

impl Add for Tapered {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl AddAssign for Tapered {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl Sub for Tapered {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Mul<i32> for Tapered {
    type Output = Self;
    #[inline(always)]
    fn mul(self, count: i32) -> Self {
        Self(self.0 * i64::from(count))
    }
}
