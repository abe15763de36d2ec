//! The user's constraints on the weights, and the penalties of a fit.

use super::canonical::Equation;
use super::parameters::Parameters;
use super::penalty::{Kind, Penalty};
use super::{Model, Weight};

/// The L2 penalty on material is scaled by this: there is much data on it, and it may start far
/// from right. If it starts at 0, it is scaled twice.
const MATERIAL_PRIOR: f64 = 0.01;
/// A weak L2 penalty on the scale's logarithm, for data that would send the scale to 0.
const SCALE_PENALTY: f64 = 0.01;

/// Weights are given by their indices.
#[derive(Clone, Debug, Default)]
pub(crate) struct Constraints {
    /// Groups that share one value.
    pub(crate) ties: Vec<Vec<usize>>,
    /// A weight, with its least and greatest value.
    pub(crate) bounds: Vec<(usize, [f64; 2])>,
    /// Non-decreasing runs of weights.
    pub(crate) rising: Vec<Vec<usize>>,
    /// Three weights in a row, and the strength of the penalty on their second difference.
    pub(crate) smooth: Vec<([usize; 3], f64)>,
    /// Cells that no position has, each with the neighbour whose value keeps its table monotone.
    pub(super) copies: Vec<[usize; 2]>,
}

impl Constraints {
    /// Takes the cells that no position has out of smooth and rising tables, where their priors would
    /// pull their neighbours toward 0.
    pub(crate) fn leave_out_impossible_cells(&mut self, weights: &[Weight]) {
        let is_possible = |at: &usize| !super::is_impossible(&weights[*at].name);
        self.smooth.retain(|(three, _)| three.iter().all(is_possible));
        for run in &mut self.rising {
            let neighbours = run.array_windows().flat_map(|&[a, b]| [[a, b], [b, a]]);
            self.copies.extend(
                neighbours.filter(|[cell, _]| !is_possible(cell) && weights[*cell].is_free),
            );
            run.retain(is_possible);
        }
    }

    /// Which weights cannot be shifted along with their table.
    pub(super) fn pinned(&self, model: &Model) -> Vec<bool> {
        let mut pinned = vec![false; model.weights.len()];
        let term = |&weight: &usize| &model.weights[weight].term;
        let across_terms =
            self.ties.iter().filter(|tie| tie.iter().any(|it| term(it) != term(&tie[0])));
        for &weight in across_terms.flatten().chain(self.bounds.iter().map(|bound| &bound.0)) {
            pinned[weight] = true;
        }
        pinned
    }

    /// Makes the constraints exact, since the penalty method leaves a small violation.
    pub(super) fn enforce(&self, model: &Model, values: &mut [f64]) {
        for (value, [least, most]) in values.iter_mut().zip(self.ranges(&model.weights)) {
            *value = value.max(least).min(most);
        }
        self.propagate(values, f64::max, false);
        self.copies.iter().for_each(|&[cell, neighbour]| values[cell] = values[neighbour]);
    }

    /// A weight that no value can satisfy, if there is one.
    pub(crate) fn contradiction(&self, weights: &[Weight]) -> Option<usize> {
        self.ranges(weights).iter().position(|[least, most]| least > most)
    }

    /// The least and greatest value that each weight can take.
    fn ranges(&self, weights: &[Weight]) -> Vec<[f64; 2]> {
        let [mut least, mut most] = [f64::NEG_INFINITY, f64::INFINITY].map(|open| {
            weights.iter().map(|it| if it.is_free { open } else { it.start }).collect::<Vec<_>>()
        });
        for &(weight, [low, high]) in &self.bounds {
            (least[weight], most[weight]) = (least[weight].max(low), most[weight].min(high));
        }
        self.propagate(&mut least, f64::max, false);
        self.propagate(&mut most, f64::min, true);
        least.into_iter().zip(most).map(<[f64; 2]>::from).collect()
    }

    /// Carries the `extreme` of `values` through each tie, and up or down each run.
    fn propagate(&self, values: &mut [f64], extreme: fn(f64, f64) -> f64, is_downward: bool) {
        loop {
            let before = values.to_vec();
            for tie in &self.ties {
                let shared = tie.iter().map(|&at| values[at]).fold(f64::NAN, extreme);
                tie.iter().for_each(|&at| values[at] = shared);
            }
            for &[lower, upper] in self.rising.iter().flat_map(|run| run.array_windows()) {
                values[if is_downward { lower } else { upper }] =
                    extreme(values[lower], values[upper]);
            }
            if before.iter().zip(&*values).all(|(a, b)| a.to_bits() == b.to_bits()) {
                return;
            }
        }
    }
}

/// The share of the L2 penalty that `weight` gets.
pub(super) fn material_share(weight: &Weight) -> f64 {
    match weight.is_material() {
        true if weight.start == 0.0 => MATERIAL_PRIOR * MATERIAL_PRIOR,
        true => MATERIAL_PRIOR,
        false => 1.0,
    }
}

/// Makes the penalties of a fit. With weights in pawns, the L2 penalty is `prior (w - start)²` for
/// each weight, and smoothing is `strength (b - (a + c) / 2)²` for each three in a row.
pub(super) struct Regulariser<'a> {
    pub(super) model: &'a Model,
    pub(super) parameters: &'a Parameters,
    pub(super) constraints: &'a Constraints,
    pub(super) equations: &'a [Equation],
    /// So large that the data cannot noticeably violate a constraint.
    pub(super) constraint_strength: f64,
}

impl Regulariser<'_> {
    pub(super) fn with_prior(&self, prior: f64) -> Vec<Penalty> {
        self.with_priors(|_| prior)
    }

    /// `prior` gives that of each weight, by its index.
    pub(super) fn with_priors(&self, prior: impl Fn(usize) -> f64) -> Vec<Penalty> {
        let per_pawn = |weight: usize| {
            let Parameters { of_weight, pawns, .. } = self.parameters;
            let pawn = of_weight[weight].map_or(self.model.pawn, |at| pawns[at]);
            1.0 / (pawn * pawn)
        };
        let mut penalties = Vec::new();
        let mut add = |of_weights: &[(usize, f64)], target: f64, strength: f64, kind: Kind| {
            let (form, constant) = self.parameters.form(of_weights);
            if !form.is_empty() && strength > 0.0 && target.is_finite() {
                penalties.push(Penalty { form, target: target - constant, strength, kind });
            }
        };
        let starts = self.parameters.weights_at(&self.parameters.start);
        for (at, weight) in self.model.weights.iter().enumerate() {
            let share = material_share(weight);
            add(&[(at, 1.0)], starts[at], prior(at) * share * per_pawn(at), Kind::Soft);
        }
        for &([a, b, c], strength) in &self.constraints.smooth {
            add(&[(a, -0.5), (b, 1.0), (c, -0.5)], 0.0, strength * per_pawn(b), Kind::Soft);
        }
        for (form, value) in self.equations {
            add(form, *value, self.constraint_strength, Kind::Equal);
        }
        for &(weight, [least, most]) in &self.constraints.bounds {
            add(&[(weight, 1.0)], most, self.constraint_strength, Kind::AtMost);
            add(&[(weight, -1.0)], -least, self.constraint_strength, Kind::AtMost);
        }
        for pair in self.constraints.rising.iter().flat_map(|run| run.windows(2)) {
            add(&[(pair[0], 1.0), (pair[1], -1.0)], 0.0, self.constraint_strength, Kind::AtMost);
        }
        penalties.extend(self.parameters.of_scale.map(|scale| Penalty {
            form: vec![(scale, 1.0)],
            target: self.parameters.start[scale],
            strength: SCALE_PENALTY,
            kind: Kind::Soft,
        }));
        penalties
    }
}
