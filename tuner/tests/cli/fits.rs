use serde_json::Value;

use crate::sandbox::{Sandbox, number};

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
