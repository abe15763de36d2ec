//! Ordinary files, as the programs that write them really do.

use std::io::{Cursor, Write};

use crate::fits::with_games;
use crate::sandbox::{Sandbox, printed_by};

const FIT: &str = "fit pst --only material --label result --holdout 0 --prior 1";

pub(crate) fn zipped(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn an_archive_is_read_whole_or_refused() {
    let sandbox = with_games("pst", 2);
    let game = "[Event \"?\"]\n\n1. d4 1-0";
    let wide: Vec<u8> =
        format!("\u{feff}{game}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let [a, b, c] = [("a.pgn", &wide[..]), ("b.pgn", game.as_bytes()), ("c.pgn", &wide)];
    sandbox.write("all.zip", zipped(&[a, ("LICENSE", b"MIT"), b, c]));
    assert_eq!(sandbox.games("all.zip").len(), 3);
    sandbox.write("mixed.zip", zipped(&[a, b, ("notes.txt", b"Hello"), c]));
    sandbox.refuses("elo mixed.zip", &["mixed.zip", "notes.txt"]);
    let log = std::fs::read(sandbox.path("games/games.parquet")).unwrap();
    sandbox.write("log.zip", zipped(&[("games.parquet", &log)]));
    sandbox.refuses("elo log.zip", &["log.zip", "unpack it"]);
}

#[test]
fn a_table_may_lack_some_scores_and_a_column_that_is_not_read_is_named() {
    let sandbox = with_games("gnu1987", 30);
    sandbox.json("export games --to clean.csv --format csv");
    let (clean, text) =
        (sandbox.json(&format!("{FIT} --data clean.csv")), sandbox.read("clean.csv"));
    let signs =
        text.replace(",1.0,", ",+1.00,").replace(",0.0,", ",-1.00,").replace(",0.5,", ",0.00,");
    sandbox.write("signs.csv", signs.replace(",0,", ",NA,"));
    assert_eq!(sandbox.json(&format!("{FIT} --data signs.csv"))["weights"], clean["weights"]);
    sandbox.write("titled.csv", text.replace("score", "score_cp"));
    assert!(sandbox.run(&format!("{FIT} --data titled.csv")).1.contains("`score_cp` is not read"));
}

#[test]
fn the_counters_of_epd_count_toward_the_fifty_moves() {
    let sandbox = Sandbox::new();
    sandbox.write("late.epd", "7k/8/8/8/8/8/8/K2Q4 w - - fmvn 81; hmvc 97;\n");
    sandbox.json("selfplay pst --book late.epd --games 1 --nodes 50 --out run");
    let game = &sandbox.games("run")[0];
    assert!(game.fen.ends_with(" 97 81") && game.result == "1/2-1/2", "{game:?}");
}

#[test]
fn a_forfeit_is_known_by_its_tag_or_its_last_comment() {
    let sandbox = Sandbox::new();
    for (tag, comment, termination) in [
        ("", "Black loses on time", "forfeit: time"),
        ("", "+0.31/9 0.1s, Black disconnects", "forfeit: abandoned"),
        ("", "Xboard: Forfeit due to invalid move: e1e3", "forfeit: illegal move"),
        ("[Termination \"Time forfeit\"]", "", "forfeit: time"),
        ("", "White wins by adjudication: Invalid result claim", "forfeit: false claim"),
        ("", "White crashed through", ""),
    ] {
        sandbox.write("a.pgn", format!("[Event \"?\"]\n{tag}\n\n1. d4 d5 2. c4 {{{comment}}} 1-0"));
        assert_eq!(sandbox.games("a.pgn")[0].termination, termination);
    }
}

#[test]
fn unknown_players_are_left_out_of_ratings_and_counted() {
    let sandbox = Sandbox::new();
    let game = |(players, moves): (&str, &str)| {
        let (white, black) = players.split_once(' ').unwrap();
        format!("[White \"{white}\"]\n[Black \"{black}\"]\n\n1. {moves}\n\n")
    };
    let known = [("A B", "a3 1-0"), ("B A", "b3 1-0"), ("A B", "c3 1-0")].map(game).concat();
    let unknown = [("? B", "d3 1-0"), ("A ?", "e3 0-1"), ("NN A", "f3 0-1")].map(game).concat();
    sandbox.write("known.pgn", &known);
    sandbox.write("all.pgn", unknown + &known);
    let rated = sandbox.json("elo all.pgn");
    let known = sandbox.json("elo known.pgn");
    assert!(["players", "games", "white_wins", "elo"].iter().all(|key| rated[key] == known[key]));
    assert!(rated["notes"].to_string().contains("unknown player, and are left out: 3"));
}

#[test]
fn a_bad_line_of_a_book_or_suite_is_skipped_and_a_stale_right_is_dropped() {
    let sandbox = Sandbox::new();
    let lines = [
        "\"6k1/5ppp/8/8/8/8/8/R3K3 w - -\" bm Ra8#!;\0",
        "6k1/5ppp/8/8 w - - bm Ra8;",
        "6k1/5ppp/8/8/8/8/8/1R2K3 w K - bm 1.Rb8.;",
    ];
    sandbox.write("book.zip", zipped(&[("book.epd", lines.join("\n").as_bytes())]));
    for (line, key) in [
        ("suite pst book.zip --depth 2", "solved"),
        ("selfplay pst --book book.zip --games 2 --nodes 50", "distinct_games"),
    ] {
        let (found, warnings) = sandbox.json_and_warnings(line);
        assert_eq!(found[key], 2);
        let told = ["book.zip:2", "skipped 1 of 3", "book.zip:3", "castl"];
        assert!(told.iter().all(|it| warnings.contains(it)), "{warnings}");
    }
    sandbox.write("bad.epd", [lines[0], &format!("\n{}", lines[1]).repeat(6)].concat());
    for line in ["suite pst", "eval pst --positions", "selfplay pst --games 2 --nodes 9 --book"] {
        sandbox.refuses(&format!("{line} bad.epd"), &["6 of the 7 lines", "bad.epd:2"]);
    }
}

#[test]
fn half_points_are_known_even_after_thousands_of_draws() {
    let sandbox = with_games("gnu1987", 60);
    sandbox.json("export games --to mixed.csv --format c-chess-cli");
    let text = sandbox.read("mixed.csv");
    let draws = "4k3/4p3/8/8/8/8/4P3/4K3 w - - 0 1,0,1\n".repeat(2500);
    sandbox.write("late.csv", draws.clone() + &text);
    sandbox.write("early.csv", text + &draws);
    let [late, early] = ["late", "early"].map(|it| sandbox.json(&format!("{FIT} --data {it}.csv")));
    assert!(late["results"] == early["results"] && late["results"].is_array(), "{late}");
}

#[test]
fn parameters_are_read_from_weather_factory_and_a_step_of_0_holds_one() {
    let sandbox = Sandbox::new();
    let entry =
        |step| format!(r#"{{"value": 70, "min_value": 10, "max_value": 300, "step": {step}}}"#);
    let (held, free) = (entry(0), entry(30));
    sandbox.write("a.json", format!(r#"{{"futility_margin": {held}, "material.pawn": {free}}}"#));
    let tuned = sandbox.json("spsa pst --parameters a.json --games 64 --nodes 20 --verify-games 2");
    assert!(tuned["parameters"][0]["value"] == 70.0, "{tuned}");
    assert!(tuned["parameters"][1]["c_end"] == 30.0 && tuned["parameters"][1]["max"] == 300.0);
}

#[test]
fn an_output_is_what_its_name_says_or_is_refused() {
    let sandbox = with_games("gnu1987", 4);
    sandbox.json("export games --to plain.txt");
    sandbox.json("export games --to packed.txt.zst");
    let packed = std::fs::File::open(sandbox.path("packed.txt.zst")).unwrap();
    assert_eq!(zstd::decode_all(packed).unwrap(), sandbox.read("plain.txt").as_bytes());
    assert_eq!(sandbox.run("export games --to - --format ethereal").0, sandbox.read("plain.txt"));

    sandbox.write("bare.pgn", "1. d4 d5 2. c4 1-0");
    sandbox.write("empty.txt", "");
    sandbox.refuses("export bare.pgn --to d.txt --format bullet", &["bare.pgn has no scores"]);
    sandbox.refuses("report games --out t.md", &["t.md", "html"]);
    sandbox.refuses("selfplay pst --games 1 --nodes 1 --out -", &["--out", "./-"]);
    sandbox.refuses("fit pst --data empty.txt", &["empty.txt"]);
    assert!(["-", "d.txt", "t.md"].iter().all(|name| !sandbox.path(name).exists()));
}

#[test]
#[ignore = "needs pgn-extract"]
fn the_epd_of_pgn_extract_gives_the_fit_of_its_games() {
    let sandbox = with_games("gnu1987", 100);
    sandbox.json("export games --to games.pgn");
    printed_by(&mut sandbox.shell("pgn-extract -s -Wepd -o games.epd games.pgn"));
    let [games, lines] = ["pgn", "epd"].map(|it| sandbox.json(&format!("{FIT} --data games.{it}")));
    let rook =
        |fit| crate::sandbox::number(&crate::fits::weight(fit, "material.rook.ending")["value"]);
    assert!(lines["games"] == 100 && (rook(&lines) / rook(&games) - 1.0).abs() < 0.05, "{lines}");
}

#[test]
#[ignore = "needs pyarrow and duckdb"]
fn parquet_of_any_plain_type_and_in_parts_gives_the_same_fit() {
    let sandbox = with_games("gnu1987", 100);
    sandbox.json("export games --to positions.csv --format csv");
    let fit =
        |data: &str| sandbox.json(&format!("{} --data {data}", FIT.replace("result", "blend")));
    let clean = fit("positions.csv");
    for file in sandbox.python("write_parquet.py", &[]).lines() {
        let fit = fit(file);
        assert!(
            ["games", "positions", "results"].iter().all(|key| fit[key] == clean[key]),
            "{file}"
        );
        let [loss, clean] = [&fit, &clean].map(|it| crate::sandbox::number(&it["loss_after"]));
        assert!((loss / clean - 1.0).abs() < 1e-3, "{file}: {loss} {clean}");
    }
    sandbox.refuses(&format!("{FIT} --data struct.parquet"), &["`result`", "Struct"]);
    sandbox.refuses("fit pst --data by-game", &["`game` is only in folder names"]);
    sandbox.refuses("fit pst --data mover.parquet", &["point of view", "--scores-for mover"]);
}
