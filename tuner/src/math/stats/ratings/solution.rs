//! The ratings of one group, and their intervals.

use rayon::prelude::*;

use super::Pool;
use crate::math::matrix::{Cholesky, dot};
use crate::math::stats::likelihood::{Pairing, Profile};
use crate::math::stats::significance::normal_cdf;
use crate::math::stats::{ELO_PER_LOGIT, Estimate};

/// With few games beyond the number of players, the worst case takes over from the residuals.
const LARGEST_OVERFIT: f64 = 2.0;
/// An end that lies this many logits from its estimate is open.
const LONGEST_REACH: f64 = 12.0;

pub(super) struct Solution<'a> {
    pool: &'a Pool,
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
        Self { pool, logits, factor: tempered.factor(&origin), origin, overfit }
    }

    /// The evidence on a `contrast` of the ratings, unless anchors fix it. A hypothesis moves all the
    /// ratings in the direction that the games oppose least.
    fn profile(&self, contrast: &[f64]) -> Option<Profile<'_>> {
        let direction = self.factor.solve(contrast);
        let variance = Some(dot(&direction, contrast)).filter(|&variance| variance > 0.0)?;
        let pairings = self.pool.pairings.iter().map(|&([a, b], ref results)| Pairing {
            results,
            logit: self.origin[a] - self.origin[b],
            leverage: (direction[a] - direction[b]) / variance,
        });
        Some(Profile::new(&pairings.collect::<Vec<_>>(), self.overfit))
    }

    /// In Elo. An anchor has none.
    pub(super) fn interval(&self, player: usize) -> Option<[f64; 2]> {
        let mut contrast: Vec<f64> =
            (0..self.logits.len()).map(|other| f64::from(other == player)).collect();
        self.pool.centre(&mut contrast);
        self.ends(&contrast)
    }

    /// Of the interval of a `contrast`, in Elo. An open one is infinite.
    fn ends(&self, contrast: &[f64]) -> Option<[f64; 2]> {
        let (profile, estimate) = (self.profile(contrast)?, dot(contrast, &self.logits));
        let [low, high] = [-1.0, 1.0].map(|side| dot(contrast, &self.origin) + profile.end(side));
        let in_elo = |end: f64| match end - estimate {
            reach if reach.abs() > LONGEST_REACH => f64::INFINITY.copysign(reach),
            _ => end * ELO_PER_LOGIT,
        };
        Some([low.min(estimate), high.max(estimate)].map(in_elo))
    }

    /// A leader who is significantly ahead of every other needs no correction for having been picked
    /// as the best (Hung and Fithian, 2019).
    pub(super) fn lead(&self) -> Option<(usize, Estimate)> {
        let players = || 0..self.logits.len();
        let first = players().min_by(|&a, &b| self.logits[b].total_cmp(&self.logits[a]))?;
        let lead_over = |other: usize| -> Vec<f64> {
            players().map(|it| f64::from(it == first) - f64::from(it == other)).collect()
        };
        let z_score = |other: usize| {
            let lead = lead_over(other);
            Some((other, self.profile(&lead)?.z_score(-dot(&lead, &self.origin))))
        };
        let z_scores: Vec<_> = players().into_par_iter().filter_map(z_score).collect();
        let (rival, z) = z_scores.into_iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
        let [elo_low, elo_high] =
            self.ends(&lead_over(rival))?.map(|end| end.is_finite().then_some(end));
        let elo = Some((self.logits[first] - self.logits[rival]) * ELO_PER_LOGIT);
        let los = Some(normal_cdf(z));
        Some((rival, Estimate { elo, elo_low, elo_high, los, ..Estimate::default() }))
    }
}
