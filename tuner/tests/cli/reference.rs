//! Right answers that were worked out elsewhere.

use crate::sandbox::{Sandbox, number, reference_table};

#[test]
#[ignore = "needs the reference data"]
fn match_statistics_agree_with_published_ones() {
    let (sandbox, rows) = (Sandbox::new(), reference_table("expected/statistics.tsv"));
    assert!(rows.len() > 10);
    for row in rows {
        let [counts, model, elo0, elo1] =
            ["pentanomial", "model", "elo0", "elo1"].map(|key| &row[key]);
        let found = sandbox
            .json(&format!("elo --pentanomial {counts} --sprt {elo0},{elo1} --model {model}"));
        for key in ["elo", "elo_low", "elo_high", "nelo", "los", "llr"] {
            let Ok(expected) = row[key].parse::<f64>() else { continue };
            let tolerance =
                if ["los", "llr"].contains(&key) { 0.001 } else { (expected.abs() / 1e3).max(0.2) };
            assert!((number(&found[key]) - expected).abs() < tolerance, "{counts} {key}: {found}");
        }
    }
}
