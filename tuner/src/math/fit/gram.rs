//! The fit's two matrices, the Hessian and the gradient covariance, in either [`Method`](super::Method).

use std::sync::Arc;

use crate::math::matrix::{OuterRows, Symmetric};

/// A sum of outer products.
#[derive(Clone)]
pub(super) enum Gram {
    Dense(Arc<Symmetric>),
    Sparse(Arc<OuterRows>),
}

impl Gram {
    pub(super) fn diagonal(&self, index: usize) -> f64 {
        match self {
            Self::Dense(matrix) => matrix.diagonal(index),
            Self::Sparse(rows) => rows.diagonal()[index],
        }
    }

    /// `x' A x` for each of `N` vectors.
    pub(super) fn quadratic<const N: usize>(&self, vectors: &[[f64; N]]) -> [f64; N] {
        match self {
            Self::Dense(matrix) => matrix.quadratic(vectors),
            Self::Sparse(rows) => rows.quadratic(vectors),
        }
    }

    /// `A x`, for the block of rows and columns with these `indices`.
    pub(super) fn block_times(&self, indices: &[usize], x: &[f64]) -> Vec<f64> {
        match self {
            Self::Dense(matrix) => {
                let entry =
                    |&row: &usize| indices.iter().map(|&at| matrix.get(row, at) * x[at]).sum();
                indices.iter().map(entry).collect()
            }
            Self::Sparse(rows) => {
                let mut own = vec![[0.0]; x.len()];
                indices.iter().for_each(|&at| own[at] = [x[at]]);
                let image = rows.times(&own);
                indices.iter().map(|&at| image[at][0]).collect()
            }
        }
    }
}
