//! Books, game files and suites, in and out.

use std::io::Write;

use crate::sandbox::{Sandbox, number};

pub(crate) const ROGERS: &str =
    "DATA\"*rnbqkbnrpppppppp32PPPPPPPPRNBQKBNR*1\",\"A2A3\",\"75\",\"H2H3\"\nDATA\"END\"\n";

fn export(sandbox: &Sandbox, run: &str, file: &str) -> String {
    sandbox.json(&format!("export {run} --to {file}"));
    sandbox.read(file)
}

#[test]
fn exported_games_import_as_the_same_games() {
    let sandbox = Sandbox::new();
    let played = sandbox.json("match 'gnu1987,name==a \"b\", c' pst --games 20 --nodes 300 --chess960 --resign off --out run");
    assert!(export(&sandbox, "run", "games.pgn").contains("[Variant \"Chess960\"]"));
    let imported = sandbox.json("import games.pgn --out copy");
    assert!(imported["digest"] == played["digest"] && imported["skipped"] == 0, "{imported}");
    for rated in
        ["copy", "games.pgn", "run run"].map(|inputs| sandbox.json(&format!("elo {inputs}")))
    {
        assert!(
            rated["pentanomial"] == played["pentanomial"]
                && rated["player_a"] == played["player_a"],
            "{rated}"
        );
    }
    assert!(export(&sandbox, "run", "games.csv").contains("\n0,0,\"'=a \"\"b\"\", c\",pst,"));
    assert_eq!(sandbox.json("reproduce copy")["identical"], true);
}

#[test]
fn a_bad_game_is_skipped_and_a_magazine_game_is_cut_at_its_fault() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", "[Event \"1\"]\n1. e4 e4 *\n\n[Event \"2\"]\n1. f3 e5 2. g4 Qh4# 0-1\n");
    sandbox.write("b.chx", "1 e4 f6\n2 Qh5 a6 ignoring the check\n3 Bc4 g6\n");
    let (imported, warnings) = sandbox.json_and_warnings("import a.pgn b.chx");
    assert!(
        imported["games"] == 2 && imported["plies"] == 7 && imported["skipped"] == 1,
        "{imported}"
    );
    assert!(
        warnings.contains("a.pgn:2")
            && warnings.contains("b.chx:2")
            && warnings.contains("in check"),
        "{warnings}"
    );
    let replayed = sandbox.json("replay b.chx");
    assert!(
        replayed["illegal_moves"] == 1
            && replayed["plies"] == 6
            && replayed["frames"][4]["illegal"].is_string()
    );
}

#[test]
fn a_compressed_pgn_book_is_cut_to_its_ply_limit_and_used_in_order() {
    let (sandbox, mut packed) =
        (Sandbox::new(), flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    packed.write_all(b"1. a3 a6 2. b3 *\r\n1. h3 h6 2. g3 *\r\n").unwrap();
    sandbox.write("book.gz", packed.finish().unwrap());
    sandbox.json("tournament rogers rival pst --games 4 --nodes 50 --book book.gz --book-plies 2 --book-order sequential --out run");
    let csv = export(&sandbox, "run", "games.csv");
    let starts: Vec<&str> = csv.lines().skip(1).map(|row| row.split(',').nth(4).unwrap()).collect();
    assert_eq!(starts[..6], ["rnbqkbnr/1ppppppp/p7/8/8/P7/1PPPPPPP/RNBQKBNR w KQkq - 0 2"; 6]);
    assert_eq!(starts[6..], ["rnbqkbnr/ppppppp1/7p/8/8/7P/PPPPPPP1/RNBQKBNR w KQkq - 0 2"; 6]);
}

#[test]
fn rogers_book_gives_openings_and_a_players_moves_by_its_percentages() {
    let sandbox = Sandbox::new();
    sandbox.write("book.bas", ROGERS);
    sandbox.write("start.epd", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -");
    let opened = sandbox.json("selfplay rogers --games 200 --depth 1 --book book.bas --out opened");
    assert_eq!(opened["distinct_games"], 200);
    assert!(
        (130..170).contains(&export(&sandbox, "opened", "a.csv").matches("/P7/1PPPPPPP/").count())
    );
    sandbox.json("selfplay rogers,book=book.bas,option.quiescence=false --games 200 --depth 1 --book start.epd --out own");
    assert!((130..170).contains(&export(&sandbox, "own", "b.csv").matches(",a2a3 ").count()));
    assert_eq!(export(&sandbox, "book.bas", "copy.bas"), format!("BookData:\n{ROGERS}"));
}

#[test]
fn a_suite_scores_moves_mates_and_points() {
    let (sandbox, fen) = (Sandbox::new(), "6k1/5ppp/8/8/8/8/8/R3K3 w - -");
    let answers =
        ["bm Ra8#; id \"a; b\";", "bm #1;", "am Ra8;", "bm Ra7; c8 \"10 4\"; c9 \"a1a7 a1a8\";"];
    sandbox.write("suite.epd", answers.map(|answer| format!("{fen} {answer}\n")).concat());
    let marks = sandbox.json("suite rogers suite.epd --depth 3");
    assert_eq!(
        ["positions", "solved", "points", "max_points"].map(|key| number(&marks[key])),
        [4.0, 2.0, 4.0, 10.0]
    );
    assert_eq!(marks["results"][0]["id"], "a; b");
    sandbox.write("suite.epd", format!("\n{fen} bm Qa8;"));
    sandbox.refuses("suite rogers suite.epd", &["suite.epd:2", "no queen"]);
}

#[test]
fn a_table_of_positions_is_not_misread_in_silence() {
    const FEN: &str = "4k3/8/8/8/8/6p1/2P5/4K3 w - - 3 40";
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.csv",
        format!("score,fen,result\n#3,{FEN},1\n30,{FEN},1\n#N/A,{FEN},1\n# A remark\n"),
    );
    sandbox.json("export a.csv --to a.epd --format csv");
    assert_eq!(sandbox.read("a.epd").lines().filter(|line| line.contains("31999")).count(), 1);
    sandbox
        .write("b.csv", format!("fen,result,score\n{FEN},1,30\n{FEN},1,#N/A\n{FEN},1,#DIV/0!\n"));
    let (_, warnings) = sandbox.json_and_warnings("export b.csv --to b.epd --format csv");
    assert!(
        warnings.contains("not a score") && !sandbox.read("b.epd").contains("31999"),
        "{warnings}"
    );
    sandbox.write(
        "c.csv",
        format!("fen,result,score,game\n{FEN},1,7,1\nfen,result,game,score\n{FEN},1,2,7\n"),
    );
    sandbox.refuses("export c.csv --to c.epd", &["c.csv:3", "titles differ"]);
}

#[test]
fn bad_games_past_the_last_warning_are_still_counted() {
    let sandbox = Sandbox::new();
    let game = |moves: &str| format!("[Result \"1-0\"]\n\n{moves} 1-0\n\n");
    sandbox.write("games.pgn", game("1. e5").repeat(30) + &game("1. e4"));
    let (_, warnings) = sandbox.json_and_warnings("export games.pgn --to games.csv");
    assert!(warnings.contains("skipped 30 games in all"), "{warnings}");
}

#[test]
fn a_missing_game_id_is_no_game_of_its_own() {
    let sandbox = Sandbox::new();
    sandbox.json("selfplay rival --games 20 --nodes 40 --out run");
    sandbox.json("export run --to positions.csv --format csv");
    let fens = sandbox.read("positions.csv");
    let fens = || fens.lines().skip(1).filter_map(|line| line.split(',').next()).enumerate();
    let [blank, written] = ["", "NA"].map(|id| {
        let rows: String = fens().map(|(at, fen)| format!("{fen},{},{id}\n", at % 2)).collect();
        sandbox.write("ids.csv", format!("fen,result,game\n{rows}"));
        sandbox.json("fit rival --data ids.csv --only material")
    });
    assert!(blank["games"] == written["games"] && blank["weights"] == written["weights"]);
}
