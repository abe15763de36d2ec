//! `export` of several inputs, and to standard output.

use std::collections::BTreeSet;

use crate::fits::with_games;
use crate::sandbox::Sandbox;

fn column(table: &str, at: usize) -> Vec<String> {
    table.lines().skip(1).map(|row| row.split(',').nth(at).unwrap().to_owned()).collect()
}

#[test]
fn the_games_and_pairs_of_several_inputs_are_numbered_apart() {
    let sandbox = Sandbox::new();
    for (run, seed) in [("a", 1), ("b", 2)] {
        sandbox.json(&format!("match rival pst --games 4 --nodes 40 --seed {seed} --out {run}"));
    }
    sandbox.json("export b --to b.pgn");
    let pairs = sandbox.json("elo a b")["pentanomial"].clone();
    for file in ["all.parquet", "all.pgn.gz"] {
        assert_eq!(sandbox.json(&format!("export a b.pgn --to {file}"))["games"], 8);
        assert_eq!(sandbox.json(&format!("elo {file}"))["pentanomial"], pairs);
        let table = sandbox.run(&format!("export {file} --to - --format games-csv")).0;
        assert_eq!([0, 1].map(|at| column(&table, at).concat()), ["01234567", "00112233"]);
    }
    sandbox.json("export a --to a.csv --format csv");
    let table = sandbox.run("export a.csv b a.csv --to - --format csv").0;
    let games: BTreeSet<u32> = column(&table, 3).iter().map(|it| it.parse().unwrap()).collect();
    assert!(games.into_iter().eq(0..12), "{table}");

    sandbox.refuses("export a ./b.pgn --to b.pgn", &["its own input"]);
    sandbox.refuses("export rival pst --to a.h", &["2 inputs", "one at a time"]);
    sandbox.refuses("export a b --to a.bas", &["2 inputs", "one at a time"]);
}

#[test]
fn standard_output_gets_what_a_file_would() {
    let sandbox = with_games("gnu1987", 3);
    for (input, format, extension) in [
        ("games", "pgn", "pgn"),
        ("games", "games-csv", "csv"),
        ("games", "parquet", "parquet"),
        ("games", "viriformat", "vf"),
        ("games", "bulletformat", "bullet"),
        ("rogers", "rust", "rs"),
    ] {
        sandbox.json(&format!("export {input} --to a.{extension}"));
        let printed = sandbox.command(&format!("export {input} --to - --format {format}")).output();
        let file = std::fs::read(sandbox.path(&format!("a.{extension}"))).unwrap();
        assert!(printed.unwrap().stdout == file, "{format}");
    }
    let text = sandbox.run("export games --to - --format stash").0;
    let converted = sandbox.typing("export - --to - --format bullet", &text);
    assert_eq!(converted, sandbox.run("export games --to - --format bullet").0);
}

#[test]
fn a_name_that_does_not_settle_the_format_is_questioned() {
    let sandbox = with_games("gnu1987", 2);
    sandbox.refuses("export games --to a.bin", &["--format bulletformat"]);
    sandbox.refuses("export games --to a.vf --format bulletformat", &["viriformat"]);
    sandbox.refuses("export games --to a.parquet.gz", &["compressed already"]);
    assert!(sandbox.run("export games --to a.bin --format bullet").1.contains("writes text"));
    assert_eq!(sandbox.run("export a.bin --to - --format bullet").0, sandbox.read("a.bin"));
}
