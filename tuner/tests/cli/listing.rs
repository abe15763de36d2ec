//! Finding a run again.

use crate::sandbox::{Sandbox, our_engine};

fn folders(sandbox: &Sandbox, filter: &str) -> String {
    let listed = sandbox.json(&format!("runs {filter}"));
    let names =
        listed["runs"].as_array().unwrap().iter().map(|it| &it["folder"].as_str().unwrap()[8..]);
    names.collect::<Vec<_>>().join(" ")
}

#[test]
fn runs_are_listed_newest_first_and_filtered() {
    let (sandbox, engine) = (Sandbox::new(), our_engine("uci", "pst"));
    sandbox.run("selfplay pst --games 2 --nodes 9 --out results/b --note 'Try LMR'");
    sandbox.run(&format!("match '{engine},name=dev' rogers --games 2 --nodes 9 --out results/c"));
    sandbox.run("match pst rogers --games 2 --nodes 9 --out results/a");
    sandbox.edit("results/b/run.json", "\"started\": \"20", "\"started\": \"19");
    for (filter, expected) in [
        ("", "a c b"),
        ("--last 1", "a"),
        ("--find lmr", "b"),
        ("--find rogers --find 'Counterweight 0'", "c"),
        ("--kind selfplay", "b"),
        ("--since 2d", "a c"),
        ("--since 2001-01-31", "a c"),
        ("--state stopped", ""),
    ] {
        assert_eq!(folders(&sandbox, filter), expected, "{filter}");
    }
    let run = &sandbox.json("runs --find dev")["runs"][0];
    assert_eq!(run["engines"]["dev"], concat!("Counterweight ", env!("CARGO_PKG_VERSION")));
    assert!(
        run["version"] == env!("CARGO_PKG_VERSION") && run["seconds"].as_f64() > Some(0.0),
        "{run}"
    );
    sandbox.refuses("runs --since lately", &["lately", "12h"]);
    sandbox.refuses("runs --kind mach", &["`match`?"]);
}

#[test]
fn a_note_is_no_part_of_what_is_compared() {
    let sandbox = Sandbox::new();
    let line = "match pst rogers --games 2 --nodes 9";
    let first = sandbox.json(&format!("{line} --note first"));
    let before = sandbox.json("runs")["runs"][0].clone();
    assert_eq!(sandbox.json(&format!("{line} --note second")), first);
    sandbox.run(line);
    let after = &sandbox.json("runs")["runs"][0];
    assert!(after["note"] == "second" && after["ended"] == before["ended"], "{after}");
    assert!(sandbox.read("results/match/report.html").contains("second"));
    sandbox.write("results/match/run.json", "damaged");
    let found = sandbox.json("reproduce results/match");
    assert!(found["exact"] == true && found["not_checked"] == serde_json::json!([]), "{found}");
    assert_eq!(sandbox.json("runs")["runs"][0]["state"], "finished");
}

#[test]
fn the_index_links_to_each_report_and_keeps_text_as_text() {
    let sandbox = Sandbox::new();
    sandbox
        .run("selfplay pst --games 2 --nodes 9 --out 'results/a #1' --note '<script>x</script>'");
    (0..2).for_each(|_| _ = sandbox.run("runs --index"));
    let index = sandbox.read("results/index.html");
    assert!(index.contains("href=\"a%20%231/report.html\"") && index.contains("&lt;script&gt;x"));
    sandbox.write("results/index.html", "mine");
    sandbox.refuses("runs --index", &["in the way"]);
}
