//! The ratings of one group, and their intervals.

use std::array::from_fn;

use rayon::prelude::*;

use super::{HeadToHead, Pool};
use crate::math::matrix::{Cholesky, LANES, dot};
use crate::math::stats::likelihood::{Pairing, Profile};
use crate::math::stats::significance::normal_cdf;
use crate::math::stats::{ELO_PER_LOGIT, Estimate};

/// With few games beyond the number of players, the worst case takes over from the residuals.
const LARGEST_OVERFIT: f64 = 2.0;
/// An end that lies this many logits from its estimate is open.
const LONGEST_REACH: f64 = 12.0;

/// A weighted sum of the ratings.
type Contrast = Vec<f64>;

pub(super) struct Solution<'a> {
    pool: &'a Pool,
    /// The players of each of the `pairings`.
    players: Vec<[u32; 2]>,
    pairings: Vec<Pairing<'a>>,
    pub(super) logits: Vec<f64>,
    /// Where hypotheses start from, and the information there.
    origin: Vec<f64>,
    factor: Cholesky,
    overfit: f64,
}

impl<'a> Solution<'a> {
    pub(super) fn new(pool: &'a Pool) -> Self {
        let observations: f64 = pool.pairings.iter().map(|it| it.1.observations()).sum();
        let fitted = pool.anchors.iter().filter(|anchor| anchor.is_none()).count();
        let others = (fitted - usize::from(!pool.is_anchored())).saturating_sub(1) as f64;
        let overfit = observations / (observations - others).max(observations / LARGEST_OVERFIT);
        let tempered = pool.with_virtual_draws();
        let (logits, origin) = (pool.maximum_likelihood(), tempered.maximum_likelihood());
        let pairing =
            |([a, b], results): &'a HeadToHead| Pairing::new(results, origin[*a] - origin[*b]);
        let pairings = pool.pairings.iter().map(pairing).collect();
        let players = pool.pairings.iter().map(|it| it.0.map(|player| player as u32)).collect();
        Self { pool, players, pairings, logits, factor: tempered.factor(&origin), origin, overfit }
    }

    /// What `judge` makes of the contrast of each of these `players`, and of the evidence on it. There is
    /// nothing where anchors fix the contrast. A hypothesis moves all the ratings in the direction that
    /// the games oppose least.
    fn judge_each<T: Send>(
        &self,
        players: &[usize],
        contrast_of: impl Fn(usize) -> Contrast + Sync,
        judge: impl Fn(&Contrast, &Profile<'_>) -> T + Sync,
    ) -> Vec<Option<T>> {
        let of_block = |players: &[usize]| {
            let contrasts: Vec<Contrast> = players.iter().map(|&it| contrast_of(it)).collect();
            let across = |at: usize| from_fn(|lane| contrasts.get(lane).map_or(0.0, |it| it[at]));
            let mut directions: Vec<[f64; LANES]> = (0..self.logits.len()).map(across).collect();
            self.factor.solve_each(&mut directions);
            let mut leverages = Vec::new();
            let of_lane = |(lane, contrast): (usize, &Contrast)| {
                let direction: Vec<f64> = directions.iter().map(|lanes| lanes[lane]).collect();
                let variance =
                    Some(dot(&direction, contrast)).filter(|&variance| variance > 0.0)?;
                leverages.clear();
                leverages.extend(
                    self.players
                        .iter()
                        .map(|&[a, b]| direction[a as usize] - direction[b as usize]),
                );
                leverages.iter_mut().for_each(|leverage| *leverage /= variance);
                Some(judge(contrast, &Profile::new(&self.pairings, &leverages, self.overfit)))
            };
            contrasts.iter().enumerate().map(of_lane).collect::<Vec<_>>()
        };
        players.par_chunks(LANES).flat_map_iter(of_block).collect()
    }

    /// Each player's, in Elo. An anchor has none.
    pub(super) fn intervals(&self) -> Vec<Option<[f64; 2]>> {
        let players: Vec<usize> = (0..self.logits.len()).collect();
        let contrast = |player: usize| {
            let mut contrast: Contrast =
                players.iter().map(|&it| f64::from(it == player)).collect();
            self.pool.centre(&mut contrast);
            contrast
        };
        self.judge_each(&players, contrast, |contrast, profile| self.ends(contrast, profile))
    }

    /// Of the interval of a `contrast`, in Elo. An open one is infinite.
    fn ends(&self, contrast: &[f64], profile: &Profile<'_>) -> [f64; 2] {
        let estimate = dot(contrast, &self.logits);
        let [low, high] = [-1.0, 1.0].map(|side| dot(contrast, &self.origin) + profile.end(side));
        let in_elo = |end: f64| match end - estimate {
            reach if reach.abs() > LONGEST_REACH => f64::INFINITY.copysign(reach),
            _ => end * ELO_PER_LOGIT,
        };
        [low.min(estimate), high.max(estimate)].map(in_elo)
    }

    /// A leader who is significantly ahead of every other needs no correction for having been picked
    /// as the best (Hung and Fithian, 2019).
    pub(super) fn lead(&self) -> Option<(usize, Estimate)> {
        let players = || 0..self.logits.len();
        let first = players().min_by(|&a, &b| self.logits[b].total_cmp(&self.logits[a]))?;
        let lead_over = |other: usize| -> Vec<f64> {
            players().map(|it| f64::from(it == first) - f64::from(it == other)).collect()
        };
        let z_score = |lead: &Contrast, it: &Profile<'_>| it.z_score(-dot(lead, &self.origin));
        let z_scores = self.judge_each(&players().collect::<Vec<_>>(), lead_over, z_score);
        let z_scores = players().zip(z_scores).filter_map(|(other, z)| Some((other, z?)));
        let (rival, z) = z_scores.min_by(|a, b| a.1.total_cmp(&b.1))?;
        let ends =
            self.judge_each(&[rival], lead_over, |lead, profile| self.ends(lead, profile))[0]?;
        let [elo_low, elo_high] = ends.map(|end| end.is_finite().then_some(end));
        let elo = Some((self.logits[first] - self.logits[rival]) * ELO_PER_LOGIT);
        let los = Some(normal_cdf(z));
        Some((rival, Estimate { elo, elo_low, elo_high, los, ..Estimate::default() }))
    }
}
