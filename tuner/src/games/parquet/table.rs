//! Writing a table of any columns.

use polars_arrow::array::BooleanArray;
use serde_json::Value;

use super::frame::{Frame, Writer, of_numbers, of_texts};

/// A column has the narrowest type that holds all its cells. One with any text is all text.
pub(crate) fn write_table(titles: &[String], rows: &[Vec<Value>]) -> Vec<u8> {
    let column = |(at, title): (usize, &String)| {
        let cells = || rows.iter().map(move |row| &row[at]);
        let are_all = |is_kind: fn(&Value) -> bool| cells().all(|it| it.is_null() || is_kind(it));
        let text = |it: &Value| Some(it.as_str().map_or_else(|| it.to_string(), String::from));
        let array = match () {
            () if are_all(Value::is_i64) => of_numbers(cells().map(Value::as_i64)),
            () if are_all(Value::is_number) => of_numbers(cells().map(Value::as_f64)),
            () if are_all(Value::is_boolean) => {
                cells().map(Value::as_bool).collect::<BooleanArray>().boxed()
            }
            () => of_texts(cells().map(|it| text(it).filter(|_| !it.is_null()))),
        };
        (title.clone(), array)
    };
    let frame =
        Frame { rows: rows.len(), columns: titles.iter().enumerate().map(column).collect() };
    let mut bytes = Vec::new();
    Writer::new(&mut bytes, &frame)
        .and_then(|mut writer| writer.write(frame).and_then(|()| writer.finish(&[])))
        .expect("columns of one length and different names can be written to memory");
    bytes
}
