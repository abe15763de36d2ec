//! Editions, and the rule for fits of another release.

use serde_json::Value;

use crate::sandbox::{Sandbox, in_project, number};

const NEWEST: u64 = counterweight::Edition::NEWEST.number() as u64;
const MATCH: &str = "match rival rogers --nodes 40";
const STEP: &str = "[[step]]\nkind = 'selfplay'\nplayers = ['pst']\ngames = 2\nnodes = 9\n";

#[test]
fn commands_take_the_newest_edition_unless_they_ask_for_an_old_one() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json(&format!("{MATCH} --games 2 --out new"))["edition"], NEWEST);
    assert!(sandbox.read("new/experiment.toml").contains(&format!("\nedition = {NEWEST}\n")));
    assert_eq!(sandbox.json("run textbook --dry-run")["edition"], NEWEST);
    assert_eq!(sandbox.json("run textbook --dry-run --edition 1")["edition"], 1);

    sandbox.copy_from_release_1("runs/tournament", "old");
    let old: Value = serde_json::from_str(&sandbox.read("old/summary.json")).unwrap();
    let again = sandbox.json("tournament rival rogers chessmate --games 4 --nodes 40 --edition 1");
    assert_eq!((&again["digest"], &again["edition"]), (&old["digest"], &1.into()));
    sandbox.refuses(&format!("{MATCH} --games 2 --edition 99"), &["99", "newer"]);
}

#[test]
fn a_file_without_an_edition_has_the_first_and_gets_one_line_about_it() {
    let sandbox = Sandbox::new();
    for (header, flag, edition, hints) in [
        ("", "", 1, 1),
        ("edition = 1", "", 1, 0),
        ("edition = 2", "", 2, 0),
        ("", "--edition 2", 2, 0),
    ] {
        sandbox.write("a.toml", format!("{header}\n{STEP}"));
        let (found, said) = sandbox.json_and_warnings(&format!("run a.toml {flag}"));
        assert_eq!((&found["edition"], said.lines().count()), (&edition.into(), hints), "{said}");
        assert_eq!(said.contains(&format!("`edition = {NEWEST}`")), hints > 0);
    }
    sandbox.write("a.toml", format!("edition = 99\n{STEP}"));
    sandbox.refuses("run a.toml", &["a.toml:1", "newer"]);
    for kind in ["set", "experiment"] {
        sandbox.run(&format!("new {kind}"));
        sandbox.run(&format!("new {kind} old-{kind} --edition 1"));
        assert!(
            sandbox.read(&format!("my-{kind}.toml")).contains(&format!("\nedition = {NEWEST}"))
        );
        assert!(sandbox.read(&format!("old-{kind}.toml")).contains("\nedition = 1"));
    }
}

#[test]
fn every_experiment_that_we_ship_names_its_edition() {
    for file in in_project("configs/experiments").read_dir().unwrap() {
        let path = file.unwrap().path();
        assert!(std::fs::read_to_string(&path).unwrap().contains("\nedition = "), "{path:?}");
    }
}

#[test]
fn a_command_that_goes_on_in_a_folder_takes_its_edition() {
    let sandbox = Sandbox::new();
    let longer = "tournament rival rogers chessmate --games 6 --nodes 40 --anchor rival=1500";
    let expected = sandbox.json(&format!("{longer} --edition 1 --out whole"))["digest"].clone();

    sandbox.copy_from_release_1("runs/tournament", "old");
    sandbox.refuses(&format!("{longer} --out old --edition 2"), &["`edition = 1`"]);
    let extended = sandbox.json(&format!("{longer} --out old"));
    assert_eq!((&extended["edition"], &extended["digest"]), (&1.into(), &expected));
    assert_eq!(sandbox.json("reproduce old")["exact"], true);

    // Without --out, a stopped run goes on, and a finished one is left alone.
    sandbox.copy_from_release_1("runs/tournament", "results/tournament");
    assert_eq!(sandbox.json(&format!("{longer} --dry-run"))["edition"], NEWEST);
    std::fs::remove_file(sandbox.path("results/tournament/summary.json")).unwrap();
    let resumed = sandbox.json(longer);
    assert_eq!((&resumed["edition"], &resumed["digest"]), (&1.into(), &expected));
}

#[test]
fn a_set_of_an_old_edition_plays_as_it_did() {
    let sandbox = Sandbox::new();
    let old = sandbox.json("match modern gnu1987 --games 2 --nodes 300 --edition 1");
    let pinned = sandbox.json("match modern@1 gnu1987@1 --games 2 --nodes 300");
    assert_eq!((&pinned["digest"], &pinned["player_a"]), (&old["digest"], &"modern@1".into()));
    sandbox.refuses("eval modern@99", &["99"]);
}

#[test]
fn a_match_says_when_the_searches_differ() {
    let sandbox = Sandbox::new();
    sandbox.write("hasty.toml", "extends = 'pst'\nsearch.null_move = false\n");
    sandbox.write("thrifty.toml", "extends = 'pst'\nsearch.time_percent = 20\n");
    let notes = |players: &str| {
        sandbox.json(&format!("{players} --games 2 --nodes 9"))["notes"].to_string()
    };
    for players in ["match hasty.toml pst", "tournament pst textbook pst,option.null_move=0"] {
        assert!(notes(players).contains("searches differ (null_move)"), "{players}");
    }
    for players in ["match pst textbook", "match thrifty.toml pst", "selfplay hasty.toml"] {
        assert!(!notes(players).contains("searches"), "{players}");
    }
}

/// Moves the stored knight by this many of its standard errors, in both of a fit's files.
fn nudge_knight(sandbox: &Sandbox, fit: &str, errors: f64) {
    let file = format!("{fit}/summary.json");
    let mut summary: Value = serde_json::from_str(&sandbox.read(&file)).unwrap();
    let mut weights = summary["weights"].as_array_mut().unwrap().iter_mut();
    let knight = weights.find(|it| it["name"] == "material.knight").unwrap();
    let before = number(&knight["value"]);
    let after = (before + errors * number(&knight["stderr"])).round();
    knight["value"] = after.into();
    sandbox.write(&file, summary.to_string());
    let [before, after] = [before, after].map(|value| format!("knight = {value} "));
    assert_ne!(before, after);
    sandbox.edit(&format!("{fit}/weights.toml"), &before, &after);
}

#[test]
fn a_fit_of_another_release_may_differ_by_a_tenth_of_a_standard_error() {
    let sandbox = Sandbox::new();
    for (name, errors) in [("near", 0.06), ("far", 0.14)] {
        sandbox.copy_from_release_1("runs/resumed", name);
        nudge_knight(&sandbox, &format!("{name}/fitted"), errors);
    }
    let near = sandbox.json("reproduce near/fitted");
    assert!(near["identical"] == true && near["exact"] == false, "{near}");
    assert!(near["notes"].to_string().contains("tenth of its standard error"), "{near}");
    assert!(!sandbox.run("reproduce near/fitted").0.contains("Identical"));
    let far = sandbox.differences("far/fitted");
    assert!(far["differences"].to_string().contains("material.knight"), "{far}");

    // Within one release there is no tolerance, with or without checksums.
    sandbox.json("fit rival --data near/selfplay --out ours");
    nudge_knight(&sandbox, "ours", 0.06);
    assert!(
        sandbox.differences("ours")["differences"]
            .to_string()
            .contains("the weight material.knight")
    );
}

#[test]
fn later_steps_go_on_from_the_weights_that_another_release_stored() {
    let sandbox = Sandbox::new();
    sandbox.copy_from_release_1("stopped-steps", "run");
    std::fs::remove_dir_all(sandbox.path("run/match")).unwrap();
    sandbox.edit("run/experiment.toml", "games = 24", "games = 2");
    nudge_knight(&sandbox, "run/fitted", 0.06);
    let weights = |file: &str| sandbox.json(&format!("sets {file}"))["weights"].clone();
    let stored = weights("run/fitted/weights.toml");
    sandbox.json("run run");
    assert_eq!(weights("run/fitted/weights.toml"), stored);
    let found = sandbox.json("reproduce run");
    assert!(found["identical"] == true && found["games_checked"] == 62, "{found}");
}
