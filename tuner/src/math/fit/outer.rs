//! Sums of outer products of sparse vectors: most of a fit's arithmetic.

use rayon::prelude::*;

use crate::math::matrix::{Slab, Symmetric};
use crate::math::simd::vectorised;

/// A band of the sum is worked on while it is in the CPU's own cache.
const BAND_BYTES: usize = 600 << 10;
/// But each band goes through all the vectors.
const MOST_BANDS: usize = 32;

/// The parameters of each column's two weights.
type Parameters<'a> = &'a [[Option<usize>; 2]];

/// A column, with a value for its opening weight and one for its ending weight.
pub(super) type Entry = (usize, [f64; 2]);

/// Sparse vectors, each in order of column.
#[derive(Default)]
pub(super) struct Vectors {
    pub(super) entries: Vec<Entry>,
    ends: Vec<usize>,
}

impl Vectors {
    pub(super) fn with_capacity(entries: usize) -> Self {
        Self { entries: Vec::with_capacity(entries), ends: Vec::new() }
    }

    /// Makes one vector of the entries since the last.
    pub(super) fn end_vector(&mut self) {
        self.ends.push(self.entries.len());
    }

    pub(super) fn into_slab(self, parameters: Parameters<'_>) -> Slab {
        let (mut slab, mut row) = (Slab::default(), Vec::new());
        for vector in self.iter() {
            row.clear();
            for &(column, values) in vector {
                let own = parameters[column].into_iter().zip(values);
                row.extend(own.filter_map(|(parameter, value)| Some((parameter?, value))));
            }
            slab.push(&mut row);
        }
        slab
    }

    fn iter(&self) -> impl Iterator<Item = &[Entry]> {
        self.ends
            .iter()
            .scan(0, |start, &end| Some(&self.entries[std::mem::replace(start, end)..end]))
    }
}

/// The products of one column's two values with another's.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Block([f64; 4]);

/// The lower triangle of the sum, by column.
pub(super) struct OuterSum(Vec<Vec<Block>>);

impl OuterSum {
    pub(super) fn zeros(columns: usize) -> Self {
        Self((1..=columns).map(|length| vec![Block::default(); length]).collect())
    }

    /// Threads share out the rows of the sum, not the vectors. So each cell adds up in one order,
    /// and there is one copy of the sum however many threads there are.
    pub(super) fn add(&mut self, batch: &[Vectors]) {
        let mut rest = &mut self.0[..];
        let mut bands = Vec::new();
        for start in band_starts(rest.len(), batch).into_iter().rev() {
            let band;
            (rest, band) = rest.split_at_mut(start);
            bands.push((start, band));
        }
        bands
            .into_par_iter()
            .for_each(|(start, band)| vectorised!(add_to_band(band, start, batch)));
    }

    /// The same sum by parameter, of which there are `size`.
    pub(super) fn into_matrix(self, parameters: Parameters<'_>, size: usize) -> Symmetric {
        let mut matrix = Symmetric::zeros(size);
        for (row, blocks) in self.0.into_iter().enumerate() {
            for (column, Block(products)) in blocks.into_iter().enumerate() {
                for (at, product) in products.into_iter().enumerate() {
                    let pair = parameters[row][at / 2].zip(parameters[column][at % 2]);
                    let Some((first, second)) = pair else { continue };
                    // A block off the diagonal stands for its mirror image too.
                    let copies = if row == column { 1.0 } else { 2.0 };
                    matrix.add(
                        first,
                        second,
                        product * copies * if first == second { 1.0 } else { 0.5 },
                    );
                }
            }
        }
        matrix
    }
}

/// `band` is the rows of the sum from `start` on.
#[inline(always)]
fn add_to_band(band: &mut [Vec<Block>], start: usize, batch: &[Vectors]) {
    for vectors in batch {
        for vector in vectors.iter() {
            let first = vector.iter().filter(|entry| entry.0 < start).count();
            for (at, &(column, a)) in vector.iter().enumerate().skip(first) {
                let Some(row) = band.get_mut(column - start).map(Vec::as_mut_slice) else { break };
                let a = [a[0], a[0], a[1], a[1]];
                for &(other, b) in &vector[..=at] {
                    let (Block(sums), b) = (&mut row[other], [b[0], b[1], b[0], b[1]]);
                    *sums = [
                        sums[0] + a[0] * b[0],
                        sums[1] + a[1] * b[1],
                        sums[2] + a[2] * b[2],
                        sums[3] + a[3] * b[3],
                    ];
                }
            }
        }
    }
}

/// The first row of each band, so that each has about the same work.
fn band_starts(columns: usize, batch: &[Vectors]) -> Vec<usize> {
    let mut work = vec![0; columns];
    for vector in batch.iter().flat_map(Vectors::iter).take(256) {
        vector.iter().zip(4..).for_each(|(entry, cost)| work[entry.0] += cost);
    }
    let (total, bytes) =
        (work.iter().sum::<usize>().max(1), columns.pow(2) * size_of::<Block>() / 2);
    let bands =
        (bytes / BAND_BYTES).clamp(1, MOST_BANDS).next_multiple_of(rayon::current_num_threads());
    let (mut starts, mut done) = (vec![0], 0);
    for (column, cost) in work.into_iter().enumerate() {
        if done * bands >= total * starts.len() && done < total {
            starts.push(column);
        }
        done += cost;
    }
    starts
}
