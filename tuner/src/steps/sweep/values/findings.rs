//! What a sweep found, and how it is shown.

use std::path::Path;

use counterweight::input::Result;
use serde::{Deserialize, Serialize};

use crate::base::words::count;
use crate::math::stats::Estimate;
use crate::math::stats::peak::{self, Peak};
use crate::math::stats::significance::LEVEL;
use crate::view::chart::{Figure, Line, Mark, Plot, Series};
use crate::view::comparison::{Measure, Shape};
use crate::view::{Section, Table, short_elo};
use crate::work::tally::Played;
use crate::work::{self, Claim};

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

    pub(super) fn curve(points: &[Self]) -> Vec<peak::Point<'_>> {
        points.iter().map(|point| (point.value, &point.played.estimate)).collect()
    }
}

impl work::Findings for Findings {
    fn sentence(&self) -> String {
        let Claim { p_value, text } = self.claim();
        if p_value < LEVEL {
            return format!("In {}, {text}.", self.player);
        }
        let [first, last] = self.range();
        format!(
            "In {}, no value of {} from {first} to {last} is significantly better than another.",
            self.player,
            self.subject()
        )
    }

    fn claims(&self) -> Vec<Claim> {
        vec![self.claim()]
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
    fn claim(&self) -> Claim {
        let (Peak { value, low, high }, [first, last]) = (self.best, self.range());
        let decimals = (2.0 - (last - first).log10()).floor().clamp(0.0, 6.0) as usize;
        // Beyond an end of the range, nothing was measured.
        let place = match peak::ends(&Point::curve(&self.points), value).map(|end| end.is_some()) {
            [true, true] => {
                format!("is best at about {value:.decimals$} (95% interval {low} to {high})")
            }
            [true, false] => format!("is best somewhere above {low}"),
            [false, true] => format!("is best somewhere below {high}"),
            [false, false] => "matters, but has no one peak".to_owned(),
        };
        let p_value = peak::p_value_of_level(&Point::curve(&self.points));
        Claim { p_value, text: format!("{} {place}", self.subject()) }
    }

    fn range(&self) -> [f64; 2] {
        [self.points.first(), self.points.last()].map(|end| end.map_or(0.0, |it| it.value))
    }

    fn subject(&self) -> String {
        format!("{}{}", if self.scale { "the scale of " } else { "" }, self.vary)
    }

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
