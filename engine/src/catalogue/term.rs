use std::borrow::Cow;

use super::entry::Entry;
use super::{Effect, Shape};

/// One thing that an evaluation can count: a term of the catalogue, such as `pawn.isolated`, or one
/// that a set defines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term {
    pub(super) name: Cow<'static, str>,
    pub(super) description: Cow<'static, str>,
    pub(crate) shape: Shape,
    pub(crate) effect: Effect,
    pub(crate) first_slot: usize,
}

impl Term {
    /// Every term in the catalogue.
    pub fn all() -> impl Iterator<Item = Self> {
        Entry::all().map(Entry::term)
    }

    pub(crate) fn custom(
        key: &str,
        description: String,
        shape: Shape,
        effect: Effect,
        first_slot: usize,
    ) -> Self {
        let (name, description) = (format!("custom.{key}").into(), description.into());
        Self { name, description, shape, effect, first_slot }
    }

    /// Its path in a set's file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it counts.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// What a set gives it, such as "6 numbers for ranks 2 to 7".
    pub fn takes(&self) -> String {
        self.shape.describe()
    }

    /// The labels of its table's cells, such as `d4` or `rank7`. A single weight has none.
    pub fn cells(&self) -> Vec<String> {
        let slots = if self.shape == Shape::Single { 0 } else { self.shape.slots() };
        (0..slots).map(|slot| self.shape.label(slot)).collect()
    }

    /// The table of a set's file that it belongs in, and its key there.
    pub(crate) fn group_and_key(&self) -> (&str, &str) {
        self.name.split_once('.').expect("every name has a group")
    }

    pub(crate) fn slots(&self) -> std::ops::Range<usize> {
        self.first_slot..self.first_slot + self.shape.slots()
    }
}
