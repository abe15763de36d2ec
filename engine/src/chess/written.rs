//! What the text of a move says, before any position is looked at.

use arrayvec::ArrayVec;

use super::{BitBoard, File, Piece, Rank};

/// One way to read a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Written {
    Castle {
        is_short: bool,
    },
    Step {
        /// `None` for coordinates, which name no piece.
        mover: Option<Piece>,
        from: BitBoard,
        to: BitBoard,
        promotion: Option<Piece>,
    },
}

/// The ways to read `text`, the likeliest first. There are several only if letter case is in doubt,
/// as in `bc4` or `B1C3`.
#[inline]
pub(super) fn readings(text: &str) -> ArrayVec<Written, 2> {
    let mut readings = ArrayVec::new();
    let Some(letters) = essentials(text) else { return readings };
    match letters[..] {
        [b'0' | b'O' | b'o', b'0' | b'O' | b'o'] => {
            readings.push(Written::Castle { is_short: true })
        }
        [b'0' | b'O' | b'o', b'0' | b'O' | b'o', b'0' | b'O' | b'o'] => {
            readings.push(Written::Castle { is_short: false })
        }
        [first, ref rest @ ..] => {
            let named = piece(first).and_then(|mover| step(Some(mover), rest));
            let is_shouted = !rest.iter().any(u8::is_ascii_lowercase);
            // In `Bc4` the capital is a piece's, whatever a pawn on the b-file could do.
            let unnamed = if first == b'B' && !is_shouted { None } else { step(None, &letters) };
            let order = if first == b'B' && letters.len() != 4 {
                [named, unnamed]
            } else {
                [unnamed, named]
            };
            readings.extend(order.into_iter().flatten());
        }
        [] => {}
    }
    readings
}

/// The letters and digits that matter. Marks of capture, check and quality may be false, and so are
/// not heeded.
fn essentials(text: &str) -> Option<ArrayVec<u8, 6>> {
    if text.len() <= 6
        && text.bytes().all(|byte| matches!(byte, b'a'..=b'h' | b'1'..=b'8' | b'A'..=b'R'))
    {
        return text.as_bytes().try_into().ok();
    }
    let text = text.trim_matches(|c: char| "+#!?.,;\"'`".contains(c));
    let text = text.strip_suffix("e.p").or_else(|| text.strip_suffix("ep")).unwrap_or(text);
    let mut letters = ArrayVec::new();
    for letter in text.chars() {
        let letter = match letter {
            'x' | 'X' | ':' | '×' | '-' | '=' | '+' | '(' | ')' | '/' => continue,
            _ if letter.is_ascii() => letter as u8,
            '♔'..='♟' => b"KQRBNP"[(letter as usize - '♔' as usize) % 6],
            _ => return None,
        };
        letters.try_push(letter).ok()?;
    }
    Some(letters)
}

#[inline(always)]
fn step(mover: Option<Piece>, letters: &[u8]) -> Option<Written> {
    let is_pawn = mover.is_none_or(|mover| mover == Piece::Pawn);
    let (squares, promotion) = match letters {
        [squares @ .., last] if is_pawn && squares.len() >= 2 && piece(*last).is_some() => {
            (squares, piece(*last))
        }
        _ => (letters, None),
    };
    let square = |f: u8, r: u8| Some(file(f)? & rank(r)?);
    let (from, to) = match *squares {
        [f, r] if rank(r).is_some() => {
            (if is_pawn { file(f)? } else { BitBoard::FULL }, square(f, r)?)
        }
        [a, b] if is_pawn && a.to_ascii_lowercase().abs_diff(b.to_ascii_lowercase()) == 1 => {
            (file(a)?, file(b)?)
        }
        [line, f, r] => (file(line).or(rank(line).filter(|_| !is_pawn))?, square(f, r)?),
        [a, b, f, r] => (square(a, b)?, square(f, r)?),
        _ => return None,
    };
    let mover = if squares.len() == 4 { mover } else { mover.or(Some(Piece::Pawn)) };
    Some(Written::Step { mover, from, to, promotion })
}

fn piece(letter: u8) -> Option<Piece> {
    char::from(letter.to_ascii_lowercase()).try_into().ok()
}

fn file(letter: u8) -> Option<BitBoard> {
    File::try_from(char::from(letter.to_ascii_lowercase())).ok().map(File::bitboard)
}

fn rank(digit: u8) -> Option<BitBoard> {
    Rank::try_from(char::from(digit)).ok().map(Rank::bitboard)
}

/// Whether `text` has the form of a move, legal or not.
pub fn looks_like_move(text: &str) -> bool {
    !readings(text).is_empty()
}
