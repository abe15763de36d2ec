//! The numbers that the solver moves: one for each free weight or tied group, and the scale.

use super::Model;
use super::curve::start::Start;

pub(super) struct Parameters {
    /// `None` for a weight that is not free.
    pub(super) of_weight: Vec<Option<usize>>,
    /// The one that is the scale's logarithm, if the scale is fitted.
    pub(super) of_scale: Option<usize>,
    pub(super) start: Vec<f64>,
    /// Where the solver sets out from. It is the start, unless a curve is flat there.
    pub(super) first_point: Vec<f64>,
    /// The change in each that counts as a pawn. Inside a curve, that is not the pawn's value.
    pub(super) pawns: Vec<f64>,
    /// The value of each weight that is not free.
    held: Vec<f64>,
    start_scale: f64,
}

impl Parameters {
    /// Each of `ties` is a group of weights that share one parameter, which starts at their mean.
    pub(super) fn new(
        model: &Model,
        starts: &[f64],
        ties: &[Vec<usize>],
        scale: f64,
        fits_scale: bool,
    ) -> Self {
        let mut leaders: Vec<usize> = (0..starts.len()).collect();
        for tie in ties {
            let joined: Vec<usize> = tie.iter().map(|&weight| leaders[weight]).collect();
            let first = joined.iter().copied().min().unwrap_or_default();
            leaders
                .iter_mut()
                .filter(|leader| joined.contains(leader))
                .for_each(|leader| *leader = first);
        }
        let mut of_weight = vec![None; starts.len()];
        let mut sums: Vec<(f64, f64)> = Vec::new();
        for weight in (0..starts.len()).filter(|&weight| model.weights[weight].is_free) {
            let parameter = of_weight[leaders[weight]].unwrap_or(sums.len());
            sums.resize(sums.len().max(parameter + 1), (0.0, 0.0));
            sums[parameter] = (sums[parameter].0 + starts[weight], sums[parameter].1 + 1.0);
            of_weight[weight] = Some(parameter);
        }
        let mut start: Vec<f64> = sums.into_iter().map(|(sum, count)| sum / count).collect();
        let of_scale = fits_scale.then_some(start.len());
        start.extend(fits_scale.then(|| libm::log(scale)));
        let (first_point, pawns) = (start.clone(), vec![model.pawn; start.len()]);
        let held = starts.to_vec();
        Self { of_weight, of_scale, start, first_point, pawns, held, start_scale: scale }
    }

    /// A tied group goes by its first weight.
    pub(super) fn setting_out_from(mut self, curved: &Start) -> Self {
        for (parameter, weight) in self.first_weights().into_iter().enumerate() {
            self.first_point[parameter] += curved.values[weight] - self.held[weight];
            self.pawns[parameter] = curved.pawns[weight];
        }
        self
    }

    /// How many stand for weights. They come first.
    pub(super) fn weights(&self) -> usize {
        self.of_scale.unwrap_or(self.start.len())
    }

    /// For each of those, the first weight that it stands for.
    pub(super) fn first_weights(&self) -> Vec<usize> {
        let mut firsts = vec![0; self.weights()];
        for (weight, parameter) in self.of_weight.iter().enumerate().rev() {
            parameter.inspect(|&at| firsts[at] = weight);
        }
        firsts
    }

    pub(super) fn weights_at(&self, point: &[f64]) -> Vec<f64> {
        let value =
            |(parameter, &held): (&Option<usize>, &f64)| parameter.map_or(held, |it| point[it]);
        self.of_weight.iter().zip(&self.held).map(value).collect()
    }

    pub(super) fn scale_at(&self, point: &[f64]) -> f64 {
        self.of_scale.map_or(self.start_scale, |parameter| libm::exp(point[parameter]))
    }

    /// The share of `step` to try first: all of it, unless the scale would change wildly.
    pub(super) fn longest_step(&self, step: &[f64]) -> f64 {
        self.of_scale.map_or(1.0, |parameter| (0.5 / step[parameter].abs()).min(1.0))
    }

    /// A linear form of weights as one of parameters, and the part of it that cannot change.
    pub(super) fn form(&self, of_weights: &[(usize, f64)]) -> (Vec<(usize, f64)>, f64) {
        let (mut form, mut constant) = (std::collections::BTreeMap::new(), 0.0);
        for &(weight, factor) in of_weights {
            match self.of_weight[weight] {
                Some(parameter) => *form.entry(parameter).or_insert(0.0) += factor,
                None => constant += factor * self.held[weight],
            }
        }
        (form.into_iter().filter(|&(_, factor)| factor != 0.0).collect(), constant)
    }
}
