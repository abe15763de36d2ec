//! Books that give moves for positions, as against lists of openings.

use std::path::Path;

use counterweight::Edition;
use counterweight::chess::{Move, Position};
use counterweight::input::{Diagnostic, Result};

use super::{Format, polyglot, rogers};
use crate::base::input;
use crate::base::random::Stream;

pub(crate) enum MoveBook {
    Rogers(rogers::Book),
    Polyglot(polyglot::Book),
}

impl MoveBook {
    /// The book, and what was doubtful or left out.
    pub(crate) fn read(path: &Path, edition: Edition) -> Result<(Self, Vec<Diagnostic>)> {
        match Format::of(path)? {
            Format::Rogers => rogers::Book::read(input::lines(path)?)
                .map(|(book, warnings)| (Self::Rogers(book), warnings)),
            Format::Polyglot => polyglot::Book::read(path, edition)
                .map(|(book, warnings)| (Self::Polyglot(book), warnings)),
            _ => {
                let cause = format!("{} is not a book of moves", path.display());
                Err(Diagnostic::new(cause, "give a Polyglot .bin file, or Rogers' DATA lines"))
            }
        }
    }

    /// The legal moves that it has for `position`, with their weights, none of which is 0.
    pub(crate) fn moves(&self, position: &Position) -> Vec<(Move, u32)> {
        let written = match self {
            Self::Rogers(book) => book.moves(position),
            Self::Polyglot(book) => book.moves(position),
        };
        let legal =
            |(mv, weight): (Move, u32)| Some((position.parse_move(&mv.to_string()).ok()?, weight));
        written.into_iter().filter(|it| it.1 > 0).filter_map(legal).collect()
    }

    /// One of them, by chance.
    pub(crate) fn choose(&self, position: &Position, stream: &mut Stream) -> Option<Move> {
        let moves = self.moves(position);
        let mut ticket = stream.below(moves.iter().map(|it| it.1 as usize).sum());
        moves
            .into_iter()
            .find(|&(_, weight)| {
                ticket.checked_sub(weight as usize).map(|rest| ticket = rest).is_none()
            })
            .map(|it| it.0)
    }
}
