//! Lists of positions: a FEN or EPD on each line.

use std::path::Path;

use counterweight::chess::Position;
use counterweight::input::{Line, Result, plain_punctuation};

use crate::base::input;

/// Visits each position with the rest of its line. Any fault is placed on its line, and ends it.
pub(crate) fn for_each_position(
    path: &Path,
    mut visit: impl FnMut(Position, &str, Line<'_>) -> Result<()>,
) -> Result<()> {
    let mut lines = input::lines(path)?;
    while let Some(line) = lines.next_line()? {
        let text = plain_punctuation(line.text);
        if !input::says_nothing(&text) {
            Position::parse_prefix(text.trim_start().trim_start_matches('"'))
                .and_then(|(position, rest)| visit(position, rest, line))
                .map_err(|fault| line.blame(fault))?;
        }
    }
    Ok(())
}

pub(crate) fn positions(path: &Path) -> Result<Vec<Position>> {
    let mut positions = Vec::new();
    for_each_position(path, |position, _, _| {
        positions.push(position);
        Ok(())
    })?;
    Ok(positions)
}
