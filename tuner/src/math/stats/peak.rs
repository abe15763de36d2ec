//! Where a curve that is known only at a few noisy points is highest.
//!
//! All that is assumed is that it has one peak. Then a point that is significantly lower than one to
//! its right must lie left of the peak, whatever the curve's shape.

use serde::{Deserialize, Serialize};

use super::significance::{LEVEL, p_value};
use super::{Estimate, Z_95, score_at};

/// A value, and the match that it played.
pub(crate) type Point<'a> = (f64, &'a Estimate);

/// With its 95% interval.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub(crate) struct Peak {
    pub(crate) value: f64,
    pub(crate) low: f64,
    pub(crate) high: f64,
}

/// `points` must be in order of value.
pub(crate) fn find(points: &[Point<'_>]) -> Peak {
    let curve: Vec<(f64, f64)> =
        points.iter().map(|(x, estimate)| (*x, estimate.central().unwrap_or_default())).collect();
    let value = top(&curve);
    let [low, high] = ends(points, value);
    Peak {
        value,
        low: low.unwrap_or(points[0].0),
        high: high.unwrap_or(points[points.len() - 1].0),
    }
}

/// The nearest values below and above the `top` that are significantly far down their slopes.
pub(crate) fn ends(points: &[Point<'_>], top: f64) -> [Option<f64>; 2] {
    let is_below_any = |at: usize, others: &[Point<'_>]| {
        others.iter().any(|other| p_value_of_rise(points[at].1, other.1, points.len()) < LEVEL)
    };
    let left = points.partition_point(|point| point.0 < top);
    let low = (0..left).rfind(|&at| is_below_any(at, &points[at..]));
    let high = (left..points.len()).find(|&at| is_below_any(at, &points[..at]));
    [low, high].map(|end| end.map(|at| points[at].0))
}

/// Of the hypothesis that the curve is level.
pub(crate) fn p_value_of_level(points: &[Point<'_>]) -> f64 {
    let pairs = points.iter().flat_map(|from| points.iter().map(move |to| (from.1, to.1)));
    pairs.map(|(from, to)| p_value_of_rise(from, to, points.len())).fold(1.0, f64::min)
}

/// With Bonferroni's correction for all the pairs among this many `points`. The error of a difference
/// comes from the two ends of the intervals that face each other.
fn p_value_of_rise(from: &Estimate, to: &Estimate, points: usize) -> f64 {
    let scores = |it: &Estimate| {
        let perfect = f64::from(it.elo_high.is_none());
        [(it.elo_low, 0.0), (it.elo, perfect), (it.elo_high, 1.0)]
            .map(|(elo, open)| elo.map_or(open, score_at))
    };
    let ([_, lower, its_high], [its_low, higher, _]) = (scores(from), scores(to));
    if higher <= lower {
        return 1.0;
    }
    let z = Z_95 * (higher - lower) / libm::hypot(its_high - lower, higher - its_low);
    p_value(z) * (points * (points - 1) / 2) as f64
}

/// The top of the parabola through the highest point and its neighbours, unless that point is an end.
fn top(curve: &[(f64, f64)]) -> f64 {
    let highest = (0..curve.len()).max_by(|&a, &b| curve[a].1.total_cmp(&curve[b].1)).unwrap_or(0);
    let Some([left, middle, right]) =
        highest.checked_sub(1).and_then(|at| curve[at..].first_chunk())
    else {
        return curve[highest].0;
    };
    let (rise, fall) =
        ((middle.1 - left.1) / (middle.0 - left.0), (middle.1 - right.1) / (right.0 - middle.0));
    let share = if rise + fall > 0.0 { rise / (rise + fall) } else { 0.5 };
    (left.0 + middle.0 + share * (right.0 - left.0)) / 2.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Stream;
    use crate::math::stats::simulation;

    const VALUES: [f64; 6] = [0.0, 20.0, 50.0, 70.0, 100.0, 150.0];

    /// The peak and the p-value of a level curve, in each of some sweeps.
    fn sweeps(elo_at: fn(f64) -> f64, pairs: u64) -> Vec<(Peak, f64)> {
        let sweep = |seed| {
            let mut stream = Stream::new(seed, "test", 0);
            let played = VALUES.map(|x| simulation::play(elo_at(x), pairs, &mut stream).estimate());
            let points: Vec<Point<'_>> = VALUES.into_iter().zip(&played).collect();
            (find(&points), p_value_of_level(&points))
        };
        (0..200).map(sweep).collect()
    }

    #[test]
    fn an_exact_parabola_has_its_top_and_a_slope_its_end() {
        let exact = VALUES.map(|x| (x, -(x - 62.0).powi(2)));
        assert!((top(&exact) - 62.0).abs() < 1e-9 && top(&exact[..3]) == 50.0);
    }

    #[test]
    fn the_interval_covers_the_top_of_a_parabola_and_of_a_cliff() {
        let parabola: fn(f64) -> f64 = |x| -(x - 68.0).powi(2) / 40.0;
        let cliff: fn(f64) -> f64 =
            |x| if x < 68.0 { x } else { 68.0 - 3.0 * (x - 68.0).sqrt() * 30.0 };
        for (curve, pairs) in [(parabola, 3), (parabola, 1000), (cliff, 20), (cliff, 3000)] {
            let found = sweeps(curve, pairs);
            let covered = found.iter().filter(|it| (it.0.low..=it.0.high).contains(&68.0)).count();
            let closed = found.iter().filter(|it| it.0.low >= 20.0 && it.0.high <= 100.0).count();
            assert!(covered >= 190 && (pairs < 1000 || closed >= 100), "{covered} {closed}");
        }
    }

    #[test]
    fn a_level_curve_seldom_seems_to_have_a_peak() {
        for pairs in [2, 10, 200] {
            let claims = sweeps(|_| 0.0, pairs).iter().filter(|it| it.1 < LEVEL).count();
            assert!(claims <= 14, "{claims} of 200 with {pairs} pairs");
        }
    }
}
