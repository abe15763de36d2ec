//! `improve` and `spsa`.

use std::time::{Duration, Instant};

use serde_json::Value;

use crate::sandbox::{Sandbox, number};

const IMPROVE: &str =
    "improve poor.toml --games 400 --nodes 60 --sprt 0,60 --test-games 400 --verify-games 200";

/// Material and a little sense of the centre, with knights far too cheap.
fn with_poor_set() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("poor.toml", "extends = 'textbook@1'\nmaterial.knight = 60\n");
    sandbox
}

fn weight(sandbox: &Sandbox, set: &str, name: &str) -> f64 {
    let line = sandbox.read(set).lines().find(|line| line.starts_with(name)).unwrap().to_owned();
    line.split_whitespace().nth(2).unwrap().parse().unwrap()
}

/// Kills `line` at several points, finishes it, and compares with the unbroken run in `whole`.
fn assert_resumes(sandbox: &Sandbox, line: &str, took: Duration) {
    for percent in [3, 20, 10, 35, 25] {
        let mut run = sandbox.spawn(&format!("{line} --threads 3 --out broken"));
        std::thread::sleep(took * percent / 100);
        run.kill().unwrap();
        run.wait().unwrap();
    }
    sandbox.json(&format!("{line} --out broken"));
    for file in ["summary.json", "weights.toml"] {
        assert_eq!(sandbox.read(&format!("broken/{file}")), sandbox.read(&format!("whole/{file}")));
    }
}

#[test]
fn improve_gains_keeps_its_unit_resumes_and_reproduces() {
    let (sandbox, started) = (with_poor_set(), Instant::now());
    let line = format!("{IMPROVE} --label result --rounds 2");
    let found = sandbox.json(&format!("{line} --out whole"));
    let took = started.elapsed();
    assert_eq!(found["rounds"][0]["kept"], true, "{found}");
    assert!(number(&found["verify"]["elo_low"]) > 0.0, "{found}");
    assert_eq!(weight(&sandbox, "whole/weights.toml", "pawn ="), 100.0);
    assert!(weight(&sandbox, "whole/weights.toml", "knight =") > 130.0);

    assert_resumes(&sandbox, &line, took);
    assert_eq!(sandbox.json("reproduce whole")["identical"], true);
    assert_eq!(sandbox.json("reproduce whole --sample 2")["identical"], true);
    let longer = sandbox.json(&format!("{IMPROVE} --label result --rounds 3 --out whole"));
    assert_eq!(longer["rounds"].as_array().unwrap()[..2], found["rounds"].as_array().unwrap()[..]);
}

#[test]
fn a_challenger_that_does_not_pass_is_dropped() {
    let sandbox = with_poor_set();
    let found = sandbox.json("improve poor.toml --rounds 1 --games 40 --nodes 30 --sprt 1500,1900 --test-games 40 --out run");
    assert_eq!((&found["rounds"][0]["kept"], &found["verify"]), (&false.into(), &Value::Null));
    assert_eq!(weight(&sandbox, "run/weights.toml", "knight ="), 60.0);
}

#[test]
fn the_review_takes_back_a_harmful_change_that_passed_with_a_good_one() {
    let sandbox = Sandbox::new();
    let set = "extends = 'rogers'\nmaterial = { rook = 0, queen = 0 }\npawn.isolated = 0\n";
    sandbox.write("poor.toml", set);
    // The bounds force two good changes and a harmful one on the fit.
    let line = "improve poor.toml --rounds 1 --games 400 --nodes 100 --sprt 0,60 --verify-games 0 \
        --only material.rook --bound material.rook=400..600 \
        --only material.queen --bound material.queen=800..1000 \
        --only pawn.isolated --bound pawn.isolated=120..130";
    let found = sandbox.json(&format!("{line} --out reviewed"));
    assert_eq!(found["review"]["suspects"], serde_json::json!(["pawn.isolated"]), "{found}");
    assert_eq!(found["review"]["test"]["kept"], true, "{found}");
    assert_eq!(weight(&sandbox, "reviewed/weights.toml", "isolated ="), 0.0);
    assert!(weight(&sandbox, "reviewed/weights.toml", "queen =") >= 800.0);

    let found = sandbox.json(&format!("{line} --review-games 0 --out unreviewed"));
    assert_eq!(found["review"], Value::Null);
    assert!(weight(&sandbox, "unreviewed/weights.toml", "isolated =") >= 120.0);
    sandbox.refuses(&format!("{line} --review-games 2"), &["`review_games` cannot be 2"]);
}

#[test]
fn spsa_recovers_a_spoiled_weight_resumes_and_reproduces() {
    let (sandbox, started) = (with_poor_set(), Instant::now());
    let line = "spsa poor.toml --tune material.knight --games 1000 --nodes 60 --verify-games 200";
    let found = sandbox.json(&format!("{line} --out whole"));
    let took = started.elapsed();
    let knight = number(&found["parameters"][0]["value"]);
    assert!(
        (170.0..400.0).contains(&knight) && number(&found["verify"]["elo_low"]) > 0.0,
        "{found}"
    );
    assert_eq!(weight(&sandbox, "whole/weights.toml", "knight ="), knight);
    let path = sandbox.read("whole/path.csv");
    assert!(path.starts_with("games,material.knight\n0,60\n16,"), "{path}");
    assert!(path.ends_with(&format!("\n1000,{knight}\n")), "{path}");

    assert_resumes(&sandbox, line, took);
    assert_eq!(sandbox.read("broken/path.csv"), path);
    assert_eq!(sandbox.json("reproduce whole --sample 40")["identical"], true);
}

#[test]
fn a_name_with_a_star_multiplies_its_weights() {
    let sandbox = Sandbox::new();
    sandbox.write("poor.toml", "extends = 'textbook'\n[material]\nknight = 60\nbishop = 80\n");
    let line = "spsa poor.toml --tune 'material.*i[gs]*, float, 1, 0, 9, 0.7, 0.02' --games 600 --nodes 60";
    let found = sandbox.json(&format!("{line} --verify-games 200 --out run"));
    let factor = number(&found["parameters"][0]["value"]);
    assert!(factor > 2.0 && number(&found["verify"]["elo_low"]) > 0.0, "{found}");
    for (name, start) in [("knight =", 60.0), ("bishop =", 80.0)] {
        assert!((weight(&sandbox, "run/weights.toml", name) - factor * start).abs() < 0.1);
    }
    assert_eq!(sandbox.json("reproduce run --sample 20")["identical"], true);
    sandbox.refuses(&format!("{line} --tune material.knight"), &["material.knight", "twice"]);
}

#[test]
fn both_are_steps_whose_sets_later_steps_can_use() {
    let sandbox = with_poor_set();
    sandbox.write(
        "lines.txt",
        "\u{feff}# From OpenBench\r\nfutility_margin, int, 70, 10, 200, 10, 0.002\r\n",
    );
    let steps = "
        [[step]]
        kind = 'spsa'
        players = ['poor.toml']
        parameters = 'lines.txt'
        games = 20
        nodes = 30
        [[step]]
        kind = 'improve'
        set = 'spsa'
        data = ['spsa']
        rounds = 1
        games = 30
        nodes = 30
        test_games = 4
        [[step]]
        kind = 'match'
        players = ['improve', 'spsa']
        games = 2
        nodes = 30";
    sandbox.write("steps.toml", steps);
    sandbox.json("run steps.toml --out run");
    assert_eq!(sandbox.json("reproduce run")["identical"], true);
    sandbox.write("steps.toml", steps.replace("test_games", "test_gmes"));
    sandbox.refuses("run steps.toml", &["steps.toml:15", "`test_games`?"]);
}

#[test]
fn bad_parameters_are_refused_before_any_game() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "lines.txt",
        "futility_margin, int, 70, 10, 200, 10, 0.002\nfutility_base, int, 5, 10, 20, 1, 0.1\n",
    );
    for (flags, words) in [
        ("--parameters lines.txt", ["lines.txt:2", "outside its range"]),
        ("--tune material.nite", ["material.nite", "material.knight"]),
        ("--tune 'futility_margin, int, 70, 0, 9999, 10, 0.002'", ["futility_margin", "0 to 2000"]),
        ("--tune 'futility_margin, float, 70, 0, 99, 10, 0.002'", ["whole numbers", "`int`"]),
        ("--tune material --tune 'material.rook, int, 5, 0, 9, 1, 1'", ["material.rook", "twice"]),
        ("--tune material --pairs 0", ["0 pairs", "use 1"]),
    ] {
        sandbox.refuses(&format!("spsa gnu1987 --games 16 --nodes 10 {flags}"), &words);
    }
    sandbox.refuses("improve gnu1987 --rounds 0", &["`rounds` cannot be 0"]);
    sandbox.refuses("improve gnu1987 --only materail", &["materail"]);
    assert!(!sandbox.path("results").exists());
}

#[test]
#[cfg(unix)]
fn spsa_sets_the_options_of_an_outside_engine() {
    let sandbox = Sandbox::new();
    sandbox.write("mock.sh", include_str!("mock_engine.sh"));
    let line =
        "spsa 'uci:sh mock.sh none' --book-plies 0 --depth 1 --games 8 --pairs 2 --verify-games 2";
    sandbox.refuses(&format!("{line} --tune 'Skill, int, 5, 0, 99, 2, 0.1'"), &["Skill", "0 to 9"]);
    sandbox.refuses(&format!("{line} --tune Skill"), &["start, range and steps"]);
    let found = sandbox
        .json(&format!("{line} --tune 'Skill, int, 5, 0, 9, 2, 0.1' --engine-log said --out run"));
    assert_eq!((&found["iterations"], &found["verify"]["games"]), (&2.into(), &2.into()));
    let said = sandbox.read("said");
    assert!(
        ["3", "7"].iter().all(|value| said.contains(&format!("name Skill value {value}"))),
        "{said}"
    );
    assert_eq!(sandbox.read("run/parameters.txt"), "Skill, int, 5, 0, 9, 2, 0.1\n");
}

#[test]
fn rounds_that_share_a_book_are_warned_of() {
    let (sandbox, line) = (Sandbox::new(), "improve rogers --book theory --games 20 --dry-run");
    assert!(sandbox.run(line).1.contains("share the book's openings"));
    assert!(!sandbox.run(&format!("{line} --random-plies 2")).1.contains("share the book's"));
}
