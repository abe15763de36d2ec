//! Opening books: the positions that games start from.

use std::collections::HashSet;
use std::path::Path;

use counterweight::chess::{Game, Position};
use counterweight::input::{Diagnostic, Result};

use crate::formats::epd;

/// Distinct positions in which the game is not over.
pub(crate) struct Book {
    pub(crate) positions: Vec<Position>,
    /// What was left out.
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Book {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let mut book = Self { positions: Vec::new(), warnings: Vec::new() };
        let mut seen = HashSet::new();
        let (mut over, mut repeated) = (Vec::new(), Vec::new());
        epd::for_each_position(path, |position, _, line| {
            if Game::new(position.clone()).ending().is_some() {
                over.push(line.number);
            } else if seen.insert(position.key()) {
                book.positions.push(position);
            } else {
                repeated.push(line.number);
            }
            Ok(())
        })?;
        for (lines, fault) in
            [(over, "the game is already over"), (repeated, "an earlier position is repeated")]
        {
            if let Some(first) = lines.first() {
                let cause = format!("{}:{first}: {fault}", path.display());
                let cure = format!("skipped this line, and {} more like it", lines.len() - 1);
                book.warnings.push(Diagnostic::new(cause, cure));
            }
        }
        if book.positions.is_empty() {
            let cause = format!("the book {} has no position to play from", path.display());
            return Err(Diagnostic::new(cause, "put one FEN or EPD position on each line"));
        }
        Ok(book)
    }
}
