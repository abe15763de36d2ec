//! Moves as the UCI protocol writes them, such as `e2e4` and `e7e8q`.

use super::{Color, File, Move, Position, Square};
use crate::input::{Diagnostic, Result};

/// The kind of game. The rules are the same for both; only the writing of castling differs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Variant {
    /// Castling is written as the king's two steps: `e1g1`.
    #[default]
    Standard,
    /// Castling is written as the king taking its rook: `e1h1`.
    Chess960,
}

impl Position {
    /// Chess960 if a castling right could not arise in standard chess.
    pub fn variant(&self) -> Variant {
        let is_standard = |side| {
            let rights = self.board().castle_rights(side);
            [(rights.short, File::H), (rights.long, File::A)].into_iter().all(|(rook, corner)| {
                rook.is_none() || rook == Some(corner) && self.board().king(side).file() == File::E
            })
        };
        if Color::ALL.into_iter().all(is_standard) { Variant::Standard } else { Variant::Chess960 }
    }

    /// The legal move `mv` as UCI writes it. `Display` gives the text.
    pub fn uci(&self, mv: Move, variant: Variant) -> Move {
        if variant == Variant::Chess960 || !self.is_castling(mv) {
            return mv;
        }
        let file = match (mv.from.file(), mv.to.file()) {
            (File::E, File::H) => File::G,
            (File::E, File::A) => File::C,
            (_, rook) => rook,
        };
        Move { to: Square::new(file, mv.to.rank()), ..mv }
    }

    /// Reads a legal move. Castling may be written either way.
    pub fn parse_uci(&self, text: &str) -> Result<Move> {
        let written = parse_coordinates(text).ok_or_else(|| {
            Diagnostic::new(format!("`{text}` is not a move"), "write moves like e2e4 or e7e8q")
        })?;
        self.legal_reading(written).ok_or_else(|| {
            Diagnostic::new(format!("`{text}` is illegal in {self}"), "check the moves before it")
        })
    }

    /// The legal move that `written` stands for.
    pub(super) fn legal_reading(&self, written: Move) -> Option<Move> {
        if self.is_legal(written) {
            return Some(written);
        }
        let rights = self.board().castle_rights(self.side_to_move());
        let rook = match written.to.file() {
            File::G => rights.short?,
            File::C => rights.long?,
            _ => return None,
        };
        let castling = Move { to: Square::new(rook, written.to.rank()), ..written };
        (self.is_legal(castling) && self.is_castling(castling)).then_some(castling)
    }
}

pub(super) fn parse_coordinates(text: &str) -> Option<Move> {
    let letter = |index: usize| char::from(text.as_bytes()[index].to_ascii_lowercase());
    let square = |index| {
        Some(Square::new(letter(index).try_into().ok()?, letter(index + 1).try_into().ok()?))
    };
    let promotion = match text.len() {
        4 => None,
        5 => Some(letter(4).try_into().ok()?),
        _ => return None,
    };
    Some(Move { from: square(0)?, to: square(2)?, promotion })
}
