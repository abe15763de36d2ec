//! A sum of outer products `Σ v v'` that is kept as its sparse rows `v`, for matrices too large to add up.

use rayon::prelude::*;

use super::LANES;
use super::lanes::add_scaled;
use super::sparse::{product, spread};
use crate::base::random::Stream;
use crate::math::simd::vectorised;

/// A product is worked out in at most this many parts, which then add up in order.
const MOST_PARTS: usize = 16;
/// A part has this many entries for each of the product's, so that adding the parts costs little.
const LEAST_ENTRIES: usize = 24;

/// Some of the rows.
#[derive(Default)]
pub(crate) struct Slab {
    entries: Vec<(u32, f32)>,
    lengths: Vec<u32>,
}

impl Slab {
    /// Entries with the same index add up.
    pub(crate) fn push(&mut self, row: &mut [(usize, f64)]) {
        let before = self.entries.len();
        row.sort_unstable_by_key(|entry| entry.0);
        let sum = |same: &[(usize, f64)]| same.iter().map(|it| it.1).sum::<f64>() as f32;
        let sums = row.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0 as u32, sum(same)));
        self.entries.extend(sums.filter(|entry| entry.1 != 0.0));
        self.lengths.push((self.entries.len() - before) as u32);
    }

    #[inline(always)]
    fn rows(&self) -> impl Iterator<Item = &[(u32, f32)]> {
        let mut rest = &self.entries[..];
        self.lengths.iter().filter_map(move |&length| rest.split_off(..length as usize))
    }
}

pub(crate) struct OuterRows {
    slabs: Vec<Slab>,
    diagonal: Vec<f64>,
}

impl OuterRows {
    pub(crate) fn new(size: usize, mut slabs: Vec<Slab>) -> Self {
        let mut diagonal = vec![0.0; size];
        for slab in &mut slabs {
            slab.entries.shrink_to_fit();
            slab.entries
                .iter()
                .for_each(|&(at, it)| diagonal[at as usize] += f64::from(it).powi(2));
        }
        Self { slabs, diagonal }
    }

    pub(crate) fn diagonal(&self) -> &[f64] {
        &self.diagonal
    }

    /// `A x` for each of `N` vectors.
    pub(crate) fn times<const N: usize>(&self, vectors: &[[f64; N]]) -> Vec<[f64; N]> {
        self.sum(|_, slab, sums| {
            vectorised!(for row in slab.rows() {
                spread(row, product(row, vectors), sums);
            })
        })
    }

    /// `x' A x` for each of `N` vectors.
    pub(crate) fn quadratic<const N: usize>(&self, vectors: &[[f64; N]]) -> [f64; N] {
        super::conjugate_gradients::dots(vectors, &self.times(vectors))
    }

    /// Random vectors whose covariance is this matrix. Each `number` gives others.
    pub(crate) fn draw(&self, number: u64) -> Vec<[f64; LANES]> {
        self.sum(|place, slab, sums| {
            let mut stream = Stream::new(number, "rows", place as u64);
            slab.rows().for_each(|row| spread(row, signs(&mut stream), sums));
        })
    }

    /// Of what `add` adds for each slab, which it gets after its place.
    fn sum<const N: usize>(
        &self,
        add: impl Fn(usize, &Slab, &mut [[f64; N]]) + Sync,
    ) -> Vec<[f64; N]> {
        let (size, slabs) = (self.diagonal.len(), &self.slabs);
        let entries: usize = slabs.iter().map(|slab| slab.entries.len()).sum();
        let count = (entries / (LEAST_ENTRIES * size)).clamp(1, MOST_PARTS);
        let part = |first: usize| {
            let mut sums = vec![[0.0; N]; size];
            (first..slabs.len()).step_by(count).for_each(|at| add(at, &slabs[at], &mut sums));
            sums
        };
        let parts: Vec<_> = (0..count).into_par_iter().map(part).collect();
        let join = |mut sums: Vec<[f64; N]>, part: Vec<[f64; N]>| {
            sums.iter_mut().zip(&part).for_each(|(sum, part)| *sum = add_scaled(*sum, 1.0, part));
            sums
        };
        parts.into_iter().reduce(join).unwrap_or_default()
    }
}

/// Each is 1 or -1.
pub(super) fn signs(stream: &mut Stream) -> [f64; LANES] {
    let bits = stream.below(1 << LANES);
    std::array::from_fn(|lane| (bits >> lane & 1) as f64 * 2.0 - 1.0)
}
