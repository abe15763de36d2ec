//! Playing with an engine that speaks version 2 of the XBoard protocol.

use std::collections::HashMap;
use std::time::Duration;

use counterweight::Score;
use counterweight::chess::{Color, Game, Move, Position, Square, Variant, looks_like_move};
use counterweight::input::Result;

use super::options::{OptionType, Options};
use super::{Process, Program, lacks_chess960};
use crate::arena::TimeControl;
use crate::arena::limit::Limit;
use crate::arena::player::{Choice, Forfeit, Player, Request, Start, mate_in_moves};

/// The features that we understand. Any other is rejected.
const FEATURES: [&str; 14] = [
    "ping", "setboard", "usermove", "san", "time", "memory", "smp", "nps", "option", "variants",
    "myname", "colors", "sigint", "done",
];
/// Scores beyond this are mates, by the protocol's convention.
const MATE: i64 = 100_000;

pub(super) struct Xboard {
    process: Process,
    features: HashMap<String, String>,
    variant: Variant,
    ready_time: Duration,
    /// Commands that go out with the next question.
    unsent: String,
    plies: usize,
    pings: u64,
}

impl Xboard {
    pub(super) fn handshake(
        mut process: Process,
        program: &Program,
        variant: Variant,
    ) -> Result<Self> {
        let (mut features, mut options, mut unsent) =
            (HashMap::new(), Options::default(), String::new());
        // GNU Chess 6 can sit on its first lines until more arrive.
        process.nudge_with("ping 0\n");
        process.ask("xboard\nprotover 2\n", program.ready_time(), |line| {
            for (name, value) in read_features(line.split_once("feature ").unwrap_or_default().1) {
                unsent += &format!(
                    "{} {name}\n",
                    if FEATURES.contains(&name) { "accepted" } else { "rejected" }
                );
                if name == "option" {
                    read_option(value, &mut options);
                }
                features.insert(name.to_owned(), value.to_owned());
            }
            // One that never says `done` has finished once it answers what came after.
            let is_past =
                !features.is_empty() && (line.contains("ping 0") || line.contains("pong 0"));
            features.get("done").map_or(is_past, |done| done == "1").then_some(())
        })?;
        let mut engine = Self {
            process,
            features,
            variant,
            ready_time: program.ready_time(),
            unsent,
            plies: 0,
            pings: 0,
        };
        if variant == Variant::Chess960
            && !engine.features.get("variants").is_some_and(|it| it.contains("fischerandom"))
        {
            return Err(lacks_chess960());
        }
        let standard = [("memory", "Hash", "memory"), ("smp", "Threads", "cores")]
            .map(|it| (engine.has(it.0) && !options.has(it.1)).then_some(it));
        standard.iter().flatten().for_each(|it| options.add(it.1, OptionType::Number(1, 1 << 20)));
        for (name, value) in &program.options {
            let (name, value) = options.check(name, value, ["0", "1"])?;
            engine.unsent += &match (standard.iter().flatten().find(|it| it.1 == name), value) {
                (Some((.., command)), Some(value)) => format!("{command} {value}\n"),
                (_, Some(value)) => format!("option {name}={value}\n"),
                (_, None) => format!("option {name}\n"),
            };
        }
        Ok(engine)
    }

    fn has(&self, feature: &str) -> bool {
        self.features.get(feature).is_some_and(|value| value == "1")
    }

    fn tell_move(&mut self, position: &Position, mv: Move) {
        let is_san =
            self.has("san") || self.variant == Variant::Chess960 && position.is_castling(mv);
        let text =
            if is_san { position.san(mv) } else { position.uci(mv, self.variant).to_string() };
        let text = text.trim_end_matches(['+', '#']);
        self.unsent += &format!("{}{text}\n", if self.has("usermove") { "usermove " } else { "" });
    }

    fn tell_position(&mut self, start: &Start<'_>) {
        match start.lead_in {
            _ if self.has("setboard") => self.unsent += &format!("setboard {}\n", start.position),
            // Moves tell what `edit` cannot: the rights to castle and to take en passant.
            Some(moves) => {
                let mut game = Game::new(Position::start());
                moves.iter().for_each(|&mv| game.play(mv));
                game.plies().for_each(|(position, mv)| self.tell_move(position, mv));
            }
            None => {
                if start.position.side_to_move() == Color::Black {
                    self.tell_move(
                        &Position::start(),
                        Move { from: Square::A2, to: Square::A3, promotion: None },
                    );
                }
                let [white, black] = Color::ALL.map(|side| {
                    let piece = |square| {
                        start
                            .position
                            .man_on(square)
                            .filter(|piece| piece.0 == side)
                            .map(|piece| (piece.1, square))
                    };
                    let line = |(kind, square)| {
                        format!("{}{square}\n", char::from(kind).to_ascii_uppercase())
                    };
                    Square::ALL.into_iter().filter_map(piece).map(line).collect::<String>()
                });
                self.unsent += &format!("edit\n#\n{white}c\n{black}.\n");
            }
        }
    }
}

/// The `name=value` pairs of a `feature` line.
fn read_features(mut rest: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let (name, after) = rest.split_once('=')?;
        let value;
        (value, rest) = match after.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"')?,
            None => after.split_once(' ').unwrap_or((after, "")),
        };
        Some((name.trim(), value))
    })
}

fn read_option(text: &str, options: &mut Options) -> Option<()> {
    let (name, rest) = text.split_once(" -")?;
    let (kind, rest) = rest.split_once(' ').unwrap_or((rest, ""));
    let number = |at: usize| rest.split_whitespace().nth(at)?.parse().ok();
    let option_type = match kind {
        "spin" | "slider" => OptionType::Number(number(1)?, number(2)?),
        "check" => OptionType::Switch,
        "combo" => OptionType::Choice(
            rest.split("///").map(|it| it.trim().trim_start_matches('*').to_owned()).collect(),
        ),
        "button" | "save" | "reset" => OptionType::Nothing,
        _ => OptionType::Text,
    };
    options.add(name, option_type);
    Some(())
}

fn level(limit: &Limit, name: &str) -> String {
    let command = if name.starts_with("GNU Chess") { "depth" } else { "sd" };
    let depth = limit.depth.map(|depth| format!("{command} {depth}\n")).unwrap_or_default();
    let time = match (limit.tc, limit.nodes) {
        (None, Some(nodes)) => format!("nps {nodes}\nst 1"),
        (None, None) => "level 1 600 0".to_owned(),
        (Some(TimeControl::PerMove(time)), _) if time.subsec_nanos() == 0 => {
            format!("st {}", time.as_secs())
        }
        // Few engines read fractions in `st`, but all heed `time` in a period of one move.
        (Some(TimeControl::PerMove(time)), _) => format!("level 1 0:{:02} 0", time.as_secs() + 1),
        (Some(TimeControl::Periods { moves, time, increment }), _) => {
            let seconds = time.as_secs().max(1);
            format!(
                "level {} {}:{:02} {}",
                moves.unwrap_or(0),
                seconds / 60,
                seconds % 60,
                increment.as_secs_f64()
            )
        }
    };
    format!("{time}\n{depth}")
}

impl Player for Xboard {
    fn new_game(&mut self, start: &Start<'_>) -> Result<(), Forfeit> {
        let variant = if self.variant == Variant::Chess960 { "variant fischerandom\n" } else { "" };
        self.unsent += &format!(
            "new\n{variant}force\neasy\npost\n{}",
            level(start.limit, self.features.get("myname").map_or("", String::as_str))
        );
        self.tell_position(start);
        self.plies = 0;
        if !self.has("ping") {
            return Ok(());
        }
        self.pings += 1;
        let (commands, pong) = (
            format!("{}ping {}\n", std::mem::take(&mut self.unsent), self.pings),
            format!("pong {}", self.pings),
        );
        self.process.ask(&commands, self.ready_time, |line| line.ends_with(&pong).then_some(()))
    }

    fn choose(&mut self, request: &Request<'_>) -> Result<Choice, Forfeit> {
        request
            .game
            .plies()
            .skip(self.plies)
            .for_each(|(position, mv)| self.tell_move(position, mv));
        let own = request.limits.clock.map(|clock| clock.remaining).or(request.limits.move_time);
        if let Some(own) = own.filter(|_| self.features.get("time").is_none_or(|it| it == "1")) {
            let other = request.opponents_clock.map_or(own, |clock| clock.remaining);
            self.unsent += &format!(
                "time {}\notim {}\n",
                (own.as_millis() / 10).max(1),
                (other.as_millis() / 10).max(1)
            );
        }
        let position = request.game.position();
        let conceding = if position.side_to_move() == Color::White { "0-1" } else { "1-0" };
        let mut thinking = None;
        let commands = std::mem::replace(&mut self.unsent, "force\n".into()) + "go\n";
        let answer = self.process.ask(&commands, request.max_wait, |line| {
            let mut words = line.split_whitespace();
            let numbers = [(); 4]
                .map(|()| words.next()?.trim_end_matches(['.', '&', '+', '-']).parse::<i64>().ok());
            if let [Some(depth), Some(score), Some(_), Some(nodes)] = numbers {
                thinking = Some((depth, score, nodes));
            }
            // Engines also call any command that they do not know an illegal move.
            let is_refusal = || {
                line.to_lowercase().starts_with("illegal move")
                    && line.split(' ').next_back().is_some_and(looks_like_move)
            };
            match line.strip_prefix("move ").or(line.strip_prefix("My move is :")) {
                Some(text) => Some(Ok(text.trim().to_owned())),
                None if line == "resign" || line.starts_with(conceding) => {
                    Some(Err(Forfeit::Resignation))
                }
                None => is_refusal().then_some(Err(Forfeit::RefusedMove)),
            }
        })??;
        self.plies = request.game.moves().len() + 1;
        let score = |score: i64| match score.unsigned_abs() > MATE as u64 {
            true => mate_in_moves(score - MATE * score.signum()),
            false => Score::from_centipawns(score as i32),
        };
        Ok(Choice {
            mv: position.parse_move(&answer).map_err(|_| Forfeit::IllegalMove(answer))?,
            score: thinking.map(|it| score(it.1)),
            nodes: thinking.map(|it| it.2.unsigned_abs()),
            depth: thinking.and_then(|it| it.0.try_into().ok()),
        })
    }
}
