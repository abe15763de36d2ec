//! Weights as their author declared them: single values and arrays, of numbers or of pairs.
//!
//! A fit calls the two weights of `Mobility[2][5]` `Mobility[2].opening.5` and `Mobility[2].ending.5`.

use std::collections::{BTreeMap, HashMap};

use super::Weights;
use crate::base::cell::Cell;

/// More indices than this, or a larger one, are part of a name. They would make a huge array.
const MOST_DIMENSIONS: usize = 6;
const LARGEST_INDEX: usize = 1 << 16;

pub(super) struct Table {
    pub(super) name: String,
    /// By their indices, which are equally many. A single value has none.
    pub(super) cells: BTreeMap<Vec<usize>, Value>,
    /// Whether its cells are named by square, file or rank, which does not say where an array has them.
    pub(super) has_labels: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Value {
    Single(f64),
    /// For the opening and for the ending.
    Pair([f64; 2]),
}

impl Value {
    pub(super) fn phases(self) -> [f64; 2] {
        match self {
            Self::Single(value) => [value; 2],
            Self::Pair(values) => values,
        }
    }
}

impl Table {
    pub(super) fn has_pairs(&self) -> bool {
        self.cells.values().any(|value| matches!(value, Value::Pair(_)))
    }

    /// The length of each dimension.
    pub(super) fn shape(&self) -> Vec<usize> {
        let mut shape = vec![0; self.cells.keys().next().map_or(0, Vec::len)];
        for indices in self.cells.keys() {
            shape.iter_mut().zip(indices).for_each(|(length, at)| *length = (at + 1).max(*length));
        }
        shape
    }

    pub(super) fn name_of(&self, indices: &[usize]) -> String {
        indices.iter().fold(self.name.clone(), |name, index| format!("{name}[{index}]"))
    }
}

impl Weights {
    /// The cells that have a weight for which `is_wanted` holds, in the order of their declarations.
    pub(super) fn tables(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Table> {
        let by_name: HashMap<&str, f64> = self.0.iter().map(|it| (&it.0[..], it.1)).collect();
        let (mut tables, mut numbers) = (Vec::new(), HashMap::new());
        for (name, value) in &self.0 {
            let (stem, cell) = name.split_at(Cell::of(name).map_or(name.len(), |it| it.0.len()));
            let term = stem.strip_suffix(".opening").or(stem.strip_suffix(".ending"));
            let names =
                term.map(|term| ["opening", "ending"].map(|it| format!("{term}.{it}{cell}")));
            let pair = names.as_ref().and_then(|[opening, ending]| {
                Some([*by_name.get(&opening[..])?, *by_name.get(&ending[..])?])
            });
            let (declared, value) = match term.zip(pair) {
                Some((term, pair)) => (format!("{term}{cell}"), Value::Pair(pair)),
                None => (name.clone(), Value::Single(*value)),
            };
            if !is_wanted(name) {
                continue;
            }
            let (name, indices, has_labels) = split_indices(&declared);
            let number = *numbers
                .entry((name.to_owned(), indices.len(), has_labels))
                .or_insert(tables.len());
            if number == tables.len() {
                tables.push(Table { name: name.to_owned(), cells: BTreeMap::new(), has_labels });
            }
            tables[number].cells.insert(indices, value);
        }
        tables
    }
}

/// The array's name, the indices of `[3]`, `.3` or `.d4` after it, and whether any is no plain number.
fn split_indices(mut name: &str) -> (&str, Vec<usize>, bool) {
    let (mut indices, mut has_labels) = (Vec::new(), false);
    while indices.len() < MOST_DIMENSIONS
        && let Some((rest, label)) = match name.strip_suffix(']') {
            Some(name) => name.rsplit_once('['),
            None => name.rsplit_once('.'),
        }
        && let Some(index) = Cell::labelled(label).map(Cell::index).filter(|&it| it < LARGEST_INDEX)
    {
        has_labels |= label.parse::<usize>().is_err();
        indices.insert(0, index);
        name = rest;
    }
    (name, indices, has_labels)
}
