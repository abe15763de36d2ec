//! The file formats of the chess world, one to a module.

pub(crate) mod binary;
pub(crate) mod chx;
pub(crate) mod csv;
pub(crate) mod epd;
pub(crate) mod features;
pub(crate) mod games;
#[cfg(test)]
mod garbled;
pub(crate) mod labelled;
pub(crate) mod move_book;
pub(crate) mod omissions;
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
/// The extensions that no other format has.
pub(crate) const BULLETFORMAT_EXTENSIONS: [&str; 3] = ["bullet", "bulletformat", "bf"];
pub(crate) const VIRIFORMAT_EXTENSIONS: [&str; 3] = ["vf", "viri", "viriformat"];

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
    Bulletformat,
    Viriformat,
}

impl Format {
    /// By the file's content, or by its name where the content has no mark.
    pub(crate) fn of(path: &Path) -> Result<Self> {
        if path.is_dir() || parquet::is_parquet(path) {
            return Ok(Self::Log);
        }
        let mut guess = match input::extension_of_contents(path).as_str() {
            "bin" | "polyglot" => Self::Polyglot,
            "chx" => return Ok(Self::Chx),
            "parquet" => return Ok(Self::Log),
            "pgn" => Self::Pgn,
            "bas" => Self::Rogers,
            name if BULLETFORMAT_EXTENSIONS.contains(&name) => Self::Bulletformat,
            name if VIRIFORMAT_EXTENSIONS.contains(&name) => Self::Viriformat,
            _ => Self::Positions,
        };
        let head = input::head(path)?;
        match (binary::recognise(path, &head)?, guess) {
            (Some(format), _) => return Ok(format),
            (None, Self::Polyglot) if head.contains(&0) => return Ok(guess),
            (None, _) if !binary::is_binary(&head) => {}
            (None, Self::Polyglot | Self::Bulletformat | Self::Viriformat) => return Ok(guess),
            (None, Self::Positions) => return Err(binary::refusal(path)),
            (None, _) => {}
        }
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

/// Refuses a binary file of data that is truncated, or is no data at all. That costs far less than
/// reading it, so it can be done before a run plays any game.
pub(crate) fn check_whole(path: &Path) -> Result<()> {
    match Format::of(path)? {
        Format::Bulletformat => binary::bullet::rows(path)?.try_for_each(|row| row.map(drop)),
        Format::Viriformat => binary::viri::check_whole(path),
        Format::Polyglot => Err(binary::refusal(path)),
        Format::Log => parquet::titles(path).map(drop),
        Format::Pgn | Format::Chx | Format::Rogers | Format::Positions => Ok(()),
    }
}
