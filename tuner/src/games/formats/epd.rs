//! Lists of positions: a FEN or EPD on each line.

use std::path::Path;

use counterweight::chess::Position;
use counterweight::input::{Diagnostic, Line, Result, plain_punctuation};

use crate::base::bad_lines::BadLines;
use crate::base::{input, observer};

/// What became of a file's bad lines.
pub(crate) struct Skipped {
    pub(crate) lines: u64,
    pub(crate) warnings: Vec<Diagnostic>,
}

/// Visits each position with the rest of its line. A line that `visit` refuses is a bad one too.
pub(crate) fn for_each_position(
    path: &Path,
    mut visit: impl FnMut(Position, &str, Line<'_>) -> Result<()>,
) -> Result<Skipped> {
    let (mut lines, mut bad_lines) = (input::lines(path)?, BadLines::default());
    while let Some(line) = lines.next_line()? {
        let (text, mut warning) = (plain_punctuation(line.text), None);
        if !input::says_nothing(&text) {
            let outcome = Position::parse_prefix_leniently(&text, &mut warning)
                .and_then(|(position, rest)| visit(position, rest, line));
            bad_lines.note(outcome.map(|()| warning), |fault| line.blame(fault));
            bad_lines.check_so_far(line.file)?;
        }
    }
    Ok(Skipped { lines: bad_lines.skipped(), warnings: bad_lines.finish(lines.name())? })
}

/// There is at least one.
pub(crate) fn positions(path: &Path) -> Result<Vec<Position>> {
    let mut positions = Vec::new();
    let skipped = for_each_position(path, |position, _, _| {
        positions.push(position);
        Ok(())
    })?;
    skipped.warnings.iter().for_each(observer::warn);
    if positions.is_empty() { Err(no_position(path)) } else { Ok(positions) }
}

pub(super) fn no_position(path: &Path) -> Diagnostic {
    Diagnostic::new(
        format!("{} holds no position", path.display()),
        "put a FEN or EPD on each line",
    )
}

/// The operand of the first of some EPD `operations` that has this `opcode`, without quotes.
pub(super) fn operand<'a>(operations: &'a str, opcode: &str) -> Option<&'a str> {
    input::split_outside_quotes(operations, ';').find_map(|operation| {
        let (code, rest) =
            operation.trim_start_matches([' ', '\t', '"', ',']).split_at_checked(opcode.len())?;
        let is_it = code.eq_ignore_ascii_case(opcode) && !rest.starts_with(char::is_alphanumeric);
        is_it.then(|| rest.trim().trim_matches('"').trim())
    })
}
