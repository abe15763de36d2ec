//! The values that one parameter is tried at.

use crate::base::random::Stream;
use crate::math::stats::spsa::tidy;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Axis {
    pub(crate) low: f64,
    pub(crate) high: f64,
    pub(crate) is_whole: bool,
}

impl Axis {
    pub(crate) fn draw(self, stream: &mut Stream) -> f64 {
        match self.is_whole {
            true => self.low + stream.below(self.width() as usize + 1) as f64,
            false => self.rounded(self.low + self.width() * stream.fraction()),
        }
    }

    pub(crate) fn width(self) -> f64 {
        self.high - self.low
    }

    pub(super) fn holds(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// To a whole number if it must be one, and else to under a hundredth of the width.
    pub(crate) fn rounded(self, value: f64) -> f64 {
        let fine = libm::pow(10.0, libm::floor(libm::log10(self.width())) - 2.0);
        let step = if self.is_whole { 1.0 } else { fine };
        tidy((value / step).round() * step).clamp(self.low, self.high)
    }

    /// From end to end in this many `steps`, or in fewer if it has too few values.
    pub(super) fn values(self, steps: u32) -> Vec<f64> {
        let value =
            |step| self.rounded(self.low + self.width() * f64::from(step) / f64::from(steps));
        let mut values: Vec<f64> = (1..steps).map(value).chain([self.high]).collect();
        values.insert(0, self.low);
        values.dedup();
        values
    }

    /// The highest degree of a polynomial that its values can tell from lower ones.
    pub(super) fn degree(self) -> usize {
        if self.is_whole { self.width() as usize } else { usize::MAX }
    }

    /// From -1 at its low end to 1 at its high one.
    pub(super) fn coded(self, value: f64) -> f64 {
        2.0 * (value - self.low) / self.width() - 1.0
    }

    pub(super) fn decoded(self, coded: f64) -> f64 {
        self.low + (coded + 1.0) * self.width() / 2.0
    }
}
