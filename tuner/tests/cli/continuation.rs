//! An SPSA that goes on after it has finished.

use serde_json::Value;

use crate::sandbox::{Sandbox, wait_until};

const SPSA: &str = "spsa rival --tune material.knight --tune futility_margin --pairs 4 --nodes 40";

#[test]
fn more_games_keep_those_so_far_and_the_stored_experiment_repeats_them_all() {
    let sandbox = Sandbox::new();
    // The first run ends in the middle of an iteration.
    let first = sandbox.json(&format!("{SPSA} --games 20 --out run"));
    let (games, path) = (sandbox.games("run"), sandbox.read("run/path.csv"));
    let second = sandbox.json(&format!("{SPSA} --games 45 --out run"));
    assert_eq!(sandbox.games("run")[..20], games);
    assert!(sandbox.read("run/path.csv").starts_with(&format!("{path}28,")));
    assert!(second["games"] == 46 && second["verify"]["games"] == 46, "{second}");
    assert_eq!(second["continued_from"][0]["verify"], first["verify"]);
    assert_eq!(sandbox.json(&format!("{SPSA} --games 45 --out run")), second);

    let third = sandbox.json(&format!("{SPSA} --games 60 --verify-games 4 --out run"));
    assert!(third["iterations"] == 9 && third["verify"]["name"] == "verify-60", "{third}");
    let checked = sandbox.json("reproduce run");
    assert!(checked["exact"] == true && checked["not_checked"][0].is_null(), "{checked}");
    sandbox.json("run run/experiment.toml --out afresh");
    sandbox.assert_same_runs(["run", "afresh"]);

    // The last rates are those of a run that was planned at this length.
    let planned = sandbox.json(&format!("{SPSA} --games 60 --verify-games 0 --out planned"));
    let rate = |found: &Value| found["parameters"][0]["r_end"].clone();
    assert!(rate(&third) == rate(&planned) && rate(&third) != rate(&first));
}

#[test]
fn a_continuation_that_is_killed_ends_as_an_unbroken_one() {
    let sandbox = Sandbox::new();
    let line = |games, out| format!("{SPSA} --games {games} --verify-games 2 --out {out}");
    for out in ["whole", "broken"] {
        sandbox.json(&line(16, out));
    }
    sandbox.json(&line(600, "whole"));
    let mut run = sandbox.spawn(&line(600, "broken"));
    wait_until(|| sandbox.read("broken/path.csv").lines().count() > 8);
    run.kill().unwrap();
    run.wait().unwrap();
    sandbox.json(&line(600, "broken"));
    sandbox.assert_same_runs(["whole", "broken"]);
}

#[test]
fn the_total_of_a_stopped_continuation_cannot_be_edited() {
    let sandbox = Sandbox::new();
    for games in [8, 16] {
        sandbox.json(&format!("{SPSA} --games {games} --verify-games 0 --out run"));
    }
    for file in ["run/summary.json", "run/checksums.txt"] {
        std::fs::remove_file(sandbox.path(file)).unwrap();
    }
    sandbox.edit("run/experiment.toml", "\ngames = 16", "\ngames = 32");
    sandbox.refuses("run run", &["games.parquet", "different experiment"]);
}

#[test]
fn nothing_else_may_change_and_an_unnamed_folder_is_not_continued() {
    let sandbox = Sandbox::new();
    sandbox.json(&format!("{SPSA} --games 16"));
    let apart = sandbox.json(&format!("{SPSA} --games 24"));
    assert!(apart["folder"] == "results/spsa-2" && apart["continued_from"].is_null(), "{apart}");

    sandbox.json(&format!("{SPSA} --games 24 --out results/spsa"));
    for (flags, key) in [
        ("--games 16", "`games = 24`"),
        ("--games 32 --seed 2", "`seed = 1`"),
        ("--games 32 --tune material.rook", "tune"),
    ] {
        sandbox.refuses(&format!("{SPSA} {flags} --out results/spsa"), &["different", key]);
    }
    let stored = sandbox.read("results/spsa/experiment.toml");
    sandbox.write("less.toml", stored.replacen("\ngames = 24", "\ngames = 8", 1));
    sandbox.refuses("run less.toml", &["less.toml", "must add games"]);
}

#[test]
fn only_the_last_step_is_continued_and_steps_may_then_follow_it() {
    let sandbox = Sandbox::new();
    let write = |games: u32, more: &str| {
        let spsa = "kind = 'spsa'\nplayers = ['rival']\ntune = ['material.knight']\nnodes = 40";
        sandbox.write("a.toml", format!("[[step]]\n{spsa}\ngames = {games}\n{more}"));
    };
    let then = "[[step]]\nkind = 'match'\nplayers = ['spsa', 'rival']\ngames = 2\nnodes = 40";
    for (games, more) in [(8, ""), (16, ""), (24, then), (24, then)] {
        write(games, more);
        sandbox.json("run a.toml --out run");
    }
    assert_eq!(sandbox.json("run run")["steps"][0]["continued_from"][1]["games"], 16);
    assert_eq!(sandbox.json("reproduce run")["exact"], true);
    write(32, then);
    sandbox.refuses("run a.toml --out run", &["`games = 24`"]);
}

#[test]
fn a_run_of_release_1_is_continued() {
    let sandbox = Sandbox::new();
    sandbox.copy_from_release_1("runs/spsa", "old");
    let (games, stored) = (sandbox.games("old"), sandbox.read("old/experiment.toml"));
    let [planned, more] = [1, 2].map(|times| format!("\ngames = {}", times * games.len()));
    sandbox.write("more.toml", stored.replacen(&planned, &more, 1));
    assert_eq!(sandbox.json("run more.toml --out old")["steps"][0]["games"], 2 * games.len());
    assert_eq!(sandbox.games("old")[..games.len()], games);
    assert_eq!(sandbox.json("reproduce old")["identical"], true);
}
