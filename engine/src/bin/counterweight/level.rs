//! The limits that XBoard's `level`, `st`, `sd`, `nps` and `time` set.

use std::time::Duration;

use counterweight::chess::Game;
use counterweight::input::{Diagnostic, Result};
use counterweight::search::{Clock, Finding, Limits};

pub(crate) struct Level {
    /// The moves in a period, or 0 for the whole game.
    moves: u32,
    base: Duration,
    increment: Duration,
    remaining: Duration,
    move_time: Option<Duration>,
    depth: Option<u32>,
    /// Makes time a count of nodes.
    nodes_per_second: Option<f64>,
}

impl Default for Level {
    /// XBoard's own default: forty moves in five minutes.
    fn default() -> Self {
        let base = Duration::from_secs(300);
        Self {
            moves: 40,
            base,
            increment: Duration::ZERO,
            remaining: base,
            move_time: None,
            depth: None,
            nodes_per_second: None,
        }
    }
}

impl Level {
    pub(crate) const COMMANDS: [&str; 5] = ["level", "st", "sd", "nps", "time"];

    pub(crate) fn new_game(&mut self) {
        (self.remaining, self.depth, self.nodes_per_second) = (self.base, None, None);
    }

    pub(crate) fn obey(&mut self, command: &str, words: &str) -> Result<()> {
        let words: Vec<&str> = words.split_whitespace().collect();
        self.read(command, &words)
            .ok_or_else(|| Diagnostic::new("bad numbers", "see the XBoard protocol"))
    }

    fn read(&mut self, command: &str, words: &[&str]) -> Option<()> {
        let number = |word: &str| {
            word.parse::<f64>().ok().filter(|it| it.abs() < 1e15).map(|it| it.max(0.0))
        };
        match (command, words) {
            ("level", [moves, base, increment, ..]) => {
                // What follows the time, as in `25+5`, only foretells a later period.
                let base = base.split(|c: char| !c.is_ascii_digit() && !":.".contains(c)).next()?;
                let (minutes, seconds) = base.split_once(':').unwrap_or((base, "0"));
                let base = Duration::from_secs_f64(60.0 * number(minutes)? + number(seconds)?);
                (self.moves, self.increment) =
                    (number(moves)? as u32, Duration::from_secs_f64(number(increment)?));
                (self.base, self.remaining, self.move_time) = (base, base, None);
            }
            ("st", [seconds]) => self.move_time = Some(Duration::from_secs_f64(number(seconds)?)),
            ("sd", [plies]) => self.depth = Some(number(plies)? as u32),
            ("nps", [rate]) => {
                self.nodes_per_second = Some(number(rate)?).filter(|&rate| rate > 0.0)
            }
            ("time", [centiseconds]) => {
                self.remaining = Duration::from_secs_f64(number(centiseconds)? / 100.0)
            }
            _ => return None,
        }
        Some(())
    }

    /// Whether only the clock ends a search.
    pub(crate) fn is_timed(&self) -> bool {
        self.depth.is_none() && self.nodes_per_second.is_none()
    }

    /// Keeps the clock, for a client that sends no `time`. `game` is as it was searched.
    pub(crate) fn spend(&mut self, found: &Finding, game: &Game) {
        let by_nodes = |rate| Duration::try_from_secs_f64(found.nodes as f64 / rate).ok();
        let time = self.nodes_per_second.and_then(by_nodes).unwrap_or(found.elapsed);
        let refill = if self.moves_to_go(game) == Some(1) { self.base } else { Duration::ZERO };
        self.remaining =
            self.remaining.saturating_sub(time).saturating_add(self.increment + refill);
    }

    fn moves_to_go(&self, game: &Game) -> Option<u32> {
        (self.moves > 0).then(|| self.moves - (game.moves().len() / 2) as u32 % self.moves)
    }

    pub(crate) fn limits(&self, game: &Game) -> Limits {
        let (mut limits, mut clock) = (Limits::default(), Clock::default());
        (clock.remaining, clock.increment) = (self.remaining, self.increment);
        clock.moves_to_go = self.moves_to_go(game);
        limits.depth = self.depth;
        match (self.nodes_per_second, self.move_time) {
            (Some(rate), time) => {
                let time = time
                    .unwrap_or(clock.remaining / clock.moves_to_go.unwrap_or(30).saturating_add(1));
                limits.nodes = Some((rate * time.as_secs_f64()) as u64);
            }
            (None, Some(time)) => limits.move_time = Some(time),
            (None, None) => limits.clock = Some(clock),
        }
        limits
    }
}
