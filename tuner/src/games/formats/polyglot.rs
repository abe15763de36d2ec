//! Polyglot books: entries of sixteen bytes, sorted by a position's key.

use std::io::Read;
use std::path::Path;

use counterweight::chess::{Move, Piece, Position, Square};
use counterweight::input::{Diagnostic, Result};

use crate::base::input::{self, failed_to};

const LARGEST_BOOK: u64 = 1 << 30;

type Entry = [u8; 16];

pub(crate) struct Book(Vec<u8>);

fn key(entry: &Entry) -> u64 {
    (u128::from_be_bytes(*entry) >> 64) as u64
}

impl Book {
    pub(super) fn read(path: &Path) -> Result<(Self, Vec<Diagnostic>)> {
        let mut bytes = Vec::new();
        input::bytes(path)?
            .take(LARGEST_BOOK + 1)
            .read_to_end(&mut bytes)
            .map_err(failed_to("read", path))?;
        let fault =
            |cause: &str, cure: &str| Diagnostic::new(format!("{} {cause}", path.display()), cure);
        if bytes.len() as u64 > LARGEST_BOOK {
            return Err(fault("is over the limit of 1 GiB for a book", "use a smaller one"));
        }
        let (entries, rest) = bytes.as_chunks::<16>();
        if entries.is_empty() || !entries.is_sorted_by_key(key) {
            return Err(fault("is not a Polyglot book", "check that it is the right file"));
        }
        let cut = (!rest.is_empty())
            .then(|| fault("ends in the middle of an entry", "the whole entries are kept"));
        Ok((Self(bytes), cut.into_iter().collect()))
    }

    pub(super) fn moves(&self, position: &Position) -> Vec<(Move, u32)> {
        let Ok(wanted) = polyglot_book_rs::polyglot_hash_from_fen(&position.to_string()) else {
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
