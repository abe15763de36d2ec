//! Elo as a sum of products of Legendre polynomials, in values that are coded from -1 to 1. Those are
//! uncorrelated over a range, so a further term does not change what the others mean.

use super::Axis;

/// A parabola puts the top of a lopsided curve in the wrong place, and a cubic invents one on a
/// plateau. Both are sure of it.
pub(super) const HIGHEST_DEGREE: usize = 6;
const HIGHEST_BROAD_DEGREE: usize = 3;

/// Two axes, each with a degree. A term of one axis has the degree 0 in the second.
pub(super) type Term = [(usize, usize); 2];

pub(super) struct Basis {
    /// The broad ones come first: a cubic in each axis, and a product for each two.
    pub(super) terms: Vec<Term>,
    pub(super) broad: usize,
}

/// By degree.
pub(super) fn legendre(u: f64) -> [f64; HIGHEST_DEGREE + 1] {
    let mut values = [1.0; HIGHEST_DEGREE + 1];
    values[1] = u;
    for degree in 2..=HIGHEST_DEGREE {
        let n = degree as f64;
        values[degree] =
            ((2.0 * n - 1.0) * u * values[degree - 1] - (n - 1.0) * values[degree - 2]) / n;
    }
    values
}

impl Basis {
    pub(super) fn new(axes: &[Axis]) -> Self {
        let each = || 0..axes.len();
        let own = |degree: usize| each().map(move |axis| [(axis, degree), (axis, 0)]);
        let pairs = || each().flat_map(|a| each().filter(move |&b| b != a).map(move |b| (a, b)));
        let products = pairs().filter(|(a, b)| a < b).map(|(a, b)| [(a, 1), (b, 1)]);
        let can_tell =
            |term: &Term| term.iter().all(|&(axis, degree)| degree <= axes[axis].degree());
        let mut terms: Vec<Term> =
            (1..=HIGHEST_BROAD_DEGREE).flat_map(own).chain(products).filter(can_tell).collect();
        let broad = terms.len();
        let fine = (HIGHEST_BROAD_DEGREE + 1..=HIGHEST_DEGREE).flat_map(own);
        terms.extend(fine.chain(pairs().map(|(a, b)| [(a, 2), (b, 1)])).filter(can_tell));
        Self { terms, broad }
    }

    pub(super) fn features(&self, point: &[f64]) -> Vec<f64> {
        let values: Vec<_> = point.iter().map(|&u| legendre(u)).collect();
        self.terms
            .iter()
            .map(|term| term.iter().map(|&(axis, it)| values[axis][it]).product())
            .collect()
    }

    /// The places of the broad terms of just this axis, each with its degree.
    pub(super) fn own_terms(&self, axis: usize) -> impl Iterator<Item = (usize, usize)> {
        let broad = self.terms[..self.broad].iter().enumerate();
        broad
            .filter(move |(_, [own, other])| own.0 == axis && other.1 == 0)
            .map(|(at, it)| (at, it[0].1))
    }

    /// For each broad term, its slope and its curvature along a unit `direction`, on average.
    pub(super) fn along(&self, direction: &[f64]) -> [Vec<f64>; 2] {
        let shape = |&[(a, first), (b, second)]: &Term| match (first, second) {
            (1, 0) => (direction[a], 0.0),
            (2, 0) => (0.0, 1.5 * direction[a] * direction[a]),
            (1, 1) => (0.0, direction[a] * direction[b]),
            _ => (0.0, 0.0),
        };
        let (slopes, curvatures) = self.terms[..self.broad].iter().map(shape).unzip();
        [slopes, curvatures]
    }
}
