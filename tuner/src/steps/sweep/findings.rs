//! What a sweep found, and how it is shown.

use std::path::Path;

use counterweight::input::Result;
use serde::{Deserialize, Serialize};

use crate::base::words::count;
use crate::math::stats::peak::{self, Peak};
use crate::math::stats::{Estimate, Z_95};
use crate::view::chart::{Figure, Line, Mark, Plot, Series};
use crate::view::comparison::{Measure, Shape};
use crate::view::{Section, Table, short_elo};
use crate::work;
use crate::work::tally::Played;

/// Stands for the standard error of a match so one-sided that its interval is open.
const OPEN_ERROR: f64 = 200.0;
const CHART: &str = "Elo by value";

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Findings {
    pub(super) player: String,
    pub(super) vary: String,
    pub(super) scale: bool,
    /// The value that the player has itself, if it has one.
    pub(super) own_value: Option<f64>,
    pub(super) limits: Option<String>,
    /// In order of value.
    pub(super) points: Vec<Point>,
    pub(super) best: Peak,
    pub(super) notes: Vec<String>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct Point {
    pub(super) value: f64,
    /// Against the player as it is.
    #[serde(flatten)]
    pub(super) played: Played,
}

impl Point {
    /// The player's own `value`, which needs no games.
    pub(super) fn level(value: f64) -> Self {
        let estimate = Estimate {
            elo: Some(0.0),
            elo_low: Some(0.0),
            elo_high: Some(0.0),
            ..Estimate::default()
        };
        Self { value, played: Played { estimate, ..Played::default() } }
    }

    pub(super) fn with_error(&self) -> peak::Point {
        let estimate = &self.played.estimate;
        let interval = estimate.elo_low.zip(estimate.elo_high);
        let error = interval.map_or(OPEN_ERROR, |(low, high)| (high - low) / (2.0 * Z_95));
        peak::Point { x: self.value, y: estimate.central().unwrap_or_default(), error }
    }
}

impl work::Findings for Findings {
    fn sentence(&self) -> String {
        let ends = self.points.first().zip(self.points.last());
        let span = ends.map_or(1.0, |(first, last)| last.value - first.value);
        let decimals = (2.0 - span.log10()).floor().clamp(0.0, 6.0) as usize;
        let [best, low, high] =
            [self.best.value, self.best.low, self.best.high].map(|it| format!("{it:.decimals$}"));
        let (player, vary, what) =
            (&self.player, &self.vary, if self.scale { "the scale of " } else { "" });
        format!("In {player}, {what}{vary} is best at {best} (95% interval {low} to {high}).")
    }

    fn sections(&self, _: Option<&Path>) -> Result<Vec<Section>> {
        let mut section = Section::new(format!("{} of {}", self.vary, self.player));
        let plot = Plot {
            guides: vec![0.0],
            shade: Some([self.best.low, self.best.high]),
            ..Plot::of(&self.varied(), "Elo", self.curve())
        };
        let limits = self.limits.as_ref().map(|it| format!(", at {it}")).unwrap_or_default();
        let caption = format!(
            "Against {} as it is{limits}. The shade is the interval of the best value.",
            self.player
        );
        section.figure(Figure::new(CHART, caption, plot));
        section.table(self.table());
        section.notes(&self.notes);
        Ok(vec![section])
    }

    fn measures(&self) -> Vec<Measure> {
        let shape = Shape::Curve(self.varied(), self.curve());
        vec![Measure { title: CHART, unit: "Elo against the player as it is", shape }]
    }
}

impl Findings {
    fn varied(&self) -> String {
        if self.scale { format!("Scale of {}", self.vary) } else { self.vary.clone() }
    }

    fn curve(&self) -> Series {
        let mark = |point: &Point| Some((point.value, Mark::of_elo(&point.played.estimate)?));
        Series::of(Line::Whiskers, self.points.iter().filter_map(mark))
    }

    fn table(&self) -> Table {
        let mut table =
            Table::new(&[if self.scale { ">Scale" } else { ">Value" }, ">Elo", ">Games"]);
        for point in &self.points {
            let [elo, games] = match point.played.games {
                0 => ["0".into(), "unchanged".into()],
                games => [short_elo(&point.played.estimate), count(games)],
            };
            table.add([point.value.to_string(), elo, games]);
        }
        table
    }
}
