//! Sparse regressors, by term and by row, and their products.

use rayon::prelude::*;

use crate::math::simd::with_simd;

/// The unit of parallel work. Sums over the chunks run in order, so threads change no bit of them.
pub(super) const ROWS_PER_CHUNK: usize = 8192;

/// The logit's derivative by one column's weight, in one row.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    /// The row above the lowest byte, and the column in it.
    place: u32,
    pub(crate) value: f32,
}

impl Entry {
    pub(crate) fn new(row: usize, column: usize, value: f32) -> Self {
        debug_assert!(row < 1 << 24 && column < 1 << 8);
        Self { place: (row << 8 | column) as u32, value }
    }

    #[inline(always)]
    pub(crate) fn row(self) -> usize {
        self.place as usize >> 8
    }

    #[inline(always)]
    pub(crate) fn column(self) -> usize {
        self.place as usize & 0xff
    }
}

/// What one term counts.
#[derive(Clone, Default)]
pub(crate) struct Regressor {
    /// For each column, the indices of its opening and its ending weight among the term's own. They
    /// are the same if it is not tapered.
    pub(crate) columns: Vec<[usize; 2]>,
    /// In order of row.
    pub(crate) entries: Vec<Entry>,
}

impl Regressor {
    pub(crate) fn weights(&self) -> usize {
        self.columns.iter().flatten().max().map_or(0, |last| last + 1)
    }

    /// What `entry` adds to its row's logit under these `weights`, where the ending has this `share`.
    pub(super) fn effect(&self, entry: Entry, weights: &[f64], share: f32) -> f64 {
        f64::from(entry.value) * blend(self.columns[entry.column()].map(|it| weights[it]), share)
    }
}

#[inline(always)]
fn blend([opening, ending]: [f64; 2], share: f32) -> f64 {
    opening + (ending - opening) * f64::from(share)
}

/// Some regressors side by side, row by row.
#[derive(Default)]
pub(super) struct Design {
    /// As a regressor's, but among the weights of all.
    columns: Vec<[usize; 2]>,
    pub(super) weights: usize,
    chunks: Vec<Chunk>,
}

#[derive(Default)]
struct Chunk {
    /// Where each row's cells begin, and where the last one's end.
    starts: Vec<u32>,
    /// A column and its value.
    cells: Vec<(u32, f32)>,
}

impl Chunk {
    #[inline(always)]
    fn row(&self, row: usize) -> &[(u32, f32)] {
        &self.cells[self.starts[row] as usize..self.starts[row + 1] as usize]
    }

    fn rows(&self) -> impl Iterator<Item = &[(u32, f32)]> {
        (0..self.starts.len() - 1).map(|row| self.row(row))
    }
}

impl Design {
    /// No regressor yet.
    pub(super) fn new(rows: usize) -> Self {
        let empty = |first: usize| Chunk {
            starts: vec![0; ROWS_PER_CHUNK.min(rows - first) + 1],
            cells: Vec::new(),
        };
        Self { chunks: (0..rows).step_by(ROWS_PER_CHUNK).map(empty).collect(), ..Self::default() }
    }

    pub(super) fn extend(&mut self, regressors: &[&Regressor]) {
        let mut first_columns = Vec::new();
        for regressor in regressors {
            first_columns.push(self.columns.len());
            self.columns.extend(regressor.columns.iter().map(|it| it.map(|at| self.weights + at)));
            self.weights += regressor.weights();
        }
        self.chunks.par_iter_mut().enumerate().for_each(|(number, chunk)| {
            let first_row = number * ROWS_PER_CHUNK;
            let mut rests: Vec<&[Entry]> = (regressors.iter().map(|it| &it.entries[..]))
                .map(|all| &all[all.partition_point(|entry| entry.row() < first_row)..])
                .collect();
            let mut wider = Chunk { starts: vec![0], cells: Vec::with_capacity(chunk.cells.len()) };
            for (row, cells) in (first_row..).zip(chunk.rows()) {
                wider.cells.extend_from_slice(cells);
                for (rest, first_column) in rests.iter_mut().zip(&first_columns) {
                    while let Some(entry) = rest.first().filter(|entry| entry.row() == row) {
                        wider.cells.push(((first_column + entry.column()) as u32, entry.value));
                        *rest = &rest[1..];
                    }
                }
                wider.starts.push(wider.cells.len() as u32);
            }
            wider.cells.shrink_to_fit();
            *chunk = wider;
        });
    }

    /// `X w`, for rows in which the ending has these `shares`.
    pub(super) fn times(&self, weights: &[f64], shares: &[f32]) -> Vec<f64> {
        let by_column: Vec<[f64; 2]> =
            self.columns.iter().map(|it| it.map(|at| weights[at])).collect();
        let of_row = |(cells, &share): (&[(u32, f32)], &f32)| {
            let phases = cells.iter().fold([0.0; 2], |sums, &(column, value)| {
                let (weights, value) = (by_column[column as usize], f64::from(value));
                [sums[0] + weights[0] * value, sums[1] + weights[1] * value]
            });
            blend(phases, share)
        };
        let chunks = self.chunks.par_iter().zip(shares.par_chunks(ROWS_PER_CHUNK));
        chunks.flat_map_iter(|(chunk, shares)| chunk.rows().zip(shares).map(of_row)).collect()
    }

    /// `X' v`, with each row's `v` split between the phases.
    pub(super) fn transposed_times(&self, by_row: &[[f64; 2]]) -> Vec<f64> {
        let of_chunk = |(chunk, by_row): (&Chunk, &[[f64; 2]])| {
            let mut sums = vec![[0.0; 2]; self.columns.len()];
            for (cells, phases) in chunk.rows().zip(by_row) {
                for &(column, value) in cells {
                    let (sum, value) = (&mut sums[column as usize], f64::from(value));
                    *sum = [sum[0] + phases[0] * value, sum[1] + phases[1] * value];
                }
            }
            sums
        };
        let parts: Vec<_> =
            self.chunks.par_iter().zip(by_row.par_chunks(ROWS_PER_CHUNK)).map(of_chunk).collect();
        let mut total = vec![0.0; self.weights];
        for (sums, weights) in parts.iter().flat_map(|part| part.iter().zip(&self.columns)) {
            (0..2).for_each(|phase| total[weights[phase]] += sums[phase]);
        }
        total
    }

    /// `R' C X`: a row for each weight of `regressor`, and in it a sum for each weight of this design.
    /// Each row's `curvatures` are those of opening with opening, with ending twice, and ending with
    /// ending.
    pub(super) fn cross(&self, regressor: &Regressor, curvatures: &[[f32; 4]]) -> Vec<Vec<f64>> {
        let width = self.columns.len();
        let mut sums = vec![[0.0; 4]; regressor.columns.len() * width];
        with_simd(
            #[inline(always)]
            || {
                for &entry in &regressor.entries {
                    let (row, own) = (entry.row(), &mut sums[entry.column() * width..][..width]);
                    let factors = curvatures[row].map(|it| f64::from(it) * f64::from(entry.value));
                    for &(column, value) in
                        self.chunks[row / ROWS_PER_CHUNK].row(row % ROWS_PER_CHUNK)
                    {
                        let sum = &mut own[column as usize];
                        *sum = std::array::from_fn(|at| sum[at] + factors[at] * f64::from(value));
                    }
                }
            },
        );
        let mut products = vec![vec![0.0; self.weights]; regressor.weights()];
        for (own, sums) in regressor.columns.iter().zip(sums.chunks(width.max(1))) {
            for (other, sum) in self.columns.iter().zip(sums) {
                (0..4).for_each(|at| products[own[at / 2]][other[at % 2]] += sum[at]);
            }
        }
        products
    }
}

impl Regressor {
    /// `R' C R`, as [`Design::cross`] would give it.
    pub(super) fn square(&self, curvatures: &[[f32; 4]]) -> Vec<Vec<f64>> {
        let mut products = vec![vec![0.0; self.weights()]; self.weights()];
        for row in self.entries.chunk_by(|a, b| a.row() == b.row()) {
            let curvatures = curvatures[row[0].row()];
            for (a, b) in row.iter().flat_map(|a| row.iter().map(move |b| (a, b))) {
                let product = f64::from(a.value) * f64::from(b.value);
                let (own, other) = (self.columns[a.column()], self.columns[b.column()]);
                (0..4).for_each(|at| {
                    products[own[at / 2]][other[at % 2]] += product * f64::from(curvatures[at])
                });
            }
        }
        products
    }
}
