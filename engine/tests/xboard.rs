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

#[test]
fn a_clock_of_nodes_repeats_and_is_refilled_after_each_period() {
    let play = || {
        let mut engine = Client::start();
        engine.send("xboard\nnew\nlevel 2 0:01 0\nnps 9000\npost");
        let last_nodes = |_| {
            let said = engine.ask("go", "move");
            said[said.len() - 2].split_whitespace().nth(3).unwrap().parse().unwrap()
        };
        (0..12).map(last_nodes).collect::<Vec<u64>>()
    };
    let nodes = play();
    assert!(nodes[8..].iter().all(|&it| it > 500) && nodes == play(), "{nodes:?}");
}
