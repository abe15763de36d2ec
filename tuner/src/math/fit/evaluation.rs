//! A position's score under given weights, and its derivative by each column.

use counterweight::eval::{Feature, Role, Sums};

use super::Model;
use super::data::{Row, shares};

pub(super) struct Evaluation<'a> {
    /// Each column's opening and ending weight.
    columns: Vec<[f64; 2]>,
    roles: &'a [Role],
    /// The columns from this one on are not linear.
    first_curved: usize,
    centipawns_per_point: f64,
}

pub(super) struct Appraisal<'a> {
    pub(super) score: f64,
    linear: &'a [Feature],
    curved: &'a [Feature],
    roles: &'a [Role],
    slopes: Sums,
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
            first_curved: model.roles.partition_point(|&role| role == Role::Worth),
            centipawns_per_point: 100.0 / model.pawn,
        }
    }

    pub(super) fn columns(&self) -> usize {
        self.columns.len()
    }

    #[inline(always)]
    pub(super) fn score(&self, row: &Row, features: &[Feature]) -> f64 {
        self.appraise(row, features).score
    }

    #[inline(always)]
    pub(super) fn appraise<'f>(&'f self, row: &Row, features: &'f [Feature]) -> Appraisal<'f> {
        let is_curved = |feature: &&Feature| usize::from(feature.column) >= self.first_curved;
        let curved = features.iter().rev().take_while(is_curved).count();
        let (linear, curved) = features.split_at(features.len() - curved);
        let mut phases = [0.0; 2];
        for feature in linear {
            let (weights, count) =
                (self.columns[usize::from(feature.column)], f64::from(feature.count));
            phases = [phases[0] + weights[0] * count, phases[1] + weights[1] * count];
        }
        let [opening, ending] = shares(row);
        let (mut score, mut slopes) =
            (phases[0] * opening + phases[1] * ending + f64::from(row.offset), Sums::default());
        slopes[Role::Worth] = 1.0;
        if !curved.is_empty() {
            let mut sums = Sums::default();
            sums[Role::Worth] = score * self.centipawns_per_point;
            for feature in curved {
                let (column, count) = (usize::from(feature.column), f64::from(feature.count));
                let weight = self.columns[column][0] * opening + self.columns[column][1] * ending;
                sums[self.roles[column]] += weight * count * self.centipawns_per_point;
            }
            (score, slopes) = sums.score_and_slopes();
            score /= self.centipawns_per_point;
        }
        Appraisal { score, linear, curved, roles: self.roles, slopes }
    }
}

impl Appraisal<'_> {
    /// Visits the columns in order, each with the score's derivative by its tapered weight.
    #[inline(always)]
    pub(super) fn for_each_slope(&self, mut visit: impl FnMut(usize, f64)) {
        for feature in self.linear {
            visit(feature.column.into(), self.slopes[Role::Worth] * f64::from(feature.count));
        }
        for feature in self.curved {
            let column = usize::from(feature.column);
            visit(column, self.slopes[self.roles[column]] * f64::from(feature.count));
        }
    }
}
