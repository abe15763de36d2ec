//! Making up openings, none of them twice.

use counterweight::Set;
use counterweight::chess::{Game, Position, Square, Variant};
use counterweight::search::{Limits, Searcher, is_quiet};

use super::{Line, Opening};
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

pub(super) struct Generator {
    /// Always the same set and search, so that openings depend on neither players nor release.
    searcher: Searcher,
    limits: Limits,
    /// A bit for each class of position keys that has been used.
    bloom_filter: Vec<u64>,
}

impl Generator {
    pub(super) fn new() -> Self {
        let limits = Limits::default().with_depth(BALANCE_DEPTH);
        let set = Set::built_in(BALANCE_SET).expect("the set is built in");
        let bloom_filter = vec![0; (BLOOM_BITS / 64) as usize];
        Self { searcher: Searcher::for_limits(&set, &limits), limits, bloom_filter }
    }

    pub(super) fn generate(&mut self, mut stream: Stream, variant: Variant) -> Opening {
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
    pub(super) fn follow(&mut self, mut stream: Stream, book: &MoveBook, plies: usize) -> Opening {
        let first = walk(book, plies, &mut stream);
        let walks = std::iter::once(first.clone())
            .chain(std::iter::repeat_with(|| walk(book, plies, &mut stream)));
        if let Some(game) = walks.take(BOOK_WALKS).find(|game| self.insert_if_new(game.position()))
        {
            return Line::after(&game, Variant::Standard).into();
        }
        let (Line { position, lead_in, .. }, level) =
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
    pub(super) fn wander(&mut self, mut stream: Stream, start: &Position) -> Opening {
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

    /// The `opening` with so many random `plies` after it. They leave its score much as it was, unless
    /// no such plies are found.
    pub(super) fn prolong(
        &mut self,
        mut stream: Stream,
        mut opening: Opening,
        plies: usize,
    ) -> Opening {
        let end = opening.game.position().clone();
        let level = self.score(&end) * if plies.is_multiple_of(2) { 1 } else { -1 };
        let attempt = |tried: usize| {
            self.random_walk(end.clone(), plies, (tried < 200).then_some(level), &mut stream)
        };
        let walk = (0..400).find_map(attempt);
        walk.iter().flat_map(Game::moves).for_each(|&mv| opening.game.play(mv));
        opening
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
pub(super) fn walk(book: &MoveBook, plies: usize, stream: &mut Stream) -> Game {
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
    use super::*;

    #[test]
    fn the_same_random_choices_never_give_an_opening_twice() {
        let mut generator = Generator::new();
        let [first, second] = [(); 2].map(|()| {
            generator.generate(Stream::new(1, "", 0), Variant::Standard).game.position().key()
        });
        assert_ne!(first, second);
    }
}
