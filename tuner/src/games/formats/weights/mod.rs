//! Named weights: as a file for an engine that is not ours, and as source to paste into one.

mod arrays;
mod pairs;
mod tables;
mod template;

use std::path::Path;

use counterweight::Edition;
use counterweight::input::Result;
use serde::{Deserialize, Serialize};
pub(crate) use template::Obstacle;

use crate::base::input;

const FORMAT: u32 = 1;

#[derive(Debug, PartialEq)]
pub(crate) struct Weights(pub(crate) Vec<(String, f64)>);

#[derive(Deserialize, Serialize)]
struct Stored {
    format: u32,
    weights: toml::Table,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Language {
    C,
    Rust,
    Json,
}

impl Weights {
    /// Those of a set, or of a fit of features.
    pub(crate) fn load(reference: &str, edition: Edition) -> Result<Self> {
        match Self::of_features(Path::new(reference))? {
            Some(weights) => Ok(weights),
            None => input::set(reference, edition).map(|set| Self::of(&set)),
        }
    }

    /// Those at `path`, if a fit of features wrote them.
    pub(crate) fn of_features(path: &Path) -> Result<Option<Self>> {
        if !path.is_file() {
            return Ok(None);
        }
        let source = input::source(path)?;
        let document = source.parse()?.into_inner();
        let Some(weights) = document.get("weights").and_then(|it| it.get_ref().as_table()) else {
            return Ok(None);
        };
        document.get("format").map(|format| source.check_format(format, FORMAT)).transpose()?;
        let mut weights: Vec<_> = weights.iter().collect();
        weights.sort_by_key(|(name, _)| name.span().start);
        let weights = weights
            .into_iter()
            .map(|(name, value)| Ok((name.get_ref().to_string(), source.get(value)?)));
        weights.collect::<Result<_>>().map(|weights| Some(Self(weights)))
    }

    pub(crate) fn of(set: &counterweight::Set) -> Self {
        Self(set.weights().into_iter().map(|weight| (weight.name, weight.value)).collect())
    }

    pub(crate) fn to_toml(&self) -> String {
        let weights = self.0.iter().map(|(name, value)| (name.clone(), (*value).into())).collect();
        toml::to_string(&Stored { format: FORMAT, weights }).expect("numbers have a TOML form")
    }
}

/// With `rounds`, it is an integer.
fn literal(value: f64, rounds: bool) -> String {
    if rounds { format!("{}", value.round() + 0.0) } else { format!("{:?}", value + 0.0) }
}

/// An identifier like `name` that is not among those `taken`, and then is.
fn identifier(name: &str, taken: &mut Vec<String>) -> String {
    let mut identifier = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    if !identifier.starts_with(|c: char| c.is_ascii_alphabetic()) {
        identifier.insert(0, 'W');
    }
    while taken.contains(&identifier) {
        identifier.push('_');
    }
    taken.push(identifier.clone());
    identifier
}
