//! What a run found, as `summary.json` and `--json` give it. It holds no timing and no path, so the
//! same experiment gives the same summary.

mod games;
mod learning;
mod scoreboard;
mod standings;
mod studies;

use counterweight::bench::SIGNATURE;
pub(crate) use games::{Duel, GamesSummary, Rating, Test};
pub(crate) use learning::{Improvement, Round, Tuned, TunedParameter};
pub(crate) use scoreboard::Scoreboard;
use serde::{Deserialize, Serialize};
pub(crate) use standings::{Standings, find_anchors};
pub(crate) use studies::{Ablated, Ablation, Played, Sweep, SweepPoint};

use crate::fit::Fit;
use crate::training::Audit;

/// The version of the format that this release writes.
const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Summary {
    format: u32,
    /// The bench signature of the engine.
    signature: u64,
    pub(crate) name: String,
    pub(crate) kind: &'static str,
    #[serde(flatten)]
    pub(crate) findings: Findings,
}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub(crate) enum Findings {
    Games(Box<GamesSummary>),
    Fit(Box<FitSummary>),
    Improvement(Box<Improvement>),
    Tuned(Box<Tuned>),
    Ablation(Box<Ablation>),
    Sweep(Box<Sweep>),
    Steps { steps: Vec<Summary> },
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct FitSummary {
    pub(crate) set: String,
    pub(crate) points_per_pawn: f64,
    #[serde(flatten)]
    pub(crate) audit: Audit,
    #[serde(flatten)]
    pub(crate) fit: Fit,
    pub(crate) notes: Vec<String>,
    /// The match against the start, if one was asked for.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub(crate) verify: Option<Summary>,
}

impl Summary {
    pub(crate) fn new(name: &str, kind: &'static str, findings: Findings) -> Self {
        Self { format: FORMAT, signature: SIGNATURE, name: name.to_owned(), kind, findings }
    }

    pub(crate) fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a summary has a JSON form") + "\n"
    }
}

impl FitSummary {
    pub(crate) fn new(set: Option<&str>, points_per_pawn: f64, audit: Audit, fit: Fit) -> Self {
        let is_no_better =
            fit.holdout_after.zip(fit.holdout_before).is_some_and(|(now, was)| now >= was);
        let notes = [
            (!fit.converged, "The fit has not converged. Raise --max-passes, or the prior."),
            (
                fit.scale < fit.scale_before / 10.0,
                "The evaluation hardly predicts these results. Check that they are White's.",
            ),
            (
                set.is_some() && audit.duplicates * 3 > audit.positions,
                "Many positions are duplicates. If the same games came twice, the errors are too small.",
            ),
            (is_no_better, "The fit does no better on the held-out games. It needs more games."),
            (
                audit.games == 0,
                "The data has no game ids, so positions are taken as independent. If several come \
                 from one game, the errors are too small and the held-out loss is too low.",
            ),
        ];
        let notes = notes.into_iter().filter(|it| it.0).map(|it| it.1.to_owned()).collect();
        Self {
            set: set.unwrap_or("features").to_owned(),
            points_per_pawn,
            audit,
            fit,
            notes,
            verify: None,
        }
    }
}
