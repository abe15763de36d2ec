//! A term that the model might take.

use super::Regression;
use super::design::{Design, Regressor};
use crate::math::matrix::{Cholesky, Symmetric, dot};

pub(crate) struct Candidate {
    pub(crate) regressor: Regressor,
    /// For each of its weights, `L⁻¹ X' C r`: its products with the model's, in the model's own
    /// orthonormal basis.
    projections: Vec<Vec<f64>>,
    /// Its Hessian with the model projected out: the Schur complement.
    unexplained: Symmetric,
    /// The trace of its Hessian before that.
    information: f64,
}

/// What the rows to search on say of a candidate, by a score test. Losses are means.
pub(crate) struct Promise {
    /// How far the loss would fall if it were added and all weights were fitted again.
    pub(crate) gain: f64,
    /// By how much that overstates the gain on other games, for each degree of freedom.
    pub(crate) optimism: f64,
    pub(crate) degrees_of_freedom: f64,
    pub(crate) weights: Vec<f64>,
}

impl Candidate {
    pub(crate) fn new(regression: &Regression, regressor: Regressor) -> Self {
        let square = regressor.square(&regression.curvatures);
        let mut unexplained = Symmetric::zeros(square.len());
        for (row, products) in square.iter().enumerate() {
            (0..=row).for_each(|column| unexplained.add(row, column, products[column]));
        }
        let information = (0..square.len()).map(|at| square[at][at]).sum();
        let projections = vec![Vec::new(); square.len()];
        let mut candidate = Self { regressor, projections, unexplained, information };
        candidate.project_out(regression, &regression.search.design);
        candidate
    }

    /// `latest` holds the regressors that the model has taken since the last call.
    pub(super) fn project_out(&mut self, regression: &Regression, latest: &Design) {
        let known = regression.weights.len() - latest.weights;
        let products = latest.cross(&self.regressor, &regression.curvatures);
        for (projection, products) in self.projections.iter_mut().zip(products) {
            projection.extend(products);
            regression.factor.continue_forward(projection, known);
        }
        for (row, own) in self.projections.iter().enumerate() {
            for (column, other) in self.projections[..=row].iter().enumerate() {
                self.unexplained.add(row, column, -dot(&own[known..], &other[known..]));
            }
        }
    }

    pub(crate) fn promise(&self, regression: &Regression) -> Promise {
        let (mut gradient, variance) = regression.search.gradient(&self.regressor);
        // The model's own gradient is only nearly 0.
        for (slope, projection) in gradient.iter_mut().zip(&self.projections) {
            *slope -= dot(projection, &regression.whitened_gradient);
        }
        let (factor, size) = (self.factor(regression.ridge), gradient.len());
        let weights: Vec<f64> = factor.solve(&gradient).iter().map(|it| -it).collect();
        let units: Vec<[(usize, f64); 1]> = (0..size).map(|at| [(at, 1.0)]).collect();
        let variances =
            factor.inverse_quadratics(&units.iter().map(|it| &it[..]).collect::<Vec<_>>());
        let dispersion =
            variance / self.information.max(f64::MIN_POSITIVE) * regression.design_effect;
        Promise {
            gain: -0.5 * dot(&gradient, &weights) / regression.search.total_weight,
            optimism: dispersion / regression.search.total_weight,
            degrees_of_freedom: size as f64 - regression.ridge * variances.iter().sum::<f64>(),
            weights,
        }
    }

    fn factor(&self, ridge: f64) -> Cholesky {
        let mut hessian = self.unexplained.clone();
        (0..hessian.size()).for_each(|at| hessian.add(at, at, ridge));
        hessian.factor(|_| 0.0)
    }

    /// How the model's weights move to make room, if it gets these `weights`.
    pub(super) fn shifts(&self, regression: &Regression, weights: &[f64]) -> Vec<f64> {
        let mut whitened = vec![0.0; regression.weights.len()];
        for (projection, weight) in self.projections.iter().zip(weights) {
            whitened.iter_mut().zip(projection).for_each(|(sum, it)| *sum -= weight * it);
        }
        regression.factor.solve_upper(&whitened)
    }
}
