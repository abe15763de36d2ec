//! How a fit's source is written: `games.pgn`, or `old.epd,weight=0.5,results=mover`.

use std::{fmt, str::FromStr};

use clap::ValueEnum;
use counterweight::input::{Diagnostic, Result};

use crate::games::formats::labelled::{View, Views};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct DataSpec {
    /// Or the name of an earlier step.
    pub(crate) path: String,
    /// How much each of its positions counts.
    pub(crate) weight: f64,
    pub(crate) views: Views,
}

impl From<String> for DataSpec {
    fn from(path: String) -> Self {
        Self { path, weight: 1.0, views: Views::default() }
    }
}

impl FromStr for DataSpec {
    type Err = Diagnostic;

    fn from_str(mut text: &str) -> Result<Self> {
        let (mut weight, mut views) = (1.0, Views::default());
        let view = |text: &str| {
            View::from_str(text, true)
                .map_err(|_| Diagnostic::unknown("side", text, ["white", "mover"]))
        };
        while let Some((rest, (key, value))) =
            text.rsplit_once(',').and_then(|(rest, last)| Some((rest, last.split_once('=')?)))
        {
            match key.trim() {
                "weight" => weight = value.trim().parse().unwrap_or(f64::NAN),
                "results" => views.results = Some(view(value)?),
                "scores" => views.scores = Some(view(value)?),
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
        Ok(Self { path: text.to_owned(), weight, views })
    }
}

impl fmt::Display for DataSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let weight = (self.weight != 1.0).then(|| format!(",weight={}", self.weight));
        let view = |(key, view): (&str, Option<View>)| {
            Some(format!(",{key}={}", view?.to_possible_value()?.get_name()))
        };
        let views = [("results", self.views.results), ("scores", self.views.scores)].map(view);
        write!(
            f,
            "{}{}",
            self.path,
            weight.into_iter().chain(views.into_iter().flatten()).collect::<String>()
        )
    }
}

crate::base::serde_as_text!(DataSpec);
