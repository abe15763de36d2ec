//! The position that each round starts from.

use counterweight::Set;
use counterweight::chess::{Game, Move, Position, Square, Variant};
use counterweight::search::{Limits, Searcher, is_quiet};

use super::Handicap;
use crate::base::random::Stream;
use crate::games::formats::move_book::MoveBook;

/// Generated openings are this many random plies deep, or one more. Chess960 needs fewer to vary.
const RANDOM_PLIES: usize = 8;
const RANDOM_PLIES_IN_CHESS960: usize = 4;
/// After a given start. It needs more only once those are used up.
const RANDOM_PLIES_FROM_START: usize = 4;
const BALANCE_SET: &str = "gnu1987@1";
/// That set must score an opening within this many centipawns of level, this many plies deep.
const MOST_IMBALANCE: u16 = 80;
const BALANCE_DEPTH: u32 = 2;
/// A Bloom filter with one hash keeps openings distinct, in 4 MiB however many there are.
const BLOOM_BITS: u64 = 1 << 25;
/// Walks through a book of moves that may be tried, for one that ends somewhere new.
const BOOK_WALKS: usize = 8;
/// The longest walk, since a book may go round in circles.
const LONGEST_WALK: usize = 60;
/// The openings that are looked at to see whether a source can give enough.
const SAMPLE: usize = 100;

/// A position, and the moves that lead to it from the usual start, if they are known.
#[derive(Clone)]
pub(crate) struct Line {
    pub(super) position: Position,
    pub(super) lead_in: Option<Box<[Move]>>,
}

/// A game's start, with any moves that are made before the players take over.
#[derive(Clone)]
pub(super) struct Opening {
    pub(super) game: Game,
    pub(super) lead_in: Option<Box<[Move]>>,
}

impl From<Line> for Opening {
    fn from(line: Line) -> Self {
        Self { game: Game::new(line.position), lead_in: line.lead_in }
    }
}

impl Line {
    fn after(game: &Game, variant: Variant) -> Self {
        Self {
            position: game.position().clone(),
            lead_in: (variant == Variant::Standard).then(|| game.moves().into()),
        }
    }
}

pub(crate) enum Source {
    Random(Variant),
    /// Used again from the start if the rounds outnumber them.
    List(Vec<Line>),
    /// A book of moves, and the most plies to take from it.
    Walks(MoveBook, usize),
    /// One position, and then positions a few random moves on that are much the same.
    Around(Position),
}

pub(crate) struct Openings {
    pub(crate) source: Source,
    pub(crate) seed: u64,
    /// Self-play and matches differ in this, so that a fit is not tested on its own openings.
    pub(crate) purpose: &'static str,
    /// A list has had it applied already.
    pub(crate) handicap: Option<Handicap>,
}

impl Openings {
    /// The most rounds that get generated openings, which keeps the Bloom filter under a third
    /// full.
    pub(crate) const MOST_GENERATED: u32 = 10_000_000;

    /// The openings of rounds 0, 1, 2, … without end.
    pub(super) fn iter(&self) -> Box<dyn Iterator<Item = Opening> + Send + '_> {
        match self.handicap {
            Some(handicap) => Box::new(self.at_odds(handicap).flatten().map(Opening::from)),
            None => self.as_they_come(),
        }
    }

    /// Each opening, if it can be played at that `handicap`.
    fn at_odds(&self, handicap: Handicap) -> impl Iterator<Item = Option<Line>> + Send + '_ {
        (0..).zip(self.as_they_come()).map(move |(number, opening)| {
            let stream = &mut Stream::new(self.seed, "handicap", number);
            Some(Line { position: handicap.apply(opening.game.position(), stream)?, lead_in: None })
        })
    }

    /// Takes the `handicap` off each opening, and passes over those that do not allow it. Says
    /// whether any is left.
    pub(crate) fn impose(&mut self, handicap: Handicap) -> bool {
        let Source::List(lines) = &self.source else {
            self.handicap = Some(handicap);
            return self.at_odds(handicap).take(SAMPLE).flatten().nth(SAMPLE / 10).is_some();
        };
        let lines: Vec<Line> = self.at_odds(handicap).take(lines.len()).flatten().collect();
        let is_any_left = !lines.is_empty();
        self.source = Source::List(lines);
        is_any_left
    }

    /// Whether the first `rounds` around a given start fail to differ.
    pub(crate) fn repeats_start(&self, rounds: u32) -> bool {
        let mut later = self.as_they_come().take(SAMPLE.min(rounds as usize)).skip(1);
        later.any(|opening| opening.game.moves().is_empty())
    }

    fn as_they_come(&self) -> Box<dyn Iterator<Item = Opening> + Send + '_> {
        let streams = (0..).map(|round| Stream::new(self.seed, self.purpose, round));
        let mut generator = Generator::new();
        match self.source {
            Source::List(ref lines) => Box::new(lines.iter().cycle().cloned().map(Opening::from)),
            Source::Random(variant) => {
                Box::new(streams.map(move |stream| generator.generate(stream, variant)))
            }
            Source::Walks(ref book, plies) => {
                Box::new(streams.map(move |stream| generator.follow(stream, book, plies)))
            }
            Source::Around(ref start) => {
                Box::new(streams.map(move |stream| generator.wander(stream, start)))
            }
        }
    }

    pub(crate) fn games(&self) -> impl Iterator<Item = Game> {
        self.iter().map(|opening| opening.game)
    }

    /// Whether some of the first `rounds` need random moves to differ, or `None` if a book of moves
    /// has none to give.
    pub(crate) fn needs_random_moves(&self, rounds: u32) -> Option<bool> {
        let Source::Walks(book, plies) = &self.source else { return Some(false) };
        walk(book, *plies, &mut Stream::new(0, "", 0)).moves().first()?;
        Some(
            self.as_they_come()
                .take(SAMPLE.min(rounds as usize))
                .any(|opening| !opening.game.moves().is_empty()),
        )
    }
}

struct Generator {
    /// Always the same set and search, so that openings depend on neither players nor release.
    searcher: Searcher,
    limits: Limits,
    /// A bit for each class of position keys that has been used.
    bloom_filter: Vec<u64>,
}

impl Generator {
    fn new() -> Self {
        let limits = Limits::default().with_depth(BALANCE_DEPTH);
        let set = Set::built_in(BALANCE_SET).expect("the set is built in");
        let bloom_filter = vec![0; (BLOOM_BITS / 64) as usize];
        Self { searcher: Searcher::for_limits(&set, &limits), limits, bloom_filter }
    }

    fn generate(&mut self, mut stream: Stream, variant: Variant) -> Opening {
        loop {
            let (start, plies) = match variant {
                Variant::Standard => (Position::start(), RANDOM_PLIES),
                Variant::Chess960 => {
                    (Position::chess960_start(stream.below(960) as u32), RANDOM_PLIES_IN_CHESS960)
                }
            };
            let plies = plies + stream.below(2);
            if let Some(game) = self.random_walk(start, plies, Some(0), &mut stream) {
                return Line::after(&game, variant).into();
            }
        }
    }

    /// A walk through `book`. If it ends only where others have, random moves make it new, so that
    /// the book's percentages hold and yet no game repeats.
    fn follow(&mut self, mut stream: Stream, book: &MoveBook, plies: usize) -> Opening {
        let first = walk(book, plies, &mut stream);
        let walks = std::iter::once(first.clone())
            .chain(std::iter::repeat_with(|| walk(book, plies, &mut stream)));
        if let Some(game) = walks.take(BOOK_WALKS).find(|game| self.insert_if_new(game.position()))
        {
            return Line::after(&game, Variant::Standard).into();
        }
        let (Line { position, lead_in }, level) =
            (Line::after(&first, Variant::Standard), self.score(first.position()));
        // An even number of plies leaves the same side to move, so the scores can be compared. From
        // a sharp position nothing may be balanced, and then anything new will do.
        let attempt = |tried: usize| {
            self.random_walk(
                position.clone(),
                2 + tried % 200 / 40 * 2,
                (tried < 200).then_some(level),
                &mut stream,
            )
        };
        let game = (0..400).find_map(attempt);
        Opening { game: game.unwrap_or(Game::new(position)), lead_in }
    }

    /// `start` itself the first time, and then with random moves after it that capture nothing and
    /// leave its score much as it was.
    fn wander(&mut self, mut stream: Stream, start: &Position) -> Opening {
        let men = |it: &Position| Square::ALL.into_iter().filter_map(|at| it.man_on(at)).count();
        let (is_first, level) = (self.insert_if_new(start), self.score(start));
        let attempt = |tried: usize| {
            let plies = RANDOM_PLIES_FROM_START + tried / 40 * 2;
            let game = self.random_walk(start.clone(), plies, Some(level), &mut stream);
            game.filter(|game| men(game.position()) == men(start))
        };
        let game = (0..200).filter(|_| !is_first).find_map(attempt);
        Opening { game: game.unwrap_or_else(|| Game::new(start.clone())), lead_in: None }
    }

    /// Random moves from `start`, if they end in a new position, which is quiet and near any `level`.
    fn random_walk(
        &mut self,
        start: Position,
        plies: usize,
        level: Option<i16>,
        stream: &mut Stream,
    ) -> Option<Game> {
        let mut game = Game::new(start);
        for _ in 0..plies {
            game.play(stream.choose(&game.position().legal_moves())?);
        }
        let position = game.position();
        let is_near = |level: i16| {
            is_quiet(position) && self.score(position).abs_diff(level) <= MOST_IMBALANCE
        };
        let is_balanced = game.ending().is_none() && level.is_none_or(is_near);
        (is_balanced && self.insert_if_new(position)).then_some(game)
    }

    fn score(&mut self, position: &Position) -> i16 {
        self.searcher.new_game();
        self.searcher.search(&Game::new(position.clone()), &self.limits).score.raw()
    }

    fn insert_if_new(&mut self, position: &Position) -> bool {
        let class = position.key() % BLOOM_BITS;
        let (word, bit) = (&mut self.bloom_filter[(class / 64) as usize], 1 << (class % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    }
}

/// Follows the book by its weights. Where it has no move, any that leads back into it will do, as a
/// book may be for one side only.
fn walk(book: &MoveBook, plies: usize, stream: &mut Stream) -> Game {
    let mut game = Game::new(Position::start());
    while game.moves().len() < plies.min(LONGEST_WALK) {
        let position = game.position();
        let chosen = book.choose(position, stream).or_else(|| {
            let mut moves = position.legal_moves();
            moves.retain(|&mv| !book.moves(&position.after(mv)).is_empty());
            stream.choose(&moves)
        });
        let Some(mv) = chosen else { break };
        game.play(mv);
        if game.ending().is_some() {
            game.take_back();
            break;
        }
    }
    game
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn openings_are_distinct_within_and_across_seeds_and_purposes() {
        let mut keys = HashSet::new();
        for (seed, purpose) in [(1, "match"), (2, "match"), (1, "selfplay")] {
            for variant in [Variant::Standard, Variant::Chess960] {
                let openings =
                    Openings { source: Source::Random(variant), seed, purpose, handicap: None };
                keys.extend(openings.iter().take(200).map(|it| it.game.position().key()));
            }
        }
        assert_eq!(keys.len(), 1200);
    }

    #[test]
    fn the_same_random_choices_never_give_an_opening_twice() {
        let mut generator = Generator::new();
        let [first, second] = [(); 2].map(|()| {
            generator.generate(Stream::new(1, "", 0), Variant::Standard).game.position().key()
        });
        assert_ne!(first, second);
    }
}
