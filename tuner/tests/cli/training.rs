//! The data of a fit: every format, the faults in it, and other engines' features.

use std::process::Command;

use serde_json::Value;

use crate::fits::{weight, with_games};
use crate::sandbox::{Sandbox, number};

const FIT: &str = "fit pst --only material --label result --holdout 0 --prior 1";

fn values(fit: &Value) -> Vec<f64> {
    fit["weights"].as_array().unwrap().iter().map(|weight| number(&weight["value"])).collect()
}

#[track_caller]
fn assert_alike(a: &Value, b: &Value) {
    assert_eq!(a["positions"], b["positions"]);
    assert!(
        values(a).iter().zip(values(b)).all(|(a, b)| (a - b).abs() < 1.0 + b.abs() / 200.0),
        "{:?} {:?}",
        values(a),
        values(b)
    );
}

#[test]
fn every_format_gives_the_fit_of_the_games_that_it_came_from() {
    let sandbox = with_games("gnu1987", 150);
    let original = sandbox.json(&format!("{FIT} --data games"));
    let blended =
        sandbox.json("fit pst --only material --label blend --holdout 0 --prior 1 --data games");
    for style in [
        "ethereal",
        "texel-tuner",
        "zurichess",
        "clockwork",
        "bullet",
        "stash",
        "c-chess-cli",
        "plain",
        "csv",
    ] {
        sandbox.json(&format!("export games --to {style} --format {style}"));
        let fit = sandbox.json(&format!("{FIT} --data {style}"));
        assert_alike(&fit, &original);
        assert_eq!(fit["notes"].to_string().contains("no game ids"), style != "csv");
        if ["bullet", "stash", "c-chess-cli", "plain", "csv"].contains(&style) {
            assert_alike(
                &sandbox.json(&format!("{} --data {style}", FIT.replace("result", "blend"))),
                &blended,
            );
        }
    }
    sandbox.json("export games --to games.pgn");
    assert_eq!(
        sandbox.json(&format!("{FIT} --data games.pgn games"))["weights"],
        original["weights"]
    );
    let piped =
        sandbox.typing(&format!("{FIT} --data - --json --out piped"), &sandbox.read("ethereal"));
    assert_alike(&serde_json::from_str(&piped).unwrap(), &original);
    assert_eq!(sandbox.json("reproduce piped")["identical"], true);

    let error = |fit: &Value| number(&weight(fit, "material.rook.ending")["stderr"]);
    let csv = sandbox.read("csv");
    let mut lines: Vec<&str> = csv.lines().collect();
    lines[1..].sort_unstable();
    sandbox.write("scattered.csv", lines.join("\n"));
    assert!(
        (error(&sandbox.json(&format!("{FIT} --data scattered.csv"))) / error(&original) - 1.0)
            .abs()
            < 0.02
    );
    for (file, label) in [("csv", "td-result"), ("scattered.csv", "result")] {
        assert_eq!(sandbox.json(&format!("fit pst --only material --data {file}"))["label"], label);
    }
    let without_ids = error(&sandbox.json(&format!("{FIT} --data ethereal"))) / error(&original);
    assert!((0.7..2.0).contains(&without_ids), "{without_ids}");
}

#[test]
fn faults_in_the_data_are_named_and_counted() {
    let sandbox = with_games("gnu1987", 60);
    sandbox.json("export games --to clean.epd");
    let (clean, text) =
        (sandbox.json(&format!("{FIT} --data clean.epd")), sandbox.read("clean.epd"));
    let (first, rest) = text.split_once('\n').unwrap();
    sandbox.write(
        "few.epd",
        format!("{first}\n\nnonsense\n4k3/8/8/3q4/4P3/8/8/4K3 w - - 0 1 [1.0]\n{rest}"),
    );
    let (fit, warnings) = sandbox.json_and_warnings(&format!("{FIT} --data few.epd"));
    assert!(fit["weights"] == clean["weights"] && warnings.contains("few.epd:3"), "{warnings}");
    assert!(
        fit["skipped"] == 2 && fit["dropped"]["bad_line"] == 1 && fit["dropped"]["not_quiet"] == 1
    );
    sandbox.write("many.epd", text.replace("[1.0]", "[one]"));
    sandbox.refuses(&format!("{FIT} --data many.epd"), &["many.epd:", "are bad", "`one`"]);

    let turn = |line: &str| {
        if line.contains(" b ") {
            line.replace("[1.0]", "[0]").replace("[0.0]", "[1]")
        } else {
            line.into()
        }
    };
    sandbox.write("mover.epd", text.lines().map(turn).collect::<Vec<_>>().join("\n"));
    sandbox.refuses(&format!("{FIT} --data mover.epd"), &["point of view", "--results-for mover"]);
    assert_eq!(
        sandbox.json(&format!("{FIT} --data mover.epd --results-for mover"))["weights"],
        clean["weights"]
    );
    let halves = sandbox
        .json(&format!("{FIT} --data clean.epd,weight=0.25 mover.epd,results=mover,weight=0.75"));
    assert!(values(&halves).iter().zip(values(&clean)).all(|(a, b)| (a - b).abs() < 1.0));
}

#[test]
#[cfg(target_os = "linux")]
fn data_that_outgrows_the_memory_gets_a_message() {
    let sandbox = with_games("gnu1987", 40);
    sandbox.json("export games --to part.epd");
    sandbox.write(
        "part.zst",
        zstd::encode_all(sandbox.read("part.epd").repeat(50).as_bytes(), 1).unwrap().repeat(100),
    );
    let cramped = "ulimit -v 300000; exec \"$0\" fit gnu1987 --threads 2 --data part.zst";
    let failed = Command::new("sh")
        .args(["-c", cramped, env!("CARGO_BIN_EXE_tuner")])
        .current_dir(sandbox.path(""))
        .output()
        .unwrap();
    assert!(
        failed.status.code() == Some(2)
            && String::from_utf8_lossy(&failed.stderr).contains("--share"),
        "{failed:?}"
    );
}

#[cfg(unix)]
fn compile(sandbox: &Sandbox, arguments: &[&str]) {
    assert!(
        Command::new("cc")
            .args(arguments)
            .current_dir(sandbox.path(""))
            .status()
            .unwrap()
            .success()
    );
}

#[test]
#[cfg(unix)]
fn another_engines_features_give_the_fit_of_the_same_set() {
    let sandbox = with_games("gnu1987", 300);
    sandbox.json("export games --to positions.csv --format csv");
    compile(
        &sandbox,
        &[concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/features.c"), "-o", "features"],
    );
    let written = Command::new(sandbox.path("features"))
        .stdin(std::fs::File::open(sandbox.path("positions.csv")).unwrap())
        .output();
    sandbox.write("features.txt", written.unwrap().stdout);
    sandbox.write(
        "plain.toml",
        "material = { pawn = 100, knight = 300, bishop = 300, rook = 500, queen = 900 }",
    );
    let ours = sandbox.json("fit plain.toml --data positions.csv --label result");
    let theirs = sandbox.json("fit --features features.txt --fix bishop_pair");
    assert_eq!(values(&ours), values(&theirs));
    let [our_error, their_error] =
        [ours, theirs].map(|fit| number(&weight(&fit, "material.rook")["stderr"]));
    assert!((our_error - their_error).abs() < 1e-6);

    let fit = sandbox.json("fit --features features.txt --out fit");
    assert_eq!(sandbox.json("reproduce fit")["identical"], true);
    sandbox.json("export fit --to weights.json");
    let exported: Value = serde_json::from_str(&sandbox.read("weights.json")).unwrap();
    assert_eq!(exported["bishop_pair.ending"], weight(&fit, "bishop_pair.ending")["value"]);
    sandbox.write("bad.txt", "weight a 1 2\n1 a:1\n");
    sandbox.refuses("fit --features bad.txt", &["bad.txt:2", "phase"]);
}

#[test]
#[cfg(unix)]
fn exported_arrays_compile() {
    let sandbox = Sandbox::new();
    for (flag, rook) in [("", "520.0"), ("--round", "520")] {
        sandbox.json(&format!("export gnu1987 --to weights.c {flag}"));
        sandbox.json(&format!("export gnu1987 --to weights.rs {flag}"));
        assert!(sandbox.read("weights.c").contains(&format!("MATERIAL_ROOK = {rook};")));
        assert!(sandbox.read("weights.rs").contains("// a1 to d8\npub const KNIGHT_SQUARE: ["));
        compile(&sandbox, &["-c", "weights.c"]);
        let rustc = Command::new("rustc")
            .args(["--crate-type=lib", "--emit=metadata", "weights.rs"])
            .current_dir(sandbox.path(""))
            .status();
        assert!(rustc.unwrap().success());
    }
}

#[test]
#[ignore = "needs pyarrow"]
fn parquet_tables_of_positions_and_of_features_are_read() {
    let sandbox = with_games("gnu1987", 100);
    sandbox.json("export games --to positions.csv --format csv");
    let script = "import decimal, pyarrow as pa, pyarrow.csv as csv, pyarrow.parquet as pq
table = csv.read_csv('positions.csv')
pq.write_table(table.append_column('price', pa.array([decimal.Decimal(1)] * len(table))), 'positions.parquet')
boards = [fen.split()[0] for fen in table['fen'].to_pylist()]
counts = [[board.count(piece.upper()) - board.count(piece) for piece in 'pnbrq'] for board in boards]
names = [['material.' + piece for piece in 'pawn knight bishop rook queen'.split()]] * len(table)
pq.write_table(pa.table({'result': table['result'], 'game': table['game'], 'names': names, 'counts': counts}), 'features.parquet')
pq.write_to_dataset(pq.read_table('features.parquet'), 'parts')";
    assert!(
        Command::new("python3")
            .args(["-c", script])
            .current_dir(sandbox.path(""))
            .status()
            .unwrap()
            .success()
    );
    let [text, table] =
        ["csv", "parquet"].map(|kind| sandbox.json(&format!("fit pst --data positions.{kind}")));
    assert_eq!(text["weights"], table["weights"]);
    let features = sandbox.json("fit --features features.parquet");
    assert_eq!(sandbox.json("fit --features parts")["weights"], features["weights"]);
    assert!(
        features["games"] == 100 && number(&weight(&features, "material.queen")["value"]) > 400.0,
        "{features}"
    );
}

#[test]
#[ignore = "needs the reference data"]
fn a_free_fit_reaches_the_known_least_error() {
    let data = crate::sandbox::reference("corpus/labelled/tcec-725k.epd.xz");
    let fit =
        Sandbox::new().json(&format!("fit pst --data '{data}' --prior 0 --holdout 0 --no-filter"));
    assert!(fit["positions"] == 725_000 && fit["converged"] == true);
    assert!(
        (number(&fit["loss_after"]) / 0.078_215_15 - 1.0).abs() < 1e-4,
        "{}",
        fit["loss_after"]
    );
}
