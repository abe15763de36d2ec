//! Text in columns.

use console::{Alignment, measure_text_width, pad_str};

use super::printable;

pub(crate) struct Table {
    alignments: Vec<Alignment>,
    rows: Vec<Vec<String>>,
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
        Self { alignments: titles.iter().map(alignment).collect(), rows: vec![row] }
    }

    pub(crate) fn add(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().map(|cell| printable(&cell)).collect());
    }

    /// The titles first. Each cell comes with whether it is aligned to the right.
    pub(crate) fn rows(&self) -> impl Iterator<Item = impl Iterator<Item = (&String, bool)>> {
        let sides = || self.alignments.iter().map(|&side| side == Alignment::Right);
        self.rows.iter().map(move |row| row.iter().zip(sides()))
    }

    pub(crate) fn text(&self) -> String {
        let width = |column: usize| {
            self.rows
                .iter()
                .filter_map(|row| row.get(column))
                .map(|it| measure_text_width(it))
                .max()
        };
        let widths: Vec<usize> = (0..self.alignments.len()).filter_map(width).collect();
        let line = |(index, row): (usize, &Vec<String>)| {
            let cells = row.iter().zip(&widths).zip(&self.alignments);
            let line: String = cells
                .map(|((cell, &width), &side)| format!("  {}", pad_str(cell, width, side, None)))
                .collect();
            let style =
                if index == 0 { console::Style::new().dim() } else { console::Style::new() };
            format!("{}\n", style.apply_to(line.trim_end()))
        };
        self.rows.iter().enumerate().map(line).collect()
    }
}
