//! A position's static evaluation under given weights, and its derivative by each column.

use counterweight::eval::{Feature, Role, Sums};

use super::Model;
use super::data::{Row, shares};

pub(super) struct Evaluation<'a> {
    /// Each column's opening and ending weight.
    columns: Vec<[f64; 2]>,
    roles: &'a [Role],
    /// The columns from this one on are not linear.
    first_nonlinear: usize,
    centipawns_per_point: f64,
}

pub(super) struct StaticEval<'a> {
    pub(super) score: f64,
    linear: &'a [Feature],
    nonlinear: &'a [Feature],
    roles: &'a [Role],
    derivatives: Sums,
}

impl<'a> Evaluation<'a> {
    /// `values` are those of all the model's weights.
    pub(super) fn new(model: &'a Model, values: &[f64]) -> Self {
        Self {
            columns: model
                .columns
                .iter()
                .map(|column| column.map(|weight| values[weight]))
                .collect(),
            roles: &model.roles,
            first_nonlinear: model.roles.partition_point(|&role| role == Role::Worth),
            centipawns_per_point: 100.0 / model.pawn,
        }
    }

    pub(super) fn columns(&self) -> usize {
        self.columns.len()
    }

    #[inline(always)]
    pub(super) fn score(&self, row: &Row, features: &[Feature]) -> f64 {
        self.evaluate(row, features).score
    }

    #[inline(always)]
    pub(super) fn evaluate<'f>(&'f self, row: &Row, features: &'f [Feature]) -> StaticEval<'f> {
        let is_nonlinear = |feature: &&Feature| usize::from(feature.column) >= self.first_nonlinear;
        let nonlinear = features.iter().rev().take_while(is_nonlinear).count();
        let (linear, nonlinear) = features.split_at(features.len() - nonlinear);
        let mut phases = [0.0; 2];
        for feature in linear {
            let (weights, count) =
                (self.columns[usize::from(feature.column)], f64::from(feature.count));
            phases = [phases[0] + weights[0] * count, phases[1] + weights[1] * count];
        }
        let [opening, ending] = shares(row);
        let (mut score, mut derivatives) =
            (phases[0] * opening + phases[1] * ending + f64::from(row.offset), Sums::default());
        derivatives[Role::Worth] = 1.0;
        if !nonlinear.is_empty() {
            let mut sums = Sums::default();
            sums[Role::Worth] = score * self.centipawns_per_point;
            for feature in nonlinear {
                let (column, count) = (usize::from(feature.column), f64::from(feature.count));
                let weight = self.columns[column][0] * opening + self.columns[column][1] * ending;
                sums[self.roles[column]] += weight * count * self.centipawns_per_point;
            }
            (score, derivatives) = sums.score_and_slopes();
            score /= self.centipawns_per_point;
        }
        StaticEval { score, linear, nonlinear, roles: self.roles, derivatives }
    }
}

impl StaticEval<'_> {
    /// Visits the columns in order, each with the score's derivative by its tapered weight.
    #[inline(always)]
    pub(super) fn for_each_derivative(&self, mut visit: impl FnMut(usize, f64)) {
        for feature in self.linear {
            visit(feature.column.into(), self.derivatives[Role::Worth] * f64::from(feature.count));
        }
        for feature in self.nonlinear {
            let column = usize::from(feature.column);
            visit(column, self.derivatives[self.roles[column]] * f64::from(feature.count));
        }
    }
}
