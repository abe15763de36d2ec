//! A game between a person and an engine.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use counterweight::Score;
use counterweight::chess::{BitBoard, Color, Game, Move, Variant, looks_like_move};
use counterweight::eval::Breakdown;
use counterweight::input::{Diagnostic, Result, plain_punctuation};

use crate::arena::{Entrant, Player, RunningClock, Start};
use crate::base::atomic;
use crate::base::input::failed_to;
use crate::base::random::Stream;
use crate::games::formats::games::Reader;
use crate::games::formats::pgn;
use crate::games::playback::label;
use crate::games::record::{Outcome, Record};
use crate::view::board;
use crate::work::files;

const HELP: &str = "\
Type a move as Nf3, exd5, O-O or G1F3, or one of these:
  undo        take back your last move     hint    ask for a move
  why         what the engine thinks       moves   list the legal moves
  save FILE   write the game as PGN        board   show the board
  load FILE   go on from a saved game      go      change sides
  draw        offer or accept a draw       resign, quit";

const PERSON: &str = "Human";

/// The engine resigns once its score has been this low, or lower, for this many moves.
const RESIGN_SCORE: i32 = -700;
const RESIGN_MOVES: usize = 3;
/// It takes a draw when it stands worse than this; after this move, also when no better than that.
const ACCEPT_DRAW_SCORE: i32 = -50;
const DRAW_MOVE_NUMBER: u16 = 30;
const DRAW_SCORE: i32 = 15;
/// It offers a draw, late in the game, after this many level moves.
const DRAW_MOVES: usize = 10;

pub(crate) struct HumanGame<'a> {
    entrant: &'a Entrant,
    engine: Box<dyn Player>,
    clock: Option<RunningClock>,
    stream: Stream,
    game: Game,
    variant: Variant,
    /// The engine's, for White.
    scores: Vec<Option<Score>>,
    person: Color,
    /// An ending that the board does not show.
    agreed: Option<(Outcome, &'static str)>,
    has_offered_draw: bool,
    /// The file that this game was last saved in, which alone may be written over unasked.
    saved_in: Option<PathBuf>,
    say: fn(&str),
}

impl<'a> HumanGame<'a> {
    pub(crate) fn new(
        entrant: &'a Entrant,
        game: Game,
        person: Color,
        seed: u64,
        say: fn(&str),
    ) -> Result<Self> {
        let variant = game.start().variant();
        let (engine, clock) = (
            entrant.start_player(variant, &Arc::default())?,
            entrant.limit.tc.map(RunningClock::new),
        );
        let (stream, scores) = (Stream::new(seed, "play", 0), Vec::new());
        Ok(Self {
            entrant,
            engine,
            clock,
            stream,
            game,
            variant,
            scores,
            person,
            agreed: None,
            has_offered_draw: false,
            saved_in: None,
            say,
        })
    }

    /// Plays until the `lines` end or say to quit, and returns the game.
    pub(crate) fn play(mut self, lines: impl Iterator<Item = String>) -> Result<Record> {
        (self.say)(&format!("{HELP}\n\n"));
        self.go_on()?;
        for line in lines {
            let line = plain_punctuation(&line);
            let (command, rest) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
            if ["quit", "exit", "q"].contains(&&command.to_lowercase()[..]) {
                break;
            }
            if let Err(fault) = self.execute(command, rest.trim()) {
                (self.say)(&fault.to_string());
            }
        }
        Ok(self.record())
    }

    fn execute(&mut self, command: &str, rest: &str) -> Result<()> {
        let position = self.game.position().clone();
        match &command.to_lowercase()[..] {
            "" | "board" => self.show(),
            "help" | "?" => (self.say)(HELP),
            "undo" => self.undo()?,
            "why" | "eval" => self.explain(),
            "save" | "save!" => self.save(rest, command.ends_with('!'))?,
            "load" => self.load(rest)?,
            _ if self.ending().is_some() => {
                return Err(Diagnostic::new("the game is over", "undo, save, load or quit"));
            }
            "moves" => (self.say)(
                &position
                    .legal_moves()
                    .into_iter()
                    .map(|mv| position.san(mv))
                    .collect::<Vec<_>>()
                    .join(" "),
            ),
            "hint" => {
                let hint = self.entrant.analyse(&mut *self.engine, &self.game)?.mv;
                (self.say)(&format!("Hint: {}", position.san(hint)));
            }
            "go" => {
                self.person = !self.person;
                self.go_on()?;
            }
            "resign" => self.agree(Outcome::won_by(Some(!self.person)), "resignation"),
            "draw" => self.answer_offer()?,
            _ if position.side_to_move() != self.person => {
                return Err(Diagnostic::new("it is the engine's move", "`undo` takes yours back"));
            }
            _ => {
                // `e2 e4` is one move, and `1. e4` has a number before it.
                let text = format!("{command}{rest}");
                let text = text
                    .split_once('.')
                    .filter(|it| it.0.parse::<u16>().is_ok())
                    .map_or(&text[..], |it| it.1.trim_start_matches('.'));
                let mv =
                    position.parse_move(text).map_err(|fault| match looks_like_move(text) {
                        true => Diagnostic::new(
                            format!("Illegal move: {}", fault.cause()),
                            "`moves` lists the legal ones",
                        ),
                        false => Diagnostic::new(fault.cause(), "`help` lists the commands"),
                    })?;
                self.make(mv, None);
                self.go_on()?;
            }
        }
        Ok(())
    }

    fn make(&mut self, mv: Move, score: Option<Score>) {
        self.game.play(mv);
        self.scores.push(score);
        self.has_offered_draw = false;
    }

    /// Lets the engine move if it is its turn, and shows the board.
    fn go_on(&mut self) -> Result<()> {
        if self.ending().is_none() && self.game.position().side_to_move() != self.person {
            self.reply()?;
        }
        self.show();
        Ok(())
    }

    fn reply(&mut self) -> Result<()> {
        let (position, started) = (self.game.position().clone(), Instant::now());
        let (mv, score) = match self
            .entrant
            .book
            .as_ref()
            .and_then(|book| book.choose(&position, &mut self.stream))
        {
            Some(mv) => (mv, None),
            None => {
                let start = Start {
                    position: self.game.start(),
                    lead_in: None,
                    limit: &self.entrant.limit,
                };
                let request = self.entrant.request(&self.game, self.clock, None);
                // A new game would clear the account by which soft nodes are evened out.
                let goes_on = self.entrant.limit.soft_nodes.is_some();
                let choice = if goes_on { Ok(()) } else { self.engine.new_game(&start) }
                    .and_then(|()| self.engine.choose(&request))
                    .map_err(|forfeit| self.entrant.gave_no_move(&forfeit))?;
                (choice.mv, choice.score.map(|score| score.relative_to(!self.person)))
            }
        };
        self.clock.as_mut().map(|clock| clock.charge(started.elapsed()));
        self.make(mv, score);
        if self.has_lately_scored(RESIGN_MOVES, |score| score <= RESIGN_SCORE) {
            self.game.take_back();
            self.scores.pop();
            self.agreed = Some((Outcome::won_by(Some(self.person)), "resignation"));
            (self.say)(&format!("{} resigns.", self.entrant.name));
            return Ok(());
        }
        let why = score.map_or("from its book".to_owned(), |score| format!("{score} for White"));
        let played = label(position.move_number().into(), !self.person, &position.san(mv));
        (self.say)(&format!("{} plays {played} ({why})", self.entrant.name));
        let is_time = position.move_number() > DRAW_MOVE_NUMBER
            && usize::from(position.move_number()) % DRAW_MOVES == 0;
        self.has_offered_draw =
            is_time && self.has_lately_scored(DRAW_MOVES, |score| score.abs() <= DRAW_SCORE);
        if self.has_offered_draw {
            (self.say)("It offers a draw. Type `draw` to accept.");
        }
        Ok(())
    }

    /// Whether the engine's own score was like this on each of its last `moves`, the last ply's too.
    fn has_lately_scored(&self, moves: usize, holds: impl Fn(i32) -> bool) -> bool {
        let own = self.scores.iter().rev().step_by(2).take(moves).flatten();
        own.filter(|score| holds(score.relative_to(!self.person).raw().into())).count() == moves
    }

    fn answer_offer(&mut self) -> Result<()> {
        let for_person =
            self.entrant.analyse(&mut *self.engine, &self.game)?.score.unwrap_or_default();
        let most = if self.game.position().move_number() > DRAW_MOVE_NUMBER {
            DRAW_SCORE
        } else {
            ACCEPT_DRAW_SCORE
        };
        if self.has_offered_draw || -for_person <= Score::from_centipawns(most) {
            (self.say)(&format!("{} accepts the draw.", self.entrant.name));
            self.agree(Outcome::Draw, "agreement");
        } else {
            (self.say)(&format!("{} declines, at {} for itself.", self.entrant.name, -for_person));
        }
        Ok(())
    }

    fn agree(&mut self, outcome: Outcome, termination: &'static str) {
        self.agreed = Some((outcome, termination));
        self.show();
    }

    fn undo(&mut self) -> Result<()> {
        let last_own =
            self.game.plies().rposition(|(position, _)| position.side_to_move() == self.person);
        let plies = last_own
            .ok_or_else(|| Diagnostic::new("there is no move of yours to take back", "make one"))?;
        (plies..self.game.moves().len()).for_each(|_| _ = self.game.take_back());
        self.scores.truncate(plies);
        (self.agreed, self.has_offered_draw) = (None, false);
        self.show();
        Ok(())
    }

    fn ending(&self) -> Option<(Outcome, &'static str)> {
        self.agreed
            .or(self.game.ending().map(|ending| (Outcome::won_by(ending.winner()), ending.name())))
    }

    fn show(&self) {
        let position = self.game.position();
        let marked: BitBoard =
            self.game.moves().last().iter().flat_map(|mv| [mv.from, mv.to]).collect();
        let state = match self.ending() {
            Some((outcome, termination)) => format!("{} by {termination}.", outcome.text()),
            None if position.in_check() => "You are in check. Your move:".to_owned(),
            None => "Your move:".to_owned(),
        };
        (self.say)(&format!("{}{state}", board::diagram(&position.into(), marked, self.person)));
    }

    fn explain(&self) {
        let table = self.entrant.set().map(|set| {
            board::breakdown_table(
                &self.entrant.name,
                &Breakdown::new(set, self.game.position()),
                usize::MAX,
            )
        });
        let searched = self
            .scores
            .iter()
            .flatten()
            .next_back()
            .map(|score| format!("Its last search gave {score} for White."));
        (self.say)(
            &(table.unwrap_or("An outside engine gives no reasons.\n".into())
                + &searched.unwrap_or_default()),
        );
    }

    fn record(&self) -> Record {
        let [white, black] = Color::ALL.map(|side| {
            if side == self.person { PERSON.to_owned() } else { self.entrant.name.clone() }
        });
        let (result, termination) = self.ending().unwrap_or_default();
        let scores = self.scores.iter().map(|score| score.map(Score::raw)).collect();
        Record {
            white,
            black,
            scores,
            result,
            termination: termination.into(),
            ..Record::of(&self.game, self.variant)
        }
    }

    fn save(&mut self, name: &str, may_overwrite: bool) -> Result<()> {
        let (path, text) = (file(name)?, pgn::write(&self.record())?);
        files::check_no_run_owns(path)?;
        if path.exists() && !may_overwrite && self.saved_in.as_deref() != Some(path) {
            return Err(Diagnostic::new(
                format!("{name} exists"),
                "choose another name, or use `save!` to write over it",
            ));
        }
        self.saved_in = Some(path.to_owned());
        atomic::create(path, |file| {
            file.write_all(text.as_bytes()).map_err(failed_to("write", path))
        })?;
        (self.say)(&format!("Saved in {name}"));
        Ok(())
    }

    /// Takes the first game of a file. The person keeps the side that it names, or gets the move.
    fn load(&mut self, name: &str) -> Result<()> {
        let (mut first, mut games) = (None, 0);
        Reader::default().read(file(name)?, |record| {
            first.get_or_insert(record);
            games += 1;
            Ok(())
        })?;
        let record = first
            .ok_or_else(|| Diagnostic::new(format!("{name} holds no game"), "give a PGN file"))?;
        (self.game, self.variant) = (record.replay()?, record.variant);
        self.scores = (0..self.game.moves().len()).map(|ply| record.score(ply)).collect();
        let named =
            Color::ALL.into_iter().zip([&record.white, &record.black]).find(|it| it.1 == PERSON);
        self.person = named.map_or(self.game.position().side_to_move(), |it| it.0);
        let is_over = record.result != Outcome::Unknown && self.game.ending().is_none();
        self.agreed = is_over.then_some((record.result, "the word of its file"));
        self.has_offered_draw = false;
        self.saved_in = (named.is_some() && games == 1).then_some(file(name)?.to_owned());
        self.go_on()
    }
}

fn file(name: &str) -> Result<&Path> {
    let name = name.trim_matches(['"', '\'']);
    Some(Path::new(name))
        .filter(|_| !name.is_empty())
        .ok_or_else(|| Diagnostic::new("the file is missing", "name it, as in `save game.pgn`"))
}
