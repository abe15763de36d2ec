//! One position of a features file.

use counterweight::Score;
use counterweight::eval::Feature;
use counterweight::input::{Diagnostic, Result, plain_punctuation};

use super::{ROW, Schema, number};
use crate::base::hash;
use crate::games::formats::labelled::{self, Scale};
use crate::games::scores::Conventions;
use crate::math::fit::{RealFeature, Taper};

/// A larger ending scale is surely the engine's own integer, such as 64 or 128.
const LARGEST_SCALE: f64 = 4.0;

#[derive(Default)]
pub(crate) struct Row {
    pub(crate) result: f32,
    /// From 0 in the opening to 1 in the ending.
    pub(crate) phase: f64,
    /// Multiplies the ending score.
    pub(crate) scale: Option<f64>,
    pub(crate) game: Option<u64>,
    pub(crate) score: Option<Score>,
    pub(crate) offset: f64,
    /// The engine's own static score.
    pub(crate) eval: Option<f64>,
    /// In order of column.
    pub(crate) features: Vec<Feature>,
    /// Those that the others cannot hold, in order of curve and then of column.
    pub(crate) real_features: Vec<RealFeature>,
}

impl Row {
    /// The same for rows that say the same of their positions.
    pub(crate) fn key(&self) -> u64 {
        let counts =
            self.features.iter().flat_map(|it| [it.column.to_le_bytes(), it.count.to_le_bytes()]);
        let mut counts: Vec<u8> = counts.flatten().collect();
        for RealFeature { column, count } in &self.real_features {
            counts.extend(column.to_le_bytes().into_iter().chain(count.to_le_bytes()));
        }
        counts.extend(self.scale.filter(|&it| it != 1.0).into_iter().flat_map(f64::to_le_bytes));
        hash::short(&[&self.phase.to_le_bytes(), &self.offset.to_le_bytes(), &counts])
    }

    pub(crate) fn taper(&self) -> Taper {
        Taper { ending_share: self.phase, ending_scale: self.scale.unwrap_or(1.0) }
    }

    /// Each column, with its count.
    pub(super) fn counts(&self) -> impl Iterator<Item = (u16, f64)> {
        let whole = self.features.iter().map(|it| (it.column, it.count.into()));
        whole.chain(self.real_features.iter().map(|it| (it.column, it.count.into())))
    }
}

impl Schema {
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
            let value = |text: &str| number(text).ok_or_else(malformed);
            match word.split_once('=') {
                Some(("phase", share)) => row.phase = value(share)?,
                Some(("scale", factor)) => row.scale = Some(value(factor)?),
                Some(("offset", points)) => row.offset = value(points)?,
                Some(("eval", points)) => row.eval = Some(value(points)?),
                Some(("score", score)) => {
                    row.score = Some(labelled::score(Conventions::default(), score)?)
                }
                Some(("game", id)) => row.game = Some(labelled::identity(id)),
                Some(_) => return Err(malformed()),
                None => {
                    let (name, count) = word.rsplit_once(':').ok_or_else(malformed)?;
                    let column = self.column(name)?;
                    let whole = count.trim_end_matches(".0").parse::<i16>().ok().map(f64::from);
                    let count = whole.or_else(|| number(count)).ok_or_else(|| {
                        Diagnostic::new(
                            format!("`{word}` has no count within a million"),
                            "write one number after the colon, such as 2 or -0.75",
                        )
                    })?;
                    self.add(&mut row, column, count);
                }
            }
        }
        self.normalise(&mut row).map(|()| row)
    }

    pub(super) fn add(&self, row: &mut Row, column: u16, count: f64) {
        let whole = count as i16;
        match () {
            () if count as f32 == 0.0 => {}
            () if f64::from(whole) == count && self.curves.input(column).is_none() => {
                row.features.push(Feature { column, count: whole })
            }
            () => row.real_features.push(RealFeature { column, count: count as f32 }),
        }
    }

    /// Sorts and adds up the features, and checks that the phase is there if it matters.
    pub(super) fn normalise(&self, row: &mut Row) -> Result<()> {
        row.features.sort_unstable_by_key(|feature| feature.column);
        let has_repeats = row.features.array_windows().any(|[a, b]| a.column == b.column);
        if has_repeats || !row.real_features.is_empty() {
            let mut counts: Vec<(u16, f64)> = row.counts().collect();
            counts.sort_by_key(|&(column, _)| (self.curves.curve_of(column), column));
            row.features.clear();
            row.real_features.clear();
            for repeats in counts.chunk_by(|a, b| a.0 == b.0) {
                self.add(row, repeats[0].0, repeats.iter().map(|it| it.1).sum());
            }
        }
        if row.scale.is_some_and(|scale| !(0.0..=LARGEST_SCALE).contains(&scale)) {
            return Err(Diagnostic::new(
                format!("the scale is not from 0 to {LARGEST_SCALE}"),
                "1 leaves the ending score as it is: divide by your normal scale, such as 128.0",
            ));
        }
        if row.phase.is_nan() && row.scale.is_some() {
            return Err(Diagnostic::new(
                "scale= multiplies the ending score, and this row has no phase",
                "give phase=X too; with phase=1, the whole score is scaled",
            ));
        }
        if row.phase.is_nan() && !row.counts().any(|(column, _)| self.is_tapered(column)) {
            row.phase = 0.0;
        }
        let cure = "give phase=X, from 0 in the opening to 1 in the ending";
        (0.0..=1.0)
            .contains(&row.phase)
            .then_some(())
            .ok_or_else(|| Diagnostic::new("the phase is missing or out of range", cure))
    }

    fn is_tapered(&self, column: u16) -> bool {
        let [opening, ending] = self.columns[usize::from(column)];
        let formulas = self.curves.curve_of(column).map(|at| &self.curves.list[at].formulas);
        opening != ending || formulas.is_some_and(|[opening, ending]| opening != ending)
    }
}
