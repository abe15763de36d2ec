//! A log knows its experiment, and a folder has one run.

use crate::sandbox::{Sandbox, files_under};

const MATCH: &str = "match rival rogers --games 8 --nodes 40";

fn contents(sandbox: &Sandbox, run: &str) -> Vec<Vec<u8>> {
    let files = files_under(&sandbox.path(run)).into_iter().filter(|file| !file.ends_with(".lock"));
    files.map(|file| std::fs::read(sandbox.path(&format!("{run}/{file}"))).unwrap()).collect()
}

#[test]
fn old_games_are_never_relabelled() {
    for (old, new) in [
        ("nodes = 40", "nodes = 41"),
        ("seed = 1", "seed = 2"),
        ("knight = ", "knight = 1"),
        ("\"rogers\",", "\"rogers,name=other\","),
        ("games = 4", "games = 2"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.json("tournament rival rogers chessmate --games 4 --nodes 40 --out ours");
        sandbox.copy_from_release_1("runs/tournament", "unstamped");
        for run in ["ours", "unstamped"] {
            sandbox.edit(&format!("{run}/experiment.toml"), old, new);
            let before = contents(&sandbox, run);
            sandbox.refuses(&format!("run {run}"), &["experiment"]);
            assert!(contents(&sandbox, run) == before, "{run}: {new}");
        }
    }
}

#[test]
fn a_finished_result_is_not_replaced_by_that_of_edited_settings() {
    let sandbox = Sandbox::new();
    sandbox.json("selfplay rival --games 20 --nodes 40 --out games");
    for (run, line, old, new) in [
        (
            "fit",
            "fit rival --data games --verify --verify-games 2",
            "holdout = 0.1",
            "holdout = 0.5",
        ),
        (
            "sweep",
            "sweep rival material.rook --values 100,300,500 --games 2 --nodes 40",
            ", 500.0]",
            "]",
        ),
    ] {
        sandbox.json(&format!("{line} --out {run}"));
        let file = format!("{run}/experiment.toml");
        sandbox.edit(&file, "seed", "# A comment changes nothing.\nseed");
        sandbox.json(&format!("run {run}"));
        sandbox.edit(&file, old, new);
        let before = contents(&sandbox, run);
        sandbox.refuses(&format!("run {run}"), &["experiment.toml has changed", "--out"]);
        assert!(contents(&sandbox, run) == before, "{run}");
        sandbox.json(&format!("run {file} --out changed-{run}"));
    }
}

#[test]
fn more_games_may_be_asked_for_in_the_folders_own_file() {
    let sandbox = Sandbox::new();
    sandbox.json(&format!("{MATCH} --out run"));
    sandbox.edit("run/experiment.toml", "games = 8", "games = 12");
    assert_eq!(sandbox.json("run run")["steps"][0]["games"], 12);
    assert_eq!(sandbox.json("reproduce run")["exact"], true);
}

#[test]
fn a_refused_step_costs_the_run_nothing() {
    let sandbox = Sandbox::new();
    let step = |nodes| {
        format!("[[step]]\nkind = 'selfplay'\nplayers = ['pst']\ngames = 2\nnodes = {nodes}\n")
    };
    sandbox.write("a.toml", step(20) + &step(30));
    sandbox.json("run a.toml --out run");
    sandbox.edit("run/experiment.toml", "nodes = 30", "nodes = 31");
    let before = contents(&sandbox, "run");
    sandbox.refuses("run run", &["selfplay-2", "`nodes = 30`"]);
    assert!(contents(&sandbox, "run") == before);
}

/// Leaves the games of a run as a part, and returns that file.
#[cfg(unix)]
fn stopped(sandbox: &Sandbox, line: &str, run: &str) -> String {
    let mut child = sandbox.spawn(&format!("{line} --games 1M --threads 1 --out {run}"));
    let parts = sandbox.path(&format!("{run}/parts"));
    let first = || files_under(&parts).into_iter().find(|name| name.ends_with(".parquet"));
    crate::sandbox::wait_until(|| parts.exists() && first().is_some());
    crate::sandbox::interrupt(&child);
    child.wait().unwrap();
    format!("parts/{}", first().unwrap())
}

#[test]
#[cfg(unix)]
fn the_games_of_another_run_are_never_mixed_in() {
    let sandbox = Sandbox::new();
    let part = stopped(&sandbox, "match rival rogers --nodes 41", "other");
    sandbox.copy_from_release_1("stopped", "older");
    let unstamped = files_under(&sandbox.path("older")).pop().unwrap();
    for (from, file) in [("other", &part), ("older", &unstamped)] {
        let run = format!("from-{from}");
        sandbox.json(&format!("{MATCH} --out {run}"));
        sandbox.write(
            &format!("{run}/{file}"),
            std::fs::read(sandbox.path(&format!("{from}/{file}"))).unwrap(),
        );
        sandbox.refuses(
            &format!("match rival rogers --games 9999 --nodes 40 --out {run}"),
            &[file, "different experiment"],
        );
        sandbox.differences(&run);
    }
    sandbox.refuses("elo from-other", &[&part, "different experiments"]);

    (1..=2).for_each(|shard| _ = sandbox.json(&format!("{MATCH} --shard {shard}/2 --out {shard}")));
    sandbox.json(&format!("{MATCH} --shard 2/2 --seed 2 --out stranger"));
    std::fs::copy(sandbox.path("stranger/games.parquet"), sandbox.path("2/games.parquet")).unwrap();
    sandbox.refuses("merge 1 2 --out whole", &["games.parquet", "changed"]);
    std::fs::remove_file(sandbox.path("2/checksums.txt")).unwrap();
    sandbox.refuses("merge 1 2 --out whole", &["games.parquet", "different experiment"]);
}

#[test]
fn matches_that_start_at_once_get_a_folder_each() {
    let sandbox = Sandbox::new();
    let line = "match rival rogers --games 1M --nodes 5000 --threads 1";
    let mut runs: Vec<_> = (0..4).map(|_| sandbox.spawn(line)).collect();
    let folders = ["match", "match-2", "match-3", "match-4"];
    crate::sandbox::wait_until(|| {
        folders.iter().all(|it| sandbox.path(&format!("results/{it}/experiment.toml")).exists())
    });
    for run in &mut runs {
        assert!(run.try_wait().unwrap().is_none());
        run.kill().unwrap();
        run.wait().unwrap();
    }
}

#[test]
fn no_other_command_writes_a_runs_files() {
    let sandbox = Sandbox::new();
    sandbox.json(&format!("{MATCH} --out mine"));
    sandbox.json("spsa rival --tune material.rook --games 4 --nodes 20 --out other");
    let before = contents(&sandbox, "other");
    for line in [
        "export mine --to other/games.parquet",
        "export mine --to mine/../other/verify/games.parquet",
        "export mine --to other/parts/0000000000.parquet",
        "export mine --to other/path.csv",
        "export mine --to other/checksums.txt",
        "export rival --to other/summary.json",
        "report mine --out other/report.html",
        "match pst pst --games 2 --nodes 9 --engine-log other/parameters.txt",
    ] {
        sandbox.refuses(line, &["belongs to a run"]);
    }
    assert!(contents(&sandbox, "other") == before);
    (0..2).for_each(|_| _ = sandbox.json("export mine --to other/copy.parquet"));
    sandbox.json("report mine --out mine/../mine/report.html");
    assert_eq!(sandbox.json("reproduce mine")["exact"], true);
}

#[test]
fn one_name_for_two_players_is_not_pooled_in_silence() {
    let sandbox = Sandbox::new();
    for (run, player) in
        [("a", "pst"), ("same", "pst"), ("limit", "pst,nodes=30"), ("set", "textbook")]
    {
        sandbox.json(&format!(
            "match {player},name=dev rival --games 2 --nodes 20 --seed {} --out {run}",
            run.len()
        ));
    }
    assert_eq!(sandbox.run("elo a same").1, "");
    for (other, words) in [("limit", "another limit"), ("set/games.parquet", "another set")] {
        let (rated, warnings) = sandbox.json_and_warnings(&format!("elo a {other}"));
        let notes = rated["notes"].to_string();
        assert!(
            warnings.contains("`dev`") && notes.contains(words) && !notes.contains("rival"),
            "{notes}"
        );
    }
}
