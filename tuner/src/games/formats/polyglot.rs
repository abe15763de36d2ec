//! Polyglot books: entries of sixteen bytes, sorted by a position's key.

use std::io::Read;
use std::path::Path;

use counterweight::Edition;
use counterweight::chess::{Color, Move, Piece, Position, Square};
use counterweight::input::{Diagnostic, Result};

use crate::base::input::{self, failed_to};

const LARGEST_BOOK: u64 = 1 << 30;

type Entry = [u8; 16];

pub(crate) struct Book(Vec<u8>);

fn key(entry: &Entry) -> u64 {
    (u128::from_be_bytes(*entry) >> 64) as u64
}

/// Whether a file that has this `head` is a book.
pub(super) fn begins(head: &[u8]) -> bool {
    let entries = head.as_chunks().0;
    head.len().is_multiple_of(16)
        && entries.is_sorted_by_key(key)
        && entries.iter().any(|it| key(it) > 0)
}

/// Polyglot hashes the en passant file whenever a pawn stands ready to take, even if it is pinned.
fn fen_to_hash(position: &Position) -> String {
    let side = position.side_to_move();
    let is_attacked = |square: &Square| {
        let behind = if side == Color::White { -1 } else { 1 };
        let mut takers = [-1, 1].into_iter().filter_map(|beside| square.try_offset(beside, behind));
        takers.any(|from| position.man_on(from) == Some((side, Piece::Pawn)))
    };
    let mut fields: Vec<String> = position.to_string().split(' ').map(String::from).collect();
    if let Some(square) = position.skipped_square().filter(is_attacked) {
        fields[3] = square.to_string();
    }
    fields.join(" ")
}

impl Book {
    pub(super) fn read(path: &Path, edition: Edition) -> Result<(Self, Vec<Diagnostic>)> {
        let fault =
            |cause: &str, cure: &str| Diagnostic::new(format!("{} {cause}", path.display()), cure);
        let too_large = || fault("is over the limit of 1 GiB for a book", "use a smaller one");
        if path.metadata().is_ok_and(|it| it.len() > LARGEST_BOOK) {
            return Err(too_large());
        }
        let mut bytes = Vec::new();
        input::bytes(path)?
            .take(LARGEST_BOOK + 1)
            .read_to_end(&mut bytes)
            .map_err(failed_to("read", path))?;
        if bytes.len() as u64 > LARGEST_BOOK {
            return Err(too_large());
        }
        let (entries, rest) = bytes.as_chunks::<16>();
        if entries.is_empty() || !entries.is_sorted_by_key(key) {
            return Err(fault("is not a Polyglot book", "check that it is the right file"));
        }
        let mut warnings = Vec::new();
        if !rest.is_empty() {
            // Entries are sorted by key, so what was cut off is missing from every opening.
            let cause = format!("is truncated: it ends within entry {}", entries.len() + 1);
            if edition > Edition::FIRST {
                return Err(fault(&cause, "copy or download the book again"));
            }
            warnings.push(fault(&cause, "the whole entries are kept"));
        }
        Ok((Self(bytes), warnings))
    }

    pub(super) fn moves(&self, position: &Position) -> Vec<(Move, u32)> {
        let Ok(wanted) = polyglot_book_rs::polyglot_hash_from_fen(&fen_to_hash(position)) else {
            return Vec::new();
        };
        let entries = self.0.as_chunks::<16>().0;
        let decode = |entry: &Entry| {
            let [bits, weight] = [8, 10].map(|at| u16::from_be_bytes([entry[at], entry[at + 1]]));
            let [to, from] =
                [bits, bits >> 6].map(|square| Square::index(usize::from(square & 63)));
            let promotion =
                Piece::try_index(usize::from(bits >> 12)).filter(|&kind| kind != Piece::Pawn);
            (Move { from, to, promotion }, weight.into())
        };
        let first = entries.partition_point(|entry| key(entry) < wanted);
        entries[first..].iter().take_while(|entry| key(entry) == wanted).map(decode).collect()
    }
}

#[cfg(test)]
mod tests {
    use counterweight::chess::Game;

    use super::*;

    #[test]
    fn the_en_passant_file_counts_just_when_a_pawn_is_beside_it() {
        for (moves, square) in
            [("e4 e5 d4 exd4 e5 Qe7 Nf3 d5", "d6"), ("a4 b5 h4 b4 c4", "c3"), ("e4 d5", "-")]
        {
            let mut game = Game::new(Position::start());
            moves.split(' ').for_each(|it| game.play(game.position().parse_move(it).unwrap()));
            assert_eq!(fen_to_hash(game.position()).split(' ').nth(3), Some(square));
        }
    }
}
