use serde_json::Value;

use crate::sandbox::{Sandbox, number};

/// A set of a released edition plays the same sample, whatever becomes of the search.
pub(crate) fn with_games(set: &str, games: u32) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.json(&format!("selfplay {set} --games {games} --nodes 200 --out games"));
    sandbox
}

pub(crate) fn weight<'a>(fit: &'a Value, name: &str) -> &'a Value {
    fit["weights"].as_array().unwrap().iter().find(|weight| weight["name"] == name).unwrap()
}

#[test]
fn fitted_weights_load_with_the_same_loss_and_play_at_once() {
    let sandbox = with_games("gnu1987", 200);
    for label in ["result", "blend", "td"] {
        let fit = sandbox.json(&format!("fit gnu1987 --data games --label {label} --out {label}"));
        assert!(
            fit["converged"] == true && number(&fit["loss_after"]) < number(&fit["loss_before"]),
            "{label}"
        );
        let again = sandbox.json(&format!("fit {label}/weights.toml --data games --label {label}"));
        assert!(
            (number(&again["loss_before"]) - number(&fit["loss_after"])).abs() < 1e-8,
            "{label}"
        );
    }
    assert_eq!(
        sandbox.json("match td/weights.toml gnu1987 --games 2 --nodes 100")["player_a"],
        "td"
    );
}

#[test]
fn inseparable_pawn_weights_leave_the_unit_alone() {
    let sandbox = with_games("gnu1987", 1500);
    for prior in ["", "--prior 0"] {
        let line = format!("fit gnu1987 --data games --only material --only pawn {prior}");
        let loose = sandbox.json(&line);
        let held = sandbox.json(&format!("{line} --fix pawn.centre_unmoved"));
        let unmoved = weight(&loose, "pawn.centre_unmoved");
        assert!(
            unmoved["status"] == "inseparable" && number(&unmoved["value"]).abs() < 50.0,
            "{unmoved}"
        );
        let [loose, held] = [loose, held].map(|fit| weight(&fit, "material.knight").clone());
        let ratio = |key: &str| number(&loose[key]) / number(&held[key]);
        assert!((ratio("value") - 1.0).abs() < 0.02 && ratio("stderr") < 1.25, "{loose} {held}");
    }
}

#[test]
fn only_the_chosen_weights_move() {
    let sandbox = with_games("gnu1987", 300);
    sandbox.write(
        "spoilt.toml",
        "extends = \"gnu1987\"\n[material]\nrook = 200\nqueen = { fixed = true }\n",
    );
    let fit = sandbox.json("fit spoilt.toml --data games --only 'material.*' --out fit");
    assert!(number(&weight(&fit, "material.rook")["value"]) > 400.0, "{fit}");
    let [before, after] =
        ["spoilt.toml", "fit/weights.toml"].map(|set| sandbox.json(&format!("sets {set}")));
    for (before, after) in
        before["weights"].as_array().unwrap().iter().zip(after["weights"].as_array().unwrap())
    {
        let is_free =
            before["name"].as_str().unwrap().starts_with("material.") && before["fixed"] == false;
        assert_eq!(before != after, is_free, "{before}");
    }
}

#[test]
fn data_that_teaches_nothing_is_refused() {
    let sandbox = Sandbox::new();
    let line = |pawns: usize, result: &str| {
        format!(
            "4k3/8/8/8/8/{pawns}P{}/8/{}K{} w - - 0 1 [{result}]\n",
            7 - pawns % 7,
            1 + pawns % 3,
            6 - pawns % 3
        )
    };
    let draws: String = (1..7)
        .flat_map(|pawns| [line(pawns, "0.5"), line(pawns, "0.5").replace(" w ", " b ")])
        .collect();
    for (text, word) in [(String::new(), "too few"), (line(1, "1.0"), "too few"), (draws, "draw")] {
        sandbox.write("data.epd", text);
        sandbox.refuses("fit pst --data data.epd --out fit", &[word]);
    }
    assert!(!sandbox.path("fit").exists());
}

#[test]
fn the_results_of_games_find_chessmates_misprint() {
    let sandbox = with_games("chessmate-printed@1", 1500);
    let (text, _) =
        sandbox.run("fit chessmate-printed --data games --label result --only material --out fit");
    let fit: Value = serde_json::from_str(&sandbox.read("fit/summary.json")).unwrap();
    let [pawn, bishop, rook] = ["pawn", "bishop", "rook"]
        .map(|it| number(&weight(&fit, &format!("material.{it}"))["value"]));
    assert!(pawn == 256.0 && rook > bishop && text.contains("A knight is"), "{text}");
}

#[test]
fn patterns_bound_tie_mirror_and_order_the_weights_alike_on_any_threads() {
    let sandbox = with_games("gnu1987", 300);
    let controls = "--only material --only '{knight,pawn}.square' --fix '*.queen' --bound 'material.rook=..400' \
                    --tie 'material.{knight,bishop}.ending' --mirror knight --smooth knight --monotone pawn.square.ending";
    let fit = sandbox.json(&format!("fit pst --data games {controls} --threads 1 --out one"));
    sandbox.json(&format!("fit pst --data games {controls} --threads 5 --out five"));
    assert_eq!(sandbox.read("one/summary.json"), sandbox.read("five/summary.json"));
    let value = |name: &str| number(&weight(&fit, name)["value"]);
    assert!(fit["converged"] == true && value("material.rook.ending") == 400.0);
    assert_eq!(value("material.knight.ending"), value("material.bishop.ending"));
    assert_eq!(value("knight.square.opening.c3"), value("knight.square.opening.f3"));
    let file: Vec<f64> =
        (1..=8).map(|rank| value(&format!("pawn.square.ending.d{rank}"))).collect();
    assert!(file.is_sorted() && file[6] > file[1], "{file:?}");
    sandbox.refuses(
        "fit pst --data games --bound material=0..9 --bound material.rook=10..",
        &["material.rook", "no value"],
    );
    sandbox.refuses("fit pst --data games --mirror material", &["no table"]);
}

#[test]
fn a_held_weight_outside_its_bound_is_named_once() {
    let sandbox = with_games("gnu1987", 100);
    let line = "fit pst --data games --only material --fix material.rook --bound material.rook";
    for (range, mentions) in [("..100", 1), ("100..", 0)] {
        let (_, warnings) = sandbox.json_and_warnings(&format!("{line}={range}"));
        assert_eq!(warnings.matches("outside its bound").count(), mentions, "{warnings}");
    }
}

#[test]
fn a_fit_from_nothing_is_verified_by_a_match() {
    let sandbox = with_games("gnu1987", 400);
    let fit = sandbox.json("fit pst --data games --from-nothing --loss cross-entropy --verify --verify-games 100 --verify-nodes 200 --out fit");
    assert!(
        weight(&fit, "material.queen.ending")["before"] == 0.0
            && number(&fit["verify"]["elo_low"]) > 0.0,
        "{}",
        fit["verify"]
    );
    assert_eq!(sandbox.json("reproduce fit")["games_checked"], 100);
}

#[test]
fn controls_do_not_bend_an_omission_or_a_table() {
    let sandbox = with_games("gnu1987@1", 200);
    let line = "fit pst --data games --only material --omit material.knight";
    let rise = |more: &str| {
        number(&sandbox.json(&format!("{line} {more}"))["omissions"][0]["loss_change"])
    };
    assert!((rise("--bound material.knight=50..2000") / rise("") - 1.0).abs() < 0.01);
    sandbox.refuses(&format!("{line} --tie 'material.{{knight,bishop}}.ending'"), &["is tied to"]);
    sandbox.refuses(&format!("{line} --bound material.rook=0...500"), &["is not a bound"]);

    let [whole, possible] = ["pawn.square", "'pawn.square.*.?[2-7]'"].map(|cells| {
        sandbox.json(&format!("fit pst --data games --only pawn.square --monotone {cells}"))
    });
    let [whole, possible] =
        [whole, possible].map(|fit| number(&weight(&fit, "pawn.square.ending.d7")["value"]));
    assert_eq!(whole, possible);
}
