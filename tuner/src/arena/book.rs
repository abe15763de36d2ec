//! Opening books: where games start from.

use std::collections::HashSet;

use counterweight::Edition;
use counterweight::chess::{Game, Position, Variant};
use counterweight::input::{Diagnostic, Result};

use super::openings::Line;
use crate::base::hashed_file::HashedFile;
use crate::base::words::plural;
use crate::games::formats::move_book::MoveBook;
use crate::games::formats::{Format, epd, games};

/// Positions in which the game is not over. They are distinct, unless the list is verbatim.
#[derive(Default)]
pub(crate) struct List {
    pub(crate) lines: Vec<Line>,
    pub(crate) variant: Variant,
    /// Whether it is as other runners read it: repeats stay, and its moves are part of each game.
    is_verbatim: bool,
    seen: HashSet<u64>,
    /// Where the lines are that have ended the game, and those that repeat an earlier one.
    left_out: [Vec<String>; 2],
}

pub(crate) enum Book {
    List(List),
    Moves(MoveBook),
}

impl Book {
    pub(crate) fn of_one(start: Position) -> Self {
        let mut list = List::default();
        list.add(&Game::new(start), String::new);
        Self::List(list)
    }

    /// The book, with its games cut to `plies`, and what was left out of it.
    pub(crate) fn read(
        file: &HashedFile,
        plies: usize,
        is_verbatim: bool,
        edition: Edition,
    ) -> Result<(Self, Vec<Diagnostic>)> {
        let (path, name) = (&file.path, file.shown_name());
        let (mut list, mut warnings) = (List { is_verbatim, ..List::default() }, Vec::new());
        match Format::of(path)? {
            Format::Rogers | Format::Polyglot => {
                return MoveBook::read(path, edition)
                    .map(|(book, warnings)| (Self::Moves(book), warnings));
            }
            Format::Positions => {
                let skipped = epd::for_each_position(path, |position, _, line| {
                    list.add(&Game::new(position), || format!(":{}", line.number));
                    Ok(())
                })?;
                warnings = skipped.warnings;
            }
            Format::Pgn | Format::Chx | Format::Log | Format::Viriformat | Format::Bulletformat => {
                games::Reader::default().timeless().read(path, |record| {
                    let mut game = record.replay()?;
                    let length =
                        game.moves().iter().take(plies).take_while(|&&mv| mv != Game::PASS).count();
                    (length..game.moves().len()).for_each(|_| _ = game.take_back());
                    if is_verbatim && game.ending().is_some() {
                        game.take_back();
                    }
                    list.add(&game, || format!(", game {}", record.game + 1));
                    Ok(())
                })?
            }
        }
        if list.lines.is_empty() {
            let cause = format!("the book {name} has no position to play from");
            return Err(Diagnostic::new(
                cause,
                "put a FEN on each line, or give PGN or a Polyglot book",
            ));
        }
        let warning = |(places, fault): (&Vec<String>, &str)| {
            let cure = format!("skipped {} like this", plural(places.len() as u64, "opening"));
            Some(Diagnostic::new(format!("{name}{}: {fault}", places.first()?), cure))
        };
        let faults = ["the game is already over", "an earlier position is repeated"];
        warnings.extend(list.left_out.iter().zip(faults).filter_map(warning));
        Ok((Self::List(list), warnings))
    }
}

impl List {
    fn add(&mut self, game: &Game, place: impl Fn() -> String) {
        let position = game.position();
        if game.ending().is_some() {
            return self.left_out[0].push(place());
        }
        if !self.is_verbatim && !self.seen.insert(position.key()) {
            return self.left_out[1].push(place());
        }
        if position.variant() == Variant::Chess960 {
            self.variant = Variant::Chess960;
        }
        let is_from_start = game.start().key() == Position::start().key();
        let (position, lead_in, moves) = match self.is_verbatim {
            true => (game.start(), &[][..], game.moves()),
            false => (position, game.moves(), &[][..]),
        };
        self.lines.push(Line {
            position: position.clone(),
            lead_in: is_from_start.then(|| lead_in.into()),
            moves: moves.into(),
        });
    }
}
