//! Playing with an engine that speaks the XBoard protocol.

mod greeting;
mod said;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use counterweight::chess::{Color, Game, Move, Position, Square, Variant};
use counterweight::input::Result;
use greeting::Greeting;
use said::{Form, Said, Thought};

use super::options::OptionType;
use super::{Known, Process, Program, lacks_chess960};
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
    depth_command: OnceLock<Option<&'static str>>,
}

impl Habits {
    pub(super) fn lacks_depth(&self) -> bool {
        self.depth_command.get() == Some(&None)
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
    has_played: bool,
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
            features,
            known,
            variant,
            ready_time,
            unsent,
            plies: 0,
            pings: 0,
            form: None,
            has_played: false,
        })
    }

    fn has(&self, feature: &str) -> bool {
        self.features.has(feature)
    }

    /// Sends what is unsent, and shows `hear` the lines that it brings. Without `ping`, nothing but
    /// time tells when they have all come.
    fn catch_up(&mut self, mut hear: impl FnMut(&str)) -> Result<(), Forfeit> {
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
            false => self.process.listen(&unsent, REFUSAL_TIME, is_pong).map(drop),
        }
    }

    /// The command that limits its search to `depth`, if it has one.
    fn limit_depth(&mut self, depth: u32) -> Result<Option<String>, Forfeit> {
        let known = self.known.clone();
        for command in DEPTH_COMMANDS {
            if known.habits.depth_command.get().is_none() {
                let mut is_refused = false;
                self.unsent += &format!("{command} {depth}\n");
                self.catch_up(|line| is_refused |= said::refuses(line, command))?;
                if !is_refused {
                    known.habits.depth_command.get_or_init(|| Some(command));
                }
            }
        }
        Ok(known
            .habits
            .depth_command
            .get_or_init(|| None)
            .map(|command| format!("{command} {depth}\n")))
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

fn level(limit: &Limit, depth: Option<String>) -> String {
    let time = match (limit.tc, limit.nodes) {
        (None, Some(nodes)) => format!("nps {nodes}\nst 1"),
        (None, None) if depth.is_some() => "level 1 600 0".to_owned(),
        // Something must end its search.
        (None, None) => "st 1".to_owned(),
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
    format!("{time}\n{}", depth.unwrap_or_default())
}

impl Player for Xboard {
    fn new_game(&mut self, start: &Start<'_>) -> Result<(), Forfeit> {
        let variant = if self.variant == Variant::Chess960 { "variant fischerandom\n" } else { "" };
        let depth = start.limit.depth.map(|depth| self.limit_depth(depth)).transpose()?.flatten();
        self.unsent += &format!("new\n{variant}force\neasy\npost\n{}", level(start.limit, depth));
        self.tell_position(start);
        self.plies = 0;
        if self.has("ping") { self.catch_up(|_| {}) } else { Ok(()) }
    }

    /// Only `ping` shows where the lines of one game end.
    fn is_spent(&self) -> bool {
        let is_reusable = self.has("ping") && !self.features.declines("reuse");
        self.features.has_moved || self.has_played && !is_reusable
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
        (self.plies, self.has_played) = (request.game.moves().len() + 1, true);
        let mut turn = Turn { game: request.game, form: &mut self.form, last: None, exact: None };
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
        let Turn { last, exact, .. } = turn;
        Ok(Choice {
            mv,
            score: exact.or(last).map(|it| it.score),
            nodes: last.map(|it| it.nodes),
            depth: last.map(|it| it.depth),
        })
    }
}

/// What an engine has said since it was told to move.
struct Turn<'a> {
    game: &'a Game,
    form: &'a mut Option<Form>,
    last: Option<Thought>,
    /// The last that was no mere bound.
    exact: Option<Thought>,
}

impl Turn<'_> {
    /// How the turn ends, if `line` ends it.
    fn hear(&mut self, line: &str) -> Option<Result<Move, Forfeit>> {
        let position = self.game.position();
        match Said::read(line)? {
            Said::Thought(thought) => {
                (self.last, self.exact) =
                    (Some(thought), Some(thought).filter(|it| !it.is_bound).or(self.exact));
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
