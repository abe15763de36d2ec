//! Where a plan's games start from, and how many can differ.

use counterweight::chess::{Game, Position, Variant};

use super::Plan;
use crate::arena::{Book, MatchRunner, Source};
use crate::base::fault::{AtKey, Fault};
use crate::base::random::Stream;
use crate::base::words::plural;
use crate::work::options::BookOrder;
use crate::work::{GameOptions, Odds, Setup};

impl Plan {
    pub(super) fn choose_openings(
        &mut self,
        games: &GameOptions,
        setup: &Setup,
    ) -> Result<(), Fault> {
        let start = self.given_start(games)?;
        let random_plies = games.random_plies.map_or(0, usize::from);
        self.schedule.openings.random_plies = random_plies;
        if games.book_plies == Some(0) || random_plies > 0 && start.is_some() {
            self.open_book(Book::of_one(start.unwrap_or_else(Position::start)), 0, games)?;
        } else if let Some(start) = start {
            self.wander_from(start);
        } else if let Some(key) = &games.book {
            let plies = games.book_plies.map_or(usize::MAX, usize::from);
            let read =
                Book::read(&setup.inputs[key], plies, games.referee.is_some(), setup.edition);
            let (book, warnings) = read.at_key("book")?;
            self.warnings.extend(warnings);
            self.open_book(book, plies, games)?;
        } else if let Some(reader) = self.rules.entrants.iter().find(|it| it.book.is_some()) {
            let cause = format!(
                "games start after random moves, where the book of {} will know few",
                reader.name
            );
            self.warn(cause, "use --book-plies 0 to play from the usual start".into());
        }
        if let Some(handicap) = self.odds.and_then(Odds::handicap)
            && !self.schedule.openings.impose(handicap)
        {
            let cause = "the openings lack these pieces, or are not quiet without them";
            return Err(Fault::new("give", cause, "remove less, or start from other positions"));
        }
        match &self.schedule.openings.source {
            Source::List(_) if random_plies > 0 => {}
            Source::List(lines) => self.keep_within(lines.len() as u32, games),
            _ if games.book_start.or(games.book_lines).is_some() => {
                let cause = "only the openings of an EPD or PGN book have numbers";
                return Err(Fault::new("book", cause, "leave out --book-start and --book-lines"));
            }
            _ => {}
        }
        Ok(())
    }

    fn given_start(&mut self, games: &GameOptions) -> Result<Option<Position>, Fault> {
        let Some(fen) = &games.start else { return Ok(None) };
        let mut warning = None;
        let start = Position::parse_leniently(fen, &mut warning).at_key("start")?;
        self.warnings.extend(warning);
        if games.book.is_some() {
            return Err(Fault::new("start", "there is both a `start` and a `book`", "keep one"));
        }
        if Game::new(start.clone()).ending().is_some() {
            return Err(Fault::new("start", "the game is over in this position", "give another"));
        }
        Ok(Some(start))
    }

    fn wander_from(&mut self, start: Position) {
        if start.variant() == Variant::Chess960 {
            self.rules.variant = Variant::Chess960;
        }
        self.schedule.openings.source = Source::Around(start);
        if self.schedule.openings.repeats_start(self.schedule.rounds) {
            self.warn(
                "few random moves leave the start much as it is".into(),
                "games that repeat will not count; for more, give a --book of such positions"
                    .into(),
            );
        }
    }

    fn open_book(&mut self, book: Book, plies: usize, games: &GameOptions) -> Result<(), Fault> {
        if games.chess960 && !matches!(&book, Book::List(list) if list.variant == Variant::Chess960)
        {
            self.warn(
                "the book has no position that only Chess960 has".into(),
                "leave it out to get such openings".into(),
            );
        }
        match book {
            Book::List(mut list) => {
                arrange(&mut list.lines, games, self.rules.seed)?;
                if list.variant == Variant::Chess960 {
                    self.rules.variant = Variant::Chess960;
                }
                self.schedule.openings.source = Source::List(list.lines);
            }
            Book::Moves(book) => {
                let (openings, rounds) = (&mut self.schedule.openings, self.schedule.rounds);
                openings.source = Source::Walks(book, plies);
                let no_start = || {
                    Fault::new(
                        "book",
                        "the book has no move to begin a game with",
                        "give another book",
                    )
                };
                if openings.needs_random_moves(rounds).ok_or_else(no_start)? {
                    let cure = "an opening that comes again gets random moves after it, so that no game repeats";
                    self.warn("the book has few different lines".into(), cure.into());
                }
            }
        }
        Ok(())
    }

    /// Plays no more rounds than the book has `lines`, unless a line can give another game.
    fn keep_within(&mut self, lines: u32, games: &GameOptions) {
        let (rounds, pairings) = (self.schedule.rounds, self.schedule.pairings());
        let stride = if self.schedule.deals_as_fastchess { pairings } else { 1 };
        // One pairing may be dealt only some of them.
        let divides_both = |&it: &u32| stride.is_multiple_of(it) && lines.is_multiple_of(it);
        let lines = lines / (1..=stride).rfind(divides_both).unwrap_or(1);
        if lines >= rounds {
            return;
        }
        let needed = match games.games {
            Some(_) => format!("{rounds} are needed"),
            None => "the test may need more".into(),
        };
        let source = if games.book.is_some() { "the book has" } else { "without a book there is" };
        let share = if stride > 1 { " for each pairing" } else { "" };
        let cause = format!("{source} {}{share}, and {needed}", plural(lines.into(), "opening"));
        let has_own_book = self.rules.entrants.iter().any(|entrant| entrant.book.is_some());
        // Other runners play on, but a test that did so might never end.
        let is_as_asked = games.referee.is_some() && self.sprt.is_none();
        if self.is_clocked() || self.do_players_change || has_own_book || is_as_asked {
            self.warn(cause, "using them again; games that repeat exactly will not count".into());
        } else {
            self.schedule.rounds = lines;
            let games = self.schedule.games();
            let cure =
                format!("playing at most {games} games, since any more would repeat them exactly");
            self.warn(cause, cure);
        }
    }
}

/// Puts the `lines` of a book in the order of play.
fn arrange<T>(lines: &mut Vec<T>, games: &GameOptions, seed: u64) -> Result<(), Fault> {
    match (games.book_order, games.referee) {
        (Some(BookOrder::Shuffled), Some(_)) => MatchRunner::shuffle(lines, seed),
        (Some(BookOrder::Shuffled), None) => Stream::new(seed, "book", 0).shuffle(lines),
        (Some(BookOrder::Sequential) | None, _) => {}
    }
    for (key, number) in [("book_start", games.book_start), ("book_lines", games.book_lines)] {
        if number == Some(0) {
            return Err(Fault::new(key, format!("`{key}` cannot be 0"), "use 1 or more"));
        }
    }
    let skipped = games.book_start.map_or(0, |first| first as usize - 1) % lines.len();
    lines.rotate_left(skipped);
    lines.truncate(games.book_lines.map_or(usize::MAX, |most| most as usize));
    Ok(())
}
