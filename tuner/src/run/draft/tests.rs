use std::io::Write;

use proptest::prelude::*;

use super::*;
use crate::run::Experiment;
use crate::testing::{mutants, seeded};

const EXPERIMENT: &str = r#"seed = 3
[[step]]
kind = "match"
players = ["mine,name=A,nodes=10k,option.razoring=0", "rival,tc=40/2:30+1"]
games = "2k"
sprt = [0, 5]
resign = "700,4"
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
