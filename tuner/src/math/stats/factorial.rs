//! What each of many changes costs, from games in which the players had them at random.

use super::regression::{Regression, Trial, VAGUE};
use super::significance::{holm, p_value};
use super::{Estimate, score_at};
use crate::math::matrix::dot;

/// An interaction is tested only if this many pairs of games had both changes in one player.
const FEWEST_MEETINGS: usize = 20;
const MOST_INTERACTIONS: usize = 50;
/// Interactions are tested at 1%, a fifth of the usual level, since they are a second family of claims.
const STRICTNESS: f64 = 5.0;

/// A factor's level is 1 in a player who has that change, and otherwise 0.
pub(crate) struct Factorial<'a> {
    trials: Vec<&'a Trial>,
    factors: usize,
    main: Regression,
}

impl<'a> Factorial<'a> {
    pub(crate) fn new(trials: &'a [Trial], factors: usize) -> Self {
        let trials: Vec<&Trial> = trials.iter().collect();
        Self { main: Regression::fit(&trials, &vec![VAGUE; factors], losses), trials, factors }
    }

    /// The Elo that each change loses, on average over what else was changed.
    pub(crate) fn effects(&self) -> Vec<Estimate> {
        (0..self.factors).map(|factor| self.main.estimate(&self.main.unit(factor))).collect()
    }

    pub(crate) fn sum_of_effects(&self) -> Estimate {
        self.main.estimate(&vec![1.0; self.factors])
    }

    /// The pairs of changes that together lose significantly more than their sum, or less, each with
    /// that excess. It allows for the number of pairs. A player has each change with this `chance`.
    pub(crate) fn interactions(&self, chance: f64) -> Vec<([usize; 2], Estimate)> {
        let pairs = (0..self.factors).flat_map(|a| (a + 1..self.factors).map(move |b| [a, b]));
        let pairs: Vec<[usize; 2]> = pairs.collect();
        let residuals: Vec<f64> = self.trials.iter().map(|trial| self.residual(trial)).collect();
        let p_values: Vec<f64> = pairs
            .iter()
            .map(|&pair| STRICTNESS * self.score_test(pair, chance, &residuals))
            .collect();
        let mut found: Vec<usize> =
            (0..).zip(holm(&p_values)).filter(|it| it.1).map(|it| it.0).collect();
        if found.is_empty() {
            return Vec::new();
        }
        found.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
        found.truncate(MOST_INTERACTIONS);

        let joint =
            Regression::fit(&self.trials, &vec![VAGUE; self.factors + found.len()], |levels| {
                let both = found.iter().map(|&at| levels[pairs[at][0]] * levels[pairs[at][1]]);
                losses(&levels.iter().copied().chain(both).collect::<Vec<_>>())
            });
        let estimates = (self.factors..).map(|at| joint.estimate(&joint.unit(at)));
        let interactions = found.iter().map(|&at| pairs[at]).zip(estimates);
        interactions.filter(|(_, estimate)| estimate.sign().is_some()).collect()
    }

    fn residual(&self, trial: &Trial) -> f64 {
        let [first, second] = trial.levels.each_ref().map(|it| dot(it, &self.main.coefficients));
        trial.score - score_at(second - first)
    }

    /// The product of centred levels is uncorrelated with each level, so nothing need be refitted.
    fn score_test(&self, [a, b]: [usize; 2], chance: f64, residuals: &[f64]) -> f64 {
        let (mut sum, mut squares, mut meetings) = (0.0, 0.0, 0);
        for (Trial { levels, .. }, residual) in self.trials.iter().zip(residuals) {
            let [first, second] = levels.each_ref().map(|it| (it[a] - chance) * (it[b] - chance));
            let evidence = (first - second) * residual;
            (sum, squares) = (sum + evidence, squares + evidence * evidence);
            meetings += usize::from(levels.iter().any(|it| it[a] * it[b] > 0.0));
        }
        if meetings >= FEWEST_MEETINGS && squares > 0.0 {
            p_value(sum / squares.sqrt())
        } else {
            1.0
        }
    }
}

fn losses(levels: &[f64]) -> Vec<f64> {
    levels.iter().map(|level| -level).collect()
}

#[cfg(test)]
mod tests {
    use super::super::simulation::trial;
    use super::*;
    use crate::base::random::Stream;

    const WORTHS: [f64; 8] = [150.0, 60.0, 20.0, 0.0, 0.0, 0.0, -10.0, -40.0];

    /// Losing both of the first two costs this `excess` on top.
    fn trials(pairs: usize, excess: f64, seed: u64) -> Vec<Trial> {
        let mut stream = Stream::new(seed, "factorial", 0);
        let play = |_| {
            let holders = WORTHS.map(|_| stream.below(4));
            let levels = [0, 1].map(|player| holders.map(|it| f64::from(it == player)).to_vec());
            trial(levels, |it| -dot(it, &WORTHS) - excess * it[0] * it[1], &mut stream)
        };
        (0..pairs).map(play).collect()
    }

    #[test]
    fn intervals_hold_the_truth_with_few_games_or_many() {
        for (pairs, most) in [(4, 1.0), (12, 1.0), (40, 1.0), (400, 0.97)] {
            let mut held = 0;
            for seed in 0..200 {
                let effects = Factorial::new(&trials(pairs, 0.0, seed), 8).effects();
                let holds = |(it, truth): &(Estimate, f64)| {
                    it.elo_low <= Some(*truth) && Some(*truth) <= it.elo_high
                };
                held += effects.into_iter().zip(WORTHS).filter(holds).count();
            }
            assert!((0.935..=most).contains(&(held as f64 / 1600.0)), "{pairs}: {held}");
        }
    }

    #[test]
    fn an_interaction_is_found_if_there_is_one() {
        let found =
            |excess, seed| Factorial::new(&trials(1500, excess, seed), 8).interactions(0.25);
        assert!((0..100).filter(|&seed| !found(0.0, seed).is_empty()).count() <= 3);
        let planted: Vec<_> = (0..40).flat_map(|seed| found(150.0, seed)).collect();
        let holds = |(pair, it): &&([usize; 2], Estimate)| {
            *pair == [0, 1] && it.elo_low <= Some(150.0) && Some(150.0) <= it.elo_high
        };
        assert!(planted.iter().filter(holds).count() >= 35 && planted.len() <= 45, "{planted:?}");
    }
}
