//! `try`.

use crate::claims::said;
use crate::sandbox::{Sandbox, number};

const QUICKLY: &str = "--selfplay-games 600 --nodes 60";

fn with_idea(squares: &str, weight: i32) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("sets/base.toml", "extends = 'gnu1987'\n[knight]\nsquare = 'off'\n");
    let term = format!("[custom.idea]\nsquares = '{squares}'\nweight = {weight}\n");
    sandbox.write("sets/mine.toml", format!("extends = 'base.toml'\n{term}"));
    sandbox
}

#[test]
fn a_good_idea_helps_whatever_its_guess() {
    let line = format!("try sets/mine.toml {QUICKLY} --games 4000 --out run");
    let [(sandbox, found), (_, other)] = [-200, 5].map(|guess| {
        let sandbox = with_idea("own.knights - edge", guess);
        let found = sandbox.json(&line);
        (sandbox, found)
    });
    assert!(found["verdict"] == "helps" && number(&found["elo_low"]) > 0.0, "{found}");
    assert!(found["games"] == 2000 && found["base"] == "base", "{found}");
    assert!((0.3..1.5).contains(&number(&found["speed_ratio"])));
    let [weight, same] = [&found, &other].map(|it| &it["weights"][0]);
    assert!(weight["guess"] == -200.0 && number(&weight["value"]) > 0.0, "{weight}");
    assert!(weight["value"] == same["value"] && found["elo"] == other["elo"]);

    let written = sandbox.json("sets run/weights.toml");
    assert_eq!(written["weights"].as_array().unwrap().last().unwrap()["value"], weight["value"]);
    let printed = sandbox.run(&line).0;
    assert!(
        printed.rsplit("\n\n").next().unwrap().starts_with("The idea helps: mine is"),
        "{printed}"
    );
    std::fs::remove_dir_all(sandbox.path("sets")).unwrap();
    assert_eq!(sandbox.json("reproduce run --sample 10")["identical"], true);
}

#[test]
fn a_placebo_is_undecided_and_then_no_gain() {
    let sandbox = with_idea("own.knights & light", 40);
    let line = format!("try sets/mine.toml {QUICKLY} --margin 25 --out run");
    let first = sandbox.json(&format!("{line} --games 40"));
    assert!(first["verdict"] == "undecided" && number(&first["more_games"]) > 100.0, "{first}");
    assert!(said(&sandbox, &format!("{line} --games 40")).contains("would probably settle it"));
    let printed = said(&sandbox, &format!("{line} --games 2000"));
    assert!(printed.contains("any gain is below"), "{printed}");
    assert_eq!(sandbox.json("reproduce run --sample 10")["identical"], true);
}

#[test]
fn what_is_no_new_term_is_tested_as_written() {
    let sandbox = Sandbox::new();
    let changes = "[material]\nqueen = 100\n[search]\nnull_move = false\n[stage]\nqueen = 3\n[pawn]\nisolated = 'off'\n";
    let fixed = "[custom.rim]\nsquares = 'own.knights & edge'\nweight = -9\nfixed = true\n";
    sandbox.write("mine.toml", format!("extends = 'gnu1987'\n{changes}{fixed}"));
    let found = sandbox.json("try mine.toml --games 100 --nodes 60 --out run");
    let expected = serde_json::json!({
        "fitted": [],
        "as_written": ["material.queen", "custom.rim"],
        "removed": ["pawn.isolated"],
        "settings": ["search.null_move", "stage"],
    });
    assert!(found["changes"] == expected && found["verdict"] == "no gain", "{found}");
    assert!(!sandbox.path("run/selfplay").exists());
}

#[test]
fn a_term_with_a_new_shape_starts_from_the_bases_values() {
    let sandbox = Sandbox::new();
    sandbox
        .write("mine.toml", "extends = 'rogers'\n[material]\nrook = { opening = 1, ending = 2 }\n");
    sandbox.json("try mine.toml --selfplay-games 40 --games 2 --nodes 40 --out run");
    let fit: serde_json::Value =
        serde_json::from_str(&sandbox.read("run/fit/summary.json")).unwrap();
    let rook = sandbox.json("sets rogers")["weights"][3]["value"].clone();
    assert!(fit["weights"].as_array().unwrap().iter().all(|it| it["before"] == rook), "{fit}");
}

#[test]
fn a_trial_without_an_idea_or_a_base_is_refused() {
    let sandbox = with_idea("own.passed", 1);
    sandbox.refuses("try rogers --base rogers", &["does not differ"]);
    sandbox.refuses("try rogers", &["extends no set", "--base"]);
    sandbox.refuses("try sets/mine.toml --base rogres", &["rogers"]);
    sandbox.refuses("try sets/mine.toml --margin 0", &["margin"]);
    sandbox.refuses("try sets/mine.toml --selfplay-games 0", &["cannot play 0"]);
    assert!(!sandbox.path("results").exists());
}

#[test]
fn a_changed_definition_is_new_and_a_changed_unit_is_not() {
    let sandbox = Sandbox::new();
    let terms = "[custom.a]\nsquares = 'own.pawns & zone'\nweight = 5\n[custom.b]\nsquares = 'own.pawns & edge'\nweight = 5\n";
    sandbox.write(
        "base.toml",
        format!("extends = 'gnu1987'\n[define]\nzone = 'inner'\ninner = 'centre'\n{terms}"),
    );
    sandbox.write(
        "mine.toml",
        "extends = 'base.toml'\npoints_per_pawn = 256\n[define]\ninner = 'wide_centre'\n",
    );
    let changes =
        &sandbox.json("try mine.toml --selfplay-games 20 --games 2 --nodes 30")["changes"];
    assert!(
        changes["fitted"] == serde_json::json!(["custom.a"]) && changes["as_written"][0].is_null(),
        "{changes}"
    );
}

#[test]
fn an_idle_term_a_flat_table_and_a_short_book_are_named() {
    let sandbox = with_idea("own.pawns & rank_8", 9);
    sandbox.write("book.pgn", "1. e4 *\n\n1. d4 *\n");
    let flags = "--selfplay-games 20 --games 40 --nodes 30";
    let printed = said(&sandbox, &format!("try sets/mine.toml --book book.pgn {flags}"));
    assert!(
        printed.contains("never changed an evaluation") && printed.ends_with("a larger book."),
        "{printed}"
    );
    sandbox.write("flat.toml", "extends = 'rival'\n[knight]\nsquare = 0\n");
    assert!(said(&sandbox, &format!("try flat.toml {flags}")).contains("cells = "));
}
