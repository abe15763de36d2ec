//! The inner loops of the dense solver. Each works on `N` vectors side by side, and on a few rows at a
//! time, so that their sums stay in registers. Every sum still adds up in the order of its row.

/// As many as leave AVX2 a register to spare.
pub(super) const ROWS: usize = 3;

/// Fewer `rows` are made up with the last, whose sums are then ignored.
#[inline(always)]
pub(super) fn padded(rows: &[Vec<f64>]) -> [&[f64]; ROWS] {
    std::array::from_fn(|at| &rows[at.min(rows.len() - 1)][..])
}

/// Adds to `sums` the products of each row with the `vectors`, over their entries from `first` on.
#[inline(always)]
pub(super) fn add_dots<const R: usize, const N: usize>(
    mut sums: [[f64; N]; R],
    rows: [&[f64]; R],
    vectors: &[[f64; N]],
    first: usize,
) -> [[f64; N]; R] {
    let mut own = rows;
    for row in &mut own {
        *row = &row[first..vectors.len()];
    }
    for (at, lanes) in vectors[first..].iter().enumerate() {
        for row in 0..R {
            sums[row] = add_scaled(sums[row], own[row][at], lanes);
        }
    }
    sums
}

/// Takes from the `vectors` each row times its `factors`, the last row first.
#[inline(always)]
pub(super) fn subtract_rows<const R: usize, const N: usize>(
    vectors: &mut [[f64; N]],
    rows: [&[f64]; R],
    factors: [[f64; N]; R],
) {
    let mut own = rows;
    for row in &mut own {
        *row = &row[..vectors.len()];
    }
    for (at, lanes) in vectors.iter_mut().enumerate() {
        let mut rest = *lanes;
        for row in (0..R).rev() {
            rest = add_scaled(rest, -own[row][at], &factors[row]);
        }
        *lanes = rest;
        // Without this, the compiler vectorises across the entries, with gathers.
        std::hint::black_box(());
    }
}

#[inline(always)]
pub(super) fn add_scaled<const N: usize>(
    mut sums: [f64; N],
    factor: f64,
    lanes: &[f64; N],
) -> [f64; N] {
    for lane in 0..N {
        sums[lane] += factor * lanes[lane];
    }
    sums
}
