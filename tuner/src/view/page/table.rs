//! A table that no screen cuts off: where it would not fit, each row becomes a card.

use console::measure_text_width;
use maud::{Markup, html};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::view::Table;

/// In pixels. Generous, since the reader's font is unknown.
const LETTER: usize = 8;
const PADDING: usize = 14;
const PHONE: usize = 328;
const DESK: usize = 680;
/// A longer word may be broken.
const LONGEST_WORD: usize = 16;
const ESCAPED_IN_LINKS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');

pub(super) fn markup(table: &Table) -> Markup {
    let rows: Vec<Vec<(&String, bool)>> = table.rows().map(Iterator::collect).collect();
    let (titles, width) = (&rows[0], least_width(&rows));
    html! {
        table.cards-on-phone[width > PHONE].cards[width > DESK] {
            tr.titles { @for &(title, is_right) in titles { th.right[is_right] { (title) } } }
            @for (number, row) in rows.iter().enumerate().skip(1) {
                tr {
                    @for (column, (&(cell, is_right), title)) in row.iter().zip(titles).enumerate() {
                        td.right[is_right].short[!is_right && is_short(cell)] data-title=[(width > PHONE).then_some(title.0)] {
                            @match table.links.get(&number).filter(|_| column == 0) {
                                Some(path) => a href=(address(path)) { (cell) },
                                None => (cell),
                            }
                        }
                    }
                }
            }
        }
    }
}

/// Beside a column of long prose, a browser would break even its words.
fn is_short(cell: &str) -> bool {
    cell.split(' ').all(|word| measure_text_width(word) <= LONGEST_WORD)
}

fn address(path: &[String]) -> String {
    let parts = path.iter().map(|part| utf8_percent_encode(part, ESCAPED_IN_LINKS).to_string());
    parts.collect::<Vec<_>>().join("/")
}

/// Titles and words on the left can fold, and figures cannot.
fn least_width(rows: &[Vec<(&String, bool)>]) -> usize {
    let letters = |number: usize, &(cell, is_right): &(&String, bool)| match is_right && number > 0
    {
        true => measure_text_width(cell),
        false => cell.split(' ').map(measure_text_width).max().unwrap_or(0).min(LONGEST_WORD),
    };
    let widest = |column: usize| {
        let cells =
            rows.iter().enumerate().filter_map(|(at, row)| Some(letters(at, row.get(column)?)));
        cells.max().unwrap_or(0)
    };
    (0..rows[0].len()).map(|column| LETTER * widest(column) + PADDING).sum()
}
