//! The commands of the manual's walk-throughs, as they are printed but with little play.

use crate::sandbox::{Sandbox, in_project, printed_by};

/// With few games and short searches.
fn shrunk(text: &str) -> String {
    let mut words: Vec<&str> = text.split(' ').collect();
    for at in 1..words.len() {
        match words[at - 1] {
            // The second is to continue a run that had the first.
            "--games" => words[at] = if words[at] == "400" { "44" } else { "40" },
            "-rounds" => words[at] = "20",
            "-each" => words[at] = "nodes=100",
            "--nodes" | "--tc" => (words[at - 1], words[at]) = ("--nodes", "100"),
            _ => {}
        }
    }
    let is_trial = text.starts_with("tuner try");
    words.join(" ") + if is_trial { " --selfplay-games 40 --games 40 --nodes 100" } else { "" }
}

/// Goes through the fenced blocks of a page. One of TOML names its file in its first line.
fn follow(page: &str) -> String {
    let (sandbox, text) = (Sandbox::new(), std::fs::read_to_string(in_project(page)).unwrap());
    let mut printed = String::new();
    sandbox.copy(&in_project("examples"), "examples");
    for block in text.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", lines) => lines
                .lines()
                .for_each(|line| printed += &printed_by(&mut sandbox.shell(&shrunk(line)))),
            ("toml", file) => {
                sandbox.write(file.lines().next().unwrap().trim_start_matches("# "), file)
            }
            ("python", script) => {
                sandbox.write("script.py", script);
                printed += &printed_by(&mut sandbox.shell("python3 script.py"));
            }
            (other, _) => assert_eq!(other, "text"),
        }
    }
    printed
}

#[test]
fn the_student_learns_what_a_knight_is_worth() {
    let printed = follow("docs/walk-knight.md");
    assert!(printed.contains("A knight is") && printed.contains("Identical"), "{printed}");
}

#[test]
fn the_hobbyist_tries_a_term() {
    let printed = follow("docs/walk-idea.md");
    assert!(printed.contains("[R]") && printed.contains("is undecided"), "{printed}");
}

#[test]
fn the_author_tests_and_tunes_an_engine() {
    let printed = follow("docs/walk-engine.md");
    for part in [
        "Ptnml(0-2)",
        "LLR   |",
        "2 weights to evaluate.c",
        "data.vf.zst",
        "44 games",
        "“reduce less",
    ] {
        assert!(printed.contains(part), "{part}: {printed}");
    }
}

#[test]
#[ignore = "needs Python's pandas, duckdb and chess"]
fn the_logs_open_in_python_and_duckdb() {
    let printed = follow("docs/logs.md");
    assert!(printed.contains("40 games") && printed.contains("adjudication"), "{printed}");
}

#[test]
fn every_link_leads_somewhere() {
    let pages = in_project("docs").read_dir().unwrap().map(|page| page.unwrap().path());
    for page in pages.chain(["README.md", "results/README.md"].map(in_project)) {
        let text = std::fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for link in links.filter(|link| !link.is_empty() && !link.starts_with("http")) {
            assert!(page.with_file_name(link).exists(), "{}: {link}", page.display());
        }
    }
}

#[test]
fn the_researcher_runs_grids_and_makes_tables() {
    let printed = follow("docs/grids.md");
    assert!(printed.contains("Saved 9 rows") && printed.contains("6 cells of match"), "{printed}");
}
