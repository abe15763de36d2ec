//! Elo as a polynomial in coded values: a cubic in each, and a product for each two.
//!
//! With a parabola, a curve that falls faster on one side would put the top in the wrong place, and
//! be sure of it.

use super::Axis;
use crate::math::matrix::{Symmetric, dot};

/// `u³ - 0.6 u` is uncorrelated with `u`, whose coefficient is then the mean slope.
const LEGENDRE: f64 = 0.6;
const MOST_SWEEPS: usize = 200;
const TOLERANCE: f64 = 1e-4;

pub(super) fn size(axes: usize) -> usize {
    3 * axes + axes * (axes - 1) / 2
}

/// The place among the features of one axis to the power 1, 2 or 3.
pub(super) fn power(axis: usize, exponent: usize) -> usize {
    3 * axis + exponent - 1
}

/// Likewise for the product of two axes, which may be the same, among this many.
pub(super) fn product(axes: usize, a: usize, b: usize) -> usize {
    if a == b { power(a, 2) } else { 3 * axes + a.max(b) * (a.max(b) - 1) / 2 + a.min(b) }
}

pub(super) fn features(axes: &[Axis], point: &[f64]) -> Vec<f64> {
    let mut features = vec![0.0; size(axes.len())];
    for (at, (axis, &u)) in axes.iter().zip(point).enumerate() {
        let powers = [u, u * u, u * (u * u - LEGENDRE)];
        features[power(at, 1)..][..axis.degree()].copy_from_slice(&powers[..axis.degree()]);
        (0..at).for_each(|other| features[product(axes.len(), at, other)] = u * point[other]);
    }
    features
}

#[derive(Clone)]
pub(super) struct Surface<'a> {
    axes: &'a [Axis],
    coefficients: Vec<f64>,
}

impl<'a> Surface<'a> {
    pub(super) fn new(axes: &'a [Axis], mut coefficients: Vec<f64>) -> Self {
        for (at, axis) in axes.iter().enumerate() {
            (axis.degree() + 1..=3).for_each(|exponent| coefficients[power(at, exponent)] = 0.0);
        }
        Self { axes, coefficients }
    }

    pub(super) fn height(&self, point: &[f64]) -> f64 {
        dot(&features(self.axes, point), &self.coefficients)
    }

    /// The matrix of its quadratic part, in these of its axes.
    pub(super) fn curvature(&self, among: &[usize]) -> Symmetric {
        let mut matrix = Symmetric::zeros(among.len());
        for (row, &a) in among.iter().enumerate() {
            for (column, &b) in among[..=row].iter().enumerate() {
                let coefficient = self.coefficients[product(self.axes.len(), a, b)];
                matrix.add(row, column, if a == b { coefficient } else { coefficient / 2.0 });
            }
        }
        matrix
    }

    /// Subtracts `stiffness` times the square of how far a point is from `anchor` along `direction`.
    pub(super) fn tether(&mut self, direction: &[f64], anchor: &[f64], stiffness: f64) {
        let offset = dot(direction, anchor);
        for (a, along_a) in direction.iter().enumerate() {
            self.coefficients[power(a, 1)] += 2.0 * stiffness * offset * along_a;
            for (b, along_b) in direction.iter().enumerate() {
                self.coefficients[product(self.axes.len(), a, b)] -= stiffness * along_a * along_b;
            }
        }
    }

    /// The best value of one axis, with the others as `point` has them.
    pub(super) fn top_along(&self, axis: usize, point: &[f64]) -> f64 {
        let [first, second, third] = [1, 2, 3].map(|it| self.coefficients[power(axis, it)]);
        let others = (0..point.len()).filter(|&other| other != axis);
        let pulls = others.map(|it| self.coefficients[product(point.len(), axis, it)] * point[it]);
        let slope = first - LEGENDRE * third + pulls.sum::<f64>();
        // The root of the derivative at which the curve turns down, in a form that needs no cube.
        let turn = slope / ((second * second - 3.0 * third * slope).sqrt() - second);
        let inside = (turn.abs() < 1.0).then(|| self.axes[axis].neighbours(turn));
        let height = |u: &f64| u * (slope + u * (second + u * third));
        let candidates = inside.into_iter().flatten().chain([-1.0, 1.0]);
        candidates.max_by(|a, b| height(a).total_cmp(&height(b))).unwrap_or_default()
    }

    /// The highest of the tops that are reached from `starts`, by moving the `free` axes in turn.
    pub(super) fn top(&self, starts: &[&[f64]], free: &[usize]) -> Vec<f64> {
        let climb = |start: &&[f64]| {
            let mut point = start.to_vec();
            for _ in 0..MOST_SWEEPS {
                let mut longest: f64 = 0.0;
                for &axis in free {
                    let top = self.top_along(axis, &point);
                    longest = longest.max((top - std::mem::replace(&mut point[axis], top)).abs());
                }
                if longest < TOLERANCE {
                    break;
                }
            }
            point
        };
        let tops = starts.iter().map(climb);
        tops.max_by(|a, b| self.height(a).total_cmp(&self.height(b))).unwrap_or_default()
    }
}
