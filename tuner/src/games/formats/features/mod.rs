//! Sparse features that any engine wrote. `docs/features.md` describes the format.

pub(crate) mod table;

use std::collections::HashMap;
use std::path::Path;

use counterweight::Score;
use counterweight::eval::Feature;
use counterweight::input::{Diagnostic, Result, plain_punctuation};

use super::labelled::{self, Scale};
use crate::base::cell::Cell;
use crate::base::notation::with_either_mark;
use crate::base::{hash, input};
use crate::games::parquet;
use crate::games::scores::Conventions;
use crate::math::fit::Weight;

const FORMAT: u32 = 1;
const MOST_FEATURES: usize = 30_000;
/// The largest weight, phase or offset that is read.
const LARGEST: f64 = 1e6;
const ROW: &str =
    "write the result, then any of phase=0.5 game=7 score=30 offset=-12, then name:count";

/// The features of some files, and their weights.
#[derive(Default)]
pub(crate) struct Schema {
    pub(crate) weights: Vec<Weight>,
    pub(crate) columns: Vec<[usize; 2]>,
    by_name: HashMap<String, u16>,
}

#[derive(Default)]
pub(crate) struct Row {
    pub(crate) result: f32,
    /// From 0 in the opening to 1 in the ending.
    pub(crate) phase: f64,
    pub(crate) game: Option<u64>,
    pub(crate) score: Option<Score>,
    pub(crate) offset: f64,
    /// In order of column.
    pub(crate) features: Vec<Feature>,
}

impl Row {
    /// The same for rows that say the same of their positions.
    pub(crate) fn key(&self) -> u64 {
        let counts =
            self.features.iter().flat_map(|it| [it.column.to_le_bytes(), it.count.to_le_bytes()]);
        let counts: Vec<u8> = counts.flatten().collect();
        hash::short(&[&self.phase.to_le_bytes(), &self.offset.to_le_bytes(), &counts])
    }
}

/// Whether `line` belongs before the rows.
pub(crate) fn is_declaration(line: &str) -> bool {
    line.trim_start().starts_with(char::is_alphabetic)
        && matches!(line.split_whitespace().next(), Some("weight" | "format"))
}

/// What the rows show of features that nothing declares.
#[derive(Default)]
struct Found {
    /// Each with its [`sort_key`].
    names: HashMap<String, (String, Option<usize>)>,
    has_phase: bool,
}

impl Found {
    fn add_name(&mut self, name: &str) {
        if !self.names.contains_key(name) && self.names.len() <= MOST_FEATURES {
            self.names.insert(name.to_owned(), sort_key(name));
        }
    }

    fn add_line(&mut self, line: &str) {
        for word in plain_punctuation(line).split_whitespace() {
            self.has_phase |= word.starts_with("phase=");
            if let Some((name, _)) = word.rsplit_once(':').filter(|_| !word.contains('=')) {
                self.add_name(name);
            }
        }
    }
}

impl Schema {
    /// The weights that `files` declare. If they declare none, every name in them starts at 0.
    pub(crate) fn read(files: &[&Path]) -> Result<Self> {
        let mut schema = Self::default();
        for path in files.iter().filter(|path| !parquet::is_parquet(path)) {
            let mut lines = input::lines(path)?;
            while let Some(line) = lines.next_line()?
                && (is_declaration(line.text) || input::says_nothing(line.text))
            {
                schema
                    .read_declaration(&plain_punctuation(line.text))
                    .map_err(|fault| line.blame(fault))?;
            }
        }
        if schema.weights.is_empty() {
            schema.discover(files)?;
        }
        Ok(schema)
    }

    fn discover(&mut self, files: &[&Path]) -> Result<()> {
        let mut found = Found::default();
        for path in files {
            if parquet::is_parquet(path) {
                table::rows(path)?.try_for_each(|row| row.map(|row| row.add_names(&mut found)))?;
            } else {
                let mut lines = input::lines(path)?;
                while let Some(line) = lines.next_line()? {
                    found.add_line(if input::says_nothing(line.text) { "" } else { line.text });
                }
            }
        }
        let Found { names, has_phase } = found;
        let mut names: Vec<_> = names
            .into_iter()
            .filter(|it| !it.0.is_empty())
            .map(|(name, key)| (key, name))
            .collect();
        names.sort();
        if names.is_empty() {
            let files: Vec<String> = files.iter().map(|it| it.display().to_string()).collect();
            return Err(Diagnostic::new(
                format!("no feature was found in {}", files.join(", ")),
                ROW,
            ));
        }
        names.iter().try_for_each(|(_, name)| {
            self.declare(name, &[0.0; 2][..=usize::from(has_phase)], true)
        })
    }

    fn read_declaration(&mut self, line: &str) -> Result<()> {
        let cure =
            "write `weight NAME VALUE` or `weight NAME OPENING ENDING`, and then `fixed` if it is";
        match line.split_whitespace().take_while(|word| !word.starts_with('#')).collect::<Vec<_>>()
            [..]
        {
            ["format", version] if version.parse().is_ok_and(|it: u32| it <= FORMAT) => Ok(()),
            ["format", ..] => Err(Diagnostic::new(
                format!("this version reads formats up to {FORMAT}"),
                "use a newer Counterweight",
            )),
            ["weight", name, ref rest @ ..] => {
                let values = rest.strip_suffix(&["fixed"]).unwrap_or(rest);
                let starts: Option<Vec<f64>> = values
                    .iter()
                    .map(|it| with_either_mark(it).filter(|it: &f64| it.abs() <= LARGEST))
                    .collect();
                let starts = starts.filter(|starts| (1..=2).contains(&starts.len()));
                self.declare(
                    name,
                    &starts.ok_or_else(|| {
                        Diagnostic::new(
                            "this weight needs one or two numbers within a million",
                            cure,
                        )
                    })?,
                    values == rest,
                )
            }
            ["weight"] => Err(Diagnostic::new("this weight has no name", cure)),
            _ => Ok(()),
        }
    }

    fn declare(&mut self, name: &str, starts: &[f64], is_free: bool) -> Result<()> {
        let (term, cell) = term_and_cell(name);
        let weight = |(&start, phase): (&f64, &str)| {
            let parts = [Some(term), (starts.len() == 2).then_some(phase), cell];
            Weight {
                name: parts.into_iter().flatten().collect::<Vec<_>>().join("."),
                term: term.to_owned(),
                start,
                is_free,
            }
        };
        let weights: Vec<Weight> = starts.iter().zip(["opening", "ending"]).map(weight).collect();
        if let Some(&column) = self.by_name.get(name) {
            // Each of several files may carry the same declarations.
            let [first, last] = self.columns[usize::from(column)];
            let again = || {
                Diagnostic::new(format!("`{name}` is declared twice, and differently"), "keep one")
            };
            return (self.weights[first..=last] == weights).then_some(()).ok_or_else(again);
        }
        if self.columns.len() == MOST_FEATURES {
            return Err(Diagnostic::new(
                format!("there are over {MOST_FEATURES} features"),
                "fold the fixed ones into `offset`",
            ));
        }
        self.by_name.insert(name.to_owned(), self.columns.len() as u16);
        self.columns.push([self.weights.len(), self.weights.len() + weights.len() - 1]);
        self.weights.extend(weights);
        Ok(())
    }

    pub(crate) fn parse(&self, line: &str) -> Result<Row> {
        let line = plain_punctuation(line);
        let mut words = line.split_ascii_whitespace().take_while(|word| !word.starts_with('#'));
        let mut row = Row {
            result: labelled::result(words.next().unwrap_or_default(), Scale::Points)?,
            phase: f64::NAN,
            ..Row::default()
        };
        for word in words {
            let malformed = || Diagnostic::new(format!("`{word}` cannot be read"), ROW);
            let number = |text: &str| {
                with_either_mark(text).filter(|it| it.abs() <= LARGEST).ok_or_else(malformed)
            };
            match word.split_once('=') {
                Some(("phase", share)) => row.phase = number(share)?,
                Some(("offset", points)) => row.offset = number(points)?,
                Some(("score", score)) => {
                    row.score = Some(labelled::score(Conventions::default(), score)?)
                }
                Some(("game", id)) => row.game = Some(labelled::identity(id)),
                Some(_) => return Err(malformed()),
                None => {
                    let (name, count) = word.rsplit_once(':').ok_or_else(malformed)?;
                    let column = self.by_name.get(name).ok_or_else(|| {
                        Diagnostic::new(
                            format!("`{name}` is not declared"),
                            "add a `weight` line for it",
                        )
                    })?;
                    let whole = || {
                        Diagnostic::new(
                            format!("`{word}` has no whole count within 32767"),
                            "scale the feature up, and its weight down",
                        )
                    };
                    row.features.push(Feature {
                        column: *column,
                        count: count.trim_end_matches(".0").parse().map_err(|_| whole())?,
                    });
                }
            }
        }
        self.normalise(&mut row).map(|()| row)
    }

    /// Sorts and adds up the features, and checks that the phase is there if it matters.
    fn normalise(&self, row: &mut Row) -> Result<()> {
        row.features.sort_unstable_by_key(|feature| feature.column);
        row.features.dedup_by(|next, kept| {
            (next.column == kept.column)
                .then(|| kept.count = kept.count.saturating_add(next.count))
                .is_some()
        });
        row.features.retain(|feature| feature.count != 0);
        let is_tapered = |feature: &Feature| matches!(self.columns[usize::from(feature.column)], [a, b] if a != b);
        if row.phase.is_nan() && !row.features.iter().any(is_tapered) {
            row.phase = 0.0;
        }
        let cure = "give phase=X, from 0 in the opening to 1 in the ending";
        (0.0..=1.0)
            .contains(&row.phase)
            .then_some(())
            .ok_or_else(|| Diagnostic::new("the phase is missing or out of range", cure))
    }
}

/// `knight.square.d4` and `mobility[3]` are cells of tables; `material.pawn` is not.
fn term_and_cell(name: &str) -> (&str, Option<&str>) {
    let split =
        name.strip_suffix(']').and_then(|name| name.rsplit_once('[')).or(name.rsplit_once('.'));
    split
        .filter(|it| Cell::labelled(it.1).is_some())
        .map_or((name, None), |(term, cell)| (term, Some(cell)))
}

fn sort_key(name: &str) -> (String, Option<usize>) {
    let (term, cell) = term_and_cell(name);
    (term.to_owned(), cell.and_then(Cell::labelled).map(Cell::index))
}
