//! Many things in the same games: `ablate --together`, `attribute` and `sweep --range`.

use serde_json::Value;

use crate::sandbox::{Sandbox, number, our_engine};
use crate::studies::{named, with_mine};

const SPOILED: &str = "extends = 'textbook'\nmaterial = { knight = 40, rook = 1300 }";

fn is_above(estimate: &Value, elo: f64) -> bool {
    number(&estimate["elo_low"]) > elo
}

#[test]
fn terms_and_switches_are_ablated_in_the_same_games() {
    let sandbox = with_mine();
    let line = "ablate mine.toml --together --each custom --each quiescence --each razoring_margin=9 \
        --group pawn --games 400 --nodes 40";
    let found = sandbox.json(&format!("{line} --threads 1 --out one"));
    let ablations = &found["ablations"];
    assert!(number(&named(ablations, "custom.rim")["elo_high"]) < 0.0, "{found}");
    assert!(is_above(named(ablations, "search.quiescence"), 0.0), "{found}");
    assert_eq!((found["games"].as_u64(), ablations.as_array().unwrap().len()), (Some(400), 5));
    sandbox.json(&format!("{line} --threads 3 --out three"));
    assert_eq!(sandbox.read("one/summary.json"), sandbox.read("three/summary.json"));
    let games = sandbox.run("export one --to -").0;
    assert!(games.contains("[WhiteChanges \"custom.rim\"]"), "{games:.999}");
}

#[test]
fn terms_that_stand_in_for_each_other_are_named() {
    let sandbox = Sandbox::new();
    let twin = "{ squares = 'own.queens | own.rooks', weight = 500 }";
    let set = format!(
        "extends = 'rogers'\nmaterial = {{ queen = 'off', rook = 'off' }}\ncustom = {{ a = {twin}, b = {twin} }}"
    );
    sandbox.write("twins.toml", set);
    let line = "ablate twins.toml --together --each custom --each men.square --games 1000 --nodes 30 --out run";
    assert!(sandbox.run(line).0.contains("custom.a and custom.b stand in for each other"));
    assert_eq!(sandbox.json(line)["interactions"].as_array().unwrap().len(), 1);
}

#[test]
#[cfg(unix)]
fn an_outside_engine_gets_each_pairs_options_without_a_new_start() {
    let sandbox = Sandbox::new();
    sandbox.write("mock.sh", include_str!("mock_engine.sh"));
    let play = "'uci:sh mock.sh none' --games 24 --nodes 1 --book-plies 0 --threads 1 --engine-log";
    sandbox.json(&format!("ablate {play} ablated --together --each Skill=7"));
    let said = sandbox.read("ablated");
    assert!(["Skill value 7", "Skill value 1"].iter().all(|it| said.matches(it).count() > 2));
    assert!(sandbox.read("pids").lines().count() < 6);

    let found = sandbox.json(&format!("sweep {play} swept --range Skill=2..5 --verify-games 0"));
    let said = sandbox.read("swept");
    assert!((2..=5).all(|value| said.contains(&format!("Skill value {value}\n"))));
    assert_eq!(found["optimum"][0]["flat"], true);
    sandbox.refuses(&format!("sweep {play} no --range Skill=0..10"), &["Skill", "0 to 9"]);
    sandbox.refuses(&format!("ablate {play} no --together"), &["no option", "--each"]);
}

#[test]
fn the_elo_between_two_sets_goes_to_the_differences_that_make_it() {
    let sandbox = with_mine();
    let found =
        sandbox.json("attribute textbook mine.toml,option.razoring=0 --games 500 --nodes 40");
    let differences = found["differences"].as_array().unwrap();
    assert_eq!((differences.len(), &differences[0]["name"]), (3, &"custom.rim".into()));
    assert!(is_above(&differences[0], 50.0) && is_above(&found["total"], 0.0), "{found}");
    assert!(differences[1..].iter().all(|it| !is_above(it, 0.0)), "{found}");
    assert_eq!(found["games"], 500);

    let engine = our_engine("uci", "pst");
    let line = format!("attribute '{engine}' '{engine},option.Heuristics=rival,option.Hash=1'");
    let found = sandbox.json(&format!("{line} --games 10 --nodes 20"));
    assert_eq!(found["differences"].as_array().unwrap().len(), 2);
}

#[test]
fn spoiled_values_are_recovered_and_an_idle_one_is_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("spoiled.toml", SPOILED);
    sandbox.write(
        "study.toml",
        "[[step]]\nkind = 'sweep'\nplayers = ['spoiled.toml']\ngames = 3000\nnodes = 30\n\
         range = ['material.knight=0..900', 'material.rook=0..1400', 'move_overhead_ms=0..99']\n\
         verify_games = 200\n[[step]]\nkind = 'match'\nplayers = ['sweep', 'pst']\ngames = 2\nnodes = 9",
    );
    let found = &sandbox.json("run study.toml --out run")["steps"][0];
    let weights = &sandbox.json("sets run/sweep/weights.toml")["weights"];
    for (name, sound) in [("material.knight", 200.0..450.0), ("material.rook", 350.0..750.0)] {
        let best = named(&found["optimum"], name);
        assert!(sound.contains(&number(&best["value"])), "{best}");
        assert!(number(&best["high"]) - number(&best["low"]) < 500.0, "{best}");
        assert_eq!(best["value"], named(weights, name)["value"]);
    }
    let idle = &found["optimum"][2];
    assert_eq!(
        [&idle["value"], &idle["low"], &idle["high"]],
        [&idle["before"], &idle["min"], &idle["max"]]
    );
    assert!(is_above(&found["verify"], 50.0) && found["games"] == 3000, "{}", found["verify"]);
    assert_eq!(sandbox.json("reproduce run --sample 6")["identical"], true);
}

#[test]
fn bad_designs_are_refused_before_any_game() {
    let sandbox = Sandbox::new();
    for (line, words) in [
        ("sweep pst --range material.knight=400..200", ["empty", "lower end first"]),
        ("sweep pst --range material.knight=300..300", ["empty", "material.knight"]),
        ("sweep pst --range material.nite=1..2", ["material.nite", "material.knight"]),
        ("sweep pst --range futility_margin=0..9999", ["9999", "0 to 2000"]),
        ("sweep pst --range futility_margin=0.5..9", ["whole numbers", "decimals"]),
        ("sweep pst --range material=1..2 --range material.rook=1..2", ["two ranges", "rook"]),
        ("ablate pst --together --each plain", ["change nothing", "plain"]),
        ("ablate pst --together --each material.rook=5", ["a value", "sweep"]),
        (
            "ablate pst --together --each razoring_margin=5 --each razoring_margin=6",
            ["two values", "one"],
        ),
        ("attribute pst pst", ["do not differ", "two"]),
        ("attribute pst rival,nodes=5", ["limits", "the same"]),
        ("attribute pst rival --group kong", ["kong", "difference"]),
    ] {
        sandbox.refuses(&format!("{line} --games 20 --nodes 9"), &words);
    }
    sandbox.refuses("ablate pst --together --nodes 9", &["number of games"]);
    sandbox.refuses("ablate gnu1987 --together --nodes 9 --games 5M", &["too many", "at most"]);
    assert!(!sandbox.path("results").exists());
}

#[test]
fn games_that_repeat_do_not_narrow_an_interval() {
    let sandbox = Sandbox::new();
    let line = "ablate gnu1987 --together --each material.bishop --book-plies 0 --nodes 30";
    let [few, many] = [20, 200].map(|games| sandbox.json(&format!("{line} --games {games}")));
    assert_eq!(few["ablations"][0]["elo_low"], many["ablations"][0]["elo_low"]);
    assert!(!is_above(&many["ablations"][0], 0.0), "{many}");
}
