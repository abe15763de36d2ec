//! `discover`.

use std::collections::HashMap;

use counterweight::Set;
use counterweight::chess::Position;
use counterweight::eval::Evaluator;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde_json::Value;

use crate::sandbox::{Sandbox, number, our_engine};

const PLANTED: &str = r#"squares = "own.knights & own.pawn_attacks""#;
const NO_GAMES: &str = "--verify-games 0";

/// Writes `name` with some of the positions, with `rogers`' scores and with results drawn from the
/// scores of `rogers` with this `term`. A game's results come from one draw, but differ, so they do not suit
/// the td label.
fn label(sandbox: &Sandbox, name: &str, term: &str, has_ids: bool) {
    let (base, mut stream) = (Set::built_in("rogers").unwrap(), ChaCha8Rng::seed_from_u64(1));
    let mut truth = base.clone();
    let keys = format!("{{ {term}, weight = {} }}", 150.0 / base.centipawns_per_point());
    truth.set_option("custom.planted", &keys).unwrap();
    let [mut shown, mut truth] = [&base, &truth].map(Evaluator::new);
    let mut text = format!("fen,result,score{}\n", if has_ids { ",game" } else { "" });
    let mut luck_of_game = HashMap::new();
    for row in sandbox.read("positions.csv").lines().skip(1).step_by(5) {
        let cells: Vec<&str> = row.split(',').collect();
        let (position, game): (Position, _) = (cells[0].parse().unwrap(), cells[3]);
        let luck = *luck_of_game
            .entry(game.to_owned())
            .or_insert_with(|| f64::from(stream.next_u32()) / f64::from(u32::MAX));
        let chance = 1.0 / (1.0 + (-f64::from(truth.evaluate(&position).raw()) / 170.0).exp());
        let id = if has_ids { format!(",{game}") } else { String::new() };
        text += &format!(
            "{position},{},{}{id}\n",
            u8::from(luck < chance),
            shown.evaluate(&position).raw()
        );
    }
    sandbox.write(name, text);
}

fn with_labels(term: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.json("selfplay gnu1987@1 --games 1500 --nodes 30 --out games");
    sandbox.json("export games --to positions.csv --format csv");
    label(&sandbox, "ids.csv", term, true);
    label(&sandbox, "lone.csv", term, false);
    sandbox
}

fn definitions(found: &Value) -> Vec<&str> {
    found["terms"].as_array().unwrap().iter().map(|it| it["definition"].as_str().unwrap()).collect()
}

#[test]
fn a_planted_term_is_found_said_and_shown() {
    let sandbox = with_labels(PLANTED);
    let found =
        sandbox.json("discover rogers --data ids.csv --label result --verify-games 4 --verify-nodes 40 --out run");
    assert_eq!(definitions(&found), [PLANTED]);
    let term = &found["terms"][0];
    assert_eq!(term["name"], "custom.knight_defended_by_pawn");
    assert_eq!(term["description"], "Each knight that one of our pawns defends");
    assert!(number(&term["loss_gain"]) > 0.0 && found["verify"]["games"] == 4, "{found}");
    assert!((90.0..210.0).contains(&number(&term["weights"][0])), "{term}");

    let example = &term["example"];
    let shown =
        &sandbox.json(&format!("eval run/weights.toml --fen {}", example["fen"]))["positions"][0];
    assert_eq!(shown["squares"]["custom.knight_defended_by_pawn"]["white"], example["squares"]);
    assert!(example["squares"][0].is_string());
    assert_eq!(
        number(&shown["terms"]["custom.knight_defended_by_pawn"]).round(),
        number(&example["centipawns"])
    );
    assert!(sandbox.read("run/report.html").contains(example["fen"].as_str().unwrap()));
    assert_eq!(sandbox.json("reproduce run --threads 1")["exact"], true);
    assert_eq!(
        definitions(&sandbox.json(&format!("discover rogers --data lone.csv {NO_GAMES}"))),
        [PLANTED]
    );
}

#[test]
fn nothing_is_found_where_the_set_explains_the_labels() {
    let sandbox = with_labels("value = 0");
    for (data, run) in [("ids.csv", "a"), ("lone.csv", "b")] {
        let found =
            sandbox.json(&format!("discover rogers --data {data} --label result --out {run}"));
        assert!(definitions(&found).is_empty() && found["verify"].is_null(), "{found}");
        assert_eq!(
            sandbox.json(&format!("sets {run}/weights.toml"))["weights"],
            sandbox.json("sets rogers")["weights"]
        );
    }
}

#[test]
fn a_term_of_the_catalogue_is_found_unless_that_is_left_out() {
    let sandbox = with_labels(r#"squares = "own.pawns & beside(own.pawns)""#);
    let line = format!("discover rogers --data ids.csv --label result --terms 1 {NO_GAMES}");
    assert_eq!(definitions(&sandbox.json(&line)), ["pawn.side_by_side"]);
    let found = sandbox.json(&format!("{line} --no-catalogue --out other"));
    assert_eq!(found["terms"][0]["description"], "Each pawn beside one of our pawns");
}

#[test]
fn what_another_engine_misses_is_found_from_its_scores() {
    let sandbox = with_labels(PLANTED);
    let found = sandbox.json("discover --baseline scores --data ids.csv --out run");
    assert_eq!(definitions(&found), [PLANTED]);
    let weights = &sandbox.json("sets run/weights.toml")["weights"];
    assert!(
        weights.as_array().unwrap().len() == 2
            && (90.0..210.0).contains(&number(&weights[0]["value"]))
    );

    let line = format!(
        "discover --data ids.csv --label result --terms 1 --engine {} --out asked",
        our_engine("uci", "rogers")
    );
    assert_eq!(definitions(&sandbox.json(&line)), [PLANTED]);
}

#[test]
fn terms_that_others_make_idle_are_dropped_and_a_useful_one_is_not() {
    let sandbox = with_labels(PLANTED);
    // Each stands in for the planted term until that is found. Chance can keep one.
    let proxies = ["own.attacks", "rank_3", "wide_centre", "own.front_span"];
    let term = |(n, squares)| {
        format!("custom.proxy{n} = {{ squares = 'own.knights & {squares}', weight = 5 }}\n")
    };
    sandbox.write(
        "mine.toml",
        format!("extends = 'rogers'\n{}", proxies.iter().enumerate().map(term).collect::<String>()),
    );
    let earlier =
        "['material.knight', 'custom.proxy0', 'custom.proxy1', 'custom.proxy2', 'custom.proxy3']";
    let keys = "kind = 'propose', name = 'search', set = 'mine.toml', data = ['ids.csv'], label = 'result'";
    sandbox.write("step.toml", format!("edition = 2\nstep = [{{ {keys}, earlier = {earlier} }}]"));
    let found = &sandbox.json("run step.toml --out run")["steps"][0];
    let dropped = found["dropped_terms"].as_array().unwrap();
    assert_eq!(definitions(found), [PLANTED]);
    assert!(dropped.len() >= 2 && !dropped.contains(&"material.knight".into()), "{dropped:?}");
}

#[test]
fn old_weights_can_be_kept_and_a_full_set_is_named() {
    let sandbox = with_labels(PLANTED);
    let flags = format!("--data ids.csv --label result --no-catalogue {NO_GAMES}");
    assert_eq!(
        definitions(&sandbox.json(&format!("discover rogers {flags} --keep-weights --out run"))),
        [PLANTED]
    );
    let [old, new] = ["rogers", "run/weights.toml"]
        .map(|set| sandbox.json(&format!("sets {set}"))["weights"].take());
    assert!(new.as_array().unwrap().starts_with(old.as_array().unwrap()));

    let idle = (0..128).map(|n| format!("custom.t{n} = {{ squares = 'none', weight = 0 }}\n"));
    sandbox.write("full.toml", format!("extends = 'rogers'\n{}", idle.collect::<String>()));
    assert!(sandbox.run(&format!("discover full.toml {flags}")).0.contains("at its limit"));
}

#[test]
fn wrong_weights_are_no_missing_term() {
    let sandbox = with_labels("value = 0");
    let material =
        "knight = { opening = 30, ending = 700 }\nrook = { opening = 900, ending = 100 }";
    sandbox.write("wrong.toml", format!("extends = 'rogers'\n[material]\n{material}"));
    assert!(
        definitions(&sandbox.json("discover wrong.toml --data ids.csv --label result")).is_empty()
    );
}

#[test]
fn rounds_of_play_make_a_stronger_set_and_can_be_extended() {
    let sandbox = Sandbox::new();
    let line = "discover rival --games 600 --nodes 60 --terms 6 --verify-games 200 --verify-nodes 60 --out run";
    let found = sandbox.json(&format!("{line} --rounds 1"));
    assert!(
        found["rounds"][0]["kept"] == true && number(&found["verify"]["elo_low"]) > 0.0,
        "{found}"
    );
    assert!((1..=6).contains(&definitions(&found).len()) && number(&found["modelled_speed"]) < 1.0);
    assert!(sandbox.read("run/01-test/experiment.toml").contains("challenger,nodes=5"));
    let longer = sandbox.json(&format!("{line} --rounds 2"));
    assert!(longer["rounds"][0] == found["rounds"][0] && definitions(&longer).len() <= 6);
    assert_eq!(sandbox.json("reproduce run --sample 4")["identical"], true);
}

#[test]
fn a_search_that_cannot_be_made_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.json("selfplay rival --games 8 --nodes 30 --out games");
    sandbox.json("export games --to few.epd");
    for (flags, words) in [
        ("rogers --terms 0", "1 to 128"),
        ("rogers --rounds 100", "1 to 99"),
        ("rogers --holdout 0", "held-out"),
        ("--baseline set", "name a set"),
        ("--baseline scores", "--data"),
        ("--baseline scores --data few.epd --games 10", "another engine"),
        ("rogers --baseline set --engine rival --data few.epd", "both"),
        ("rogers --data few.epd --holdout 0.05 --out a", "give more games"),
        ("--baseline scores --data few.epd --out b", "no position has a score"),
    ] {
        sandbox.refuses(&format!("discover {flags}"), &[words]);
    }
}

#[test]
fn a_term_that_scales_every_score_makes_no_other_seem_idle() {
    let sandbox = Sandbox::new();
    let experiment = r#"
        edition = 2
        sets.scaled = { extends = "rival", custom.always = { value = "1", group = "scale", weight = 0 } }
        step = [
            { kind = "selfplay", players = ["scaled"], games = 600, nodes = 100 },
            { kind = "propose", set = "scaled", data = ["selfplay"], terms = 1, no_catalogue = true, earlier = ["material.knight", "material.rook"] },
        ]"#;
    sandbox.write("scaled.toml", experiment);
    assert_eq!(sandbox.json("run scaled.toml")["steps"][1]["dropped_terms"], serde_json::json!([]));
}
