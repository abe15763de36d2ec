//! Products of a sparse vector with several dense ones, which lie side by side.

use super::lanes::add_scaled;

/// An entry of a sparse vector: a form's, or in half the room a row's.
pub(crate) trait Entry: Copy {
    fn place_and_value(self) -> (usize, f64);
}

impl Entry for (usize, f64) {
    #[inline(always)]
    fn place_and_value(self) -> (usize, f64) {
        self
    }
}

impl Entry for (u32, f32) {
    #[inline(always)]
    fn place_and_value(self) -> (usize, f64) {
        (self.0 as usize, self.1.into())
    }
}

/// Of `sparse` with each of `N` vectors.
#[inline(always)]
pub(crate) fn product<const N: usize>(sparse: &[impl Entry], vectors: &[[f64; N]]) -> [f64; N] {
    let mut sums = [0.0; N];
    for entry in sparse {
        let (at, value) = entry.place_and_value();
        sums = add_scaled(sums, value, &vectors[at]);
    }
    sums
}

/// Adds to each of `N` vectors its own multiple of `sparse`.
#[inline(always)]
pub(super) fn spread<const N: usize>(
    sparse: &[impl Entry],
    factors: [f64; N],
    vectors: &mut [[f64; N]],
) {
    for entry in sparse {
        let (at, value) = entry.place_and_value();
        vectors[at] = add_scaled(vectors[at], value, &factors);
    }
}
