//! A cluster's ways and troubles, with a mock of Slurm's commands.

use std::process::Output;

use crate::sandbox::{Sandbox, printed_by};

const MATCH: &str = "match rogers rival --games 8 --nodes 20";

fn with_mock() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("mock.sh", include_str!("mock_slurm.sh"));
    printed_by(&mut sandbox.shell(
        "mkdir bin alive; for it in sbatch squeue scancel scontrol; do install mock.sh bin/$it; done",
    ));
    sandbox
}

fn on_cluster(settings: &str, flags: &str) -> (Sandbox, Output) {
    let sandbox = with_mock();
    let line = format!("{MATCH} --slurm --tasks 2 --out there {flags}");
    let script = format!("{settings} CLUSTER=$PWD PATH=$PWD/bin:$PATH tuner {line}");
    let output = sandbox.shell(&script).output().unwrap();
    (sandbox, output)
}

/// Checks that the games are those of one machine, and returns the calls of Slurm's commands.
#[track_caller]
fn calls_of_sound_run(settings: &str, flags: &str) -> String {
    let (sandbox, output) = on_cluster(settings, flags);
    assert!(output.status.success(), "{output:?}");
    sandbox.json(&format!("{MATCH} --out here"));
    assert_eq!(sandbox.read("there/summary.json"), sandbox.read("here/summary.json"));
    sandbox.read("calls")
}

#[test]
fn tasks_are_found_in_a_hidden_partition_and_the_queue_is_asked_ever_less_often() {
    let calls = calls_of_sound_run("WAIT=13 SQUEUE_STATES=PENDING", "");
    assert_eq!(calls.matches("sbatch ").count(), 1, "{calls}");
    let (before_the_end, _) = calls.split_once("scancel").unwrap();
    assert!((3..9).contains(&before_the_end.matches("squeue").count()), "{calls}");
}

#[test]
fn every_command_is_told_the_cluster() {
    let calls = calls_of_sound_run("FAULT=other_cluster", "--sbatch=-Mfar");
    assert!(calls.lines().all(|call| call.contains("far")), "{calls}");
    assert_eq!(calls.matches("sbatch ").count(), 1, "{calls}");
}

#[test]
fn a_submission_that_times_out_is_tried_again() {
    assert_eq!(calls_of_sound_run("FAULT=busy", "").matches("sbatch ").count(), 3);
}

#[test]
fn a_task_whose_files_come_late_is_not_submitted_again() {
    assert_eq!(calls_of_sound_run("FAULT=late_files", "").matches("sbatch ").count(), 1);
}

#[test]
fn an_array_over_the_clusters_limit_is_explained() {
    let (_, output) = on_cluster("FAULT=small_arrays", "");
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(message.contains("MaxArraySize") && message.contains("at most 1 --tasks"), "{message}");
}

#[test]
fn a_failed_question_is_asked_again_and_a_failed_cancellation_is_told() {
    let (_, output) = on_cluster("FAULT=standby", "");
    let warnings = String::from_utf8_lossy(&output.stderr);
    let told = ["standby mode", "scancel --name counterweight-"];
    assert!(output.status.success() && told.iter().all(|it| warnings.contains(it)), "{warnings}");
}

#[test]
fn randomised_games_odds_and_grids_come_out_as_on_one_machine() {
    let sandbox = with_mock();
    sandbox.write(
        "study.toml",
        "step = [
            { kind = 'ablate', set = 'rival', together = true, games = 12, nodes = 9 },
            { kind = 'sweep', players = ['pst'], range = ['material.rook=1..900'], games = 6, nodes = 9, verify_games = 0 },
            { kind = 'match', players = ['pst', 'pst'], give = 'pawn', games = 5, nodes = 9, grid = { seed = [7] } },
        ]",
    );
    let line =
        "CLUSTER=$PWD PATH=$PWD/bin:$PATH tuner run study.toml --slurm --tasks 2 --out there";
    printed_by(&mut sandbox.shell(line));
    sandbox.json("run study.toml --out here");
    assert_eq!(sandbox.read("there/summary.json"), sandbox.read("here/summary.json"));
    assert_eq!(sandbox.read("calls").matches("sbatch").count(), 3);
}
