//! The candidates in hand, and which of them is the best buy.

use std::collections::BTreeSet;

use counterweight::Set;
use counterweight::eval::Term;
use rayon::prelude::*;

use super::pattern::{self, PART_DISCOUNT, Pattern};
use super::rows::Rows;
use super::{Idea, Prices};
use crate::math::stepwise::{Candidate, Promise, Regression};

/// Just enough to break ties.
const AWKWARDNESS_DISCOUNT: f64 = 0.99;
/// A part is the best of over a hundred, which flatters it as this many more weights would.
const FREEDOM_OF_A_PART: f64 = 5.0;

pub(super) struct Offer {
    pub(super) idea: Idea,
    /// There is none for a term of the catalogue, a measure or a scale.
    pattern: Option<Pattern>,
    pub(super) candidate: Candidate,
}

impl Offer {
    /// What it should gain on other games, less a charge for being hard to read. A term that is no
    /// pattern is also one of many, and is charged as a pattern of two parts is.
    fn merit(&self, promise: &Promise) -> f64 {
        let (qualifiers, awkwardness) =
            self.pattern.as_ref().map_or((1, 0), |it| (it.parts() - 1, it.awkwardness()));
        let discounts = [(PART_DISCOUNT, qualifiers), (AWKWARDNESS_DISCOUNT, awkwardness)];
        let discount: f64 = discounts
            .into_iter()
            .flat_map(|(each, times)| std::iter::repeat_n(each, times))
            .product();
        let freedom = promise.degrees_of_freedom + FREEDOM_OF_A_PART * qualifiers as f64;
        discount * promise.gain - freedom * promise.optimism
    }
}

/// The best buy.
pub(super) struct Choice {
    pub(super) offer: Offer,
    pub(super) promise: Promise,
    /// The set with it, under a name of its own.
    pub(super) set: Set,
    pub(super) price: f64,
}

pub(super) struct Pool {
    offers: Vec<Offer>,
    /// The definitions of those that have been chosen, whatever became of them.
    spent: Vec<String>,
    /// How many are no patterns.
    pub(super) standing: usize,
    /// Whether a set has been too full for one that was worth pricing.
    pub(super) met_limit: bool,
}

impl Pool {
    /// It starts with the terms that are no patterns: the language's, and what `set` lacks of the `catalogue`.
    pub(super) fn new(
        rows: &Rows<'_>,
        regression: &Regression,
        set: &Set,
        catalogue: bool,
    ) -> Self {
        let present = set.terms();
        let lacking = Term::all().filter(|term| catalogue && !present.contains(term));
        let ideas = lacking.map(|term| Idea::of_catalogue(&term)).chain(pattern::standing());
        let ideas: Vec<_> = ideas.map(|idea| (idea, None)).collect();
        let mut pool =
            Self { offers: Vec::new(), spent: Vec::new(), standing: ideas.len(), met_limit: false };
        pool.add(rows, regression, ideas);
        pool
    }

    /// Puts these `patterns`, and the bare subjects, in place of those that it had.
    pub(super) fn restock(
        &mut self,
        rows: &Rows<'_>,
        regression: &Regression,
        mut patterns: BTreeSet<Pattern>,
    ) {
        patterns.extend(Pattern::subjects().filter(Pattern::is_ours));
        self.offers.retain(|offer| offer.pattern.as_ref().is_none_or(|it| patterns.remove(it)));
        let ideas = patterns.into_iter().map(|it| (it.idea(), Some(it)));
        let ideas = ideas.filter(|it| !self.spent.contains(&it.0.definition)).collect();
        self.add(rows, regression, ideas);
    }

    fn add(
        &mut self,
        rows: &Rows<'_>,
        regression: &Regression,
        ideas: Vec<(Idea, Option<Pattern>)>,
    ) {
        let regressors = rows.count_ideas(0, &ideas.iter().map(|it| &it.0).collect::<Vec<_>>());
        let offer = |((idea, pattern), regressor)| Offer {
            idea,
            pattern,
            candidate: Candidate::new(regression, regressor),
        };
        self.offers.par_extend(ideas.into_par_iter().zip(regressors).with_max_len(1).map(offer));
    }

    pub(super) fn candidates(&mut self) -> impl ParallelIterator<Item = &mut Candidate> {
        self.offers.par_iter_mut().map(|offer| &mut offer.candidate)
    }

    /// Takes out the offer whose merit most exceeds its price in `set`. If none does, a `long_shot` is the
    /// one that comes nearest, provided that its plain gain would pay.
    pub(super) fn choose(
        &mut self,
        regression: &Regression,
        set: &Set,
        prices: Prices,
        long_shot: bool,
    ) -> Option<Choice> {
        let rate = |(at, offer): (usize, &Offer)| {
            let promise = offer.candidate.promise(regression);
            (
                offer.merit(&promise),
                promise.gain - promise.degrees_of_freedom * promise.optimism,
                at,
            )
        };
        let mut merits: Vec<_> =
            self.offers.par_iter().enumerate().map(rate).filter(|it| it.1 > 0.0).collect();
        merits.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (mut surplus, mut best) = (if long_shot { f64::MIN } else { 0.0 }, None);
        for (merit, gain, at) in merits {
            // To price one is to compile it, and no price is negative.
            if merit <= surplus {
                break;
            }
            let (idea, mut larger) = (self.offers[at].idea.named_apart_from(set), set.clone());
            if idea.add_to(&mut larger).is_err() {
                self.met_limit = true;
                continue;
            }
            let price = prices.of(set, &larger);
            if merit - price > surplus && gain > price {
                (surplus, best) = (merit - price, Some((at, idea, larger, price)));
            }
        }
        let (at, idea, set, price) = best?;
        let offer = Offer { idea, ..self.offers.remove(at) };
        self.spent.push(offer.idea.definition.clone());
        Some(Choice { promise: offer.candidate.promise(regression), offer, set, price })
    }
}
