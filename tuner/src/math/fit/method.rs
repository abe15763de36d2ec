//! The choice between two kinds of linear algebra, and what each costs.

/// The dense method is never quick beyond this many free weights.
const MOST_DENSE: usize = 6000;
/// Below that, the two take about as long when the cube of the weights is this many times the data.
const BREAK_EVEN: f64 = 1e4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    /// Cholesky's factor of the whole Hessian. Its time grows with the cube of the weights.
    Dense,
    /// Conjugate gradients over the positions. Its time grows with the data, and its errors are simulated.
    Sparse,
}

/// What a fit's cost depends on.
#[derive(Clone, Copy)]
pub(crate) struct Size {
    pub(crate) free_weights: usize,
    pub(crate) columns: usize,
    /// The features of all positions, and one more for each.
    pub(crate) entries: usize,
    /// As in the edition's [`Recipe`](super::Recipe).
    pub(super) always_dense: usize,
}

impl Size {
    pub(crate) fn method(self) -> Method {
        let is_worth_it = (self.free_weights as f64).powi(3) <= BREAK_EVEN * self.entries as f64;
        match self.free_weights <= self.always_dense
            || self.free_weights <= MOST_DENSE && is_worth_it
        {
            true => Method::Dense,
            false => Method::Sparse,
        }
    }

    /// About how long a fit to this many `positions` takes on one thread, with this many `omissions`. The
    /// constants are nanoseconds, fitted to timings.
    pub(crate) fn seconds(self, positions: f64, omissions: usize) -> f64 {
        let (weights, entries) = (self.free_weights as f64, self.entries as f64);
        let sampled = positions.min((positions / 6.0).max(100_000.0));
        let per_position = entries / positions.max(1.0);
        let algebra = match self.method() {
            Method::Dense => 0.25 * weights.powi(3) + 3.0 * sampled * per_position.powi(2),
            // The more features come together, the more iterations it takes to tell them apart.
            Method::Sparse => 80.0 * entries * per_position.min(40.0) + 25_000.0 * weights,
        };
        // Fitting again without a term starts near its answer.
        1e-9 * (50.0 * entries + algebra) * (1.0 + omissions as f64 / 8.0)
    }

    /// The memory that a fit needs beside its data.
    pub(crate) fn working_bytes(self) -> u64 {
        match self.method() {
            // A sum of blocks by column, and four triangles.
            Method::Dense => 16 * (self.columns.pow(2) + self.free_weights.pow(2)) as u64,
            // Three matrices of rows, each with two phases of every feature, and vectors side by side.
            Method::Sparse => 48 * self.entries as u64 + 8192 * self.free_weights as u64,
        }
    }
}
