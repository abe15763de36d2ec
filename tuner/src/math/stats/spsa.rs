//! Simultaneous perturbation stochastic approximation, by fishtest's and OpenBench's conventions.

use super::significance::t_95;
use super::{Estimate, elo_of};
use crate::base::random::Stream;

const ALPHA: f64 = 0.602;
const GAMMA: f64 = 0.101;
/// The stability constant, as a share of the iterations.
const STABILITY: f64 = 0.1;
/// Fishtest's.
pub(crate) const USUAL_R_END: f64 = 0.002;
/// With a shorter step, both players mostly get the same integer. OpenBench has the same floor.
pub(crate) const LEAST_INTEGER_STEP: f64 = 0.5;
/// With fewer, their variance is too rough for an interval.
const FEWEST_ITERATIONS: u32 = 20;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Parameter {
    pub(crate) name: String,
    pub(crate) is_integer: bool,
    pub(crate) start: f64,
    pub(crate) min: f64,
    pub(crate) max: f64,
    /// How far the two players are from the value, in the last iteration. 0 holds it.
    pub(crate) c_end: f64,
    /// The share of that by which one more win than losses then moves the value.
    pub(crate) r_end: f64,
}

impl Parameter {
    /// The value to play with for good.
    pub(crate) fn settled(&self, value: f64) -> f64 {
        if self.is_integer { value.round() + 0.0 } else { tidy(value) }
    }
}

/// Short enough to read, and the same when it is read back.
pub(crate) fn tidy(value: f64) -> f64 {
    format!("{value:.6e}").parse::<f64>().unwrap_or(value) + 0.0
}

/// One iteration's two players.
pub(crate) struct Perturbation {
    signs: Vec<f64>,
    /// The values with the signs added, and with them taken away.
    pub(crate) players: [Vec<f64>; 2],
}

pub(crate) struct Optimiser<'a> {
    parameters: &'a [Parameter],
    iterations: u32,
    seed: u64,
    /// The least `c_k` of an integer.
    floor: f64,
    pub(crate) done: u32,
    pub(crate) values: Vec<f64>,
    /// For each parameter, over the iterations: the sum of the score by which the player with the
    /// higher value led, and of its square.
    leads: Vec<[f64; 2]>,
}

impl<'a> Optimiser<'a> {
    pub(crate) fn new(parameters: &'a [Parameter], iterations: u32, seed: u64) -> Self {
        let values = parameters.iter().map(|parameter| parameter.start).collect();
        Self {
            parameters,
            iterations,
            seed,
            floor: 0.0,
            done: 0,
            values,
            leads: vec![[0.0; 2]; parameters.len()],
        }
    }

    pub(crate) fn with_floor(self, floor: f64) -> Self {
        Self { floor, ..self }
    }

    /// Plans this many `more` iterations, whose gains are those at the end of one run of the new length.
    pub(crate) fn plan(&mut self, parameters: &'a [Parameter], more: u32) {
        (self.parameters, self.iterations) = (parameters, self.done + more);
    }

    /// `c_k` and `a_k` for the coming iteration.
    fn gains(&self, parameter: &Parameter) -> (f64, f64) {
        let (k, last) = (f64::from(self.done + 1), f64::from(self.iterations));
        let stability = STABILITY * last;
        let c = parameter.c_end * libm::pow(last / k, GAMMA);
        let c = if parameter.is_integer && c > 0.0 { c.max(self.floor) } else { c };
        let a_end = parameter.r_end * parameter.c_end * parameter.c_end;
        (c, a_end * libm::pow((stability + last) / (stability + k), ALPHA))
    }

    pub(crate) fn perturbation(&self) -> Perturbation {
        let mut stream = Stream::new(self.seed, "spsa", self.done.into());
        let mut perturbation = Perturbation { signs: Vec::new(), players: Default::default() };
        for (parameter, value) in self.parameters.iter().zip(&self.values) {
            let (sign, chance) = ([1.0, -1.0][stream.below(2)], stream.fraction());
            let step = sign * self.gains(parameter).0;
            perturbation.signs.push(sign);
            for (player, moved) in perturbation.players.iter_mut().zip([value + step, value - step])
            {
                let is_dithered = parameter.is_integer && step != 0.0;
                let moved = if is_dithered { (moved + chance).floor() } else { moved };
                player.push(parameter.settled(moved.clamp(parameter.min, parameter.max)));
            }
        }
        perturbation
    }

    /// Ends the iteration, in whose `games` the first player won `lead` more than it lost.
    pub(crate) fn step(&mut self, perturbation: &Perturbation, lead: i32, games: u32) {
        for (at, parameter) in self.parameters.iter().enumerate().filter(|it| it.1.c_end > 0.0) {
            let ((c, a), lead) = (self.gains(parameter), perturbation.signs[at] * f64::from(lead));
            self.values[at] = (self.values[at] + a / c * lead).clamp(parameter.min, parameter.max);
            let score = lead / f64::from(2 * games);
            self.leads[at] = [self.leads[at][0] + score, self.leads[at][1] + score * score];
        }
        self.done += 1;
    }

    /// How the player with the higher value of a parameter did against the other, with an interval
    /// from the variance between iterations.
    pub(crate) fn higher_against_lower(&self, at: usize) -> Estimate {
        let (count, [sum, squares]) = (f64::from(self.done), self.leads[at]);
        let mean = sum / count;
        let error = ((squares / count - mean * mean) / (count - 1.0)).sqrt();
        let end = |sign: f64| {
            elo_of(0.5 + mean + sign * t_95(count - 1.0) * error)
                .filter(|_| error > 0.0 && self.done >= FEWEST_ITERATIONS)
        };
        Estimate {
            elo: elo_of(0.5 + mean).filter(|_| self.parameters[at].c_end > 0.0),
            elo_low: end(-1.0),
            elo_high: end(1.0),
            ..Estimate::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parameter(is_integer: bool, start: f64) -> Parameter {
        Parameter {
            name: "x".into(),
            is_integer,
            start,
            min: 0.0,
            max: 1000.0,
            c_end: 10.0,
            r_end: 0.002,
        }
    }

    #[test]
    fn the_first_and_last_steps_follow_the_conventions() {
        let parameters = [parameter(false, 500.0)];
        let mut walk = Optimiser::new(&parameters, 1000, 1);
        for (done, c, moved) in [(0, 20.090_93, 0.125_73), (999, 10.0, 0.06)] {
            (walk.done, walk.values[0]) = (done, 500.0);
            let perturbation = walk.perturbation();
            let [plus, minus] =
                [perturbation.players[0][0] - 500.0, perturbation.players[1][0] - 500.0];
            assert!((plus.abs() - c).abs() < 1e-3 && (plus + minus).abs() < 1e-3, "{plus}");
            walk.step(&perturbation, 3, 16);
            assert!(
                (walk.values[0] - 500.0 - plus.signum() * moved).abs() < 1e-4,
                "{:?}",
                walk.values
            );
        }
    }

    #[test]
    fn a_continuation_has_the_gains_of_one_long_run() {
        let parameters = [parameter(false, 500.0)];
        let [mut short, mut long] = [100, 400].map(|it| Optimiser::new(&parameters, it, 1));
        (short.done, long.done) = (100, 100);
        short.plan(&parameters, 300);
        assert_eq!(short.gains(&parameters[0]), long.gains(&parameters[0]));
        assert!((short.gains(&parameters[0]).0 - 11.491).abs() < 1e-3);
    }

    #[test]
    fn a_short_step_still_parts_two_integers_and_none_holds_its_parameter() {
        let parameters = [0.1, 0.0].map(|c_end| Parameter { c_end, ..parameter(true, 7.0) });
        let mut walk = Optimiser::new(&parameters, 200, 1).with_floor(LEAST_INTEGER_STEP);
        for _ in 0..200 {
            let perturbation = walk.perturbation();
            let [plus, minus] = &perturbation.players;
            assert_eq!([(plus[0] - minus[0]).abs(), plus[1], minus[1]], [1.0, 7.0, 7.0]);
            walk.step(&perturbation, 3, 16);
        }
        assert!(walk.values[1] == 7.0 && walk.higher_against_lower(1).elo.is_none());
    }

    #[test]
    fn integers_are_rounded_at_random_and_kept_in_range() {
        let parameters = [parameter(true, 500.25), parameter(true, 1.0)];
        let mut mean = 0.0;
        for seed in 0..2000 {
            let [plus, minus] = Optimiser::new(&parameters, 1, seed).perturbation().players;
            assert_eq!((plus[0].fract(), plus[1].min(minus[1])), (0.0, 0.0));
            mean += (plus[0] + minus[0]) / 4000.0;
        }
        assert!((mean - 500.25).abs() < 0.03, "{mean}");
    }
}
