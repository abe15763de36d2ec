//! Finding the top of one polynomial.

use super::Axis;
use super::basis::{Basis, HIGHEST_DEGREE, legendre};
use crate::math::matrix::dot;

/// Into which an axis is divided.
const STEPS: u32 = 100;
const MOST_SWEEPS: usize = 50;

/// The coded values that each axis is tried at, each with its polynomials.
pub(super) struct Lattice(Vec<Vec<[f64; HIGHEST_DEGREE + 1]>>);

impl Lattice {
    pub(super) fn new(axes: &[Axis]) -> Self {
        let of = |axis: &Axis| {
            axis.values(STEPS).into_iter().map(|it| legendre(axis.coded(it))).collect()
        };
        Self(axes.iter().map(of).collect())
    }
}

/// A cost of `stiffness` times the square of how far a point is from `anchor`, along each direction.
#[derive(Clone, Copy, Default)]
pub(super) struct Tether<'a> {
    pub(super) directions: &'a [Vec<f64>],
    pub(super) anchor: &'a [f64],
    pub(super) stiffness: f64,
}

impl Tether<'_> {
    fn offset(&self, direction: &[f64], point: &[f64]) -> f64 {
        dot(direction, point) - dot(direction, self.anchor)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Surface<'a> {
    pub(super) basis: &'a Basis,
    pub(super) lattice: &'a Lattice,
    pub(super) coefficients: &'a [f64],
    pub(super) tether: Tether<'a>,
}

impl Surface<'_> {
    /// The best value of one axis, with the others as `point` has them.
    pub(super) fn top_along(&self, axis: usize, point: &[f64]) -> f64 {
        let mut curve = [0.0; HIGHEST_DEGREE + 1];
        for (&[first, second], coefficient) in self.basis.terms.iter().zip(self.coefficients) {
            let (own, other) = if first.0 == axis { (first, second) } else { (second, first) };
            if own.0 == axis {
                curve[own.1] += coefficient * legendre(point[other.0])[other.1];
            }
        }
        for direction in self.tether.directions {
            let along = direction[axis];
            let rest = self.tether.offset(direction, point) - along * point[axis];
            curve[1] -= self.tether.stiffness * 2.0 * along * rest;
            curve[2] -= self.tether.stiffness * along * along / 1.5;
        }
        let heights = self.lattice.0[axis].iter().map(|values| (dot(values, &curve), values[1]));
        heights.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |top| top.1)
    }

    /// The highest of the tops that are reached from `starts`, by moving the `free` axes in turn.
    pub(super) fn top(&self, starts: &[Vec<f64>], free: &[usize]) -> Vec<f64> {
        let climb = |start: &Vec<f64>| {
            let mut point = start.clone();
            for _ in 0..MOST_SWEEPS {
                let before = point.clone();
                free.iter().for_each(|&axis| point[axis] = self.top_along(axis, &point));
                if point == before {
                    break;
                }
            }
            (self.height(&point), point)
        };
        starts.iter().map(climb).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1
    }

    fn height(&self, point: &[f64]) -> f64 {
        let strains = self.tether.directions.iter().map(|it| self.tether.offset(it, point).powi(2));
        dot(&self.basis.features(point), self.coefficients)
            - self.tether.stiffness * strains.sum::<f64>()
    }
}
