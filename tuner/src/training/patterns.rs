//! Choosing weights and tables by name.

use std::collections::{BTreeMap, BTreeSet};

use counterweight::input::{Diagnostic, Result};

use crate::base::cell::Cell;
use crate::base::pattern::matching;
use crate::math::fit::Weight;

/// The weights that `pattern` matches. Another engine's arrays also go by the names that it gave
/// them, so `Mobility`, `Mobility[2]` and `Mobility[2][5]` all match `Mobility[2].opening.5`.
pub(super) fn select(pattern: &str, weights: &[Weight]) -> Result<Vec<usize>> {
    let among = |pattern: &str, name_of: fn(&Weight) -> String| {
        matching(pattern, "weight", &weights.iter().map(name_of).collect::<Vec<_>>())
    };
    let by_array = among(pattern, |it| it.name.split('[').next().unwrap_or_default().to_owned());
    match (among(pattern, |it| it.name.clone()), by_array) {
        (Ok(some), Ok(more)) => {
            Ok(BTreeSet::from_iter([some, more].concat()).into_iter().collect())
        }
        (Ok(chosen), Err(_)) | (Err(_), Ok(chosen)) => Ok(chosen),
        // Brackets are a glob's first, and only then an index's.
        (Err(fault), Err(_)) => among(&dotted(pattern), dotted_without_phase).map_err(|_| fault),
    }
}

fn dotted(name: &str) -> String {
    name.replace('[', ".").replace(']', "")
}

fn dotted_without_phase(weight: &Weight) -> String {
    let cell = table_and_cell(weight).map(|(_, cell)| format!(".{cell}"));
    dotted(&weight.term) + &cell.unwrap_or_default()
}

/// The name of a weight's table, with the phase, and the label of its cell there.
fn table_and_cell(weight: &Weight) -> Option<(&str, &str)> {
    let (table, cell) = weight.name.rsplit_once('.')?;
    (table.len() >= weight.term.len() && !["opening", "ending"].contains(&cell))
        .then_some((table, cell))
}

/// The chosen cells of one table, by row and then column. A list is one column.
pub(super) struct WeightTable {
    cells: BTreeMap<(usize, usize), usize>,
    /// Whether its rows stand for files a to h.
    is_by_file: bool,
}

impl WeightTable {
    /// The tables that `pattern` matches, in whole or in part.
    pub(super) fn select(pattern: &str, weights: &[Weight]) -> Result<Vec<Self>> {
        let mut tables = BTreeMap::new();
        for at in select(pattern, weights)? {
            let Some((name, cell)) = table_and_cell(&weights[at]) else { continue };
            let Some(cell) = Cell::labelled(cell) else { continue };
            let place = match cell {
                Cell::Square(square) => (square.rank() as usize, square.file() as usize),
                _ => (cell.index(), 0),
            };
            let blank = Self { cells: BTreeMap::new(), is_by_file: matches!(cell, Cell::File(_)) };
            tables.entry(name).or_insert(blank).cells.insert(place, at);
        }
        if tables.is_empty() {
            let cure = "name a table, such as `knight.square` or `*.mobility`";
            return Err(Diagnostic::new(format!("`{pattern}` matches no table"), cure));
        }
        Ok(tables.into_values().collect())
    }

    /// The pairs of cells that mirror each other from left to right.
    pub(super) fn mirror_pairs(&self) -> impl Iterator<Item = Vec<usize>> {
        self.cells.iter().filter_map(|(&(row, column), &cell)| {
            let image = if self.is_by_file { (7 - row, 0) } else { (row, 7 - column) };
            Some(vec![cell, *self.cells.get(&image)?])
        })
    }

    /// The cells of each column, from the first row up.
    pub(super) fn columns(&self) -> impl Iterator<Item = Vec<usize>> {
        self.lines(|(_, column)| column)
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = Vec<usize>> {
        self.lines(|(row, _)| row)
    }

    fn lines(&self, line_of: fn((usize, usize)) -> usize) -> impl Iterator<Item = Vec<usize>> {
        let mut lines: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        self.cells
            .iter()
            .for_each(|(&place, &cell)| lines.entry(line_of(place)).or_default().push(cell));
        lines.into_values()
    }
}
