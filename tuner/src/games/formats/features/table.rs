//! Rows of features in a Parquet table.
//!
//! Cells of the documented types are taken as they are. Any other row means what its line in the
//! text format would, so the two forms accept the same rows and give the same messages.

use std::fmt;
use std::path::Path;

use counterweight::input::{Result, plain_punctuation};

use super::schema::Found;
use super::{LARGEST, Schema};
use crate::games::formats::labelled::{self, Scale};
use crate::games::parquet::{self, Value};
use crate::games::scores::Conventions;

pub(crate) struct Row {
    result: Value,
    names: Value,
    counts: Value,
    phase: Value,
    game: Value,
    score: Value,
    offset: Value,
    scale: Value,
    eval: Value,
}

pub(crate) fn rows(path: &Path) -> Result<impl Iterator<Item = Result<Row>> + use<>> {
    let wanted: [&[&str]; 9] = [
        &["result"],
        &["names"],
        &["counts"],
        &["phase"],
        &["game"],
        &["score"],
        &["offset"],
        &["scale"],
        &["eval"],
    ];
    Ok(parquet::read_cells(path, wanted, 3)?.map(|cells| cells.map(Row::new)))
}

impl Row {
    fn new([result, names, counts, phase, game, score, offset, scale, eval]: [Value; 9]) -> Self {
        Self { result, names, counts, phase, game, score, offset, scale, eval }
    }

    pub(crate) fn read(&self, schema: &Schema) -> Result<super::Row> {
        self.typed(schema).map_or_else(|| schema.parse(&self.to_string()), Ok)
    }

    pub(super) fn add_names(&self, found: &mut Found) {
        let Some(counts) = self.result().and_then(|_| self.named_counts()) else {
            return found.add_line(&self.to_string());
        };
        found.has_phase |= !self.phase.is_null();
        counts.into_iter().for_each(|(name, _)| found.add_name(name));
    }

    fn typed(&self, schema: &Schema) -> Option<super::Row> {
        let mut row = super::Row {
            result: self.result()?,
            phase: optional(&self.phase, number)?.unwrap_or(f64::NAN),
            game: optional(&self.game, game_id)?,
            score: optional(&self.score, |cell| {
                labelled::table::score(Conventions::default(), cell).ok()
            })?,
            offset: optional(&self.offset, number)?.unwrap_or(0.0),
            scale: optional(&self.scale, number)?,
            eval: optional(&self.eval, number)?,
            ..super::Row::default()
        };
        for (name, count) in self.named_counts()? {
            schema.add(&mut row, schema.column(name).ok()?, count);
        }
        schema.normalise(&mut row).ok().map(|()| row)
    }

    fn result(&self) -> Option<f32> {
        labelled::table::result(&self.result, Scale::Points).ok()
    }

    /// If there is a count for each name, and each name is one plain word.
    fn named_counts(&self) -> Option<Vec<(&str, f64)>> {
        let (Value::List(names), Value::List(counts)) = (&self.names, &self.counts) else {
            return None;
        };
        let is_word = |name: &str| {
            !name.is_empty() && name.bytes().all(|it| it.is_ascii_graphic() && !b"=#".contains(&it))
        };
        let pairs = names.iter().zip(counts).map(|(name, count)| match name {
            Value::Text(name) if is_word(name) => Some((&name[..], number(count)?)),
            _ => None,
        });
        (names.len() == counts.len()).then(|| pairs.collect())?
    }
}

fn number(cell: &Value) -> Option<f64> {
    cell.number().filter(|it| it.abs() <= LARGEST)
}

/// `Some(None)` for a null cell, and `None` for one that `read` refuses.
fn optional<T>(cell: &Value, read: impl Fn(&Value) -> Option<T>) -> Option<Option<T>> {
    if cell.is_null() { Some(None) } else { read(cell).map(Some) }
}

/// Hashed as the text format spells it, so that both forms hold out the same games.
fn game_id(cell: &Value) -> Option<u64> {
    let word = as_word(cell);
    let id = plain_punctuation(&word);
    (!id.contains(char::is_whitespace)).then(|| labelled::identity(&id))
}

fn as_word(cell: &Value) -> String {
    cell.text().replace(' ', "_")
}

/// Its line in the text format.
impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { result, names, counts, phase, game, score, offset, scale, eval } = self;
        write!(f, "{result}")?;
        let fields = [
            ("phase", phase),
            ("game", game),
            ("score", score),
            ("offset", offset),
            ("scale", scale),
            ("eval", eval),
        ];
        for (key, cell) in fields.into_iter().filter(|(_, cell)| !cell.is_null()) {
            write!(f, " {key}={}", as_word(cell))?;
        }
        // Lists of unequal length leave a word that is no feature, which is then reported.
        let (names, counts) = (names.text(), counts.text());
        let mut counts = counts.split_whitespace();
        for name in names.split_whitespace() {
            write!(f, " {name}:{}", counts.next().unwrap_or(""))?;
        }
        counts.try_for_each(|count| write!(f, " :{count}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::parquet::Value::{Double, Float, Integer, List, Null, Text};

    fn schema() -> Schema {
        let mut schema = Schema::default();
        ["a", "b"].iter().for_each(|name| schema.declare(name, &[1.0, 2.0], true, None).unwrap());
        schema
    }

    fn row(counts: Vec<Value>) -> Row {
        let (names, game) = (List(vec![Text("b".into()), Text("a".into())]), Text("x 1".into()));
        Row::new([
            Double(0.5),
            names,
            List(counts),
            Float(0.1),
            game,
            Integer(30),
            Null,
            Float(0.4),
            Integer(-7),
        ])
    }

    #[test]
    fn typed_cells_say_what_their_line_says() {
        let (schema, row) = (schema(), row(vec![Integer(-2), Double(3.25)]));
        let line = "0.5 phase=0.1 game=x_1 score=30 scale=0.4 eval=-7 b:-2 a:3.25";
        let [typed, parsed] = [row.typed(&schema).unwrap(), schema.parse(line).unwrap()]
            .map(|it| (it.key(), it.result, it.game, it.score, it.eval));
        assert_eq!((typed, &row.to_string()[..]), (parsed, line));
    }

    #[test]
    fn a_bad_count_is_named() {
        for (counts, word) in [
            (vec![Integer(1)], "`a:`"),
            (vec![Integer(1), Null], "`a:null`"),
            (vec![Integer(4_000_000), Integer(1)], "`b:4000000`"),
            (vec![Double(f64::NAN), Integer(1)], "`b:NaN`"),
        ] {
            let fault = row(counts).read(&schema()).err().unwrap();
            assert!(fault.cause().starts_with(word), "{fault}");
        }
    }
}
