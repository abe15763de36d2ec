//! Tags, and choosing the data for a fit by them and by the position.

use crate::sandbox::{Sandbox, number};
use crate::studies::named;

const FIT: &str = "fit rival --only material --holdout 0";

/// Sixty games, of which every third has a strong White and every other is from 1999.
fn with_tagged_games() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.json("selfplay rogers --games 60 --nodes 30 --out games");
    let text = sandbox.run("export games --to -").0;
    let tagged = |(at, game): (usize, &str)| {
        let today = game.split("[Date \"").nth(1).unwrap()[..10].to_owned();
        let game = game.replacen(&today, ["1999.05.??", "2004.01.02"][at % 2], 1);
        format!(
            "[Event \"Réti \\\"{at}\\\"\"]\n[WhiteElo \"{}\"]\n{game}",
            ["2700", "985", "?"][at % 3]
        )
    };
    sandbox.write(
        "a.pgn",
        text.split("[Event \"?\"]\n").skip(1).enumerate().map(tagged).collect::<String>(),
    );
    sandbox
}

#[test]
fn tags_last_through_an_import_and_choose_the_games() {
    let sandbox = with_tagged_games();
    sandbox.json("import a.pgn --out imported");
    sandbox.json("export imported --to b.pgn");
    assert!(
        sandbox
            .read("b.pgn")
            .contains("[Event \"Réti \\\"7\\\"\"]\n[Site \"?\"]\n[Date \"2004.01.02\"]")
    );
    for data in ["a.pgn", "imported", "b.pgn"] {
        let found = sandbox
            .json(&format!("{FIT} --data {data} --where 'WhiteElo >= 2600' --where 'Date < 2000'"));
        assert_eq!(found["games"], 10, "{data}");
        assert!(
            number(&found["dropped"]["no_tag"]) > 0.0
                && number(&found["dropped"]["not_chosen"]) > 0.0
        );
    }
}

#[test]
fn positions_are_chosen_by_ply_phase_and_material_and_thinned() {
    let sandbox = with_tagged_games();
    sandbox.json("export games --to rows.txt --format bullet");
    let positions = |data: &str, flags: &str| {
        number(&sandbox.json(&format!("{FIT} --data {data} {flags}"))["positions"])
    };
    for data in ["games", "rows.txt"] {
        for [some, rest] in [
            ["ply > 20", "ply <= 20"],
            ["phase = opening", "phase > opening"],
            ["material < 50", "material >= 50"],
        ] {
            let [some, rest] = [some, rest].map(|it| positions(data, &format!("--where '{it}'")));
            assert_eq!(some + rest, positions(data, ""));
        }
    }
    assert_eq!(positions("games", "--one-per game"), 60.0);
    assert!(
        (200.0..positions("games", "") / 3.0).contains(&positions("games", "--one-per material"))
    );
}

#[test]
fn a_planted_advantage_for_white_is_found_and_is_no_part_of_the_set() {
    let sandbox = Sandbox::new();
    let boards = [
        ("4k3/p7/8/8/8/8/P7/4K3", 0.0),
        ("4k3/p7/8/8/8/8/PP6/4K3", 100.0),
        ("4k3/pp6/8/8/8/8/P7/4K3", -100.0),
    ];
    let rows = (1..=40).flat_map(|file| {
        boards.map(|(board, lead): (&str, f64)| {
            let kings = board.replacen("4k3", ["k7", "1k6", "2k5", "3k4", "4k3"][file % 5], 1);
            format!(
                "{kings} w - - 0 {file} [{:.4}]\n",
                1.0 / (1.0 + (-(lead + 40.0) / 200.0).exp())
            )
        })
    });
    sandbox.write("rows.txt", rows.collect::<String>());
    let found =
        sandbox.json(&format!("{FIT} --data rows.txt --white-advantage --prior 0 --out run"));
    assert!(
        (number(&named(&found["weights"], "white_advantage")["value"]) - 40.0).abs() < 1.0,
        "{found}"
    );
    assert!(!sandbox.read("run/weights.toml").contains("white"));
}

#[test]
fn an_unknown_tag_is_refused_before_any_game() {
    let sandbox = with_tagged_games();
    for data in ["import", "selfplay", "a.pgn"] {
        sandbox.write(
            "study.toml",
            format!(
                "[[step]]\nkind = 'selfplay'\nplayers = ['pst']\ngames = 9\nnodes = 9\n[[step]]\nkind = 'import'\n\
                 files = ['a.pgn']\n[[step]]\nkind = 'fit'\nset = 'pst'\ndata = ['{data}']\nwhere = ['WhiteEllo > 1']"
            ),
        );
        sandbox.refuses("run study.toml", &["unknown tag `WhiteEllo`", "study.toml:13"]);
    }
    assert!(!sandbox.path("results").exists());
    sandbox.json("export games --to rows.txt --format bullet");
    for (flags, words) in [
        ("a.pgn --where 'WhiteElo > 3000'", ["too few", "--where"]),
        ("a.pgn --where 'WhiteElo 3000'", ["not a comparison", ">="]),
        ("rows.txt --where 'WhiteElo > 1'", ["no tags", "PGN"]),
        ("rows.txt --one-per game", ["whole games", "PGN"]),
    ] {
        sandbox.refuses(&format!("{FIT} --data {flags}"), &words);
    }
}
