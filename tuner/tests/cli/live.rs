//! Seeing a run while it goes, and after it has been stopped.

use crate::sandbox::{Sandbox, interrupt, wait_until};

/// It would take hours to tell these two apart.
const ENDLESS: &str = "match pst pst,name=twin,nodes=501 --nodes 500 --sprt -0.1,0.1 --games 1M --threads 1 --out results/test";

#[test]
fn a_running_test_shows_itself_everywhere() {
    let sandbox = Sandbox::new();
    let mut child = sandbox.spawn(&format!("{ENDLESS} --pgn live.pgn --note 'a <b> idea'"));
    let page =
        || std::fs::read_to_string(sandbox.path("results/test/report.html")).unwrap_or_default();
    wait_until(|| page().contains("The sequential test"));
    let first = page();
    assert!(first.contains("http-equiv=\"refresh\"") && first.contains("a &lt;b&gt; idea"));
    let listed = &sandbox.json("runs")["runs"][0];
    assert!(
        listed["state"] == "running" && listed["finding"].to_string().contains("LLR"),
        "{listed}"
    );
    assert!(sandbox.run("report results/test --out now.html").0.starts_with("Running"));
    assert!(sandbox.read("live.pgn").contains("[White \"twin\"]"));
    wait_until(|| page() != first);
    wait_until(|| sandbox.read("stderr").contains("LLR "));
    assert!(sandbox.read("stderr").contains(" Elo "));

    interrupt(&child);
    child.wait().unwrap();
    assert!(page().contains("Stopped") && !page().contains("http-equiv=\"refresh\""));
    let listed = &sandbox.json("runs")["runs"][0];
    assert!(listed["state"] == "stopped" && listed["seconds"].as_f64() > Some(19.0), "{listed}");
    assert_eq!(sandbox.games("live.pgn"), sandbox.games("results/test"));
}

#[test]
fn a_stopped_run_of_several_steps_reports_what_it_has() {
    let sandbox = Sandbox::new();
    sandbox.copy_from_release_1("stopped-steps", "results/old");
    let (printed, _) = sandbox.run("report results/old");
    assert!(printed.starts_with("Stopped. It has come to match. After "), "{printed}");
    assert!(sandbox.read("results/old/report.html").contains("2 of 3 steps finished"));
    sandbox.run("match pst rogers --games 4 --nodes 9 --out results/new");
    let both = sandbox.json("report results/old results/new");
    assert_eq!(both["findings"].as_array().unwrap().len(), 2, "{both}");
    sandbox.run("run results/old");
    assert!(!sandbox.read("results/old/report.html").contains("Stopped"));
}
