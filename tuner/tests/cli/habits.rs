//! What people expect of any command.

use crate::experiments::{LEARN, with_experiment};
use crate::sandbox::{Sandbox, in_project, number, printed_by};

#[test]
fn new_files_work_as_they_are_and_replace_nothing() {
    let sandbox = Sandbox::new();
    sandbox.run("new set 'my sets/bold'");
    assert!(sandbox.run("terms 'my sets/bold.toml'").0.contains("custom.guarded_knight"));
    let schema = sandbox.read("my sets/.schemas/set.json");
    assert!(schema.contains("passed_free") && schema.contains("futility_margin"));
    sandbox.refuses("new experiment 'my sets/bold.toml'", &["exists already"]);
    sandbox.run("new experiment");
    assert_eq!(sandbox.json("run my-experiment.toml --dry-run")["games"], 8000);
}

#[test]
fn a_dry_run_checks_and_counts_but_writes_nothing() {
    let sandbox = with_experiment(LEARN);
    let forecast = sandbox.json("run study/learn.toml --dry-run");
    assert!(
        forecast["games"] == 70 && number(&forecast["steps"][1]["seconds"]) > 0.0,
        "{forecast}"
    );
    let clocked = sandbox.json("match pst rival --games 1k --tc 2/move --threads 1 --dry-run");
    assert!((1e5..1e6).contains(&number(&clocked["seconds"])), "{clocked}");
    let rounds = "improve rival --rounds 3 --games 100 --test-games 50 --verify-games 20 --tc 1+0";
    assert_eq!(sandbox.json(&format!("{rounds} --dry-run"))["games"], 620);
    sandbox.refuses("match pst rival --games 10 --dry-run", &["nothing limits"]);
    assert!(!sandbox.path("results").exists());
}

#[test]
fn every_experiment_that_we_ship_is_sound() {
    let sandbox = Sandbox::new();
    for file in in_project("configs/experiments").read_dir().unwrap() {
        let path = file.unwrap().path();
        // A folder that is in the way is only noticed once all else has been checked.
        sandbox.write("taken/summary.json", "");
        sandbox.refuses(&format!("run '{}' --out taken", path.display()), &["in the way"]);
    }
}

#[test]
fn runs_are_listed_with_their_states() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run("runs").0.contains("no run"));
    for name in ["a", "b", "c"] {
        sandbox.json(&format!("match gnu1987 pst --games 10 --nodes 50 --out results/{name}"));
    }
    std::fs::remove_file(sandbox.path("results/b/summary.json")).unwrap();
    sandbox.write("results/c/summary.json", "{");
    sandbox.write("results/notes/to do.txt", "");
    let runs = sandbox.json("runs")["runs"].as_array().unwrap().clone();
    assert_eq!(
        runs.iter().map(|run| &run["state"]).collect::<Vec<_>>(),
        ["unreadable", "stopped", "finished"]
    );
    assert!(runs[1..].iter().all(|run| run["finding"].as_str().unwrap().contains("10 games")));
}

#[test]
fn counts_may_be_abbreviated_in_files_too() {
    let sandbox = with_experiment(&LEARN.replace("games = 60", "games = \"0.06k\""));
    assert_eq!(sandbox.json("run study/learn.toml --seed 1M")["steps"][0]["games"], 60);
    let sandbox = with_experiment(&LEARN.replace("games = 60", "games = 10k"));
    sandbox.refuses("run study/learn.toml", &["learn.toml:5", "as \"10k\""]);
}

#[test]
fn tables_fit_a_narrow_terminal() {
    let sandbox = Sandbox::new();
    for line in
        ["sets", "diff rogers rival --top 0", "tournament pst rival rogers --games 4 --nodes 20"]
    {
        let text = printed_by(sandbox.command(line).env("COLUMNS", "40"));
        let rows = text.lines().filter(|line| line.starts_with("  "));
        assert!(rows.map(|row| row.chars().count()).max().is_some_and(|it| it <= 40), "{text}");
    }
}

#[test]
#[cfg(unix)]
fn a_closed_pipe_is_no_error_and_loses_no_work() {
    let sandbox = Sandbox::new();
    for line in ["terms", "completions bash", "selfplay pst --games 4 --nodes 20 --out run"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command(line).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{line}: {output:?}");
    }
    assert!(sandbox.path("run/report.html").exists());
}

#[test]
#[ignore = "needs script, of util-linux"]
fn a_terminal_gets_colour_unless_it_asks_for_none() {
    let sandbox = Sandbox::new();
    let shown = |setting: &str| {
        printed_by(&mut sandbox.shell(&format!(
            "script -qec 'env -u NO_COLOR TERM=xterm {setting} tuner eval pst' log"
        )))
    };
    assert!(shown("").contains('\x1b') && !shown("NO_COLOR=1").contains('\x1b'));
}

#[test]
#[ignore = "needs Python's jsonschema"]
fn the_schemas_take_our_files_and_refuse_misspellings() {
    let sandbox = Sandbox::new();
    for kind in ["set", "experiment"] {
        sandbox.run(&format!("new {kind}"));
    }
    sandbox.python("check_schemas.py", &[in_project("").to_str().unwrap()]);
}
