//! The best values of several parameters, from games between players who had random ones: a
//! response surface.

mod axis;
mod surface;

pub(crate) use axis::Axis;
use surface::{Surface, features, power, product};

use super::Estimate;
use super::regression::{Regression, Trial};
use super::significance::{LEVEL, holm};
use crate::base::random::Stream;
use crate::math::eigen::eigenvectors;

/// Of surfaces, for the intervals.
const DRAWS: usize = 2000;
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
        let coded = |values: &[f64]| -> Vec<f64> {
            axes.iter().zip(values).map(|(axis, &it)| axis.coded(it).clamp(-1.0, 1.0)).collect()
        };
        let size = surface::size(axes.len());
        let regression = Regression::fit(&trials, size, |levels| features(axes, &coded(levels)));
        let model = Model { axes, regression, start: coded(start) };

        let p_values: Vec<f64> = (0..axes.len()).map(|axis| model.p_value_of(axis)).collect();
        // An axis is narrowed only if it matters, though it may be level where it is now.
        let is_free = holm(&p_values).into_iter().enumerate();
        let free = is_free.filter(|&(at, is_free)| is_free || axes[at] != whole[at]);
        let free: Vec<usize> = free.map(|it| it.0).collect();
        let (top, flat_directions) = model.top_nearest_start(&free);
        let intervals = model.intervals(&top, &free);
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
            Best {
                value: if is_flat { start[at] } else { axis.rounded(axis.decoded(top[at])) },
                interval: decoded(intervals[at][0]),
                held: decoded(intervals[at][1]),
                p_value: p_values[at],
                is_flat,
                curve: model.curve(at, &top),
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

/// All its points are coded.
struct Model<'a> {
    axes: &'a [Axis],
    regression: Regression,
    start: Vec<f64>,
}

impl Model<'_> {
    fn p_value_of(&self, axis: usize) -> f64 {
        let powers = (1..=self.axes[axis].degree()).map(|it| self.regression.unit(power(axis, it)));
        self.regression.p_value(&powers.collect::<Vec<_>>())
    }

    /// The top, and the principal axes along which it was kept from leaving the start.
    fn top_nearest_start(&self, free: &[usize]) -> (Vec<f64>, Vec<Vec<f64>>) {
        let mut surface = Surface::new(self.axes, self.regression.coefficients.clone());
        let curved: Vec<usize> =
            free.iter().copied().filter(|&it| self.axes[it].degree() > 1).collect();
        let principal = eigenvectors(&surface.curvature(&curved));
        let stiffness = principal.iter().fold(0.0, |most: f64, it| most.max(it.0.abs()));
        let spread = |(_, vector): (f64, Vec<f64>)| {
            let mut direction = vec![0.0; self.axes.len()];
            curved.iter().zip(vector).for_each(|(&axis, along)| direction[axis] = along);
            direction
        };
        let mut flat: Vec<Vec<f64>> = principal.into_iter().map(spread).collect();
        flat.retain(|direction| curved.len() > 1 && self.p_value_along(direction) >= LEVEL);
        flat.iter().for_each(|direction| surface.tether(direction, &self.start, stiffness));
        (surface.top(&[&self.start, &self.centred(free)], free), flat)
    }

    /// Of the hypothesis that it has neither slope nor curvature that way.
    fn p_value_along(&self, direction: &[f64]) -> f64 {
        let [mut slope, mut curvature] =
            [(); 2].map(|()| vec![0.0; surface::size(direction.len())]);
        for (a, along_a) in direction.iter().enumerate() {
            slope[power(a, 1)] = *along_a;
            for (b, along_b) in direction[..=a].iter().enumerate() {
                curvature[product(direction.len(), a, b)] = along_a * along_b;
            }
        }
        self.regression.p_value(&[slope, curvature])
    }

    fn centred(&self, free: &[usize]) -> Vec<f64> {
        let mut point = self.start.clone();
        free.iter().for_each(|&axis| point[axis] = 0.0);
        point
    }

    /// For each axis, where the tops of surfaces that fit the games lie: with all the `free` axes
    /// moving, and with the others held at `top`.
    fn intervals(&self, top: &[f64], free: &[usize]) -> Vec<[[f64; 2]; 2]> {
        let (mut tops, centre) = (vec![[Vec::new(), Vec::new()]; top.len()], self.centred(free));
        for coefficients in self.regression.draws(Stream::new(0, "surfaces", 0)).take(DRAWS) {
            let surface = Surface::new(self.axes, coefficients);
            let joint = surface.top(&[top, &centre], free);
            for (axis, [moving, held]) in tops.iter_mut().enumerate() {
                moving.push(joint[axis]);
                held.push(surface.top_along(axis, top));
            }
        }
        let middle = |mut values: Vec<f64>| {
            values.sort_by(f64::total_cmp);
            let tail = (DRAWS as f64 * LEVEL / 2.0) as usize;
            [values[tail], values[DRAWS - 1 - tail]]
        };
        tops.into_iter().map(|both| both.map(middle)).collect()
    }

    fn curve(&self, at: usize, top: &[f64]) -> Vec<(f64, Estimate)> {
        let (axis, at_top) = (self.axes[at], features(self.axes, top));
        let value = |step| axis.low + axis.width() * f64::from(step) / f64::from(CURVE_POINTS);
        let mut values: Vec<f64> = (0..=CURVE_POINTS).map(|it| axis.rounded(value(it))).collect();
        values.dedup();
        let against_top = |value: f64| {
            let mut point = top.to_vec();
            point[at] = axis.coded(value);
            let change = features(self.axes, &point).into_iter().zip(&at_top).map(|(a, b)| a - b);
            (value, self.regression.estimate(&change.collect::<Vec<_>>()))
        };
        values.into_iter().map(against_top).collect()
    }
}

#[cfg(test)]
mod tests;
