//! What each release stored, which every later version must open. `scripts/store-fixtures.sh` adds
//! a release's folder, and nothing may ever change one.

use std::path::PathBuf;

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

#[test]
fn every_stored_run_gives_its_figures_again() {
    let sandbox = Sandbox::new();
    for run in finished_runs() {
        let output = sandbox.command(&format!("reproduce '{run}' --json")).output().unwrap();
        let found: Value =
            serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{run}: {output:?}"));
        // Another search plays other moves, but the stored games must still give the stored figures.
        let is_of_play = |difference: &Value| {
            found["signature_changed"] == true && difference.as_str().unwrap().contains(": game ")
        };
        assert!(
            found["differences"].as_array().unwrap().iter().all(is_of_play),
            "{run}: {}",
            found["differences"]
        );
        assert!(
            sandbox.json(&format!("report '{run}' --out page.html"))["findings"][0].is_string()
        );
    }
}

#[test]
fn every_stored_set_experiment_and_stopped_run_opens() {
    let sandbox = Sandbox::new();
    for release in folders_in(in_project("tuner/tests/stored")) {
        let stored = |name: &str| std::fs::read_to_string(release.join(name)).unwrap();
        let release = release.display();
        let weights = |set: &Value| set["weights"].clone();
        let before: Value = serde_json::from_str(&stored("set.json")).unwrap();
        for set in ["set.toml", "written-set.toml"] {
            assert_eq!(
                weights(&sandbox.json(&format!("sets '{release}/{set}'"))),
                weights(&before)
            );
        }
        assert_eq!(
            sandbox.json(&format!("run '{release}/experiment.toml'"))["steps"]
                .as_array()
                .unwrap()
                .len(),
            3
        );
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
