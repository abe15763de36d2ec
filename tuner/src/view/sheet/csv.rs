//! A sheet as CSV, with every digit.

use serde_json::Value;

use super::Sheet;
use crate::games::formats::csv::{as_text, line};

pub(super) fn write(sheet: &Sheet) -> String {
    let cell = |cell: &Value| match cell {
        Value::Null => String::new(),
        Value::String(text) => as_text(text),
        other => other.to_string(),
    };
    let rows = sheet.rows.iter().map(|row| line(row.iter().map(cell)));
    std::iter::once(line(sheet.columns.iter().map(|it| as_text(it)))).chain(rows).collect()
}
