//! Rows of named cells, and the formats that they can be saved in. Text stays text in each.

mod csv;
mod latex;
mod markdown;

use std::path::Path;

use counterweight::input::{Diagnostic, Result};
use serde_json::{Map, Value};

use super::Table;
use crate::base::pattern::matching;
use crate::games::parquet;

/// In a format for reading.
const SIGNIFICANT_FIGURES: f64 = 4.0;
const MOST_DECIMALS: f64 = 6.0;

pub(crate) struct Format {
    pub(crate) extension: &'static str,
    /// Whether it is for people to read, and so has little room.
    pub(crate) is_page: bool,
    pub(crate) write: fn(&Sheet) -> Vec<u8>,
}

const FORMATS: [Format; 4] = [
    Format { extension: "csv", is_page: false, write: |sheet| csv::write(sheet).into() },
    Format { extension: "md", is_page: true, write: |sheet| markdown::write(sheet).into() },
    Format { extension: "tex", is_page: true, write: |sheet| latex::write(sheet).into() },
    Format {
        extension: "parquet",
        is_page: false,
        write: |it| parquet::write_table(&it.columns, &it.rows),
    },
];

impl Format {
    pub(crate) fn of(path: &Path) -> Result<&'static Self> {
        let ending = path.extension().unwrap_or_default();
        FORMATS.iter().find(|it| ending.eq_ignore_ascii_case(it.extension)).ok_or_else(|| {
            let endings = FORMATS.map(|it| format!(".{}", it.extension)).join(", ");
            let cause = format!("{} is no name for a table", path.display());
            Diagnostic::new(cause, format!("end it in one of {endings}"))
        })
    }
}

/// Each cell is null, a truth value, a number or text.
pub(crate) struct Sheet {
    columns: Vec<String>,
    rows: Vec<Vec<Value>>,
}

impl Sheet {
    /// Its columns come in the order in which the `rows` first have them.
    pub(crate) fn new<'a>(rows: impl Iterator<Item = &'a Map<String, Value>> + Clone) -> Self {
        let keys: Map<String, Value> =
            rows.clone().flat_map(Map::keys).map(|key| (key.clone(), Value::Null)).collect();
        let columns: Vec<String> = keys.keys().cloned().collect();
        let cells = |row: &Map<String, Value>| {
            columns.iter().map(|it| row.get(it).cloned().unwrap_or_default()).collect()
        };
        Self { rows: rows.map(cells).collect(), columns }
    }

    pub(crate) fn columns(&self) -> &[String] {
        &self.columns
    }

    /// With just the columns that are named, or that match these `patterns`, in that order.
    pub(crate) fn select(&self, patterns: &[String]) -> Result<Self> {
        let mut chosen: Vec<usize> = Vec::new();
        for pattern in patterns {
            let named = self.columns.iter().position(|column| column == pattern);
            for at in named
                .map_or_else(|| matching(pattern, "column", &self.columns), |it| Ok(vec![it]))?
            {
                chosen.extend((!chosen.contains(&at)).then_some(at));
            }
        }
        let cells = |row: &Vec<Value>| chosen.iter().map(|&at| row[at].clone()).collect();
        let columns = chosen.iter().map(|&at| self.columns[at].clone()).collect();
        Ok(Self { columns, rows: self.rows.iter().map(cells).collect() })
    }

    pub(crate) fn objects(&self) -> Vec<Map<String, Value>> {
        self.rows
            .iter()
            .map(|row| self.columns.iter().cloned().zip(row.clone()).collect())
            .collect()
    }

    /// For the terminal.
    pub(crate) fn table(&self) -> Table {
        let titled = |(column, is_number): (&String, bool)| {
            format!("{}{column}", if is_number { ">" } else { "" })
        };
        let titles: Vec<String> = self.columns.iter().zip(self.are_numbers()).map(titled).collect();
        let mut table = Table::new(&titles.iter().map(String::as_str).collect::<Vec<_>>());
        self.lines(str::to_owned).skip(1).for_each(|line| table.add(line));
        table
    }

    /// By column.
    fn are_numbers(&self) -> impl Iterator<Item = bool> {
        (0..self.columns.len())
            .map(|at| self.rows.iter().all(|it| it[at].is_number() || it[at].is_null()))
    }

    /// The titles and then each row, for reading: numbers are rounded, and text goes through `escape`.
    fn lines(&self, escape: fn(&str) -> String) -> impl Iterator<Item = Vec<String>> {
        let cell = move |cell: &Value| match cell {
            Value::Null => String::new(),
            Value::String(text) => escape(text),
            Value::Number(number) if number.is_f64() => {
                rounded(number.as_f64().unwrap_or_default())
            }
            other => other.to_string(),
        };
        let titles = self.columns.iter().map(|column| escape(column)).collect();
        std::iter::once(titles)
            .chain(self.rows.iter().map(move |row| row.iter().map(cell).collect()))
    }
}

fn rounded(number: f64) -> String {
    let whole_digits = number.abs().log10().floor() + 1.0;
    let decimals = (SIGNIFICANT_FIGURES - whole_digits).clamp(0.0, MOST_DECIMALS);
    let scale = libm::pow(10.0, decimals);
    ((number * scale).round() / scale + 0.0).to_string()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn text_stays_text_and_a_negative_number_stays_a_number() {
        let row = json!({ "a_b": "=1|<b>\\x{%}\n[$", "elo": -12.345_67, "none": null });
        let sheet = Sheet::new(row.as_object().into_iter());
        assert_eq!(csv::write(&sheet), "a_b,elo,none\n\"'=1|<b>\\x{%}\n[$\",-12.34567,\n");
        assert_eq!(
            markdown::write(&sheet).lines().last().unwrap(),
            r"| =1\|&lt;b&gt;\\x\{%\} \[\$ | -12.35 |  |"
        );
        assert_eq!(
            latex::write(&sheet).lines().nth(4).unwrap(),
            r"=1\textbar{}\textless{}b\textgreater{}\textbackslash{}x\{\%\} {[}\$ & -12.35 &  \\"
        );
    }
}
