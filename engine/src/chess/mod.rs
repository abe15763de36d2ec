//! The rules of chess and its notations. Chess960 is the general case throughout.

mod fen;
mod game;
pub(crate) mod geometry;
mod loose;
mod perft;
mod placement;
mod position;
mod san;
mod uci;
mod written;

pub use cozy_chess::{BitBoard, Color, File, Move, Piece, Rank, Square};
pub use game::{Ending, Game};
pub use loose::{LooseBoard, Obeyed};
pub use perft::perft;
pub(crate) use placement::Placement;
pub use position::Position;
pub use uci::Variant;
pub use written::looks_like_move;

/// The kind of piece, in words.
pub(crate) fn piece_name(piece: Piece) -> &'static str {
    ["pawn", "knight", "bishop", "rook", "queen", "king"][piece as usize]
}

/// The side, in words.
pub fn side_name(side: Color) -> &'static str {
    ["White", "Black"][side as usize]
}

#[cfg(test)]
mod tests;
