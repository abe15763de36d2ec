//! The Universal Chess Interface.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use counterweight::bench::Speed;
use counterweight::chess::{Color, Game, Move, Position, Variant};
use counterweight::input::{Diagnostic, Result};
use counterweight::search::{Clock, Finding, Limits};

use crate::console::say;
use crate::engine::{self, Engine};

const COMMANDS: &str =
    "uci debug isready setoption register ucinewgame position go stop ponderhit quit";
const OPTIONS: [&str; 5] = ["Heuristics", "Hash", "Threads", "Ponder", "UCI_Chess960"];

/// When a search gives its move.
enum Answer {
    AtItsLimits,
    OnStop,
    /// On `stop`, unless this says that a search with limits has taken over.
    Pondering(Arc<AtomicBool>),
}

/// The search that `ponderhit` starts.
struct Awaited {
    game: Game,
    limits: Limits,
    is_hit: Arc<AtomicBool>,
}

struct Dialogue {
    engine: Engine,
    default_set: String,
    /// `None` after a faulty `position`, so that no move is given for the wrong one.
    game: Option<Game>,
    variant: Variant,
    /// Whether the last search ends only by `stop`.
    is_endless: bool,
    /// Whether `bestmove` names the reply to ponder on.
    may_ponder: bool,
    awaited: Option<Awaited>,
}

pub(crate) fn serve(engine: Engine, set: &str, lines: impl Iterator<Item = String>) -> Result<()> {
    let mut dialogue = Dialogue {
        engine,
        default_set: set.to_owned(),
        game: Some(Game::new(Position::start())),
        variant: Variant::Standard,
        is_endless: false,
        may_ponder: false,
        awaited: None,
    };
    for line in lines {
        let (command, rest) = find_command(&line);
        if command == "quit" {
            dialogue.engine.stop();
            break;
        }
        if let Err(fault) = dialogue.obey(command, rest) {
            say!("info string error: {fault}");
        }
    }
    // A script that pipes in `go depth 9` and ends still gets its answer. `go mate 3` might never
    // end, so it is stopped.
    dialogue.stop_if_endless();
    dialogue.engine.finish();
    Ok(())
}

/// What comes before `word` in `text`, and what follows it.
fn split_at_word<'a>(text: &'a str, word: &str) -> Option<(&'a str, &'a str)> {
    let found = text.split_whitespace().find(|&it| it == word)?;
    let start = found.as_ptr().addr() - text.as_ptr().addr();
    Some((text[..start].trim(), text[start + word.len()..].trim()))
}

/// The command and its arguments. The protocol says to pass over unknown words before it.
fn find_command(line: &str) -> (&str, &str) {
    let mut words = line.split_whitespace();
    let known = words.clone().find(|&word| COMMANDS.split(' ').any(|it| it == word));
    let command = known.or(words.next()).unwrap_or_default();
    (command, split_at_word(line, command).unwrap_or_default().1)
}

impl Dialogue {
    fn obey(&mut self, command: &str, rest: &str) -> Result<()> {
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
            "stop" => {
                self.awaited = None;
                self.engine.stop();
            }
            "ponderhit" => {
                if let Some(Awaited { game, limits, is_hit }) = self.awaited.take() {
                    is_hit.store(true, Ordering::SeqCst);
                    self.search(game, limits, Answer::AtItsLimits);
                }
            }
            "" | "debug" | "register" => {}
            _ => return Err(Diagnostic::unknown("command", command, COMMANDS.split(' '))),
        }
        Ok(())
    }

    fn introduce(&self) {
        say!("id name {}", engine::NAME);
        say!("id author the Counterweight developers");
        say!("option name Heuristics type string default {}", self.default_set);
        say!("option name Hash type spin default 16 min 1 max 4096");
        say!("option name Threads type spin default 1 min 1 max 1");
        say!("option name Ponder type check default false");
        say!("option name UCI_Chess960 type check default false");
        say!("uciok");
    }

    fn set_option(&mut self, words: &str) -> Result<()> {
        let words = words.trim().trim_start_matches("name");
        let (name, value) = split_at_word(words, "value").unwrap_or((words, ""));
        let (name, value) = (name.trim(), value.trim().trim_matches('"'));
        match (name.to_lowercase().as_str(), value.to_lowercase().as_str()) {
            ("heuristics", "" | "<empty>") => self.engine.choose_set(&self.default_set)?,
            ("heuristics", _) => self.engine.choose_set(value)?,
            ("hash", _) => self.engine.resize_hash(value)?,
            ("threads", "1") => {}
            ("uci_chess960", "true") => self.variant = Variant::Chess960,
            ("uci_chess960", "false") => self.variant = Variant::Standard,
            ("ponder", choice @ ("true" | "false")) => self.may_ponder = choice == "true",
            ("threads" | "ponder" | "uci_chess960", _) => {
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
        let limits = read_limits(words, game.position())?;
        let says = |word: &str| split_at_word(words, word).is_some();
        self.awaited = None;
        if says("ponder") {
            // The clock starts at `ponderhit`. The search then begins again, on a warm hash table.
            let (is_hit, mut untimed) = (Arc::<AtomicBool>::default(), limits.clone());
            (untimed.clock, untimed.move_time) = (None, None);
            self.search(game.clone(), untimed, Answer::Pondering(is_hit.clone()));
            self.awaited = Some(Awaited { game, limits, is_hit });
        } else {
            let answer = if says("infinite") { Answer::OnStop } else { Answer::AtItsLimits };
            self.search(game, limits, answer);
        }
        Ok(())
    }

    fn search(&mut self, game: Game, limits: Limits, answer: Answer) {
        self.stop_if_endless();
        let waits = !matches!(answer, Answer::AtItsLimits);
        self.is_endless =
            waits || limits.nodes.is_none() && limits.depth.is_none() && !is_timed(&limits);
        let (variant, may_ponder) = (self.variant, self.may_ponder);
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
            if matches!(answer, Answer::Pondering(is_hit) if is_hit.load(Ordering::SeqCst)) {
                return;
            }
            match &written(&game, variant, &found.line)[..] {
                [] => say!("bestmove 0000"),
                [mv, reply, ..] if may_ponder => say!("bestmove {mv} ponder {reply}"),
                [mv, ..] => say!("bestmove {mv}"),
            }
        });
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
        other if other.starts_with("startpos") => Position::start(),
        other => Position::parse_leniently(other.strip_prefix("fen").unwrap_or(other), &mut None)?,
    };
    let mut game = Game::new(start);
    for text in moves.split_whitespace() {
        if text != "0000" || !game.pass() {
            game.play(game.position().parse_uci(text)?);
        }
    }
    Ok(game)
}

fn read_limits(words: &str, position: &Position) -> Result<Limits> {
    let (time, increment) = match position.side_to_move() {
        Color::White => ("wtime", "winc"),
        Color::Black => ("btime", "binc"),
    };
    let mut limits = Limits::default();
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
    Ok(limits)
}

fn written(game: &Game, variant: Variant, line: &[Move]) -> Vec<String> {
    let step = |position: &mut Position, &mv: &Move| {
        Some(std::mem::replace(position, position.after(mv)).uci(mv, variant).to_string())
    };
    line.iter().scan(game.position().clone(), step).collect()
}

fn report(game: &Game, variant: Variant, found: &Finding) {
    let score = match found.score.mate_in() {
        Some(moves) => format!("mate {moves}"),
        None => format!("cp {}", found.score.raw()),
    };
    let line = written(game, variant, &found.line).join(" ");
    let line = if line.is_empty() { line } else { format!(" pv {line}") };
    say!(
        "info depth {} seldepth {} score {score} nodes {} nps {} time {}{line}",
        found.depth,
        found.selective_depth,
        found.nodes,
        Speed { nodes: found.nodes, elapsed: found.elapsed }.nps(),
        found.elapsed.as_millis(),
    );
}
