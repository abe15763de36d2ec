//! Ratings of many players: the Bradley-Terry model by maximum likelihood, in which `a` expects `1
//! / (1 + 10^((elo[b] - elo[a]) / 400))` against `b` and a draw is half a win.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::likelihood::{Pairing, Profile, logistic};
use super::significance::normal_cdf;
use super::{ELO_PER_LOGIT, Estimate, Results};
use crate::math::matrix::{Cholesky, Symmetric, dot};

/// With few games beyond the number of players, the worst case takes over from the residuals.
const LARGEST_OVERFIT: f64 = 2.0;

/// Two players, and the first one's results.
pub(crate) type HeadToHead = ([usize; 2], Results);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rated {
    /// Ratings can be compared only within a group.
    pub(crate) group: usize,
    pub(crate) elo: f64,
    /// The 95% interval.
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
            };
            let solution = pool.solve();
            let rate = |(at, player): (usize, &usize)| {
                let elo = solution.logits[at] * ELO_PER_LOGIT;
                let elo = anchors.get(player).copied().unwrap_or(elo);
                let [low, high] = solution.margins(at).map(|margin| elo + margin);
                Rated { group, elo, low, high }
            };
            let rated: Vec<Rated> = members.par_iter().enumerate().map(rate).collect();
            members.iter().zip(rated).for_each(|(&player, it)| ratings.players[player] = Some(it));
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
struct Pool {
    pairings: Vec<HeadToHead>,
    anchors: Vec<Option<f64>>,
}

fn expected(logits: &[f64], [a, b]: [usize; 2]) -> f64 {
    logistic(logits[a] - logits[b])
}

impl Pool {
    fn is_anchored(&self) -> bool {
        self.anchors.iter().any(Option::is_some)
    }

    /// Fisher's, of games without draws.
    fn information(&self, logits: &[f64]) -> Symmetric {
        let mut matrix = Symmetric::zeros(self.anchors.len());
        for &(players, results) in &self.pairings {
            let score = expected(logits, players);
            let free = players.into_iter().zip([1.0, -1.0]);
            let free: Vec<_> = free.filter(|it| self.anchors[it.0].is_none()).collect();
            matrix.add_outer(&free, results.games() * score * (1.0 - score));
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

    fn solve(&self) -> Solution<'_> {
        let logits = self.maximum_likelihood();
        let observations: f64 = self.pairings.iter().map(|it| it.1.observations()).sum();
        let fitted = self.anchors.iter().filter(|anchor| anchor.is_none()).count();
        let others = (fitted - usize::from(!self.is_anchored())).saturating_sub(1) as f64;
        let overfit = observations / (observations - others).max(observations / LARGEST_OVERFIT);
        Solution { pool: self, factor: self.factor(&logits), logits, overfit }
    }
}

struct Solution<'a> {
    pool: &'a Pool,
    logits: Vec<f64>,
    /// Of the information.
    factor: Cholesky,
    overfit: f64,
}

impl Solution<'_> {
    /// The evidence on a `contrast` of the ratings, unless anchors fix it. A hypothesis moves all the
    /// ratings in the direction that the games oppose least.
    fn profile(&self, contrast: &[f64]) -> Option<Profile<'_>> {
        let direction = self.factor.solve(contrast);
        let variance = Some(dot(&direction, contrast)).filter(|&variance| variance > 0.0)?;
        let pairings = self.pool.pairings.iter().map(|&([a, b], ref results)| Pairing {
            results,
            logit: self.logits[a] - self.logits[b],
            leverage: (direction[a] - direction[b]) / variance,
        });
        Some(Profile::new(&pairings.collect::<Vec<_>>(), self.overfit))
    }

    /// From a player's rating to each end of its interval, in Elo.
    fn margins(&self, player: usize) -> [f64; 2] {
        let mut contrast: Vec<f64> =
            (0..self.logits.len()).map(|other| f64::from(other == player)).collect();
        self.pool.centre(&mut contrast);
        let margins = |it: Profile<'_>| [-1.0, 1.0].map(|side| it.end(side) * ELO_PER_LOGIT);
        self.profile(&contrast).map_or([0.0; 2], margins)
    }

    /// A leader who is significantly ahead of every other needs no correction for having been picked
    /// as the best (Hung and Fithian, 2019).
    fn lead(&self) -> Option<(usize, Estimate)> {
        let players = || 0..self.logits.len();
        let first = players().min_by(|&a, &b| self.logits[b].total_cmp(&self.logits[a]))?;
        let lead_over = |other: usize| self.logits[first] - self.logits[other];
        let profile = |other: usize| {
            let contrast = players().map(|it| f64::from(it == first) - f64::from(it == other));
            self.profile(&contrast.collect::<Vec<_>>())
        };
        let z_score = |other: usize| Some((other, profile(other)?.z_score(-lead_over(other))));
        let z_scores: Vec<_> = players().into_par_iter().filter_map(z_score).collect();
        let (rival, z) = z_scores.into_iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
        let profile = profile(rival)?;
        let [elo, elo_low, elo_high] = [0.0, profile.end(-1.0), profile.end(1.0)]
            .map(|shift| Some((lead_over(rival) + shift) * ELO_PER_LOGIT));
        let los = Some(normal_cdf(z));
        Some((rival, Estimate { elo, elo_low, elo_high, los, ..Estimate::default() }))
    }
}

#[cfg(test)]
mod tests;
