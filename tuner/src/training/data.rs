//! How a fit's source is written: `games.pgn`, or `old.epd,weight=0.5,results=mover`.

use std::{fmt, str::FromStr};

use counterweight::input::{Diagnostic, Result};

use crate::base::choice::{choice, suffix};
use crate::games::scores::Conventions;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct DataSpec {
    /// Or the name of an earlier step.
    pub(crate) path: String,
    /// How much each of its positions counts.
    pub(crate) weight: f64,
    pub(crate) named: Conventions,
}

impl From<String> for DataSpec {
    fn from(path: String) -> Self {
        Self { path, weight: 1.0, named: Conventions::default() }
    }
}

impl FromStr for DataSpec {
    type Err = Diagnostic;

    fn from_str(mut text: &str) -> Result<Self> {
        let (mut weight, mut named) = (1.0, Conventions::default());
        while let Some((rest, (key, value))) =
            text.rsplit_once(',').and_then(|(rest, last)| Some((rest, last.split_once('=')?)))
        {
            match key.trim() {
                "weight" => weight = value.trim().parse().unwrap_or(f64::NAN),
                "results" => named.results = Some(choice("side", value)?),
                "scores" => named.scores = Some(choice("side", value)?),
                "unit" => named.unit = Some(choice("unit", value)?),
                "timing" => named.timing = Some(choice("timing", value)?),
                _ => break,
            }
            text = rest;
        }
        if !(1e-6..=1e6).contains(&weight) {
            return Err(Diagnostic::new(
                format!("the weight of {text} is out of range"),
                "use 0.000001 to 1000000",
            ));
        }
        Ok(Self { path: text.to_owned(), weight, named })
    }
}

impl fmt::Display for DataSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let weight = (self.weight != 1.0).then(|| format!(",weight={}", self.weight));
        let Conventions { results, scores, unit, timing } = self.named;
        let suffixes = [
            weight,
            suffix("results", results),
            suffix("scores", scores),
            suffix("unit", unit),
            suffix("timing", timing),
        ];
        write!(f, "{}{}", self.path, suffixes.into_iter().flatten().collect::<String>())
    }
}

crate::base::serde_as_text!(DataSpec);
