//! XBoard engines: a mock for each habit that the protocol allows, and Debian's for real games.

use serde_json::Value;

use crate::engines::with_mock;
use crate::sandbox::{Sandbox, number};

/// Four games against a sound engine, with the warnings.
fn play(habit: &str, rest: &str) -> (Sandbox, Value, String) {
    let sandbox = with_mock();
    sandbox.write("xboard.sh", include_str!("mock_xboard.sh"));
    let (played, warnings) = sandbox.json_and_warnings(&format!(
        "match 'xboard:sh xboard.sh {habit}' 'uci:sh mock.sh' --book book.epd --games 4 --threads 1 \
         --engine-log talk --out run {rest}"
    ));
    (sandbox, played, warnings)
}

#[track_caller]
fn play_without_fault(habit: &str, rest: &str) -> (Sandbox, String) {
    let (sandbox, played, warnings) = play(habit, rest);
    assert_eq!(played["terminations"]["repetition"], 4, "{habit}: {played}");
    (sandbox, warnings)
}

#[test]
fn a_process_is_reused_only_under_a_clock_and_if_it_can_be() {
    for (habit, limit, is_fresh) in [
        ("sound", "--tc 9/move", false),
        ("sound", "--nodes 9", true),
        ("no_ping", "--tc 9/move", true),
        ("no_reuse", "--tc 9/move", true),
    ] {
        let (sandbox, _) = play_without_fault(habit, limit);
        let processes = sandbox.read(&format!("pids-{habit}")).lines().count();
        assert_eq!(processes >= 4, is_fresh, "{habit}: {processes}");
    }
}

#[test]
fn an_engine_need_not_say_done_or_any_feature() {
    play_without_fault("no_done", "--nodes 9");
    let (sandbox, _) = play_without_fault("first_version", "--nodes 9");
    assert!(sandbox.read("talk").contains("<- edit"));
}

#[test]
fn an_engine_may_take_its_time_after_done_0() {
    play_without_fault("slow", "--nodes 9 --timeout 1");
}

#[test]
fn an_engine_without_sd_gets_the_next_best_limit() {
    let (sandbox, warnings) = play_without_fault("no_sd", "--depth 2");
    assert!(sandbox.read("talk").contains("<- depth 2") && !warnings.contains("ignores"));
    let (sandbox, warnings) = play_without_fault("no_depth", "--depth 2");
    assert!(sandbox.read("talk").contains("<- st 1") && warnings.contains("ignores its limit"));
}

#[test]
fn an_engine_that_exits_at_nps_is_not_sent_it_again() {
    let (sandbox, warnings) = play_without_fault("brittle", "--nodes 9");
    assert!(sandbox.read("talk").matches("<- nps").count() == 1 && warnings.contains("ignores"));
}

#[test]
fn the_start_of_a_process_is_not_on_its_clock() {
    play_without_fault("late_start", "--tc 0.9/move");
}

#[test]
fn nudges_do_not_overflow_an_engine_that_is_slow_to_read_them() {
    play_without_fault("small_buffer", "--tc 9/move");
}

#[test]
fn of_several_lines_that_of_the_move_gives_the_score() {
    assert_eq!(play_without_fault("several", "--nodes 9").0.games("run")[0].scores[0], Some(50));
}

#[test]
fn a_draw_may_be_claimed_instead_of_the_move_that_makes_it() {
    play_without_fault("claims", "--nodes 9");
    assert_eq!(play("lies", "--nodes 9").1["terminations"]["forfeit: false claim"], 4);
}

#[test]
fn a_score_that_counts_down_from_a_round_number_is_a_mate() {
    let games = play_without_fault("mates", "--nodes 9").0.games("run");
    assert_eq!([games[0].scores[0], games[1].scores[1]], [Some(31_997), Some(-31_997)]);
}

#[test]
#[ignore = "needs fairymax, gnuchess, hoichess, phalanx and sjeng"]
fn debians_engines_play_whole_games_by_depth_and_by_the_clock() {
    for engine in ["fairymax", "gnuchess --xboard", "hoichess", "phalanx", "sjeng"] {
        let sandbox = Sandbox::new();
        sandbox.write("black.epd", "r3k2r/pp3ppp/2n5/8/8/2N5/PP3PPP/R3K2R b KQkq - 0 1\n");
        for (limit, rest) in [
            ("depth=3", "--games 6 --resign off --draw off"),
            ("depth=3", "--games 2 --book black.epd"),
            ("tc=40/4+0.1", "--games 2"),
        ] {
            let (played, warnings) = sandbox.json_and_warnings(&format!(
                "match 'xboard:{engine},{limit}' rogers --nodes 100 --threads 1 {rest}"
            ));
            // A busy machine may lose a game on time, which is no fault of the protocol's.
            let on_time = played["terminations"]["forfeit: time"].as_u64().unwrap_or(0);
            assert!(played["forfeits"] == on_time, "{engine}: {played}");
            assert!(on_time > 0 || number(&played["plies"]) > 20.0, "{engine}: {played}");
            assert!(!warnings.contains("the scores"), "{engine}: {warnings}");
        }
    }
}
