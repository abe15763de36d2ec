//! What a user can say about a file's results and scores, to overrule its format.

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Whose point of view a result or a score takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum View {
    White,
    /// The side to move
    Mover,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Unit {
    Centipawns,
    Pawns,
}

/// Which position the score of a move belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Timing {
    /// The one in which the move was chosen
    Before,
    /// The one that the move led to
    After,
}

// The flags and TOML keys of every command that reads scores.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, JsonSchema, clap::Args)]
#[serde(default)]
pub(crate) struct ScoreOptions {
    /// Whose point of view the scores take [default: as their format has it]
    #[arg(long, value_name = "SIDE", value_enum)]
    scores_for: Option<View>,

    /// The unit of the scores [default: as their format has it]
    #[arg(long, value_name = "UNIT", value_enum)]
    scores_in: Option<Unit>,

    /// Whether a game's scores are of the position before each move or after it [default: as their
    /// format has it]
    #[arg(long, value_name = "WHEN", value_enum)]
    scores_at: Option<Timing>,
}

impl ScoreOptions {
    pub(crate) fn named(self) -> Conventions {
        let Self { scores_for: scores, scores_in: unit, scores_at: timing } = self;
        Conventions { results: None, scores, unit, timing }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Conventions {
    pub(crate) results: Option<View>,
    pub(crate) scores: Option<View>,
    pub(crate) unit: Option<Unit>,
    pub(crate) timing: Option<Timing>,
}

impl Conventions {
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            results: self.results.or(other.results),
            scores: self.scores.or(other.scores),
            unit: self.unit.or(other.unit),
            timing: self.timing.or(other.timing),
        }
    }

    /// A log's `scores` are centipawns before each move, unless these say otherwise.
    pub(crate) fn apply_to_log(self, scores: &mut [Option<i16>]) {
        if self.unit == Some(Unit::Pawns) {
            for score in scores.iter_mut().flatten() {
                *score = super::from_centipawns(100.0 * f64::from(*score)).raw();
            }
        }
        if self.timing == Some(Timing::After) && !scores.is_empty() {
            scores.rotate_right(1);
            scores[0] = None;
        }
    }

    /// A `number` of a format that has this `usual` unit.
    pub(crate) fn centipawns(self, number: f64, usual: Unit) -> f64 {
        if self.unit.unwrap_or(usual) == Unit::Pawns { 100.0 * number } else { number }
    }
}
