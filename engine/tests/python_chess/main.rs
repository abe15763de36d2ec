//! Both protocols and the mating routine, through a client that we did not write.

use std::process::Command;

fn check(what: &str) {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/python_chess/client.py");
    let arguments = [script, env!("CARGO_BIN_EXE_counterweight"), what];
    assert!(Command::new("python3").args(arguments).status().unwrap().success());
}

#[test]
#[ignore = "needs python-chess"]
fn uci() {
    check("uci");
}

#[test]
#[ignore = "needs python-chess"]
fn xboard() {
    check("xboard");
}

#[test]
#[ignore = "needs python-chess and Stockfish"]
fn gnu1987_mates_stockfish_in_the_basic_endings() {
    check("20");
}
