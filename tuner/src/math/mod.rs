//! Matrices, statistics and the fit: pure functions of numbers.

pub(crate) mod fit;
mod matrix;
pub(crate) mod stats;
mod wide;
