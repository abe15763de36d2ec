//! Matrices, statistics, the fit and stepwise regression: pure functions of numbers.

mod eigen;
pub(crate) mod fit;
mod matrix;
pub(crate) mod simd;
pub(crate) mod stats;
pub(crate) mod stepwise;
