//! The principal axes of a small symmetric matrix.

use super::matrix::Symmetric;

const SWEEPS: usize = 12;

/// Each eigenvalue with its unit vector, by Jacobi's rotations.
pub(crate) fn eigenvectors(matrix: &Symmetric) -> Vec<(f64, Vec<f64>)> {
    let size = matrix.size();
    let square = |entry: &dyn Fn(usize, usize) -> f64| -> Vec<Vec<f64>> {
        (0..size).map(|row| (0..size).map(|column| entry(row, column)).collect()).collect()
    };
    let mut rows = square(&|row, column| matrix.get(row, column));
    let mut vectors = square(&|row, column| f64::from(row == column));
    let planes = (0..size).flat_map(|p| (0..p).map(move |q| (p, q)));
    for (p, q) in std::iter::repeat_n(planes, SWEEPS).flatten() {
        let angle = 0.5 * libm::atan(2.0 * rows[p][q] / (rows[p][p] - rows[q][q]));
        let (sin, cos) = libm::sincos(if angle.is_nan() { 0.0 } else { angle });
        let turned = |a: f64, b: f64| (cos * a + sin * b, cos * b - sin * a);
        for row in &mut rows {
            (row[p], row[q]) = turned(row[p], row[q]);
        }
        for lines in [&mut rows, &mut vectors] {
            let [first, second] = lines.get_disjoint_mut([p, q]).expect("they differ");
            first.iter_mut().zip(second).for_each(|(a, b)| (*a, *b) = turned(*a, *b));
        }
    }
    vectors.into_iter().enumerate().map(|(at, vector)| (rows[at][at], vector)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Stream;

    #[test]
    fn the_matrix_only_stretches_each_vector() {
        let (mut stream, mut matrix) = (Stream::new(1, "", 0), Symmetric::zeros(6));
        (0..6).for_each(|row| (0..=row).for_each(|at| matrix.add(row, at, stream.normal())));
        for (value, vector) in eigenvectors(&matrix) {
            for row in 0..6 {
                let product: f64 = (0..6).map(|at| matrix.get(row, at) * vector[at]).sum();
                assert!((product - value * vector[row]).abs() < 1e-9);
            }
        }
    }
}
