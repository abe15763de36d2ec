//! Grids, their averages, and experiments that grow.

use std::time::SystemTime;

use crate::sandbox::{Sandbox, number, printed_by};

pub(crate) const GRID: &str = r#"edition = 2
[[step]]
kind = "match"
players = ["gnu1987", "rogers"]
games = 20
grid = { nodes = [10, 30], seed = [1, 2, 3] }
"#;

const CHAIN: &str = r#"edition = 2
[[step]]
name = "games"
kind = "selfplay"
players = ["{who}"]
games = 30
nodes = 30
grid = { who = ["rogers", "gnu1987"], seed = [4, 5] }

[[step]]
name = "fitted"
kind = "fit"
set = "{who}"
data = ["games"]
only = ["material"]
grid = { prior = [1, 100] }

[[step]]
kind = "match"
players = ["fitted", "{who}"]
games = 10
nodes = 20
"#;

fn with(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("study.toml", text);
    sandbox
}

fn written(sandbox: &Sandbox, file: &str) -> SystemTime {
    sandbox.path(file).metadata().unwrap().modified().unwrap()
}

#[track_caller]
fn check_run_is_as_a_fresh_one(sandbox: &Sandbox) {
    sandbox.json("run study.toml --out fresh");
    sandbox.assert_same_runs(["run", "fresh"]);
    assert_eq!(sandbox.json("reproduce run")["exact"], true);
}

#[test]
fn each_cell_is_the_match_that_it_names_and_seeds_are_pooled() {
    let sandbox = with(GRID);
    let found = sandbox.json("run study.toml --out run");
    let alone = sandbox.json("match gnu1987 rogers --games 20 --nodes 30 --seed 2");
    assert_eq!(
        (found["steps"].as_array().unwrap().len(), &found["steps"][4]["digest"]),
        (6, &alone["digest"])
    );

    let row = &found["grids"][0]["rows"][1];
    let cells =
        row["steps"].as_array().unwrap().iter().map(|it| format!("run/{}", it.as_str().unwrap()));
    let pooled = sandbox.json(&format!("elo {}", cells.collect::<Vec<_>>().join(" ")));
    let mean = &row["figures"][0];
    assert_eq!([&mean["value"], &mean["low"]], [&pooled["elo"], &pooled["elo_low"]]);
    let page = sandbox.read("run/report.html");
    assert_eq!([page.matches("<table").count(), page.matches("<figure").count()], [1, 1]);
}

#[test]
fn seeds_that_play_the_same_games_are_no_more_evidence() {
    let sandbox = with(&GRID.replace("games = 20", "games = 4\nbook = 'two.epd'"));
    sandbox
        .write("two.epd", "4k3/pppp4/8/8/8/8/PPPP4/4K3 w - -\nr3k3/ppp5/8/8/8/8/PPP5/R3K3 w - -\n");
    let found = sandbox.json("run study.toml");
    assert_eq!(found["grids"][0]["rows"][0]["figures"][0]["high"], found["steps"][0]["elo_high"]);
}

#[test]
fn later_steps_follow_a_grid_cell_by_cell() {
    let sandbox = with(CHAIN);
    let printed = sandbox.run("run study.toml --out run").0;
    assert!(printed.contains("Step 2 of 3: fitted") && printed.contains("Each seed has its own"));
    let rows = sandbox.json("table run")["rows"].as_array().unwrap().clone();
    assert_eq!(rows.len(), 4 + 8 + 8);
    let last = &rows[19];
    assert_eq!(last["players"], "fitted_prior-100_seed-5_who-gnu1987,name=fitted; gnu1987");
    assert_eq!(rows[11]["data"], "games_seed-5_who-gnu1987");
    let [one, other] =
        [4, 5].map(|seed| sandbox.games(&format!("run/match_prior-1_seed-{seed}_who-rogers")));
    assert_ne!(one[0].fen, other[0].fen);
    let mean = &sandbox.json("table run --rows averages")["rows"]
        .as_array()
        .unwrap()
        .last()
        .unwrap()
        .clone();
    assert!(
        (number(&mean["value"]) - (number(&rows[18]["elo"]) + number(&last["elo"])) / 2.0).abs()
            < 1e-9
    );
}

#[test]
fn two_grids_over_the_same_values_are_followed_side_by_side() {
    let selfplay = |name: &str, seeds: &str| {
        format!(
            "{{ name = '{name}', kind = 'selfplay', players = ['pst'], games = 9, nodes = 9, grid = {{ seed = {seeds} }} }},"
        )
    };
    for (seeds, fits) in [("[2, 1]", 2), ("[2, 3, 4]", 1)] {
        let fit = "{ kind = 'fit', set = 'pst', data = ['a', 'b,weight=2'] }";
        let sandbox =
            with(&format!("step = [{} {} {fit}]", selfplay("a", "[1, 2]"), selfplay("b", seeds)));
        let steps = sandbox.json("run study.toml --dry-run")["steps"].clone();
        assert_eq!(steps.as_array().unwrap().iter().filter(|it| it["kind"] == "fit").count(), fits);
    }
}

#[test]
fn a_new_value_or_step_runs_only_what_is_new() {
    let sandbox = with(CHAIN);
    sandbox.json("run study.toml --out run");
    let old =
        ["games_seed-5_who-rogers/games.parquet", "fitted_prior-1_seed-4_who-rogers/summary.json"];
    let times = || old.map(|file| written(&sandbox, &format!("run/{file}")));
    let before = times();
    sandbox.edit("study.toml", "seed = [4, 5]", "seed = [3, 4, 5]");
    let new = "[[step]]\nkind = 'tournament'\nplayers = ['pst', 'rival']\ngames = 2\nnodes = 9\n";
    sandbox.edit(
        "study.toml",
        "[[step]]\nname = \"fitted\"",
        &format!("{new}[[step]]\nname = \"fitted\""),
    );
    sandbox.refuses("run study.toml --out run", &["another place", "give it a `seed`"]);
    sandbox.edit("study.toml", new, &format!("{new}seed = 8\n"));
    sandbox.json("run study.toml --out run");
    assert_eq!(times(), before);
    check_run_is_as_a_fresh_one(&sandbox);

    sandbox.edit("study.toml", "[1, 100]", "[1]");
    sandbox.refuses("run study.toml --out run", &["fitted_prior-100", "lacks"]);
}

#[test]
fn a_lone_step_keeps_its_work_when_another_is_added() {
    let first = "edition = 2\n[[step]]\nkind = 'fit'\nset = 'rival'\ndata = ['a.pgn']\nverify = true\nverify_games = 2\n";
    let ablation = "edition = 2\n[[step]]\nkind = 'ablate'\nset = 'rival'\ndata = ['a.pgn']\n";
    for (first, kind, kept) in
        [(first, "fit", "verify/games.parquet"), (ablation, "ablate", "fit/summary.json")]
    {
        let sandbox = with(first);
        sandbox.json("selfplay rogers --games 30 --nodes 30 --out games");
        sandbox.json("export games --to a.pgn");
        sandbox.json("run study.toml --out run");
        let before = written(&sandbox, &format!("run/{kept}"));
        sandbox.write(
            "study.toml",
            format!("{first}[[step]]\nkind = 'selfplay'\nplayers = ['pst']\ngames = 2\nnodes = 9"),
        );
        sandbox.json("run study.toml --out run");
        assert_eq!(written(&sandbox, &format!("run/{kind}/{kept}")), before);
        check_run_is_as_a_fresh_one(&sandbox);
    }
}

#[test]
fn a_bad_grid_is_refused_at_its_line_before_any_game() {
    let many = format!("{:?}", Vec::from_iter(1..=40));
    for (grid, words) in [
        (format!("{{ nodes = {many}, seed = {many} }}"), ["limit of 1000", "1600"]),
        ("{ nodes = [] }".into(), ["`nodes`", "empty"]),
        ("{ nodes = 5 }".into(), ["no list", "square brackets"]),
        ("{ nodes = [5, 5] }".into(), ["twice", "once"]),
        ("{ node = [5] }".into(), ["`node`", "`nodes`?"]),
        ("{ nodes = [5, 0] }".into(), ["0 nodes", "study.toml:6"]),
        ("{ nodes = [5], games = [2] }".into(), ["both here and in the grid", "study.toml:5"]),
        ("{ kind = ['fit'] }".into(), ["cannot vary", "a step for each"]),
        ("{}".into(), ["varies nothing", "nodes = [100"]),
    ] {
        let sandbox = with(&GRID.replace("{ nodes = [10, 30], seed = [1, 2, 3] }", &grid));
        sandbox.refuses("run study.toml", &words);
        assert!(!sandbox.path("results").exists());
    }
}

#[test]
fn a_word_of_a_grid_is_no_setting_and_an_inherited_key_keeps_its_own_column() {
    let sandbox = with(
        "step = [
            { kind = 'selfplay', players = ['pst,depth={depth}'], games = 9, grid = { depth = [1, 2] } },
            { kind = 'fit', set = 'pst', data = ['selfplay'], only = ['material'] },
            { kind = 'match', players = ['fit', 'pst,depth={depth}'], games = 2, depth = 3 },
        ]",
    );
    let found = sandbox.json("run study.toml --out run");
    assert_eq!(found["steps"][5]["limits"], "depth 3 against depth 2");
    let row = &sandbox.json("table run")["rows"][5];
    assert_eq!([&row["selfplay.depth"], &row["depth"]], [2, 3]);
}

#[test]
fn a_grid_invents_no_figure_where_its_cells_have_none() {
    let sandbox = with(
        "step = [
            { kind = 'spsa', players = ['pst'], tune = ['material.rook'], games = 2, nodes = 9, verify_games = 0, GRID },
            { kind = 'improve', set = 'pst', rounds = 1, games = 9, nodes = 9, test_games = 2, GRID },
            { kind = 'sweep', players = ['pst'], range = ['move_overhead_ms=0..99'], games = 8, nodes = 9, verify_games = 0, GRID },
        ]".replace("GRID", "grid = { seed = [1, 2] }").as_str(),
    );
    let printed =
        printed_by(sandbox.command("run study.toml").env("COLUMNS", "999")).replace("\n  ", " ");
    for words in [
        "no figure has an interval",
        "Elo over the start is +0",
        "flat from 0 to 99",
        "do not determine",
    ] {
        assert!(printed.contains(words), "{words}: {printed}");
    }
}

#[test]
fn seeds_with_players_of_their_own_are_not_pooled_as_one_match() {
    let sandbox = with(
        "[[step]]\nkind = 'match'\nplayers = ['set{seed}.toml', 'rogers']\ngames = 20\nnodes = 30\n\
         grid = { seed = [1, 2, 3] }",
    );
    sandbox.write("set1.toml", "extends = 'gnu1987'");
    for name in ["set2.toml", "set3.toml"] {
        sandbox.write(name, "extends = 'rogers'\nmaterial = { queen = -300, rook = -200 }");
    }
    let (said, _) = sandbox.run("run study.toml");
    assert!(!said.contains("came again") && !said.contains("Elo is +"), "{said}");
}

#[test]
fn a_grid_of_fits_has_no_one_set_of_weights_to_export() {
    let sandbox = with(CHAIN);
    sandbox.json("run study.toml --out run");
    sandbox.refuses("export run --to weights.h", &["each cell of `fitted`", "name one"]);
}
