//! Material odds: openings with some pieces taken off the board.

use std::{fmt, str::FromStr};

use counterweight::chess::{Color, File, Game, Piece, Position, Rank, Square};
use counterweight::input::{Diagnostic, Result};
use counterweight::search::is_quiet;

use crate::base::random::Stream;

/// By [`Piece`].
const NAMES: [&str; 5] = ["pawn", "knight", "bishop", "rook", "queen"];
const NOTHING: &str = "nothing";
/// Of random choices among the pieces, for one that leaves the position quiet.
const ATTEMPTS: usize = 16;

/// So many of each kind, as in `knight,2 pawns`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Material([u8; 5]);

impl FromStr for Material {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self> {
        let mut counts = [0_u8; 5];
        for item in text.to_lowercase().split([',', '+']).map(str::trim).filter(|&it| it != NOTHING)
        {
            let name = item.trim_start_matches(|c: char| c.is_ascii_digit());
            let count = &item[..item.len() - name.len()];
            let count = if count.is_empty() { 1 } else { count.parse().unwrap_or(u8::MAX) };
            let kind = NAMES.iter().position(|it| *it == name.trim().trim_end_matches('s'));
            let kind = kind.ok_or_else(|| Diagnostic::unknown("piece", item, NAMES))?;
            counts[kind] = counts[kind].saturating_add(count);
        }
        Ok(Self(counts))
    }
}

impl fmt::Display for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let items = NAMES.iter().zip(self.0).rev().filter(|it| it.1 > 0).map(|(name, count)| {
            if count == 1 { (*name).to_owned() } else { format!("{count} {name}s") }
        });
        f.write_str(&items.reduce(|a, b| format!("{a} + {b}")).unwrap_or(NOTHING.into()))
    }
}

crate::base::serde_as_text!(Material);

/// What White and Black play without.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Handicap(pub(crate) [Material; 2]);

impl Handicap {
    /// There is none if `position` lacks the pieces, or is never quiet without them.
    pub(super) fn apply(self, position: &Position, stream: &mut Stream) -> Option<Position> {
        let is_fair = |it: &Position| {
            !it.in_check() && is_quiet(it) && Game::new(it.clone()).ending().is_none()
        };
        (0..ATTEMPTS)
            .find_map(|_| without(position, &self.choose(position, stream)?).filter(is_fair))
    }

    fn choose(self, position: &Position, stream: &mut Stream) -> Option<Vec<Square>> {
        let mut chosen = Vec::new();
        for (side, Material(counts)) in Color::ALL.into_iter().zip(self.0) {
            for (kind, count) in Piece::ALL.into_iter().zip(counts) {
                let mut squares = Square::ALL.to_vec();
                squares.retain(|&square| position.man_on(square) == Some((side, kind)));
                stream.shuffle(&mut squares);
                chosen.extend(squares.get(..count.into())?);
            }
        }
        Some(chosen)
    }
}

/// A rook takes its castling right with it. There is none if a king is left open to capture.
fn without(position: &Position, removed: &[Square]) -> Option<Position> {
    let letter =
        |square: Square| match position.man_on(square).filter(|_| !removed.contains(&square)) {
            Some((Color::White, kind)) => char::from(kind).to_ascii_uppercase(),
            Some((Color::Black, kind)) => char::from(kind),
            None => '1',
        };
    let row = |rank: Rank| String::from_iter(File::ALL.map(|file| letter(Square::new(file, rank))));
    let rows: Vec<String> = Rank::ALL.into_iter().rev().map(row).collect();
    let board = (2..=8)
        .rev()
        .fold(rows.join("/"), |it, gap| it.replace(&"1".repeat(gap), &gap.to_string()));
    let fen = position.to_string();
    let mut fields: Vec<&str> = fen.split(' ').collect();
    (fields[0], fields[3]) = (&board, "-");
    Position::parse_leniently(&fields.join(" "), &mut None).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn material_reads_as_people_write_it() {
        for (typed, written) in [
            ("Pawn, knight,pawn", "knight + 2 pawns"),
            ("3pawns", "3 pawns"),
            ("nothing", "nothing"),
        ] {
            assert_eq!(typed.parse::<Material>().unwrap().to_string(), written);
            assert_eq!(written.parse::<Material>(), typed.parse());
        }
        assert!(["", "king", "2", "horse"].iter().all(|it| it.parse::<Material>().is_err()));
    }

    #[test]
    fn a_rook_takes_its_castling_right_with_it() {
        let apply = |white: &str| {
            let handicap = Handicap([white.parse().unwrap(), "queen".parse().unwrap()]);
            handicap.apply(&Position::start(), &mut Stream::new(1, "", 0)).map(|it| it.to_string())
        };
        assert_eq!(
            apply("2 rooks").unwrap(),
            "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/1NBQKBN1 w kq - 0 1"
        );
        assert_eq!(apply("3 rooks"), None);
    }
}
