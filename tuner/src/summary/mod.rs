//! What a run found, as `summary.json` and `--json` give it. It holds no timing and no path, so the
//! same experiment gives the same summary.

mod fit;
mod games;
mod learning;
mod scoreboard;
mod standings;
mod studies;

use counterweight::bench::SIGNATURE;
pub(crate) use fit::{FitSummary, PieceValue};
pub(crate) use games::{Duel, GamesSummary, Rating, Test};
pub(crate) use learning::{Improvement, Round, Tuned, TunedParameter};
pub(crate) use scoreboard::Scoreboard;
use serde::{Deserialize, Serialize};
pub(crate) use standings::{Standings, find_anchors};
pub(crate) use studies::{Ablated, Ablation, Played, Sweep, SweepPoint};

/// The version of the format that this release writes.
pub(crate) const FORMAT: u32 = 1;

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(try_from = "Envelope")]
pub(crate) struct Summary {
    format: u32,
    /// The bench signature of the engine.
    signature: u64,
    pub(crate) name: String,
    pub(crate) kind: String,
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

impl Summary {
    pub(crate) fn new(name: &str, kind: &str, findings: Findings) -> Self {
        Self {
            format: FORMAT,
            signature: SIGNATURE,
            name: name.to_owned(),
            kind: kind.to_owned(),
            findings,
        }
    }

    pub(crate) fn games(&self) -> Option<&GamesSummary> {
        if let Findings::Games(games) = &self.findings { Some(games) } else { None }
    }

    /// The match of what it made against what it started from.
    pub(crate) fn verify(&self) -> Option<&Self> {
        match &self.findings {
            Findings::Fit(it) => it.verify.as_ref(),
            Findings::Improvement(it) => it.verify.as_ref(),
            Findings::Tuned(it) => it.verify.as_ref(),
            _ => None,
        }
    }

    pub(crate) fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a summary has a JSON form") + "\n"
    }
}

/// What is read of a summary before its kind is known.
#[derive(Deserialize)]
struct Envelope {
    format: u32,
    signature: u64,
    name: String,
    kind: String,
    #[serde(flatten)]
    rest: serde_json::Value,
}

impl TryFrom<Envelope> for Summary {
    type Error = serde_json::Error;

    fn try_from(
        Envelope { format, signature, name, kind, mut rest }: Envelope,
    ) -> serde_json::Result<Self> {
        use serde_json::from_value;
        let findings = match kind.as_str() {
            "fit" => Findings::Fit(from_value(rest)?),
            "improve" => Findings::Improvement(from_value(rest)?),
            "spsa" => Findings::Tuned(from_value(rest)?),
            "ablate" => Findings::Ablation(from_value(rest)?),
            "sweep" => Findings::Sweep(from_value(rest)?),
            "experiment" if rest["steps"][0].is_null() => {
                return Err(serde::de::Error::custom("it has no steps"));
            }
            "experiment" => Findings::Steps { steps: from_value(rest["steps"].take())? },
            _ => Findings::Games(from_value(rest)?),
        };
        Ok(Self { format, signature, name, kind, findings })
    }
}
