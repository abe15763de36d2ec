//! `report.html`, and `report`.

use crate::sandbox::{Sandbox, in_project, number, printed_by};
use crate::stored::finished_runs;

const HOSTILE: &str = "</script><img src=x onerror=alert(1)>&amp;";

fn hostile_match(sandbox: &Sandbox) {
    sandbox.json(&format!(
        "match 'gnu1987,name={HOSTILE}' textbook --games 60 --nodes 100 --sprt 0,5 --out run"
    ));
}

#[test]
fn every_run_has_a_page_that_can_be_made_again_and_keeps_names_text() {
    let sandbox = Sandbox::new();
    hostile_match(&sandbox);
    let page = sandbox.read("run/report.html");
    for part in [
        "Elo over time",
        "The sequential test",
        "Pairs of games",
        "How the games ended",
        "tuner reproduce",
    ] {
        assert!(page.contains(part), "{part}");
    }
    assert!(!page.contains("<img") && page.contains("&lt;img"));
    std::fs::remove_file(sandbox.path("run/report.html")).unwrap();
    let written = sandbox.json("report run --chart chart.svg");
    assert!(written["findings"][0].as_str().unwrap().starts_with(HOSTILE));
    assert_eq!(sandbox.read("run/report.html"), page);
    assert!(sandbox.read("chart.svg").starts_with("<svg"));
    sandbox.refuses("report run --out run/summary.json", &["in the way"]);
}

#[test]
fn a_page_does_not_grow_with_its_games() {
    let sandbox = Sandbox::new();
    let [few, many] = [300, 3000].map(|games| {
        sandbox.json(&format!("match rival pst --games {games} --nodes 1 --out {games}"));
        sandbox.read(&format!("{games}/report.html")).len()
    });
    assert!(many < few + few / 10, "{few} {many}");
}

#[test]
fn runs_are_compared_side_by_side_and_a_fit_is_calibrated() {
    let sandbox = Sandbox::new();
    sandbox.json("selfplay rogers --games 300 --nodes 50 --out games");
    for label in ["result", "td"] {
        let fit = sandbox
            .json(&format!("fit rogers --data games --label {label} --holdout 0 --out {label}"));
        let bins = fit["calibration"].as_array().unwrap();
        assert_eq!(
            bins.iter().map(|bin| number(&bin["positions"])).sum::<f64>(),
            number(&fit["positions"])
        );
        let miss = |bin: &serde_json::Value| {
            number(&bin["positions"]) * (number(&bin["observed"]) - number(&bin["predicted"])).abs()
        };
        assert!(bins.iter().map(miss).sum::<f64>() < 0.1 * number(&fit["positions"]), "{bins:?}");
    }
    assert_eq!(sandbox.json("report result td")["findings"].as_array().unwrap().len(), 3);
    assert!(sandbox.read("comparison.html").contains("Side by side"));
}

#[test]
#[ignore = "needs Chromium and Python's playwright"]
fn pages_work_in_a_browser() {
    let sandbox = Sandbox::new();
    hostile_match(&sandbox);
    for (number, run) in finished_runs().iter().enumerate() {
        sandbox.json(&format!("report '{run}' --out {number}.html"));
    }
    let players =
        "modern gnu1987 gnu1987-tuned textbook chessmate chessmate-printed rogers rival pst";
    sandbox.json(&format!("tournament {players} --games 2 --nodes 9 --out league"));
    sandbox.json("report league --out league.html");
    sandbox.python("browse.py", &[HOSTILE]);
}

/// Just its words and numbers, in order.
fn words(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
}

#[test]
fn the_page_says_all_that_the_terminal_does() {
    let sandbox = Sandbox::new();
    for run in
        ["match", "tournament", "selfplay", "import", "fit", "improve", "spsa", "ablate", "sweep"]
    {
        sandbox.copy_from_release_1(&format!("runs/{run}"), run);
        sandbox.json(&format!("run {run}"));
        let printed =
            printed_by(sandbox.command(&format!("reproduce {run}")).env("COLUMNS", "999"));
        sandbox.json(&format!("report {run}"));
        let page = sandbox.read(&format!("{run}/report.html"));
        let text: Vec<&str> =
            page.split('<').map(|tag| tag.split_once('>').unwrap_or_default().1).collect();
        let shown = words(&text.join(" ")).join(" ");
        let findings =
            &printed[..printed.find("Identical").or(printed.find("The same within")).unwrap()];
        assert!(findings.lines().count() > 5);
        for line in findings.lines() {
            let line = words(line.trim_start_matches("  Note")).join(" ");
            assert!(shown.contains(&line), "{run}: {line}");
        }
    }
}

#[test]
fn a_published_result_has_a_report_without_its_games() {
    let sandbox = Sandbox::new();
    for result in in_project("results/published").read_dir().unwrap() {
        let line = format!("report '{}' --out page.html", result.unwrap().path().display());
        assert!(sandbox.json(&line)["findings"][0].is_string());
    }
}
