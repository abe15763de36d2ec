//! Lines that were written for fastchess and cutechess-cli.

use std::path::Path;

use crate::engines::with_mock;
use crate::sandbox::{Sandbox, printed_by};

const ENGINES: &str =
    "-engine cmd=./cw args=gnu1987@1 name=a -engine cmd=./cw args=rogers@1 name=b";

/// With our engine as `cw`, and a book of 20 first moves.
fn with_engine() -> Sandbox {
    let sandbox = Sandbox::new();
    let engine = Path::new(env!("CARGO_BIN_EXE_tuner")).with_file_name("counterweight");
    std::os::unix::fs::symlink(engine, sandbox.path("cw")).unwrap();
    let firsts = "a3 a4 b3 b4 c3 c4 d3 d4 e3 e4 f3 f4 g3 g4 h3 h4 Na3 Nc3 Nf3 Nh3".split(' ');
    let book: String = firsts.map(|mv| format!("[Result \"*\"]\n\n1. {mv} Nf6 *\n\n")).collect();
    sandbox.write("book.pgn", book);
    sandbox
}

fn equivalent(sandbox: &Sandbox, line: &str) -> String {
    let (printed, _) = sandbox.run(&format!("{line} --dry-run"));
    printed.lines().nth(1).unwrap().trim().to_owned()
}

#[test]
fn a_line_gives_the_games_that_fastchess_gave() {
    // The plies and result of each game, under fastchess 1.8.2.
    for (flags, expected) in [
        (
            "order=random start=3 -srand 42 -rounds 3",
            "89:1-0 66:0-1 47:1-0 188:0-1 240:1/2 239:1/2",
        ),
        ("-rounds 3 -resign movecount=3 score=300", "24:1-0 113:0-1 76:1-0 25:0-1 32:1-0 37:0-1"),
        (
            "-rounds 3 -resign movecount=2 score=90 twosided=true -reverse",
            "30:1-0 22:1-0 23:0-1 26:1-0 35:0-1 30:1-0",
        ),
        (
            "plies=1 -rounds 3 -draw movenumber=12 movecount=2 score=70",
            "165:1-0 143:1-0 77:1-0 46:0-1 141:1-0 105:1/2",
        ),
        ("-rounds 5 -games 1 -maxmoves 30", "57:1-0 62:1/2 47:1-0 62:1/2 62:1/2"),
        (
            "-rounds 2 -engine cmd=./cw args=pst@1 -resign movecount=1 score=400",
            "22:1-0 113:0-1 43:1-0 29:0-1 133:0-1 187:0-1 72:1-0 29:0-1 38:1-0 86:1-0 85:0-1 42:1-0",
        ),
    ] {
        let sandbox = with_engine();
        sandbox.run(&format!(
            "fastchess {ENGINES} -each nodes=200 -concurrency 2 -openings file=book.pgn {flags} --out run"
        ));
        let games = sandbox.games("run").into_iter();
        let games: Vec<String> =
            games.map(|it| format!("{}:{}", it.moves.len(), &it.result[..3])).collect();
        assert_eq!(games.join(" "), expected, "{flags}");
    }
}

#[test]
fn a_book_in_our_own_words_is_not_cut_to_nothing() {
    let line = format!("fastchess {ENGINES} -each nodes=100 -rounds 1 --book book.pgn");
    let shown = equivalent(&with_engine(), &line);
    assert!(shown.contains("--book book.pgn") && !shown.contains("--book-plies"), "{shown}");
}

#[test]
fn the_equivalent_that_is_shown_is_the_same_run() {
    let sandbox = with_engine();
    let line = format!(
        "fastchess {ENGINES} -each nodes=100 option.Hash=2 -rounds 3 -openings file=book.pgn order=random \
         -srand 5 -resign movecount=2 score=300 -pgnout file=theirs.pgn"
    );
    let theirs = sandbox.json(&format!("{line} --out theirs --note 'a b'"));
    let ours = equivalent(&sandbox, &line).replace("--dry-run", "--json --out ours");
    let ours: serde_json::Value =
        serde_json::from_str(&printed_by(&mut sandbox.shell(&ours))).unwrap();
    assert!(ours["games"] == 6 && ours["digest"] == theirs["digest"], "{ours}");
    assert_eq!(sandbox.read("ours/experiment.toml"), sandbox.read("theirs/experiment.toml"));
    assert_eq!(sandbox.json("reproduce theirs --allow-programs")["exact"], true);
}

#[test]
fn scripts_find_the_lines_that_they_parse() {
    let sandbox = with_engine();
    let line = format!("fastchess {ENGINES} -each nodes=200 -openings file=book.pgn -rounds 20");
    let test = "-sprt elo0=0 elo1=150 alpha=0.1 beta=0.02";
    let (printed, _) = sandbox.run(&format!("{line} {test} -ratinginterval 2 --out run"));
    let summary: serde_json::Value =
        serde_json::from_str(&sandbox.read("run/summary.json")).unwrap();
    let last = |start: &str| printed.lines().rfind(|it| it.starts_with(start)).unwrap().to_owned();
    assert_eq!(last("Results of"), "Results of a vs b (200 nodes, 1t, 16MB, book.pgn):");
    assert!(
        last("Elo: ").starts_with(&format!("Elo: {:.2} +/- ", summary["elo"].as_f64().unwrap()))
    );
    assert!(
        last("Games: ")
            .starts_with(&format!("Games: {}, Wins: {}, ", summary["games"], summary["wins"]))
    );
    assert!(last("Ptnml").replace(' ', "").contains(&summary["pentanomial"].to_string()));
    assert!(last("LLR: ").ends_with("(-3.81, 2.28) [0.00, 150.00]"), "{printed}");
    assert_eq!(last("SPRT ("), "SPRT ([0.00, 150.00]) completed - H1 was accepted");
    assert!(printed.contains("SPRT  | normalized bounds, 200 nodes, Threads=1 Hash=16MB"));
    assert_eq!(summary["games"], printed.matches("\nFinished game ").count());
    assert!(printed.matches("Results of").count() > 1 && printed.contains("\nFinished match\n"));

    let (printed, _) = sandbox.run(&format!("{line} -rounds 2 -output format=cutechess"));
    assert_eq!(printed.matches("\nScore of a vs b: ").count(), 4, "{printed}");
    assert!(printed.contains("\nElo difference: ") && !printed.contains("Ptnml"), "{printed}");
    let (printed, _) = sandbox.run(&format!("{line} -rounds 2 -engine cmd=./cw args=pst"));
    assert!(printed.contains("\nRank Name ") && printed.contains("\n   3 "), "{printed}");
}

#[test]
fn files_are_written_as_the_line_asks() {
    let sandbox = with_engine();
    let line =
        format!("fastchess {ENGINES} -each depth=2 -openings file=book.pgn -rounds 1 -maxmoves 3");
    sandbox.run(&format!(
        "{line} -pgnout file=a.pgn nps=true -epdout file=a.epd -event 'My \"test\"'"
    ));
    let pgn = sandbox.read("a.pgn").replace('\n', " ");
    for part in [
        "[Event \"My \\\"test\\\"\"]",
        "1. a3 {book} Nf6 {book} 2. ",
        "/2 0.",
        "s, n=",
        ", nps=",
        ", Draw by adjudication}",
    ] {
        assert!(pgn.contains(part) && !pgn.contains("%eval"), "{part}: {pgn}");
    }
    assert!(sandbox.read("a.epd").lines().all(|it| it.ends_with("fmvn 5;")));
    assert_eq!(sandbox.json("elo a.pgn")["pentanomial"], serde_json::json!([0, 0, 1, 0, 0]));
    sandbox
        .run(&format!("{line} -pgnout file=a.pgn min=true notation=uci -log file=log engine=true"));
    assert_eq!(sandbox.games("a.pgn").len(), 4);
    assert!(
        sandbox.read("a.pgn").contains("1. a2a3 g8f6 2. ")
            && sandbox.read("log").contains("go depth 2")
    );
    sandbox.run(&format!("{line} -pgnout file=a.pgn append=false"));
    sandbox
        .refuses(&format!("{line} -pgnout file=a.pgn append=false -each option.Hsh=1"), &["Hsh"]);
    assert_eq!(sandbox.games("a.pgn").len(), 2);
}

#[test]
fn a_cutechess_line_keeps_its_own_meaning() {
    let sandbox = with_engine();
    sandbox.write(
        "engines.json",
        r#"[{"name": "Old", "command": "./cw pst", "workingDirectory": ".", "protocol": "xboard"},
            {"name": "New", "command": "./cw", "protocol": "uci", "options": [
                {"name": "Hash", "type": "spin", "value": 4, "default": 16},
                {"name": "Threads", "type": "spin", "value": 1, "default": 1}]},
            {"name": "Eager", "command": "./cw", "protocol": "uci", "ponder": true}]"#,
    );
    let rest =
        "-each tc=inf depth=2 -rounds 10 -repeat -openings file=book.pgn -sprt elo0=0 elo1=5";
    let shown =
        equivalent(&sandbox, &format!("fastchess -engine conf=New -engine conf=Old {rest}"));
    for part in [
        "uci:./cw,name=New,option.Hash=4 'xboard:./cw pst,name=Old,dir=.'",
        "--games 10",
        "logistic",
    ] {
        assert!(shown.contains(part), "{part}: {shown}");
    }
    let plain = format!("-engine cmd=./cw -engine cmd=./cw {rest}");
    assert!(equivalent(&sandbox, &format!("cutechess {plain}")).contains("--games 10"));
    assert!(!equivalent(&sandbox, &format!("fastchess {plain} -rounds 0")).contains("--games"));
    let shown = equivalent(&sandbox, &format!("fastchess {plain}"));
    assert!(
        ["name=cw_2", "--games 20", "normalized"].iter().all(|it| shown.contains(it)),
        "{shown}"
    );
    sandbox
        .refuses(&format!("fastchess -engine conf=New -engine conf=Eager {rest}"), &["`ponder`"]);
    sandbox.refuses(&format!("fastchess -engine conf=New -engine conf=Odl {rest}"), &["`Old`?"]);
}

#[test]
fn what_cannot_be_honoured_is_refused_by_name_before_any_game() {
    let sandbox = with_engine();
    for (flags, named) in [
        ("-use-affinity", "`-use-affinity`"),
        ("-config file=config.json", "`-config`"),
        ("-round 5", "`-rounds`?"),
        ("-rounds many", "-rounds many"),
        ("-rounds", "`-rounds`"),
        ("-rounds 0", "0 games"),
        ("-each ponder", "`ponder`"),
        ("-each proto=usi", "proto=usi"),
        ("-each tc=fast", "`fast`"),
        ("-each tc=1 st=1", "st="),
        ("-each dir=nowhere", "nowhere"),
        ("-variant atomic", "atomic"),
        ("-tournament knockout", "knockout"),
        ("-sprt elo0=0 elo1=5 model=bayesian", "bayesian"),
        ("-sprt elo0=0 elo1=5 alpha=1.5", "alpha=1.5"),
        ("-sprt elo0=5", "elo1"),
        ("-sprt elo0=0 elo1=5 -games 1", "-sprt"),
        ("-noswap", "-noswap"),
        ("-repeat 4 -rounds 5", "-repeat"),
        ("-resign movecount=0 score=5", "-resign"),
        ("-draw score=-5", "score=-5"),
        ("-pgnout file=a.pgn pv=true", "pv=true"),
        ("-openings file=none.epd", "none.epd"),
        ("-tb nowhere", "nowhere"),
        ("-tbpieces 4", "-tbpieces"),
        ("-recover now", "`now`"),
        ("--ot run", "--ot"),
        ("--rounds 2", "one dash"),
        ("-each Hash=16", "option.Hash"),
        ("-openings file=book.pgn -pgnout file=./book.pgn append=false", "an input"),
        ("-openings file=book.pgn -log file=book.pgn append=false", "an input"),
    ] {
        sandbox.refuses(&format!("fastchess {ENGINES} -each nodes=9 {flags}"), &[named]);
    }
    assert_eq!(sandbox.games("book.pgn").len(), 20);
    sandbox.refuses("fastchess -engine cmd=./cw nodes=9", &["two engines"]);
    sandbox.refuses(&format!("fastchess {ENGINES}"), &["tc="]);
    assert!(!sandbox.path("results").exists() && !sandbox.path("a.pgn").exists());
}

#[test]
fn a_flag_falls_at_once_unless_there_is_a_margin() {
    for (margin, forfeits) in [("", 1), ("timemargin=20000", 0)] {
        let played = with_mock().json(&format!(
            "fastchess -engine cmd=sh 'args=mock.sh late once' st=0.4 {margin} -engine cmd=sh args=mock.sh st=20 \
             -rounds 1 -openings file=book.epd"
        ));
        assert_eq!(played["forfeits"], forfeits, "{played}");
    }
}
