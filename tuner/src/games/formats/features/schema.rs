//! The weights and curves that files of features declare.

use std::collections::HashMap;
use std::path::Path;

use counterweight::chess::Color;
use counterweight::input::{Diagnostic, Result, plain_punctuation};

use super::{ROW, formula, number, table};
use crate::base::cell::Cell;
use crate::base::{input, observer};
use crate::games::parquet;
use crate::math::fit::{Curve, Curves, Input, Part, Weight};

const FORMAT: u32 = 1;
const MOST_FEATURES: usize = 30_000;
const WEIGHT: &str = "write `weight NAME VALUE` or `weight NAME OPENING ENDING`, then `fixed` if it is, \
    and `in CURVE` or `times CURVE` if it belongs to one";
/// What follows the name of a curve's weight in a row.
const SIDES: [(Color, &str); 2] = [(Color::White, "@white"), (Color::Black, "@black")];

/// The features of some files, and their weights. A weight of a curve has a column for each side.
#[derive(Default)]
pub(crate) struct Schema {
    pub(crate) weights: Vec<Weight>,
    pub(crate) columns: Vec<[usize; 2]>,
    pub(crate) curves: Curves,
    /// Each column's opening and ending weight, as declared.
    pub(super) starts: Vec<[f64; 2]>,
    by_name: HashMap<String, u16>,
    curve_names: Vec<String>,
}

/// Whether `line` belongs before the rows.
pub(crate) fn is_declaration(line: &str) -> bool {
    line.trim_start().starts_with(char::is_alphabetic)
        && matches!(line.split_whitespace().next(), Some("weight" | "curve" | "format"))
}

/// What the rows show of features that nothing declares.
#[derive(Default)]
pub(super) struct Found {
    /// Each with its [`sort_key`].
    names: HashMap<String, (String, Option<usize>)>,
    pub(super) has_phase: bool,
}

impl Found {
    pub(super) fn add_name(&mut self, name: &str) {
        if !self.names.contains_key(name) && self.names.len() <= MOST_FEATURES {
            self.names.insert(name.to_owned(), sort_key(name));
        }
    }

    pub(super) fn add_line(&mut self, line: &str) {
        for word in plain_punctuation(line).split_whitespace().take_while(|it| !it.starts_with('#'))
        {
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
        schema.check_curves().map_err(|fault| fault.within(listed(files)))?;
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
                    if line.text.trim_start().starts_with("weight ") {
                        let cause = "this weight comes after the first row, and is not read";
                        observer::warn(
                            &line.blame(Diagnostic::new(cause, "move it above the rows")),
                        );
                    }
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
            return Err(Diagnostic::new(format!("no feature was found in {}", listed(files)), ROW));
        }
        names.iter().try_for_each(|(_, name)| {
            self.declare(name, &[0.0; 2][..=usize::from(has_phase)], true, None)
        })
    }

    fn read_declaration(&mut self, line: &str) -> Result<()> {
        match line.split_whitespace().take_while(|word| !word.starts_with('#')).collect::<Vec<_>>()
            [..]
        {
            ["format", version] if version.parse().is_ok_and(|it: u32| it <= FORMAT) => Ok(()),
            ["format", ..] => Err(Diagnostic::new(
                format!("this version reads formats up to {FORMAT}"),
                "use a newer Counterweight",
            )),
            ["weight", name, ref rest @ ..] => self.read_weight(name, rest),
            ["weight"] => Err(Diagnostic::new("this weight has no name", WEIGHT)),
            ["curve", name, ref rest @ ..] => self.read_curve(name, &rest.join(" ")),
            ["curve"] => Err(Diagnostic::new("this curve has no name", formula::CURE)),
            _ => Ok(()),
        }
    }

    fn read_weight(&mut self, name: &str, words: &[&str]) -> Result<()> {
        let (mut values, mut is_free, mut sum) = (words, true, None);
        loop {
            match *values {
                [ref rest @ .., word @ ("in" | "times"), curve] if sum.is_none() => {
                    let part = if word == "in" { Part::Argument } else { Part::Multiplier };
                    (values, sum) = (rest, Some((self.curve(curve)?, part)));
                }
                [ref rest @ .., "fixed"] if is_free => (values, is_free) = (rest, false),
                _ => break,
            }
        }
        let starts: Option<Vec<f64>> = values.iter().map(|it| number(it)).collect();
        let starts = starts.filter(|starts| (1..=2).contains(&starts.len())).ok_or_else(|| {
            Diagnostic::new("this weight needs one or two numbers within a million", WEIGHT)
        })?;
        self.declare(name, &starts, is_free, sum)
    }

    fn read_curve(&mut self, name: &str, text: &str) -> Result<()> {
        let formulas = formula::opening_and_ending(text)?;
        match self.curve(name) {
            Ok(earlier) if self.curves.list[earlier].formulas == formulas => {}
            Ok(_) => return Err(declared_twice(name)),
            Err(_) => {
                self.curve_names.push(name.to_owned());
                self.curves.list.push(Curve { formulas, has_multipliers: false });
            }
        }
        Ok(())
    }

    fn curve(&self, name: &str) -> Result<usize> {
        self.curve_names.iter().position(|it| it == name).ok_or_else(|| {
            let cure = format!("put a line `curve {name} FORMULA` before its weights");
            Diagnostic::new(format!("the curve `{name}` is not declared"), cure)
        })
    }

    fn check_curves(&self) -> Result<()> {
        let arguments =
            || self.curves.inputs.iter().flatten().filter(|it| it.part == Part::Argument);
        let mut names = self.curve_names.iter().enumerate();
        names.find(|(at, _)| arguments().all(|it| it.curve != *at)).map_or(Ok(()), |(_, name)| {
            let cure = format!("end the line of each of its weights with `in {name}`");
            Err(Diagnostic::new(format!("no weight is in the curve `{name}`"), cure))
        })
    }

    /// `sum` is the curve that the weight belongs to, and its part there.
    pub(super) fn declare(
        &mut self,
        name: &str,
        starts: &[f64],
        is_free: bool,
        sum: Option<(usize, Part)>,
    ) -> Result<()> {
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
        let columns: Vec<(String, Option<Input>)> = match sum {
            None => vec![(name.to_owned(), None)],
            Some((curve, part)) => SIDES
                .map(|(side, suffix)| {
                    (format!("{name}{suffix}"), Some(Input { curve, side, part }))
                })
                .into(),
        };
        let spellings = [&columns[0].0, name, &format!("{name}{}", SIDES[0].1)];
        let spellings = &spellings[..if self.curve_names.is_empty() { 1 } else { 3 }];
        if let Some(&column) = spellings.iter().find_map(|&it| self.by_name.get(it)) {
            // Each of several files may carry the same declarations.
            let [first, last] = self.columns[usize::from(column)];
            let is_same =
                self.weights[first..=last] == weights && self.curves.input(column) == columns[0].1;
            return is_same.then_some(()).ok_or_else(|| declared_twice(name));
        }
        if self.columns.len() + columns.len() > MOST_FEATURES {
            return Err(Diagnostic::new(
                format!("there are over {MOST_FEATURES} features"),
                "fold the fixed ones into `offset`",
            ));
        }
        for (name, input) in columns {
            self.by_name.insert(name, self.columns.len() as u16);
            self.columns.push([self.weights.len(), self.weights.len() + weights.len() - 1]);
            self.starts.push([starts[0], starts[starts.len() - 1]]);
            self.curves.inputs.push(input);
        }
        if let Some((curve, Part::Multiplier)) = sum {
            self.curves.list[curve].has_multipliers = true;
        }
        self.weights.extend(weights);
        Ok(())
    }

    /// That of a feature with this `name` in a row.
    pub(super) fn column(&self, name: &str) -> Result<u16> {
        self.by_name.get(name).copied().ok_or_else(|| self.undeclared(name))
    }

    pub(super) fn name_of(&self, column: u16) -> &str {
        self.by_name.iter().find(|it| *it.1 == column).map_or("", |it| it.0)
    }

    fn undeclared(&self, name: &str) -> Diagnostic {
        let weight = name.rsplit_once('@').map_or(name, |it| it.0);
        let [white, black] = SIDES.map(|(_, suffix)| format!("{weight}{suffix}"));
        let (cause, cure) = if self.by_name.contains_key(&white) {
            let cure = format!("write `{white}:COUNT` and `{black}:COUNT`");
            (format!("`{weight}` belongs to a curve, which needs each side's own count"), cure)
        } else if self.by_name.contains_key(weight) {
            let cure = format!("write `{weight}:COUNT` with White's count minus Black's");
            (format!("`{name}` names a side, and `{weight}` belongs to no curve"), cure)
        } else {
            (format!("`{name}` is not declared"), "add a `weight` line for it".to_owned())
        };
        Diagnostic::new(cause, cure)
    }
}

fn listed(files: &[&Path]) -> String {
    files.iter().map(|it| it.display().to_string()).collect::<Vec<_>>().join(", ")
}

fn declared_twice(name: &str) -> Diagnostic {
    Diagnostic::new(format!("`{name}` is declared twice, and differently"), "keep one")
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
