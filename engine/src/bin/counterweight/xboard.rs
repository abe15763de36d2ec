//! The XBoard protocol, version 2.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use counterweight::Score;
use counterweight::chess::{Color, Game, Move, Position, Variant, looks_like_move};
use counterweight::input::{Diagnostic, Result};
use counterweight::search::{Finding, Limits};

use crate::console::say;
use crate::engine::{self, Engine};
use crate::level::Level;

/// Commands that end a search at once.
const URGENT: [&str; 7] = ["force", "new", "quit", "result", "setboard", "undo", "remove"];
/// Commands that are obeyed during a search, as the ignored ones are. The rest wait for its move.
const HARMLESS: [&str; 6] = ["", "?", "draw", "hint", "post", "nopost"];
/// XBoard ends the game if a message has one of these, since a failing `rsh` would say them.
const FATAL_PHRASES: [&str; 6] = [
    "unknown host",
    "No remote directory",
    "not found",
    "No such file",
    "can't alloc",
    "Permission denied",
];
/// Commands that change nothing for us.
const IGNORED: &str =
    "xboard accepted rejected random hard easy computer name rating ics otim cores . bk";

enum Event {
    Line(String),
    EndOfInput,
    /// The search with this number has finished a depth, and has this to say.
    Thought(u64, String),
    /// The search with this number has found this.
    Found(u64, Finding),
}

struct Dialogue {
    engine: Engine,
    default_set: String,
    events: Sender<Event>,
    /// `None` after a faulty `setboard`.
    game: Option<Game>,
    variant: Variant,
    /// The side that we play, or `None` in force mode.
    side: Option<Color>,
    level: Level,
    shows_thinking: bool,
    is_analysing: bool,
    /// The number of the one search that may still be heard.
    searches: u64,
    /// Whether the latest search is to end in a move.
    is_thinking: bool,
    last_found: Option<Finding>,
}

pub(crate) fn serve(
    engine: Engine,
    set: &str,
    lines: impl Iterator<Item = String> + Send + 'static,
) -> Result<()> {
    let (events, inbox) = mpsc::channel();
    let mut dialogue = Dialogue {
        engine,
        default_set: set.to_owned(),
        events: events.clone(),
        game: Some(Game::new(Position::start())),
        variant: Variant::Standard,
        side: Some(Color::Black),
        level: Level::default(),
        shows_thinking: false,
        is_analysing: false,
        searches: 0,
        is_thinking: false,
        last_found: None,
    };
    std::thread::spawn(move || {
        lines.map(Event::Line).chain([Event::EndOfInput]).try_for_each(|it| events.send(it))
    });
    let (mut waiting, mut has_ended) = (VecDeque::new(), false);
    while let Ok(event) = inbox.recv() {
        match event {
            Event::Line(line) if dialogue.is_thinking && is_harmless(&line) => {
                dialogue.answer(&line)
            }
            Event::Line(line) => {
                if dialogue.is_thinking && URGENT.contains(&split(&line).0) {
                    // A script that pipes in `go`, `ping` and `quit` still gets its move.
                    if waiting.iter().all(|it: &String| Level::COMMANDS.contains(&split(it).0)) {
                        dialogue.abandon_search();
                    } else if dialogue.level.is_timed() {
                        dialogue.engine.stop();
                    }
                }
                waiting.push_back(line);
            }
            Event::Found(search, found) if search == dialogue.searches && dialogue.is_thinking => {
                dialogue.play(found)
            }
            Event::Thought(search, thought) if search == dialogue.searches => say!("{thought}"),
            // After a `pong`, the interface would take these to be about its next position.
            Event::Thought(..) | Event::Found(..) => {}
            Event::EndOfInput => has_ended = true,
        }
        while !dialogue.is_thinking
            && let Some(line) = waiting.pop_front()
        {
            has_ended |= line == "quit";
            dialogue.answer(&line);
        }
        if has_ended && !dialogue.is_thinking {
            break;
        }
    }
    dialogue.engine.stop();
    dialogue.engine.finish();
    Ok(())
}

fn split(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace)
        .map_or((line, ""), |(command, rest)| (command, rest.trim()))
}

fn is_ignored(command: &str) -> bool {
    IGNORED.split(' ').any(|ignored| ignored == command)
}

fn is_harmless(line: &str) -> bool {
    HARMLESS.contains(&split(line).0) || is_ignored(split(line).0)
}

fn complain(message: String) {
    let defuse =
        |message: String, phrase: &&str| message.replace(phrase, &phrase.replace(' ', "-"));
    say!("{}", FATAL_PHRASES.iter().fold(message, defuse));
}

impl Dialogue {
    fn answer(&mut self, line: &str) {
        if let Err(fault) = self.obey(line) {
            complain(format!("Error ({fault}): {line}"));
        }
    }

    fn obey(&mut self, line: &str) -> Result<()> {
        let (command, rest) = split(line);
        let to_move = self.game.as_ref().map(|game| game.position().side_to_move());
        match command {
            "protover" => self.introduce(),
            "ping" => say!("pong {rest}"),
            "post" | "nopost" => self.shows_thinking = command == "post",
            "memory" => self.engine.resize_hash(rest)?,
            "option" => match rest.split_once('=') {
                Some((name, set)) if name.trim() == "Heuristics" => {
                    self.engine.choose_set(set.trim())?
                }
                _ => return Err(Diagnostic::unknown("option", rest, ["Heuristics"])),
            },
            _ if Level::COMMANDS.contains(&command) => self.level.obey(command, rest)?,
            "variant" => self.variant = variant(rest)?,
            "force" | "result" | "quit" => self.side = None,
            "playother" => self.side = to_move.map(|side| !side),
            "draw"
                if self
                    .last_found
                    .as_ref()
                    .is_some_and(|it| it.score <= -Score::from_centipawns(25)) =>
            {
                say!("offer draw")
            }
            "hint" => self.hint(),
            "?" if self.is_thinking => self.engine.stop(),
            "" | "?" | "draw" => {}
            _ if is_ignored(command) => {}
            _ => self.change_position(command, rest, to_move)?,
        }
        Ok(())
    }

    /// The commands after which a search must begin, or begin again.
    fn change_position(&mut self, command: &str, rest: &str, to_move: Option<Color>) -> Result<()> {
        match command {
            "new" => {
                (self.game, self.side) = (Some(Game::new(Position::start())), Some(Color::Black));
                (self.variant, self.last_found) = (Variant::Standard, None);
                self.level.new_game();
                self.engine.new_game();
            }
            "setboard" => {
                self.game = Position::parse_leniently(rest, &mut None)
                    .map(Game::new)
                    .inspect_err(|fault| {
                        complain(format!("tellusererror Illegal position: {fault}"))
                    })
                    .ok();
            }
            "undo" | "remove" => {
                let plies = if command == "undo" { 1 } else { 2 };
                self.game.iter_mut().for_each(|game| (0..plies).for_each(|_| _ = game.take_back()));
            }
            "go" => self.side = to_move,
            "analyze" | "exit" => (self.is_analysing, self.side) = (command == "analyze", None),
            "usermove" => self.hear_move(rest),
            _ if looks_like_move(command) => self.hear_move(command),
            _ => return Err(Diagnostic::new("unknown command", "see the XBoard protocol")),
        }
        self.abandon_search();
        let is_our_turn = self
            .game
            .as_ref()
            .is_some_and(|game| Some(game.position().side_to_move()) == self.side);
        if self.is_analysing
            || is_our_turn && !["new", "setboard", "undo", "remove"].contains(&command)
        {
            self.search();
        }
        Ok(())
    }

    fn introduce(&self) {
        say!("feature myname=\"{}\" variants=\"normal,fischerandom\"", engine::NAME);
        say!(
            "feature ping=1 setboard=1 playother=1 usermove=1 memory=1 nps=1 colors=0 sigint=0 sigterm=0"
        );
        say!("feature option=\"Heuristics -string {}\"", self.default_set);
        say!("feature done=1");
    }

    fn hear_move(&mut self, text: &str) {
        let Some(game) = &mut self.game else {
            return complain(format!("Illegal move (there is no position): {text}"));
        };
        match game.position().parse_move(text) {
            Ok(mv) => game.play(mv),
            Err(_) => complain(format!("Illegal move: {text}")),
        }
    }

    fn abandon_search(&mut self) {
        (self.searches, self.is_thinking) = (self.searches + 1, false);
        self.engine.stop();
    }

    fn search(&mut self) {
        let Some(game) = self.game.clone() else { return };
        if !game.position().has_legal_move() {
            return if self.is_analysing {
            } else {
                announce_ending(&game)
            };
        }
        let limits = if self.is_analysing { Limits::default() } else { self.level.limits(&game) };
        (self.searches, self.is_thinking) = (self.searches + 1, !self.is_analysing);
        let (search, events, shows) =
            (self.searches, self.events.clone(), self.shows_thinking || self.is_analysing);
        self.engine.think(move |searcher, stop| {
            let found = searcher.search_until(&game, &limits, stop, &mut |found| {
                if shows {
                    _ = events.send(Event::Thought(search, thought(game.position(), found)));
                }
            });
            _ = events.send(Event::Found(search, found));
        });
    }

    fn play(&mut self, found: Finding) {
        self.is_thinking = false;
        if let Some((game, mv)) = self.game.as_mut().zip(found.best_move()) {
            say!("move {}", written(game.position(), mv, self.variant));
            self.level.spend(&found, game);
            game.play(mv);
            announce_ending(game);
        }
        self.last_found = Some(found);
    }

    /// The reply that the last search expected.
    fn hint(&self) {
        let reply = self.last_found.as_ref().and_then(|found| found.line.get(1));
        if let Some((game, &mv)) =
            self.game.as_ref().zip(reply).filter(|(game, mv)| game.position().is_legal(**mv))
        {
            say!("Hint: {}", written(game.position(), mv, self.variant));
        }
    }
}

fn variant(name: &str) -> Result<Variant> {
    match name {
        "normal" => Ok(Variant::Standard),
        "fischerandom" => Ok(Variant::Chess960),
        _ => Err(Diagnostic::unknown("variant", name, ["normal", "fischerandom"])),
    }
}

/// In Chess960 the protocol writes castling with letters.
fn written(position: &Position, mv: Move, variant: Variant) -> String {
    if position.is_castling(mv)
        && (variant == Variant::Chess960 || position.variant() == Variant::Chess960)
    {
        return position.san(mv).trim_end_matches(['+', '#']).to_owned();
    }
    position.uci(mv, variant).to_string()
}

fn announce_ending(game: &Game) {
    if let Some(ending) = game.ending() {
        let result = ending.winner().map_or("1/2-1/2", |side| ["1-0", "0-1"][side as usize]);
        say!("{result} {{{}}}", ending.name());
    }
}

fn thought(position: &Position, found: &Finding) -> String {
    const MATE: i32 = 100_000;
    let score = found
        .score
        .mate_in()
        .map_or(found.score.raw().into(), |moves| MATE * moves.signum() + moves);
    let centiseconds = found.elapsed.div_duration_f64(Duration::from_millis(10)) as u64;
    let line = position.san_line(&found.line).join(" ");
    format!("{} {score} {centiseconds} {} {line}", found.depth, found.nodes)
}
