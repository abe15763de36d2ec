//! What an SPSA found, and how it is shown.

use std::path::Path;

use counterweight::input::Result;
use serde::{Deserialize, Serialize};

use crate::base::words::{count, plural};
use crate::math::stats::Estimate;
use crate::view::chart::{Figure, Line, Mark, Plot, Series};
use crate::view::{Gallery, Panel, Section, Table, short_elo};
use crate::work::tally::GamesSummary;
use crate::work::{self, Summary};

const MOST_SHOWN: usize = 60;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Findings {
    pub(super) player: String,
    pub(super) games: u64,
    pub(super) iterations: u32,
    pub(super) forfeits: u64,
    pub(super) digest: String,
    pub(super) parameters: Vec<Tuned>,
    /// The games played at each point of their paths.
    pub(super) path_games: Vec<u32>,
    pub(super) notes: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) continued_from: Vec<EarlierEnd>,
    /// The result against the start.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) verify: Option<Summary<GamesSummary>>,
}

/// Where the run stood before it was continued.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct EarlierEnd {
    pub(super) games: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) verify: Option<Summary<GamesSummary>>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct Tuned {
    pub(super) name: String,
    pub(super) before: f64,
    pub(super) value: f64,
    pub(super) min: f64,
    pub(super) max: f64,
    pub(super) c_end: f64,
    pub(super) r_end: f64,
    /// Over the whole run, how the player with the higher value did against the other.
    pub(super) higher_against_lower: Estimate,
    pub(super) path: Vec<f64>,
}

impl work::Findings for Findings {
    fn sentence(&self) -> String {
        let parameters = plural(self.parameters.len() as u64, "parameter");
        format!("SPSA tuned {parameters} of {} in {}.", self.player, plural(self.games, "game"))
    }

    fn sections(&self, _: Option<&Path>) -> Result<Vec<Section>> {
        let mut section = Section::new(format!("{}, tuned by games", self.player));
        section.fact("Iterations", count(self.iterations.into()));
        for EarlierEnd { games, verify } in &self.continued_from {
            let result = verify.as_ref().and_then(|it| it.findings.duel.as_ref()).map(|duel| {
                format!(", then at {} Elo against the start", short_elo(&duel.rating.estimate))
            });
            let games = plural((*games).into(), "game");
            section.fact("Continued", format!("after {games}{}", result.unwrap_or_default()));
        }
        let caption = "The dashed line is the start.";
        match &self.parameters[..] {
            [only] => section.figure(self.path(only, caption)),
            all => section.gallery(Gallery {
                title: "Paths".into(),
                caption: caption.into(),
                panels: all
                    .iter()
                    .take(MOST_SHOWN)
                    .map(|it| Panel::Chart(self.path(it, "")))
                    .collect(),
            }),
        }
        section.table(self.table());
        if self.parameters.len() > MOST_SHOWN {
            section.note(format!("The first {MOST_SHOWN} are shown; summary.json has all."));
        }
        section.notes(&self.notes);
        section.note(
            "SPSA gives no intervals for the values. The last column is the Elo of the higher value \
             against the lower, from 20 iterations on with an interval, which holds by itself and \
             not among many. path.csv has every path in full.",
        );
        Ok(vec![section])
    }

    fn verification(&self) -> Option<&Summary<GamesSummary>> {
        self.verify.as_ref()
    }
}

impl Findings {
    fn path(&self, parameter: &Tuned, caption: &str) -> Figure {
        let points = self.path_games.iter().zip(&parameter.path);
        let points = points.map(|(&games, &value)| (games.into(), Mark::exact(value)));
        let plot = Plot::of("Games", "", Series::of(Line::Band, points));
        Figure::new(&parameter.name, caption, Plot { guides: vec![parameter.before], ..plot })
    }

    fn table(&self) -> Table {
        let mut table = Table::new(&[
            "Parameter",
            ">Before",
            ">After",
            ">c_end",
            "Path",
            ">Higher against lower",
        ]);
        for parameter in self.parameters.iter().take(MOST_SHOWN) {
            let decimals = (1.0 - parameter.c_end.log10()).ceil().clamp(0.0, 9.0) as usize;
            let number =
                |value: f64| format!("{value:.*}", if value.fract() == 0.0 { 0 } else { decimals });
            table.add([
                parameter.name.clone(),
                number(parameter.before),
                number(parameter.value),
                if parameter.c_end == 0.0 { "held".into() } else { number(parameter.c_end) },
                sparkline(&parameter.path, parameter.c_end),
                short_elo(&parameter.higher_against_lower),
            ]);
        }
        table
    }
}

/// A path as a row of bars, whose full height is at least `least_span`.
fn sparkline(path: &[f64], least_span: f64) -> String {
    const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    const WIDTH: usize = 13;
    let (low, high) =
        path.iter().fold((f64::MAX, f64::MIN), |(low, high), &it| (low.min(it), high.max(it)));
    let bar = |at: usize| {
        let value = path[at * (path.len() - 1) / (WIDTH - 1)];
        BARS[(3.5
            + 7.0 * (value - (low + high) / 2.0)
                / (high - low).max(least_span).max(f64::MIN_POSITIVE))
        .round() as usize]
    };
    (0..WIDTH).filter(|_| !path.is_empty()).map(bar).collect()
}
