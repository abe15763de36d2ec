//! L-BFGS with a backtracking line search, preconditioned by the Gauss-Newton Hessian. Bounds are
//! handled by an active set.

use std::sync::Arc;

use super::data::total_weight;
use super::gram::Gram;
use super::inverse::Inverse;
use super::objective::{LossAndGradient, Objective};
use super::penalty::{Kind, Penalty};
use crate::math::matrix::{Precision, dot};

/// Steps before the Hessian is computed again.
const STEPS_PER_HESSIAN: usize = 12;
/// After this many rounds, bounds only enter the active set.
const MOST_ACTIVE_SET_ROUNDS: usize = 40;

#[derive(Clone)]
pub(super) struct Solver<'a> {
    pub(super) objective: Objective<'a>,
    pub(super) state: State,
}

/// Where a solver stands. It outlives the solver, so that the data's labels can change.
#[derive(Clone)]
pub(super) struct State {
    pub(super) point: Vec<f64>,
    /// Of the data alone, at `point`.
    pub(super) unpenalised: LossAndGradient,
    /// Of the data alone, at or near `point`. It does not depend on the labels.
    pub(super) hessian: Gram,
    /// Every how many positions go into `hessian`.
    pub(super) stride: usize,
    pub(super) passes: usize,
    most_passes: usize,
}

/// The minimum of the quadratic model, and the penalties that are active there.
pub(super) struct NewtonPoint<'a> {
    pub(super) point: Vec<f64>,
    pub(super) active: Vec<&'a Penalty>,
    pub(super) inverse: Inverse,
}

impl<'a> Solver<'a> {
    pub(super) fn new(
        objective: Objective<'a>,
        point: Vec<f64>,
        stride: usize,
        most_passes: usize,
    ) -> Self {
        let (unpenalised, hessian) =
            (objective.loss_and_gradient(&point), objective.hessian(&point, stride));
        let state = State { point, unpenalised, hessian, stride, passes: 1, most_passes };
        Self { objective, state }
    }

    /// Goes on from where a solver of a part of the data has got to. Its Hessian serves for the first steps.
    pub(super) fn after_warm_start(
        objective: Objective<'a>,
        warm: Self,
        stride: usize,
        most_passes: usize,
    ) -> Self {
        let share = total_weight(warm.objective.chunks) / total_weight(objective.chunks);
        let State { point, hessian: Gram::Dense(hessian), .. } = warm.state else {
            return Self::new(objective, warm.state.point, stride, most_passes);
        };
        let hessian = Gram::Dense(Arc::new(Arc::unwrap_or_clone(hessian).times(1.0 / share)));
        let unpenalised = objective.loss_and_gradient(&point);
        Self {
            objective,
            state: State { point, unpenalised, hessian, stride, passes: 1, most_passes },
        }
    }

    /// Goes on from `state`, which was reached under other labels.
    pub(super) fn relabelled(objective: Objective<'a>, state: State) -> Self {
        let unpenalised = objective.loss_and_gradient(&state.point);
        Self { objective, state: State { unpenalised, ..state } }
    }

    /// A copy that may go on for this many passes.
    pub(super) fn with_more_passes(&self, passes: usize) -> Self {
        let state = State { most_passes: self.state.passes + passes, ..self.state.clone() };
        Self { objective: self.objective, state }
    }

    pub(super) fn update_hessian(&mut self) {
        self.state.hessian = self.objective.hessian(&self.state.point, self.state.stride);
    }

    /// Where the minimum under `penalties` would be, if the loss were quadratic.
    pub(super) fn newton_point<'s>(&self, penalties: &'s [Penalty]) -> NewtonPoint<'s> {
        // Just enough that a weight which no position shows stays where it is.
        let damping = 1e-5 * self.objective.curvature_of_one_position();
        let mut is_active: Vec<bool> =
            penalties.iter().map(|it| it.is_active_at(&self.state.point)).collect();
        for round in 0.. {
            let active: Vec<&Penalty> =
                penalties.iter().zip(&is_active).filter(|it| *it.1).map(|it| it.0).collect();
            let inverse = Inverse::new(&self.state.hessian, damping, &active);
            let here = with_penalties(&self.state.unpenalised, &self.state.point, &active);
            let step = inverse.times(&here.gradient, Precision::Fine);
            let point = moved(&self.state.point, &step, -1.0);
            // Dropping and adding bounds can cycle; only adding cannot.
            let keeps_all = round >= MOST_ACTIVE_SET_ROUNDS;
            let stays_active = |(penalty, &was_active): (&Penalty, &bool)| {
                penalty.is_active_at(&point) || was_active && keeps_all
            };
            let now: Vec<bool> = penalties.iter().zip(&is_active).map(stays_active).collect();
            if now == is_active {
                return NewtonPoint { point, active, inverse };
            }
            is_active = now;
        }
        unreachable!("the active set can only grow")
    }

    /// Goes on until a step would gain less than `tolerance`, and says whether it got there.
    pub(super) fn minimise(
        &mut self,
        penalties: &[Penalty],
        tolerance: impl Fn(f64) -> f64,
    ) -> bool {
        if self.objective.model.has_curves() {
            return self.minimise_through_curves(penalties, tolerance);
        }
        let has_bounds = penalties.iter().any(|penalty| penalty.kind == Kind::AtMost);
        while self.state.passes < self.state.most_passes {
            let (passes, newton_point) = (self.state.passes, self.newton_point(penalties));
            if !self.descend(&newton_point, &tolerance) {
                self.update_hessian();
            } else if !has_bounds || self.state.passes == passes {
                return true;
            }
        }
        false
    }

    /// A curve's slope moves with its weights, so only a fresh Hessian can say that little is left to
    /// gain. And at a corner of the curve it never says so, so the end is a round that gains little.
    fn minimise_through_curves(
        &mut self,
        penalties: &[Penalty],
        tolerance: impl Fn(f64) -> f64,
    ) -> bool {
        let loss = |State { unpenalised, point, .. }: &State| {
            let active: Vec<_> = penalties.iter().filter(|it| it.is_active_at(point)).collect();
            with_penalties(unpenalised, point, &active).loss
        };
        loop {
            let before = loss(&self.state);
            self.descend(&self.newton_point(penalties), &tolerance);
            if self.state.passes >= self.state.most_passes {
                return false;
            }
            if (before - loss(&self.state)).abs() <= tolerance(self.state.unpenalised.loss) {
                return true;
            }
            self.update_hessian();
        }
    }

    fn descend(&mut self, newton_point: &NewtonPoint<'_>, tolerance: impl Fn(f64) -> f64) -> bool {
        let mut here =
            with_penalties(&self.state.unpenalised, &self.state.point, &newton_point.active);
        let mut history: Vec<[Vec<f64>; 2]> = Vec::new();
        for _ in 0..STEPS_PER_HESSIAN {
            let step = lbfgs_step(&here.gradient, &history, &newton_point.inverse);
            let decrement = dot(&step, &here.gradient);
            let least_gain = tolerance(self.state.unpenalised.loss);
            if decrement / 2.0 <= least_gain {
                return true;
            }
            let mut length = self.objective.parameters.longest_step(&step);
            let there = loop {
                if self.state.passes >= self.state.most_passes {
                    return false;
                }
                let point = moved(&self.state.point, &step, -length);
                let unpenalised = self.objective.loss_and_gradient(&point);
                self.state.passes += 1;
                let there = with_penalties(&unpenalised, &point, &newton_point.active);
                if there.loss <= here.loss - 1e-4 * length * decrement {
                    let pair = [
                        moved(&point, &self.state.point, -1.0),
                        moved(&there.gradient, &here.gradient, -1.0),
                    ];
                    history.extend((dot(&pair[0], &pair[1]) > 0.0).then_some(pair));
                    (self.state.point, self.state.unpenalised) = (point, unpenalised);
                    break there;
                }
                length /= 4.0;
                if self.objective.model.has_curves() && length * decrement <= least_gain {
                    return true;
                }
            };
            here = there;
        }
        false
    }
}

fn with_penalties(
    data: &LossAndGradient,
    point: &[f64],
    penalties: &[&Penalty],
) -> LossAndGradient {
    let mut total = data.clone();
    for penalty in penalties {
        total.loss += penalty.add_gradient(point, &mut total.gradient);
    }
    total
}

/// The two-loop recursion. Each pair in `history` is a step and the change of gradient over it.
fn lbfgs_step(gradient: &[f64], history: &[[Vec<f64>; 2]], inverse: &Inverse) -> Vec<f64> {
    let (mut step, mut alphas) = (gradient.to_vec(), Vec::new());
    for [taken, change] in history.iter().rev() {
        let alpha = dot(taken, &step) / dot(taken, change);
        step = moved(&step, change, -alpha);
        alphas.push(alpha);
    }
    step = inverse.times(&step, Precision::Rough);
    for ([taken, change], alpha) in history.iter().zip(alphas.into_iter().rev()) {
        step = moved(&step, taken, alpha - dot(change, &step) / dot(taken, change));
    }
    step
}

fn moved(from: &[f64], direction: &[f64], length: f64) -> Vec<f64> {
    from.iter().zip(direction).map(|(from, direction)| from + length * direction).collect()
}
