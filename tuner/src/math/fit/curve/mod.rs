//! Groups of weights that pass through a curve, as king safety often does.
//!
//! In each phase, a group adds `m · f(x)` for White and takes away the same for Black. `x` is the sum
//! of that side's weights in the group, and `m` the sum of its multipliers, or 1 if there are none.

mod formula;
pub(super) mod reach;
pub(super) mod start;

use counterweight::chess::Color;
pub(crate) use formula::{Formula, Operator};

use super::data::RealFeature;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Curve {
    /// For the opening and for the ending.
    pub(crate) formulas: [Formula; 2],
    pub(crate) has_multipliers: bool,
}

/// The sum of a curve that a column goes into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Input {
    pub(crate) curve: usize,
    pub(crate) side: Color,
    pub(crate) part: Part,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    Argument,
    Multiplier,
}

/// The curves of an evaluation. Most have none.
#[derive(Clone, Debug, Default)]
pub(crate) struct Curves {
    pub(crate) list: Vec<Curve>,
    /// By column. Those that have none, or lie past the end, only add to the score.
    pub(crate) inputs: Vec<Option<Input>>,
}

/// For each sum of one curve, a number in each phase.
#[derive(Clone, Copy, Default)]
pub(super) struct BySum([[[f64; 2]; 2]; 2]);

impl BySum {
    pub(super) fn get(&self, side: Color, part: Part) -> [f64; 2] {
        self.0[side as usize][part as usize]
    }

    fn get_mut(&mut self, side: Color, part: Part) -> &mut [f64; 2] {
        &mut self.0[side as usize][part as usize]
    }
}

impl Curves {
    pub(crate) fn input(&self, column: impl Into<usize>) -> Option<Input> {
        *self.inputs.get(column.into())?
    }

    pub(crate) fn curve_of(&self, column: u16) -> Option<usize> {
        self.input(column).map(|input| input.curve)
    }

    /// Splits a position's features into those that only add, and those of each curve.
    pub(crate) fn groups<'f>(
        &self,
        features: &'f [RealFeature],
    ) -> impl Iterator<Item = (Option<usize>, &'f [RealFeature])> {
        let groups = features.chunk_by(|a, b| self.curve_of(a.column) == self.curve_of(b.column));
        groups.map(|group| (self.curve_of(group[0].column), group))
    }

    /// Those of a `curve` that has this `group` of features, given each column's two `weights`.
    pub(super) fn sums(&self, curve: usize, group: &[RealFeature], weights: &[[f64; 2]]) -> BySum {
        let multiplier = [f64::from(!self.list[curve].has_multipliers); 2];
        let mut sums = BySum([[[0.0; 2], multiplier]; 2]);
        for &RealFeature { column, count } in group {
            let Some(Input { side, part, .. }) = self.input(column) else { continue };
            let (sum, weight) = (sums.get_mut(side, part), weights[usize::from(column)]);
            *sum = [0, 1].map(|phase| sum[phase] + weight[phase] * f64::from(count));
        }
        sums
    }
}

impl Curve {
    /// What it brings White in each phase, and the derivative of that by each sum.
    pub(super) fn score_and_slopes(&self, sums: &BySum) -> ([f64; 2], BySum) {
        let (mut scores, mut slopes) = ([0.0; 2], BySum::default());
        for (side, sign) in [(Color::White, 1.0), (Color::Black, -1.0)] {
            for (phase, formula) in self.formulas.iter().enumerate() {
                let (value, slope) = formula.at(sums.get(side, Part::Argument)[phase]);
                let multiplier = sums.get(side, Part::Multiplier)[phase];
                scores[phase] += sign * multiplier * value;
                slopes.get_mut(side, Part::Argument)[phase] = sign * multiplier * slope;
                slopes.get_mut(side, Part::Multiplier)[phase] = sign * value;
            }
        }
        (scores, slopes)
    }
}
