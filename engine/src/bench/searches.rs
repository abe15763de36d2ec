//! The search's part in a signature: what it finds, and how it would spend a clock.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::hash::Hash;
use super::probe::{Probe, position, with};
use crate::chess::Game;
use crate::search::{Clock, Finding, Limits, Searcher, Stability, TimeLimits};
use crate::set::Set;

const SHORT_SEARCH: u64 = 1500;
/// The clocks that each set is given.
const CLOCKS: usize = 60;

/// `sets` holds the edition's built-in sets, by name.
pub(super) fn hash(hash: &mut Hash, probe: &Probe, sets: &BTreeMap<&str, Set>) {
    games(hash, probe, sets);
    let (set, game) =
        (&sets[probe.games[0].set.as_str()], Game::new(position(&probe.games[0].fen)));
    let limits = Limits::default().with_nodes(SHORT_SEARCH);
    // The code behind a switch that is off is behaviour too.
    for setting in &probe.settings {
        let set = changed(set.clone(), setting);
        search(hash, &mut Searcher::for_limits(&set, &limits), &game, &limits);
        time_limits(hash, &set, setting.0);
    }
    // So are the other limits, the table sizes that they lead to, and clearing the tables.
    let mut root_moves = game.position().legal_moves();
    root_moves.retain(|mv| mv.to.file() == mv.from.file());
    let mut searcher = Searcher::new(set);
    for limits in [Limits::default().with_depth(7), Limits { root_moves, ..limits }] {
        hash.word(Searcher::table_bytes(set, &limits));
        search(hash, &mut searcher, &game, &limits);
        searcher.new_game();
    }
}

/// Plays the probe's games.
pub(super) fn games(hash: &mut Hash, probe: &Probe, sets: &BTreeMap<&str, Set>) {
    for planned in &probe.games {
        let set = planned.search.iter().fold(sets[planned.set.as_str()].clone(), changed);
        let room = if planned.small_table { planned.nodes / 256 } else { planned.nodes };
        let mut searcher = Searcher::for_limits(&set, &Limits::default().with_nodes(room));
        let limits = match planned.soft {
            true => Limits { soft_nodes: Some(planned.nodes), ..Limits::default() },
            false => Limits::default().with_nodes(planned.nodes),
        };
        let mut game = Game::new(position(&planned.fen));
        for _ in 0..planned.plies {
            let Some(mv) = search(hash, &mut searcher, &game, &limits).best_move() else { break };
            game.play(mv);
        }
        time_limits(hash, &set, &planned.fen);
    }
}

fn changed(set: Set, (name, value): (&String, &toml::Value)) -> Set {
    with(set, name, &value.to_string())
}

/// Hashes each finished iteration, the result, and the stability that would steer the clock.
fn search(hash: &mut Hash, searcher: &mut Searcher, game: &Game, limits: &Limits) -> Finding {
    let mut note = |found: &Finding| {
        hash.word(found.nodes);
        hash.number(found.score.raw());
        hash.number(found.depth);
        hash.number(found.selective_depth);
        found.line.iter().for_each(|mv| hash.text(&mv.to_string()));
    };
    let found = searcher.search_until(game, limits, &AtomicBool::new(false), &mut note);
    note(&found);
    hash.number(searcher.deserved_percent());
    found
}

/// Hashes the time that `set` would allow itself under random clocks. No real clock is read.
fn time_limits(hash: &mut Hash, set: &Set, seed: &str) {
    let settings = set.search.in_effect();
    let (mut stability, mut random) = (Stability::default(), Hash::of(seed));
    for _ in 0..CLOCKS {
        let [remaining, increment, move_time] =
            [22, 12, 14].map(|bits| Duration::from_millis(random.of_any_size(bits)));
        let moves_to_go = (random.below(2) == 0).then(|| random.of_any_size(6) as u32);
        let kind = random.below(3);
        let limits = Limits {
            clock: (kind != 0).then_some(Clock { remaining, increment, moves_to_go }),
            move_time: (kind != 1).then_some(move_time),
            ..Limits::default()
        };
        let fall = random.of_any_size(9) as i32 - random.of_any_size(9) as i32;
        stability.observe(random.below(5) != 0, fall, random.below(101) as i32);
        let position = position(&format!("k7/8/8/8/8/8/P7/K7 w - - 0 {}", 1 + random.below(100)));
        let time = TimeLimits::of(&limits, &position, &settings).expect("the limits have a time");
        hash.word(time.soft_given(stability.percent(&settings)).as_nanos() as u64);
        hash.word(time.hard.as_nanos() as u64);
    }
}
