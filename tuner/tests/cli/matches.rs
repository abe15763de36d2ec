use crate::sandbox::{Sandbox, number, our_engine};

#[test]
fn a_match_is_the_same_on_any_threads_and_its_log_gives_its_figures() {
    let sandbox = Sandbox::new();
    let play = |threads| {
        format!("match gnu1987 pst --games 40 --nodes 300 --threads {threads} --out t{threads}")
    };
    let (played, warnings) = sandbox.json_and_warnings(&play(1));
    sandbox.json(&play(3));
    assert_eq!(warnings, "");
    assert_eq!(sandbox.read("t1/summary.json"), sandbox.read("t3/summary.json"));
    assert!(number(&played["elo_low"]) > 0.0 && played["distinct_games"] == 40, "{played}");
    let rated = sandbox.json("elo t3/games.parquet");
    for key in ["games", "wins", "draws", "losses", "pentanomial", "elo", "nelo", "los", "digest"] {
        assert_eq!(rated[key], played[key], "{key}");
    }
    assert_ne!(
        sandbox.json("match gnu1987 pst --games 40 --nodes 300 --seed 2")["digest"],
        played["digest"]
    );
}

#[test]
fn a_player_against_itself_is_level_in_every_pair() {
    let played = Sandbox::new().json("match pst pst --games 40 --depth 2");
    assert_eq!((&played["pentanomial"][2], &played["distinct_games"]), (&20.into(), &20.into()));
    assert!(played["elo"] == 0.0 && played["note"].is_string() && played["player_b"] == "pst #2");
}

#[test]
fn soft_nodes_beat_as_many_hard_ones_and_repeat() {
    let sandbox = Sandbox::new();
    let line = "match gnu1987,soft_nodes=400 gnu1987,nodes=400 --games 400 --out soft";
    assert!(number(&sandbox.json(line)["elo_low"]) > 0.0);
    assert_eq!(sandbox.json("reproduce soft --sample 40 --threads 1")["identical"], true);
    sandbox.refuses("selfplay pst --soft-nodes 0", &["0 nodes", "1 or more"]);
    let engine = our_engine("uci", "pst");
    sandbox
        .refuses(&format!("match '{engine}' pst --soft-nodes 99"), &["outside engine", "`nodes`"]);
}

#[test]
fn adjudication_can_be_switched_off() {
    let (sandbox, play) = (Sandbox::new(), "selfplay gnu1987 --games 10 --nodes 200");
    assert!(sandbox.json(play)["terminations"]["adjudication"].is_number());
    assert!(
        sandbox.json(&format!("{play} --resign off --draw off"))["terminations"]["adjudication"]
            .is_null()
    );
}

#[test]
fn a_short_book_is_not_played_twice_and_a_finished_line_is_skipped() {
    let sandbox = Sandbox::new();
    let open = "rnbqkbnr/ppp2ppp/8/3Pp3/8/8/PPPP1PPP/RNBQKBNR w KQkq e6";
    sandbox.write(
        "book.epd",
        format!(
            "{open}\r\n\r\n7k/8/8/8/8/8/8/KB1B4 w - - 0 1\r\n4k3/pp6/8/8/8/8/PP6/4K3 b - -\r\n"
        ),
    );
    let (played, warnings) =
        sandbox.json_and_warnings("match gnu1987 pst --games 20 --nodes 200 --book book.epd");
    assert_eq!(played["games"], 4);
    assert!(warnings.contains("book.epd:3") && warnings.contains("has 2 openings"), "{warnings}");
}

#[test]
fn clocked_games_say_that_they_do_not_repeat() {
    let (text, warnings) =
        Sandbox::new().run("match gnu1987 pst --games 2 --tc 0.002/move --threads 200");
    assert!(
        text.contains("cannot be repeated") && warnings.contains("timed games"),
        "{text}{warnings}"
    );
}

#[test]
fn bad_settings_are_refused_before_anything_is_written() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.toml", "extends = \"gnu1987\"\n[material]\nknigth = 3\n");
    sandbox.write("bad.epd", "8/8/8/8/8/8/8/Kk6 w - -\n");
    for (arguments, words) in [
        ("bad.toml pst --games 2 --nodes 9", &["bad.toml:3", "`material.knight`?"][..]),
        ("gone.toml pst --games 2 --nodes 9", &["gone.toml", "check the path"]),
        ("gnu1978 pst --games 2 --nodes 9", &["`gnu1987`?"]),
        ("pst,option.nul_move=false pst --games 2 --nodes 9", &["`null_move`?"]),
        ("pst pst --games 2 --nodes 9 --book bad.epd", &["bad.epd:1", "kings"]),
        ("pst pst --games 2", &["--nodes"]),
        ("pst pst --games 0 --nodes 9", &["0 games"]),
    ] {
        sandbox.refuses(&format!("match {arguments}"), words);
    }
    assert!(!sandbox.path("results").exists());
}

#[test]
fn a_tournament_is_rated_about_its_mean_or_an_anchor() {
    let (sandbox, play) =
        (Sandbox::new(), "tournament gnu1987 rogers chessmate --games 40 --nodes 100");
    let elos = |rated: &serde_json::Value| {
        rated["players"].as_array().unwrap().iter().map(|it| number(&it["elo"])).collect::<Vec<_>>()
    };
    let played = sandbox.json(&format!("{play} --out run"));
    assert!(
        elos(&played).iter().sum::<f64>().abs() < 1e-6 && played["players"][0]["games"] == 80,
        "{played}"
    );
    let anchored = elos(&sandbox.json("elo run --anchor gnu1987=2000"));
    assert!(
        anchored[0] == 2000.0
            && (anchored[1] - 2000.0 - elos(&played)[1] + elos(&played)[0]).abs() < 1e-6
    );
    assert_eq!(sandbox.json(&format!("{play} --gauntlet"))["games"], 80);
    sandbox.refuses(&format!("{play} --anchor roger=1"), &["`rogers`?"]);
}

#[test]
fn what_cannot_be_rated_is_said() {
    let sandbox = Sandbox::new();
    let game =
        |[white, black]: [&str; 2]| format!("[White \"{white}\"]\n[Black \"{black}\"]\n\n0-1\n\n");
    sandbox.write(
        "games.pgn",
        [["a", "b"], ["b", "a"], ["c", "d"], ["d", "c"], ["e", "a"]].map(game).concat(),
    );
    let rated = sandbox.json("elo games.pgn");
    let notes = rated["notes"].to_string();
    assert!(
        ["2 groups", "e scored no points", "Black won every game"]
            .iter()
            .all(|it| notes.contains(it)),
        "{notes}"
    );
    assert!(rated["players"][0]["elo"] == 0.0 && rated["players"][4]["elo"].is_null());
    assert!(sandbox.json("elo --pentanomial 0,0,0,0,0")["note"].is_string());
    assert!(sandbox.json("elo --pentanomial 144,3,1,0,0 --sprt -1500,-500")["llr"].is_number());
    let (_, warnings) = sandbox.run("elo --pentanomial 5,20,50,25,8 --anchor a=2000");
    assert!(warnings.contains("--anchor does nothing"), "{warnings}");
}

#[test]
fn soft_nodes_follow_the_settings_of_time_and_need_a_game() {
    let sandbox = Sandbox::new();
    let play = |first: &str, limit: &str| {
        sandbox.json(&format!("match {first} gnu1987 {limit} 200 --games 4"))
    };
    let steady = "gnu1987,option.adaptive_time=false";
    assert_ne!(play(steady, "--soft-nodes")["plies"], play("gnu1987", "--soft-nodes")["plies"]);
    let notes = |limit| play(steady, limit)["notes"].to_string();
    assert!(
        notes("--soft-nodes").contains("adaptive_time")
            && !notes("--nodes").contains("adaptive_time")
    );
    sandbox.write("suite.epd", "4k3/8/8/8/8/8/4P3/4K3 w - - bm e4;\n");
    sandbox.refuses("suite gnu1987 suite.epd --soft-nodes 200", &["over a game", "--nodes"]);
}
