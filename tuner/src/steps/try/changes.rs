//! How a set differs from its base.

use counterweight::{Set, Weight};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::work::values_of;

/// Terms and settings, by name.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub(super) struct Changes {
    /// New terms, and those with a new shape or definition. Their weights are only guesses.
    pub(super) fitted: Vec<String>,
    /// Terms whose weights are the idea: old ones with other values, and new ones that are fixed.
    pub(super) as_written: Vec<String>,
    pub(super) removed: Vec<String>,
    /// Of the search, and all else that is no term.
    pub(super) settings: Vec<String>,
}

impl Changes {
    pub(super) fn between(base: &Set, set: &Set) -> Self {
        let [old_terms, terms] = [base, set]
            .map(|it| it.terms().iter().map(|term| term.name().to_owned()).collect::<Vec<_>>());
        let (old_weights, weights) = (base.weights(), set.weights());
        let (old_values, values) = (values_of(base), values_of(set));
        let removed = old_terms.into_iter().filter(|term| !terms.contains(term)).collect();
        let mut changes = Self { removed, ..Self::default() };
        for term in terms {
            let is_new = names_in(&term, &weights) != names_in(&term, &old_weights)
                || definition(&term, &values) != definition(&term, &old_values);
            if is_new && weights.iter().any(|it| it.term == term && !it.is_fixed) {
                changes.fitted.push(term);
            } else if is_new || set.centipawns(&term) != base.centipawns(&term) {
                changes.as_written.push(term);
            }
        }
        let search = set.search_differences(base).into_iter().map(|name| format!("search.{name}"));
        let others = ["phase", "mating_routine", "define"].into_iter();
        // A definition that is only added serves a new term, or nothing.
        let has_changed = |key: &&str| match (*key, old_values[key].as_object()) {
            ("define", old) => old.into_iter().flatten().any(|(name, it)| values[key][name] != *it),
            _ => values[key] != old_values[key],
        };
        changes.settings = search.chain(others.filter(has_changed).map(String::from)).collect();
        changes
    }

    pub(super) fn is_empty(&self) -> bool {
        [&self.fitted, &self.as_written, &self.removed, &self.settings]
            .iter()
            .all(|it| it.is_empty())
    }

    /// `set`, with each weight that will be fitted at what `base` gives its cell, or else at 0.
    pub(super) fn without_guesses(&self, base: &Set, set: &Set) -> Set {
        let start = |weight: &Weight| {
            if !self.fitted.contains(&weight.term) {
                return weight.value;
            }
            let parts: Vec<&str> = weight.name[weight.term.len()..].split('.').collect();
            let ending_share = match parts.get(1) {
                Some(&"opening") => 0.0,
                Some(&"ending") => 1.0,
                _ => 0.5,
            };
            let mut cells = base.centipawns(&weight.term);
            if cells.iter().any(|cell| parts[1..].contains(&&cell.0[..])) {
                cells.retain(|cell| parts[1..].contains(&&cell.0[..]));
            }
            let worths = cells
                .iter()
                .map(|(_, [opening, ending])| opening + (ending - opening) * ending_share);
            worths.sum::<f64>() / cells.len().max(1) as f64 / set.centipawns_per_point() + 0.0
        };
        set.with_weights("", &set.weights().iter().map(start).collect::<Vec<_>>())
    }
}

fn names_in<'a>(term: &str, weights: &'a [Weight]) -> Vec<&'a str> {
    weights.iter().filter(|weight| weight.term == term).map(|weight| &weight.name[..]).collect()
}

/// What a custom term counts, from the `values` of its set.
fn definition(term: &str, values: &Value) -> Option<Value> {
    let mut keys = values["custom"][term.strip_prefix("custom.")?].as_object()?.clone();
    keys.retain(|key, _| {
        !["weight", "opening", "ending", "fixed", "description"].contains(&&key[..])
    });
    Some(keys.into())
}
