//! The Cholesky factor of a dense matrix.

use rayon::prelude::*;

use super::lanes::{ROWS, add_dots, padded, subtract_rows};
use super::{LANES, dot, in_lanes};
use crate::math::simd::vectorised;

/// Threads share out this many rows of a matrix that is being factored.
const PANEL: usize = 8 * LANES;

/// The lower triangular `L` with `A = L L'`.
#[derive(Default)]
pub(crate) struct Cholesky {
    /// Without the diagonal.
    rows: Vec<Vec<f64>>,
    /// One over each diagonal entry, or 0 for a dependent row.
    scales: Vec<f64>,
}

impl Cholesky {
    /// From the rows of `A`, each up to its diagonal.
    pub(super) fn of(mut rows: Vec<Vec<f64>>, least_pivot: &dyn Fn(usize) -> f64) -> Self {
        let mut factor = Self::default();
        for panel in rows.chunks_mut(PANEL) {
            let solve = |block: &[Vec<f64>]| {
                let mut solved = Vec::new();
                factor.catch_up(block, &mut solved);
                solved
            };
            let begun: Vec<_> = match factor.rows.len() {
                0 => panel.chunks(LANES).map(solve).collect(),
                _ => panel.par_chunks(LANES).map(solve).collect(),
            };
            for (block, mut solved) in panel.chunks_mut(LANES).zip(begun) {
                factor.catch_up(block, &mut solved);
                factor.push_block(block, &solved, least_pivot);
            }
        }
        factor
    }

    /// Makes `solved` be `L⁻¹` times each row of a `block`, as far as `L` goes by now.
    fn catch_up(&self, block: &[Vec<f64>], solved: &mut Vec<[f64; LANES]>) {
        let first = solved.len();
        solved.resize(self.rows.len(), [0.0; LANES]);
        for (lane, row) in block.iter().enumerate() {
            solved.iter_mut().zip(row).skip(first).for_each(|(lanes, &entry)| lanes[lane] = entry);
        }
        self.forward(solved, first);
    }

    fn push_block(
        &mut self,
        block: &mut [Vec<f64>],
        solved: &[[f64; LANES]],
        least_pivot: &dyn Fn(usize) -> f64,
    ) {
        let done = self.rows.len();
        for (lane, mut row) in block.iter_mut().map(std::mem::take).enumerate() {
            row.iter_mut().zip(solved).for_each(|(entry, lanes)| *entry = lanes[lane]);
            let [products] = vectorised!(add_dots([[0.0; LANES]], [&row], solved, 0));
            let rest = |sum: f64, a: &[f64], b: &[f64]| {
                a[done..].iter().zip(&b[done..]).fold(sum, |sum, (a, b)| sum + a * b)
            };
            for (at, product) in (done..done + lane).zip(products) {
                row[at] = (row[at] - rest(product, &self.rows[at], &row)) * self.scales[at];
            }
            let diagonal = row.pop().unwrap_or_default();
            let pivot = diagonal - rest(products[lane], &row, &row);
            self.scales.push(scale_of(pivot, diagonal, least_pivot(done + lane)));
            self.rows.push(row);
        }
    }

    pub(crate) fn size(&self) -> usize {
        self.rows.len()
    }

    /// The `x` with `A x = b`, and with 0 for each dependent row.
    pub(crate) fn solve(&self, b: &[f64]) -> Vec<f64> {
        let mut x: Vec<[f64; 1]> = b.iter().map(|&entry| [entry]).collect();
        self.solve_each(&mut x);
        x.into_flattened()
    }

    /// `L x`, which has the covariance `A` if `x` is white noise.
    pub(crate) fn times(&self, x: &[f64]) -> Vec<f64> {
        let rows = self.rows.iter().zip(&self.scales).zip(x);
        rows.map(|((row, &scale), own)| dot(row, x) + if scale > 0.0 { own / scale } else { 0.0 })
            .collect()
    }

    /// Makes `A` one larger. `row` is its new last row.
    pub(crate) fn push(&mut self, mut row: Vec<f64>) {
        let diagonal = row.pop().unwrap_or_default();
        self.continue_forward(&mut row, 0);
        let pivot = diagonal - dot(&row, &row);
        self.scales.push(scale_of(pivot, diagonal, 0.0));
        self.rows.push(row);
    }

    /// Turns `b` into `L⁻¹ b`, where that has been done for its entries before `first`.
    pub(crate) fn continue_forward(&self, b: &mut [f64], first: usize) {
        for at in first..b.len() {
            b[at] = (b[at] - dot(&self.rows[at], b)) * self.scales[at];
        }
    }

    /// The `x` with `L' x = b`.
    pub(crate) fn solve_upper(&self, b: &[f64]) -> Vec<f64> {
        let mut x: Vec<[f64; 1]> = b.iter().map(|&entry| [entry]).collect();
        self.backward(&mut x);
        x.into_flattened()
    }

    /// The rows and columns of `A` from `first` on, with the earlier ones projected out: their Schur
    /// complement.
    pub(crate) fn complement_from(&self, first: usize) -> Vec<Vec<f64>> {
        let with_diagonal = |(row, &scale): (&Vec<f64>, &f64)| {
            [&row[first..], &[if scale > 0.0 { 1.0 / scale } else { 0.0 }]].concat()
        };
        let rows: Vec<Vec<f64>> =
            self.rows.iter().zip(&self.scales).skip(first).map(with_diagonal).collect();
        rows.iter().map(|own| rows.iter().map(|other| dot(own, other)).collect()).collect()
    }

    /// Solves for `N` right-hand sides in place.
    pub(crate) fn solve_each<const N: usize>(&self, vectors: &mut [[f64; N]]) {
        self.forward(vectors, 0);
        self.backward(vectors);
    }

    /// `x' A⁻¹ x` for each of some sparse vectors.
    pub(crate) fn inverse_quadratics(&self, vectors: &[&[(usize, f64)]]) -> Vec<f64> {
        let of_block = |block: &[&[(usize, f64)]]| {
            let mut solved = in_lanes(block, self.rows.len());
            self.forward(&mut solved, 0);
            let square = |sums: [f64; LANES], it: &[f64; LANES]| {
                std::array::from_fn(|lane| sums[lane] + it[lane] * it[lane])
            };
            solved.iter().fold([0.0; LANES], square).into_iter().take(block.len())
        };
        vectors.par_chunks(LANES).flat_map_iter(of_block).collect()
    }

    /// For each dependent row, a vector that `A` takes to zero and that has 1 in that row.
    pub(crate) fn null_vectors(&self) -> impl Iterator<Item = Vec<f64>> {
        (0..self.rows.len()).filter(|&row| self.scales[row] == 0.0).map(|row| {
            let mut vector: Vec<[f64; 1]> = self.rows[row].iter().map(|entry| [-entry]).collect();
            self.backward(&mut vector);
            vector.push([1.0]);
            vector.into_flattened()
        })
    }

    /// As [`continue_forward`](Self::continue_forward), for `N` vectors.
    fn forward<const N: usize>(&self, vectors: &mut [[f64; N]], first: usize) {
        let zeros = vectors.iter().position(|lanes| *lanes != [0.0; N]).unwrap_or(vectors.len());
        let first = first.max(zeros);
        let blocks = (first..).step_by(ROWS).zip(self.rows[first..vectors.len()].chunks(ROWS));
        vectorised!(for (start, rows) in blocks {
            let shared = add_dots([[0.0; N]; ROWS], padded(rows), &vectors[..start], zeros);
            for (at, (row, known)) in (start..).zip(rows.iter().zip(shared)) {
                let [known] = add_dots([known], [row], &vectors[..at], start);
                for lane in 0..N {
                    vectors[at][lane] = (vectors[at][lane] - known[lane]) * self.scales[at];
                }
            }
        });
    }

    fn backward<const N: usize>(&self, vectors: &mut [[f64; N]]) {
        let blocks = self.rows[..vectors.len()].chunks(ROWS).enumerate().rev();
        vectorised!(for (block, rows) in blocks {
            let (before, own) = vectors.split_at_mut(block * ROWS);
            let mut solved = [[0.0; N]; ROWS];
            for (at, row) in rows.iter().enumerate().rev() {
                solved[at] = own[at].map(|entry| entry * self.scales[before.len() + at]);
                own[at] = solved[at];
                subtract_rows(&mut own[..at], [&row[before.len()..]], [solved[at]]);
            }
            subtract_rows(before, padded(rows), solved);
        });
    }
}

/// A row is dependent if its pivot is no more than the `least`, or than its diagonal's rounding error.
fn scale_of(pivot: f64, diagonal: f64, least: f64) -> f64 {
    if pivot > least.max(diagonal * 1e-14) { 1.0 / pivot.sqrt() } else { 0.0 }
}
