//! The board must agree with cozy-chess in everything.

use proptest::prelude::*;

use super::*;
use crate::chess::Move;
use crate::testing::{games, seeded};

fn assert_agrees(position: &Position) {
    let (board, legal) = (Board::from(position).keyed(), position.legal_moves());
    assert_eq!(board.has_legal_move(), !legal.is_empty(), "{position}");
    for &mv in &legal {
        let full = BoardMove::of(&board, mv);
        let mut after = board;
        after.play(full);
        assert_eq!(after, Board::from(&position.after(mv)).keyed(), "{position} {mv}");
        assert_eq!(BoardMove::unpack(&board, full.packed()).into_move(), mv, "{position}");
    }
    let accepted =
        (0..5 << 12).filter(|&packed| BoardMove::unpack(&board, packed) != BoardMove::NONE);
    assert_eq!(accepted.count(), legal.len(), "{position}");
    if let Some(passed) = position.after_null_move() {
        assert_eq!(board.after_null_move(), Board::from(&passed).keyed(), "{position}");
    }
}

fn assert_agrees_below(position: &Position, plies: u32) {
    assert_agrees(position);
    let moves: Vec<Move> = if plies > 0 { position.legal_moves() } else { Vec::new() };
    moves.into_iter().for_each(|mv| assert_agrees_below(&position.after(mv), plies - 1));
}

#[test]
fn it_agrees_on_the_awkward_moves() {
    for fen in [
        "r3k2r/1P4p1/8/3pP3/8/8/1p4P1/R3K2R w KQkq d6",
        "8/8/8/K2pP2r/8/8/8/7k w - d6",
        "8/8/8/3pP3/4K3/8/8/7k w - d6",
        "1r2k3/8/8/8/8/8/8/qRK4R w HB -",
        "4k3/8/8/8/8/8/8/rR1K2R1 w GB -",
        "6kr/6p1/8/8/8/8/8/5KR1 w Gh -",
        "7k/5Q2/8/8/8/8/8/K7 w - -",
    ] {
        assert_agrees_below(&fen.parse().unwrap(), 2);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn it_agrees_in_random_games(game in games()) {
        game.plies().for_each(|(position, _)| assert_agrees(position));
    }
}
