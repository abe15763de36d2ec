//! The Universal Chess Interface.

use std::time::Duration;

use counterweight::bench::Speed;
use counterweight::chess::{Color, Game, Position, Variant};
use counterweight::input::{Diagnostic, Result};
use counterweight::search::{Clock, Finding, Limits};

use crate::console::say;
use crate::engine::{self, Engine};

const OPTIONS: [&str; 4] = ["Heuristics", "Hash", "Threads", "UCI_Chess960"];

struct Dialogue {
    engine: Engine,
    default_set: String,
    /// `None` after a faulty `position`, so that no move is given for the wrong one.
    game: Option<Game>,
    variant: Variant,
    /// Whether the last search ends only by `stop`.
    is_endless: bool,
}

pub(crate) fn serve(set: &str, lines: impl Iterator<Item = String>) -> Result<()> {
    let mut dialogue = Dialogue {
        engine: Engine::new(set)?,
        default_set: set.to_owned(),
        game: Some(Game::new(Position::start())),
        variant: Variant::Standard,
        is_endless: false,
    };
    for line in lines {
        if line == "quit" {
            dialogue.engine.stop();
            break;
        }
        if let Err(fault) = dialogue.obey(&line) {
            say!("info string error: {fault}");
        }
    }
    // A script that pipes in `go depth 9` and ends still gets its answer.
    dialogue.stop_if_endless();
    dialogue.engine.finish();
    Ok(())
}

impl Dialogue {
    fn obey(&mut self, line: &str) -> Result<()> {
        let (command, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match command {
            "uci" => self.introduce(),
            "isready" => say!("readyok"),
            "setoption" => self.set_option(rest)?,
            "ucinewgame" => self.engine.new_game(),
            "position" => {
                self.game = None;
                self.game = Some(read_position(rest)?);
            }
            "go" => self.go(rest).inspect_err(|_| say!("bestmove 0000"))?,
            "stop" | "ponderhit" => self.engine.stop(),
            "" | "debug" | "register" => {}
            _ => {
                let known = "uci isready setoption ucinewgame position go stop quit".split(' ');
                return Err(Diagnostic::unknown("command", command, known));
            }
        }
        Ok(())
    }

    fn introduce(&self) {
        say!("id name {}", engine::NAME);
        say!("id author the Counterweight developers");
        say!("option name Heuristics type string default {}", self.default_set);
        say!("option name Hash type spin default 16 min 1 max 4096");
        say!("option name Threads type spin default 1 min 1 max 1");
        say!("option name UCI_Chess960 type check default false");
        say!("uciok");
    }

    fn set_option(&mut self, words: &str) -> Result<()> {
        let words = words.trim().trim_start_matches("name");
        let (name, value) = words.split_once(" value").unwrap_or((words, ""));
        let (name, value) = (name.trim(), value.trim().trim_matches('"'));
        match (name.to_lowercase().as_str(), value.to_lowercase().as_str()) {
            ("heuristics", "" | "<empty>") => self.engine.choose_set(&self.default_set)?,
            ("heuristics", _) => self.engine.choose_set(value)?,
            ("hash", _) => self.engine.resize_hash(value)?,
            ("threads", "1") => {}
            ("uci_chess960", "true") => self.variant = Variant::Chess960,
            ("uci_chess960", "false") => self.variant = Variant::Standard,
            ("threads" | "uci_chess960", _) => {
                let cause = format!("{name} cannot be `{value}`");
                return Err(Diagnostic::new(cause, "`uci` lists the values of each option"));
            }
            _ => return Err(Diagnostic::unknown("option", name, OPTIONS)),
        }
        Ok(())
    }

    fn go(&mut self, words: &str) -> Result<()> {
        let no_position = || Diagnostic::new("there is no position", "send a legal one first");
        let game = self.game.clone().ok_or_else(no_position)?;
        let (limits, waits) = read_limits(words, game.position())?;
        self.stop_if_endless();
        self.is_endless =
            waits || limits.nodes.is_none() && limits.depth.is_none() && !is_timed(&limits);
        let variant = self.variant;
        self.engine.think(move |searcher, stop| {
            let mut reported = None;
            let found = searcher.search_until(&game, &limits, stop, &mut |found| {
                reported = Some(found.nodes);
                report(&game, variant, found);
            });
            if reported != Some(found.nodes) {
                report(&game, variant, &found);
            }
            if waits {
                engine::wait_for(stop);
            }
            match found.best_move() {
                Some(mv) => say!("bestmove {}", game.position().uci(mv, variant)),
                None => say!("bestmove 0000"),
            }
        });
        Ok(())
    }

    fn stop_if_endless(&mut self) {
        if self.is_endless {
            self.engine.stop();
        }
    }
}

fn is_timed(limits: &Limits) -> bool {
    limits.clock.is_some() || limits.move_time.is_some()
}

fn read_position(words: &str) -> Result<Game> {
    let (start, moves) = words.split_once("moves").unwrap_or((words, ""));
    let start = match start.trim() {
        "startpos" => Position::start(),
        other => other.strip_prefix("fen").unwrap_or(other).parse()?,
    };
    let mut game = Game::new(start);
    for text in moves.split_whitespace() {
        game.play(game.position().parse_uci(text)?);
    }
    Ok(game)
}

/// The limits, and whether the answer must wait for `stop`.
fn read_limits(words: &str, position: &Position) -> Result<(Limits, bool)> {
    let (time, increment) = match position.side_to_move() {
        Color::White => ("wtime", "winc"),
        Color::Black => ("btime", "binc"),
    };
    let (mut limits, mut waits) = (Limits::default(), false);
    let (mut clock, mut has_clock) = (Clock::default(), false);
    let mut words = words.split_whitespace();
    while let Some(word) = words.next() {
        // Some programs send a negative time once a flag has fallen.
        let mut number = || match words.next().map(str::parse::<i64>) {
            Some(Ok(number)) => Ok(number.max(0) as u64),
            _ => Err(Diagnostic::new(format!("`{word}` lacks its number"), "give a whole number")),
        };
        let small = |number: u64| Some(u32::try_from(number).unwrap_or(u32::MAX));
        match word {
            "infinite" | "ponder" => waits = true,
            "nodes" => limits.nodes = Some(number()?),
            "depth" => limits.depth = small(number()?),
            "mate" => limits.mate_in = small(number()?),
            "movetime" => limits.move_time = Some(Duration::from_millis(number()?)),
            "movestogo" => clock.moves_to_go = small(number()?).filter(|&moves| moves > 0),
            _ if word == increment => clock.increment = Duration::from_millis(number()?),
            // With just the opponent's clock, that is a better guide than none.
            "wtime" | "btime" if word == time || !has_clock => {
                clock.remaining = Duration::from_millis(number()?);
                has_clock = true;
            }
            // The moves after `searchmoves`. The protocol says to pass over any other word.
            _ => limits.root_moves.extend(position.parse_uci(word)),
        }
    }
    limits.clock = has_clock.then_some(clock);
    Ok((limits, waits))
}

fn report(game: &Game, variant: Variant, found: &Finding) {
    let score = match found.score.mate_in() {
        Some(moves) => format!("mate {moves}"),
        None => format!("cp {}", found.score.raw()),
    };
    let mut line = if found.line.is_empty() { String::new() } else { " pv".to_owned() };
    let mut position = game.position().clone();
    for &mv in &found.line {
        line += &format!(" {}", position.uci(mv, variant));
        position = position.after(mv);
    }
    say!(
        "info depth {} seldepth {} score {score} nodes {} nps {} time {}{line}",
        found.depth,
        found.selective_depth,
        found.nodes,
        Speed { nodes: found.nodes, elapsed: found.elapsed }.nps(),
        found.elapsed.as_millis(),
    );
}
