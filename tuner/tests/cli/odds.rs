//! Matches at odds, and from a given position.

use crate::sandbox::{Sandbox, number};

const NO_KNIGHT: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/R1BQKBNR w KQkq - 0 1";

fn count(fen: &str, letter: char) -> usize {
    fen.split(' ').next().unwrap().matches(letter).count()
}

#[test]
fn games_from_one_position_differ_and_sides_are_fixed_only_at_odds() {
    let (sandbox, play) =
        (Sandbox::new(), format!("match rogers rival --start '{NO_KNIGHT}' --games 40 --nodes 30"));
    for (flags, whites) in [("--odds", 40), ("--odds black", 0), ("", 20)] {
        let found = sandbox.json(&format!("{play} --out {whites} {flags}"));
        let games = sandbox.games(&whites.to_string());
        assert!(games.iter().all(|game| game.fen == NO_KNIGHT) && found["distinct_games"] == 40);
        assert_eq!(games.iter().filter(|game| game.players[0] == "rogers").count(), whites);
    }
}

#[test]
fn material_comes_off_generated_openings_and_books() {
    let sandbox = Sandbox::new();
    let play =
        "match gnu1987 gnu1987 --odds black --give queen --get '2 pawns' --games 60 --nodes 30";
    let found = sandbox.json(&format!("{play} --out run"));
    assert!(number(&found["elo_high"]) < -150.0, "{found}");
    for game in sandbox.games("run") {
        assert!(
            count(&game.fen, 'q') == 0 && count(&game.fen, 'Q') == 1 && count(&game.fen, 'P') <= 6
        );
        assert!(game.termination != "adjudication" || game.result == "1/2-1/2");
    }
    assert_eq!(sandbox.json("elo run")["odds"], "White, giving 2 pawns, getting queen");
    for shard in 1..=2 {
        sandbox.json(&format!("{play} --shard {shard}/2 --out {shard}"));
    }
    assert_eq!(sandbox.json("merge 1 2 --out whole")["digest"], found["digest"]);

    sandbox.write("book.epd", format!("{NO_KNIGHT}\n4k3/pp6/8/8/8/8/PP6/4K3 w - -\n"));
    let line = "match pst pst --give knight --book book.epd --games 9 --nodes 9 --out booked";
    assert!(sandbox.run(line).1.contains("the book has 1 opening"));
    assert_eq!(count(&sandbox.games("booked")[0].fen, 'N'), 0);
}

#[test]
fn odds_that_cannot_be_played_are_refused() {
    let sandbox = Sandbox::new();
    for (flags, words) in [
        ("--give '3 rooks'", ["lack these pieces", "remove less"]),
        ("--give night", ["night", "`knight`?"]),
        ("--odds --sprt 0,5", ["needs pairs", "--games"]),
        ("--start '7k/5Q2/6K1/8/8/8/8/8 b - -'", ["over", "another"]),
        ("--start 8/8/8", ["not a whole FEN", "side to move"]),
    ] {
        sandbox.refuses(&format!("match pst rival --games 4 --nodes 9 {flags}"), &words);
    }
}
