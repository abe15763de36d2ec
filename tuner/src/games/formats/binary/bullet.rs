//! bulletformat: 32 bytes for each labelled position, seen by the side to move. A position with Black
//! to move is stored with its colours swapped, so it does not say who was White.

use std::fmt;
use std::io::Read;
use std::path::Path;

use arrayvec::ArrayString;
use bulletformat::{BulletFormat, ChessBoard};
use counterweight::Score;
use counterweight::chess::{Color, Position, Square};
use counterweight::input::Result;

use super::packed::{self, BLACK, KING, PAWN, Packed};
use super::stream::{self, Place};
use crate::games::formats::labelled::Labelled;
use crate::games::scores::{self, Conventions, Unit, View};

/// A sound record, whose position may yet be illegal.
pub(crate) struct Row {
    board: ChessBoard,
    place: Place,
}

pub(crate) fn rows(path: &Path) -> Result<impl Iterator<Item = Result<Row>>> {
    let records = stream::records(path, "bulletformat record", |bytes| {
        let mut record = Packed::default();
        bytes.read_exact(&mut record).map(|()| record)
    })?;
    Ok(records.map(move |record| {
        let (place, bytes) = record?;
        Ok(Row { board: unpack(&bytes).map_err(|cause| place.damaged(path, cause))?, place })
    }))
}

/// A record names its kings' squares twice, which other bytes will hardly do.
pub(super) fn unpack(bytes: &Packed) -> Result<ChessBoard, String> {
    let (board, mut kings) = (packed::board(bytes)?, [None; 2]);
    for (code, square) in board {
        match code & !BLACK {
            ..KING => {}
            KING => kings[usize::from(code / BLACK)] = Some(square),
            _ => return Err(format!("{code} is the code of no piece")),
        }
    }
    // The second square is as the other side sees it.
    if kings != [Some(board.ksq), Some(board.opp_ksq ^ 56)] {
        return Err("its kings are not where it says they are".into());
    }
    match board.result {
        0..=2 => Ok(board),
        result => Err(format!("its result is {result}, and not 0, 1 or 2")),
    }
}

impl Row {
    /// With the side to move as this `mover`.
    pub(crate) fn labelled(&self, mover: Color, named: Conventions) -> Result<Labelled> {
        let position = self.fen(mover).parse::<Position>().map_err(|it| it.within(self.place))?;
        let centipawns = named.centipawns(self.board.score().into(), Unit::Centipawns);
        Ok(Labelled {
            position,
            result: self.board.result(),
            score: Some(scores::from_centipawns(centipawns)),
            game: None,
            views: [View::Mover; 2],
            warning: None,
        })
    }

    /// A colour for the side to move, such that a player mostly keeps one through a game: White is the
    /// side with more pawns on the first file that differs, from the centre out.
    ///
    /// A fit measures how correlated positions are by their residuals for White. Were the mover always
    /// White, those of a game would cancel, and the intervals would be several times too narrow.
    pub(crate) fn lasting_colour(&self) -> Color {
        const ORDER_OF_FILES: [usize; 8] = [6, 4, 2, 0, 1, 3, 5, 7];
        let mut sides = [([0_u8; 8], 0_u64, self.board.ksq), ([0; 8], 0, self.board.opp_ksq)];
        for (code, square) in self.board.into_iter().filter(|it| it.0 & !BLACK == PAWN) {
            let (by_file, pawns, _) = &mut sides[usize::from(code / BLACK)];
            by_file[ORDER_OF_FILES[usize::from(square % 8)]] += 1;
            *pawns |= 1 << if code == PAWN { square } else { square ^ 56 };
        }
        if sides[0] >= sides[1] { Color::White } else { Color::Black }
    }

    fn fen(&self, mover: Color) -> ArrayString<84> {
        let (colour, rank, rest) = match mover {
            Color::White => (0, 0, " w - - 0 1"),
            Color::Black => (BLACK, 56, " b - - 0 1"),
        };
        let pieces = self.board.into_iter().map(|(code, square)| (code ^ colour, square ^ rank));
        let mut fen = ArrayString::new();
        fen.push_str(&packed::placement(pieces));
        fen.push_str(rest);
        fen
    }
}

/// As bullet's text has it.
impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} | {} | {:.1}",
            self.fen(Color::White),
            self.board.score(),
            self.board.result()
        )
    }
}

/// The `score` and the `result` are for White.
pub(crate) fn write(position: &Position, score: Score, result: f32) -> Vec<u8> {
    let mut bitboards = [0; 8];
    for square in Square::ALL {
        if let Some((side, piece)) = position.man_on(square) {
            bitboards[side as usize] |= square.bitboard().0;
            bitboards[2 + piece as usize] |= square.bitboard().0;
        }
    }
    let board =
        ChessBoard::from_raw(bitboards, position.side_to_move() as usize, score.raw(), result);
    ChessBoard::as_bytes_slice(&[board.expect("each occupied square has a piece")]).to_vec()
}
