//! What each release stored, which every later version must repeat. `scripts/store-fixtures.sh` adds
//! a release's folder, and nothing may ever change one.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::sandbox::{Sandbox, in_project};

fn folders_in(path: PathBuf) -> Vec<PathBuf> {
    let folders: Vec<_> = path.read_dir().unwrap().map(|it| it.unwrap().path()).collect();
    assert!(!folders.is_empty());
    folders
}

pub(crate) fn finished_runs() -> Vec<String> {
    let releases = folders_in(in_project("tuner/tests/stored")).into_iter();
    releases
        .flat_map(|release| folders_in(release.join("runs")))
        .map(|run| run.display().to_string())
        .collect()
}

fn summary_in(run: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(run.join("summary.json")).unwrap()).unwrap()
}

/// Of each step's games.
fn digests(summary: &Value) -> Vec<Value> {
    summary["steps"].as_array().unwrap().iter().map(|step| step["digest"].clone()).collect()
}

#[test]
fn every_stored_run_repeats_move_for_move() {
    let sandbox = Sandbox::new();
    for run in finished_runs() {
        let found = sandbox.json(&format!("reproduce '{run}'"));
        assert!(found["identical"] == true && found["signature_changed"] == false, "{run}");
        assert!(
            sandbox.json(&format!("report '{run}' --out page.html"))["findings"][0].is_string()
        );
    }
}

#[test]
fn every_stopped_run_goes_on_to_the_games_of_its_own_release() {
    for release in folders_in(in_project("tuner/tests/stored")) {
        let sandbox = Sandbox::new();
        sandbox.copy(&release.join("stopped-steps"), "run");
        let expected = digests(&summary_in(&release.join("runs/resumed")));
        assert_eq!(digests(&sandbox.json("run run")), expected);
        assert_eq!(sandbox.json("reproduce run --sample 2")["identical"], true);
    }
}

#[test]
fn every_stored_set_experiment_and_stopped_run_opens() {
    let sandbox = Sandbox::new();
    for release in folders_in(in_project("tuner/tests/stored")) {
        let stored = |name: &str| std::fs::read_to_string(release.join(name)).unwrap();
        let expected = digests(&summary_in(&release.join("runs/steps")));
        let release = release.display();
        let weights = |set: &Value| set["weights"].clone();
        let before: Value = serde_json::from_str(&stored("set.json")).unwrap();
        for set in ["set.toml", "written-set.toml"] {
            assert_eq!(
                weights(&sandbox.json(&format!("sets '{release}/{set}'"))),
                weights(&before)
            );
        }
        assert_eq!(digests(&sandbox.json(&format!("run '{release}/experiment.toml'"))), expected);
        assert!(sandbox.json(&format!("elo '{release}/stopped'"))["games"].as_u64() > Some(0));
    }
}

#[test]
fn a_file_from_a_newer_version_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.json("selfplay rival --games 2 --nodes 20 --out run");
    sandbox.write("set.toml", "format = 99\nsomething_new = 1\n");
    sandbox.write("weights.toml", "format = 99\n[weights]\n");
    sandbox.write("features.txt", "format 99\n");
    for line in [
        "eval set.toml",
        "run set.toml",
        "export weights.toml --to a.h",
        "fit --features features.txt",
    ] {
        sandbox.refuses(line, &["newer Counterweight"]);
    }
    sandbox.write("run/summary.json", r#"{ "format": 99 }"#);
    sandbox.refuses("report run", &["summary.json has format 99", "newer Counterweight"]);
    sandbox.write("run/experiment.toml", "format = 99\n");
    for line in ["run run", "reproduce run", "selfplay rival --games 2 --nodes 20 --out run"] {
        sandbox.refuses(line, &["format 99"]);
    }
}
