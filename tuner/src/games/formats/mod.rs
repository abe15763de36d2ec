//! The file formats of the chess world, one to a module.

pub(crate) mod chx;
pub(crate) mod csv;
pub(crate) mod epd;
pub(crate) mod features;
pub(crate) mod games;
#[cfg(test)]
mod garbled;
pub(crate) mod labelled;
pub(crate) mod move_book;
pub(crate) mod parameters;
pub(crate) mod pgn;
mod polyglot;
pub(crate) mod rogers;
pub(crate) mod suite;
pub(crate) mod weights;

use std::path::Path;

use counterweight::input::{Result, plain_punctuation};

use crate::base::input;
use crate::games::parquet;

/// Lines that are looked at to tell what a file is.
const LINES_TO_SNIFF: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    /// A run folder, or Parquet.
    Log,
    Pgn,
    Chx,
    Rogers,
    Polyglot,
    /// A position on each line, perhaps with more.
    Positions,
}

impl Format {
    /// By the file's content, or by its name where the content has no mark.
    pub(crate) fn of(path: &Path) -> Result<Self> {
        if path.is_dir() || parquet::is_parquet(path) {
            return Ok(Self::Log);
        }
        let mut guess = match input::extension_of_contents(path).as_str() {
            "bin" | "polyglot" => return Ok(Self::Polyglot),
            "chx" => return Ok(Self::Chx),
            "parquet" => return Ok(Self::Log),
            "pgn" => Self::Pgn,
            "bas" => Self::Rogers,
            _ => Self::Positions,
        };
        let mut lines = input::lines(path)?;
        for _ in 0..LINES_TO_SNIFF {
            let Some(line) = lines.next_line()? else { break };
            let text = plain_punctuation(line.text);
            match text.trim() {
                text if input::says_nothing(text) => {}
                text if pgn::is_tag(text)
                    || text.starts_with("1.") && !text.contains(['/', ',', '|']) =>
                {
                    return Ok(Self::Pgn);
                }
                text if rogers::is_data(text) => return Ok(Self::Rogers),
                text if text.matches('/').count() >= 7 && guess != Self::Pgn => {
                    return Ok(Self::Positions);
                }
                text if chx::is_first_move(text) && guess != Self::Pgn => guess = Self::Chx,
                _ => {}
            }
        }
        Ok(guess)
    }
}
