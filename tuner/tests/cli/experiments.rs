use crate::sandbox::Sandbox;

pub(crate) const LEARN: &str = r#"
[[step]]
kind = "selfplay"
players = ["mine.toml"]
games = 60
nodes = 200

[[step]]
name = "fitted"
kind = "fit"
set = "mine.toml"
data = ["selfplay"]

[[step]]
kind = "match"
players = ["fitted", "gnu1987"]
games = 10
nodes = 200
"#;

pub(crate) fn with_experiment(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("study/mine.toml", "extends = \"gnu1987\"\n[material]\nrook = 450\n");
    sandbox.write("study/learn.toml", text);
    sandbox
}

#[test]
fn an_experiment_repeats_from_its_stored_file_alone() {
    let sandbox = with_experiment(LEARN);
    let first = sandbox.json("run study/learn.toml --out first --threads 1");
    std::fs::remove_dir_all(sandbox.path("study")).unwrap();
    let second = sandbox.json("run first/experiment.toml --out second --threads 3");
    assert_eq!(first["steps"], second["steps"]);
    assert_eq!(
        sandbox.read("first/fitted/weights.toml"),
        sandbox.read("second/fitted/weights.toml")
    );
    let alone = sandbox.json("run first/match/experiment.toml --out third");
    assert_eq!(alone["steps"][0]["digest"], first["steps"][2]["digest"]);
}

#[test]
fn a_fault_in_the_last_step_is_placed_before_the_first_game() {
    for (typed, mistyped, words) in [
        ("games = 10", "gmes = 10", ["learn.toml:17", "`games`?"]),
        ("[\"fitted\", \"gnu1987\"]", "[\"fitted\"]", ["learn.toml:16", "two players"]),
        (
            "data = [\"selfplay\"]",
            "data = [\"selfplay\"]\nonly = [\"materail\"]",
            ["learn.toml:13", "materail"],
        ),
        ("data = [\"selfplay\"]", "data = [\"gone.epd\"]", ["learn.toml:12", "gone.epd"]),
    ] {
        let sandbox = with_experiment(&LEARN.replace(typed, mistyped));
        sandbox.refuses("run study/learn.toml", &words);
        assert!(!sandbox.path("results").exists());
    }
}

#[test]
fn a_folder_belongs_to_one_experiment() {
    let sandbox = Sandbox::new();
    sandbox.json("selfplay pst --games 4 --nodes 100 --out run");
    let before = sandbox.read("run/summary.json");
    sandbox.refuses(
        "selfplay pst --games 4 --nodes 101 --out run",
        &["different experiment", "--out"],
    );
    assert_eq!(sandbox.read("run/summary.json"), before);
}
