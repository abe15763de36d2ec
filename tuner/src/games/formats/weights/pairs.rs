//! Another engine's weights as declarations with its own names, and `S(mg, eg)` for each pair.

use counterweight::input::{Diagnostic, Result};

use super::tables::{Table, Value};
use super::{Language, Weights, identifier, literal};

const CELLS_PER_LINE: usize = 8;
const MOST_CELLS: usize = 1 << 20;
/// The packing that most engines use, for a file that is compiled by itself.
const C_MACRO: &str = "#ifndef S\n#define S(mg, eg) ((int)((unsigned)(eg) << 16) + (mg))\n#endif\n";
const RUST_TYPE: &str = "#[derive(Clone, Copy)]\npub struct S(pub i32, pub i32);\n";
/// What no constant may be called, in C or in Rust.
const RESERVED: &str = "S Self as async auto await bool box break case char const continue crate \
    default do double dyn else enum extern false final float fn for gen goto if impl in inline int \
    let long loop macro match mod move mut pub ref register return self short signed sizeof static \
    struct super switch trait true try type typedef union unsafe unsigned use void volatile where \
    while yield";

struct Writer {
    is_rust: bool,
    rounds: bool,
}

impl Weights {
    /// In C or Rust. `S` holds integers, so the weights are rounded if there is a pair among them.
    pub(crate) fn to_pairs(&self, language: Language, rounds: bool) -> Result<String> {
        let tables = self.tables(|_| true);
        let has_pairs = tables.iter().any(Table::has_pairs);
        let writer = Writer { is_rust: language == Language::Rust, rounds: rounds || has_pairs };
        let mut parts = Vec::new();
        parts
            .extend(has_pairs.then(|| if writer.is_rust { RUST_TYPE } else { C_MACRO }.to_owned()));
        let mut taken: Vec<String> = RESERVED.split(' ').map(String::from).collect();
        for table in &tables {
            let name = table.name.replace("][", "_").replace(']', "");
            parts.push(writer.declaration(table, &identifier(&name, &mut taken))?);
        }
        Ok(parts.join("\n") + "\n")
    }
}

impl Writer {
    fn declaration(&self, table: &Table, name: &str) -> Result<String> {
        let shape = table.shape();
        let size = shape.iter().try_fold(1, |size: usize, &length| size.checked_mul(length));
        let size = size.filter(|&size| size <= MOST_CELLS).ok_or_else(|| {
            let cause = format!("`{}` would be an array of over a million cells", table.name);
            Diagnostic::new(cause, "number its cells from 0, or write a .json file")
        })?;
        let notes = [
            (table.has_labels, "// Squares count from a1, and files from a.\n"),
            (size > table.cells.len(), "// Cells that the features do not name are 0.\n"),
        ];
        let notes: String = notes.into_iter().filter(|it| it.0).map(|it| it.1).collect();
        let width = table.cells.values().flat_map(|it| it.phases()).map(|it| self.number(it).len());
        let width = width.max().filter(|_| !shape.is_empty()).unwrap_or(0);
        let value = self.initialiser(table, &shape, &[], width);
        Ok(if self.is_rust {
            let number = if self.rounds { "i32" } else { "f64" };
            let cell = if table.has_pairs() { "S" } else { number }.to_owned();
            let kind =
                shape.iter().rev().fold(cell, |inner, length| format!("[{inner}; {length}]"));
            format!("{notes}pub const {name}: {kind} = {value};")
        } else {
            let kind = if self.rounds { "int" } else { "double" };
            let lengths: String = shape.iter().map(|length| format!("[{length}]")).collect();
            format!("{notes}static const {kind} {name}{lengths} = {value};")
        })
    }

    /// Of the part of `table` whose indices begin with these.
    fn initialiser(
        &self,
        table: &Table,
        shape: &[usize],
        indices: &[usize],
        width: usize,
    ) -> String {
        let Some(&length) = shape.get(indices.len()) else {
            let value = table.cells.get(indices).unwrap_or(&Value::Single(0.0));
            let [opening, ending] = value.phases().map(|it| format!("{:>width$}", self.number(it)));
            return if table.has_pairs() { format!("S({opening}, {ending})") } else { opening };
        };
        let part = |at: usize| self.initialiser(table, shape, &[indices, &[at]].concat(), width);
        let parts: Vec<String> = (0..length).map(part).collect();
        let per_line = if indices.len() + 1 == shape.len() { CELLS_PER_LINE } else { 1 };
        let indent = "    ".repeat(indices.len());
        let line = |parts: &[String]| format!("{indent}    {},\n", parts.join(", "));
        let lines: String = parts.chunks(per_line).map(line).collect();
        let [open, close] = if self.is_rust { ['[', ']'] } else { ['{', '}'] };
        format!("{open}\n{lines}{indent}{close}")
    }

    fn number(&self, value: f64) -> String {
        literal(value, self.rounds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shape_is_declared_under_its_own_name() {
        let weights = [
            ("Tempo", 17.6),
            ("Pair.opening", 33.0),
            ("Pair.ending", -0.2),
            ("Moves[0].opening.0", -44.0),
            ("Moves[0].ending.0", 1.0),
            ("Moves[1].opening.1", 2.0),
            ("Moves[1].ending.1", 3.0),
            ("Power.1", 22.0),
            ("Power.0", 6.0),
            ("int", 1.0),
            ("*/ a;", 2.0),
        ];
        let weights = Weights(weights.map(|(name, value)| (name.to_owned(), value)).into());
        let expected = "
static const int Tempo = 18;
static const int Pair = S(33, 0);
// Cells that the features do not name are 0.
static const int Moves[2][2] = {
    {
        S(-44,   1), S(  0,   0),
    },
    {
        S(  0,   0), S(  2,   3),
    },
};
static const int Power[2] = {
     6, 22,
};
static const int int_ = 1;
static const int W___a_ = 2;
";
        assert_eq!(weights.to_pairs(Language::C, false).unwrap(), format!("{C_MACRO}{expected}"));
    }
}
