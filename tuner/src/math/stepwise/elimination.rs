//! Backward elimination: which of the terms that were taken are idle beside the others.

use std::ops::Range;

use super::Regression;
use crate::math::matrix::{Symmetric, dot};

/// The loss as a quadratic in the weights of some terms, with all earlier weights fitted to suit.
pub(crate) struct Elimination {
    /// Of each term that is left, among the weights of all.
    terms: Vec<Range<usize>>,
    /// For each such term, how far it would lower the mean loss by chance if it were worthless.
    luck: Vec<f64>,
    hessian: Vec<Vec<f64>>,
    /// The Hessian times the best weights.
    pull: Vec<f64>,
    /// By weight, if it may no longer move.
    held: Vec<Option<f64>>,
    total_weight: f64,
}

impl Elimination {
    /// Among the latest terms that the `regression` took. The offsets already held each of their weights
    /// at its value in `starts`.
    pub(crate) fn new(regression: &Regression, starts: &[f64]) -> Self {
        let first = regression.weights.len() - starts.len();
        let weights: Vec<f64> =
            regression.weights[first..].iter().zip(starts).map(|it| it.0 + it.1).collect();
        let hessian = regression.factor.complement_from(first);
        let own =
            regression.terms.iter().zip(&regression.dispersions).filter(|it| it.0.start >= first);
        let term = |(range, dispersion): (&Range<usize>, &f64)| {
            let range = range.start - first..range.end - first;
            let freedom: f64 = range
                .clone()
                .map(|at| (1.0 - regression.ridges[first + at] / hessian[at][at]).max(0.0))
                .sum();
            (
                range,
                0.5 * freedom * dispersion * regression.design_effect
                    / regression.search.total_weight,
            )
        };
        let (terms, luck) = own.map(term).unzip();
        Self {
            terms,
            luck,
            pull: hessian.iter().map(|row| dot(row, &weights)).collect(),
            hessian,
            held: vec![None; starts.len()],
            total_weight: regression.search.total_weight,
        }
    }

    /// For each term that is left, how far the mean loss would rise without it, beyond what chance explains.
    pub(crate) fn losses_without(&self) -> Vec<f64> {
        let with_all = self.best(None).1;
        (0..self.terms.len())
            .map(|term| with_all - self.best(Some(term)).1 - self.luck[term])
            .collect()
    }

    pub(crate) fn remove(&mut self, term: usize) {
        self.terms.remove(term);
        self.luck.remove(term);
    }

    /// Keeps these `terms` at their best weights, so that they stand in for no other from now on.
    pub(crate) fn hold(&mut self, terms: impl Iterator<Item = usize>) {
        let best = self.best(None).0;
        for at in terms.flat_map(|term| self.terms[term].clone()) {
            self.held[at] = Some(best[at]);
            self.pull
                .iter_mut()
                .zip(&self.hessian[at])
                .for_each(|(pull, it)| *pull -= it * best[at]);
        }
    }

    /// Those of each term that is left.
    pub(crate) fn weights(&self) -> Vec<Vec<f64>> {
        let weights = self.best(None).0;
        self.terms.iter().map(|range| weights[range.clone()].to_vec()).collect()
    }

    /// All the best weights `without` one term, and how far those that are free lower the mean loss.
    fn best(&self, without: Option<usize>) -> (Vec<f64>, f64) {
        let terms = self.terms.iter().enumerate().filter(|it| Some(it.0) != without);
        let used: Vec<usize> =
            terms.flat_map(|it| it.1.clone()).filter(|&at| self.held[at].is_none()).collect();
        let mut hessian = Symmetric::zeros(used.len());
        for (row, &own) in used.iter().enumerate() {
            (0..=row).for_each(|column| hessian.add(row, column, self.hessian[own][used[column]]));
        }
        let pull: Vec<f64> = used.iter().map(|&at| self.pull[at]).collect();
        let weights = hessian.factor(|_| 0.0).solve(&pull);
        let gain = 0.5 * dot(&pull, &weights) / self.total_weight;
        let mut all: Vec<f64> = self.held.iter().map(|it| it.unwrap_or_default()).collect();
        used.into_iter().zip(weights).for_each(|(at, weight)| all[at] = weight);
        (all, gain)
    }
}
