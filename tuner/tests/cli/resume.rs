//! Stopping, going on, sharding and reproducing: all must give the games of one unbroken run.

use std::time::Duration;

use crate::experiments::{LEARN, with_experiment};
use crate::sandbox::{Sandbox, number, wait_until};

const MATCH: &str = "match rogers rival --nodes 30";

#[test]
fn a_run_that_is_killed_at_many_points_ends_as_an_unbroken_one() {
    let (sandbox, play) = (Sandbox::new(), format!("{MATCH} --games 3000 --threads 3 --out"));
    let started = std::time::Instant::now();
    sandbox.json(&format!("{play} whole"));
    let whole = started.elapsed();
    for percent in [0, 1, 2, 5, 45, 3, 15, 40, 10, 30, 20, 25, 35, 40, 45] {
        let mut run = sandbox.spawn(&format!("{play} broken"));
        std::thread::sleep(whole * percent / 100);
        if percent % 10 == 5 && cfg!(unix) {
            crate::sandbox::interrupt(&run)
        } else {
            run.kill().unwrap()
        }
        run.wait().unwrap();
    }
    sandbox.json(&format!("{play} broken"));
    assert_eq!(sandbox.read("broken/summary.json"), sandbox.read("whole/summary.json"));
}

#[test]
#[cfg(unix)]
fn a_full_disk_and_a_damaged_part_lose_nothing() {
    let (sandbox, play) = (Sandbox::new(), format!("{MATCH} --games 2400 --out"));
    let whole = sandbox.json(&format!("{play} whole"));
    // Room for a part, but not for the whole log.
    let blocks =
        std::fs::metadata(sandbox.path("whole/games.parquet")).unwrap().len() * 2 / 3 / 512;
    let cramped = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {play} broken");
    let mut shell = std::process::Command::new("sh");
    let failed = shell
        .args(["-c", &cramped, env!("CARGO_BIN_EXE_tuner")])
        .current_dir(sandbox.path(""))
        .output()
        .unwrap();
    assert!(
        failed.status.code() == Some(2)
            && String::from_utf8_lossy(&failed.stderr).contains("free some space"),
        "{failed:?}"
    );
    sandbox.write("broken/parts/0000000000.parquet", "PAR1 and no more");
    let (mended, warnings) = sandbox.json_and_warnings(&format!("{play} broken"));
    assert!(
        mended["digest"] == whole["digest"] && warnings.contains("0000000000.parquet"),
        "{warnings}"
    );
}

#[test]
fn more_games_extend_a_run_and_a_folder_has_one_writer() {
    let sandbox = Sandbox::new();
    sandbox.json(&format!("{MATCH} --games 10 --out run"));
    assert_eq!(
        sandbox.json(&format!("{MATCH} --games 30 --out run"))["digest"],
        sandbox.json(&format!("{MATCH} --games 30"))["digest"]
    );
    let mut long = sandbox.spawn(&format!("{MATCH} --games 1M --out run --threads 1"));
    wait_until(|| !sandbox.path("run/summary.json").exists());
    std::thread::sleep(Duration::from_millis(10));
    sandbox.refuses(&format!("{MATCH} --games 1M --out run"), &["another process"]);
    long.kill().unwrap();
    long.wait().unwrap();
}

#[test]
fn a_sequential_test_ends_alike_on_any_threads_and_shards() {
    let (sandbox, test) = (Sandbox::new(), "match gnu1987 rogers --nodes 100 --sprt 0,30");
    let one = sandbox.json(&format!("{test} --threads 1 --out one"));
    assert!(one["verdict"] == "H1" && number(&one["llr"]) > 2.94, "{one}");
    sandbox.json(&format!("{test} --threads 7 --out many"));
    assert_eq!(sandbox.read("one/summary.json"), sandbox.read("many/summary.json"));
    assert!(sandbox.run(&format!("{test} --out one")).0.contains("\nLLR   | "));
    assert_eq!(sandbox.json(&format!("{test} --games 6"))["verdict"], "undecided");
    (1..=2).for_each(|shard| {
        _ = sandbox.json(&format!("{test} --games 400 --shard {shard}/2 --out {shard}"))
    });
    assert_eq!(sandbox.json("merge 1 2 --out merged")["digest"], one["digest"]);
    assert_eq!(sandbox.json("reproduce one")["identical"], true);
}

#[test]
fn shards_merge_into_the_whole_run_and_nothing_else_does() {
    let (sandbox, play) = (Sandbox::new(), "tournament rogers rival pst --games 14 --nodes 50");
    sandbox.json(&format!("{play} --out whole"));
    (1..=3).for_each(|shard| _ = sandbox.json(&format!("{play} --shard {shard}/3 --out {shard}")));
    sandbox.json("merge 3 1 2 --out merged");
    for file in ["summary.json", "experiment.toml"] {
        assert_eq!(sandbox.read(&format!("merged/{file}")), sandbox.read(&format!("whole/{file}")));
    }
    sandbox.json(&format!("{play} --shard 3/3 --seed 2 --out other"));
    sandbox.json(&format!("{play} --shard 2/2 --out half"));
    sandbox.write(
        "old/experiment.toml",
        sandbox.read("3/experiment.toml").replace("signature = ", "signature = 1"),
    );
    sandbox.write("empty/experiment.toml", sandbox.read("3/experiment.toml"));
    for (last, word) in [
        ("", "3/3 is missing"),
        ("2", "overlap"),
        ("half", "overlap"),
        ("other", "different"),
        ("old", "signature"),
        ("empty", "3/3 lacks game 12"),
    ] {
        sandbox.refuses(&format!("merge 1 2 {last} --out bad"), &[word]);
    }
}

#[test]
fn reproduce_names_the_first_difference() {
    let sandbox = with_experiment(LEARN);
    sandbox.json("run study/learn.toml --out run");
    std::fs::remove_dir_all(sandbox.path("study")).unwrap();
    assert_eq!(sandbox.json("reproduce run")["games_checked"], 70);
    assert_eq!(sandbox.json("reproduce run --sample 3")["games_checked"], 6);
    assert_eq!(sandbox.json("reproduce run/fitted")["identical"], true);
    for (file, typed, changed, words) in [
        ("run/experiment.toml", "rook = 450", "rook = 250", "selfplay: game 0 differs at ply"),
        ("run/fitted/weights.toml", "pawn = 100 ", "pawn = 101 ", "weight material.pawn was 101"),
        (
            "run/match/summary.json",
            "\"games\": 10",
            "\"games\": 11",
            "`games` in summary.json was 11",
        ),
    ] {
        let original = sandbox.read(file);
        sandbox.write(file, original.replace(typed, changed));
        let output = sandbox.command("reproduce run").output().unwrap();
        let said = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.code() == Some(1) && said.contains(words), "{said}");
        sandbox.write(file, original);
    }
    sandbox.write(
        "run/experiment.toml",
        sandbox.read("run/experiment.toml").replace("signature = ", "signature = 1"),
    );
    let found = sandbox.differences("run");
    assert!(found["signature_changed"] == true && found["steps"][2]["games"] == 10, "{found}");
}
