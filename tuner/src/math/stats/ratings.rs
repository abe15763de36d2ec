//! Ratings of many players: the Bradley-Terry model by maximum likelihood, in which `a` expects `1
//! / (1 + 10^((elo[b] - elo[a]) / 400))` against `b` and a draw is half a win.

use std::collections::BTreeMap;

use super::{Results, Z_95};
use crate::math::matrix::{Cholesky, Symmetric};

const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

/// Two players, and the first one's results.
pub(crate) type HeadToHead = ([usize; 2], Results);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rated {
    /// Ratings can be compared only within a group.
    pub(crate) group: usize,
    pub(crate) elo: f64,
    /// Half the width of the 95% interval.
    pub(crate) margin: f64,
}

/// Rates each of `players` who can be rated. A group averages 0, unless `anchors` fix some of it.
///
/// A finite difference exists only between players who have each taken points, directly or through
/// others, from the other. So each such group is rated by itself.
pub(crate) fn rate(
    players: usize,
    pairings: &[HeadToHead],
    anchors: &BTreeMap<usize, f64>,
) -> Vec<Option<Rated>> {
    let mut rated = vec![None; players];
    for (group, members) in
        groups(players, pairings).into_iter().filter(|it| it.len() > 1).enumerate()
    {
        let inner = |player: usize| members.binary_search(&player).ok();
        let pool = Pool {
            pairings: pairings
                .iter()
                .filter_map(|&([a, b], it)| Some(([inner(a)?, inner(b)?], it)))
                .collect(),
            anchors: members
                .iter()
                .map(|player| anchors.get(player).map(|elo| elo / ELO_PER_LOGIT))
                .collect(),
        };
        let logits = pool.maximum_likelihood();
        for ((&player, logit), variance) in members.iter().zip(&logits).zip(pool.variances(&logits))
        {
            let elo = anchors.get(&player).copied().unwrap_or(logit * ELO_PER_LOGIT);
            rated[player] =
                Some(Rated { group, elo, margin: Z_95 * ELO_PER_LOGIT * variance.max(0.0).sqrt() });
        }
    }
    rated
}

/// The strongly connected components of "took points from", the largest first.
fn groups(players: usize, pairings: &[HeadToHead]) -> Vec<Vec<usize>> {
    let mut edges = [vec![Vec::new(); players], vec![Vec::new(); players]];
    for &([a, b], results) in pairings {
        for (from, to, points) in
            [(a, b, results.points()), (b, a, results.games() - results.points())]
        {
            if points > 0.0 {
                edges[0][from].push(to);
                edges[1][to].push(from);
            }
        }
    }
    let (mut groups, mut is_placed) = (Vec::<Vec<usize>>::new(), vec![false; players]);
    while let Some(root) = is_placed.iter().position(|&placed| !placed) {
        let [forward, backward] = edges.each_ref().map(|edges| {
            let (mut is_reached, mut frontier) = (vec![false; players], vec![root]);
            while let Some(player) = frontier.pop() {
                if !is_placed[player] && !std::mem::replace(&mut is_reached[player], true) {
                    frontier.extend(&edges[player]);
                }
            }
            is_reached
        });
        groups.push((0..players).filter(|&player| forward[player] && backward[player]).collect());
        groups.iter().last().into_iter().flatten().for_each(|&player| is_placed[player] = true);
    }
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups
}

/// One group, with ratings as logits.
struct Pool {
    pairings: Vec<HeadToHead>,
    anchors: Vec<Option<f64>>,
}

fn expected(logits: &[f64], [a, b]: [usize; 2]) -> f64 {
    1.0 / (1.0 + libm::exp(logits[b] - logits[a]))
}

impl Pool {
    fn is_anchored(&self) -> bool {
        self.anchors.iter().any(Option::is_some)
    }

    /// The sum over pairings of `weight` times the outer product of "first player minus second".
    fn sum(&self, weight: impl Fn(&HeadToHead) -> f64) -> Symmetric {
        let mut matrix = Symmetric::zeros(self.anchors.len());
        for pairing in &self.pairings {
            let free =
                pairing.0.into_iter().zip([1.0, -1.0]).filter(|it| self.anchors[it.0].is_none());
            matrix.add_outer(&free.collect::<Vec<_>>(), weight(pairing));
        }
        matrix
    }

    fn information(&self, logits: &[f64]) -> Symmetric {
        self.sum(|(players, results)| {
            results.games() * expected(logits, *players) * (1.0 - expected(logits, *players))
        })
    }

    /// Without anchors one player is left dependent, and so held at 0 until the group is centred.
    fn factor(&self, logits: &[f64]) -> Cholesky {
        let last = self.anchors.len() - 1;
        self.information(logits)
            .factor(|player| if player == last && !self.is_anchored() { f64::MAX } else { 0.0 })
    }

    fn centre(&self, values: &mut [f64]) {
        let mean =
            if self.is_anchored() { 0.0 } else { values.iter().sum::<f64>() / values.len() as f64 };
        values.iter_mut().for_each(|value| *value -= mean);
    }

    /// Newton's method, with its steps cut short where they could overshoot.
    fn maximum_likelihood(&self) -> Vec<f64> {
        let fixed: Vec<f64> = self.anchors.iter().flatten().copied().collect();
        let level = fixed.iter().sum::<f64>() / fixed.len().max(1) as f64;
        let mut logits: Vec<f64> =
            self.anchors.iter().map(|anchor| anchor.unwrap_or(level)).collect();
        for _ in 0..200 {
            let mut gradient = vec![0.0; logits.len()];
            for &([a, b], results) in &self.pairings {
                let points = results.points() - results.games() * expected(&logits, [a, b]);
                (gradient[a], gradient[b]) = (gradient[a] + points, gradient[b] - points);
            }
            let step = self.factor(&logits).solve(&gradient);
            let widest = self
                .pairings
                .iter()
                .map(|&([a, b], _)| (step[a] - step[b]).abs())
                .fold(0.0, f64::max);
            logits.iter_mut().zip(&step).for_each(|(logit, step)| *logit += step / widest.max(1.0));
            if widest < 1e-9 {
                break;
            }
        }
        self.centre(&mut logits);
        logits
    }

    /// The sandwich estimator, clustered by pair of games. If the residuals give no variance, it is
    /// the inverse Fisher information of games without draws, which is the widest.
    fn variances(&self, logits: &[f64]) -> Vec<f64> {
        let squared_residuals = |(players, results): &HeadToHead| {
            results.sum_of_squared_residuals(expected(logits, *players))
        };
        let observations: f64 =
            self.pairings.iter().flat_map(|it| it.1.outcomes()).map(|it| it.0).sum();
        let degrees_of_freedom = observations - (logits.len() - 1) as f64;
        let covariance = match degrees_of_freedom > 0.0
            && self.pairings.iter().map(squared_residuals).sum::<f64>() > 1e-9
        {
            true => {
                self.sum(|pairing| squared_residuals(pairing) * observations / degrees_of_freedom)
            }
            false => self.information(logits),
        };
        let factor = self.factor(logits);
        let variance = |player: usize| {
            let mut contrast: Vec<f64> =
                (0..logits.len()).map(|other| f64::from(other == player)).collect();
            self.centre(&mut contrast);
            covariance.quadratic(factor.solve(&contrast).as_chunks::<1>().0)[0]
        };
        (0..logits.len()).map(variance).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Stream;
    use crate::math::stats::score_at;

    fn singles(players: [usize; 2], singles: [u64; 3]) -> HeadToHead {
        (players, Results { singles, ..Results::default() })
    }

    #[test]
    fn two_players_are_rated_as_in_a_match() {
        let results = Results { pairs: [50, 200, 400, 260, 90], ..Results::default() };
        let (duel, rated) =
            (results.estimate(), rate(2, &[([0, 1], results)], &[(1, 1500.0)].into()));
        let [first, anchor] = [0, 1].map(|player| rated[player].unwrap());
        assert!((first.elo - 1500.0 - duel.elo.unwrap()).abs() < 1e-6 && anchor.margin == 0.0);
        assert!(
            (2.0 * first.margin - (duel.elo_high.unwrap() - duel.elo_low.unwrap())).abs() < 0.05
        );
    }

    #[test]
    fn pools_that_never_met_and_a_player_without_points_are_kept_apart() {
        let pairings =
            [singles([0, 1], [1, 0, 3]), singles([2, 3], [1, 1, 1]), singles([1, 4], [0, 0, 9])];
        let rated = rate(5, &pairings, &BTreeMap::new());
        assert_eq!(
            rated.iter().map(|it| it.map(|it| it.group)).collect::<Vec<_>>(),
            [Some(0), Some(0), Some(1), Some(1), None]
        );
        assert!((rated[0].unwrap().elo - 95.42).abs() < 0.01 && rated[2].unwrap().elo == 0.0);
    }

    #[test]
    fn intervals_cover_the_truth_when_the_openings_decide_many_pairs() {
        let (truth, mut covered) = ([-90.0, -10.0, 30.0, 70.0], 0);
        for seed in 0..300 {
            let mut stream = Stream::new(seed, "", 0);
            let meet = |players: [usize; 2]| {
                let (mut results, score) =
                    (Results::default(), score_at(truth[players[0]] - truth[players[1]]));
                for _ in 0..60 {
                    // Luck that helps in one game of a pair hurts in the other.
                    let luck = stream.fraction();
                    results.pairs[2 * usize::from(luck < score)
                        + 2 * usize::from((1.2 - luck) % 1.0 < score)] += 1;
                }
                (players, results)
            };
            let rated = rate(
                4,
                &[[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]].map(meet),
                &BTreeMap::new(),
            );
            covered += rated
                .iter()
                .flatten()
                .zip(truth)
                .filter(|(it, truth)| (it.elo - truth).abs() < it.margin)
                .count();
        }
        assert!((1110..1170).contains(&covered), "{covered} of 1200");
    }
}
