//! The `counterweight` binary, as XBoard drives it.

mod client;

use client::Client;

#[test]
fn force_ends_a_search_behind_commands_that_need_not_wait() {
    let mut engine = Client::start();
    engine.send("xboard\nlevel 1 6000 0\nsd 100");
    for before in ["easy", "draw", "time 36000000\notim 100", "post\nnopost\nhard"] {
        let said = engine.ask(&format!("go\n{before}\nforce\nping 1"), "pong");
        assert!(said.iter().all(|line| !line.starts_with("move")), "{before}: {said:?}");
    }
}

#[test]
fn a_later_period_in_a_level_is_passed_over() {
    let said = Client::start().ask("xboard\nlevel 40 25+5 0\nlevel 40 0:30+5 0\nping 1", "pong");
    assert_eq!(said, ["pong 1"]);
}

#[test]
fn no_message_has_a_phrase_that_xboard_takes_as_fatal() {
    let mut engine = Client::start();
    let said = engine.last("xboard\noption Heuristics=nowhere.toml", "Error");
    assert!(said.contains("nowhere.toml") && !said.contains("No such file"), "{said}");
    assert!(!engine.last("not found", "Error").contains("not found"));
}
