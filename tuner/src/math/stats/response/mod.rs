//! The best values of several parameters, from games between players who had random ones: a
//! response surface.

mod axis;
mod basis;
mod model;
mod surface;

pub(crate) use axis::Axis;
use model::{Model, Tops, coded};

use super::Estimate;
use super::regression::Trial;
use super::significance::holm;

/// Later games leave out the values that lose more Elo than this.
const DEEPEST_DROP: f64 = 100.0;
/// Narrowing an axis discards earlier games, so it must cut off at least this share.
const LEAST_CUT: f64 = 0.25;
const CURVE_POINTS: u32 = 24;

/// What is known of one parameter.
pub(crate) struct Best {
    pub(crate) value: f64,
    /// The 95% interval of its value at the top of the surface.
    pub(crate) interval: [f64; 2],
    /// That of its best value when the others have theirs.
    pub(crate) held: [f64; 2],
    /// Of the hypothesis that it does nothing.
    pub(crate) p_value: f64,
    /// If so, it is left at its start.
    pub(crate) is_flat: bool,
    /// The Elo of some values against the best, with the others at theirs.
    pub(crate) curve: Vec<(f64, Estimate)>,
}

pub(crate) struct Response {
    pub(crate) bests: Vec<Best>,
    /// Changes of several parameters together that make no significant difference.
    pub(crate) flat_directions: Vec<Vec<f64>>,
    /// The trials that lay within the axes.
    pub(crate) trials: usize,
    axes: Vec<Axis>,
    whole: Vec<Axis>,
}

impl Response {
    /// From the `trials` within `axes`, which are parts of the `whole` ranges. Where the games cannot
    /// tell, it stays at the `start`.
    pub(crate) fn fit(trials: &[Trial], axes: &[Axis], whole: &[Axis], start: &[f64]) -> Self {
        let is_inside = |levels: &Vec<f64>| axes.iter().zip(levels).all(|(it, &v)| it.holds(v));
        let trials: Vec<&Trial> =
            trials.iter().filter(|it| it.levels.iter().all(is_inside)).collect();
        let model = Model::fit(&trials, axes);
        let p_values: Vec<f64> = (0..axes.len()).map(|axis| model.p_value(axis)).collect();
        // An axis is narrowed only if it matters, though it may be level where it is now.
        let is_free = holm(&p_values).into_iter().enumerate();
        let free = is_free.filter(|&(at, is_free)| is_free || axes[at] != whole[at]);
        let free: Vec<usize> = free.map(|it| it.0).collect();
        let Tops { point: top, intervals, flat_directions } =
            model.tops(&coded(axes, start), &free);
        let best = |at: usize| {
            let (axis, whole, is_flat) = (axes[at], whole[at], !free.contains(&at));
            // Nothing is known of what lies beyond an end.
            let decoded = |[low, high]: [f64; 2]| {
                let [low, high] = [low.min(top[at]), high.max(top[at])];
                let inside = |coded: f64| axis.rounded(axis.decoded(coded));
                [
                    if is_flat || low <= -1.0 { whole.low } else { inside(low) },
                    if is_flat || high >= 1.0 { whole.high } else { inside(high) },
                ]
            };
            let against_top = |value: f64| {
                let mut point = top.clone();
                point[at] = axis.coded(value);
                (value, model.gain(&point, &top))
            };
            Best {
                value: if is_flat { start[at] } else { axis.rounded(axis.decoded(top[at])) },
                interval: decoded(intervals[at][0]),
                held: decoded(intervals[at][1]),
                p_value: p_values[at],
                is_flat,
                curve: axis.values(CURVE_POINTS).into_iter().map(against_top).collect(),
            }
        };
        let in_units = |direction: Vec<f64>| {
            direction.iter().zip(axes).map(|(along, axis)| along * axis.width() / 2.0).collect()
        };
        Self {
            bests: (0..axes.len()).map(best).collect(),
            flat_directions: flat_directions.into_iter().map(in_units).collect(),
            trials: trials.len(),
            axes: axes.to_vec(),
            whole: whole.to_vec(),
        }
    }

    /// Where to play next: nearer the top if the surface is steep, and further out if the top may
    /// lie beyond an end.
    pub(crate) fn next_axes(&self) -> Vec<Axis> {
        let next = |((best, &axis), &whole): ((&Best, &Axis), &Axis)| {
            let is_lost = |it: &&(f64, Estimate)| it.1.elo_high < Some(-DEEPEST_DROP);
            let lost = || best.curve.iter().filter(is_lost).map(|it| it.0);
            let [low, high] = best.interval;
            let reach = axis.width() / 2.0;
            let low = match low < axis.low {
                true => whole.rounded(axis.low - reach),
                false => lost().rfind(|&it| it < low).unwrap_or(axis.low),
            };
            let high = match high > axis.high {
                true => whole.rounded(axis.high + reach),
                false => lost().find(|&it| it > high).unwrap_or(axis.high),
            };
            let is_slight_cut = low >= axis.low
                && high <= axis.high
                && high - low > (1.0 - LEAST_CUT) * axis.width();
            if is_slight_cut || low >= high { axis } else { Axis { low, high, ..axis } }
        };
        self.bests.iter().zip(&self.axes).zip(&self.whole).map(next).collect()
    }
}

#[cfg(test)]
mod tests;
