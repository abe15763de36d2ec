//! Weights as constants in capitals, with an array for each phase of a table.

use super::{Language, Weights, identifier, literal};
use crate::base::cell::Cell;

/// One weight, or the cells of a table in one phase.
struct Array<'a> {
    name: &'a str,
    labels: Vec<&'a str>,
    values: Vec<f64>,
}

impl Weights {
    /// With `rounds`, the arrays hold integers. With `by_index`, a cell that has a number stands at
    /// that index, and else the cells stand in their order.
    pub(crate) fn to_arrays(&self, language: Language, rounds: bool, by_index: bool) -> String {
        let number = |value: f64| literal(value, rounds);
        let (mut declarations, mut identifiers) = (Vec::new(), Vec::new());
        for Array { name, labels, values } in self.arrays() {
            let values = at_indices(&labels, &values).filter(|_| by_index).unwrap_or(values);
            let width = if labels.first() == Some(&"a1") { (values.len() / 8).max(1) } else { 8 };
            let rows = values
                .chunks(width)
                .map(|row| row.iter().map(|&it| number(it)).collect::<Vec<_>>().join(", "));
            let list = format!("\n    {}\n", rows.collect::<Vec<_>>().join(",\n    "));
            let (count, single, id) = (
                values.len(),
                number(values[0]),
                identifier(&name.to_ascii_uppercase(), &mut identifiers),
            );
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

/// The `values`, with 0 in the gaps, if all their `labels` are indices.
fn at_indices(labels: &[&str], values: &[f64]) -> Option<Vec<f64>> {
    let index = |label: &&str| label.parse::<u16>().ok().map(usize::from);
    let indices: Vec<usize> = labels.iter().map(index).collect::<Option<_>>()?;
    let mut cells = vec![0.0; indices.iter().max()? + 1];
    indices.into_iter().zip(values).for_each(|(at, &value)| cells[at] = value);
    Some(cells)
}
