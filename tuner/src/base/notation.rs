//! Numbers as spreadsheets write them, where `1.034` may be about one or about a thousand.

use counterweight::input::{Diagnostic, Result};

const MARKS: [char; 2] = ['.', ','];
/// These can only mark thousands.
const SPACERS: [char; 2] = [' ', '\''];

/// What the rest of a file shows about one of its columns.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Notation {
    decimal_mark: Option<char>,
    has_fractions: bool,
}

impl Notation {
    /// As programs write numbers.
    pub(crate) const PLAIN: Self = Self { decimal_mark: Some('.'), has_fractions: true };

    /// From some numbers of the `column`, and some `others` of its file.
    pub(crate) fn of<'a>(column: &[&'a str], others: &[&'a str]) -> Self {
        let mut marks = column.iter().chain(others).filter_map(|it| decimal_mark_in(it));
        let decimal_mark = marks.next().filter(|&first| marks.all(|mark| mark == first));
        Self { decimal_mark, has_fractions: column.iter().any(|it| decimal_mark_in(it).is_some()) }
    }

    /// There is none if `text` is no finite number, and it is an error if it could be two.
    pub(crate) fn read(self, text: &str) -> Result<Option<f64>> {
        if let Ok(whole) = text.parse::<i32>() {
            return Ok(Some(whole.into()));
        }
        let decimal_mark = match (ambiguous_mark_in(text), self.decimal_mark) {
            (None, _) => decimal_mark_in(text),
            (Some(mark), Some(decimal)) if mark != decimal => None,
            (Some(mark), Some(_)) if self.has_fractions => Some(mark),
            (Some(mark), _) => {
                let cause = format!("the `{mark}` in `{text}` may mark thousands or decimals");
                return Err(Diagnostic::new(cause, "write numbers without a mark for thousands"));
            }
        };
        let (whole, fraction) = decimal_mark.and_then(|it| text.rsplit_once(it)).unzip();
        let number = without_thousands(whole.unwrap_or(text))
            .map(|whole| fraction.map_or(whole.clone(), |fraction| format!("{whole}.{fraction}")));
        Ok(number.and_then(|it| it.parse().ok()).filter(|it: &f64| it.is_finite()))
    }
}

/// A number in a place where nothing marks thousands, so that a comma is a decimal one.
pub(crate) fn with_either_mark(text: &str) -> Option<f64> {
    text.parse().or_else(|_| text.replace(',', ".").parse()).ok()
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn ambiguous_mark_in(text: &str) -> Option<char> {
    let (whole, rest) = text.trim_start_matches(['+', '-']).split_once(MARKS)?;
    let could_be_thousands = whole.len() <= 3 && rest.len() == 3 && !whole.starts_with('0');
    (could_be_thousands && is_digits(whole) && is_digits(rest))
        .then(|| text.chars().rev().nth(3))?
}

/// The mark that can only be a decimal one.
fn decimal_mark_in(text: &str) -> Option<char> {
    let last = text.chars().rfind(|c| MARKS.contains(c))?;
    (text.matches(last).count() == 1 && ambiguous_mark_in(text).is_none()).then_some(last)
}

fn without_thousands(text: &str) -> Option<String> {
    let mut groups = text.split(|c| MARKS.contains(&c) || SPACERS.contains(&c));
    let first = groups.next()?.to_owned();
    groups.try_fold(first, |all, it| (it.len() == 3 && is_digits(it)).then(|| all + it))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rest_of_the_file_tells_thousands_from_decimals() {
        for (text, column, others, expected) in [
            ("-1.034", "5", "0,5", Some(-1034.0)),
            ("1,034", "5", "1.0", Some(1034.0)),
            ("1,034", "0,25", "1-0", Some(1.034)),
            ("1.034", "0.250", "1", Some(1.034)),
            ("1.034", "5", "1.0", None),
            ("1,034", "5", "1-0", None),
            ("1.034,5", "5", "1", Some(1034.5)),
            ("1 034", "5", "1", Some(1034.0)),
            ("1,000,000", "5", "1", Some(1e6)),
            ("2,00E-03", "5", "1", Some(0.002)),
            (".5", "5", "1", Some(0.5)),
        ] {
            let found = Notation::of(&[column, text], &[others]).read(text);
            assert_eq!(found.ok(), expected.map(Some), "{text}");
        }
        for text in ["", "1 2", "1.2.3", "nan", "x"] {
            assert_eq!(Notation::default().read(text), Ok(None), "{text}");
        }
    }
}
