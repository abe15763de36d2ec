//! A game as it is shown: the board after each move, and what was said about it.

use std::path::Path;

use counterweight::Score;
use counterweight::chess::{BitBoard, Color, Game, LooseBoard, Move, Position};
use counterweight::input::{Diagnostic, Result};

use crate::base::input;
use crate::games::formats::binary::viri;
use crate::games::formats::chx::Magazine;
use crate::games::formats::{Format, pgn};
use crate::games::log;
use crate::games::record::{Detail, Outcome, Record};

pub(crate) struct Playback {
    pub(crate) title: String,
    /// White and Black.
    pub(crate) players: [String; 2],
    pub(crate) result: Outcome,
    /// The start, and then one for each move.
    pub(crate) frames: Vec<Frame>,
    /// Why the file could not be followed to its end, if it could not.
    pub(crate) fault: Option<Diagnostic>,
}

pub(crate) struct Frame {
    pub(crate) board: LooseBoard,
    /// Of a magazine's game, which may break the rules, just the first field.
    pub(crate) fen: String,
    /// As `17... Rhe8`.
    pub(crate) label: String,
    pub(crate) mv: Option<Move>,
    /// The mover's, for White.
    pub(crate) score: Option<Score>,
    pub(crate) comments: Vec<String>,
    /// Why the move was illegal, if it was.
    pub(crate) fault: Option<Diagnostic>,
}

impl Frame {
    fn new(board: LooseBoard, label: String, mv: Option<Move>) -> Self {
        let fen = board.to_string();
        Self { board, fen, label, mv, score: None, comments: Vec::new(), fault: None }
    }

    fn at(position: &Position, label: String, mv: Option<Move>) -> Self {
        Self { fen: position.to_string(), ..Self::new(position.into(), label, mv) }
    }

    pub(crate) fn marked(&self) -> BitBoard {
        self.mv.iter().flat_map(|mv| [mv.from, mv.to]).collect()
    }
}

pub(crate) fn label(number: usize, side: Color, text: &str) -> String {
    format!("{number}{} {text}", if side == Color::White { "." } else { "..." })
}

impl Playback {
    /// The game with this `number` in a log, which counts from 0, or in a file, which counts from 1.
    pub(crate) fn read(path: &Path, number: Option<u32>) -> Result<Self> {
        let absent =
            |cure: &str| Diagnostic::new(format!("{} has no such game", path.display()), cure);
        match Format::of(path)? {
            Format::Chx if number.is_none_or(|number| number == 1) => {
                Ok(Self::as_printed(Magazine::read(input::lines(path)?)?))
            }
            Format::Log => {
                let is_it = |record: &Result<Record>| {
                    record.as_ref().map_or(true, |it| number.is_none_or(|number| it.game == number))
                };
                let record = log::read_games(path, Detail::Timeless)?
                    .find(is_it)
                    .ok_or_else(|| absent("a run's games count from 0"))??;
                Ok(Self::of(
                    &record.replay()?,
                    &record,
                    format!("Game {}: {}", record.game, record.termination),
                ))
            }
            Format::Pgn => {
                let index =
                    number.unwrap_or(1).checked_sub(1).map_or(usize::MAX, |index| index as usize);
                let annotated = pgn::games(input::lines(path)?)
                    .nth(index)
                    .ok_or_else(|| absent("a file's games count from 1"))??;
                let title = annotated
                    .tag("Event")
                    .filter(|&event| event != "?")
                    .unwrap_or_default()
                    .to_owned();
                Ok(Self::of(&annotated.game, &annotated.to_record(), title)
                    .with_comments(annotated.comments))
            }
            Format::Viriformat => {
                let mut games = (1..).zip(viri::games(path)?);
                let found = games.find(|it| it.0 == number.unwrap_or(1) || it.1.is_err());
                let (number, record) =
                    found.ok_or_else(|| absent("a file's games count from 1"))?;
                let record = record?;
                Ok(Self::of(&record.replay()?, &record, format!("Game {number}")))
            }
            _ => Err(absent(
                "give a run folder, PGN, viriformat, or a .chx file, which holds one game",
            )),
        }
    }

    pub(crate) fn of(game: &Game, record: &Record, title: String) -> Self {
        let mut frames = vec![Frame::at(game.start(), "The start".into(), None)];
        let afterwards = game.plies().skip(1).map(|ply| ply.0).chain([game.position()]);
        for (ply, ((position, mv), after)) in game.plies().zip(afterwards).enumerate() {
            let mv = Some(mv).filter(|&mv| mv != Game::PASS);
            let label = label(
                position.move_number().into(),
                position.side_to_move(),
                &mv.map_or("--".into(), |mv| position.san(mv)),
            );
            let score = record.score(ply);
            frames.push(Frame { score, ..Frame::at(after, label, mv) });
        }
        Self {
            title,
            players: [record.white.clone(), record.black.clone()],
            result: record.result,
            frames,
            fault: None,
        }
    }

    /// Obeys each move, legal or not, as CHESSRP3 does.
    fn as_printed(magazine: Magazine) -> Self {
        let mut board = LooseBoard::from(&Position::start());
        let (mut frames, mut fault) =
            (vec![Frame::new(board.clone(), "The start".into(), None)], magazine.fault);
        for (ply, printed) in magazine.moves.iter().enumerate() {
            let label = label(ply / 2 + 1, board.side_to_move(), &printed.text);
            match board.obey(&printed.text) {
                Ok(obeyed) => frames.push(Frame {
                    fault: obeyed.fault.map(|it| printed.blame(it)),
                    ..Frame::new(board.clone(), label, Some(obeyed.mv))
                }),
                Err(doubt) => {
                    fault = Some(printed.blame(doubt));
                    break;
                }
            }
        }
        Self {
            title: magazine.title,
            players: magazine.players,
            result: magazine.result,
            frames,
            fault,
        }
        .with_comments(magazine.comments)
    }

    fn with_comments(mut self, comments: Vec<(usize, String)>) -> Self {
        for (plies, comment) in comments {
            self.frames
                .get_mut(plies)
                .into_iter()
                .for_each(|frame| frame.comments.push(comment.clone()));
        }
        self
    }
}
