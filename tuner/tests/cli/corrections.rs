//! A corrected figure is corrected in release 1's runs too.

use crate::claims::said;
use crate::sandbox::{Sandbox, in_project, number};

#[test]
fn reproduce_names_each_correction_and_passes() {
    let sandbox = Sandbox::new();
    for (run, correction) in
        [("match", "short matches"), ("ablate", "short matches"), ("fit", "errors of fits")]
    {
        sandbox.copy_from_release_1(&format!("runs/{run}"), run);
        let found = sandbox.json(&format!("reproduce {run}"));
        assert!(found["identical"] == true && found["exact"] == false, "{found}");
        assert!(found["corrections"].to_string().contains(correction), "{found}");
        assert!(said(&sandbox, &format!("reproduce {run}")).contains(correction));

        sandbox.json(&format!("run {run}"));
        let found = sandbox.json(&format!("reproduce {run}"));
        assert!(found["identical"] == true && found["corrections"][0].is_null(), "{found}");
        // A fit keeps its weights, and so stays one of another release.
        assert!(found["exact"] == true || run != "match", "{found}");
    }
}

#[test]
fn an_old_fit_keeps_its_weights_and_loses_its_narrow_intervals() {
    let sandbox = Sandbox::new();
    sandbox.copy_from_release_1("runs/resumed", "old");
    let stored =
        |file: &str| -> serde_json::Value { serde_json::from_str(&sandbox.read(file)).unwrap() };
    let before = stored("old/fitted/summary.json");
    assert_eq!(before["label"], "td");
    let finding = sandbox.json("runs old/fitted")["runs"][0]["finding"].to_string();
    assert!(finding.contains("weights") && !finding.contains('±'), "{finding}");
    sandbox.json("report old --out page.html");
    assert!(sandbox.read("page.html").contains("may be far too narrow"));

    sandbox.json("run old");
    let after = stored("old/fitted/summary.json");
    let [before, after] = [&before, &after].map(|fit| &fit["weights"][1]);
    assert!(
        before["value"] == after["value"] && number(&after["stderr"]) > number(&before["stderr"])
    );
}

#[test]
fn a_new_run_has_no_excuse_for_an_edited_interval() {
    let sandbox = Sandbox::new();
    sandbox.json("match rogers rival --games 20 --nodes 40 --out run");
    std::fs::remove_file(sandbox.path("run/checksums.txt")).unwrap();
    sandbox.edit("run/summary.json", "\"elo_high\": ", "\"elo_high\": 1");
    assert!(sandbox.differences("run")["differences"].to_string().contains("elo_high"));
}

#[test]
fn an_import_that_release_1_misread_still_opens_and_can_be_read_again() {
    let sandbox = Sandbox::new();
    sandbox.copy(&in_project("tuner/tests/misread/import"), "old");
    assert_eq!(sandbox.json("runs old")["runs"][0]["state"], "finished");
    sandbox.json("report old --out page.html");
    assert!(sandbox.differences("old")["notes"].to_string().contains("reading files"));

    sandbox.json("run old");
    let game = &sandbox.games("old")[0];
    assert!(game.scores == [Some(20), Some(15)] && game.termination == "forfeit: time", "{game:?}");
    assert_eq!(sandbox.json("reproduce old")["exact"], true);
}
