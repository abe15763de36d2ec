//! A sheet as a `tabular` that needs no package.

use super::Sheet;
use crate::base::words::printable;

pub(super) fn write(sheet: &Sheet) -> String {
    let sides: String = sheet.are_numbers().map(|it| if it { 'r' } else { 'l' }).collect();
    let mut lines = sheet.lines(escape).map(|cells| cells.join(" & ") + " \\\\\n");
    let (titles, rows) = (lines.next().unwrap_or_default(), lines.collect::<String>());
    format!(
        "\\begin{{tabular}}{{{sides}}}\n\\hline\n{titles}\\hline\n{rows}\\hline\n\\end{{tabular}}\n"
    )
}

fn escape(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{letter}"),
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        // At the start of a row, these would belong to the `\\` before it.
        '[' | '*' => format!("{{{letter}}}"),
        _ => letter.into(),
    };
    printable(text).chars().map(escaped).collect()
}
