//! Right answers that were worked out elsewhere.

use serde_json::json;

use crate::sandbox::{Sandbox, number, reference, reference_table};

#[test]
#[ignore = "needs the reference data"]
fn match_statistics_agree_with_published_ones() {
    let (sandbox, rows) = (Sandbox::new(), reference_table("expected/statistics.tsv"));
    assert!(rows.len() > 10);
    for row in rows {
        let [counts, model, elo0, elo1] =
            ["pentanomial", "model", "elo0", "elo1"].map(|key| &row[key]);
        let found = sandbox
            .json(&format!("elo --pentanomial {counts} --sprt {elo0},{elo1} --model {model}"));
        for key in ["elo", "elo_low", "elo_high", "nelo", "los", "llr"] {
            let Ok(expected) = row[key].parse::<f64>() else { continue };
            let end = |key: &str| row[key].parse::<f64>().unwrap();
            let tolerance = match key {
                // The published formulas are for large samples.
                "elo_low" | "elo_high" | "los" if number(&found["games"]) < 1000.0 => continue,
                "elo_low" | "elo_high" => 0.03 * (end("elo_high") - end("elo_low")),
                "los" | "llr" => 0.001,
                _ => (expected.abs() / 1e3).max(0.2),
            };
            assert!((number(&found[key]) - expected).abs() < tolerance, "{counts} {key}: {found}");
        }
    }
}

#[test]
#[ignore = "needs the reference data"]
fn every_pgn_file_imports_to_its_expected_games() {
    let (sandbox, rows) = (Sandbox::new(), reference_table("corpus/pgn/expected.tsv"));
    for games in rows.chunk_by(|a, b| a["file"] == b["file"]) {
        let file = &games[0]["file"];
        let imported = sandbox
            .json(&format!("import '{}' --out {file}", reference(&format!("corpus/pgn/{file}"))));
        assert!(imported["games"] == games.len() && imported["skipped"] == 0, "{file}: {imported}");
        for (index, game) in games.iter().enumerate() {
            let found = sandbox.json(&format!("replay {file} --game {index}"));
            let expected = json!([
                game["plies"].parse::<u32>().unwrap(),
                game["result"],
                game["final_fen"].split(' ').next()
            ]);
            assert_eq!(
                json!([found["plies"], found["result"], found["board"]]),
                expected,
                "{file}, game {index}"
            );
        }
    }
}

#[test]
#[ignore = "needs the reference data"]
fn real_tournaments_get_their_known_ratings() {
    let rate = |file: &str| {
        Sandbox::new().json(&format!("elo '{}'", reference(&format!("corpus/ratings/{file}"))))
    };
    let rated = rate("tcec-s1-division2.pgn");
    for (place, elo) in [71.4, 71.4, 48.0, 48.0, 24.9, 24.9, -117.4, -171.2].into_iter().enumerate()
    {
        assert!((number(&rated["players"][place]["elo"]) - elo).abs() < 0.06, "{rated}");
    }
    let rated = rate("tcec-tournament5.pgn");
    assert!(
        rated["players"][5]["elo"].is_null()
            && rated["notes"].to_string().contains("scored no points"),
        "{rated}"
    );
}

#[test]
#[ignore = "needs the reference data"]
fn every_book_opens_games_and_every_suite_is_read() {
    let sandbox = Sandbox::new();
    for book in std::fs::read_dir(reference("corpus/books")).unwrap() {
        let played = sandbox.json(&format!(
            "match rogers rival --games 40 --depth 2 --book {:?}",
            book.unwrap().path()
        ));
        assert!(played["games"] == 40 && number(&played["distinct_games"]) >= 30.0, "{played}");
    }
    sandbox.json(&format!(
        "selfplay rogers --games 1 --depth 1 --book '{}' --out trap",
        reference("corpus/books/lasker-trap.bin")
    ));
    assert_eq!(
        sandbox.json("replay trap")["frames"][0]["board"],
        "rnbqk1nr/ppp2ppp/8/4P3/1BP5/8/PP2K1PP/RN1Q1BnR"
    );
    for (suite, positions) in [
        ("wac", 300),
        ("bratko-kopec", 24),
        ("sts-v3", 1500),
        ("mates2000", 2000),
        ("matetrack-1to5", 297),
    ] {
        let marks = sandbox.json(&format!(
            "suite gnu1987 '{}' --nodes 3000",
            reference(&format!("corpus/suites/{suite}.epd"))
        ));
        assert!(marks["positions"] == positions && number(&marks["solved"]) > 0.0, "{suite}");
        assert_eq!(marks["max_points"], if suite == "sts-v3" { 15_000 } else { 0 });
    }
}

#[test]
#[ignore = "needs the reference data"]
fn the_historical_samples_are_read_as_their_programs_meant_them() {
    let (sandbox, game) = (Sandbox::new(), reference("samples/dearuser.chx"));
    let (imported, warnings) = sandbox.json_and_warnings(&format!("import '{game}' --out strict"));
    assert!(imported["plies"] == 33 && warnings.contains("dearuser.chx:50"), "{warnings}");
    assert_eq!(
        sandbox.json("replay strict")["board"],
        "2kr3r/p4ppp/1p1p1q2/1P1n4/3p2Q1/3P3P/2P2PP1/R1B2RK1"
    );
    let replayed = sandbox.json(&format!("replay '{game}'"));
    let illegal =
        replayed["frames"].as_array().unwrap().iter().filter(|frame| frame["illegal"].is_string());
    assert_eq!(
        illegal.map(|frame| frame["move"].as_str().unwrap()).collect::<Vec<_>>(),
        ["17... Rhe8", "18... Nb4", "33. Re2"]
    );
    assert!(
        replayed["board"] == "2k5/8/4R3/7p/8/3P3p/5PP1/6K1" && replayed["white"] == "John White"
    );

    let (written, warnings) = sandbox.json_and_warnings(&format!(
        "export '{}' --to book.bas",
        reference("samples/rogers-book.bas")
    ));
    assert!(written["positions"] == 7 && warnings.matches("warning:").count() == 4, "{warnings}");
    assert_eq!(sandbox.run("export book.bas --to again.bas").1, "");
    assert_eq!(sandbox.read("book.bas"), sandbox.read("again.bas"));
}

#[test]
#[ignore = "needs the reference data, python-chess, pyarrow and pgn-extract"]
fn other_programs_read_our_games_and_agree_on_polyglot_moves() {
    let (sandbox, book) = (Sandbox::new(), reference("corpus/books/book_small.bin"));
    sandbox.write("start.epd", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -");
    sandbox
        .json("match 'gnu1987,name=Réti \"R\"' rogers --games 40 --nodes 500 --chess960 --out frc");
    sandbox.json(&format!(
        "selfplay 'rogers,book={book}' --games 300 --depth 1 --book start.epd --out booked"
    ));
    sandbox.json(&format!(
        "import '{}' --out annotated",
        reference("corpus/pgn/anastasian-lewis.pgn")
    ));
    for run in ["frc", "booked", "annotated"] {
        sandbox.json(&format!("export {run} --to {run}.pgn"));
    }
    sandbox.python("read_back.py", &[&book]);
}
