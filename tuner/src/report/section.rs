//! The pieces that a report is put together from.

use maud::{Markup, Render, html};

use super::chart::Figure;
use crate::ui::Table;

#[derive(Default)]
pub(super) struct Section {
    pub(super) title: String,
    pub(super) finding: String,
    /// A few figures, each under a label.
    pub(super) facts: Vec<(&'static str, String)>,
    pub(super) notes: Vec<String>,
    blocks: Vec<Block>,
}

enum Block {
    Figure(Figure),
    Other(Markup),
}

impl Section {
    pub(super) fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// Adds `figure`, unless it would show nothing.
    pub(super) fn draw(&mut self, figure: Figure) {
        self.blocks.extend((!figure.is_empty()).then_some(Block::Figure(figure)));
    }

    pub(super) fn add(&mut self, markup: Markup) {
        self.blocks.push(Block::Other(markup));
    }

    pub(super) fn first_figure(&self) -> Option<&Figure> {
        self.blocks.iter().find_map(|block| match block {
            Block::Figure(figure) => Some(figure),
            Block::Other(_) => None,
        })
    }

    /// With `said`, which the page has said already, left out.
    pub(super) fn render(&self, anchor: &str, said: &[String]) -> Markup {
        html! {
            section id=(anchor) {
                @if !said.contains(&self.title) { h2 { (self.title) } }
                @if !self.finding.is_empty() && !said.contains(&self.finding) { p { (self.finding) } }
                @if !self.facts.is_empty() {
                    dl.facts {
                        @for (label, value) in &self.facts { div { dt { (label) } dd { (value) } } }
                    }
                }
                @for note in &self.notes { p.note { (note) } }
                @for block in &self.blocks {
                    @match block {
                        Block::Figure(figure) => (figure),
                        Block::Other(markup) => (markup),
                    }
                }
            }
        }
    }
}

impl Render for Table {
    fn render(&self) -> Markup {
        html! {
            div.scrolls tabindex="0" {
                table {
                    @for (number, row) in self.rows().enumerate() {
                        tr {
                            @for (cell, is_right) in row {
                                @if number == 0 { th.right[is_right] { (cell) } }
                                @else { td.right[is_right] { (cell) } }
                            }
                        }
                    }
                }
            }
        }
    }
}
