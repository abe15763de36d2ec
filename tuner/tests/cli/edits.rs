//! No edit to a stored file gets past `reproduce`, `report` or a resumed run.

use crate::sandbox::{Sandbox, files_under};

const STEPS: &str = r#"
edition = 2
description = "Every file of a longer run"
step = [
    { kind = "selfplay", players = ["rival"], games = 30, nodes = 40 },
    { kind = "fit", name = "fitted", set = "rival", data = ["selfplay"] },
    { kind = "match", players = ["fitted", "rival"], games = 4, nodes = 40 },
]
"#;

/// A run of each kind, in the order in which they can be made.
const RUNS: [&str; 16] = [
    "run steps.toml",
    "selfplay rogers --games 20 --nodes 40",
    "import games.pgn",
    "match rival rogers --games 4 --nodes 40 --sprt 0,5 --book games.pgn",
    "tournament rival rogers pst --games 2 --nodes 40",
    "fit rogers --data 1 --only material --verify --verify-games 2 --verify-nodes 40",
    "fit --features features.txt",
    "improve rival --rounds 1 --games 20 --nodes 40 --test-games 4",
    "spsa rival --tune material.knight --games 8 --pairs 2 --nodes 40 --verify-games 2",
    "ablate rival --group pawn --selfplay-games 40 --games 2 --nodes 40",
    "sweep rival material.knight --values 100,500 --games 2 --nodes 40",
    "try rogers --base rival --selfplay-games 20 --games 2 --nodes 40",
    "discover rival --rounds 1 --games 20 --nodes 40 --terms 1 --no-catalogue --test-games 2",
    "ablate rival --together --games 4 --nodes 40",
    "attribute rival rogers --games 6 --nodes 40",
    "sweep rival --range material.knight=100..500 --games 6 --nodes 40",
];

fn with_steps() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("steps.toml", STEPS);
    sandbox.json("run steps.toml --out run");
    sandbox
}

/// The file with its last digit changed, cut in half, and gone.
fn edits_of(original: &[u8]) -> [Option<Vec<u8>>; 3] {
    let mut changed = original.to_vec();
    changed[original.iter().rposition(|byte| (b'2'..=b'9').contains(byte)).unwrap()] ^= 1;
    [Some(changed), Some(original[..original.len() / 2].to_vec()), None]
}

#[test]
fn each_edit_of_each_file_of_each_kind_of_run_is_noticed() {
    let sandbox = Sandbox::new();
    sandbox.write("steps.toml", STEPS);
    sandbox.write("games.pgn", "1. e4 e5 2. Nf3 1-0\n\n1. d4 d5 2. c4 0-1\n");
    let row = |row: i32| {
        format!(
            "{} game={row} pawn:{} moves:{}\n",
            i32::from(row % 3 > 0),
            row % 3 - row % 2,
            row % 4
        )
    };
    sandbox.write("features.txt", (0..60).map(row).collect::<String>());

    let schema = sandbox.json("schema experiment");
    for kind in schema["definitions"]["step"]["anyOf"].as_array().unwrap() {
        let kind = kind["properties"]["kind"]["const"].as_str().unwrap();
        let command = match kind {
            "propose" => "discover",
            "randomised" => "attribute",
            _ => kind,
        };
        assert!(RUNS.iter().any(|line| line.starts_with(command)), "no run of {kind} is edited");
    }

    for (run, line) in RUNS.iter().enumerate() {
        sandbox.json(&format!("{line} --out {run}"));
        let mut files = files_under(&sandbox.path(&run.to_string()));
        files.retain(|file| !file.ends_with(".lock") && file != "run.json");
        let whole = sandbox.json(&format!("reproduce {run}"));
        let timings = usize::from(line.starts_with("try"));
        assert!(
            whole["exact"] == true && whole["not_checked"][timings].is_null(),
            "{line}: {whole}"
        );
        assert_eq!(whole["files_checked"], files.len(), "{line}");
        for file in files {
            let path = sandbox.path(&format!("{run}/{file}"));
            let original = std::fs::read(&path).unwrap();
            for edit in edits_of(&original) {
                // A report can be made again. Without its summary or experiment, there is no run to check.
                let statuses = match (&file[..], &edit) {
                    ("report.html", None) => 0..=0,
                    ("summary.json", None) => 2..=2,
                    ("experiment.toml", _) => 1..=2,
                    _ => 1..=1,
                };
                edit.map_or_else(|| std::fs::remove_file(&path), |it| std::fs::write(&path, it))
                    .unwrap();
                let output =
                    sandbox.command(&format!("reproduce {run} --sample 1")).output().unwrap();
                assert!(
                    statuses.contains(&output.status.code().unwrap()),
                    "{line}: {file}: {output:?}"
                );
            }
            std::fs::write(&path, original).unwrap();
        }
    }
}

/// `text` with a 1 before the first number that follows `mark`.
fn with_other_figure(text: &str, mark: &str) -> String {
    let from = text.find(mark).unwrap();
    let is_figure =
        |&at: &usize| text.as_bytes()[at].is_ascii_digit() && text.as_bytes()[at - 1] == b' ';
    let at = (from + 1..text.len()).find(is_figure).unwrap();
    format!("{}1{}", &text[..at], &text[at..])
}

#[test]
fn an_edited_figure_is_noticed_even_where_release_1_left_no_checksums() {
    let sandbox = Sandbox::new();
    for run in
        ["steps", "match", "tournament", "fit", "features", "improve", "spsa", "ablate", "sweep"]
    {
        sandbox.copy_from_release_1(&format!("runs/{run}"), run);
        for file in files_under(&sandbox.path(run)) {
            let path = sandbox.path(&format!("{run}/{file}"));
            let original = std::fs::read(&path).unwrap();
            let text = String::from_utf8_lossy(&original);
            let edited = match file.rsplit('/').next().unwrap() {
                "summary.json" => with_other_figure(&text, "\"kind\"").into(),
                "experiment.toml" if run != "match" => with_other_figure(&text, "seed").into(),
                "experiment.toml" => with_other_figure(&text, "nodes").into(),
                "parameters.txt" => with_other_figure(&text, "float").into_bytes(),
                "weights.toml" | "path.csv" => text
                    .trim_end()
                    .rsplit_once('\n')
                    .unwrap()
                    .0
                    .replace("knight = ", "knight = 1")
                    .into(),
                _ => original[..original.len() / 2].to_vec(),
            };
            std::fs::write(&path, edited).unwrap();
            sandbox.differences(run);
            std::fs::write(&path, &original).unwrap();
        }
    }
    sandbox.edit("match/summary.json", "\"plies\"", "\"plys\"");
    sandbox.differences("match");
}

#[test]
fn a_sample_says_what_it_left_out_and_compares_the_files_of_a_fit() {
    let sandbox = Sandbox::new();
    sandbox.copy_from_release_1("runs/resumed", "old");
    let said = sandbox.run("reproduce old --sample 5").0;
    assert!(
        !said.contains("Identical")
            && said.contains("55 of 60 games")
            && said.contains("fitted: the fit"),
        "{said}"
    );
    sandbox.edit("old/fitted/weights.toml", "rook = ", "rook = 1");
    let found = sandbox.differences("old/fitted --sample 5");
    assert!(found["differences"].to_string().contains("material.rook"), "{found}");

    let sandbox = with_steps();
    sandbox.edit("run/fitted/summary.json", "\"loss_after\": 0", "\"loss_after\": 1");
    sandbox.differences("run/fitted --sample 5");
}

#[test]
fn other_line_endings_are_no_edit() {
    let sandbox = with_steps();
    for file in files_under(&sandbox.path("run")).iter().filter(|it| !it.ends_with("parquet")) {
        let file = format!("run/{file}");
        sandbox.write(&file, sandbox.read(&file).replace('\n', "\r\n"));
    }
    assert_eq!(sandbox.json("reproduce run")["exact"], true);
}

#[test]
fn an_edited_figure_is_not_published_and_running_again_mends_it() {
    let sandbox = with_steps();
    sandbox.copy_from_release_1("runs/steps", "old");
    sandbox.copy_from_release_1("runs/match", "lone");
    let original = sandbox.read("run/summary.json");
    for run in ["run", "old", "lone"] {
        sandbox.edit(&format!("{run}/summary.json"), "\"wins\": ", "\"wins\": 1");
        sandbox.refuses(&format!("report {run}"), &["summary.json", "restore"]);
    }
    assert_eq!(sandbox.json("runs run")["runs"][0]["state"], "unreadable");
    for run in ["run", "old", "lone"] {
        sandbox.json(&format!("run {run}"));
        assert_eq!(sandbox.json(&format!("reproduce {run}"))["identical"], true);
    }
    assert_eq!(sandbox.read("run/summary.json"), original);
}

#[test]
fn the_next_step_never_plays_a_damaged_set() {
    let sandbox = with_steps();
    sandbox.copy_from_release_1("runs/steps", "old");
    for run in ["run", "old"] {
        let digest = sandbox.json(&format!("elo {run}/match"))["digest"].clone();
        let file = format!("{run}/fitted/weights.toml");
        let whole = sandbox.read(&file);
        sandbox.write(&file, &whole[..whole.find("\nrook").unwrap()]);
        std::fs::remove_dir_all(sandbox.path(&format!("{run}/match"))).unwrap();
        assert_eq!(sandbox.json(&format!("run {run}"))["steps"][2]["digest"], digest);
        assert_eq!(sandbox.json(&format!("reproduce {run}"))["identical"], true);
    }
    assert!(!sandbox.read("run/fitted/weights.toml.damaged").contains("rook"));
}

#[test]
fn a_fit_whose_figures_were_edited_is_done_again() {
    let sandbox = with_steps();
    let first = sandbox.json("fit rival --data run/selfplay --out fit");
    sandbox.edit("fit/summary.json", "\"loss_after\": 0", "\"loss_after\": 1");
    assert_eq!(sandbox.json("run fit")["steps"][0]["loss_after"], first["loss_after"]);
}

#[test]
fn a_log_that_is_played_again_serves_the_later_steps() {
    let sandbox = Sandbox::new();
    for (run, log) in [("steps", "selfplay"), ("improve", "01-selfplay")] {
        sandbox.copy_from_release_1(&format!("runs/{run}"), run);
        let before = sandbox.json(&format!("run {run}"));
        std::fs::remove_file(sandbox.path(&format!("{run}/{log}/games.parquet"))).unwrap();
        assert_eq!(sandbox.json(&format!("run {run}")), before);
        assert_eq!(sandbox.json(&format!("reproduce {run}"))["identical"], true);
    }
}

#[test]
fn a_changed_file_of_a_run_is_not_read_in_silence() {
    let sandbox = with_steps();
    let lines = [
        "export run --to weights.json",
        "export run/selfplay --to games.pgn",
        "elo run/selfplay/games.parquet",
        "fit rival --data run",
    ];
    let warns = |line: &str| sandbox.run(line).1.contains("has changed since the run wrote it");
    assert!(!lines.into_iter().any(warns));
    sandbox.edit("run/fitted/weights.toml", "rook = ", "rook = 1");
    sandbox.json("export run/selfplay --to copy.parquet");
    std::fs::copy(sandbox.path("copy.parquet"), sandbox.path("run/selfplay/games.parquet"))
        .unwrap();
    assert!(lines.into_iter().all(warns));
}
