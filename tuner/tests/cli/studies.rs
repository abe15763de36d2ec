//! Custom terms, `ablate` and `sweep`.

use serde_json::Value;

use crate::sandbox::{Sandbox, number};

/// A term that is no use, and one that drives knights to the rim.
const MINE: &str = r#"
extends = "textbook"
[define]
safe = "~enemy.pawn_attacks"
[custom.guarded_knight]
squares = "own.knights & own.pawn_attacks & safe"
weight = 17
[custom.rim]
squares = "own.pieces & edge"
weight = 150
"#;

pub(crate) fn with_mine() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", MINE);
    sandbox
}

pub(crate) fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()
}

#[test]
fn a_custom_term_shows_its_squares() {
    let (sandbox, line) = (with_mine(), "eval mine.toml --fen '4k3/8/2p5/3n4/8/5N2/6P1/4K3 w - -'");
    let found = &sandbox.json(line)["positions"][0];
    assert_eq!(found["white"]["custom.guarded_knight"], 17.0);
    assert_eq!(found["squares"]["custom.guarded_knight"]["black"][0], "d5");
    let shown = sandbox.run(line).0;
    assert!(shown.contains("[N]") && shown.contains("[n]"), "{shown}");
    assert!(sandbox.run("diff mine.toml textbook").0.contains("custom.rim.squares"));
}

#[test]
fn a_custom_term_plays_fits_ablates_and_travels() {
    let sandbox = with_mine();
    let line = "ablate mine.toml --each custom --each material.queen --group pawn --selfplay-games 150 --games 100 --nodes 60 --out run";
    let found = sandbox.json(line);
    let [rim, queen] =
        ["custom.rim", "material.queen"].map(|name| named(&found["ablations"], name));
    assert!(number(&rim["elo_high"]) < 0.0 && number(&queen["elo_low"]) > 0.0, "{found}");
    assert!(number(&queen["loss_change"]) > 0.0 && number(&queen["loss_stderr"]) > 0.0, "{found}");
    assert_eq!(named(&found["ablations"], "pawn")["terms"].as_array().unwrap().len(), 5);

    std::fs::remove_file(sandbox.path("mine.toml")).unwrap();
    assert_eq!(sandbox.json("reproduce run --sample 4")["identical"], true);
    let fitted = sandbox.json("sets run/fit/weights.toml");
    assert_ne!(named(&fitted["weights"], "custom.rim")["value"], 150.0);
}

#[test]
fn a_sweep_finds_a_weight_a_scale_and_a_setting() {
    let sandbox = with_mine();
    let found = sandbox
        .json("sweep mine.toml custom.rim --values -400,0,400 --games 100 --nodes 60 --out run");
    assert_eq!(
        (&found["points"][2]["value"], &found["points"][2]["games"]),
        (&150.0.into(), &0.into())
    );
    let best = &found["best"];
    assert!(
        best["low"] == -400.0 && best["high"] == 150.0 && found["notes"][0].is_null(),
        "{found}"
    );
    assert_eq!(sandbox.json("reproduce run --sample 4")["identical"], true);

    let scaled =
        sandbox.json("sweep rogers men.square --scale --values 0,1,50 --games 60 --nodes 60");
    assert!([0, 2].iter().all(|&at| number(&scaled["points"][at]["elo_high"]) < 0.0), "{scaled}");
    let switched = sandbox.json("sweep rogers quiescence --values 0,1 --games 40 --depth 1");
    assert_eq!(switched["best"]["value"], 1.0);
}

#[test]
fn bad_studies_are_refused_before_any_game() {
    let sandbox = with_mine();
    for (line, words) in [
        ("ablate mine.toml --each custom.rin", ["custom.rin", "`custom.rim`?"]),
        ("ablate mine.toml --games 10", ["nothing limits", "--nodes"]),
        ("ablate mine.toml --selfplay-games 0", ["measure nothing", "--games"]),
        (
            "sweep pst material.nite --values 1 --games 2 --nodes 9",
            ["material.nite", "material.knight"],
        ),
        ("sweep pst futility_margin --values 5,9999 --games 2 --nodes 9", ["9999", "0 to 2000"]),
        (
            "sweep pst futility_margin --scale --values 2 --games 2 --nodes 9",
            ["only weights", "--scale"],
        ),
    ] {
        sandbox.refuses(line, &words);
    }
    assert!(!sandbox.path("results").exists());
}
