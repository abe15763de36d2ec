//! Random choices that never change: ChaCha's raw stream under our own samplers, since the `rand`
//! crate's samplers change between its versions.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

pub(crate) struct Stream(ChaCha8Rng);

impl Stream {
    /// Streams that differ in `seed`, `purpose` or `number` are independent.
    pub(crate) fn new(seed: u64, purpose: &str, number: u64) -> Self {
        let key =
            blake3::Hasher::new().update(&seed.to_le_bytes()).update(purpose.as_bytes()).finalize();
        let mut generator = ChaCha8Rng::from_seed(key.into());
        generator.set_stream(number);
        Self(generator)
    }

    /// A number from 0 up to but not including `bound`. The bias is under `bound / 2^64`.
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    /// A number from 0 up to but not including 1.
    pub(crate) fn fraction(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// A number from the standard normal distribution, by Box and Muller's method.
    pub(crate) fn normal(&mut self) -> f64 {
        let radius = (-2.0 * libm::log(1.0 - self.fraction())).sqrt();
        radius * libm::cos(std::f64::consts::TAU * self.fraction())
    }

    pub(crate) fn choose<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).copied()
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every stored run depends on these.
    #[test]
    fn the_samplers_are_pinned() {
        let mut stream = Stream::new(1, "test", 2);
        let mut items = [0, 1, 2, 3, 4, 5];
        stream.shuffle(&mut items);
        assert_eq!(
            (items, stream.below(1000), stream.fraction()),
            ([1, 5, 2, 0, 3, 4], 147, 0.688_967_942_074_635_6)
        );
    }
}
