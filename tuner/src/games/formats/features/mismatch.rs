//! Finding the first row whose features do not add up to its `eval=`, and the likely reason.

use std::collections::BTreeMap;
use std::path::Path;

use counterweight::input::{Diagnostic, Line, Result};

use super::static_eval::StaticEval;
use super::{Row, Schema, is_declaration, table};
use crate::base::{input, words};
use crate::games::parquet;
use crate::math::fit::Taper;

/// The reason is sought in this many rows, from the first that is wrong.
const MOST_ROWS: usize = 5000;
/// A reason must explain this share of the wrong rows.
const MOST: f64 = 0.9;
/// A pattern in fewer rows than this may be chance.
const FEWEST_ROWS: usize = 5;

/// A row that has an `eval=`.
struct Checked {
    row: Row,
    eval: f64,
    ours: StaticEval,
}

struct Evidence<'a> {
    schema: &'a Schema,
    wrong: Vec<Checked>,
    right: Vec<Checked>,
}

/// A row's number, its text, and what it says unless it is a bad line.
type Numbered = (usize, String, Option<Row>);

impl Schema {
    /// The fault of the file at `path`, in which some row is known not to add up.
    pub(crate) fn explain_mismatch(&self, path: &Path) -> Result<Diagnostic> {
        let mut evidence = Evidence { schema: self, wrong: Vec::new(), right: Vec::new() };
        let mut first = None;
        for numbered in self.rows_in(path)? {
            let (number, text, row) = numbered?;
            let Some((eval, row)) = row.and_then(|row| Some((row.eval?, row))) else { continue };
            let checked = Checked { ours: self.static_eval(&row), row, eval };
            if !checked.ours.is_about(eval) {
                first.get_or_insert((number, text));
                evidence.wrong.push(checked);
            } else if first.is_some() {
                evidence.right.push(checked);
            }
            if evidence.wrong.len() + evidence.right.len() == MOST_ROWS {
                break;
            }
        }
        let file = &path.display().to_string();
        let Some((number, text)) = first else {
            return Ok(Diagnostic::new(format!("{file} changed as it was read"), "try again"));
        };
        Ok(Line { file, number, text: &text }.blame(evidence.fault()))
    }

    fn rows_in(&self, path: &Path) -> Result<Box<dyn Iterator<Item = Result<Numbered>> + '_>> {
        if parquet::is_parquet(path) {
            return Ok(Box::new((1..).zip(table::rows(path)?).map(|(number, row)| {
                row.map(|row| (number, row.to_string(), row.read(self).ok()))
            })));
        }
        let mut lines = input::lines(path)?;
        let read = |Line { number, text, .. }: Line<'_>| {
            let is_row = !is_declaration(text) && !input::says_nothing(text);
            (number, text.to_owned(), self.parse(text).ok().filter(|_| is_row))
        };
        Ok(Box::new(std::iter::from_fn(move || {
            lines.next_line().map(|line| line.map(read)).transpose()
        })))
    }
}

impl Checked {
    fn gap(&self) -> f64 {
        self.eval - self.ours.sum()
    }

    fn would_agree(&self, sum: f64) -> bool {
        (self.eval - sum).abs() <= self.ours.tolerance
    }
}

impl Evidence<'_> {
    fn fault(&self) -> Diagnostic {
        let (first, later) = (&self.wrong[0], self.wrong.len() - 1);
        let mut cause = format!(
            "with the starting weights, the features add up to {:.1}, and the row says eval={}",
            first.ours.sum() + 0.0,
            first.eval
        );
        if later > 0 {
            let [wrong, all] = [later, later + self.right.len()].map(|it| words::count(it as u64));
            cause += &format!("; {wrong} of the next {all} rows disagree too");
        }
        let reasons = [
            Self::no_weights,
            Self::point_of_view,
            Self::reversed_phase,
            Self::unit,
            Self::one_feature,
            Self::constant,
            Self::missing_scale,
        ];
        let cure = reasons.iter().find_map(|reason| reason(self)).unwrap_or_else(|| {
            "check that eval= is the static score for White, and that the `weight` lines have the \
             engine's values. Put any term without features into offset=, and leave out positions \
             that a special ending scores"
                .to_owned()
        });
        Diagnostic::new(cause, cure)
    }

    fn explains_most(&self, explains: impl Fn(&Checked) -> bool) -> bool {
        self.wrong.len() >= FEWEST_ROWS && share(&self.wrong, explains) >= MOST
    }

    fn median(&self, of: impl Fn(&Checked) -> f64) -> f64 {
        let mut numbers: Vec<f64> = self.wrong.iter().map(of).collect();
        numbers.sort_by(f64::total_cmp);
        numbers[numbers.len() / 2]
    }

    fn no_weights(&self) -> Option<String> {
        let cure = "every weight starts at 0: give the engine's own values in `weight` lines, and \
            add --from-nothing to fit from 0";
        self.schema.starts.iter().all(|it| *it == [0.0; 2]).then(|| cure.to_owned())
    }

    /// It is enough that many are nearly negated, since the tempo may be missing as well.
    fn point_of_view(&self) -> Option<String> {
        let is_negated = |it: &Checked| (it.eval + it.ours.sum()).abs() < it.gap().abs() / 4.0;
        let cure = "eval= seems to be from the side to move's point of view: give it, the counts \
            and offset= for White";
        (share(&self.wrong, is_negated) >= 0.25).then(|| cure.to_owned())
    }

    fn reversed_phase(&self) -> Option<String> {
        let reversed = |it: &Checked| Taper { ending_share: 1.0 - it.row.phase, ..it.ours.taper };
        self.explains_most(|it| it.would_agree(it.ours.sum_with(reversed(it)))).then(|| {
            "the phase seems to be reversed: it is 0 in the opening and 1 in the ending".into()
        })
    }

    fn constant(&self) -> Option<String> {
        let size = self.median(|it| it.gap().abs());
        let is_constant = |it: &Checked| (it.gap().abs() - size).abs() <= it.ours.tolerance;
        // Any small gaps are all about alike.
        let is_large = size > 2.0 * self.median(|it| it.ours.tolerance);
        (is_large && self.explains_most(is_constant)).then(|| {
            format!(
                "about {size:.0} points are missing each time, as a tempo bonus would be: add them \
                 to offset=, with their sign for White"
            )
        })
    }

    fn unit(&self) -> Option<String> {
        let ratio = self.median(|it| it.eval / it.ours.sum());
        let is_in_ratio = |it: &Checked| {
            (it.eval - ratio * it.ours.sum()).abs() <= it.ours.tolerance + 0.01 * it.eval.abs()
        };
        (self.explains_most(is_in_ratio) && share(&self.right, is_in_ratio) >= MOST).then(|| {
            format!("eval= is about {ratio:.2} times the sum each time: give it in the weights' own unit")
        })
    }

    /// The one that the wrong rows have and the right rows lack.
    fn one_feature(&self) -> Option<String> {
        let shares = |rows: &[Checked]| {
            let mut shares = BTreeMap::new();
            for (column, _) in rows.iter().flat_map(|it| it.row.counts()) {
                *shares.entry(column).or_insert(0.0) += 1.0 / rows.len() as f64;
            }
            shares
        };
        let (wrong, right) = (shares(&self.wrong), shares(&self.right));
        let contrasts = wrong.iter().map(|(at, it)| (*at, it - right.get(at).unwrap_or(&0.0)));
        let (column, contrast) = contrasts.max_by(|a, b| a.1.total_cmp(&b.1))?;
        let is_clear = self.wrong.len().min(self.right.len()) >= FEWEST_ROWS;
        (is_clear && wrong[&column] >= 0.99 && contrast >= 0.6).then(|| {
            let name = self.schema.name_of(column);
            format!("the rows that disagree have `{name}`: check its count and its `weight` line")
        })
    }

    fn missing_scale(&self) -> Option<String> {
        let is_shrunk = |it: &Checked| {
            let without_ending = it.ours.sum_with(Taper { ending_scale: 0.0, ..it.ours.taper });
            let scale = (it.eval - without_ending) / (it.ours.sum() - without_ending);
            it.row.scale.is_none() && (-0.05..1.0).contains(&scale)
        };
        self.explains_most(is_shrunk).then(|| {
            "the engine seems to scale its ending score: give that factor as scale=".into()
        })
    }
}

/// All of no rows pass any test.
fn share(rows: &[Checked], passes: impl Fn(&Checked) -> bool) -> f64 {
    let failures = rows.iter().filter(|it| !passes(it)).count();
    1.0 - failures as f64 / rows.len().max(1) as f64
}
