use std::io::Cursor;

use counterweight::input::{Lines, Result};
use proptest::prelude::*;

use super::*;
use crate::games::scores::{Timing, Unit, View};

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

/// The scores of a game with these comments on its moves, where `~` is none, and the unscored ones.
fn scores(comments: [&str; 4], named: Conventions) -> (Vec<Option<i16>>, u64) {
    let moves = ["1. e4", "e5", "2. Nf3", "Nc6"].into_iter().zip(comments);
    let text: String = moves.map(|(mv, it)| format!("{mv} {{{it}}} ").replace("{~}", "")).collect();
    let text = Splitter::new(Lines::new("", Cursor::new(text)).unwrap()).next().unwrap().unwrap();
    let game = parse(&text, named).unwrap().unwrap();
    (game.scores, game.unscored.count)
}

#[test]
fn every_style_gives_whites_score_before_each_move() {
    // White is 25 ahead, then 30, and then mates in three moves.
    let expected = (vec![None, Some(25), Some(30), Some(31_994)], 0);
    for comments in [
        ["book", "-0.25/12 0.1s", "+0.30/9 1.5s, n=5, pv=\"g1f3\"", "-M6/20 0s, White mates"],
        ["book", "-0.25/12, line=x", "+0.30 9/14 120 5000", "-M6"],
        ["[%clk 0:01:00]", "-0.25", "+0.30", "-M6"],
        ["1.1s", "-0.25", "0.30", "-M6"],
        ["(Book)", "(e7-e5 Ng1-f3) -0,25/12 3", "(Ng1-f3) +0,30/9 1", "-M3/20 0"],
        ["~", "-25/12 100ms", "30/9", "-M3/20 5ms"],
        ["[%eval 0,1]", "(e5) [%eval -25,12] [%emt 00:00:05]", "[%eval 30,9]", "[%eval -32761,20]"],
        ["[%eval 0.25]", "[%clk 0:01:00] [%eval 0.3,9]", "[%eval #3]", "[%eval #3]"],
        ["ev=0.00, d=1, tb=0,", "d=20, ev=-0.25, wv=0.25,", "ev=0.30, d=9", "wv=M3,"],
    ] {
        assert_eq!(scores(comments, Conventions::default()), expected, "{comments:?}");
    }
}

#[test]
fn other_comments_are_counted_and_never_taken_for_scores() {
    for comments in [
        ["1/2", "1/2 hour", "0.53", "12:+0.25"],
        ["+1.00", "/0 0.1s", "[%evp 0,1,20,30]", "[%eval x]"],
    ] {
        assert_eq!(scores(comments, Conventions::default()), (vec![None; 4], 4), "{comments:?}");
    }
}

#[test]
fn what_the_user_names_overrules_the_style() {
    let named = Conventions {
        scores: Some(View::White),
        unit: Some(Unit::Centipawns),
        timing: Some(Timing::After),
        results: None,
    };
    let found = scores(["+10.00/1", "+20.00/1", "-30.00/1", "+40.00/1"], named).0;
    assert_eq!(found, [None, Some(10), Some(20), Some(-30)]);
}

#[test]
fn eval_is_written_after_the_move_and_release_1_wrote_it_a_ply_late() {
    let old = "[Event \"?\"][Site \"?\"][Date \"????.??.??\"][Round \"1\"][Termination \"unterminated\"]\n\
               1. e4 {[%eval 0.10]} 1... e5 {[%eval 0.20]} *";
    let record = read(old).remove(0).unwrap();
    assert_eq!(record.scores, [Some(10), Some(20)]);
    let written = write(&record).unwrap();
    assert!(
        written.ends_with("[StartEval \"0.10\"]\n\n1. e4 {[%eval 0.20]} 1... e5 *\n\n"),
        "{written}"
    );
    assert_eq!(read(&written), [Ok(record)]);
}

#[test]
fn a_forfeit_is_found_in_the_tag_or_the_last_comment() {
    for (text, termination) in [
        ("1. e4 {White forfeits on time} 0-1", "forfeit: time"),
        ("1. e4 {+0.10/9 1s, Black loses\non time (9ms overrun)} 1-0", "forfeit: time"),
        ("1. e4 {+0.10/9} {Black disconnects} 1-0", "forfeit: abandoned"),
        (
            "[Termination \"adjudication\"] 1. e4 1-0 {Arena Adjudication. Illegal move!}",
            "forfeit: illegal move",
        ),
        ("[Termination \"Ann won on time\"] 1. e4 1-0", "forfeit: time"),
        ("[Termination \"rules infraction\"] 1. e4 1-0", "forfeit: rules infraction"),
        ("1. e4 {he once lost on time here} e5 {Black resigns} 1-0", ""),
    ] {
        assert_eq!(read(text)[0].as_ref().unwrap().termination, termination, "{text}");
    }
}

#[test]
fn stray_punctuation_and_stale_rights_spoil_no_game() {
    let text = "[FEN \"'4k3/8/8/8/8/8/4P3/4K3 w KQ e6 0 1'\"] 1. e4, Kd7 , 2. e5. 1-0.";
    assert_eq!(read(text)[0].as_ref().unwrap().moves, "e2e4 e8d7 e4e5");
}

#[test]
fn a_written_game_reads_back_whatever_its_names() {
    let mut record = read("[FEN \"rk5r/8/8/8/8/8/8/RK5R b HAha - 3 9\"] 9... O-O {[%eval #-3]} 10. -- Ra2 {[%eval 0.07]} 0-1").remove(0).unwrap();
    (record.white, record.black) = ("a \"b\"] [Result \"1-0".into(), "c\\".into());
    record.termination = "forfeit: illegal move".into();
    record.tags =
        [("Round", "3.1"), ("Opening", "\"]\\")].map(|it| (it.0.into(), it.1.into())).into();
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
