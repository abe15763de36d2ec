//! What an ablation does without: terms, search settings, or an outside engine's options.

use counterweight::input::{Diagnostic, Result};
use counterweight::{Edition, Set};

use crate::base::fault::{AtKey, Fault};
use crate::base::pattern::matching;

const MATING_ROUTINE: &str = "mating_routine";

/// One thing or a group, to do without at once.
pub(super) struct Candidate {
    pub(super) name: String,
    /// The options that remove it.
    pub(super) options: Vec<(String, String)>,
    /// If not, a fit can say nothing of it.
    pub(super) is_terms: bool,
}

impl Candidate {
    pub(super) fn parts(&self) -> Vec<String> {
        self.options.iter().map(|option| option.0.clone()).collect()
    }

    /// What `pattern` names in the player's `set`, or in an outside engine if there is none.
    fn named(pattern: &str, set: Option<&Set>, edition: Edition) -> Result<Self> {
        let (name, value) = match pattern.split_once('=') {
            Some((name, value)) => (name.trim(), Some(value.trim())),
            None => (pattern, None),
        };
        let with = |parts: Vec<String>, value: &str, is_terms: bool| {
            let options = parts.into_iter().map(|part| (part, value.to_owned())).collect();
            Self { name: pattern.to_owned(), options, is_terms }
        };
        let Some(set) = set else {
            return Ok(with(vec![name.to_owned()], value.unwrap_or("0"), false));
        };
        let terms = terms_of(set);
        match (matching(name, "term", &terms), value) {
            (Ok(found), None) => {
                Ok(with(found.into_iter().map(|at| terms[at].clone()).collect(), "off", true))
            }
            (Ok(_), Some(_)) => Err(Diagnostic::new(
                format!("`{pattern}` gives a term a value"),
                "name just the term, to remove it; `tuner sweep` tries values",
            )),
            (Err(unknown), _) => {
                let settings = changed_settings(name, value, set, edition).ok_or(unknown)??;
                Ok(with(settings, value.unwrap_or("false"), false))
            }
        }
    }

    /// A candidate for each of its parts.
    fn one_by_one(self) -> impl Iterator<Item = Self> {
        let has_value = self.name.contains('=');
        self.options.into_iter().map(move |(part, value)| Self {
            name: if has_value { format!("{part}={value}") } else { part.clone() },
            options: vec![(part, value)],
            is_terms: self.is_terms,
        })
    }
}

fn terms_of(set: &Set) -> Vec<String> {
    set.terms().iter().map(|term| term.name().to_owned()).collect()
}

/// Of the settings that `pattern` matches, if it matches any, those that `value` would change. With
/// no value, they are the switches that are on.
fn changed_settings(
    pattern: &str,
    value: Option<&str>,
    set: &Set,
    edition: Edition,
) -> Option<Result<Vec<String>>> {
    let mut names: Vec<String> = set.settings_in(edition).into_iter().map(|it| it.name).collect();
    names.push(MATING_ROUTINE.into());
    let found = matching(pattern, "", &names);
    let found = found.or_else(|_| matching(&format!("search.{pattern}"), "", &names)).ok()?;
    let mut changed = Vec::new();
    for name in found.into_iter().map(|at| names[at].clone()) {
        let mut other = set.clone();
        match other.set_option(&name, value.unwrap_or("false")) {
            Ok(()) => changed.extend((other != *set).then_some(name)),
            Err(fault) if value.is_some() => return Some(Err(fault)),
            Err(_) => {}
        }
    }
    let cure =
        "name a switch that is on, or give the value to compare with, as in aspiration_window=0";
    let unchanged =
        Diagnostic::new(format!("doing without `{pattern}` would change nothing"), cure);
    Some(if changed.is_empty() { Err(unchanged) } else { Ok(changed) })
}

/// The `groups`, and then `each` thing by itself. By default, that is every term but material.
pub(super) fn choose(
    each: &[String],
    groups: &[String],
    set: Option<&Set>,
    edition: Edition,
) -> Result<Vec<Candidate>, Fault> {
    let named = |patterns: &[String]| -> Result<Vec<Candidate>> {
        patterns.iter().map(|pattern| Candidate::named(pattern, set, edition)).collect()
    };
    let mut alone = named(each).at_key("each")?;
    if each.is_empty() && groups.is_empty() {
        let no_option = || {
            Fault::new(
                "each",
                "no option of the engine is named",
                "name each, as in --each NullMove",
            )
        };
        let mut terms = terms_of(set.ok_or_else(no_option)?);
        terms.retain(|term| !term.starts_with("material."));
        alone = named(&terms).at_key("each")?;
    }
    let mut chosen: Vec<Candidate> = Vec::new();
    let alone = alone.into_iter().flat_map(Candidate::one_by_one);
    for candidate in named(groups).at_key("group")?.into_iter().chain(alone) {
        if chosen.iter().all(|known| known.options != candidate.options) {
            chosen.push(candidate);
        }
    }
    let nothing = Diagnostic::new(
        "the set has no term but material",
        "name what to do without, as in --each 'material.*'",
    );
    Some(chosen).filter(|chosen| !chosen.is_empty()).ok_or(nothing).at_key("each")
}

/// The options that remove all the `candidates` from one player.
pub(super) fn all_options(candidates: &[Candidate]) -> Result<Vec<(String, String)>, Fault> {
    let mut options: Vec<(String, String)> = Vec::new();
    for option in candidates.iter().flat_map(|candidate| &candidate.options) {
        match options.iter().find(|known| known.0.eq_ignore_ascii_case(&option.0)) {
            None => options.push(option.clone()),
            Some(known) if known.1 == option.1 => {}
            Some(_) => {
                let cause = format!("`{}` cannot have two values in the same games", option.0);
                return Err(Fault::new("each", cause, "keep one; `tuner sweep` tries several"));
            }
        }
    }
    Ok(options)
}
