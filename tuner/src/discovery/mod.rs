//! The search for terms that an evaluation lacks.
//!
//! It goes in passes. The [`screen`] looks over the language for patterns that match the residuals. The
//! [`pool`] holds the best of them, with the catalogue's terms, and offers the one that gains most beyond
//! its price. That one is taken if the held-out games bear it out. In the end, terms that later ones have
//! made idle are dropped.

mod finding;
mod idea;
mod idle;
mod pattern;
mod pool;
mod rows;
mod screen;
mod vocabulary;

use counterweight::Set;
pub(crate) use finding::{Example, Finding, Outcome};
pub(crate) use idea::{Idea, centipawns_of, without};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::observer::Progress;
use crate::math::stats::significance::LEVEL;
use crate::math::stepwise::{Candidate, Regression, Regressor, Trial};
use crate::training::Sample;
use finding::rounded_loss;
use idle::{Judged, Pruning};
use pool::{Choice, Pool};
use rows::Rows;
use screen::Screen;

/// After this many terms, the residuals have changed enough for another look at the language.
const TERMS_PER_PASS: usize = 8;
/// The search ends once the held-out games have refused this many.
const MOST_REFUSALS: usize = 10;
/// The gain in mean squared error that makes up for a search that is 1% slower.
const PRICE_OF_A_PERCENT: f64 = 1.5e-5;
/// The least that any term must gain, however cheap.
const LEAST_PRICE: f64 = 4e-6;

/// The evaluation whose gaps are sought.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Baseline {
    /// The set's
    #[default]
    Set,
    /// The scores in the data, which should be another engine's static scores
    Scores,
}

pub(crate) struct Request<'a> {
    pub(crate) sample: &'a Sample,
    pub(crate) set: &'a Set,
    pub(crate) baseline: Baseline,
    /// The terms of the set that an earlier search found, and that may be dropped.
    pub(crate) earlier: &'a [String],
    /// The most terms to add.
    pub(crate) room: usize,
    /// Whether the catalogue's terms are candidates.
    pub(crate) catalogue: bool,
}

/// What a term must gain to pay for its time.
#[derive(Clone, Copy)]
struct Prices(Baseline);

impl Prices {
    /// Of the term that makes the `smaller` set the `larger`. We know nothing of another engine's speed.
    fn of(self, smaller: &Set, larger: &Set) -> f64 {
        let percent =
            100.0 * (larger.nanoseconds_per_node() / smaller.nanoseconds_per_node() - 1.0);
        if self.0 == Baseline::Scores {
            LEAST_PRICE
        } else {
            LEAST_PRICE.max(PRICE_OF_A_PERCENT * percent)
        }
    }
}

pub(crate) fn search(request: &Request<'_>) -> Outcome {
    let progress = Progress::spinner("searching for terms");
    let rows = Rows::new(&request.sample.splits, request.set, request.baseline);
    let mut search = Search::new(request, &rows);
    let loss_before = search.regression.held_out_loss();
    while search.pass() {
        progress.say(format!("searching for terms: {} so far", search.found.len()));
    }
    search.finish(loss_before)
}

struct Search<'a> {
    request: &'a Request<'a>,
    rows: &'a Rows<'a>,
    regression: Regression,
    screen: Screen<'a>,
    pool: Pool,
    /// With the terms found so far.
    set: Set,
    found: Vec<Finding>,
    refusals: usize,
}

impl<'a> Search<'a> {
    fn new(request: &'a Request<'a>, rows: &'a Rows<'a>) -> Self {
        let regression = start(request, rows);
        let mut search = Self {
            screen: Screen::new(&rows.splits[0]),
            pool: Pool::new(rows, &regression, request.set, request.catalogue),
            set: request.set.clone(),
            found: Vec::new(),
            refusals: 0,
            request,
            rows,
            regression,
        };
        if request.sample.lacks_games {
            let candidates: Vec<&mut Candidate> = search.pool.candidates().collect();
            search.regression.measure_design_effect(
                &candidates.iter().map(|it| &it.regressor).collect::<Vec<_>>(),
            );
        }
        search
    }

    fn is_over(&self) -> bool {
        self.found.len() >= self.request.room || self.refusals >= MOST_REFUSALS
    }

    /// Returns whether it found any term.
    fn pass(&mut self) -> bool {
        let (before, prices) = (self.found.len(), Prices(self.request.baseline));
        if !self.is_over() {
            self.pool.restock(
                self.rows,
                &self.regression,
                self.screen.short_list(&self.regression),
            );
        }
        while self.found.len() < before + TERMS_PER_PASS
            && !self.is_over()
            && let Some(choice) =
                self.pool.choose(&self.regression, &self.set, prices, self.found.len() == before)
        {
            self.judge(choice);
        }
        self.found.len() > before
    }

    /// Takes the `choice` if the held-out games bear it out.
    fn judge(&mut self, Choice { offer, promise, set, price }: Choice) {
        if !self.regression.is_new(&offer.candidate, &promise.weights) {
            return;
        }
        let held_out = self.rows.count_ideas(1, &[&offer.idea]).remove(0);
        let trial = self.regression.try_out(&offer.candidate, &promise, &held_out);
        if !self.is_significant(&trial) || trial.gain.loss_change < price {
            self.refusals += 1;
            return;
        }
        let example =
            self.regression.example(&offer.candidate, &promise.weights).map(|(row, logit)| {
                Example::new(
                    &offer.idea,
                    &self.rows.splits[0][row].position,
                    logit / self.rows.scale,
                )
            });
        self.found.push(Finding::new(offer.idea, &trial, example));
        self.regression.take([&offer.candidate.regressor, &held_out], self.pool.candidates());
        self.set = set;
    }

    /// Until a worthless term passes, each one that is tested is refused. So the level need only be shared
    /// out among the refusals that are allowed, and the first gets most. Positions without games share
    /// results with the held-out ones, so then a term must also stand out among all that were seen.
    fn is_significant(&self, trial: &Trial) -> bool {
        let share = |refusals: usize| 1.0 / (refusals + 1) as f64;
        let level = LEVEL / 2.0 * share(self.refusals) / (0..MOST_REFUSALS).map(share).sum::<f64>();
        let stands_out = trial.pooled_p_value * (self.candidates() as f64) < LEVEL;
        trial.p_value < level && (stands_out || !self.request.sample.lacks_games)
    }

    fn candidates(&self) -> usize {
        self.screen.seen.len() + self.pool.standing
    }

    /// Drops the idlest term, for as long as one does not pay its price beside the others.
    fn finish(mut self, loss_before: f64) -> Outcome {
        let mut judged = Judged::of(self.request.set, self.request.earlier);
        judged.names.extend(self.found.iter().map(|it| it.idea.name.clone()));
        let prices = Prices(self.request.baseline);
        let pruning = Pruning::new(self.set.clone(), &self.regression, judged, prices);
        let (tested, candidates) = (self.found.len() + self.refusals, self.candidates());
        self.found.retain(|it| !pruning.dropped.contains(&it.idea.name));
        let unit = match self.request.baseline {
            Baseline::Set => 1.0,
            // The score was free to grow, and the weights are to be in its old unit.
            Baseline::Scores => 1.0 + self.regression.weights_of(0)[0] / 100.0,
        };
        for (finding, weights) in
            self.found.iter_mut().rev().zip(pruning.weights().into_iter().rev())
        {
            finding.set_estimates(weights.into_iter().map(|it| it / unit));
        }
        let is_earlier = |name: &String| self.request.earlier.contains(name);
        Outcome {
            terms: self.found,
            dropped: pruning.dropped.into_iter().filter(is_earlier).collect(),
            candidates: candidates as u64,
            tested: tested as u64,
            met_limit: self.pool.met_limit,
            loss_before: rounded_loss(loss_before),
            loss_after: rounded_loss(self.regression.held_out_loss()),
        }
    }
}

/// The regression on the set's own terms. Those of earlier searches come last, beside the new ones.
fn start(request: &Request<'_>, rows: &Rows<'_>) -> Regression {
    let last = Judged::of(request.set, request.earlier).names;
    let [searched, held_out] = [0, 1].map(|split| {
        let mut terms = rows.count_terms(split, request.set);
        terms.sort_by_key(|term| last.iter().position(|name| *name == term.0));
        rows.nuisances(split, request.baseline)
            .chain(terms.into_iter().map(|it| it.1))
            .collect::<Vec<_>>()
    });
    let terms: Vec<[&Regressor; 2]> = searched.iter().zip(&held_out).map(Into::into).collect();
    Regression::new([0, 1].map(|split| rows.observations(split)), &terms)
}

#[cfg(test)]
mod tests;
