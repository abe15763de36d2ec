//! Sections as text.

use super::section::{Block, Section};
use crate::base::words::printable;

/// What prose is folded to where there is room.
pub(crate) const USUAL_WIDTH: usize = 100;

/// The terminal's columns, if there is one or `COLUMNS` names them.
pub(crate) fn width() -> Option<usize> {
    let named = std::env::var("COLUMNS").ok().and_then(|it| it.parse().ok());
    let measured = || console::Term::stdout().size_checked().map(|(_, columns)| columns.into());
    named.or_else(measured).map(|columns: usize| columns.max(30))
}

pub(crate) fn draw(section: &Section) -> String {
    let mut text = String::new();
    if !section.title.is_empty() {
        text += &heading(&section.title);
    }
    if !section.finding.is_empty() {
        let indent = if section.title.is_empty() { "" } else { "  " };
        text += &fold(&section.finding, indent, indent);
    }
    // A table stands between blank lines, but right under a title.
    let (mut is_under_title, mut follows_table) = (section.finding.is_empty(), false);
    for block in &section.blocks {
        let (drawn, is_table) = match block {
            Block::Fact(label, figure) => (item(label, figure), false),
            Block::Note(note) => (item("Note", note), false),
            Block::Table(table) => (table.text(), true),
            Block::Verbatim(lines) => {
                (lines.lines().map(|it| printable(it) + "\n").collect(), true)
            }
            Block::Figure(_) | Block::Gallery(_) | Block::Games(_) => continue,
        };
        if (is_table || follows_table) && !is_under_title {
            text += "\n";
        }
        text += &drawn;
        (is_under_title, follows_table) = (false, is_table);
    }
    text
}

pub(crate) fn heading(text: &str) -> String {
    format!("{}\n", console::style(printable(text)).bold())
}

/// A line under a heading, with a label at its left.
pub(crate) fn item(label: &str, text: &str) -> String {
    fold(text, &format!("  {label:<12} "), &" ".repeat(15))
}

fn fold(text: &str, first_indent: &str, indent: &str) -> String {
    let width = width().map_or(USUAL_WIDTH, |width| width.min(USUAL_WIDTH));
    let options = textwrap::Options::new(width)
        .initial_indent(first_indent)
        .subsequent_indent(indent)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(&printable(text), options.break_words(false)) + "\n"
}
