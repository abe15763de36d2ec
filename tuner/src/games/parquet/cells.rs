//! Other people's tables, read as typed values.

use std::borrow::Cow;
use std::fmt;
use std::path::Path;

use counterweight::input::Result;
use polars::prelude::*;

use super::Opened;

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
    let (file, mut names) = (Opened::at(path)?, Vec::new());
    for (index, titles) in wanted.into_iter().enumerate() {
        names.push(if index < required {
            Some(file.require(titles, "add it, or rename another")?)
        } else {
            file.find(titles)?
        });
    }
    Ok(file.rows(names.iter().flatten().cloned().collect(), move |frame| {
        let mut rows = vec![[const { Value::Null }; N]; frame.height()];
        for (index, name) in
            names.iter().enumerate().filter_map(|(index, name)| Some((index, name.as_ref()?)))
        {
            rows.iter_mut()
                .zip(values(frame.column(name)?.as_materialized_series())?)
                .for_each(|(row, cell)| row[index] = cell);
        }
        Ok(rows)
    }))
}

fn values(series: &Series) -> PolarsResult<Vec<Value>> {
    fn each<T>(cells: impl Iterator<Item = Option<T>>, value: impl Fn(T) -> Value) -> Vec<Value> {
        cells.map(|cell| cell.map_or(Value::Null, &value)).collect()
    }
    let series = series.rechunk();
    Ok(match series.dtype() {
        DataType::Boolean => each(series.bool()?.iter(), Value::Bool),
        DataType::UInt64 => each(series.u64()?.iter(), |it| Value::Integer(it.into())),
        kind if kind.is_integer() => {
            each(series.cast(&DataType::Int64)?.i64()?.iter(), |it| Value::Integer(it.into()))
        }
        DataType::Float16 | DataType::Float32 => {
            each(series.cast(&DataType::Float32)?.f32()?.iter(), Value::Float)
        }
        // Whole decimals may be ids, which a float would round together.
        DataType::Decimal(_, 0) => each(series.decimal()?.physical().iter(), Value::Integer),
        DataType::Float64 | DataType::Decimal(..) => {
            each(series.cast(&DataType::Float64)?.f64()?.iter(), Value::Double)
        }
        // Text may be stored as bytes, and so is a UUID.
        DataType::Binary => each(series.binary()?.iter(), |bytes| {
            let text = str::from_utf8(bytes).map(String::from);
            Value::Text(
                text.unwrap_or_else(|_| bytes.iter().map(|it| format!("{it:02x}")).collect()),
            )
        }),
        DataType::List(_) => {
            let lists = series.list()?;
            let mut items = values(&lists.get_inner())?;
            let list = |range: &[i64]| {
                let own = &mut items[range[0] as usize..range[1] as usize];
                Value::List(own.iter_mut().map(std::mem::take).collect())
            };
            lists.downcast_as_array().offsets().windows(2).map(list).collect()
        }
        _ => each(series.cast(&DataType::String)?.str()?.iter(), |it| Value::Text(it.into())),
    })
}

#[cfg(test)]
mod tests {
    use super::Value::{Bool, Double, Float, Integer, List, Null, Text};
    use super::*;

    #[test]
    fn cells_keep_their_types() {
        let lists = [Series::new("".into(), [Some(1_i16), None]), Series::new("".into(), [-3_i16])];
        let mut frame = df!(
            "a" => [Some(true), None],
            "B" => [u64::MAX, 0],
            "c" => [0.1_f32, 2.0],
            "d" => [Some("x"), None],
            "e" => lists,
        )
        .unwrap();
        let file = tempfile::NamedTempFile::new().unwrap();
        ParquetWriter::new(file.as_file()).finish(&mut frame).unwrap();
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
