//! Writing positions with their labels.

use std::fmt::Display;

use counterweight::Score;
use counterweight::chess::{Color, Game, Move, Position};
use counterweight::input::Result;
use counterweight::search::is_quiet;

use crate::games::formats::binary::bullet;
use crate::games::formats::csv;
use crate::games::formats::omissions::{Omission, Omissions};
use crate::games::record::Record;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Ethereal,
    TexelTuner,
    Zurichess,
    Bullet,
    Stash,
    Clockwork,
    CChessCli,
    Plain,
    Csv,
    Bulletformat,
}

/// A position with all that any style says of it.
pub(crate) struct Entry<'a> {
    pub(crate) position: &'a Position,
    /// White's points, from 0 to 1.
    pub(crate) result: f32,
    /// For White.
    pub(crate) score: Option<Score>,
    /// The move that was played, as UCI writes it.
    pub(crate) mv: Option<Move>,
    pub(crate) game: Option<u64>,
}

/// Writes entries in one style, and counts those that it can and cannot hold.
pub(crate) struct Writer<'a> {
    style: Style,
    /// Whether CSV has a column for the game.
    has_games: bool,
    write: &'a mut dyn FnMut(&[u8]) -> Result<()>,
    pub(crate) positions: u64,
    pub(crate) omissions: Omissions,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(
        style: Style,
        has_games: bool,
        write: &'a mut dyn FnMut(&[u8]) -> Result<()>,
    ) -> Result<Self> {
        if style == Style::Csv {
            let titles = ["fen", "result", "score"].into_iter().chain(has_games.then_some("game"));
            write(csv::line(titles).as_bytes())?;
        }
        Ok(Self { style, has_games, write, positions: 0, omissions: Omissions::default() })
    }

    /// Adds the position before each move, if it is quiet or need not be.
    pub(crate) fn add_game(&mut self, record: &Record, game: u64, wants_quiet: bool) -> Result<()> {
        let Some(halves) = self.omissions.half_points_of(record) else { return Ok(()) };
        for (ply, (position, mv)) in record.replay()?.plies().enumerate() {
            let (result, score) = (halves as f32 / 2.0, record.score(ply));
            let is_wanted =
                !wants_quiet || is_quiet(position) && !score.is_some_and(Score::is_mate);
            if is_wanted && mv != Game::PASS {
                let mv = Some(position.uci(mv, record.variant));
                self.add(&Entry { position, result, score, mv, game: Some(game) })?;
            }
        }
        Ok(())
    }

    pub(crate) fn add(&mut self, entry: &Entry<'_>) -> Result<()> {
        match self.encode(entry) {
            Ok(bytes) => (self.write)(&bytes).map(|()| self.positions += 1)?,
            Err(omission) => self.omissions.add(omission, 1),
        }
        Ok(())
    }

    fn encode(&self, entry: &Entry<'_>) -> Result<Vec<u8>, Omission> {
        let &Entry { position, result, score, mv, game } = entry;
        let (side, score) = (position.side_to_move(), score.ok_or(Omission::NoScore));
        let (for_white, for_mover) =
            (score.map(Score::raw), score.map(|score| score.relative_to(side).raw()));
        let halves = [0.0, 0.5, 1.0].iter().position(|&points| points == result);
        let halves = halves.ok_or(Omission::FractionalResult);
        let movers_halves = halves.map(|it| if side == Color::White { it } else { 2 - it });
        let text = match self.style {
            Style::Bulletformat => {
                return Ok(bullet::write(position, score?, halves? as f32 / 2.0));
            }
            Style::Ethereal => format!("{position} [{result:?}]\n"),
            Style::TexelTuner => format!("{position}; [{result:?}]\n"),
            Style::Zurichess => {
                let fen = position.to_string();
                let epd = fen.rsplitn(3, ' ').last().unwrap_or_default();
                format!("{epd} c9 \"{}\";\n", ["0-1", "1/2-1/2", "1-0"][halves?])
            }
            Style::Bullet => format!("{position} | {} | {result:?}\n", for_white?),
            Style::Stash => format!("{position} {result:?} {}\n", for_mover?),
            Style::Clockwork => format!("{position};{}\n", ["b", "d", "w"][halves?]),
            Style::CChessCli => format!("{position},{},{}\n", for_mover?, movers_halves?),
            Style::Csv => {
                let cells = [position.to_string(), format!("{result:?}"), cell(for_white.ok())];
                csv::line(cells.into_iter().chain(self.has_games.then(|| cell(game))))
            }
            Style::Plain => format!(
                "fen {position}\nmove {}\nscore {}\nply {}\nresult {}\ne\n",
                mv.ok_or(Omission::NoMove)?,
                for_mover?,
                2 * (usize::from(position.move_number()) - 1) + side as usize,
                movers_halves? as i32 - 1
            ),
        };
        Ok(text.into_bytes())
    }
}

fn cell(value: Option<impl Display>) -> String {
    value.map(|it| it.to_string()).unwrap_or_default()
}
