//! What was found, described without regard to where it is shown.

use counterweight::chess::{BitBoard, Position};

use super::Table;
use super::chart::Figure;
use crate::games::playback::Playback;

#[derive(Default)]
pub(crate) struct Section {
    pub(crate) title: String,
    /// The answer, in a sentence.
    pub(crate) finding: String,
    /// Whether the terminal has shown it already, while the work went on.
    pub(crate) was_announced: bool,
    pub(super) blocks: Vec<Block>,
}

pub(super) enum Block {
    /// A label, and its figure.
    Fact(String, String),
    Note(String),
    Table(Table),
    /// Lines to paste elsewhere as they are.
    Verbatim(String),
    // A terminal cannot draw the rest.
    Figure(Figure),
    Gallery(Gallery),
    Games(Vec<Playback>),
}

/// Small pictures side by side.
pub(crate) struct Gallery {
    pub(crate) title: String,
    pub(crate) caption: String,
    pub(crate) panels: Vec<Panel>,
}

impl Gallery {
    pub(super) fn has_positions(&self) -> bool {
        self.panels.iter().any(|panel| matches!(panel, Panel::Position(_)))
    }
}

pub(crate) enum Panel {
    Chart(Figure),
    Position(Box<Diagram>),
}

/// A position with some squares marked.
pub(crate) struct Diagram {
    pub(crate) title: String,
    pub(crate) caption: String,
    /// Shown under it as they are.
    pub(crate) lines: String,
    pub(crate) position: Position,
    pub(crate) marked: BitBoard,
}

impl Section {
    pub(crate) fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// Nothing but a sentence.
    pub(crate) fn saying(finding: String) -> Self {
        Self { finding, ..Self::default() }
    }

    pub(crate) fn fact(&mut self, label: impl Into<String>, text: impl Into<String>) {
        self.blocks.push(Block::Fact(label.into(), text.into()));
    }

    pub(crate) fn note(&mut self, note: impl Into<String>) {
        self.blocks.push(Block::Note(note.into()));
    }

    pub(crate) fn notes(&mut self, notes: &[String]) {
        self.blocks.extend(notes.iter().cloned().map(Block::Note));
    }

    pub(crate) fn table(&mut self, table: Table) {
        self.blocks.push(Block::Table(table));
    }

    pub(crate) fn verbatim(&mut self, lines: String) {
        self.blocks.push(Block::Verbatim(lines));
    }

    /// Adds `figure`, unless it would show nothing.
    pub(crate) fn figure(&mut self, figure: Figure) {
        self.blocks.extend((!figure.is_empty()).then_some(Block::Figure(figure)));
    }

    pub(crate) fn gallery(&mut self, gallery: Gallery) {
        self.blocks.extend((!gallery.panels.is_empty()).then_some(Block::Gallery(gallery)));
    }

    /// Games to step through.
    pub(crate) fn games(&mut self, games: Vec<Playback>) {
        self.blocks.push(Block::Games(games));
    }

    pub(super) fn has_pieces(&self) -> bool {
        self.blocks.iter().any(|block| match block {
            Block::Gallery(gallery) => gallery.has_positions(),
            _ => matches!(block, Block::Games(_)),
        })
    }

    /// Those in galleries too.
    pub(crate) fn figures(&self) -> Vec<&Figure> {
        let mut figures = Vec::new();
        for block in &self.blocks {
            match block {
                Block::Figure(figure) => figures.push(figure),
                Block::Gallery(gallery) => {
                    figures.extend(gallery.panels.iter().filter_map(|it| match it {
                        Panel::Chart(figure) if !figure.is_empty() => Some(figure),
                        _ => None,
                    }))
                }
                _ => {}
            }
        }
        figures
    }

    pub(crate) fn first_figure(&self) -> Option<&Figure> {
        self.blocks.iter().find_map(|block| match block {
            Block::Figure(figure) => Some(figure),
            _ => None,
        })
    }
}
