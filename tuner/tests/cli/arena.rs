//! The settings of a match that engine authors ask for, and what its log and PGN keep.

use std::collections::HashSet;

use crate::engines::with_mock;
use crate::sandbox::{Sandbox, our_engine};

#[test]
fn an_engine_works_in_its_own_folder_and_can_be_restarted() {
    let sandbox = with_mock();
    sandbox.write("home/mock.sh", sandbox.read("mock.sh"));
    let line =
        "match 'uci:sh mock.sh,dir=home,restart=on' 'uci:sh mock.sh' --book book.epd --nodes 9";
    let played = sandbox.json(&format!("{line} --games 6 --threads 1 --out run"));
    assert!(played["player_a"] == "home/mock" && played["forfeits"] == 0, "{played}");
    // Each is also started once to check its options.
    assert_eq!(["home/pids", "pids"].map(|it| sandbox.read(it).lines().count()), [7, 2]);
    sandbox.refuses("reproduce run", &[",dir=", "home"]);
    sandbox.refuses("match pst,dir=home pst --games 2 --nodes 9", &["outside engine"]);
}

#[test]
fn settings_for_each_player_are_stored_as_their_own() {
    let (sandbox, engine) = (Sandbox::new(), our_engine("uci", "pst"));
    let rest = "--games 2 --nodes 50 --sprt 0,5";
    let (printed, _) = sandbox.run(&format!(
        "match '{engine}' '{engine},option.Hash=4' --for-all option.Hash=2 --for-all option.Threads=1 {rest} --out a"
    ));
    assert!(printed.contains("counterweight,Hash=2 against counterweight,Hash=4"), "{printed}");
    assert!(printed.contains("Threads=1 Hash=2MB against Threads=1 Hash=4MB"), "{printed}");
    assert!(!sandbox.read("a/experiment.toml").contains("for_all"));
    sandbox.refuses(&format!("match '{engine}' pst --for-all option.Hsh=2 {rest}"), &["Hsh"]);
    sandbox.refuses(&format!("match pst pst --for-all nodes=2 {rest}"), &["--nodes"]);
}

#[test]
fn a_test_has_the_error_rates_that_it_is_given() {
    let sandbox = Sandbox::new();
    let line = "match gnu1987 rogers --nodes 100 --sprt 0,30";
    let [usual, loose] =
        ["", "--alpha 0.2 --beta 0.1 --out run"].map(|it| sandbox.json(&format!("{line} {it}")));
    let llr = loose["llr"].as_f64().unwrap();
    assert!(loose["verdict"] == "H1" && (4.5_f64.ln()..2.0).contains(&llr), "{loose}");
    assert!(loose["games"].as_u64() < usual["games"].as_u64() && usual["alpha"].is_null());
    assert!(sandbox.run("elo run --sprt 0,30 --alpha 0.2 --beta 0.1").0.contains("(-2.08, 1.50)"));
    assert_eq!(sandbox.json("reproduce run")["exact"], true);
    sandbox.refuses(&format!("{line} --alpha 0.7"), &["--alpha", "below 0.5"]);
}

#[test]
fn a_move_cap_draws_and_survives_pgn() {
    let sandbox = Sandbox::new();
    let played = sandbox.json("match pst rogers --games 6 --nodes 50 --max-moves 4 --out run");
    assert!(
        played["terminations"]["move cap"] == 6 && played["plies"] == 48 && played["draws"] == 6
    );
    sandbox.run("export run --to games.pgn");
    assert_eq!(sandbox.games("games.pgn"), sandbox.games("run"));
}

#[test]
fn random_plies_make_a_small_book_last() {
    let sandbox = Sandbox::new();
    sandbox.write("book.pgn", "1. e4 e5 *\n\n1. d4 d5 *\n");
    let line =
        "match pst rogers --book book.pgn --random-plies 3 --games 40 --nodes 20 --max-moves 2";
    let (played, warnings) = sandbox.json_and_warnings(&format!("{line} --out run"));
    assert!(played["games"] == 40 && warnings.is_empty(), "{warnings}");
    let games = sandbox.games("run");
    assert!(games.iter().all(|it| it.scores.iter().position(Option::is_some) == Some(3)));
    assert!(games.chunks(2).all(|pair| pair[0].moves[..3] == pair[1].moves[..3]));
    let openings: HashSet<_> = games.iter().map(|it| (&it.fen, &it.moves[..3])).collect();
    assert_eq!(
        (openings.len(), games.iter().map(|it| &it.fen).collect::<HashSet<_>>().len()),
        (20, 2)
    );
    assert_eq!(sandbox.json(&format!("{line} --threads 1"))["digest"], played["digest"]);
}

#[test]
fn the_built_in_book_never_changes_and_yields_to_a_file() {
    let (sandbox, line) =
        (Sandbox::new(), "selfplay pst --book theory --games 195 --depth 1 --max-moves 1");
    let (played, warnings) = sandbox.json_and_warnings(&format!("{line} --out run"));
    assert!(played["games"] == 195 && warnings.is_empty(), "{warnings}");
    assert!(sandbox.read("run/experiment.toml").contains("inputs/4df8fac978cf/theory.pgn"));
    assert_eq!(sandbox.json("reproduce run")["identical"], true);
    sandbox.write("theory", "1. e4 e5 *\n");
    assert_eq!(sandbox.json(&format!("{line} --out own"))["games"], 1);
}

#[test]
fn unpaired_games_change_colours_and_shard() {
    let sandbox = Sandbox::new();
    let line = "match pst rogers --games 5 --nodes 30 --unpaired --reverse";
    let played = sandbox.json(&format!("{line} --out run"));
    assert!(
        played["player_a"] == "pst" && played["pentanomial"] == serde_json::json!([0, 0, 0, 0, 0])
    );
    let games = sandbox.games("run");
    let whites: Vec<&str> = games.iter().map(|it| &it.players[0][..]).collect();
    assert_eq!(whites, ["rogers", "pst", "rogers", "pst", "rogers"]);
    assert_eq!(games.iter().map(|it| &it.fen).collect::<HashSet<_>>().len(), 5);
    (1..=2).for_each(|shard| _ = sandbox.run(&format!("{line} --shard {shard}/2 --out {shard}")));
    assert_eq!(sandbox.json("merge 1 2 --out whole")["digest"], played["digest"]);
    sandbox.refuses(&format!("{line} --sprt 0,5"), &["pairs"]);
}

#[test]
fn a_reversed_test_is_still_about_the_first_player() {
    let played = Sandbox::new().json("match gnu1987 rogers --nodes 100 --sprt 0,60 --reverse");
    assert_eq!(played["verdict"], "H1", "{played}");
}

#[test]
fn pgn_keeps_what_went_into_each_move() {
    let sandbox = Sandbox::new();
    sandbox.run("match pst,tc=5+0.05,depth=3 rogers --games 2 --depth 2 --max-moves 5 --out run --pgn live.pgn");
    sandbox.run("export run --to games.pgn");
    let pgn = sandbox.read("games.pgn");
    assert_eq!(sandbox.read("live.pgn"), pgn);
    for part in [
        "[Date \"20",
        "[WhiteTimeControl \"5+0.05\"]",
        "[BlackTimeControl \"-\"]",
        "/3 0.",
        "/2 0.",
        "s, n=",
    ] {
        assert!(pgn.contains(part), "{part}: {pgn}");
    }
    sandbox.run("import games.pgn --out imported");
    sandbox.run("export imported --to again.pgn");
    let moves = |pgn: &str| pgn.split("\n\n").skip(1).step_by(2).collect::<String>();
    assert_eq!(moves(&sandbox.read("again.pgn")), moves(&pgn));
    assert_eq!(sandbox.games("imported"), sandbox.games("run"));
    sandbox.refuses("match pst pst --games 2 --depth 1 --pgn games.pgn.gz", &["export"]);
    sandbox.refuses(
        "match pst pst --games 2 --depth 1 --book games.pgn --pgn games.pgn",
        &["an input"],
    );
}

#[test]
fn the_pgn_of_a_run_that_grows_has_each_game_once() {
    let sandbox = Sandbox::new();
    let line = "match pst rogers --nodes 20 --out run";
    for flags in [
        "--games 4 --pgn a.pgn",
        "--games 8 --pgn a.pgn",
        "--games 8 --pgn a.pgn",
        "--games 8 --pgn b.pgn",
    ] {
        sandbox.run(&format!("{line} {flags}"));
    }
    assert_eq!(sandbox.games("a.pgn"), sandbox.games("run"));
    assert_eq!(sandbox.read("a.pgn"), sandbox.read("b.pgn"));
}
