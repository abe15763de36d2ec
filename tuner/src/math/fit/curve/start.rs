//! Where the weights of a curve set out from, and what a pawn is in their units.
//!
//! At zero, a square has no slope and neither has a product, so a solver would stay there. It sets
//! out instead from equal weights that make the curve worth a little. The prior stays at the start.

use counterweight::chess::Color;

use super::{Formula, Part};
use crate::math::fit::data::{Chunk, RealFeature};
use crate::math::fit::model::Model;

const MOST_SAMPLES: usize = 20_000;
/// What a curve is made worth, in pawns.
const TYPICAL_WORTH: f64 = 0.25;
/// A start must give the curve a slope in this share of its positions.
const LEAST_SLOPING: f64 = 0.01;

/// By weight.
pub(in crate::math::fit) struct Start {
    pub(in crate::math::fit) values: Vec<f64>,
    /// The change in it that is worth about a pawn.
    pub(in crate::math::fit) pawns: Vec<f64>,
}

/// One phase of one curve, in some positions that have it.
struct Sample<'a> {
    model: &'a Model,
    curve: usize,
    phase: usize,
    groups: &'a [Vec<RealFeature>],
}

impl Start {
    pub(in crate::math::fit) fn new(model: &Model, starts: &[f64], chunks: &[Chunk]) -> Self {
        let mut start = Self { values: starts.to_vec(), pawns: vec![f64::INFINITY; starts.len()] };
        for curve in 0..model.curves.list.len() {
            let mut groups = Vec::new();
            for chunk in chunks {
                let (chunk, room) = (chunk.open(), MOST_SAMPLES - groups.len());
                let all =
                    chunk.positions().flat_map(|(_, features)| model.curves.groups(features.real));
                groups.extend(
                    all.filter(|it| it.0 == Some(curve)).map(|it| it.1.to_vec()).take(room),
                );
                if groups.len() == MOST_SAMPLES {
                    break;
                }
            }
            for phase in 0..2 {
                start.prepare(&Sample { model, curve, phase, groups: &groups });
            }
        }
        start.pawns.iter_mut().filter(|it| it.is_infinite()).for_each(|it| *it = model.pawn);
        start
    }

    fn prepare(&mut self, sample: &Sample<'_>) {
        let Sample { model, curve, phase, .. } = *sample;
        let formula = &model.curves.list[curve].formulas[phase];
        let mut multipliers = sample.sums(Part::Multiplier, &self.values);
        multipliers.retain(|&it| it != 0.0);
        let multiplier = mean(multipliers.iter().map(|it| it.abs())).unwrap_or(1.0);
        let Some((x, rise)) = typical_point(formula, TYPICAL_WORTH * model.pawn / multiplier)
        else {
            return;
        };
        for (part, size) in [(Part::Argument, x.abs()), (Part::Multiplier, multiplier)] {
            for weight in sample.weights(part) {
                let pawn = model.pawn * size / (rise * multiplier);
                self.pawns[weight] = self.pawns[weight].min(pawn);
            }
        }

        let steps = sample.unit_steps(Part::Argument);
        let sums = sample.sums(Part::Argument, &self.values);
        let sloping = mean(sums.iter().map(|&sum| f64::from(formula.at(sum).1 != 0.0)));
        let is_blank = sample.weights(Part::Argument).all(|weight| self.values[weight] == 0.0);
        let is_flat = is_blank || sloping < Some(LEAST_SLOPING);
        if is_flat {
            let gap = x - mean(sums.into_iter()).unwrap_or(0.0);
            let reach = mean(sample.sums(Part::Argument, &steps).into_iter());
            let length = reach.filter(|&it| it > 0.0).map_or(0.0, |reach| gap / reach);
            self.values.iter_mut().zip(steps).for_each(|(value, step)| *value += length * step);
        }
        if is_flat || multipliers.is_empty() {
            let blanks = self.values.iter_mut().zip(sample.unit_steps(Part::Multiplier));
            blanks.filter(|it| *it.0 == 0.0).for_each(|(value, step)| *value = multiplier * step);
        }
    }
}

impl Sample<'_> {
    fn weight(&self, column: usize, part: Part) -> Option<usize> {
        let input = self.model.curves.input(column)?;
        (input.curve == self.curve && input.part == part)
            .then_some(self.model.columns[column][self.phase])
    }

    fn weights(&self, part: Part) -> impl Iterator<Item = usize> {
        (0..self.model.columns.len()).filter_map(move |column| self.weight(column, part))
    }

    /// For each side that has a feature of the curve.
    fn sums(&self, part: Part, values: &[f64]) -> Vec<f64> {
        let (curves, weights) = (&self.model.curves, self.model.by_column(values));
        let mut all = Vec::new();
        for group in self.groups {
            let sums = curves.sums(self.curve, group, &weights);
            let has_any = |side: &Color| {
                group.iter().filter_map(|it| curves.input(it.column)).any(|it| it.side == *side)
            };
            let sides = Color::ALL.into_iter().filter(has_any);
            all.extend(sides.map(|side| sums.get(side, part)[self.phase]));
        }
        all
    }

    /// By weight: what adds about 1 to the sum wherever a free weight of this `part` counts.
    fn unit_steps(&self, part: Part) -> Vec<f64> {
        let mut moments = vec![[0.0; 2]; self.model.weights.len()];
        for feature in self.groups.iter().flatten() {
            let weight = self.weight(feature.column.into(), part);
            if let Some(weight) = weight.filter(|&it| self.model.weights[it].is_free) {
                let ([sum, squares], count) = (moments[weight], f64::from(feature.count));
                moments[weight] = [sum + count, squares + count * count];
            }
        }
        moments
            .into_iter()
            .map(|[sum, squares]| sum / f64::max(squares, f64::MIN_POSITIVE))
            .collect()
    }
}

/// The `x` nearest to 0 at which the curve has moved by this `rise`, or by half of all that it can,
/// and how far it has moved there. A constant has none.
fn typical_point(formula: &Formula, rise: f64) -> Option<(f64, f64)> {
    let sizes = (-80..=160).map(|eighths| libm::exp2(f64::from(eighths) / 8.0));
    let rise_at = |x: f64| (x, (formula.at(x).0 - formula.at(0.0).0).abs());
    let points: Vec<(f64, f64)> = sizes.flat_map(|size| [size, -size]).map(rise_at).collect();
    let enough = rise.min(points.iter().map(|it| it.1).fold(0.0, f64::max) / 2.0);
    points.into_iter().find(|point| point.1 >= enough && point.1 > 0.0)
}

fn mean(numbers: impl ExactSizeIterator<Item = f64>) -> Option<f64> {
    let count = numbers.len();
    (count > 0).then(|| numbers.sum::<f64>() / count as f64)
}
