//! Stepwise regression: growing a model of the labels by one term at a time.
//!
//! The model is the fit's: a sigmoid of the score, under the squared loss, with weights in centipawns.
//! Its Hessian is worked out once, at the start, and only gains rows. The gradient is always exact. So
//! a candidate's gain costs one pass over its own counts, and no refit.

mod candidate;
mod design;
mod elimination;
mod split;
mod trial;

use std::ops::Range;

pub(crate) use candidate::{Candidate, Promise};
pub(crate) use design::{Entry, Regressor};
pub(crate) use elimination::Elimination;
use rayon::prelude::*;
pub(crate) use split::Observation;
pub(crate) use trial::Trial;

use super::fit::MOST_LASTING;
use super::matrix::{Cholesky, dot};
use design::Design;
use split::Split;

/// The standard deviation of a weight's prior, in centipawns.
const PRIOR_SPREAD: f64 = 60.0;
/// The same for a known term that has no table. The data must be free to set it right, or else new terms
/// would be taken in its place.
const WIDE_SPREAD: f64 = 600.0;
/// The prior is weighed against the noise of the labels, which is taken to be at least this.
const LEAST_DISPERSION: f64 = 1e-3;
/// Newton's method stops once a step would lower the mean loss by less than this.
const TOLERANCE: f64 = 2e-8;
const MOST_STEPS: usize = 30;

pub(crate) struct Regression {
    search: Split,
    held_out: Split,
    /// Of the rows to search on, as [`Design::cross`] takes them.
    curvatures: Vec<[f32; 4]>,
    /// The strength of the prior that draws a new term's weights toward 0.
    ridge: f64,
    /// The same for each weight that has been taken.
    ridges: Vec<f64>,
    /// By which the variances are too small because the rows do not name their games, or else 1.
    design_effect: f64,
    /// The weights of each term.
    terms: Vec<Range<usize>>,
    /// Of each term when it was taken: the variance of its gradient over its curvature.
    dispersions: Vec<f64>,
    /// How far each has moved from what the offsets hold.
    weights: Vec<f64>,
    /// Of the Hessian.
    factor: Cholesky,
    /// `L⁻¹` times the gradient.
    whitened_gradient: Vec<f64>,
}

impl Regression {
    /// From the rows to search on and those held out. The Hessian is taken at their offsets, which should
    /// be near the best logits. The `known` terms are those that the offsets hold.
    pub(crate) fn new(
        [search, held_out]: [Vec<Observation>; 2],
        known: &[[&Regressor; 2]],
    ) -> Self {
        let (search, held_out) = (Split::new(search), Split::new(held_out));
        let (logits, point) =
            (&search.logits, |row: usize| search.rows[row].loss_at(search.logits[row]));
        let (_, variance) = search.clustered(0.0, |row| point(row).derivative);
        let information: f64 = (0..logits.len()).map(|row| point(row).curvature).sum();
        let mean_weight = search.total_weight / logits.len() as f64;
        let dispersion = (variance / information).max(LEAST_DISPERSION * mean_weight);
        let mut regression = Self {
            curvatures: search
                .rows
                .iter()
                .zip(logits)
                .map(|(row, &it)| row.curvatures_at(it))
                .collect(),
            ridge: dispersion / PRIOR_SPREAD.powi(2),
            ridges: Vec::new(),
            design_effect: 1.0,
            terms: Vec::new(),
            dispersions: Vec::new(),
            weights: Vec::new(),
            factor: Cholesky::default(),
            whitened_gradient: Vec::new(),
            search,
            held_out,
        };
        regression
            .extend(known, |term| if term.columns.len() == 1 { WIDE_SPREAD } else { PRIOR_SPREAD });
        regression
    }

    /// Takes a `term`, with its counts in both splits, and fits all weights again. The `candidates` are
    /// kept up to date.
    pub(crate) fn take<'a>(
        &mut self,
        term: [&Regressor; 2],
        candidates: impl ParallelIterator<Item = &'a mut Candidate>,
    ) {
        self.extend(&[term], |_| PRIOR_SPREAD);
        let mut latest = Design::new(self.search.rows.len());
        latest.extend(&[term[0]]);
        candidates.for_each(|candidate| candidate.project_out(self, &latest));
    }

    fn extend(&mut self, terms: &[[&Regressor; 2]], spread: fn(&Regressor) -> f64) {
        let [searched, held_out] =
            [0, 1].map(|split| terms.iter().map(|it| it[split]).collect::<Vec<_>>());
        self.search.design.extend(&searched);
        self.held_out.design.extend(&held_out);
        let products: Vec<_> =
            searched.par_iter().map(|it| self.search.design.cross(it, &self.curvatures)).collect();
        let mut informations = Vec::new();
        for (rows, term) in products.into_iter().zip(&searched) {
            let ridge = self.ridge * (PRIOR_SPREAD / spread(term)).powi(2);
            informations
                .push(rows.iter().zip(self.weights.len()..).map(|(row, at)| row[at]).sum::<f64>());
            self.terms.push(self.weights.len()..self.weights.len() + rows.len());
            for mut row in rows {
                row.truncate(self.weights.len() + 1);
                row[self.weights.len()] += ridge;
                self.ridges.push(ridge);
                self.factor.push(row);
                self.weights.push(0.0);
            }
        }
        self.refit();
        let dispersion = |(regressor, information): (&&Regressor, f64)| {
            self.search.gradient(regressor).1 / information.max(f64::MIN_POSITIVE)
        };
        let dispersions: Vec<f64> = searched.par_iter().zip(informations).map(dispersion).collect();
        self.dispersions.extend(dispersions);
    }

    fn penalty(&self, weights: &[f64]) -> f64 {
        0.5 * weights
            .iter()
            .zip(&self.ridges)
            .map(|(weight, ridge)| ridge * weight * weight)
            .sum::<f64>()
    }

    /// Whether `candidate` says anything that the model cannot. One that does not can still promise a gain,
    /// by moving weights that the prior holds back.
    pub(crate) fn is_new(&self, candidate: &Candidate, weights: &[f64]) -> bool {
        let shifts = candidate.shifts(self, weights);
        let change = self.search.change(&shifts, &candidate.regressor, weights);
        let squares = change
            .iter()
            .zip(&self.curvatures)
            .map(|(it, parts)| f64::from(parts.iter().sum::<f32>()) * it * it);
        0.5 * squares.sum::<f64>() > self.penalty(&shifts)
    }

    /// Newton's method with the fixed Hessian, and shorter steps where that overshoots.
    fn refit(&mut self) {
        let objective = |it: &Self| it.search.loss + it.penalty(&it.weights);
        let mut length = 1.0;
        for step in 0..=MOST_STEPS {
            let mut gradient = self.search.design.transposed_times(&self.search.derivatives);
            (0..gradient.len()).for_each(|at| gradient[at] += self.ridges[at] * self.weights[at]);
            self.factor.continue_forward(&mut gradient, 0);
            self.whitened_gradient = gradient;
            let expected = 0.5 * dot(&self.whitened_gradient, &self.whitened_gradient);
            if step == MOST_STEPS || expected < TOLERANCE * self.search.total_weight {
                break;
            }
            let (before, start) = (objective(self), self.weights.clone());
            let direction = self.factor.solve_upper(&self.whitened_gradient);
            self.weights.iter_mut().zip(direction).for_each(|(weight, it)| *weight -= length * it);
            self.search.predict(&self.weights);
            if objective(self) > before {
                (self.weights, length) = (start, length / 2.0);
                self.search.predict(&self.weights);
            }
        }
        self.held_out.predict(&self.weights);
    }

    /// Measures the design effect on placebos made of `regressors`, for rows that do not name their games.
    pub(crate) fn measure_design_effect(&mut self, regressors: &[&Regressor]) {
        let placebos: Vec<f64> =
            regressors.par_iter().filter_map(|it| self.search.placebo(it)).collect();
        let mean = placebos.iter().sum::<f64>() / placebos.len().max(1) as f64;
        self.design_effect = 1.0 + MOST_LASTING * (mean - 1.0).max(0.0);
    }

    /// The weights of the term that was taken as this `number`, from 0.
    pub(crate) fn weights_of(&self, number: usize) -> &[f64] {
        &self.weights[self.terms[number].clone()]
    }

    /// The mean loss of the held-out rows.
    pub(crate) fn held_out_loss(&self) -> f64 {
        self.held_out.loss / self.held_out.total_weight
    }

    /// For each row to search on and each phase, the loss's derivative by the logit.
    pub(crate) fn derivatives(&self) -> &[[f64; 2]] {
        &self.search.derivatives
    }

    /// For each such row, its curvature: opening with opening, with ending twice, and ending with ending.
    pub(crate) fn curvatures(&self) -> &[[f32; 4]] {
        &self.curvatures
    }

    /// A row to search on in which `candidate`, under these `weights`, counts for White and explains most
    /// of a large residual. With it comes the change in its logit.
    pub(crate) fn example(&self, candidate: &Candidate, weights: &[f64]) -> Option<(usize, f64)> {
        /// A residual that is left counts this many times as much as one that is removed.
        const STRICTNESS: f64 = 8.0;
        let (regressor, split) = (&candidate.regressor, &self.search);
        let rows = regressor.entries.chunk_by(|a, b| a.row() == b.row());
        let rated = rows.filter(|entries| entries[0].value > 0.0).map(|entries| {
            let row = entries[0].row();
            let effect: f64 =
                entries.iter().map(|&it| regressor.effect(it, weights, split.shares[row])).sum();
            let loss = |change: f64| split.rows[row].loss_at(split.logits[row] + change).loss;
            (loss(0.0) - STRICTNESS * loss(effect), row, effect)
        });
        rated.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, row, effect)| (row, effect))
    }
}

#[cfg(test)]
mod tests;
