//! What happens to the tuner or its engines from outside changes no game.

use std::process::Child;
use std::time::Duration;

use serde_json::Value;

use crate::engines::{against_sound_mock, with_mock};
use crate::sandbox::{Sandbox, signal, wait_until};

/// A match in which an engine with this `fault` has begun its first search. `before` is the start of
/// the shell's line.
fn searching(before: &str, fault: &str, rest: &str) -> (Sandbox, Child) {
    let sandbox = with_mock();
    let line = against_sound_mock(fault, &format!("--games 2 --engine-log talk --out run {rest}"));
    let run = sandbox.shell(&format!("{before} tuner {line} >output 2>&1")).spawn();
    let talk = || std::fs::read_to_string(sandbox.path("talk")).unwrap_or_default();
    wait_until(|| talk().contains("<- go"));
    (sandbox, run.unwrap())
}

#[track_caller]
fn assert_ends_without_forfeit(sandbox: &Sandbox, mut run: Child) {
    sandbox.write("go-on", "");
    assert!(run.wait().unwrap().success());
    let played: Value = serde_json::from_str(&sandbox.read("run/summary.json")).unwrap();
    assert!(played["games"] == 2 && played["forfeits"] == 0, "{played}");
}

fn wait_until_no_mock_runs(sandbox: &Sandbox) {
    // A container may have nothing that reaps an orphan.
    let is_dead = |pid: &str| {
        std::fs::read_to_string(format!("/proc/{pid}/stat")).map_or(true, |it| it.contains(") Z "))
    };
    wait_until(|| sandbox.read("pids").lines().all(is_dead));
}

#[test]
fn a_hangup_stops_a_run_unless_it_is_ignored() {
    let (sandbox, run) = searching("exec nohup", "waits", "--nodes 9 --timeout 60");
    signal("HUP", run.id());
    std::thread::sleep(Duration::from_millis(200));
    assert_ends_without_forfeit(&sandbox, run);

    // The tests may be under `nohup` themselves.
    let (_sandbox, mut run) = searching("exec env --default-signal=HUP", "waits", "--tc 600/move");
    signal("HUP", run.id());
    assert_eq!(run.wait().unwrap().code(), Some(130));
}

#[test]
fn a_pause_is_charged_to_no_engine() {
    let runs = ["--nodes 9 --timeout 3", "--tc 2/move"].map(|limit| {
        let (sandbox, run) = searching("exec", "waits", limit);
        signal("STOP", run.id());
        (sandbox, run)
    });
    std::thread::sleep(Duration::from_millis(3500));
    for (sandbox, run) in runs {
        signal("CONT", run.id());
        std::thread::sleep(Duration::from_millis(100));
        assert_ends_without_forfeit(&sandbox, run);
    }
}

#[test]
fn no_engine_outlives_a_killed_tuner() {
    let (sandbox, mut run) = searching("exec", "waits", "--tc 600/move");
    run.kill().unwrap();
    run.wait().unwrap();
    wait_until_no_mock_runs(&sandbox);
}

#[test]
fn an_engine_that_is_killed_once_plays_that_game_again() {
    let sandbox = with_mock();
    let (played, warnings) =
        sandbox.json_and_warnings(&against_sound_mock("killed once", "--games 2 --nodes 9"));
    assert!(played["forfeits"] == 0 && warnings.contains("played again"), "{warnings}");
    assert_eq!(sandbox.json(&against_sound_mock("killed", "--games 2 --nodes 9"))["forfeits"], 2);
}

#[test]
fn a_start_that_fails_once_is_tried_again() {
    let sandbox = with_mock();
    // The first start is the check before any game.
    sandbox.write("flaky.sh", "mkdir first || ! mkdir second || exit 126\nexec sh mock.sh\n");
    let (played, warnings) = sandbox.json_and_warnings(
        "match 'uci:sh flaky.sh' 'uci:sh mock.sh' --book book.epd --games 2 --nodes 9 --threads 1",
    );
    assert!(played["forfeits"] == 0 && warnings.contains("played again"), "{warnings}");
}

#[test]
fn no_wrapper_can_keep_a_game_from_ending() {
    for (wrapper, reason) in [
        ("exec timeout 300 sh mock.sh waits once", "no answer"),
        ("timeout 300 sh mock.sh waits once; true", "no answer"),
        ("sleep 300 & exec sh mock.sh exits once", "exited"),
    ] {
        let sandbox = with_mock();
        sandbox.write("wrapper.sh", wrapper);
        let played = sandbox
            .json("selfplay 'uci:sh wrapper.sh' --book book.epd --games 1 --nodes 9 --timeout 1");
        assert_eq!(played["terminations"][format!("forfeit: {reason}")], 1, "{wrapper}");
        wait_until_no_mock_runs(&sandbox);
    }
}
