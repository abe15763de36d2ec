use std::io::Cursor;

use counterweight::input::{Lines, Result};
use proptest::prelude::*;

use super::*;

fn read(text: &str) -> Vec<Result<Record>> {
    games(Lines::new("test.pgn", Cursor::new(text.to_owned())).unwrap())
        .map(|game| game.map(|it| it.to_record()))
        .collect()
}

#[test]
fn a_bad_game_is_placed_and_its_neighbours_are_kept() {
    let good = "[Event \"a\"]\n[White \"w\"]\n\n1. e4 e5 1-0\n\n";
    for (bad, cause) in [
        ("1. e4 e4 *", "cannot be played"),
        ("1. e4 {never closed", "never ends"),
        ("1. e4 (1. d4 *", "never ends"),
        ("1. e4 e5) *", "closes no"),
        ("1. f3 e5 2. g4 Qh4# 1-0", "contradicts"),
        ("1. e4 wow *", "not a move"),
        ("[Result \"1-0\"] 1. e4 0-1", "Result tag"),
        ("[FEN \"8/8/8/8/8/8/8/8 w - -\"] *", "king"),
        ("[Variant \"Atomic\"] 1. e4 *", "not chess"),
    ] {
        let games = read(&format!("{good}[Event \"b\"]\n{bad}\n\n{good}"));
        let fault = games[1].as_ref().unwrap_err();
        assert!(games.len() == 3 && games[0] == games[2] && games[0].is_ok(), "{bad}: {games:?}");
        assert!(fault.line() == Some(7) && fault.cause().contains(cause), "{bad}: {fault}");
    }
}

#[test]
fn an_open_comment_does_not_swallow_games_that_have_no_event() {
    let games = read("[Round \"1\"]\n1. e4 {open\n\n[Round \"2\"]\n1. d4 {shut} d5 *\n");
    assert!(games[0].is_err() && games[1].as_ref().unwrap().moves == "d2d4 d7d5");
}

#[test]
fn games_are_told_apart_however_they_are_joined() {
    for text in [
        "My games\n\n1. e4 e5 1–0\n1.d4 {a comment\n[%clk 0:01:00] 1-0\n} d5 $1 (1... f5 (1... e5)) !? *\n",
        "1. e4 e5\n1. d4 d5\n",
        "[White \"a\"] [Black \"b\"] 1. e4 e5 *\n[White \"a\"]\n1. d4 ; 1-0 {\n1... d5\n",
        "[White \"a\"]\n\ne2e4 e7e5 1/2-1/2[White \"b\"]\n% escaped {\n1.d4 d5 ½-½ {the end}\n",
    ] {
        let moves: Vec<String> = read(text).into_iter().map(|game| game.unwrap().moves).collect();
        assert_eq!(moves, ["e2e4 e7e5", "d2d4 d7d5"], "{text}");
    }
}

#[test]
fn scores_are_kept_for_white() {
    let text = "1. e4 {book} e5 {+0.25/12 0.1s} 2. Nf3 {[%clk 0:01:00] [%eval -1.5]} Nc6 {d=20, wv=0.30,} \
                3. Bb5 {+M5/9} a6 {[%eval #2]} 4. Ba4 {1/2 hour} Nf6 {(O-O) -M4/9 3s} *";
    let expected =
        [None, Some(-25), Some(-150), Some(30), Some(31_995), Some(31_996), None, Some(31_996)];
    assert_eq!(read(text)[0].as_ref().unwrap().scores, expected);
}

#[test]
fn a_written_game_reads_back_whatever_its_names() {
    let mut record = read("[FEN \"rk5r/8/8/8/8/8/8/RK5R b HAha - 3 9\"] 9... O-O {[%eval #-3]} 10. -- Ra2 {[%eval 0.07]} 0-1").remove(0).unwrap();
    (record.white, record.black) = ("a \"b\"] [Result \"1-0".into(), "c\\".into());
    record.termination = "forfeit: illegal move".into();
    assert_eq!(read(&write(&record).unwrap()), [Ok(record)]);
}

proptest! {
    #![proptest_config(crate::testing::seeded(2000))]

    #[test]
    fn no_text_panics(text in r#"(\[|\]|"|“|\\|\{|\}|\(|\)|;|%|\$|\n| |é|1\.|e4|e5|--|1-0|\*|Event |FEN |\[%eval |M|#|/|0){0,30}"#) {
        for game in read(&text).into_iter().flatten() {
            prop_assert_eq!(game.replay().unwrap().moves().len(), game.scores.len());
        }
    }
}
