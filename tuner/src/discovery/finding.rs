//! What a search found, as it is stored.

use counterweight::Set;
use counterweight::chess::Position;
use counterweight::eval::{Breakdown, Extractor};
use serde::{Deserialize, Serialize};

use super::Idea;
use crate::math::stepwise::Trial;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Outcome {
    /// In the order in which they were found.
    pub(crate) terms: Vec<Finding>,
    /// The names of the earlier searches' terms that have become idle.
    #[serde(rename = "dropped_terms")]
    pub(crate) dropped: Vec<String>,
    /// How many terms were looked at, and how many of them were put to the held-out games.
    pub(crate) candidates: u64,
    pub(crate) tested: u64,
    /// Whether the set had no room for a term that promised a gain.
    pub(crate) met_limit: bool,
    /// The mean squared error on the held-out games, with the set's own weights fitted afresh.
    pub(crate) loss_before: f64,
    pub(crate) loss_after: f64,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Finding {
    #[serde(flatten)]
    pub(crate) idea: Idea,
    /// How far it lowered the held-out loss when it was added.
    pub(crate) loss_gain: f64,
    pub(crate) stderr: f64,
    /// Of the score test on the held-out games, before allowing for the number of tests.
    pub(crate) p_value: f64,
    /// In centipawns: those of the opening, and then those of the ending.
    pub(crate) weights: Vec<f64>,
    pub(crate) example: Option<Example>,
}

/// A position in which a term matters.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Example {
    pub(crate) fen: String,
    /// Those that a custom term counts for White.
    pub(crate) squares: Vec<String>,
    /// What the term adds to White's score.
    pub(crate) centipawns: f64,
}

impl Finding {
    pub(super) fn new(idea: Idea, trial: &Trial, example: Option<Example>) -> Self {
        let [loss_gain, stderr] = [trial.gain.loss_change, trial.gain.stderr].map(rounded_loss);
        let p_value = format!("{:.1e}", trial.p_value).parse().unwrap_or(trial.p_value);
        Self { idea, loss_gain, stderr, p_value, weights: Vec::new(), example }
    }

    pub(crate) fn set_estimates(&mut self, centipawns: impl Iterator<Item = f64>) {
        self.weights = centipawns.map(|it| (it * 100.0).round() / 100.0 + 0.0).collect();
    }
}

impl Example {
    /// Takes its centipawns from the term of this `name` in `set`.
    pub(crate) fn weigh(&mut self, set: &Set, name: &str) {
        let terms = self
            .fen
            .parse()
            .map(|position| Breakdown::new(set, &position).terms)
            .unwrap_or_default();
        let own = terms.iter().find(|term| term.name == name);
        self.centipawns = own.map_or(self.centipawns, |term| term.net().round() + 0.0);
    }

    pub(super) fn new(idea: &Idea, position: &Position, centipawns: f64) -> Self {
        let mut set = Set::default();
        idea.add_to(&mut set).expect("an idea is valid");
        let mut extractor = Extractor::new(&set);
        extractor.extract(position);
        let squares =
            extractor.squares().flat_map(|[white, _]| white).map(|it| it.to_string()).collect();
        Self { fen: position.to_string(), squares, centipawns: centipawns.round() + 0.0 }
    }
}

/// Coarse enough that the last bits of the arithmetic do not show.
pub(super) fn rounded_loss(loss: f64) -> f64 {
    (loss * 1e8).round() / 1e8
}
