//! The 32 bytes of a position. Both formats begin them with a bitboard of the occupied squares, and
//! four bits for each piece.

use arrayvec::ArrayString;
use bulletformat::ChessBoard;

pub(super) const SIZE: usize = 32;
/// The bit of a piece's code that makes it Black's.
pub(super) const BLACK: u8 = 8;
pub(super) const PAWN: u8 = 0;
pub(super) const KING: u8 = 5;
/// Only viriformat has this code, for a rook that may castle.
pub(super) const UNMOVED_ROOK: u8 = 6;

pub(super) type Packed = [u8; SIZE];

/// Its last eight bytes are taken as bulletformat means them. It is safe to go through its pieces.
pub(super) fn board(bytes: &Packed) -> Result<ChessBoard, String> {
    let [.., low, high, result, ksq, opp_ksq, _, _, _] = *bytes;
    let occ = u64::from_le_bytes(std::array::from_fn(|at| bytes[at]));
    let (pcs, score) = (std::array::from_fn(|at| bytes[8 + at]), i16::from_le_bytes([low, high]));
    match occ.count_ones() {
        2..=32 => Ok(ChessBoard { occ, pcs, score, result, ksq, opp_ksq, extra: [0; 3] }),
        pieces => Err(format!("its board has {pieces} pieces and pawns")),
    }
}

/// The first field of a FEN, from the code and square of each piece, with `?` for a code that means nothing.
pub(super) fn placement(pieces: impl IntoIterator<Item = (u8, u8)>) -> ArrayString<72> {
    let (mut squares, mut text) = ([None; 64], ArrayString::new());
    for (code, square) in pieces {
        squares[usize::from(square)] = Some(b"PNBRQKR?pnbrqkr?"[usize::from(code)]);
    }
    for rank in squares.rchunks(8) {
        for run in rank.chunk_by(|a, b| a.or(*b).is_none()) {
            text.push(run[0].unwrap_or(b'0' + run.len() as u8).into());
        }
        text.push('/');
    }
    text.pop();
    text
}
