use std::io::Write;

use proptest::prelude::*;

use super::*;
use crate::run::Experiment;
use crate::testing::{mutants, seeded};
use crate::work::Outputs;

const EXPERIMENT: &str = r#"seed = 3
[[step]]
kind = "match"
players = ["mine,name=A,nodes=10k,option.razoring=0", "rival,tc=40/2:30+1"]
games = "2k"
sprt = [0, 5]
resign = "700,4"
[[step]]
kind = "sweep"
players = ["{who},option.razoring=0"]
range = ["material.rook=1..9.5"]
grid = { who = ["mine", "pst"], seed = [1, 2], depth = [3] }
[[step]]
kind = "match"
players = ["sweep", "{who}"]
give = "2 pawns"
[sets.mine.material]
pawn = 100
"#;

fn resolved(text: &str) -> Result<Experiment> {
    let mut file = tempfile::NamedTempFile::with_suffix(".toml").unwrap();
    file.write_all(text.as_bytes()).unwrap();
    Draft::from_file(file.path())?.resolve()
}

proptest! {
    #![proptest_config(seeded(1500))]
    #[test]
    fn a_mistyped_experiment_that_is_read_is_written_back(text in mutants(&[EXPERIMENT])) {
        if let Ok(experiment) = resolved(&text) {
            prop_assert_eq!(resolved(&experiment.to_toml()).map(|it| it.difference_from(&experiment)), Ok(None));
        }
    }
}

/// A step of each kind that leaves all that it can unsaid.
const TERSE: &str = r#"
step = [
    { kind = "selfplay", players = ["pst"], games = 3, nodes = 9 },
    { kind = "match", players = ["pst", "rival"], nodes = 9, sprt = [0, 5] },
    { kind = "tournament", players = ["pst", "rival"], games = 2, depth = 1 },
    { kind = "fit", set = "pst", data = ["selfplay"], verify = true },
    { kind = "improve", set = "pst" },
    { kind = "spsa", players = ["pst"], tune = ["material"], games = 5, nodes = 9 },
    { kind = "ablate", set = "pst" },
    { kind = "sweep", players = ["pst"], vary = "material.rook", values = [1], games = 2, nodes = 9 },
]
"#;

/// The same, with what release 1 made of it.
const IN_FULL: &str = r#"
seed = 1
step = [
    { kind = "selfplay", players = ["pst"], games = 3, nodes = 9, GAMES },
    { kind = "match", players = ["pst", "rival"], nodes = 9, sprt = [0, 5], model = "normalized", GAMES },
    { kind = "tournament", players = ["pst", "rival"], games = 2, depth = 1, GAMES },
    { kind = "fit", set = "pst", data = ["selfplay"], verify = true, verify_games = 1000, verify_nodes = 1000, FITS },
    { kind = "improve", set = "pst", rounds = 4, window = 4, games = 6000, nodes = 500, test_games = 4000, verify_games = 1000, sprt = [0, 15], model = "normalized", GAMES, FITS },
    { kind = "spsa", players = ["pst"], tune = ["material"], games = 5, nodes = 9, pairs = 8, verify_games = 6, GAMES },
    { kind = "ablate", set = "pst", selfplay_games = 3000, GAMES, FITS },
    { kind = "sweep", players = ["pst"], vary = "material.rook", values = [1], games = 2, nodes = 9, GAMES },
]
"#;

#[test]
fn the_defaults_of_edition_1_never_change() {
    let in_full = IN_FULL
        .replace("GAMES", "book_order = 'shuffled', resign = '700,4', draw = '10,8,40'")
        .replace("FITS", "loss = 'squared', holdout = 0.1, max_passes = 300");
    let [terse, in_full] = [TERSE, &in_full].map(|text| resolved(text).unwrap().to_toml());
    assert_eq!(terse, in_full);
}

/// Stored logs carry these, so a change would make them strangers to their own experiments.
#[test]
fn stamps_never_change() {
    let experiment = resolved(TERSE).unwrap();
    let stamps = [0, 1, 2, 5].map(|index| experiment.step(index, &Outputs::default()).stamp());
    assert_eq!(
        stamps.map(|stamp| stamp.settings[..8].to_owned()),
        ["28483d84", "0ba18c26", "9e8a2fb3", "0df88e4f"]
    );
}
