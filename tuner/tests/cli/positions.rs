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
