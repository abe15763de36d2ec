//! Outside engines: mocks for the faults, and Debian's for real games.

use std::time::Duration;

use crate::sandbox::{Sandbox, number, wait_until};

/// With a book whose openings suit the mock.
pub(crate) fn with_mock() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("mock.sh", include_str!("mock_engine.sh"));
    sandbox.write(
        "book.epd",
        (1..7)
            .map(|gap| format!("4k1n1/8/8/{gap}p{}/{gap}P{}/8/8/4K1N1 w - -\n", 7 - gap, 7 - gap))
            .collect::<String>(),
    );
    sandbox
}

pub(crate) fn against_sound_mock(fault: &str, rest: &str) -> String {
    format!(
        "match 'uci:sh mock.sh {fault},name=faulty' 'uci:sh mock.sh,name=sound' --book book.epd --threads 1 {rest}"
    )
}

fn assert_no_mock_is_left(sandbox: &Sandbox) {
    for pid in sandbox.read("pids").lines() {
        let probe =
            std::process::Command::new("sh").args(["-c", "kill -0 $0", pid]).output().unwrap();
        assert!(!probe.status.success(), "{pid} lives");
    }
}

#[test]
fn a_fault_forfeits_one_game_and_the_next_gets_a_fresh_process() {
    for (fault, limit, reason) in [
        ("silent", "--nodes 9 --timeout 0.5", "no answer"),
        ("late", "--nodes 9 --timeout 0.5", "no answer"),
        ("late", "--tc 0.4/move", "time"),
        ("exits", "--nodes 9", "exited"),
        ("floods", "--nodes 9 --timeout 60", "flooded its output"),
        ("babbles", "--nodes 9", "illegal move ????"),
    ] {
        let sandbox = with_mock();
        let played = sandbox
            .json(&against_sound_mock(&format!("{fault} once"), &format!("--games 4 {limit}")));
        assert_eq!(played["terminations"][format!("forfeit: {reason}")], 1, "{fault}: {played}");
        assert!(
            played["forfeits"] == 1 && played["losses"] == 1 && played["draws"] == 3,
            "{played}"
        );
        assert_no_mock_is_left(&sandbox);
    }
}

#[test]
fn a_run_stops_when_faults_persist() {
    with_mock().refuses(
        &against_sound_mock("exits", "--games 12 --nodes 9"),
        &["faulty fails game after game", "exited"],
    );
}

#[test]
fn a_crash_is_told_with_its_status_and_last_words() {
    let sandbox = with_mock();
    let (_, warnings) =
        sandbox.run(&against_sound_mock("exits once", "--games 2 --nodes 9 --engine-log talk"));
    for told in [warnings, sandbox.read("talk")] {
        assert!(told.contains("exit status: 3") && told.contains("no network file"), "{told}");
    }
    sandbox.refuses(
        r#"match "uci:sh -c 'echo lib.so is missing >&2; exit 127'" pst --games 2 --nodes 9"#,
        &["127", "after \"lib.so is missing\""],
    );
}

#[test]
fn games_that_timed_out_are_played_again_under_a_longer_timeout() {
    let sandbox = with_mock();
    let line = |timeout: &str| {
        against_sound_mock("sleepy", &format!("--games 8 --nodes 9 --out run --timeout {timeout}"))
    };
    sandbox.refuses(&line("0.4"), &["no answer", "--timeout"]);
    let played = sandbox.json(&line("30"));
    assert!(played["forfeits"] == 0 && played["draws"] == 8, "{played}");

    let line = against_sound_mock("silent once", "--games 4 --nodes 9 --out few --timeout");
    assert_eq!(sandbox.json(&format!("{line} 0.5"))["forfeits"], 1);
    assert_eq!(sandbox.json(&format!("{line} 30"))["forfeits"], 0);
    assert_eq!(sandbox.json("reproduce few --allow-programs")["identical"], true);
}

#[test]
fn a_flag_that_falls_against_a_bare_king_is_a_draw_in_the_note_too() {
    let sandbox = with_mock();
    sandbox.write("bare.epd", "4k3/8/8/8/8/8/7P/4K1N1 w - -\n");
    let played =
        sandbox.json("selfplay 'uci:sh mock.sh late' --book bare.epd --games 1 --tc 0.1+0");
    let notes = played["notes"].to_string();
    assert!(played["draws"] == 1 && played["forfeits"] == 1, "{played}");
    assert!(notes.contains("count as drawn: 1") && !notes.contains("count as lost"), "{notes}");
}

#[test]
fn a_bare_king_is_not_blamed_for_its_opponents_silence() {
    let sandbox = with_mock();
    let position = |gap: u32| format!("4k1n1/{gap}p{}/8/8/8/8/8/4K3 b - -\n", 7 - gap);
    sandbox.write("bare.epd", (1..7).map(position).collect::<String>());
    let played =
        sandbox.json("selfplay 'uci:sh mock.sh silent' --book bare.epd --games 6 --tc 0.05+0");
    assert!(played["draws"] == 6 && played["terminations"]["forfeit: no answer"] == 6, "{played}");
}

#[test]
fn a_bound_is_the_score_only_if_there_is_no_exact_one() {
    let sandbox = with_mock();
    for (fault, score) in [("bounded", 11), ("vague", 40)] {
        sandbox.json(&format!(
            "selfplay 'uci:sh mock.sh {fault}' --book book.epd --games 1 --nodes 9 --out {fault}"
        ));
        assert_eq!(sandbox.games(fault)[0].scores[..2], [Some(score), Some(-score)]);
    }
}

#[test]
fn a_missing_engine_or_a_wrong_option_is_refused_before_any_game() {
    let sandbox = with_mock();
    for (player, words) in [
        ("uci:./nowhere", ["nowhere", "no program"]),
        ("uci:sh mock.sh,option.Skil=1", ["Skil", "`Skill`?"]),
        ("uci:sh mock.sh,option.Skill=10", ["Skill", "0 to 9"]),
        ("uci:true", ["true", "exited"]),
        ("uci:true; touch pwned", ["true;", "no program"]),
    ] {
        sandbox.refuses(&format!("match '{player}' pst --games 2 --nodes 9"), &words);
    }
    sandbox.refuses("match 'uci:sh mock.sh' pst --games 2 --nodes 9 --chess960", &["Chess960"]);
    assert!(!sandbox.path("results").exists() && !sandbox.path("pwned").exists());
}

#[test]
fn an_engine_that_ignores_its_limit_is_named_and_the_conversation_is_kept() {
    let sandbox = with_mock();
    let (_, warnings) =
        sandbox.run(&against_sound_mock("lazy", "--games 4 --nodes 300k --engine-log talk"));
    assert!(
        warnings.contains("faulty ignores its limit") && !warnings.contains("sound"),
        "{warnings}"
    );
    assert!(
        ["<- go nodes 300000", "-> bestmove g1f3"]
            .iter()
            .all(|line| sandbox.read("talk").contains(line))
    );
}

#[test]
fn two_engines_who_both_feel_lost_are_not_adjudicated() {
    let played = with_mock().json(
        "selfplay 'uci:sh mock.sh gloomy' --book book.epd --games 2 --nodes 9 --resign 500,1",
    );
    assert_eq!(played["terminations"]["repetition"], 2);
}

#[test]
fn an_interrupt_ends_a_long_search_and_leaves_no_child() {
    let sandbox = with_mock();
    let mut run =
        sandbox.spawn(&against_sound_mock("silent", "--games 2 --tc 600/move --engine-log talk"));
    wait_until(|| {
        std::fs::read_to_string(sandbox.path("talk")).is_ok_and(|talk| talk.contains("<- go"))
    });
    std::thread::sleep(Duration::from_millis(50));
    crate::sandbox::interrupt(&run);
    assert_eq!(run.wait().unwrap().code(), Some(130));
    assert_no_mock_is_left(&sandbox);
}

#[test]
fn a_stored_experiment_starts_programs_only_with_consent() {
    let sandbox = with_mock();
    sandbox.json(&against_sound_mock("none", "--games 2 --nodes 9 --out run"));
    std::fs::remove_file(sandbox.path("pids")).unwrap();
    for command in ["reproduce run", "run run/experiment.toml"] {
        sandbox.refuses(command, &["mock.sh", "--allow-programs"]);
    }
    assert!(!sandbox.path("pids").exists());
    assert_eq!(sandbox.json("reproduce run --allow-programs")["identical"], true);
}

#[test]
#[ignore = "needs stockfish and gnuchess"]
fn real_engines_play_whole_games_under_every_kind_of_limit() {
    let sandbox = Sandbox::new();
    sandbox.write("black.epd", "r3k2r/pp3ppp/2n5/8/8/2N5/PP3PPP/R3K2R b KQkq - 0 1\n");
    for (player, rest) in [
        ("uci:stockfish,option.Use NNUE=false,option.Hash=4", "--nodes 2000"),
        ("uci:stockfish", "--depth 4 --chess960"),
        ("uci:stockfish,tc=0.05/move", "--nodes 500"),
        ("uci:gnuchess --uci,option.OwnBook=false", "--depth 3"),
    ] {
        let played = sandbox.json(&format!("match '{player}' rogers --games 2 --threads 1 {rest}"));
        // A busy machine may lose a game on time, which is no fault of the protocol's.
        let on_time = played["terminations"]["forfeit: time"].as_u64().unwrap_or(0);
        assert!(played["forfeits"] == on_time, "{player}: {played}");
        assert!(on_time > 0 || number(&played["plies"]) > 20.0, "{player}: {played}");
    }
    sandbox.json("selfplay uci:stockfish --games 20 --depth 3 --out games");
    assert_eq!(sandbox.json("fit pst --data games --only material")["label"], "td-result");
}
