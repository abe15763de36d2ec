//! viriformat: whole games. Each has 32 bytes for its start and its result, four for each move and its
//! score for White, and four zeros. Castling is the king taking its rook, as it is for us.

mod write;

use std::io::{self, Read};
use std::path::Path;

use counterweight::Score;
use counterweight::chess::{Game, Move, Piece, Position, Square};
use counterweight::input::Result;
use rayon::prelude::*;
use viriformat::chess::chessmove::Move as PackedMove;
use viriformat::dataformat::Game as PackedGame;
pub(crate) use write::write;

use super::packed::{self, BLACK, Packed, UNMOVED_ROOK};
use super::stream::{self, Place};
use crate::games::record::{MOST_PLIES, Outcome, Record};
use crate::games::scores;

const GAMES_PER_BATCH: usize = 512;
const MOST_BYTES: u64 = (packed::SIZE + 4 * (MOST_PLIES + 1)) as u64;
/// The format has no way to say that a move has no score. This is Stockfish's, and the crate's default
/// filter skips it as it does a mate.
const NO_SCORE: i16 = 32_002;

/// Its games, which are decoded in parallel. Their players are not known.
pub(crate) fn games(path: &Path) -> Result<impl Iterator<Item = Result<Record>> + use<>> {
    let (mut games, path) = (split(path)?, path.to_owned());
    let decode = move |game: Result<(Place, Vec<u8>)>| {
        let (place, bytes) = game?;
        decode(&bytes).map_err(|cause| place.damaged(&path, cause))
    };
    let next_batch = move || {
        let batch: Vec<_> = games.by_ref().take(GAMES_PER_BATCH).collect();
        (!batch.is_empty()).then(|| batch.into_par_iter().map(&decode).collect::<Vec<_>>())
    };
    Ok(std::iter::from_fn(next_batch).flatten())
}

/// Sees that each game begins and ends as it should, without playing its moves.
pub(crate) fn check_whole(path: &Path) -> Result<()> {
    split(path)?.try_for_each(|game| {
        let (place, bytes) = game?;
        decode_header(&bytes).map(drop).map_err(|cause| place.damaged(path, cause))
    })
}

/// The bytes of each game.
fn split(path: &Path) -> Result<impl Iterator<Item = Result<(Place, Vec<u8>)>> + use<>> {
    stream::records(path, "viriformat game", |bytes| {
        let (mut limited, mut game) = (bytes.take(MOST_BYTES), Vec::with_capacity(1024));
        let Err(error) = PackedGame::deserialise_fast_into_buffer(&mut limited, &mut game) else {
            return Ok(game);
        };
        // Bytes that are no game run on to the end of the file, as if it were truncated.
        Err(match game.first_chunk().map(header) {
            Some(Err(cause)) => io::Error::other(cause),
            _ if limited.limit() == 0 => io::Error::other("it is over the limit of 20,000 plies"),
            _ => error,
        })
    })
}

fn decode_header(game: &[u8]) -> Result<(Position, Outcome), String> {
    header(game.first_chunk().expect("a game has been split off with its header"))
}

pub(super) fn header(bytes: &Packed) -> Result<(Position, Outcome), String> {
    let [.., side_and_en_passant, clock, low, high, _, _, result, _] = *bytes;
    let (board, mut castling) = (packed::board(bytes)?, String::new());
    for (code, square) in board.into_iter().filter(|it| it.0 & !BLACK == UNMOVED_ROOK) {
        castling.push(char::from(match (code & BLACK, square) {
            (0, ..8) => b'A' + square,
            (BLACK, 56..) => b'a' + square % 8,
            _ => return Err("a rook that may castle is off its first rank".into()),
        }));
    }
    let en_passant = Square::try_index(usize::from(side_and_en_passant & 127));
    let fen = format!(
        "{} {} {} {} {clock} {}",
        packed::placement(board),
        if side_and_en_passant < 128 { 'w' } else { 'b' },
        if castling.is_empty() { "-" } else { &castling },
        en_passant.map_or("-".into(), |square| square.to_string()),
        u16::from_le_bytes([low, high]),
    );
    let start = fen.parse::<Position>().map_err(|fault| fault.cause().to_owned())?;
    match [Outcome::BlackWins, Outcome::Draw, Outcome::WhiteWins].get(usize::from(result)) {
        Some(&result) => Ok((start, result)),
        None => Err(format!("its result is {result}, and not 0, 1 or 2")),
    }
}

fn decode(bytes: &[u8]) -> Result<Record, String> {
    let (start, result) = decode_header(bytes)?;
    let plies = bytes[packed::SIZE..bytes.len() - 4].as_chunks().0;
    let (mut game, mut scores) = (Game::new(start), Vec::with_capacity(plies.len()));
    for &[a, b, c, d] in plies {
        let (position, mv) = (game.position(), decode_move(u16::from_le_bytes([a, b])));
        if !position.is_legal(mv) {
            return Err(format!("{mv} is illegal in {position}, at ply {}", scores.len() + 1));
        }
        game.play(mv);
        scores.push(decode_score(i16::from_le_bytes([c, d])).map(Score::raw));
    }
    let ending = game.ending().filter(|it| Outcome::won_by(it.winner()) == result);
    Ok(Record {
        white: "?".into(),
        black: "?".into(),
        scores,
        result,
        termination: ending.map_or("", |it| it.name()).into(),
        ..Record::of(&game, game.start().variant())
    })
}

fn decode_move(bits: u16) -> Move {
    PackedMove::from_raw(bits).map_or(Game::PASS, |mv| Move {
        from: Square::index(mv.from().index()),
        to: Square::index(mv.to().index()),
        promotion: mv.promotion_type().map(|piece| Piece::index(piece.index())),
    })
}

fn decode_score(score: i16) -> Option<Score> {
    match score.unsigned_abs() {
        _ if score == NO_SCORE => None,
        // A mate that is counted down from 32,000, as ours are, keeps its distance.
        31_000..=32_000 => Some(Score::from_raw(score)),
        _ => Some(scores::from_centipawns(score.into())),
    }
}
