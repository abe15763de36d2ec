//! Dropping the terms that others have made idle.
//!
//! The regression is linear around the set's own scores. There a term that scales the lead carries
//! all the other terms within it, and so could stand in for any of them. So the scaling terms are
//! judged first, and are then held still while the rest are.

use counterweight::Set;
use counterweight::eval::{Extractor, Role};

use super::{Prices, centipawns_of, without};
use crate::math::stepwise::{Elimination, Regression};

/// The names of the terms of `set` that scale the lead.
fn scaling_terms(set: &Set) -> Vec<String> {
    let (extractor, weights) = (Extractor::new(set), set.weights());
    let columns = extractor.columns().iter().zip(extractor.roles());
    let scaling = columns.filter(|it| *it.1 == Role::WhiteScale);
    let mut names: Vec<String> = scaling.map(|it| weights[it.0[0]].term.clone()).collect();
    names.dedup();
    names
}

/// The terms that a [`Pruning`] needs last in its regression.
pub(super) struct Judged {
    pub(super) names: Vec<String>,
    /// This many come first, and must stay.
    lasting: usize,
}

impl Judged {
    /// The `earlier` finds, after the other scaling terms of `set`.
    pub(super) fn of(set: &Set, earlier: &[String]) -> Self {
        let mut lasting = scaling_terms(set);
        lasting.retain(|name| !earlier.contains(name));
        Self { names: [&lasting, earlier].concat(), lasting: lasting.len() }
    }
}

pub(super) struct Pruning {
    set: Set,
    elimination: Elimination,
    left: Judged,
    pub(super) dropped: Vec<String>,
}

impl Pruning {
    pub(super) fn new(set: Set, regression: &Regression, judged: Judged, prices: Prices) -> Self {
        let starts: Vec<f64> =
            judged.names.iter().flat_map(|name| centipawns_of(&set, name)).collect();
        let (elimination, scaling) = (Elimination::new(regression, &starts), scaling_terms(&set));
        let mut pruning = Self { set, elimination, left: judged, dropped: Vec::new() };
        pruning.drop_idle(prices, |name| scaling.contains(name));
        let held = pruning.left.names.iter().enumerate().filter(|it| scaling.contains(it.1));
        pruning.elimination.hold(held.map(|it| it.0));
        pruning.drop_idle(prices, |name| !scaling.contains(name));
        pruning
    }

    /// Those of each term that is left.
    pub(super) fn weights(&self) -> Vec<Vec<f64>> {
        self.elimination.weights()
    }

    fn drop_idle(&mut self, prices: Prices, is_judged: impl Fn(&String) -> bool) {
        loop {
            let losses = self.elimination.losses_without();
            let Judged { names, lasting } = &mut self.left;
            let judged = (*lasting..names.len()).filter(|&at| is_judged(&names[at]));
            let price = |at: usize| prices.of(&without(&self.set, &names[at]), &self.set);
            let idle = judged.map(|at| (at, losses[at] - price(at))).filter(|it| it.1 < 0.0);
            let Some((idlest, _)) = idle.min_by(|a, b| a.1.total_cmp(&b.1)) else { return };
            self.elimination.remove(idlest);
            self.set = without(&self.set, &names[idlest]);
            self.dropped.push(names.remove(idlest));
        }
    }
}
