//! The position that each round starts from.

use counterweight::Set;
use counterweight::chess::{Game, Position};
use counterweight::search::{Limits, Searcher, is_quiet};

use crate::random::Stream;

/// Generated openings are this many random plies deep, or one more.
const RANDOM_PLIES: usize = 8;
/// The judge must find an opening within this many centipawns of level, this many plies deep.
const MOST_IMBALANCE: u16 = 80;
const JUDGE_DEPTH: u32 = 2;
/// The size of the sieve that keeps openings distinct: 4 MiB, however many there are.
const SIEVE_BITS: u64 = 1 << 25;

pub(crate) enum Openings {
    Generated {
        seed: u64,
        /// Self-play and matches differ in this, so that a fit is not tested on its own openings.
        purpose: &'static str,
    },
    /// Used again from the start if the rounds outnumber them.
    Book(Vec<Position>),
}

impl Openings {
    /// The most rounds that get generated openings, which keeps the sieve under a third full.
    pub(crate) const MOST_GENERATED: u32 = 10_000_000;

    /// The openings of rounds 0, 1, 2, … without end.
    pub(super) fn iter(&self) -> Box<dyn Iterator<Item = Position> + Send + '_> {
        match *self {
            Self::Book(ref positions) => Box::new(positions.iter().cycle().cloned()),
            Self::Generated { seed, purpose } => {
                let mut generator = Generator::new();
                Box::new(
                    (0..).map(move |round| generator.generate(Stream::new(seed, purpose, round))),
                )
            }
        }
    }
}

struct Generator {
    /// Always the same set, so that openings do not depend on who plays them.
    judge: Searcher,
    limits: Limits,
    /// A bit for each class of position keys that has been used.
    sieve: Vec<u64>,
}

impl Generator {
    fn new() -> Self {
        let limits = Limits::default().with_depth(JUDGE_DEPTH);
        let set = Set::built_in("gnu1987").expect("gnu1987 is built in");
        let sieve = vec![0; (SIEVE_BITS / 64) as usize];
        Self { judge: Searcher::for_limits(&set, &limits), limits, sieve }
    }

    fn generate(&mut self, mut stream: Stream) -> Position {
        loop {
            if let Some(position) = random_walk(&mut stream)
                && self.is_balanced(&position)
                && self.claim(&position)
            {
                return position;
            }
        }
    }

    fn is_balanced(&mut self, position: &Position) -> bool {
        if !is_quiet(position) || !position.has_legal_move() {
            return false;
        }
        self.judge.new_game();
        let found = self.judge.search(&Game::new(position.clone()), &self.limits);
        found.score.raw().unsigned_abs() <= MOST_IMBALANCE
    }

    fn claim(&mut self, position: &Position) -> bool {
        let class = position.key() % SIEVE_BITS;
        let (word, bit) = (&mut self.sieve[(class / 64) as usize], 1 << (class % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    }
}

fn random_walk(stream: &mut Stream) -> Option<Position> {
    let mut position = Position::start();
    for _ in 0..RANDOM_PLIES + stream.below(2) {
        position = position.after(stream.choose(&position.legal_moves())?);
    }
    Some(position)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn openings_are_distinct_within_and_across_seeds_and_purposes() {
        let mut keys = HashSet::new();
        for (seed, purpose) in [(1, "match"), (2, "match"), (1, "selfplay")] {
            keys.extend(Openings::Generated { seed, purpose }.iter().take(300).map(|it| it.key()));
        }
        assert_eq!(keys.len(), 900);
    }

    #[test]
    fn the_same_random_choices_never_give_an_opening_twice() {
        let mut generator = Generator::new();
        let [first, second] = [(); 2].map(|()| generator.generate(Stream::new(1, "", 0)).key());
        assert_ne!(first, second);
    }
}
