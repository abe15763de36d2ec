//! Text in columns.

use std::collections::BTreeMap;

use console::{Alignment, Style, measure_text_width, pad_str};

use super::terminal;
use crate::base::words::printable;

const GAP: usize = 2;
const NARROWEST_FOLD: usize = 20;

pub(crate) struct Table {
    alignments: Vec<Alignment>,
    rows: Vec<Vec<String>>,
    /// On a page, the first cell of each of these rows leads to a file: the parts of its path from there.
    pub(super) links: BTreeMap<usize, Vec<String>>,
}

impl Table {
    /// A title that starts with `>` is of a column that is aligned to the right.
    pub(crate) fn new(titles: &[&str]) -> Self {
        let alignment =
            |title: &&str| if title.starts_with('>') { Alignment::Right } else { Alignment::Left };
        let row = titles
            .iter()
            .map(|title| printable(title.strip_prefix('>').unwrap_or(title)))
            .collect();
        Self {
            alignments: titles.iter().map(alignment).collect(),
            rows: vec![row],
            links: BTreeMap::new(),
        }
    }

    pub(crate) fn add(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().map(|cell| printable(&cell)).collect());
    }

    /// Of the latest row.
    pub(crate) fn link_to(&mut self, path: Vec<String>) {
        self.links.insert(self.rows.len() - 1, path);
    }

    /// The titles first. Each cell comes with whether it is aligned to the right.
    pub(super) fn rows(&self) -> impl Iterator<Item = impl Iterator<Item = (&String, bool)>> {
        let sides = || self.alignments.iter().map(|&side| side == Alignment::Right);
        self.rows.iter().map(move |row| row.iter().zip(sides()))
    }

    /// No wider than the terminal, if there is one.
    pub(crate) fn text(&self) -> String {
        self.text_within(terminal::width().unwrap_or(usize::MAX))
    }

    /// Folds cells of prose, and if that is not enough continues the columns below, under the
    /// rows' names again.
    pub(crate) fn text_within(&self, room: usize) -> String {
        let widths = self.widths(room);
        let names = self.alignments.iter().position(|&side| side == Alignment::Left).unwrap_or(0);
        let mut blocks: Vec<Vec<usize>> = vec![(0..=names).collect()];
        for column in names + 1..widths.len() {
            let block = blocks.last_mut().expect("there is a first block");
            let width: usize = block.iter().chain([&column]).map(|&at| GAP + widths[at]).sum();
            if width <= room || column == names + 1 {
                block.push(column);
            } else {
                blocks.push(vec![names, column]);
            }
        }
        blocks.iter().map(|columns| self.block(columns, &widths)).collect::<Vec<_>>().join("\n")
    }

    fn widths(&self, room: usize) -> Vec<usize> {
        let cells = |column: usize| self.rows.iter().filter_map(move |row| row.get(column));
        let widest = |texts: &mut dyn Iterator<Item = &str>| {
            texts.map(measure_text_width).max().unwrap_or(0)
        };
        let columns = 0..self.alignments.len();
        let mut widths: Vec<usize> =
            columns.clone().map(|at| widest(&mut cells(at).map(String::as_str))).collect();
        let least: Vec<usize> = columns
            .clone()
            .map(|at| match self.alignments[at] {
                Alignment::Left => widest(&mut cells(at).flat_map(|cell| cell.split(' ')))
                    .max(NARROWEST_FOLD)
                    .min(room / 2 - GAP),
                _ => widths[at],
            })
            .collect();
        widths.iter_mut().for_each(|width| *width = room.min(*width));
        while widths.iter().map(|width| GAP + width).sum::<usize>() > room
            && let Some(column) =
                columns.clone().filter(|&at| widths[at] > least[at]).max_by_key(|&at| widths[at])
        {
            widths[column] -= 1;
        }
        widths
    }

    fn block(&self, columns: &[usize], widths: &[usize]) -> String {
        let mut text = String::new();
        for (number, row) in self.rows.iter().enumerate() {
            let folded = |&at: &usize| match row.get(at).map_or("", String::as_str) {
                cell if measure_text_width(cell) <= widths[at] => vec![cell.into()],
                cell => textwrap::wrap(cell, widths[at]),
            };
            let cells: Vec<_> = columns.iter().map(folded).collect();
            for line in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
                let padded = cells.iter().zip(columns).map(|(cell, &at)| {
                    let part = cell.get(line).map_or("", |part| part);
                    format!("{:GAP$}{}", "", pad_str(part, widths[at], self.alignments[at], None))
                });
                let style = if number == 0 { Style::new().dim() } else { Style::new() };
                text += &format!("{}\n", style.apply_to(padded.collect::<String>().trim_end()));
            }
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_narrow_table_folds_and_loses_nothing() {
        let mut table = Table::new(&["Name", ">First", ">Second", "Remark"]);
        table.add(
            ["knight", "3.25", "3.10", "worth a little more than three pawns"].map(String::from),
        );
        assert_eq!(table.text_within(80).lines().count(), 2);
        for room in 30..70 {
            let text = console::strip_ansi_codes(&table.text_within(room)).into_owned();
            assert!(text.lines().all(|line| line.len() <= room), "{text}");
            assert!(
                ["3.25", "3.10", "worth", "pawns"].iter().all(|it| text.contains(it)),
                "{text}"
            );
        }
    }
}
