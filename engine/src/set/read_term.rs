//! Reading what a set says about one term.

use toml::de::{DeTable, DeValue};

use super::read::Value;
use super::{Choice, PHASES, layout};
use crate::catalogue::{Layout, Shape, Term};
use crate::edition::Edition;
use crate::input::{Diagnostic, Result, Source};

pub(super) struct TermReader<'a> {
    pub(super) source: &'a Source,
    pub(super) term: &'a Term,
    /// The limit of a weight, in the set's points.
    pub(super) largest: f64,
    /// The keys that someone else reads.
    pub(super) other_keys: &'a [&'a str],
    pub(super) edition: Edition,
}

impl TermReader<'_> {
    /// What the term becomes when `value` is laid over what it has `inherited`.
    pub(super) fn read(
        &self,
        value: &Value<'_>,
        inherited: Option<Choice>,
    ) -> Result<Option<Choice>> {
        let is_fixed = inherited.as_ref().is_some_and(|choice| choice.is_fixed);
        let tables = inherited.map(|choice| choice.tables).unwrap_or_default();
        let mut choice = Choice { tables, is_fixed };
        match value.get_ref() {
            DeValue::Boolean(false) => return Ok(None),
            DeValue::String(word) if word.eq_ignore_ascii_case("off") => return Ok(None),
            DeValue::Table(keys) => self.read_keys(keys, &mut choice)?,
            _ => choice.tables = vec![self.read_table(value, &[])?],
        }
        if choice.tables.is_empty() || choice.tables.iter().any(Vec::is_empty) {
            let cure = "give it `weight`, or both `opening` and `ending`";
            return Err(self.fault(value, "lacks a weight, and inherits none", cure));
        }
        Ok(Some(choice))
    }

    fn read_keys(&self, keys: &DeTable<'_>, choice: &mut Choice) -> Result<()> {
        let (mut cells, mut in_order) = (None, Vec::from_iter(keys));
        // A whole table comes before its cells. Edition 1 let a later table wipe them out.
        if self.edition != Edition::FIRST {
            let is_table = |name: &str| name == "weight" || PHASES.contains(&name);
            in_order.sort_by_key(|(key, _)| !is_table(key.get_ref()));
        }
        for (key, value) in in_order {
            let name = key.get_ref().as_ref();
            let inherited = choice.tables.first().cloned().unwrap_or_default();
            if self.other_keys.contains(&name) {
                continue;
            }
            if name == "fixed" {
                choice.is_fixed = self.source.get(value)?;
            } else if name == "cells" {
                cells = Some(value);
            } else if name == "weight" {
                if PHASES.iter().any(|&phase| keys.contains_key(phase)) {
                    let cure = "keep either `weight`, or `opening` and `ending`";
                    return Err(self.fault(value, "is both tapered and not", cure));
                }
                let has_cells = value.get_ref().is_table();
                if has_cells && choice.tables.len() == 2 && self.edition != Edition::FIRST {
                    let cure = "name the cell alone, or under `opening` and `ending`";
                    return Err(self.fault(value, "is tapered, so `weight` has no cells", cure));
                }
                choice.tables = vec![self.read_table(value, &inherited)?];
            } else if let Some(phase) = PHASES.iter().position(|&phase| phase == name) {
                choice.tables.resize(2, inherited);
                choice.tables[phase] = self.read_table(value, &choice.tables[phase])?;
            } else {
                let slot = self.slot(
                    name,
                    &[&["weight", "opening", "ending", "fixed", "cells"], self.other_keys].concat(),
                );
                let slot = slot.map_err(|fault| self.source.blame(key.span(), fault))?;
                choice.tables.resize(choice.tables.len().max(1), Vec::new());
                for table in &mut choice.tables {
                    self.set_cell(table, slot, self.read_number(value)?, keys);
                }
            }
        }
        cells.map_or(Ok(()), |value| self.spread(value, choice))
    }

    /// Gives cells that shared a weight one each, or one for each mirrored pair.
    fn spread(&self, value: &Value<'_>, choice: &mut Choice) -> Result<()> {
        let shape = self.term.shape;
        let weights = match self.source.get::<String>(value)?.as_str() {
            "each" => shape.slots(),
            "mirrored" => shape.slots() / 2,
            other => {
                let fault = Diagnostic::unknown("choice", other, ["each", "mirrored"]);
                return Err(self.source.blame(value.span(), fault));
            }
        };
        let can_spread = |to: &Layout| {
            (*to == Layout::Mirrored || weights == shape.slots())
                && choice.tables.iter().all(|table| table.len() <= weights)
        };
        let to = shape.layout(weights).filter(can_spread);
        let to =
            to.ok_or_else(|| self.fault(value, "cannot be mirrored", "use `cells = \"each\"`"))?;
        for table in choice.tables.iter_mut().filter(|table| !table.is_empty()) {
            let from = layout(self.term.shape, table);
            *table = (0..weights).map(|weight| table[from.weight_of(to.slot_of(weight))]).collect();
        }
        Ok(())
    }

    /// One phase's weights: a number, an array, or single cells laid over the `inherited` table.
    fn read_table(&self, value: &Value<'_>, inherited: &[f64]) -> Result<Vec<f64>> {
        match value.get_ref() {
            DeValue::Array(items) => self.read_array(value, items),
            DeValue::Table(cells) if self.term.shape != Shape::Single => {
                let mut table = inherited.to_vec();
                for (key, cell) in cells {
                    let slot = self.slot(key.get_ref(), &[]);
                    let slot = slot.map_err(|fault| self.source.blame(key.span(), fault))?;
                    self.set_cell(&mut table, slot, self.read_number(cell)?, cells);
                }
                Ok(table)
            }
            _ => Ok(vec![self.read_number(value)?]),
        }
    }

    fn read_array(&self, array: &Value<'_>, items: &[Value<'_>]) -> Result<Vec<f64>> {
        let shape = self.term.shape;
        let cure = format!("give it {}", shape.describe());
        let has_rows = shape == Shape::Squares && items.iter().any(|row| row.get_ref().is_array());
        let mut numbers = Vec::new();
        if has_rows {
            if items.len() != 8 {
                return Err(self.fault(array, &format!("has {} rows", items.len()), &cure));
            }
            let mut width = None;
            for row in items {
                let cells = row.get_ref().as_array().map_or(&[][..], |cells| cells);
                if ![4, 8].contains(&cells.len())
                    || *width.get_or_insert(cells.len()) != cells.len()
                {
                    return Err(self.fault(row, &format!("has a row of {}", cells.len()), &cure));
                }
                for cell in cells {
                    numbers.push(self.read_number(cell)?);
                }
            }
        } else {
            numbers = items.iter().map(|item| self.read_number(item)).collect::<Result<_>>()?;
        }
        if shape.layout(numbers.len()).is_none_or(|layout| layout == Layout::Uniform) {
            return Err(self.fault(array, &format!("has a list of {}", numbers.len()), &cure));
        }
        if shape == Shape::Squares {
            // A board is typed with its eighth rank first.
            numbers = numbers.rchunks(numbers.len() / 8).flatten().copied().collect();
        }
        Ok(numbers)
    }

    fn read_number(&self, value: &Value<'_>) -> Result<f64> {
        if !matches!(value.get_ref(), DeValue::Integer(_) | DeValue::Float(_)) {
            let cause = format!("has a value of type {}", value.get_ref().type_str());
            let cure = format!("give it {}, without quotes, or \"off\"", self.term.takes());
            return Err(self.fault(value, &cause, &cure));
        }
        let cure = format!("use a number from -{0} to {0}, which is 100 pawns", self.largest);
        match self.source.get::<f64>(value) {
            Ok(number) if number.abs() <= self.largest => Ok(number),
            Ok(number) if !number.is_finite() => Err(self.fault(value, "is not finite", &cure)),
            _ => Err(self.fault(value, "is so large that a score could overflow", &cure)),
        }
    }

    fn slot(&self, label: &str, other_keys: &[&str]) -> Result<usize> {
        let labels = self.term.cells();
        labels.iter().position(|known| known.eq_ignore_ascii_case(label)).ok_or_else(|| {
            let known = other_keys.iter().copied().chain(labels.iter().map(String::as_str));
            Diagnostic::unknown("key", label, known).within(self.term.name())
        })
    }

    /// A mirrored table stays so, unless `keys` name a cell on files e to h.
    fn set_cell(&self, table: &mut Vec<f64>, slot: usize, number: f64, keys: &DeTable<'_>) {
        table.resize(table.len().max(1), 0.0);
        let inherited = layout(self.term.shape, table);
        let mut named = keys.keys().filter_map(|key| self.slot(key.get_ref(), &[]).ok());
        if inherited != Layout::Mirrored || named.any(|slot| slot % 8 >= 4) {
            *table =
                (0..self.term.shape.slots()).map(|slot| table[inherited.weight_of(slot)]).collect();
        }
        let index = layout(self.term.shape, table).weight_of(slot);
        table[index] = number;
    }

    fn fault(&self, value: &Value<'_>, cause: &str, cure: &str) -> Diagnostic {
        let fault = Diagnostic::new(format!("`{}` {cause}", self.term.name()), cure);
        self.source.blame(value.span(), fault)
    }
}
