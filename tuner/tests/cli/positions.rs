use crate::sandbox::{Sandbox, number};

#[test]
fn the_terms_of_an_evaluation_add_up_to_its_score() {
    let sandbox = Sandbox::new();
    let eval = "eval gnu1987 --fen '4k3/7p/8/3P4/8/2N5/8/4K3 b - -'";
    let position = &sandbox.json(eval)["positions"][0];
    let sum: f64 = position["terms"].as_object().unwrap().values().map(number).sum();
    assert!(
        (sum - number(&position["score"])).abs() <= 0.501
            && position["terms"]["material.knight"] == 330.0
    );
    let (text, _) = sandbox.run(eval);
    assert!(text.contains("3  .  .  N  .") && text.contains("knight.square"), "{text}");
    sandbox.refuses("eval gnu1987 --fen '8/8/8/8/8/8/8/K7 w - -'", &["king"]);
}

#[test]
fn perft_and_bench_count_nodes() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("perft --depth 4")["nodes"], 197_281);
    assert_eq!(sandbox.json("perft --depth 0")["nodes"], 1);
    let [first, second] = [(); 2].map(|()| sandbox.json("bench pst --depth 4"));
    assert!(first["nodes"] == second["nodes"] && number(&first["nps"]) > 0.0);
}

#[test]
fn every_built_in_set_prints_as_a_file_that_reads_back() {
    let sandbox = Sandbox::new();
    for set in sandbox.json("sets")["sets"].as_array().unwrap() {
        let (text, _) = sandbox.run(&format!("sets {}", set["name"]));
        sandbox.write("copy.toml", &text);
        assert_eq!(sandbox.run("sets copy.toml").0, text);
    }
}

#[test]
fn diff_compares_in_centipawns_and_finds_where_the_misprint_matters() {
    let found = Sandbox::new().json("diff chessmate chessmate-printed");
    let rook = crate::fits::weight(&found, "material.rook");
    assert!(rook["a"][0] == 475.0 && rook["b"][0] == 300.0, "{rook}");
    assert!(
        (number(&found["positions"][0]["a"]) - number(&found["positions"][0]["b"])).abs() >= 375.0
    );
}

#[test]
fn diff_shows_every_cell_of_a_term_that_only_one_set_has_as_a_table() {
    let sandbox = Sandbox::new();
    let set = |term: &str| format!("extends = 'rival'\ncustom.runner = {{ {term} }}\n");
    sandbox.write("one.toml", set("squares = 'own.passed', weight = 10"));
    sandbox.write("table.toml", set("squares = 'own.passed', by = 'rank', weight = 20"));
    let [forward, backward] = ["one.toml table.toml", "table.toml one.toml"]
        .map(|sets| sandbox.json(&format!("diff {sets}"))["weights"].as_array().unwrap().len());
    assert!(forward == backward && forward >= 8, "{forward} {backward}");
}

#[test]
fn the_unit_of_a_set_changes_no_game() {
    let sandbox = Sandbox::new();
    sandbox.write("centipawns.toml", "extends = \"chessmate\"\npoints_per_pawn = 100\n");
    let [points, centipawns] = ["chessmate", "centipawns.toml"]
        .map(|set| sandbox.json(&format!("selfplay {set} --games 6 --nodes 2000")));
    assert_eq!(points["digest"], centipawns["digest"]);
}

#[test]
fn the_manual_lists_the_terms_as_they_are() {
    let (text, _) = Sandbox::new().run("terms --markdown");
    assert_eq!(
        include_str!("../../../docs/terms.md").replace('\r', ""),
        text,
        "run: tuner terms --markdown > docs/terms.md"
    );
}
