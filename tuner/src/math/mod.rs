//! Matrices, statistics and the fit: pure functions of numbers.

pub(crate) mod fit;
mod matrix;
mod simd;
pub(crate) mod stats;
