//! Named weights: as a file for an engine that is not ours, and as arrays to paste into one.

use std::path::Path;

use counterweight::Edition;
use counterweight::input::Result;
use serde::{Deserialize, Serialize};

use crate::base::cell::Cell;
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

/// One weight, or the cells of a table in one phase.
struct Array<'a> {
    name: &'a str,
    labels: Vec<&'a str>,
    values: Vec<f64>,
}

impl Weights {
    /// Those of a set, or of a fit of features.
    pub(crate) fn load(reference: &str, edition: Edition) -> Result<Self> {
        if Path::new(reference).is_file() {
            let source = input::source(Path::new(reference))?;
            let document = source.parse()?;
            if let Some(weights) =
                document.get_ref().get("weights").and_then(|it| it.get_ref().as_table())
            {
                document
                    .get_ref()
                    .get("format")
                    .map(|format| source.check_format(format, FORMAT))
                    .transpose()?;
                let mut weights: Vec<_> = weights.iter().collect();
                weights.sort_by_key(|(name, _)| name.span().start);
                return weights
                    .into_iter()
                    .map(|(name, value)| Ok((name.get_ref().to_string(), source.get(value)?)))
                    .collect::<Result<_>>()
                    .map(Self);
            }
        }
        input::set(reference, edition).map(|set| Self::of(&set))
    }

    pub(crate) fn of(set: &counterweight::Set) -> Self {
        Self(set.weights().into_iter().map(|weight| (weight.name, weight.value)).collect())
    }

    pub(crate) fn to_toml(&self) -> String {
        let weights = self.0.iter().map(|(name, value)| (name.clone(), (*value).into())).collect();
        toml::to_string(&Stored { format: FORMAT, weights }).expect("numbers have a TOML form")
    }

    /// With `rounds`, the arrays hold integers.
    pub(crate) fn to_source(&self, language: Language, rounds: bool) -> String {
        let number = |value: f64| {
            if rounds { format!("{}", value.round() + 0.0) } else { format!("{:?}", value + 0.0) }
        };
        let (mut declarations, mut identifiers) = (Vec::new(), Vec::new());
        for Array { name, labels, values } in self.arrays() {
            let width = if labels.first() == Some(&"a1") { (values.len() / 8).max(1) } else { 8 };
            let rows = values
                .chunks(width)
                .map(|row| row.iter().map(|&it| number(it)).collect::<Vec<_>>().join(", "));
            let list = format!("\n    {}\n", rows.collect::<Vec<_>>().join(",\n    "));
            let (count, single, id) =
                (values.len(), number(values[0]), identifier(name, &mut identifiers));
            let [c, rust] = if rounds { ["int", "i32"] } else { ["double", "f64"] };
            let cells = labels
                .first()
                .zip(labels.last())
                .map(|(first, last)| format!("// {first} to {last}\n"));
            declarations.push(match (language, cells) {
                (Language::Json, None) => format!("{}: {single}", serde_json::Value::from(name)),
                (Language::Json, Some(_)) => format!("{}: [{list}]", serde_json::Value::from(name)),
                (Language::C, None) => format!("static const {c} {id} = {single};"),
                (Language::C, Some(cells)) => {
                    format!("{cells}static const {c} {id}[{count}] = {{{list}}};")
                }
                (Language::Rust, None) => format!("pub const {id}: {rust} = {single};"),
                (Language::Rust, Some(cells)) => {
                    format!("{cells}pub const {id}: [{rust}; {count}] = [{list}];")
                }
            });
        }
        if language == Language::Json {
            format!("{{\n{}\n}}\n", declarations.join(",\n"))
        } else {
            declarations.join("\n") + "\n"
        }
    }

    fn arrays(&self) -> Vec<Array<'_>> {
        let mut arrays: Vec<Array<'_>> = Vec::new();
        for (name, value) in &self.0 {
            let cell = name.rsplit_once('.').filter(|it| Cell::labelled(it.1).is_some());
            let (name, label) =
                cell.map_or((&name[..], None), |(table, label)| (table, Some(label)));
            match arrays
                .iter_mut()
                .rfind(|array| array.name == name && label.is_some() && !array.labels.is_empty())
            {
                Some(array) => {
                    array.labels.extend(label);
                    array.values.push(*value);
                }
                None => arrays.push(Array {
                    name,
                    labels: label.into_iter().collect(),
                    values: vec![*value],
                }),
            }
        }
        arrays
    }
}

/// A constant's name that is not among those `taken`, and then is.
fn identifier(name: &str, taken: &mut Vec<String>) -> String {
    let mut identifier: String = name
        .chars()
        .map(|c| if c.is_ascii_alphanumeric() { c.to_ascii_uppercase() } else { '_' })
        .collect();
    if !identifier.starts_with(|c: char| c.is_ascii_alphabetic()) {
        identifier.insert(0, 'W');
    }
    while taken.contains(&identifier) {
        identifier.push('_');
    }
    taken.push(identifier.clone());
    identifier
}
