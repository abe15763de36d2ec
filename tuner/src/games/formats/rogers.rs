//! Bill Rogers' opening book: BASIC lines such as `DATA"*squares*1","E2E4","75","D2D4"`.

use std::collections::HashMap;

use counterweight::chess::{Color, Move, Position, Square};
use counterweight::input::{Diagnostic, Lines, Result, plain_punctuation};

use crate::base::bad_lines::BadLines;

/// The pieces from a8 to h1, as FEN's letters or dots.
type Squares = [u8; 64];

const START: &Squares = b"rnbqkbnrpppppppp................................PPPPPPPPRNBQKBNR";
const FORM: &str = "write DATA\"*squares*move number\",\"E2E4\", then any percentages and moves";

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Book {
    entries: Vec<Entry>,
    by_position: HashMap<(Squares, Color), usize>,
}

#[derive(Debug, PartialEq)]
struct Entry {
    squares: Squares,
    move_number: u32,
    /// With percentages that add up to 100.
    moves: Vec<(Move, u32)>,
}

/// What follows `DATA`, if this is such a line.
fn data(line: &str) -> Option<&str> {
    let (word, rest) = line
        .trim_start_matches(|c: char| c.is_ascii_digit() || c.is_whitespace())
        .split_at_checked(4)?;
    word.eq_ignore_ascii_case("DATA").then_some(rest)
}

pub(super) fn is_data(line: &str) -> bool {
    data(line).is_some_and(|rest| rest.trim_start_matches([' ', '"']).starts_with('*'))
}

impl Book {
    /// The book, and what was doubtful or left out.
    pub(super) fn read(mut lines: Lines<'_>) -> Result<(Self, Vec<Diagnostic>)> {
        let (mut book, mut warnings, mut has_ended) = (Self::default(), Vec::new(), false);
        let mut bad_lines = BadLines::default();
        while let Some(line) = lines.next_line()? {
            let text = plain_punctuation(line.text);
            let bare = text
                .trim()
                .trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ')
                .to_uppercase();
            let is_remark = bare.is_empty()
                || bare.ends_with(':')
                || bare.starts_with("REM")
                || bare.starts_with('\'');
            let fields: Vec<&str> = data(&text)
                .unwrap_or_default()
                .split(',')
                .map(|it| it.trim().trim_matches('"').trim())
                .collect();
            let mut line_warnings = Vec::new();
            let outcome = match data(&text) {
                None if is_remark || has_ended => continue,
                None => Err(Diagnostic::new("this is not a DATA line", FORM)),
                Some(_) if has_ended => {
                    Err(Diagnostic::new("this line comes after END", "move it up"))
                }
                Some(_) if fields[0].eq_ignore_ascii_case("END") => {
                    has_ended = true;
                    continue;
                }
                Some(_) => book.add(&fields, &mut line_warnings),
            };
            bad_lines.note(outcome.map(|()| None), |fault| line.blame(fault));
            bad_lines.check_so_far(line.file)?;
            warnings.extend(line_warnings.into_iter().map(|warning| line.blame(warning)));
        }
        warnings.extend(bad_lines.finish(lines.name())?);
        if book.entries.is_empty() {
            return Err(Diagnostic::new(format!("{} has no DATA line", lines.name()), FORM));
        }
        let unended = || {
            Diagnostic::new(
                format!("{} may be cut short", lines.name()),
                "close it with DATA\"END\"",
            )
        };
        warnings.extend((!has_ended).then(unended));
        Ok((book, warnings))
    }

    fn add(&mut self, fields: &[&str], line_warnings: &mut Vec<Diagnostic>) -> Result<()> {
        let key = fields[0].strip_prefix('*').and_then(|key| key.split_once('*'));
        let key = key.and_then(|(squares, number)| Some((squares, number.trim().parse().ok()?)));
        let (squares, move_number) =
            key.ok_or_else(|| Diagnostic::new(format!("`{}` is not a key", fields[0]), FORM))?;
        let squares = read_squares(squares, line_warnings)?;
        let moves = read_moves(&fields[1..])?;
        let side = match squares[index(moves[0].0.from)] {
            b'.' => {
                return Err(Diagnostic::new(
                    format!("no piece stands on {}", moves[0].0.from),
                    "correct the move or the key",
                ));
            }
            piece => {
                if piece.is_ascii_uppercase() {
                    Color::White
                } else {
                    Color::Black
                }
            }
        };
        for &(mv, _) in &moves {
            position(&squares, side, mv.to)?.parse_move(&mv.to_string())?;
        }
        if *self.by_position.entry((squares, side)).or_insert(self.entries.len())
            != self.entries.len()
        {
            return Err(Diagnostic::new(
                "an earlier line has this position",
                "put all its moves on one line",
            ));
        }
        self.entries.push(Entry { squares, move_number, moves });
        Ok(())
    }

    pub(super) fn moves(&self, position: &Position) -> Vec<(Move, u32)> {
        let mut squares = [b'.'; 64];
        for (square, (side, kind)) in
            Square::ALL.into_iter().filter_map(|it| Some((it, position.man_on(it)?)))
        {
            let letter = char::from(kind) as u8;
            squares[index(square)] =
                if side == Color::White { letter.to_ascii_uppercase() } else { letter };
        }
        let entry = self.by_position.get(&(squares, position.side_to_move()));
        entry.map(|&entry| self.entries[entry].moves.clone()).unwrap_or_default()
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    /// The book in the form that it was read in, with every key from a8 to h1.
    pub(crate) fn to_basic(&self) -> String {
        let line = |Entry { squares, move_number, moves }: &Entry| {
            let mut fields: Vec<String> = moves
                .iter()
                .flat_map(|(mv, share)| [mv.to_string().to_uppercase(), share.to_string()])
                .collect();
            fields.pop();
            format!("DATA\"*{}*{move_number}\",\"{}\"\n", count_gaps(squares), fields.join("\",\""))
        };
        format!("BookData:\n{}DATA\"END\"\n", self.entries.iter().map(line).collect::<String>())
    }
}

fn index(square: Square) -> usize {
    square.flip_rank() as usize
}

/// The letters, with a number for each run of empty squares.
fn count_gaps(squares: &[u8]) -> String {
    let run = |run: &[u8]| {
        if run[0] == b'.' { run.len().to_string() } else { char::from(run[0]).to_string() }
    };
    squares.chunk_by(|a, b| [*a, *b] == *b"..").map(run).collect()
}

fn read_squares(key: &str, line_warnings: &mut Vec<Diagnostic>) -> Result<Squares> {
    let mut pieces = Vec::new();
    for run in key.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()) {
        match (run[0], String::from_utf8_lossy(run)) {
            (b'0'..=b'9', gap) => pieces.resize(
                pieces.len()
                    + usize::from(gap.parse::<u8>().map_err(|_| {
                        Diagnostic::new(
                            format!("a gap of {gap} squares is too long"),
                            "a board has 64",
                        )
                    })?),
                b'.',
            ),
            (b'H', _) => {
                line_warnings
                    .push(Diagnostic::new("the key has an `H`", "it is read as a black knight"));
                pieces.push(b'n');
            }
            (letter, _) if b"pnbrqkPNBRQK".contains(&letter) => pieces.push(letter),
            (_, letter) => {
                return Err(Diagnostic::new(
                    format!("`{letter}` is not a piece"),
                    "use PNBRQK for White and pnbrqk for Black",
                ));
            }
        }
        if pieces.len() > 999 {
            return Err(Diagnostic::new("the key has over 999 squares", "it needs 64"));
        }
    }
    let count = pieces.len();
    let mut squares = Squares::try_from(pieces)
        .map_err(|_| Diagnostic::new(format!("the key has {count} squares"), "it needs 64"))?;
    let is_swapped = |home: usize| squares[home + 3..home + 5].eq_ignore_ascii_case(b"kq");
    let is_start_otherwise =
        (0..64).all(|at| squares[at] == START[at] || [3, 4, 59, 60].contains(&at));
    if is_swapped(0) && is_swapped(56) {
        line_warnings.push(Diagnostic::new(
            "both kings are on d and both queens on e",
            "the key is read from h8 to a1",
        ));
        squares.chunks_mut(8).for_each(<[u8]>::reverse);
    } else if is_start_otherwise && (is_swapped(0) || is_swapped(56)) {
        line_warnings.push(Diagnostic::new(
            "the two halves of the key disagree on king and queen",
            "it is read as the start position",
        ));
        squares = *START;
    }
    Ok(squares)
}

/// A percentage is the chance of the move before it, and the last move has the rest.
fn read_moves(fields: &[&str]) -> Result<Vec<(Move, u32)>> {
    if fields.len().is_multiple_of(2) {
        return Err(Diagnostic::new("the line does not end in a move", FORM));
    }
    let mut left = 100;
    let read = |pair: &[&str]| {
        let mv = pair[0].to_lowercase().parse().ok().filter(|_| pair[0].len() <= 5);
        let mv = mv.ok_or_else(|| {
            Diagnostic::new(format!("`{}` is not a move", pair[0]), "write moves like E2E4")
        })?;
        let share = pair
            .get(1)
            .map_or(Some(left), |share| share.trim_end_matches('%').parse().ok())
            .filter(|&share| share <= left);
        let share = share.ok_or_else(|| {
            Diagnostic::new(
                format!("`{}` is not a percentage", pair[1]),
                format!("use 0 to {left}"),
            )
        })?;
        left -= share;
        Ok((mv, share))
    };
    fields.chunks(2).map(read).collect()
}

/// The position with every right that its pieces allow, since a key records none.
fn position(squares: &Squares, side: Color, en_passant: Square) -> Result<Position> {
    let pieces = squares.chunks(8).map(count_gaps).collect::<Vec<_>>().join("/");
    let is_home = |at: usize| squares[at] == START[at];
    let rights = [('K', 60, 63), ('Q', 60, 56), ('k', 4, 7), ('q', 4, 0)].into_iter();
    let rights: String =
        rights.filter(|&(_, king, rook)| is_home(king) && is_home(rook)).map(|it| it.0).collect();
    let fen = format!("{pieces} {side} {}", if rights.is_empty() { "-" } else { &rights });
    format!("{fen} {en_passant}").parse().or_else(|_| format!("{fen} -").parse())
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIRST: &str = "10 DATA \"*rnbqkbnrpppppppp32PPPPPPPPRNBQKBNR*1\",\"C2C4\",\"60\",\"g1f3\",\"30\",\"B2B3\"\n";

    fn read(text: &str) -> (Book, Vec<Diagnostic>) {
        Book::read(Lines::new("test", text.as_bytes()).unwrap()).unwrap()
    }

    #[test]
    fn a_book_is_read_with_its_percentages_and_written_back() {
        let (book, warnings) = read(&format!(
            "{FIRST}DATA\"*rnbkqb1rpppppppp5H23P2PPPPP1PPRNBKQBNR*2\",\"C3C4\"\nDATA\"END\"\n"
        ));
        let shares: Vec<u32> = book.moves(&Position::start()).iter().map(|it| it.1).collect();
        assert_eq!(shares, [60, 30, 10]);
        let later = "r1bqkbnr/pppppppp/2n5/8/8/2P5/PP1PPPPP/RNBQKBNR w KQkq -".parse().unwrap();
        assert_eq!((book.moves(&later), warnings.len()), (vec![("c3c4".parse().unwrap(), 100)], 2));
        assert_eq!(read(&book.to_basic()), (book, vec![]));
    }

    #[test]
    fn a_malformed_line_is_named_and_the_others_are_kept() {
        for (typed, mistyped, cause) in [
            ("32", "31", "63 squares"),
            ("C2C4", "C2C5", "cannot be played"),
            ("30", "50", "percentage"),
            (",\"B2B3\"", "", "end in a move"),
            ("*1", "", "not a key"),
            ("DATA", "DTA", "not a DATA"),
            ("10", "20", "earlier line"),
        ] {
            let (book, warnings) =
                read(&format!("{FIRST}{}DATA\"END\"", FIRST.replace(typed, mistyped)));
            assert!(
                book.len() == 1
                    && warnings[0].line() == Some(2)
                    && warnings[0].cause().contains(cause),
                "{warnings:?}"
            );
        }
    }
}
