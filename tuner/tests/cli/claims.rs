//! Nothing is claimed that the data does not support.

use serde_json::Value;

use crate::fits::{weight, with_games};
use crate::sandbox::{Sandbox, number};

/// What a command prints, on one line.
pub(crate) fn said(sandbox: &Sandbox, line: &str) -> String {
    sandbox.run(line).0.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn covers(weight: &Value, value: f64) -> bool {
    (number(&weight["value"]) - value).abs() <= 1.96 * number(&weight["stderr"])
}

#[test]
fn a_players_misprint_is_not_given_back_as_a_finding() {
    let sandbox = with_games("chessmate-printed@1", 2000);
    let fit = |flags: &str| sandbox.json(&format!("fit chessmate-printed --data games {flags}"));
    let by_results = number(&weight(&fit("--label result --prior 0"), "material.bishop")["value"]);
    for flags in ["", "--label td", "--label blend", "--edition 1", "--prior 1e6"] {
        assert!(covers(weight(&fit(flags), "material.bishop"), by_results), "{flags}");
    }
    let default = fit("");
    let [bishop, rook] = ["bishop", "rook"].map(|it| weight(&default, &format!("material.{it}")));
    assert!(number(&rook["value"]) > number(&bishop["value"]), "{rook} {bishop}");
    let printed = said(&sandbox, "fit chessmate-printed --data games");
    assert!(printed.matches("observational").count() == 1 && printed.contains("tuner sweep"));
}

#[test]
fn a_guess_does_not_make_a_placebo_significant() {
    for guess in [30, -30] {
        let sandbox = Sandbox::new();
        let term = format!("[custom.light]\nsquares = \"own.knights & light\"\nweight = {guess}\n");
        sandbox.write("mine.toml", format!("extends = \"gnu1987\"\n{term}"));
        sandbox.json("selfplay mine.toml --games 800 --nodes 100 --out games");
        let line = "fit mine.toml --data games --only custom --omit custom";
        let fit = sandbox.json(line);
        let omission = &fit["omissions"][0];
        // A player that follows the guess takes those squares even where they are bad, so in its own
        // games they truly predict a little of the opposite.
        let [value, stderr] = ["value", "stderr"].map(|key| number(&fit["weights"][0][key]));
        assert!(value * f64::from(guess).signum() < 1.96 * stderr, "{}", fit["weights"]);
        assert!(number(&omission["loss_change"]) < 1.96 * number(&omission["stderr"]));
        assert!(said(&sandbox, line).contains("Without Rise in the held-out loss, % custom"));
    }
}

#[test]
fn shuffled_positions_without_ids_fit_as_well_as_the_best_ridge() {
    let sandbox = with_games("gnu1987", 1200);
    sandbox.json("selfplay gnu1987 --games 1200 --nodes 200 --seed 2 --out unseen");
    sandbox.json("export games --to all.txt --format ethereal");
    let all = sandbox.read("all.txt");
    let mut lines: Vec<&str> = all.lines().step_by(3).collect();
    lines.sort_by_key(|line| line.bytes().rev().skip(20).collect::<Vec<_>>());
    sandbox.write("some.txt", lines.join("\n"));
    let unseen_loss = |flags: &str| {
        let fit = sandbox.json(&format!("fit pst --data some.txt {flags}"));
        assert!(
            number(&fit["design_effect"]) > 2.0 && fit["notes"].to_string().contains("no game ids")
        );
        let still = "--label result --only material.knight --holdout 0 --max-passes 1";
        let (folder, scale) = (fit["folder"].as_str().unwrap(), &fit["scale"]);
        let line = format!("fit {folder}/weights.toml --data unseen --scale {scale} {still}");
        number(&sandbox.json(&line)["loss_before"])
    };
    let ridges = [3, 10, 30, 100, 300].map(|prior| unseen_loss(&format!("--prior {prior}")));
    assert!(unseen_loss("") < 1.01 * ridges.into_iter().fold(1.0, f64::min));

    let fit = sandbox.json("fit gnu1987 --data some.txt --only material");
    let (knight, in_pawns) = (weight(&fit, "material.knight"), &fit["piece_values"][0]);
    let margin = 100.0 * (number(&in_pawns["high"]) - number(&in_pawns["pawns"]));
    assert!((margin / number(&knight["stderr"]) - 1.96).abs() < 0.02, "{knight} {in_pawns}");

    let rows: Vec<String> =
        lines[..400].iter().map(|it| it.replace(" [", ",").replace(']', ",")).collect();
    sandbox.write("empty.csv", format!("fen,result,game\n{}", rows.join("\n")));
    let fit = sandbox.json("fit rival --data empty.csv");
    assert!(fit["games"] == 0 && fit["notes"].to_string().contains("no game ids"), "{fit}");
}

#[test]
fn pieces_are_measured_in_pawns_of_their_own_phase() {
    let sandbox = with_games("gnu1987", 1000);
    let fit = sandbox.json("fit pst --data games --only material --out fit");
    for value in fit["piece_values"].as_array().unwrap() {
        let [piece, phase] = ["piece", "phase"].map(|key| value[key].as_str().unwrap());
        let of = |piece: &str| number(&weight(&fit, &format!("material.{piece}.{phase}"))["value"]);
        assert_eq!(number(&value["pawns"]), of(piece) / of("pawn"));
    }
    assert_eq!(fit["piece_values"].as_array().unwrap().len(), 8);
    assert!(sandbox.read("fit/report.html").contains("pawn, opening"));
}

#[test]
fn no_weight_is_left_out_of_a_table_in_silence() {
    let sandbox = with_games("gnu1987", 100);
    let few = "fit gnu1987 --data games --only material --only rook.mobility";
    let printed = said(&sandbox, few);
    let weights = sandbox.json(few)["weights"].as_array().unwrap().clone();
    assert!(
        weights.len() > 16
            && weights.iter().all(|it| printed.contains(it["name"].as_str().unwrap()))
    );
    assert!(said(&sandbox, "fit pst --data games").contains("summary.json have 762 more weights"));
    for bound in ["20000..", "..-10001"] {
        sandbox.refuses(
            &format!("fit rival --data games --bound material.knight={bound}"),
            &["100 pawns"],
        );
    }
}

#[test]
fn a_table_typed_as_one_number_gets_a_note_and_no_figure() {
    let sandbox = Sandbox::new();
    sandbox.write("flat.toml", "extends = \"rival\"\n[knight]\nsquare = 0\n[king]\nsquare = 5\n");
    let found = sandbox.json("ablate flat.toml --each '*.square' --selfplay-games 60");
    assert!(found["ablations"].as_array().unwrap().iter().all(|it| it["loss_change"].is_null()));
    assert_eq!(found["notes"].to_string().matches("cells = ").count(), 2, "{found}");
    let played = "ablate flat.toml --each knight.square --selfplay-games 0 --games 2 --nodes 20";
    assert!(said(&sandbox, played).contains("cells = "));
}

#[test]
fn a_few_pairs_claim_little() {
    let sandbox = Sandbox::new();
    let lowest =
        |pairs: &str| number(&sandbox.json(&format!("elo --pentanomial {pairs}"))["elo_low"]);
    assert!(lowest("0,0,0,1,4") < lowest("0,0,0,0,5") && lowest("0,0,0,0,5") < 0.0);
    let printed = said(&sandbox, "match modern rival --games 6 --nodes 300");
    assert!(printed.contains("does not differ significantly") && !printed.contains("100.0%,"));
    let printed = said(&sandbox, "tournament pst rival chessmate --games 4 --nodes 50");
    assert!(printed.contains("None of 3 players is significantly the strongest"), "{printed}");
    let printed = said(&sandbox, "tournament gnu1987 rival chessmate --games 60 --nodes 50");
    assert!(printed.contains("gnu1987 is the strongest of 3 players"), "{printed}");
    let printed =
        said(&sandbox, "sweep rogers material.queen --values 950,1000 --games 10 --nodes 50");
    assert!(printed.contains("no value of material.queen") && !printed.contains("is best"));
    let printed = said(&sandbox, "ablate textbook --selfplay-games 60");
    assert!(printed.contains("allowing for that number, none helps significantly"), "{printed}");
}

#[test]
fn a_long_run_is_summed_up_by_all_its_steps() {
    let sandbox = Sandbox::new();
    let step = |name: &str, player: &str| {
        format!(
            "[[step]]\nname = '{name}'\nkind = 'match'\nplayers = ['{player}', 'rival']\ngames = 40\nnodes = 50\n"
        )
    };
    let level: String = (1..=6).map(|number| step(&format!("level{number}"), "pst")).collect();
    sandbox.write("long.toml", format!("edition = 2\n{}{level}", step("first", "gnu1987")));
    let whole = "7 steps made 7 comparisons. Allowing for that number, one is significant: in first, gnu1987 is";
    assert!(said(&sandbox, "run long.toml --out results/long").contains(whole));
    assert!(sandbox.json("runs")["runs"][0]["finding"].as_str().unwrap().starts_with(whole));
    let findings = &sandbox.json("report results/long")["findings"];
    assert!(findings[0].as_str().unwrap().starts_with(whole) && findings[1].is_null());
}

#[test]
fn a_huge_score_saturates() {
    let sandbox = Sandbox::new();
    let term = |number: u32| {
        format!("[custom.t{number}]\nsquares = 'all'\nwhen = 'own.pawns'\nweight = 10000\n")
    };
    for terms in [1, 14, 27, 32] {
        sandbox.write("huge.toml", (0..terms).map(term).collect::<String>());
        for (fen, sign) in [("4k3/8/8/8/8/8/P7/4K3", "30000"), ("4k3/p7/8/8/8/8/8/4K3", "-30000")] {
            let found = sandbox.json(&format!("eval huge.toml --fen '{fen} w - -'"));
            assert_eq!(found["positions"][0]["score"].to_string(), sign, "{terms}: {found}");
        }
    }
}
