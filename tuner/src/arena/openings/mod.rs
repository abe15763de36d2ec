//! The position that each round starts from.

mod generator;

use counterweight::chess::{Game, Move, Position, Variant};
use generator::{Generator, walk};

use super::Handicap;
use crate::base::random::Stream;
use crate::games::formats::move_book::MoveBook;

/// The openings that are looked at to see whether a source can give enough.
const SAMPLE: usize = 100;

/// A position, and the moves that lead to it from the usual start, if they are known.
#[derive(Clone)]
pub(crate) struct Line {
    pub(super) position: Position,
    pub(super) lead_in: Option<Box<[Move]>>,
    /// Those after it, which are part of the game.
    pub(super) moves: Box<[Move]>,
}

/// A game's start, with any moves that are made before the players take over.
#[derive(Clone)]
pub(super) struct Opening {
    pub(super) game: Game,
    pub(super) lead_in: Option<Box<[Move]>>,
}

impl From<Line> for Opening {
    fn from(line: Line) -> Self {
        let mut game = Game::new(line.position);
        line.moves.iter().for_each(|&mv| game.play(mv));
        Self { game, lead_in: line.lead_in }
    }
}

impl Line {
    fn after(game: &Game, variant: Variant) -> Self {
        Self {
            position: game.position().clone(),
            lead_in: (variant == Variant::Standard).then(|| game.moves().into()),
            moves: Box::default(),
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
    handicap: Option<Handicap>,
    /// After each opening.
    pub(crate) random_plies: usize,
}

impl Openings {
    /// The most rounds that get generated openings, which keeps the Bloom filter under a third
    /// full.
    pub(crate) const MOST_GENERATED: u32 = 10_000_000;

    pub(crate) fn random(variant: Variant, seed: u64, purpose: &'static str) -> Self {
        Self { source: Source::Random(variant), seed, purpose, handicap: None, random_plies: 0 }
    }

    /// The openings of rounds 0, 1, 2, … without end.
    pub(super) fn iter(&self) -> Box<dyn Iterator<Item = Opening> + Send + '_> {
        let openings = match self.handicap {
            Some(handicap) => Box::new(self.at_odds(handicap).flatten().map(Opening::from)),
            None => self.as_they_come(),
        };
        if self.random_plies == 0 {
            return openings;
        }
        let (mut generator, purpose) = (Generator::new(), format!("{} plies", self.purpose));
        Box::new((0..).zip(openings).map(move |(number, opening)| {
            generator.prolong(Stream::new(self.seed, &purpose, number), opening, self.random_plies)
        }))
    }

    /// Each opening, if it can be played at that `handicap`.
    fn at_odds(&self, handicap: Handicap) -> impl Iterator<Item = Option<Line>> + Send + '_ {
        (0..).zip(self.as_they_come()).map(move |(number, opening)| {
            let stream = &mut Stream::new(self.seed, "handicap", number);
            let position = handicap.apply(opening.game.position(), stream)?;
            Some(Line { position, lead_in: None, moves: Box::default() })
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

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn openings_are_distinct_within_and_across_seeds_and_purposes() {
        let mut keys = HashSet::new();
        for (seed, purpose) in [(1, "match"), (2, "match"), (1, "selfplay")] {
            for variant in [Variant::Standard, Variant::Chess960] {
                let openings = Openings::random(variant, seed, purpose);
                keys.extend(openings.iter().take(200).map(|it| it.game.position().key()));
            }
        }
        assert_eq!(keys.len(), 1200);
    }
}
