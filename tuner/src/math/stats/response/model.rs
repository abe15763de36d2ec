//! What the games say of the surface. All its points are coded.

use super::Axis;
use super::basis::{Basis, Term};
use super::surface::{Lattice, Surface, Tether};
use crate::base::random::Stream;
use crate::math::eigen::eigenvectors;
use crate::math::matrix::{Symmetric, dot};
use crate::math::stats::Estimate;
use crate::math::stats::regression::{Regression, Trial, VAGUE};
use crate::math::stats::significance::LEVEL;

/// Of surfaces that fit the games.
const DRAWS: usize = 1000;
/// The prior of a term of degree `d` is this over `d²`, times the size of its axes' broad effect. The
/// terms of a curve with a corner fall off about so.
const ROUGHNESS: f64 = 8.0;
/// In Elo.
const LEAST_PRIOR: f64 = 0.01;

pub(super) struct Model<'a> {
    axes: &'a [Axis],
    basis: Basis,
    /// Of the broad terms alone, with no prior to speak of. It tells what matters.
    broad: Regression,
    /// Of all terms. It tells where the top is.
    fine: Regression,
}

/// Where the tops of many surfaces lie.
pub(super) struct Tops {
    /// Their mean, which on a plateau keeps away from its edges.
    pub(super) point: Vec<f64>,
    /// For each axis, the interval of the top, and that with the other axes held at the point.
    pub(super) intervals: Vec<[[f64; 2]; 2]>,
    /// The principal axes along which the point was kept from leaving the start.
    pub(super) flat_directions: Vec<Vec<f64>>,
}

pub(super) fn coded(axes: &[Axis], values: &[f64]) -> Vec<f64> {
    axes.iter().zip(values).map(|(axis, &it)| axis.coded(it).clamp(-1.0, 1.0)).collect()
}

impl<'a> Model<'a> {
    pub(super) fn fit(trials: &[&Trial], axes: &'a [Axis]) -> Self {
        let basis = Basis::new(axes);
        let features = |levels: &[f64]| basis.features(&coded(axes, levels));
        let broad = Regression::fit(trials, &vec![VAGUE; basis.broad], features);
        let size = |axis: usize| {
            let square = |(at, degree): (usize, usize)| {
                broad.coefficients[at].powi(2) / (2 * degree + 1) as f64
            };
            basis.own_terms(axis).map(square).sum::<f64>().sqrt()
        };
        let prior = |&[(a, first), (b, second)]: &Term| match (first + second) as f64 {
            ..=2.0 => VAGUE,
            degree => (ROUGHNESS / (degree * degree) * (size(a) * size(b)).sqrt()).max(LEAST_PRIOR),
        };
        let fine =
            Regression::fit(trials, &basis.terms.iter().map(prior).collect::<Vec<_>>(), features);
        Self { axes, basis, broad, fine }
    }

    /// Of the hypothesis that the `axis` does nothing.
    pub(super) fn p_value(&self, axis: usize) -> f64 {
        let own: Vec<_> = self.basis.own_terms(axis).map(|it| self.broad.unit(it.0)).collect();
        self.broad.p_value(&own)
    }

    /// The Elo of a `point` against `other`.
    pub(super) fn gain(&self, point: &[f64], other: &[f64]) -> Estimate {
        let [point, other] = [point, other].map(|it| self.basis.features(it));
        self.fine.estimate(&point.iter().zip(other).map(|(a, b)| a - b).collect::<Vec<_>>())
    }

    /// When just the `free` axes may leave the `start`.
    pub(super) fn tops(&self, start: &[f64], free: &[usize]) -> Tops {
        let (flat_directions, stiffness) = self.flat_directions(free);
        let tether = Tether { directions: &flat_directions, anchor: start, stiffness };
        let with_free_at = |coded: f64| {
            (0..start.len()).map(|at| if free.contains(&at) { coded } else { start[at] }).collect()
        };
        let starts = [start.to_vec(), with_free_at(-1.0), with_free_at(1.0)];
        let (basis, lattice) = (&self.basis, &Lattice::new(self.axes));
        let draws: Vec<Vec<f64>> =
            self.fine.draws(Stream::new(0, "surfaces", 0)).take(DRAWS).collect();
        let surfaces = || {
            draws.iter().map(|coefficients| Surface {
                basis,
                lattice,
                coefficients,
                tether: Tether::default(),
            })
        };
        let tops: Vec<Vec<f64>> = surfaces().map(|it| it.top(&starts, free)).collect();
        let near: Vec<Vec<f64>> = match flat_directions[..] {
            [] => tops.clone(),
            _ => surfaces().map(|it| Surface { tether, ..it }.top(&starts, free)).collect(),
        };
        let mean = |(at, axis): (usize, &Axis)| {
            let mean = near.iter().map(|top| top[at]).sum::<f64>() / DRAWS as f64;
            axis.coded(axis.rounded(axis.decoded(mean)))
        };
        let point: Vec<f64> = self.axes.iter().enumerate().map(mean).collect();
        let intervals = |axis: usize| {
            let held = surfaces().map(|it| it.top_along(axis, &point));
            [middle(tops.iter().map(|top| top[axis]).collect()), middle(held.collect())]
        };
        Tops { intervals: (0..point.len()).map(intervals).collect(), point, flat_directions }
    }

    /// Those that have neither slope nor curvature, and the greatest curvature of any.
    fn flat_directions(&self, free: &[usize]) -> (Vec<Vec<f64>>, f64) {
        let curved: Vec<usize> =
            free.iter().copied().filter(|&it| self.axes[it].degree() > 1).collect();
        let spread = |vector: &[f64]| {
            let mut direction = vec![0.0; self.axes.len()];
            curved.iter().zip(vector).for_each(|(&axis, &along)| direction[axis] = along);
            direction
        };
        let curvature = |axes: &[usize]| {
            let vector: Vec<f64> =
                (0..curved.len()).map(|at| f64::from(axes.contains(&at))).collect();
            dot(&self.basis.along(&spread(&vector))[1], &self.broad.coefficients)
        };
        let mut matrix = Symmetric::zeros(curved.len());
        for a in 0..curved.len() {
            matrix.add(a, a, curvature(&[a]));
            (0..a).for_each(|b| {
                matrix.add(a, b, (curvature(&[a, b]) - curvature(&[a]) - curvature(&[b])) / 2.0)
            });
        }
        let principal = eigenvectors(&matrix);
        let mut flat: Vec<Vec<f64>> = principal.iter().map(|it| spread(&it.1)).collect();
        flat.retain(|it| curved.len() > 1 && self.broad.p_value(&self.basis.along(it)) >= LEVEL);
        (flat, principal.iter().fold(0.0, |most, it| it.0.abs().max(most)))
    }
}

/// The ends of the middle 95% of `values`.
fn middle(mut values: Vec<f64>) -> [f64; 2] {
    values.sort_by(f64::total_cmp);
    let tail = (values.len() as f64 * LEVEL / 2.0) as usize;
    [values[tail], values[values.len() - 1 - tail]]
}
