//! Playing with an engine that speaks the XBoard protocol.

mod greeting;
mod said;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use counterweight::chess::{Color, Game, Move, Position, Square, Variant};
use counterweight::input::Result;
use greeting::Greeting;
use said::{Form, Said, Thought};

use super::options::OptionType;
use super::{Introduction, Known, Process, Program, lacks_chess960, lock};
use crate::arena::TimeControl;
use crate::arena::limit::Limit;
use crate::arena::player::{Choice, Forfeit, Player, Request, Start};
use crate::games::record::Outcome;

/// The protocol's, and that of GNU Chess and its heirs.
const DEPTH_COMMANDS: [&str; 2] = ["sd", "depth"];
/// How long an engine without `ping` gets to refuse a command.
const REFUSAL_TIME: Duration = Duration::from_millis(500);
/// How long a move may follow a false claim, which then does no harm.
const AFTER_CLAIM: Duration = Duration::from_secs(1);

/// What only a trial shows of an engine. One trial serves for all its processes.
#[derive(Default)]
pub(super) struct Habits {
    feature_lines: OnceLock<usize>,
    /// Whether it takes each of the commands that have been tried.
    takes: Mutex<BTreeMap<&'static str, bool>>,
}

impl Habits {
    fn takes(&self, command: &str) -> Option<bool> {
        lock(&self.takes).get(command).copied()
    }

    /// Whether it has no command for a part of this `limit`. `nps` cannot go with a real clock.
    pub(super) fn cannot_keep(&self, limit: &Limit) -> bool {
        let lacks = |command: &str| self.takes(command) == Some(false);
        limit.depth.is_some() && DEPTH_COMMANDS.into_iter().all(lacks)
            || limit.nodes.is_some() && (limit.tc.is_some() || lacks("nps"))
    }
}

pub(super) struct Xboard {
    process: Process,
    features: Greeting,
    known: Arc<Known>,
    variant: Variant,
    ready_time: Duration,
    /// Commands that go out with the next question.
    unsent: String,
    plies: usize,
    pings: u64,
    /// That of its first move. Some engines give each move in two.
    form: Option<Form>,
    /// Whether another game may follow this one in the same process.
    is_reusable: bool,
    is_spent: bool,
}

impl Xboard {
    pub(super) fn handshake(
        mut process: Process,
        program: &Program,
        variant: Variant,
    ) -> Result<Self> {
        let (known, ready_time) = (program.known.clone(), program.ready_time());
        let mut features = Greeting::hear(&mut process, ready_time, &known.habits.feature_lines)?;
        if variant == Variant::Chess960
            && !features.get("variants").is_some_and(|it| it.contains("fischerandom"))
        {
            return Err(lacks_chess960());
        }
        let standard = [("memory", "Hash", "memory"), ("smp", "Threads", "cores")]
            .map(|it| (features.has(it.0) && !features.options.has(it.1)).then_some(it));
        standard
            .iter()
            .flatten()
            .for_each(|it| features.options.add(it.1, OptionType::Number(1, 1 << 20)));
        let mut unsent = std::mem::take(&mut features.unsent);
        for (name, value) in &program.options {
            let (name, value) = features.options.check(name, value, ["0", "1"])?;
            unsent += &match (standard.iter().flatten().find(|it| it.1 == name), value) {
                (Some((.., command)), Some(value)) => format!("{command} {value}\n"),
                (_, Some(value)) => format!("option {name}={value}\n"),
                (_, None) => format!("option {name}\n"),
            };
        }
        Ok(Self {
            process,
            known,
            variant,
            ready_time,
            unsent,
            plies: 0,
            pings: 0,
            form: None,
            is_reusable: false,
            is_spent: features.has_moved,
            features,
        })
    }

    fn has(&self, feature: &str) -> bool {
        self.features.has(feature)
    }

    /// Sends what is unsent, and shows `hear` the lines that it brings. Without `ping`, nothing but
    /// `patience` tells when they have all come.
    fn catch_up(&mut self, patience: Duration, mut hear: impl FnMut(&str)) -> Result<(), Forfeit> {
        self.pings += 1;
        let (unsent, pong) = (std::mem::take(&mut self.unsent), format!("pong {}", self.pings));
        let is_pong = |line: &str| {
            hear(line);
            line.ends_with(&pong).then_some(())
        };
        match self.has("ping") {
            true => self.process.ask(
                &format!("{unsent}ping {}\n", self.pings),
                self.ready_time,
                is_pong,
            ),
            false => self.process.listen(&unsent, patience, is_pong).map(drop),
        }
    }

    /// The first of these `commands` that it takes. Some engines exit at one that they do not know.
    fn first_taken(
        &mut self,
        commands: &[&'static str],
        value: u64,
    ) -> Result<Option<String>, Forfeit> {
        for &command in commands {
            if self.known.habits.takes(command).is_none() && !self.is_spent {
                let mut is_taken = !self.features.declines(command);
                if is_taken && !self.has(command) {
                    self.unsent += &format!("{command} {value}\n");
                    match self
                        .catch_up(REFUSAL_TIME, |line| is_taken &= !said::refuses(line, command))
                    {
                        Err(Forfeit::Exit { was_killed: false, .. }) => {
                            (is_taken, self.is_spent) = (false, true)
                        }
                        outcome => outcome?,
                    }
                }
                lock(&self.known.habits.takes).insert(command, is_taken);
            }
            if self.known.habits.takes(command) == Some(true) {
                return Ok(Some(format!("{command} {value}\n")));
            }
        }
        Ok(None)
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

/// `depth` and `nodes` are the commands for those limits, if the engine has them.
fn level(tc: Option<TimeControl>, depth: Option<String>, nodes: Option<String>) -> String {
    let time = match (tc, nodes) {
        (None, Some(nodes)) => nodes + "st 1",
        (None, None) if depth.is_some() => "level 1 600 0".to_owned(),
        // Something must end its search.
        (None, None) => "st 1".to_owned(),
        (Some(TimeControl::PerMove(time)), _) if time.subsec_nanos() == 0 => {
            format!("st {}", time.as_secs())
        }
        // Few engines read fractions in `st`, but most heed `time` in a period of one move.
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
    format!("{time}\n{}", depth.unwrap_or_default())
}

impl Player for Xboard {
    fn introduction(&self) -> Introduction {
        Introduction { name: self.features.get("myname").map(String::from), ..Default::default() }
    }

    fn new_game(&mut self, start: &Start<'_>) -> Result<(), Forfeit> {
        let variant = if self.variant == Variant::Chess960 { "variant fischerandom\n" } else { "" };
        let &Limit { tc, depth, nodes, .. } = start.limit;
        let depth = depth.map(|it| self.first_taken(&DEPTH_COMMANDS, it.into())).transpose()?;
        let nodes =
            nodes.filter(|_| tc.is_none()).map(|it| self.first_taken(&["nps"], it)).transpose()?;
        if self.is_spent {
            return Ok(());
        }
        self.unsent += &format!(
            "new\n{variant}force\neasy\npost\n{}",
            level(tc, depth.flatten(), nodes.flatten())
        );
        self.tell_position(start);
        // Only `ping` shows where the lines of one game end. And `new` need not clear a hash table,
        // which would make games without a clock depend on their order.
        self.is_reusable = self.has("ping") && !self.features.declines("reuse") && tc.is_some();
        self.plies = 0;
        // A clock must not run while the engine still starts.
        let patience = match tc {
            None => Duration::ZERO,
            Some(_) if self.features.is_first_version() => greeting::USUAL_WAIT,
            Some(_) => REFUSAL_TIME,
        };
        let mut is_refused = false;
        self.catch_up(patience, |line| is_refused |= Said::read(line) == Some(Said::Refusal))?;
        if is_refused { Err(Forfeit::RefusedMove) } else { Ok(()) }
    }

    fn is_spent(&self) -> bool {
        self.is_spent
    }

    fn choose(&mut self, request: &Request<'_>) -> Result<Choice, Forfeit> {
        request
            .game
            .plies()
            .skip(self.plies)
            .for_each(|(position, mv)| self.tell_move(position, mv));
        let own = request.limits.clock.map(|clock| clock.remaining).or(request.limits.move_time);
        if let Some(own) = own.filter(|_| !self.features.declines("time")) {
            let other = request.opponents_clock.map_or(own, |clock| clock.remaining);
            self.unsent += &format!(
                "time {}\notim {}\n",
                (own.as_millis() / 10).max(1),
                (other.as_millis() / 10).max(1)
            );
        }
        let commands = std::mem::replace(&mut self.unsent, "force\n".into()) + "go\n";
        (self.plies, self.is_spent) = (request.game.moves().len() + 1, !self.is_reusable);
        let mut turn = Turn { game: request.game, form: &mut self.form, thoughts: Vec::new() };
        let mv = match self.process.ask(&commands, request.max_wait, |line| turn.hear(line))? {
            Err(Forfeit::FalseClaim) => {
                let goes_on =
                    |line: &str| turn.hear(line).filter(|it| *it != Err(Forfeit::FalseClaim));
                self.process
                    .listen("", AFTER_CLAIM, goes_on)?
                    .unwrap_or(Err(Forfeit::FalseClaim))?
            }
            answer => answer?,
        };
        let (last, best) = (turn.thoughts.last().map(|it| it.1), turn.thought_behind(mv));
        Ok(Choice {
            mv,
            score: best.map(|it| it.score),
            nodes: last.map(|it| it.nodes),
            depth: last.map(|it| it.depth),
            seldepth: None,
        })
    }
}

/// What an engine has said since it was told to move.
struct Turn<'a> {
    game: &'a Game,
    form: &'a mut Option<Form>,
    /// Each with the first move of its line.
    thoughts: Vec<(Option<Move>, Thought)>,
}

impl Turn<'_> {
    /// The deepest that was no mere bound. Of several lines at that depth, it is the last for `mv`.
    fn thought_behind(&self, mv: Move) -> Option<Thought> {
        let rank = |it: &&(Option<Move>, Thought)| (!it.1.is_bound, it.1.depth, it.0 == Some(mv));
        self.thoughts.iter().max_by_key(rank).map(|it| it.1)
    }

    /// How the turn ends, if `line` ends it.
    fn hear(&mut self, line: &str) -> Option<Result<Move, Forfeit>> {
        let position = self.game.position();
        match Said::read(line)? {
            Said::Thought(thought) => {
                let word =
                    line.split_whitespace().skip(4).find(|it| it.contains(char::is_alphabetic));
                let first = word.and_then(|it| position.parse_move(it.rsplit('.').next()?).ok());
                self.thoughts.push((first, thought));
                None
            }
            Said::Move(form, text) => {
                let mv =
                    position.parse_move(text).map_err(|_| Forfeit::IllegalMove(text.to_owned()));
                // A numbered move may be just an echo of the opponent's.
                let is_meant = (form != Form::Numbered || mv.is_ok())
                    && *self.form.get_or_insert(form) == form;
                is_meant.then_some(mv)
            }
            Said::Resignation => Some(Err(Forfeit::Resignation)),
            Said::Claim(Outcome::Draw) => Some(drawing_move(self.game).ok_or(Forfeit::FalseClaim)),
            Said::Claim(outcome) if outcome == Outcome::won_by(Some(position.side_to_move())) => {
                Some(Err(Forfeit::FalseClaim))
            }
            Said::Claim(_) => Some(Err(Forfeit::Resignation)),
            Said::Refusal => Some(Err(Forfeit::RefusedMove)),
        }
    }
}

/// As over the board, a draw may be claimed instead of making the move that brings it about.
fn drawing_move(game: &Game) -> Option<Move> {
    let mut game = game.clone();
    game.position().legal_moves().into_iter().find(|&mv| {
        game.play(mv);
        let is_drawn = game.ending().is_some_and(|ending| ending.winner().is_none());
        game.take_back();
        is_drawn
    })
}
