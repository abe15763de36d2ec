//! L-BFGS, preconditioned by the Gauss-Newton matrix. There is no learning rate to choose.

use super::objective::{Objective, Slope};
use super::penalty::{Kind, Spring};
use crate::math::matrix::{Cholesky, Symmetric, dot};

/// Steps before the matrix is worked out again.
const STEPS_PER_MATRIX: usize = 12;
/// Tries at finding which bounds hold the weights back.
const MOST_SETTLING_ROUNDS: usize = 40;

#[derive(Clone)]
pub(super) struct Solver<'a> {
    pub(super) objective: Objective<'a>,
    pub(super) point: Vec<f64>,
    /// Of the data alone, at `point`.
    pub(super) slope: Slope,
    /// Of the data alone, at or near `point`.
    pub(super) curvature: Symmetric,
    /// Every how many positions go into `curvature`.
    pub(super) stride: usize,
    pub(super) passes: usize,
    most_passes: usize,
}

/// The lowest point of the quadratic model, and what holds it there.
pub(super) struct Forecast<'a> {
    pub(super) point: Vec<f64>,
    pub(super) pulling: Vec<&'a Spring>,
    pub(super) factor: Cholesky,
}

impl<'a> Solver<'a> {
    pub(super) fn new(
        objective: Objective<'a>,
        point: Vec<f64>,
        stride: usize,
        most_passes: usize,
    ) -> Self {
        let (slope, curvature) = (objective.slope(&point), objective.curvature(&point, stride));
        Self { objective, point, slope, curvature, stride, passes: 1, most_passes }
    }

    /// A copy that may go on for this many passes.
    pub(super) fn with_more_passes(&self, passes: usize) -> Self {
        Self { most_passes: self.passes + passes, ..self.clone() }
    }

    pub(super) fn measure_curvature(&mut self) {
        self.curvature = self.objective.curvature(&self.point, self.stride);
    }

    /// Where the minimum under `springs` would be, if the loss were quadratic.
    pub(super) fn forecast<'s>(&self, springs: &'s [Spring]) -> Forecast<'s> {
        // Just enough that a weight which no position shows stays where it is.
        let damping = 1e-5 * self.objective.curvature_of_one_position();
        let mut is_pulling: Vec<bool> = springs.iter().map(|it| it.pulls_at(&self.point)).collect();
        for round in 0.. {
            let pulling: Vec<&Spring> =
                springs.iter().zip(&is_pulling).filter(|it| *it.1).map(|it| it.0).collect();
            let mut matrix = self.curvature.clone();
            (0..matrix.size()).for_each(|at| matrix.add(at, at, damping));
            pulling.iter().for_each(|spring| spring.stiffen(&mut matrix));
            let factor = matrix.factor(|_| 0.0);
            let step = factor.solve(&with_springs(&self.slope, &self.point, &pulling).gradient);
            let point = moved(&self.point, &step, -1.0);
            // Letting go of bounds and taking on others can go round in a circle; only taking cannot.
            let keeps_all = round >= MOST_SETTLING_ROUNDS;
            let pulls =
                |(spring, &did): (&Spring, &bool)| spring.pulls_at(&point) || did && keeps_all;
            let now: Vec<bool> = springs.iter().zip(&is_pulling).map(pulls).collect();
            if now == is_pulling {
                return Forecast { point, pulling, factor };
            }
            is_pulling = now;
        }
        unreachable!("the springs that pull can only become more")
    }

    /// Goes on until a step would gain less than `enough`, and says whether it got there.
    pub(super) fn minimise(&mut self, springs: &[Spring], enough: impl Fn(f64) -> f64) -> bool {
        let has_bounds = springs.iter().any(|spring| spring.kind == Kind::AtMost);
        while self.passes < self.most_passes {
            let (passes, forecast) = (self.passes, self.forecast(springs));
            if !self.descend(&forecast, &enough) {
                self.measure_curvature();
            } else if !has_bounds || self.passes == passes {
                return true;
            }
        }
        false
    }

    fn descend(&mut self, forecast: &Forecast<'_>, enough: impl Fn(f64) -> f64) -> bool {
        let mut here = with_springs(&self.slope, &self.point, &forecast.pulling);
        let mut history: Vec<[Vec<f64>; 2]> = Vec::new();
        for _ in 0..STEPS_PER_MATRIX {
            let step = newton_step(&here.gradient, &history, &forecast.factor);
            let promise = dot(&step, &here.gradient);
            if promise / 2.0 <= enough(self.slope.loss) {
                return true;
            }
            let mut length = self.objective.parameters.longest_step(&step);
            let there = loop {
                if self.passes >= self.most_passes {
                    return false;
                }
                let point = moved(&self.point, &step, -length);
                let slope = self.objective.slope(&point);
                self.passes += 1;
                let there = with_springs(&slope, &point, &forecast.pulling);
                if there.loss <= here.loss - 1e-4 * length * promise {
                    let pair = [
                        moved(&point, &self.point, -1.0),
                        moved(&there.gradient, &here.gradient, -1.0),
                    ];
                    history.extend((dot(&pair[0], &pair[1]) > 0.0).then_some(pair));
                    (self.point, self.slope) = (point, slope);
                    break there;
                }
                length /= 4.0;
            };
            here = there;
        }
        false
    }
}

fn with_springs(data: &Slope, point: &[f64], springs: &[&Spring]) -> Slope {
    let mut slope = data.clone();
    for spring in springs {
        slope.loss += spring.pull(point, &mut slope.gradient);
    }
    slope
}

/// L-BFGS's two loops. Each pair in `history` is a step and the change of gradient over it.
fn newton_step(gradient: &[f64], history: &[[Vec<f64>; 2]], factor: &Cholesky) -> Vec<f64> {
    let (mut step, mut shares) = (gradient.to_vec(), Vec::new());
    for [taken, change] in history.iter().rev() {
        let share = dot(taken, &step) / dot(taken, change);
        step = moved(&step, change, -share);
        shares.push(share);
    }
    step = factor.solve(&step);
    for ([taken, change], share) in history.iter().zip(shares.into_iter().rev()) {
        step = moved(&step, taken, share - dot(change, &step) / dot(taken, change));
    }
    step
}

fn moved(from: &[f64], direction: &[f64], length: f64) -> Vec<f64> {
    from.iter().zip(direction).map(|(from, direction)| from + length * direction).collect()
}
