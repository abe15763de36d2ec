//! How a set differs from its base.

use std::collections::BTreeMap;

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
            } else if is_new || !has_same_worth(&term, [base, set]) {
                changes.as_written.push(term);
            }
        }
        let search = set.search_differences(base).into_iter().map(|name| format!("search.{name}"));
        let others =
            ["stage", "mating_routine"].into_iter().filter(|&key| values[key] != old_values[key]);
        changes.settings = search.chain(others.map(String::from)).collect();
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

/// Whatever their units.
fn has_same_worth(term: &str, sets: [&Set; 2]) -> bool {
    let [old, new] = sets.map(|set| set.centipawns(term).into_iter().flat_map(|cell| cell.1));
    old.zip(new).all(|(old, new)| (old - new).abs() < 1e-3)
}

/// What a custom term counts, with the named expressions that it uses, from the `values` of its set.
fn definition(term: &str, values: &Value) -> Option<BTreeMap<String, String>> {
    let keys = values["custom"][term.strip_prefix("custom.")?].as_object()?;
    let mut unread: Vec<(String, &Value)> =
        keys.iter().map(|(key, it)| (key.clone(), it)).collect();
    let mut parts = BTreeMap::new();
    while let Some((key, value)) = unread.pop() {
        let Some(text) = value.as_str().filter(|_| key != "description") else { continue };
        if parts.insert(key, text.to_owned()).is_none() {
            let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
            unread.extend(words.map(|word| (format!("define.{word}"), &values["define"][word])));
        }
    }
    Some(parts)
}
