//! Writing a table of any columns.

use polars::prelude::*;
use serde_json::Value;

/// A column has the narrowest type that holds all its cells. One with any text is all text.
pub(crate) fn write_table(titles: &[String], rows: &[Vec<Value>]) -> Vec<u8> {
    let column = |(at, title): (usize, &String)| {
        let (name, cells) = (PlSmallStr::from(title), || rows.iter().map(move |row| &row[at]));
        let are_all = |is_kind: fn(&Value) -> bool| cells().all(|it| it.is_null() || is_kind(it));
        let text = |it: &Value| Some(it.as_str().map_or_else(|| it.to_string(), String::from));
        match () {
            () if are_all(Value::is_i64) => {
                Column::new(name, cells().map(Value::as_i64).collect::<Vec<_>>())
            }
            () if are_all(Value::is_number) => {
                Column::new(name, cells().map(Value::as_f64).collect::<Vec<_>>())
            }
            () if are_all(Value::is_boolean) => {
                Column::new(name, cells().map(Value::as_bool).collect::<Vec<_>>())
            }
            () => Column::new(
                name,
                cells().map(|it| text(it).filter(|_| !it.is_null())).collect::<Vec<_>>(),
            ),
        }
    };
    let mut bytes = Vec::new();
    DataFrame::new(rows.len(), titles.iter().enumerate().map(column).collect())
        .and_then(|mut frame| ParquetWriter::new(&mut bytes).set_parallel(false).finish(&mut frame))
        .expect("columns of one length and different names can be written to memory");
    bytes
}
