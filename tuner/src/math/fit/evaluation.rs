//! A position's static evaluation under given weights, and its derivative by each column.

use arrayvec::ArrayVec;
use counterweight::eval::{Feature, Role, Sums};

use super::curve::Curves;
use super::data::{Features, Opened, RealFeature, Row, shares};
use super::loss::{BLOCK, PointLoss};
use super::{Loss, Model};

pub(super) struct Evaluation<'a> {
    /// Each column's opening and ending weight.
    columns: Vec<[f64; 2]>,
    model: &'a Model,
    /// The columns from this one on are not linear.
    first_nonlinear: usize,
    centipawns_per_point: f64,
}

pub(super) struct StaticEval<'a> {
    pub(super) score: f64,
    /// How much the opening and the ending weights count.
    pub(super) shares: [f64; 2],
    linear: &'a [Feature],
    nonlinear: &'a [Feature],
    real: &'a [RealFeature],
    evaluation: &'a Evaluation<'a>,
    derivatives: Sums,
}

impl<'a> Evaluation<'a> {
    /// `values` are those of all the model's weights.
    pub(super) fn new(model: &'a Model, values: &[f64]) -> Self {
        Self {
            columns: model.by_column(values),
            model,
            first_nonlinear: model.roles.partition_point(|&role| role == Role::Worth),
            centipawns_per_point: 100.0 / model.pawn,
        }
    }

    pub(super) fn columns(&self) -> usize {
        self.columns.len()
    }

    #[inline(always)]
    pub(super) fn score(&self, row: &Row, features: Features<'_>) -> f64 {
        self.evaluate(row, features).score
    }

    /// Visits each position of a `chunk` with its evaluation and its loss. It goes a block at a time, so
    /// that no position waits for its own sigmoid.
    #[inline(always)]
    pub(super) fn for_each_loss(
        &self,
        chunk: &Opened<'_>,
        (loss, scale): (Loss, f64),
        mut visit: impl FnMut(&Row, &StaticEval<'_>, PointLoss),
    ) {
        let (mut positions, mut block) = (chunk.positions(), ArrayVec::<_, BLOCK>::new());
        let (mut logits, mut labels) = ([0.0; BLOCK], [0.0; BLOCK]);
        for rows in chunk.chunk.rows.chunks(BLOCK) {
            block.clear();
            for (at, (row, features)) in (0..BLOCK).zip(&mut positions) {
                let static_eval = self.evaluate(row, features);
                (logits[at], labels[at]) = (scale * static_eval.score, row.label);
                block.push(static_eval);
            }
            let losses = loss.of_block(&logits, &labels);
            for (at, (row, static_eval)) in rows.iter().zip(&block).enumerate() {
                visit(row, static_eval, losses.get(at));
            }
        }
    }

    #[inline(always)]
    pub(super) fn evaluate<'f>(&'f self, row: &Row, features: Features<'f>) -> StaticEval<'f> {
        let is_nonlinear = |feature: &&Feature| usize::from(feature.column) >= self.first_nonlinear;
        let Features { whole, real, .. } = features;
        let nonlinear = whole.iter().rev().take_while(is_nonlinear).count();
        let (linear, nonlinear) = whole.split_at(whole.len() - nonlinear);
        let mut phases = linear_score(linear, &self.columns);
        if !real.is_empty() {
            phases = add(phases, score_of_real(real, &self.columns, &self.model.curves));
        }
        let [opening, ending] = shares(row, features);
        let (mut score, mut derivatives) =
            (phases[0] * opening + phases[1] * ending + f64::from(row.offset), Sums::default());
        derivatives[Role::Worth] = 1.0;
        if !nonlinear.is_empty() {
            let mut sums = Sums::default();
            sums[Role::Worth] = score * self.centipawns_per_point;
            for feature in nonlinear {
                let (column, count) = (usize::from(feature.column), f64::from(feature.count));
                let weight = self.columns[column][0] * opening + self.columns[column][1] * ending;
                sums[self.model.roles[column]] += weight * count * self.centipawns_per_point;
            }
            (score, derivatives) = sums.score_and_slopes();
            score /= self.centipawns_per_point;
        }
        StaticEval {
            score,
            shares: [opening, ending],
            linear,
            nonlinear,
            real,
            evaluation: self,
            derivatives,
        }
    }
}

#[inline(always)]
fn linear_score(features: &[Feature], weights: &[[f64; 2]]) -> [f64; 2] {
    let mut phases = [0.0; 2];
    for &Feature { column, count } in features {
        let (weights, count) = (weights[usize::from(column)], f64::from(count));
        phases = [phases[0] + weights[0] * count, phases[1] + weights[1] * count];
    }
    phases
}

/// The opening and the ending score of these `features`, given each column's two `weights`.
#[inline(never)]
pub(crate) fn score_of_real(
    features: &[RealFeature],
    weights: &[[f64; 2]],
    curves: &Curves,
) -> [f64; 2] {
    let worth = |it: &RealFeature| weights[usize::from(it.column)].map(|w| w * f64::from(it.count));
    let of_group = |(curve, group): (Option<usize>, &[RealFeature])| match curve {
        None => group.iter().map(worth).fold([0.0; 2], add),
        Some(curve) => curves.list[curve].score_and_slopes(&curves.sums(curve, group, weights)).0,
    };
    curves.groups(features).map(of_group).fold([0.0; 2], add)
}

impl StaticEval<'_> {
    /// Its whole counts that only add to the score, the other whole ones, and the real ones.
    #[inline(always)]
    pub(super) fn features(&self) -> ([&[Feature]; 2], &[RealFeature]) {
        ([self.linear, self.nonlinear], self.real)
    }

    /// Visits each column with the score's derivative by its two weights, before their phases' shares.
    /// Those with whole counts come first, and in order.
    #[inline(always)]
    pub(super) fn for_each_derivative(&self, mut visit: impl FnMut(usize, [f64; 2])) {
        let Evaluation { columns, model, .. } = self.evaluation;
        let Model { roles, curves, .. } = model;
        let slope = self.derivatives[Role::Worth];
        for feature in self.linear {
            visit(feature.column.into(), [slope * f64::from(feature.count); 2]);
        }
        for feature in self.nonlinear {
            let column = usize::from(feature.column);
            visit(column, [self.derivatives[roles[column]] * f64::from(feature.count); 2]);
        }
        if self.real.is_empty() {
            return;
        }
        for (curve, group) in curves.groups(self.real) {
            let slopes = curve
                .map(|at| curves.list[at].score_and_slopes(&curves.sums(at, group, columns)).1);
            let derivative = |&RealFeature { column, count }: &RealFeature| {
                let through = slopes.as_ref().zip(curves.input(column));
                let slope = through.map_or([1.0; 2], |(slopes, it)| slopes.get(it.side, it.part));
                slope.map(|it| it * f64::from(count))
            };
            // A weight's two sides may cancel. Here they do so exactly, and in a Hessian they would not.
            let weights = |feature: &RealFeature| model.columns[usize::from(feature.column)];
            for sides in group.chunk_by(|a, b| weights(a) == weights(b)) {
                visit(sides[0].column.into(), sides.iter().map(derivative).fold([0.0; 2], add));
            }
        }
    }
}

fn add(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0] + b[0], a[1] + b[1]]
}
