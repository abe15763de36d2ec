//! Writing weights into a copy of their author's source, of which only the numbers change.

mod definition;
mod spacing;
#[cfg(test)]
mod tests;
mod tokens;

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use definition::{Definition, Node, definitions};
use spacing::Spacing;

use super::tables::{Table, Value};
use super::{Weights, literal};

/// Engines that have no pairs put these before or after a name.
const PHASES: [[&str; 2]; 2] = [["mg", "eg"], ["opening", "ending"]];

pub(crate) struct Filled {
    pub(crate) source: Vec<u8>,
    /// How many numbers were put in.
    pub(crate) placed: usize,
    /// The names that were not, by the reason.
    pub(crate) left_out: BTreeMap<Obstacle, Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Obstacle {
    Undefined,
    DefinedTwice,
    OtherShape,
    Labels,
}

struct Template<'a> {
    source: &'a [u8],
    /// By their names in [`loose`] form.
    definitions: HashMap<String, Vec<Definition<'a>>>,
    rounds: bool,
    /// By where each number starts: where it ends, and what replaces it.
    edits: BTreeMap<usize, (usize, String)>,
    left_out: BTreeMap<Obstacle, Vec<String>>,
}

impl Weights {
    /// Puts in those that are wanted. An integer stays one, and with `rounds` all values are whole.
    pub(crate) fn fill_in(
        &self,
        source: &[u8],
        is_wanted: impl Fn(&str) -> bool,
        rounds: bool,
    ) -> Filled {
        let tokens = tokens::tokens(source);
        let mut template = Template {
            source,
            definitions: HashMap::new(),
            rounds,
            edits: BTreeMap::new(),
            left_out: BTreeMap::new(),
        };
        for definition in definitions(source, &tokens) {
            let name = loose(&String::from_utf8_lossy(&source[definition.name.clone()]));
            template.definitions.entry(name).or_default().push(definition);
        }
        for table in self.tables(is_wanted) {
            match template.split_by_phase(&table) {
                Some(halves) => halves.iter().for_each(|half| template.place(half)),
                None => template.place(&table),
            }
        }
        let (spacing, mut filled, mut done) = (Spacing::of(source, &tokens), Vec::new(), 0);
        for (&start, (end, number)) in &template.edits {
            filled.extend(&source[done..start]);
            spacing.push(&mut filled, number, end - start);
            done = *end;
        }
        filled.extend(&source[done..]);
        Filled { source: filled, placed: template.edits.len(), left_out: template.left_out }
    }
}

impl Template<'_> {
    /// A table for each phase, if that is how the source has this one.
    fn split_by_phase(&self, table: &Table) -> Option<[Table; 2]> {
        let (name, is_defined) =
            (&table.name, |it: &String| self.definitions.contains_key(&loose(it)));
        if !table.has_pairs() || is_defined(name) {
            return None;
        }
        let spellings = |phases: [&str; 2]| {
            [phases.map(|it| format!("{it}_{name}")), phases.map(|it| format!("{name}_{it}"))]
        };
        let names = PHASES.into_iter().flat_map(spellings).find(|it| it.iter().all(is_defined))?;
        Some([0, 1].map(|phase| {
            let cells =
                table.cells.iter().map(|(at, it)| (at.clone(), Value::Single(it.phases()[phase])));
            Table { name: names[phase].clone(), cells: cells.collect(), ..*table }
        }))
    }

    fn place(&mut self, table: &Table) {
        let initialiser = match self.initialiser_of(table) {
            Ok(initialiser) => initialiser,
            Err(obstacle) => return self.leave_out(obstacle, table.name.clone()),
        };
        for (indices, &value) in &table.cells {
            match self.edits_for(&initialiser, indices, value) {
                Some(edits) => self.edits.extend(edits),
                // C fills out a short list with zeros.
                None if value.phases() == [0.0; 2] && initialiser.lacks(indices) => {}
                None => self.leave_out(Obstacle::OtherShape, table.name_of(indices)),
            }
        }
    }

    /// The only one that has a place for some cell. The very name goes before one that is like it.
    fn initialiser_of(&self, table: &Table) -> Result<Node, Obstacle> {
        let alike = self.definitions.get(&loose(&table.name)).ok_or(Obstacle::Undefined)?;
        if table.has_labels {
            return Err(Obstacle::Labels);
        }
        let is_exact = |it: &Definition<'_>| &self.source[it.name.clone()] == table.name.as_bytes();
        let has_exact = alike.iter().any(is_exact);
        let fits = |node: &Node| {
            table.cells.iter().any(|(at, &it)| self.edits_for(node, at, it).is_some())
        };
        let named = alike.iter().filter(|it| is_exact(it) == has_exact);
        let mut fitting = named.map(Definition::initialiser).filter(fits);
        match (fitting.next(), fitting.next()) {
            (Some(only), None) => Ok(only),
            (Some(_), Some(_)) => Err(Obstacle::DefinedTwice),
            (None, _) => Err(Obstacle::OtherShape),
        }
    }

    fn edits_for(
        &self,
        initialiser: &Node,
        indices: &[usize],
        value: Value,
    ) -> Option<Vec<(usize, (usize, String))>> {
        let count = if let Value::Pair(_) = value { 2 } else { 1 };
        let edit = |(span, value): (Range<usize>, f64)| {
            let old = str::from_utf8(&self.source[span.clone()]).ok()?;
            let is_taken = self.edits.contains_key(&span.start);
            let new = in_style_of(old, if self.rounds { value.round() } else { value })?;
            (!is_taken).then_some((span.start, (span.end, new)))
        };
        initialiser.numbers(indices, count)?.into_iter().zip(value.phases()).map(edit).collect()
    }

    fn leave_out(&mut self, obstacle: Obstacle, name: String) {
        self.left_out.entry(obstacle).or_default().push(name);
    }
}

/// The same for `bishop.pair`, `BishopPair` and `BISHOP_PAIR`.
fn loose(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// `value` as the `old` literal is written, if that is a decimal one: whole or not, and with its suffix.
fn in_style_of(old: &str, value: f64) -> Option<String> {
    let (digits, suffix) =
        old.split_at(old.find(|c: char| c.is_ascii_alphabetic() || c == '_').unwrap_or(old.len()));
    let is_float = match &suffix.trim_start_matches('_').to_ascii_lowercase()[..] {
        "f" | "f32" | "f64" => true,
        "" | "l" | "i8" | "i16" | "i32" | "i64" => digits.contains('.'),
        _ => return None,
    };
    let is_plain = digits.chars().all(|c| c.is_ascii_digit() || "+- .".contains(c));
    is_plain.then(|| literal(value, !is_float) + suffix)
}
