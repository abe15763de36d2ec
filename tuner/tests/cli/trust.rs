//! Run folders that came from someone else.

use crate::sandbox::Sandbox;

const MATCH: &str = "match pst rival --games 4 --nodes 20";

#[test]
#[cfg(unix)]
fn no_link_in_a_run_folder_is_written_through() {
    for link in [".lock", ".summary.json.draft", "parts", "inputs/deep/down"] {
        let sandbox = Sandbox::new();
        sandbox.json(&format!("{MATCH} --out theirs"));
        sandbox.write("mine/diary", "dear");
        sandbox.write(&format!("theirs/{link}"), "");
        let place = sandbox.path(&format!("theirs/{link}"));
        std::fs::remove_file(&place).unwrap();
        std::os::unix::fs::symlink(sandbox.path("mine/diary"), place).unwrap();
        sandbox.refuses("run theirs", &[link, "leads out"]);
        assert_eq!(sandbox.read("mine/diary"), "dear");
    }
}

#[test]
#[cfg(unix)]
fn a_link_in_a_folder_that_holds_no_run_yet_is_avoided() {
    let sandbox = Sandbox::new();
    sandbox.write("diary", "dear");
    std::fs::create_dir_all(sandbox.path("results/match")).unwrap();
    std::os::unix::fs::symlink("../../diary", sandbox.path("results/match/.lock")).unwrap();
    assert_eq!(sandbox.json(MATCH)["folder"], "results/match-2");
    assert_eq!(sandbox.read("diary"), "dear");
}

#[test]
fn an_edited_run_is_refused_by_name() {
    let sandbox = Sandbox::new();
    sandbox.json("ablate rival --group pawn --selfplay-games 0 --games 2 --nodes 9 --out run");
    sandbox.write(
        "run/experiment.toml",
        sandbox.read("run/experiment.toml").replace("set = \"rival\"", ""),
    );
    sandbox.refuses("reproduce run", &["one set"]);
    let empty = r#"{ "format": 1, "signature": 1, "name": "", "kind": "experiment", "steps": [] }"#;
    sandbox.write("run/summary.json", empty);
    sandbox.refuses("report run", &["summary.json", "no steps"]);
}

#[test]
#[cfg(unix)]
fn a_report_replaces_a_link_and_spares_its_target() {
    let sandbox = Sandbox::new();
    sandbox.json(&format!("{MATCH} --out theirs"));
    sandbox.write("diary", "dear");
    std::os::unix::fs::symlink("../diary", sandbox.path("theirs/.report.html.draft")).unwrap();
    sandbox.json("report theirs");
    assert_eq!(sandbox.read("diary"), "dear");
}

#[test]
fn a_shard_cannot_have_a_file_copied_out_of_the_merged_run() {
    let sandbox = Sandbox::new();
    sandbox.write("book.epd", "4k3/p7/8/8/8/8/P7/4K3 w - -\n4k3/1p6/8/8/8/8/P7/4K3 w - -\n");
    sandbox.json(&format!("{MATCH} --book book.epd --out theirs/run"));
    let stored = sandbox.read("theirs/run/experiment.toml");
    let key = stored.split('"').find(|text| text.starts_with("inputs/")).unwrap();
    sandbox.write("theirs/run/experiment.toml", stored.replace(key, "inputs/../../planted"));
    sandbox.write("theirs/planted", sandbox.read("book.epd"));
    sandbox.refuses("merge theirs/run --out mine/whole", &["inputs/../../planted"]);
    assert!(!sandbox.path("mine/planted").exists());
}

#[test]
fn a_step_cannot_be_named_out_of_its_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", "[[step]]\nname = \"../up\"\nkind = \"selfplay\"\n");
    sandbox.refuses("run a.toml", &["a.toml:2", "cannot name a step"]);
}

#[test]
fn programs_are_shown_with_their_options_before_any_starts() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.toml",
        "[[step]]\nkind = \"selfplay\"\nplayers = [\"uci:touch started,option.Log=far\"]\n",
    );
    for line in ["run a.toml", "run a.toml --dry-run"] {
        sandbox.refuses(line, &["touch started,option.Log=far", "--allow-programs"]);
    }
    assert!(!sandbox.path("started").exists());
}
