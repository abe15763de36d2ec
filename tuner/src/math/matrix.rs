//! Symmetric matrices and their Cholesky factors.
//!
//! Our own, for two things that the usual libraries lack: sums in an order that no CPU changes, and
//! a factor that goes on past a singular direction and names it.

use rayon::prelude::*;

use crate::math::simd::with_simd;

/// Right-hand sides that are solved together, so that each row is loaded once for all of them.
pub(crate) const LANES: usize = 16;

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
        for (index, row) in self.0.iter().enumerate() {
            let (before, own) = (dots(&row[..index], vectors), vectors[index]);
            for lane in 0..N {
                sums[lane] += own[lane] * (2.0 * before[lane] + row[index] * own[lane]);
            }
        }
        sums
    }

    /// Factors the matrix. A row whose pivot is at most `least_pivot(row)` counts as dependent on
    /// the rows before it.
    pub(crate) fn factor(self, least_pivot: impl Fn(usize) -> f64) -> Cholesky {
        let size = self.size();
        let mut factor =
            Cholesky { rows: Vec::with_capacity(size), scales: Vec::with_capacity(size) };
        let mut rows = self.0.into_iter();
        while factor.rows.len() < size {
            let done = factor.rows.len();
            let block: Vec<Vec<f64>> = rows.by_ref().take(LANES).collect();
            let across =
                |at: usize| std::array::from_fn(|lane| block.get(lane).map_or(0.0, |row| row[at]));
            let mut solved: Vec<[f64; LANES]> = (0..done).map(across).collect();
            with_simd(
                #[inline(always)]
                || factor.forward(&mut solved),
            );
            for (lane, mut row) in block.into_iter().enumerate() {
                row.iter_mut().zip(&solved).for_each(|(entry, lanes)| *entry = lanes[lane]);
                for at in done..done + lane {
                    row[at] = (row[at] - dot(&factor.rows[at], &row)) * factor.scales[at];
                }
                let diagonal = row.pop().unwrap_or_default();
                let pivot = diagonal - dot(&row, &row);
                let is_independent = pivot > least_pivot(done + lane).max(diagonal * 1e-14);
                factor.scales.push(if is_independent { 1.0 / pivot.sqrt() } else { 0.0 });
                factor.rows.push(row);
            }
        }
        factor
    }
}

/// The lower triangular `L` with `A = L L'`.
#[derive(Default)]
pub(crate) struct Cholesky {
    /// Without the diagonal.
    rows: Vec<Vec<f64>>,
    /// One over each diagonal entry, or 0 for a dependent row.
    scales: Vec<f64>,
}

impl Cholesky {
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
        self.scales.push(if pivot > diagonal * 1e-14 { 1.0 / pivot.sqrt() } else { 0.0 });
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
        with_simd(
            #[inline(always)]
            || {
                self.forward(vectors);
                self.backward(vectors);
            },
        );
    }

    /// `x' A⁻¹ x` for each of some sparse vectors.
    pub(crate) fn inverse_quadratics(&self, vectors: &[&[(usize, f64)]]) -> Vec<f64> {
        let of_block = |block: &[&[(usize, f64)]]| {
            let mut solved = vec![[0.0; LANES]; self.rows.len()];
            for (lane, vector) in block.iter().enumerate() {
                vector.iter().for_each(|&(at, entry)| solved[at][lane] = entry);
            }
            with_simd(
                #[inline(always)]
                || self.forward(&mut solved),
            );
            (0..block.len())
                .map(move |lane| solved.iter().map(|it| it[lane] * it[lane]).sum::<f64>())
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

    #[inline(always)]
    fn forward<const N: usize>(&self, vectors: &mut [[f64; N]]) {
        let first = vectors.iter().position(|lanes| *lanes != [0.0; N]).unwrap_or(vectors.len());
        for at in first..vectors.len() {
            let known = dots(&self.rows[at][first..], &vectors[first..]);
            vectors[at] =
                std::array::from_fn(|lane| (vectors[at][lane] - known[lane]) * self.scales[at]);
        }
    }

    #[inline(always)]
    fn backward<const N: usize>(&self, vectors: &mut [[f64; N]]) {
        for at in (0..vectors.len()).rev() {
            let solved = vectors[at].map(|entry| entry * self.scales[at]);
            vectors[at] = solved;
            for (lanes, entry) in vectors.iter_mut().zip(&self.rows[at]) {
                (0..N).for_each(|lane| lanes[lane] -= entry * solved[lane]);
            }
        }
    }
}

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).fold(0.0, |sum, (a, b)| sum + a * b)
}

#[inline(always)]
fn dots<const N: usize>(row: &[f64], vectors: &[[f64; N]]) -> [f64; N] {
    let mut sums = [0.0; N];
    for (entry, lanes) in row.iter().zip(vectors) {
        (0..N).for_each(|lane| sums[lane] += entry * lanes[lane]);
    }
    sums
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
