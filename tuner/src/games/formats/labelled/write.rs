//! Writing the positions of a game with their labels.

use counterweight::Score;
use counterweight::chess::{Color, Game, Move, Position};
use counterweight::input::Result;
use counterweight::search::is_quiet;

use crate::games::formats::csv;
use crate::games::record::Record;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Style {
    /// FEN [1.0]
    Ethereal,
    /// FEN; [1.0]
    TexelTuner,
    /// EPD c9 "1-0";
    Zurichess,
    /// FEN | score | 1.0
    Bullet,
    /// FEN 1.0 score
    Stash,
    /// FEN;w
    Clockwork,
    /// FEN,score,2
    CChessCli,
    /// Stockfish's records of six lines
    Plain,
    /// fen,result,score,game
    Csv,
}

impl Style {
    pub(crate) fn titles(self) -> String {
        if self == Self::Csv {
            csv::line(["fen", "result", "score", "game"])
        } else {
            String::new()
        }
    }

    pub(crate) fn needs_scores(self) -> bool {
        matches!(self, Self::Bullet | Self::Stash | Self::CChessCli | Self::Plain)
    }

    /// An entry for each position that has all that this style needs, and is quiet if it must be.
    pub(crate) fn entries(self, record: &Record, wants_quiet: bool) -> Result<Vec<String>> {
        let Some(halves) = record.result.half_points().filter(|_| !record.is_forfeit()) else {
            return Ok(Vec::new());
        };
        let entry = |(ply, (position, mv)): (usize, (&Position, Move))| {
            let score = record.score(ply);
            let is_wanted =
                !wants_quiet || is_quiet(position) && !score.is_some_and(Score::is_mate);
            self.entry(record, position, mv, halves, score)
                .filter(|_| is_wanted && mv != Game::PASS)
        };
        Ok(record.replay()?.plies().enumerate().filter_map(entry).collect())
    }

    fn entry(
        self,
        record: &Record,
        position: &Position,
        mv: Move,
        halves: usize,
        score: Option<Score>,
    ) -> Option<String> {
        let (fen, side, points) =
            (position.to_string(), position.side_to_move(), ["0.0", "0.5", "1.0"][halves]);
        let (for_white, for_mover) =
            (score.map(Score::raw), score.map(|score| score.relative_to(side).raw()));
        let movers_halves = if side == Color::White { halves } else { 2 - halves };
        Some(match self {
            Self::Ethereal => format!("{fen} [{points}]\n"),
            Self::TexelTuner => format!("{fen}; [{points}]\n"),
            Self::Zurichess => {
                format!("{} c9 \"{}\";\n", fen.rsplitn(3, ' ').last()?, record.result.text())
            }
            Self::Bullet => format!("{fen} | {} | {points}\n", for_white?),
            Self::Stash => format!("{fen} {points} {}\n", for_mover?),
            Self::Clockwork => format!("{fen};{}\n", ["b", "d", "w"][halves]),
            Self::CChessCli => csv::line([fen, for_mover?.to_string(), movers_halves.to_string()]),
            Self::Csv => {
                let score = for_white.map(|it| it.to_string()).unwrap_or_default();
                csv::line([fen, points.to_owned(), score, record.game.to_string()])
            }
            Self::Plain => {
                let (mv, ply) = (
                    position.uci(mv, record.variant),
                    2 * (usize::from(position.move_number()) - 1) + side as usize,
                );
                format!(
                    "fen {fen}\nmove {mv}\nscore {}\nply {ply}\nresult {}\ne\n",
                    for_mover?,
                    movers_halves as i32 - 1
                )
            }
        })
    }
}
