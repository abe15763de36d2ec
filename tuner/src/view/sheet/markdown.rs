//! A sheet as a table of GitHub's Markdown.

use super::Sheet;
use crate::base::words::printable;

pub(super) fn write(sheet: &Sheet) -> String {
    let mut lines: Vec<Vec<String>> = sheet.lines(escape).collect();
    lines.insert(1, sheet.are_numbers().map(|it| if it { "---:" } else { "---" }.into()).collect());
    lines.iter().map(|cells| format!("| {} |\n", cells.join(" | "))).collect()
}

fn escape(text: &str) -> String {
    let letters: Vec<char> = printable(text).chars().collect();
    // Between two letters, an underscore begins no emphasis.
    let is_in_word = |at: usize| {
        [at.wrapping_sub(1), at + 1]
            .iter()
            .all(|&it| letters.get(it).is_some_and(|c| c.is_alphanumeric()))
    };
    let escaped = |(at, &letter): (usize, &char)| match letter {
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        '_' if is_in_word(at) => letter.into(),
        '\\' | '|' | '`' | '*' | '_' | '[' | ']' | '{' | '}' | '~' | '$' => format!("\\{letter}"),
        _ => letter.into(),
    };
    letters.iter().enumerate().map(escaped).collect()
}
