//! Symmetric matrices, and two ways to solve with them: Cholesky's factor, and conjugate gradients.
//!
//! Our own, for two things that the usual libraries lack: sums in an order that no CPU changes, and
//! a factor that goes on past a singular direction and names it.

mod cholesky;
mod conjugate_gradients;
mod lanes;
mod outer_rows;
mod sparse;

pub(crate) use cholesky::Cholesky;
pub(crate) use conjugate_gradients::{ConjugateGradients, Precision};
pub(crate) use outer_rows::{OuterRows, Slab};
pub(crate) use sparse::product;

use crate::math::simd::vectorised;
use lanes::{ROWS, add_dots};

/// Right-hand sides that are solved together, so that each row is loaded once for all of them.
pub(crate) const LANES: usize = 16;

/// A linear form, as its indices and their factors.
pub(crate) type Form = Vec<(usize, f64)>;

/// A symmetric matrix, of which each row is stored up to the diagonal.
#[derive(Clone)]
pub(crate) struct Symmetric(Vec<Vec<f64>>);

impl Symmetric {
    pub(crate) fn zeros(size: usize) -> Self {
        Self((1..=size).map(|length| vec![0.0; length]).collect())
    }

    pub(crate) fn size(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn diagonal(&self, index: usize) -> f64 {
        self.0[index][index]
    }

    pub(crate) fn get(&self, row: usize, column: usize) -> f64 {
        self.0[row.max(column)][row.min(column)]
    }

    /// Adds to one entry, and so to its mirror image.
    pub(crate) fn add(&mut self, row: usize, column: usize, amount: f64) {
        self.0[row.max(column)][row.min(column)] += amount;
    }

    pub(crate) fn times(mut self, factor: f64) -> Self {
        self.0.iter_mut().flatten().for_each(|entry| *entry *= factor);
        self
    }

    /// Adds `scale` times the outer product of a sparse vector with itself.
    pub(crate) fn add_outer(&mut self, vector: &[(usize, f64)], scale: f64) {
        for &(row, a) in vector {
            for &(column, b) in vector.iter().filter(|&&(column, _)| column <= row) {
                self.0[row][column] += scale * a * b;
            }
        }
    }

    /// `x' A x` for each of `N` vectors.
    pub(crate) fn quadratic<const N: usize>(&self, vectors: &[[f64; N]]) -> [f64; N] {
        let mut sums = [0.0; N];
        vectorised!(for (first, rows) in (0..).step_by(ROWS).zip(self.0.chunks(ROWS)) {
            let shared = add_dots([[0.0; N]; ROWS], lanes::padded(rows), &vectors[..first], 0);
            for (index, (row, before)) in (first..).zip(rows.iter().zip(shared)) {
                let ([before], own) =
                    (add_dots([before], [row], &vectors[..index], first), vectors[index]);
                for lane in 0..N {
                    sums[lane] += own[lane] * (2.0 * before[lane] + row[index] * own[lane]);
                }
            }
        });
        sums
    }

    /// Factors the matrix. A row whose pivot is at most `least_pivot(row)` counts as dependent on
    /// the rows before it.
    pub(crate) fn factor(self, least_pivot: impl Fn(usize) -> f64) -> Cholesky {
        Cholesky::of(self.0, &least_pivot)
    }
}

/// Up to [`LANES`] `forms` as dense vectors of this `size`, side by side.
pub(crate) fn in_lanes(forms: &[impl AsRef<[(usize, f64)]>], size: usize) -> Vec<[f64; LANES]> {
    let mut vectors = vec![[0.0; LANES]; size];
    for (lane, form) in forms.iter().enumerate() {
        form.as_ref().iter().for_each(|&(at, factor)| vectors[at][lane] = factor);
    }
    vectors
}

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).fold(0.0, |sum, (a, b)| sum + a * b)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Stream;

    /// Thirty observations of twenty variables, of which number 13 may be twice number 2.
    fn gram(is_singular: bool) -> (Vec<Vec<f64>>, Symmetric) {
        let (mut stream, mut matrix) = (Stream::new(1, "", 0), Symmetric::zeros(20));
        let observe = |_| {
            let mut row: Vec<f64> = (0..20).map(|_| stream.fraction() - 0.5).collect();
            row[13] = if is_singular { 2.0 * row[2] } else { row[13] };
            matrix.add_outer(&row.iter().copied().enumerate().collect::<Vec<_>>(), 1.0);
            row
        };
        ((0..30).map(observe).collect(), matrix)
    }

    #[test]
    fn solving_undoes_multiplying() {
        let (rows, matrix) = gram(false);
        let x: Vec<f64> = (0..20).map(f64::from).collect();
        let b: Vec<f64> =
            (0..20).map(|at| rows.iter().map(|row| row[at] * dot(row, &x)).sum()).collect();
        assert!((matrix.quadratic(x.as_chunks::<1>().0)[0] - dot(&x, &b)).abs() < 1e-6);
        let solved = matrix.factor(|_| 0.0).solve(&b);
        assert!(solved.iter().zip(&x).all(|(found, x)| (found - x).abs() < 1e-8), "{solved:?}");
    }

    #[test]
    fn a_dependent_row_is_named_with_what_it_depends_on() {
        let nulls: Vec<_> = gram(true).1.factor(|_| 1e-9).null_vectors().collect();
        let involved: Vec<_> = (0..14).filter(|&at| nulls[0][at].abs() > 1e-6).collect();
        assert_eq!((nulls.len(), involved), (1, vec![2, 13]));
    }
}
