//! The shape of the tuner's source.

use crate::layering;
use crate::sandbox::{files_under, in_project};

#[test]
fn each_layer_imports_only_from_those_before_it() {
    let src = in_project("tuner/src");
    layering::check(
        &src,
        &[
            &["base"],
            &["math"],
            &["games"],
            &["arena", "training"],
            &["discovery", "view"],
            &["work"],
            &["steps"],
            &["run"],
            &["cli"],
        ],
    );
    for layer in ["math", "games", "view", "steps"] {
        layering::check_siblings(&src.join(layer));
    }
}

/// The source files that have any of `words`, outside the folder that is their `home`.
fn strays(words: &[&str], home: &str) -> Vec<String> {
    let src = in_project("tuner/src");
    let mut files = files_under(&src);
    files.retain(|file| {
        let text = std::fs::read_to_string(src.join(file)).unwrap();
        !file.starts_with(home) && words.iter().any(|word| text.contains(word))
    });
    files
}

#[test]
fn only_cli_prints_only_view_draws_and_only_parquet_uses_polars() {
    let printing = ["print!", "println!", "io::stdout", "io::stderr", "ProgressBar"];
    assert_eq!(strays(&printing, "cli/"), [""; 0]);
    assert_eq!(strays(&["maud::"], "view/"), [""; 0]);
    assert_eq!(strays(&["polars_"], "games/parquet/"), [""; 0]);
}
