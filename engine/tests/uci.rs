//! The `counterweight` binary, as a chess program drives it.

mod client;

use client::Client;

#[test]
fn it_introduces_itself_and_reports_its_search() {
    let mut engine = Client::start();
    let hello = engine.ask("uci", "uciok").join("\n");
    for option in ["Heuristics", "Hash", "UCI_Chess960"] {
        assert!(hello.contains(&format!("option name {option} type")), "{hello}");
    }
    let said = engine.ask("position fen 7k/8/8/8/8/8/R7/1R2K3 w - -\ngo depth 6", "bestmove");
    assert!(said[5].starts_with("info depth 6 ") && said[5].contains(" score mate 2 "), "{said:?}");
}

#[test]
fn an_endless_search_answers_isready_and_ends_on_stop() {
    let mut engine = Client::start();
    let said = engine.ask("position startpos moves e2e4\ngo infinite\nisready", "readyok");
    assert!(!said.iter().any(|line| line.starts_with("bestmove")));
    assert_ne!(engine.last("stop", "bestmove"), "bestmove 0000");
}

#[test]
fn every_kind_of_limit_ends_a_search() {
    let mut engine = Client::start();
    for limit in [
        "nodes 1",
        "depth 0",
        "movetime 5",
        "wtime 50 btime 9000000 winc 1",
        "wtime -3",
        "btime 40",
    ] {
        assert_ne!(engine.last(&format!("go {limit}"), "bestmove"), "bestmove 0000");
    }
}

#[test]
fn castling_is_written_for_the_variant() {
    let mut engine = Client::start();
    let castle = "position fen 4k3/8/8/8/8/8/8/4K2R w K -\ngo depth 2 searchmoves e1h1";
    assert_eq!(engine.last(castle, "bestmove"), "bestmove e1g1");
    engine.send("setoption name UCI_Chess960 value true");
    assert_eq!(engine.last(castle, "bestmove"), "bestmove e1h1");
}

#[test]
fn the_set_comes_from_a_name_or_a_file() {
    let file = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("dear pawns.toml");
    std::fs::write(&file, "material.pawn = 777").unwrap();
    let mut engine = Client::start();
    engine.send("position fen 4k3/p7/8/8/8/8/PP6/4K3 w - -\nsetoption name Hash value 1");
    for (set, score) in
        [("pst", " cp 100 "), ("pst@1", " cp 100 "), (file.to_str().unwrap(), " cp 777 ")]
    {
        let info =
            engine.last(&format!("setoption name Heuristics value {set}\ngo depth 1"), "info");
        assert!(info.contains(score), "{info}");
    }
}

#[test]
fn bad_input_is_explained_and_survived() {
    let mut engine = Client::start();
    for (command, reason) in [
        ("setoption name Heuristics value nowhere.toml", "nowhere.toml"),
        ("setoption name Heuristics value modern@99", "edition 99 is newer"),
        ("setoption name Hash value lots", "whole number"),
        ("setoption name Hsah value 1", "did you mean `Hash`"),
        ("go depth x", "lacks its number"),
        ("position fen 8/8/8/8/8/8/8/Kk6 w - -", "kings"),
        ("position startpos moves e2e5", "illegal"),
        ("go depth 1", "no position"),
    ] {
        let said = engine.last(command, "info string");
        assert!(said.contains(reason), "{command}: {said}");
    }
    assert_ne!(engine.last("position startpos\ngo depth 1", "bestmove"), "bestmove 0000");
}

#[test]
fn unknown_words_are_passed_over_and_any_space_separates() {
    let mut engine = Client::start();
    assert_eq!(engine.ask("joho isready", "readyok"), ["readyok"]);
    engine.send("setoption\tname Heuristics\tvalue\tpst");
    let said = engine.ask("x position\tfen 4k3/p7/8/8/8/8/PP6/4K3 w Q -\ngo  depth\t1", "bestmove");
    assert!(said[0].contains(" cp 100 "), "{said:?}");
    let after_null_move = "position startpos joho moves f2f3 e7e5 0000 a7a6 g2g4\ngo depth 2";
    assert_eq!(engine.last(after_null_move, "bestmove"), "bestmove d8h4");
}

#[test]
fn ponderhit_turns_pondering_into_a_search_with_its_limits() {
    let mut engine = Client::start();
    let said =
        engine.ask("setoption name Ponder value true\ngo ponder depth 9\nponderhit", "bestmove");
    let [.., info, answer] = &said[..] else { panic!("{said:?}") };
    assert!(info.starts_with("info depth 9 ") && answer.contains(" ponder "), "{said:?}");

    let said = engine.ask("go ponder movetime 1\nisready", "readyok");
    assert!(!said.iter().any(|line| line.starts_with("bestmove")), "{said:?}");
    assert_ne!(engine.last("stop", "bestmove"), "bestmove 0000");
}
