//! The best values within some ranges, and how they are shown.

use std::path::Path;

use counterweight::input::Result;
use serde::{Deserialize, Serialize};

use crate::base::words::{self, count};
use crate::math::stats::{Best, Estimate};
use crate::view::chart::{Figure, Line, Mark, Plot, Row, Series};
use crate::view::comparison::Measure;
use crate::view::{Gallery, Panel, Section, Table};
use crate::work::tally::GamesSummary;
use crate::work::{self, Claim, Quantity, Summary};

const MOST_NAMES: usize = 4;

/// A step in each of some parameters, by name.
pub(super) type Direction = serde_json::Map<String, serde_json::Value>;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Findings {
    pub(super) player: String,
    pub(super) scale: bool,
    /// Without those of the last match.
    pub(super) games: u64,
    /// Those within the last stage's ranges.
    pub(super) games_fitted: u64,
    pub(super) limits: Option<String>,
    pub(super) optimum: Vec<Optimum>,
    pub(super) flat_directions: Vec<Direction>,
    pub(super) notes: Vec<String>,
    /// The best values against the player as it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) verify: Option<Summary<GamesSummary>>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct Optimum {
    name: String,
    before: Option<f64>,
    value: f64,
    low: f64,
    high: f64,
    /// The interval when the others are held at their values.
    held_low: f64,
    held_high: f64,
    min: f64,
    max: f64,
    /// If it makes no significant difference, the player keeps what it had.
    flat: bool,
    p_value: f64,
    curve: Vec<Point>,
}

/// The Elo of one value against the best.
#[derive(Clone, Debug, Deserialize, Serialize)]
struct Point {
    value: f64,
    elo: Option<f64>,
    elo_low: Option<f64>,
    elo_high: Option<f64>,
}

impl Optimum {
    pub(super) fn new(name: &str, before: Option<f64>, [min, max]: [f64; 2], best: Best) -> Self {
        let Best { value, interval: [low, high], held: [held_low, held_high], p_value, .. } = best;
        let point = |(value, Estimate { elo, elo_low, elo_high, .. })| Point {
            value,
            elo,
            elo_low,
            elo_high,
        };
        let (name, flat, curve) =
            (name.into(), best.is_flat, best.curve.into_iter().map(point).collect());
        Self { name, before, value, low, high, held_low, held_high, min, max, flat, p_value, curve }
    }

    fn place(&self) -> String {
        let Self { name, value, low, high, min, max, .. } = self;
        match (low > min, high < max) {
            _ if low == high => format!("{name} is best at {value}"),
            (true, true) => {
                format!("{name} is best at about {value} (95% interval {low} to {high})")
            }
            (true, false) => format!("{name} is best somewhere above {low}"),
            (false, true) => format!("{name} is best somewhere below {high}"),
            (false, false) => format!("{name} matters, but has no one best value"),
        }
    }

    fn chart(&self, caption: &str) -> Figure {
        let mark = |it: &Point| {
            Some((it.value, Mark { value: it.elo?, low: it.elo_low?, high: it.elo_high? }))
        };
        let plot =
            Plot::of(&self.name, "Elo", Series::of(Line::Band, self.curve.iter().filter_map(mark)));
        let shade = Some([self.held_low, self.held_high]).filter(|_| !self.flat);
        Figure::new(&self.name, caption, Plot { guides: vec![0.0], shade, ..plot })
    }
}

impl work::Findings for Findings {
    fn sentence(&self) -> String {
        let (flat, curved): (Vec<&Optimum>, Vec<_>) = self.optimum.iter().partition(|it| it.flat);
        let mut clauses: Vec<String> = curved.iter().map(|it| it.place()).collect();
        if !flat.is_empty() {
            let names =
                words::list(&flat.iter().map(|it| &it.name).collect::<Vec<_>>(), MOST_NAMES);
            clauses
                .push(format!("the games are flat in {names}: no value is significantly better"));
        }
        let verified = self.verify.as_ref().and_then(|it| it.findings.duel.as_ref());
        if verified.is_some_and(|it| it.rating.estimate.sign() == Some(false)) {
            clauses.push("but the start is better than anything that was found".into());
        }
        let scaled = if self.scale { ", as scales of its weights" } else { "" };
        let ridges =
            self.flat_directions.iter().map(|it| format!(" It is flat along {}.", steps(it)));
        format!("In {}{scaled}, {}.{}", self.player, clauses.join("; "), ridges.collect::<String>())
    }

    fn claims(&self) -> Vec<Claim> {
        self.optimum.iter().map(|it| Claim { p_value: it.p_value, text: it.place() }).collect()
    }

    fn sections(&self, _: Option<&Path>) -> Result<Vec<Section>> {
        let mut section = Section::new(format!("The best values of {}", self.player));
        section.table(self.table());
        let limits = self.limits.as_ref().map(|it| format!(" at {it}")).unwrap_or_default();
        let near = (self.games_fitted < self.games).then(|| {
            format!(", of which the {} nearest the best decide", count(self.games_fitted))
        });
        section.fact("Games", format!("{}{limits}{}", count(self.games), near.unwrap_or_default()));
        let caption = "The fitted Elo of each value against the chosen one, with any others held at \
            theirs. The shade is the interval of the best value.";
        match &self.optimum[..] {
            [only] => section.figure(only.chart(caption)),
            all => section.gallery(Gallery {
                title: "Elo by value".into(),
                caption: caption.into(),
                panels: all.iter().map(|it| Panel::Chart(it.chart(caption))).collect(),
            }),
        }
        if !self.flat_directions.is_empty() {
            section.note(
                "A flat direction is a change of several values together that makes no significant \
                 difference. Along it, the chosen values are those nearest the start.",
            );
        }
        if self.optimum.iter().any(|it| !it.flat && (it.low == it.min || it.high == it.max)) {
            section.note("An interval that reaches an end of its range may go on beyond it.");
        }
        section.notes(&self.notes);
        Ok(vec![section])
    }

    fn verification(&self) -> Option<&Summary<GamesSummary>> {
        self.verify.as_ref()
    }

    fn measures(&self) -> Vec<Measure> {
        let row = |&Optimum { ref name, before, value, low, high, .. }| Row {
            before,
            ..Row::new(name, Mark { value, low, high }, usize::from(self.scale) * 2)
        };
        vec![Measure::rows(
            "Best values",
            "Value",
            self.optimum.iter().filter(|it| !it.flat).map(row).collect(),
        )]
    }

    fn quantities(&self) -> Vec<Quantity> {
        let quantity = |&Optimum { ref name, value, low, high, flat, .. }| Quantity {
            value: Some(value).filter(|_| !flat),
            ..Quantity::new(name, "Best value", Mark { value, low, high })
        };
        self.optimum.iter().map(quantity).collect()
    }
}

impl Findings {
    fn table(&self) -> Table {
        let titles = ["Parameter", ">Before", ">Best", ">95% interval", ">With the others held"];
        let shown = if self.optimum.len() > 1 { 5 } else { 4 };
        let mut table = Table::new(&titles[..shown]);
        for it in &self.optimum {
            let before = it.before.map(|it| it.to_string()).unwrap_or_default();
            let found = match it.flat {
                true => ["unchanged".into(), "flat".into(), "flat".into()],
                false => [
                    it.value.to_string(),
                    format!("{} to {}", it.low, it.high),
                    format!("{} to {}", it.held_low, it.held_high),
                ],
            };
            table.add([it.name.clone(), before].into_iter().chain(found).take(shown));
        }
        table
    }
}

fn steps(direction: &Direction) -> String {
    let step = |(name, step): (&String, &serde_json::Value)| {
        format!("{name} {:+}", step.as_f64().unwrap_or_default())
    };
    direction.iter().map(step).collect::<Vec<_>>().join(", ")
}
