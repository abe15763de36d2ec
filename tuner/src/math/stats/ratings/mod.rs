//! Ratings of many players: the Bradley-Terry model by maximum likelihood, in which `a` expects `1
//! / (1 + 10^((elo[b] - elo[a]) / 400))` against `b` and a draw is half a win.

mod solution;

use std::collections::BTreeMap;

use solution::Solution;

use super::likelihood::logistic;
use super::{ELO_PER_LOGIT, Estimate, Results};
use crate::math::matrix::{Cholesky, Symmetric};

/// The hypotheses on one rating start from ratings for which each player has also drawn this many
/// games. Without them, one more win can spread the others so far that its interval widens downward.
const VIRTUAL_DRAWS: f64 = 12.0;

/// From this many players on, factoring the information costs as much as dozens of steps with an old one.
const MANY_PLAYERS: usize = 300;

/// Two players, and the first one's results.
pub(crate) type HeadToHead = ([usize; 2], Results);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rated {
    /// Ratings can be compared only within a group.
    pub(crate) group: usize,
    pub(crate) elo: f64,
    /// The 95% interval. An open end is infinite.
    pub(crate) low: f64,
    pub(crate) high: f64,
}

pub(crate) struct Ratings {
    /// `None` for a player who cannot be rated.
    pub(crate) players: Vec<Option<Rated>>,
    /// If all are in one group: the first player against the one whom it leads least surely.
    pub(crate) lead: Option<(usize, Estimate)>,
}

impl Ratings {
    /// A group averages 0, unless `anchors` fix some of it.
    ///
    /// A finite difference exists only between players who have each taken points, directly or
    /// through others, from the other. So each such group is rated by itself.
    pub(crate) fn new(
        players: usize,
        pairings: &[HeadToHead],
        anchors: &BTreeMap<usize, f64>,
    ) -> Self {
        let mut ratings = Self { players: vec![None; players], lead: None };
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
                virtual_draws: Vec::new(),
            };
            let solution = Solution::new(&pool);
            for ((&player, logit), interval) in
                members.iter().zip(&solution.logits).zip(solution.intervals())
            {
                let elo = anchors.get(&player).copied().unwrap_or(logit * ELO_PER_LOGIT);
                let [low, high] = interval.unwrap_or([elo; 2]);
                ratings.players[player] = Some(Rated { group, elo, low, high });
            }
            if members.len() == players {
                ratings.lead = solution.lead();
            }
        }
        ratings
    }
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
#[derive(Clone)]
struct Pool {
    pairings: Vec<HeadToHead>,
    anchors: Vec<Option<f64>>,
    /// By pairing, if there are any.
    virtual_draws: Vec<f64>,
}

fn expected(logits: &[f64], [a, b]: [usize; 2]) -> f64 {
    logistic(logits[a] - logits[b])
}

impl Pool {
    fn is_anchored(&self) -> bool {
        self.anchors.iter().any(Option::is_some)
    }

    /// The players, games and points of each pairing.
    fn scores(&self) -> impl Iterator<Item = ([usize; 2], f64, f64)> {
        let draws = self.virtual_draws.iter().copied().chain(std::iter::repeat(0.0));
        let score = |(&(players, results), draws): (&HeadToHead, f64)| {
            (players, results.games() + draws, results.points() + draws / 2.0)
        };
        self.pairings.iter().zip(draws).map(score)
    }

    fn with_virtual_draws(&self) -> Self {
        let mut opponents = vec![0.0; self.anchors.len()];
        self.pairings.iter().flat_map(|it| it.0).for_each(|player| opponents[player] += 1.0);
        let draws =
            |&([a, b], _): &HeadToHead| VIRTUAL_DRAWS / f64::max(opponents[a], opponents[b]);
        Self { virtual_draws: self.pairings.iter().map(draws).collect(), ..self.clone() }
    }

    /// Fisher's, of games without draws.
    fn information(&self, logits: &[f64]) -> Symmetric {
        let mut matrix = Symmetric::zeros(self.anchors.len());
        for (players, games, _) in self.scores() {
            let score = expected(logits, players);
            let free = players.into_iter().zip([1.0, -1.0]);
            let free: Vec<_> = free.filter(|it| self.anchors[it.0].is_none()).collect();
            matrix.add_outer(&free, games * score * (1.0 - score));
        }
        matrix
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
        let (mut kept, mut last_widest) = (None, f64::INFINITY);
        for _ in 0..200 {
            let mut gradient = vec![0.0; logits.len()];
            for ([a, b], games, points) in self.scores() {
                let points = points - games * expected(&logits, [a, b]);
                (gradient[a], gradient[b]) = (gradient[a] + points, gradient[b] - points);
            }
            let factor = kept.take().unwrap_or_else(|| self.factor(&logits));
            let step = factor.solve(&gradient);
            let widest = self
                .pairings
                .iter()
                .map(|&([a, b], _)| (step[a] - step[b]).abs())
                .fold(0.0, f64::max);
            logits.iter_mut().zip(&step).for_each(|(logit, step)| *logit += step / widest.max(1.0));
            if widest < 1e-9 {
                break;
            }
            let is_closing_in = widest < 1.0 && widest < last_widest / 2.0;
            kept = Some(factor).filter(|_| is_closing_in && logits.len() >= MANY_PLAYERS);
            last_widest = widest;
        }
        self.centre(&mut logits);
        logits
    }
}

#[cfg(test)]
mod tests;
