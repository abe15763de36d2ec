//! Where a curve that is known only at a few noisy points is highest.

use serde::{Deserialize, Serialize};

use crate::base::random::Stream;

const DRAWS: usize = 4000;

#[derive(Clone, Copy)]
pub(crate) struct Point {
    pub(crate) x: f64,
    pub(crate) y: f64,
    /// The standard error of `y`.
    pub(crate) error: f64,
}

/// With its 95% interval.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub(crate) struct Peak {
    pub(crate) value: f64,
    pub(crate) low: f64,
    pub(crate) high: f64,
}

/// `points` must be in order of `x`. The interval is a parametric bootstrap, which assumes no shape
/// beyond a smooth top.
pub(crate) fn find(points: &[Point]) -> Peak {
    let mut stream = Stream::new(0, "peak", 0);
    let mut draw = || {
        let drawn = points
            .iter()
            .map(|point| Point { y: point.y + point.error * stream.normal(), ..*point });
        top(&drawn.collect::<Vec<_>>())
    };
    let mut tops: Vec<f64> = (0..DRAWS).map(|_| draw()).collect();
    tops.sort_by(f64::total_cmp);
    let value = top(points);
    Peak { value, low: tops[DRAWS / 40].min(value), high: tops[DRAWS - 1 - DRAWS / 40].max(value) }
}

/// The top of the parabola through the highest point and its neighbours, unless that point is an end.
fn top(points: &[Point]) -> f64 {
    let highest =
        (0..points.len()).max_by(|&a, &b| points[a].y.total_cmp(&points[b].y)).unwrap_or(0);
    let Some([left, middle, right]) =
        highest.checked_sub(1).and_then(|at| points[at..].first_chunk())
    else {
        return points[highest].x;
    };
    let (rise, fall) =
        ((middle.y - left.y) / (middle.x - left.x), (middle.y - right.y) / (right.x - middle.x));
    let share = if rise + fall > 0.0 { rise / (rise + fall) } else { 0.5 };
    (left.x + middle.x + share * (right.x - left.x)) / 2.0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn curve(error: f64, stream: &mut Stream) -> Vec<Point> {
        let point =
            |x: f64| Point { x, y: -(x - 62.0).powi(2) / 40.0 + error * stream.normal(), error };
        [0.0, 20.0, 50.0, 70.0, 100.0, 150.0].map(point).into()
    }

    #[test]
    fn an_exact_parabola_has_its_top_and_a_slope_its_end() {
        let exact = curve(0.0, &mut Stream::new(1, "test", 0));
        let Peak { value, low, high } = find(&exact);
        assert!([value, low, high].iter().all(|it| (it - 62.0).abs() < 1e-9), "{value}");
        assert_eq!(find(&exact[..3]).value, 50.0);
    }

    #[test]
    fn the_interval_covers_the_true_top() {
        let covers = |&seed: &u64| {
            let peak = find(&curve(12.0, &mut Stream::new(seed, "test", 0)));
            (peak.low..=peak.high).contains(&62.0)
        };
        let covered = (0..300).filter(covers).count();
        assert!((273..=299).contains(&covered), "{covered}");
    }
}
