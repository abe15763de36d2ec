//! Sums of outer products of sparse vectors: most of a fit's arithmetic.

use rayon::prelude::*;

use crate::math::simd::with_simd;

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

    fn iter(&self) -> impl Iterator<Item = &[Entry]> {
        self.ends
            .iter()
            .scan(0, |start, &end| Some(&self.entries[std::mem::replace(start, end)..end]))
    }
}

/// The products of one column's two values with another's.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Block(pub(super) [f64; 4]);

/// The lower triangle of the sum, by column.
pub(super) struct OuterSum(pub(super) Vec<Vec<Block>>);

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
        bands.into_par_iter().for_each(|(start, band)| {
            with_simd(
                #[inline(always)]
                || add_to_band(band, start, batch),
            )
        });
    }
}

/// `band` is the rows of the sum from `start` on.
#[inline(always)]
fn add_to_band(band: &mut [Vec<Block>], start: usize, batch: &[Vectors]) {
    for vectors in batch {
        for vector in vectors.iter() {
            let first =
                if start == 0 { 0 } else { vector.partition_point(|entry| entry.0 < start) };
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

/// The first row of each thread's band, so that each has about the same work.
fn band_starts(columns: usize, batch: &[Vectors]) -> Vec<usize> {
    let mut work = vec![0; columns];
    for vector in batch.iter().flat_map(Vectors::iter).take(256) {
        vector.iter().zip(4..).for_each(|(entry, cost)| work[entry.0] += cost);
    }
    let (total, threads) = (work.iter().sum::<usize>().max(1), rayon::current_num_threads());
    let (mut starts, mut done) = (vec![0], 0);
    for (column, cost) in work.into_iter().enumerate() {
        if done * threads >= total * starts.len() && done < total {
            starts.push(column);
        }
        done += cost;
    }
    starts
}
