//! Solving with a large sparse matrix, by preconditioned conjugate gradients. The matrix is the data's
//! rows, plus a diagonal, plus the outer products of some linear forms.

use std::sync::Arc;

use super::lanes::add_scaled;
use super::outer_rows::signs;
use super::sparse::{product, spread};
use super::{Cholesky, Form, LANES, OuterRows, Symmetric};
use crate::base::random::Stream;

const MOST_ITERATIONS: usize = 600;
/// The preconditioner solves this many stiff forms exactly.
const MOST_STIFF_FORMS: usize = 1000;

#[derive(Clone, Copy)]
pub(crate) enum Precision {
    /// Enough for a step that will be corrected, or for choosing a prior.
    Rough,
    Fine,
}

impl Precision {
    /// The share of the residual that may be left.
    fn tolerance(self) -> f64 {
        match self {
            Self::Rough => 1e-2,
            Self::Fine => 1e-4,
        }
    }
}

pub(crate) struct ConjugateGradients {
    rows: Arc<OuterRows>,
    ridge: Vec<f64>,
    soft: Vec<Form>,
    /// These stand for constraints. They are so large that they would stall the iterations.
    stiff: Vec<Form>,
    /// The preconditioner is this diagonal plus the stiff forms, which Woodbury's identity inverts.
    inverse_diagonal: Vec<f64>,
    capacitance: Cholesky,
}

impl ConjugateGradients {
    /// `ridge` must be positive.
    pub(crate) fn new(
        rows: Arc<OuterRows>,
        ridge: Vec<f64>,
        mut soft: Vec<Form>,
        mut stiff: Vec<Form>,
    ) -> Self {
        soft.extend(stiff.drain(stiff.len().min(MOST_STIFF_FORMS)..));
        let mut diagonal: Vec<f64> =
            rows.diagonal().iter().zip(&ridge).map(|(a, b)| a + b).collect();
        soft.iter().flatten().for_each(|&(at, factor)| diagonal[at] += factor * factor);
        let (mut capacitance, mut scaled) =
            (Symmetric::zeros(stiff.len()), vec![[0.0]; ridge.len()]);
        for (row, form) in stiff.iter().enumerate() {
            form.iter().for_each(|&(at, factor)| scaled[at] = [factor / diagonal[at]]);
            for (column, other) in stiff[..=row].iter().enumerate() {
                capacitance.add(row, column, product(other, &scaled)[0] + f64::from(row == column));
            }
            form.iter().for_each(|&(at, _)| scaled[at] = [0.0]);
        }
        let inverse_diagonal = diagonal.into_iter().map(f64::recip).collect();
        Self {
            rows,
            ridge,
            soft,
            stiff,
            inverse_diagonal,
            capacitance: capacitance.factor(|_| 0.0),
        }
    }

    pub(crate) fn size(&self) -> usize {
        self.ridge.len()
    }

    /// The `x` with `A x = b`, for each of `N` right-hand sides.
    pub(crate) fn solve<const N: usize>(
        &self,
        b: &[[f64; N]],
        precision: Precision,
    ) -> Vec<[f64; N]> {
        let (mut solution, mut residual) = (vec![[0.0; N]; b.len()], b.to_vec());
        let mut direction = self.precondition(&residual);
        let mut size = dots(&residual, &direction);
        let enough = size.map(|size| size * precision.tolerance().powi(2));
        let ratio = |top: [f64; N], bottom: [f64; N]| -> [f64; N] {
            std::array::from_fn(|at| if bottom[at] > 0.0 { top[at] / bottom[at] } else { 0.0 })
        };
        for _ in 0..MOST_ITERATIONS {
            if size.iter().zip(enough).all(|(&size, enough)| size <= enough) {
                break;
            }
            let image = self.times(&direction);
            let length = ratio(size, dots(&direction, &image));
            add_each(&mut solution, length, &direction);
            add_each(&mut residual, length.map(|it| -it), &image);
            let mut next = self.precondition(&residual);
            let next_size = dots(&residual, &next);
            add_each(&mut next, ratio(next_size, size), &direction);
            (direction, size) = (next, next_size);
        }
        solution
    }

    /// Random vectors whose covariance is `A`, without its stiff forms.
    pub(crate) fn draw(&self, number: u64) -> Vec<[f64; LANES]> {
        let (mut vectors, mut stream) = (self.rows.draw(number), Stream::new(number, "ridge", 0));
        for (lanes, ridge) in vectors.iter_mut().zip(&self.ridge) {
            *lanes = add_scaled(*lanes, ridge.sqrt(), &signs(&mut stream));
        }
        self.soft.iter().for_each(|form| spread(form, signs(&mut stream), &mut vectors));
        vectors
    }

    /// The variance of one entry of those.
    pub(crate) fn diagonal(&self, index: usize) -> f64 {
        self.inverse_diagonal[index].recip()
    }

    /// For each unknown, the share of it that lies in directions which the rows and the forms leave
    /// undetermined, or which the iterations cannot reach. A ridge that is `firm` determines it too.
    pub(crate) fn undetermined(&self, firm: &[bool]) -> Vec<f64> {
        let mut stream = Stream::new(0, "undetermined", 0);
        let draw = |inverse: &f64| signs(&mut stream).map(|sign| sign * inverse.sqrt().recip());
        let truth = self.precondition(&self.inverse_diagonal.iter().map(draw).collect::<Vec<_>>());
        let mut seen = self.times(&truth);
        for at in (0..self.size()).filter(|&at| !firm[at]) {
            seen[at] = add_scaled(seen[at], -self.ridge[at], &truth[at]);
        }
        let mut misses = self.solve(&seen, Precision::Fine);
        add_each(&mut misses, [-1.0; LANES], &truth);
        let share = |(miss, inverse): (&[f64; LANES], &f64)| super::dot(miss, miss) / inverse;
        misses.iter().zip(&self.inverse_diagonal).map(|it| share(it) / LANES as f64).collect()
    }

    fn times<const N: usize>(&self, vectors: &[[f64; N]]) -> Vec<[f64; N]> {
        let mut image = self.rows.times(vectors);
        for ((sums, &ridge), lanes) in image.iter_mut().zip(&self.ridge).zip(vectors) {
            *sums = add_scaled(*sums, ridge, lanes);
        }
        for form in self.soft.iter().chain(&self.stiff) {
            spread(form, product(form, vectors), &mut image);
        }
        image
    }

    fn precondition<const N: usize>(&self, vectors: &[[f64; N]]) -> Vec<[f64; N]> {
        let scale = |(lanes, inverse): (&[f64; N], &f64)| lanes.map(|it| it * inverse);
        let mut result: Vec<_> = vectors.iter().zip(&self.inverse_diagonal).map(scale).collect();
        let mut pulls: Vec<_> = self.stiff.iter().map(|form| product(form, &result)).collect();
        self.capacitance.solve_each(&mut pulls);
        for (form, pull) in self.stiff.iter().zip(&pulls) {
            for &(at, factor) in form {
                result[at] = add_scaled(result[at], -factor * self.inverse_diagonal[at], pull);
            }
        }
        result
    }
}

pub(super) fn dots<const N: usize>(a: &[[f64; N]], b: &[[f64; N]]) -> [f64; N] {
    let add = |sums: [f64; N], (a, b): (&[f64; N], &[f64; N])| {
        std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane])
    };
    a.iter().zip(b).fold([0.0; N], add)
}

/// Adds to each of `N` vectors a multiple of its partner among the `others`.
fn add_each<const N: usize>(vectors: &mut [[f64; N]], factors: [f64; N], others: &[[f64; N]]) {
    for (lanes, other) in vectors.iter_mut().zip(others) {
        *lanes = std::array::from_fn(|lane| lanes[lane] + factors[lane] * other[lane]);
    }
}
