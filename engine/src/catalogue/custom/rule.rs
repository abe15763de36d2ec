//! What a custom term counts, as its keys in a set say it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::catalogue::{Effect, Shape};

/// The most cells in a custom term's table.
pub(crate) const MOST_SLOTS: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rule {
    /// There is at least one.
    pub(crate) expressions: BTreeMap<Key, String>,
    pub(crate) shape: Shape,
    pub(crate) group: Group,
}

/// The keys that hold an expression, in the order in which they are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Key {
    Each,
    Squares,
    When,
    Index,
    Value,
}

impl Key {
    pub(crate) const ALL: [Self; 5] =
        [Self::Each, Self::Squares, Self::When, Self::Index, Self::Value];

    pub(crate) fn name(self) -> &'static str {
        ["each", "squares", "when", "index", "value"][self as usize]
    }
}

/// What picks the cell of a custom term's table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum By {
    #[default]
    #[serde(alias = "")]
    Nothing,
    Rank,
    File,
    Square,
    /// The term's `index`, or else the number of its squares.
    Count,
}

impl By {
    pub(crate) fn of(shape: Shape) -> Self {
        let others = [Self::Rank, Self::File, Self::Square, Self::Count];
        others.into_iter().find(|by| by.shape(shape.slots()) == shape).unwrap_or_default()
    }

    /// A table by count has `length` cells.
    pub(crate) fn shape(self, length: usize) -> Shape {
        match self {
            Self::Nothing => Shape::Single,
            Self::Rank => Shape::Ranks,
            Self::File => Shape::Files,
            Self::Square => Shape::Squares,
            Self::Count => Shape::Counts(0, length.clamp(2, MOST_SLOTS) - 1),
        }
    }
}

/// The group of the catalogue that a custom term joins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Group {
    #[default]
    #[serde(alias = "")]
    None,
    Danger,
    Scale,
}

impl Group {
    pub(crate) fn effect(self) -> Effect {
        match self {
            Self::None => Effect::Worth,
            Self::Danger => Effect::Danger,
            Self::Scale => Effect::Scale,
        }
    }
}

impl Rule {
    pub(crate) fn has(&self, key: Key) -> bool {
        self.expressions.contains_key(&key)
    }

    /// Its expressions on one line, for a term that has no description.
    pub(crate) fn summary(&self) -> String {
        let said = |(&key, text): (&Key, &String)| match key {
            Key::Squares if !self.has(Key::Each) => text.clone(),
            _ => format!("{} {text}", key.name()),
        };
        let group = [None, Some("as danger"), Some("as scale")][self.group as usize];
        self.expressions
            .iter()
            .map(said)
            .chain(group.map(String::from))
            .collect::<Vec<_>>()
            .join(", ")
    }
}
