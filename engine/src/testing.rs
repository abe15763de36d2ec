//! Seeded random inputs for the tests.

use proptest::prelude::*;

use crate::chess::{Game, Position};
pub(crate) use crate::fuzzing::{mutants, seeded};

/// Random games of standard chess and Chess960, which stop before the rules end them.
pub(crate) fn games() -> impl Strategy<Value = Game> {
    let start = prop_oneof![Just(518), 0..960_u32];
    (start, prop::collection::vec(any::<prop::sample::Index>(), 0..200)).prop_map(
        |(start, choices)| {
            let mut game = Game::new(Position::chess960_start(start));
            for choice in choices {
                let mv = *choice.get(&game.position().legal_moves());
                let next = game.position().after(mv);
                if next.has_legal_move() && !next.has_insufficient_material() {
                    game.play(mv);
                }
            }
            game
        },
    )
}

pub(crate) fn positions() -> impl Strategy<Value = Position> {
    games().prop_map(|game| game.position().clone())
}
