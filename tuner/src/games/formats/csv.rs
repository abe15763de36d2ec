//! CSV: splitting and writing lines, and games as rows for a spreadsheet.

use std::io::{Cursor, SeekFrom};

use csv::{Position, Reader, ReaderBuilder, StringRecord, Terminator, WriterBuilder};

use crate::base::input;
use crate::games::record::Record;

pub(crate) const GAME_COLUMNS: [&str; 9] =
    ["game", "pair", "white", "black", "start_fen", "moves", "scores", "result", "termination"];

/// For text that is already split into lines, so that one unclosed quote spoils only its own.
fn line_reader(separator: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).terminator(Terminator::Any(0)).has_headers(false).flexible(true);
    builder
}

/// Splits lines into cells. Building a reader costs far more than a line, so one serves for many.
pub(super) struct Splitter {
    separator: u8,
    reader: Reader<Cursor<Vec<u8>>>,
    cells: StringRecord,
}

impl Splitter {
    pub(super) fn new(separator: u8) -> Self {
        let reader = line_reader(separator).from_reader(Cursor::default());
        Self { separator, reader, cells: StringRecord::new() }
    }

    /// The cells of `line`, each still to be [`trimmed`].
    pub(super) fn split(&mut self, line: &str) -> &StringRecord {
        if !quotes_only_whole_cells(line.as_bytes(), self.separator) {
            self.cells = input::split_outside_quotes(line, self.separator.into()).collect();
            return &self.cells;
        }
        line.as_bytes().clone_into(self.reader.get_mut().get_mut());
        self.reader.seek_raw(SeekFrom::Start(0), Position::new()).expect("memory can be read");
        self.reader.read_record(&mut self.cells).expect("the line is UTF-8");
        if memchr::memchr(b'"', self.cells.as_slice().as_bytes()).is_some() {
            // A game's id is hashed as the file spells it, and the hash decides the hold-out.
            let as_spelt = |cell: &str| format!("\"{}\"", cell.replace('"', "\"\""));
            self.cells = self.cells.iter().map(as_spelt).collect();
        }
        &self.cells
    }
}

/// People also type `a, "b,c"`. That is not CSV, and the `csv` crate would split it in three.
fn quotes_only_whole_cells(line: &[u8], separator: u8) -> bool {
    let mut is_open = false;
    let are_at_edges = memchr::memchr_iter(b'"', line).all(|at| {
        is_open = !is_open;
        let outside = if is_open { line[..at].last() } else { line.get(at + 1) };
        outside.is_none_or(|&byte| byte == separator || byte == b'"')
    });
    are_at_edges && !is_open
}

pub(super) fn trimmed(cell: &str) -> &str {
    cell.trim().trim_matches('"').trim()
}

/// One record, with its newline.
pub(crate) fn line(cells: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut writer = WriterBuilder::new().buffer_capacity(128).from_writer(Vec::new());
    writer.write_record(cells).expect("memory can be written to");
    String::from_utf8_lossy(&writer.into_inner().expect("memory can be written to")).into_owned()
}

pub(crate) fn row(record: &Record) -> String {
    let scores = serde_json::to_string(&record.scores).expect("numbers have a JSON form");
    let Record { game, pair, white, black, start_fen, moves, result, termination, .. } = record;
    let texts = [white, black, start_fen, moves, &scores, result.text(), termination].map(as_text);
    line([game.to_string(), pair.to_string()].iter().chain(&texts))
}

/// Puts an apostrophe before whatever a spreadsheet would take for a formula.
pub(crate) fn as_text(cell: &str) -> String {
    let is_formula =
        cell.starts_with(['\t', '\r']) || cell.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{cell}", if is_formula { "'" } else { "" })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn one_splitter_reads_line_after_line_even_past_an_unclosed_quote() {
        let mut splitter = Splitter::new(b',');
        for (line, cells) in [
            ("a,\"b,c\",", &["a", "b,c", ""][..]),
            ("a,\"b,c", &["a", "b,c"]),
            ("a , \"b,c\" ,d", &["a", "b,c", "d"]),
            ("\"a \"\"b\"\", c\",é", &["a \"\"b\"\", c", "é"]),
        ] {
            assert_eq!(splitter.split(line).iter().map(trimmed).collect::<Vec<_>>(), cells);
        }
    }

    #[test]
    fn a_cell_is_quoted_only_if_it_must_be() {
        assert_eq!(line(["a b", "", "c,\"d\""]), "a b,,\"c,\"\"d\"\"\"\n");
    }

    proptest! {
        #![proptest_config(seeded(5000))]
        #[test]
        fn cells_end_at_the_separators_outside_quotes(line in "[aé ;\"]{1,12}") {
            let expected: Vec<&str> = input::split_outside_quotes(&line, ';').map(trimmed).collect();
            let mut splitter = Splitter::new(b';');
            prop_assert_eq!(splitter.split(&line).iter().map(trimmed).collect::<Vec<_>>(), expected);
        }
    }
}
