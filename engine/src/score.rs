use std::fmt;
use std::ops::{Add, Neg, Sub};

use crate::chess::Color;

/// The most plies that a search looks ahead.
pub(crate) const MAX_PLY: usize = 128;

/// What a position is worth to one side: centipawns, or a distance to mate.
///
/// Mate in `n` plies is stored as `32000 - n`. `Display` writes pawns, as `+1.25`, or `#3`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(i32);

impl Score {
    /// Level, or drawn.
    pub const ZERO: Self = Self(0);
    pub(crate) const INFINITE: Self = Self(Self::MATE + 1);
    const MATE: i32 = 32_000;
    const LARGEST_EVALUATION: i32 = 30_000;

    /// A score that is no mate, held within ±30,000.
    #[inline(always)]
    pub fn from_centipawns(centipawns: i32) -> Self {
        Self(centipawns.clamp(-Self::LARGEST_EVALUATION, Self::LARGEST_EVALUATION))
    }

    /// The score of a side that is mated `ply` plies from now.
    #[inline(always)]
    pub fn mated_at(ply: usize) -> Self {
        Self(ply.min(1000) as i32 - Self::MATE)
    }

    /// The inverse of [`raw`](Self::raw).
    #[inline(always)]
    pub fn from_raw(raw: i16) -> Self {
        Self(raw.into())
    }

    /// The score as it is stored.
    #[inline(always)]
    pub fn raw(self) -> i16 {
        self.0 as i16
    }

    /// Whether either side mates.
    #[inline(always)]
    pub fn is_mate(self) -> bool {
        self.0.abs() > Self::LARGEST_EVALUATION
    }

    /// The moves until mate, negative for the side that is mated.
    pub fn mate_in(self) -> Option<i32> {
        self.is_mate().then(|| (Self::MATE - self.0.abs() + 1) / 2 * self.0.signum())
    }

    /// Turns a score for White into one for `side`, or back.
    #[inline(always)]
    #[must_use]
    pub fn relative_to(self, side: Color) -> Self {
        if side == Color::White { self } else { -self }
    }

    /// The same score with its mate, if any, `plies` further away.
    #[inline(always)]
    pub(crate) fn delayed(self, plies: i32) -> Self {
        if self.is_mate() { self - plies * self.0.signum() } else { self }
    }
}

impl Neg for Score {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add<i32> for Score {
    type Output = Self;
    #[inline(always)]
    fn add(self, centipawns: i32) -> Self {
        Self(self.0 + centipawns)
    }
}

impl Sub<i32> for Score {
    type Output = Self;
    #[inline(always)]
    fn sub(self, centipawns: i32) -> Self {
        Self(self.0 - centipawns)
    }
}

impl Sub for Score {
    type Output = i32;
    #[inline(always)]
    fn sub(self, other: Self) -> i32 {
        self.0 - other.0
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self.mate_in() {
            Some(moves) => format!("#{moves}"),
            None => format!("{:+.2}", f64::from(self.0) / 100.0),
        })
    }
}
