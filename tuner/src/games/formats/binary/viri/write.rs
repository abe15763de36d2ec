//! Writing one game as viriformat.

use counterweight::Score;
use counterweight::chess::{Color, File, Game, Move, Piece, Position, Rank, Square};
use counterweight::input::Result;
use viriformat::chess::board::Board;
use viriformat::chess::chessmove::{Move as PackedMove, MoveFlags};
use viriformat::chess::piece::{self, Colour, PieceType};
use viriformat::chess::types;
use viriformat::dataformat::Game as PackedGame;

use super::NO_SCORE;
use crate::games::formats::omissions::{Omission, Omissions};
use crate::games::record::Record;

/// The game from its first move with a score, as data generators write theirs after the opening. There
/// is none if it cannot serve for training.
pub(crate) fn write(record: &Record, omissions: &mut Omissions) -> Result<Option<Vec<u8>>> {
    let Some(halves) = omissions.half_points_of(record) else { return Ok(None) };
    let game = record.replay()?;
    let Some(first) = (0..game.moves().len()).find(|&ply| record.score(ply).is_some()) else {
        omissions.add(Omission::UnscoredGame, 1);
        return Ok(None);
    };
    if game.moves()[first..].contains(&Game::PASS) {
        omissions.add(Omission::NullMove, 1);
        return Ok(None);
    }
    omissions.add(Omission::BookMove, first as u64);
    let (start, _) = game.plies().nth(first).expect("a move has that score");
    let initial_position = board(start).to_marlinformat(0, halves as u8, 0);
    let (mut packed, mut bytes) = (PackedGame { initial_position, moves: Vec::new() }, Vec::new());
    for (ply, (position, mv)) in game.plies().enumerate().skip(first) {
        packed.add_move(packed_move(position, mv), record.score(ply).map_or(NO_SCORE, Score::raw));
    }
    packed.serialise_into(&mut bytes).expect("memory can be written to");
    Ok(Some(bytes))
}

/// The crate's own reader of FEN takes `K` for the rook on h1, which in Chess960 it need not be.
fn board(position: &Position) -> Board {
    let (mut board, fen) = (Board::new(), position.to_string());
    let fields: Vec<&str> = fen.split(' ').collect();
    for square in Square::ALL {
        if let Some((side, piece)) = position.man_on(square) {
            board.add_piece(their_square(square), piece::Piece::new(colour(side), kind(piece)));
        }
    }
    for right in fields[2].chars().filter(char::is_ascii_alphabetic) {
        let side = if right.is_ascii_uppercase() { Color::White } else { Color::Black };
        let rook = their_square(castling_rook(position, side, right.to_ascii_lowercase()));
        let (side, is_kingside) = (colour(side), rook > board.king_sq(colour(side)));
        let rights = board.castling_rights_mut();
        *if is_kingside { rights.kingside_mut(side) } else { rights.queenside_mut(side) } =
            Some(rook);
    }
    *board.turn_mut() = colour(position.side_to_move());
    *board.ep_sq_mut() = fields[3].parse().ok().map(their_square);
    *board.halfmove_clock_mut() = fields[4].parse().unwrap_or(u8::MAX);
    board.set_fullmove_clock(position.move_number());
    board
}

/// In X-FEN, `k` and `q` mean the outermost rook on that wing, and any other `right` is a file.
fn castling_rook(position: &Position, side: Color, right: char) -> Square {
    let home = File::ALL.map(|file| Square::new(file, Rank::First.relative_to(side)));
    let mut rooks = home.into_iter().filter(|&it| position.man_on(it) == Some((side, Piece::Rook)));
    let rook = match right {
        'k' => rooks.next_back(),
        'q' => rooks.next(),
        file => rooks.find(|rook| char::from(rook.file()) == file),
    };
    rook.expect("a castling right has its rook")
}

fn packed_move(position: &Position, mv: Move) -> PackedMove {
    let (from, to) = (their_square(mv.from), their_square(mv.to));
    let is_pawn = matches!(position.man_on(mv.from), Some((_, Piece::Pawn)));
    match mv.promotion {
        Some(piece) => PackedMove::new_with_promo(from, to, kind(piece)),
        None if position.is_castling(mv) => PackedMove::new_with_flags(from, to, MoveFlags::Castle),
        None if is_pawn && position.skipped_square() == Some(mv.to) => {
            PackedMove::new_with_flags(from, to, MoveFlags::EnPassant)
        }
        None => PackedMove::new(from, to),
    }
}

fn their_square(square: Square) -> types::Square {
    types::Square::new_clamped(square as u8)
}

fn colour(side: Color) -> Colour {
    Colour::new(side == Color::Black)
}

fn kind(piece: Piece) -> PieceType {
    PieceType::new(piece as u8).expect("both crates number the pieces alike")
}
