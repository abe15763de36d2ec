//! Other people's tables, read as typed values.

use std::borrow::Cow;
use std::fmt;
use std::path::Path;

use counterweight::input::Result;
use polars_arrow::array::{
    Array, BinaryViewArray, BooleanArray, FixedSizeBinaryArray, ListArray, PrimitiveArray,
};
use polars_arrow::datatypes::ArrowDataType;
use polars_error::PolarsResult;
use polars_utils::float16::pf16;

use super::Opened;
use super::frame::{as_numbers, as_texts, typed};

/// One cell.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Value {
    #[default]
    Null,
    Bool(bool),
    Integer(i128),
    Float(f32),
    Double(f64),
    Text(String),
    List(Vec<Value>),
}

impl Value {
    pub(crate) fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// An `f32` stands for its shortest decimal: whoever stored 0.1 did not mean 0.10000000149.
    pub(crate) fn number(&self) -> Option<f64> {
        match *self {
            Self::Integer(number) => Some(number as f64),
            Self::Float(_) => self.to_string().parse().ok(),
            Self::Double(number) => Some(number),
            Self::Null | Self::Bool(_) | Self::Text(_) | Self::List(_) => None,
        }
    }

    pub(crate) fn text(&self) -> Cow<'_, str> {
        if let Self::Text(text) = self { text.into() } else { self.to_string().into() }
    }
}

/// Game ids are hashed in this form and decide the hold-out, so it must never change.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let json = |text: serde_json::Result<String>| text.map_err(|_| fmt::Error);
        match self {
            Self::Null => Ok(()),
            Self::Bool(truth) => truth.fmt(f),
            Self::Integer(number) => number.fmt(f),
            Self::Float(number) if number.is_finite() => {
                json(serde_json::to_string(number))?.fmt(f)
            }
            Self::Double(number) if number.is_finite() => {
                json(serde_json::to_string(number))?.fmt(f)
            }
            Self::Float(number) => number.fmt(f),
            Self::Double(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::List(items) => {
                let items =
                    items.iter().map(|it| if it.is_null() { "null".into() } else { it.text() });
                items.collect::<Vec<_>>().join(" ").fmt(f)
            }
        }
    }
}

/// Whether `path` is a Parquet file with a column under one of these `titles`.
pub(crate) fn has_column(path: &Path, titles: &[&str]) -> Result<bool> {
    Ok(path.is_file() && Opened::at(path)?.find(titles)?.is_some())
}

pub(crate) fn row_count(path: &Path) -> Result<usize> {
    Ok(Opened::at(path)?.metadata.num_rows)
}

pub(crate) fn titles(path: &Path) -> Result<Vec<String>> {
    Ok(Opened::at(path)?.schema.iter_names().map(ToString::to_string).collect())
}

/// The rows of any table. Each of `wanted` is the titles that one column may have. The first
/// `required` columns must be there, and any other that is absent is null.
pub(crate) fn read_cells<const N: usize>(
    path: &Path,
    wanted: [&[&str]; N],
    required: usize,
) -> Result<impl Iterator<Item = Result<[Value; N]>> + use<N>> {
    let (file, mut fields) = (Opened::at(path)?, Vec::new());
    for (index, titles) in wanted.into_iter().enumerate() {
        fields.push(if index < required {
            Some(file.require(titles, "add it, or rename another")?)
        } else {
            file.find(titles)?
        });
    }
    Ok(file.rows(fields.iter().flatten().cloned().collect(), move |frame| {
        let mut rows = vec![[const { Value::Null }; N]; frame.rows];
        for (index, field) in fields.iter().enumerate() {
            let Some(field) = field else { continue };
            let cells = values(frame.column(&field.name)?)?;
            rows.iter_mut().zip(cells).for_each(|(row, cell)| row[index] = cell);
        }
        Ok(rows)
    }))
}

fn values(array: &dyn Array) -> PolarsResult<Vec<Value>> {
    use ArrowDataType::*;
    fn each<T>(cells: impl Iterator<Item = Option<T>>, value: impl Fn(T) -> Value) -> Vec<Value> {
        cells.map(|cell| cell.map_or(Value::Null, &value)).collect()
    }
    let decimals = || typed::<PrimitiveArray<i128>>(array);
    Ok(match array.dtype() {
        Null => vec![Value::Null; array.len()],
        Boolean => each(typed::<BooleanArray>(array)?.iter(), Value::Bool),
        UInt64 => each(as_numbers::<u64>(array)?.iter(), |&it| Value::Integer(it.into())),
        Int8 | Int16 | Int32 | Int64 | UInt8 | UInt16 | UInt32 => {
            each(as_numbers::<i64>(array)?.iter(), |&it| Value::Integer(it.into()))
        }
        Float16 => {
            each(typed::<PrimitiveArray<pf16>>(array)?.iter(), |&it| Value::Float(it.into()))
        }
        Float32 => each(as_numbers(array)?.iter(), |&it| Value::Float(it)),
        Float64 => each(as_numbers(array)?.iter(), |&it| Value::Double(it)),
        // Whole decimals may be ids, which a float would round together.
        Decimal(_, 0) => each(decimals()?.iter(), |&it| Value::Integer(it)),
        &Decimal(_, places) => {
            each(decimals()?.iter(), |&it| Value::Double(it as f64 / libm::exp10(places as f64)))
        }
        BinaryView => each(typed::<BinaryViewArray>(array)?.iter(), text_of_bytes),
        FixedSizeBinary(_) => each(typed::<FixedSizeBinaryArray>(array)?.iter(), text_of_bytes),
        LargeList(_) => {
            let lists = typed::<ListArray<i64>>(array)?;
            let mut items = values(&**lists.values())?;
            let list = |range: &[i64]| {
                let own = &mut items[range[0] as usize..range[1] as usize];
                Value::List(own.iter_mut().map(std::mem::take).collect())
            };
            lists.offsets().windows(2).map(list).collect()
        }
        _ => each(as_texts(array)?.iter(), |it| Value::Text(it.into())),
    })
}

/// Text may be stored as bytes, and so is a UUID.
fn text_of_bytes(bytes: &[u8]) -> Value {
    let text = str::from_utf8(bytes).map(String::from);
    Value::Text(text.unwrap_or_else(|_| bytes.iter().map(|it| format!("{it:02x}")).collect()))
}

#[cfg(test)]
mod tests {
    use super::Value::{Bool, Double, Float, Integer, List, Null, Text};
    use super::*;
    use crate::games::parquet::frame::{Frame, Writer, of_lists, of_numbers, of_texts};

    #[test]
    fn cells_keep_their_types() {
        let items = of_numbers([Some(1_i16), None, Some(-3)].into_iter());
        let columns = [
            ("a", BooleanArray::from([Some(true), None]).boxed()),
            ("B", of_numbers([u64::MAX, 0].map(Some).into_iter())),
            ("c", of_numbers([0.1_f32, 2.0].map(Some).into_iter())),
            ("d", of_texts([Some("x"), None].into_iter())),
            ("e", of_lists([2, 1].into_iter(), items)),
        ];
        let frame = Frame { rows: 2, columns: columns.map(|it| (it.0.into(), it.1)).into() };
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut writer = Writer::new(file.as_file(), &frame).unwrap();
        writer.write(frame).and_then(|()| writer.finish(&[])).unwrap();
        let wanted: [&[&str]; 6] = [&["a"], &["b"], &["c"], &["d"], &["e"], &["absent"]];
        let rows: Vec<_> = read_cells(file.path(), wanted, 5).unwrap().flatten().collect();
        let (most, list) = (Integer(u64::MAX.into()), List(vec![Integer(1), Null]));
        assert_eq!(rows[0], [Bool(true), most, Float(0.1), Text("x".into()), list, Null]);
        assert_eq!(rows[1], [Null, Integer(0), Float(2.0), Null, List(vec![Integer(-3)]), Null]);
        assert_eq!(rows[0][2].number(), Some(0.1));
    }

    #[test]
    fn ids_that_are_floats_keep_their_spelling() {
        for (id, text) in [
            (Double(7.0), "7.0"),
            (Double(1e16), "1e+16"),
            (Float(0.1), "0.1"),
            (Double(f64::NAN), "NaN"),
        ] {
            assert_eq!(id.to_string(), text);
        }
    }
}
