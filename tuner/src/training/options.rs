//! The options of every step that fits weights. Each is a flag and a TOML key.

use clap::ValueEnum;
use clap::builder::PossibleValue;
use counterweight::Edition;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::DataSpec;
use super::selection::{Condition, Unit};
use crate::base::count;
use crate::games::scores::{Conventions, ScoreOptions, View};
use crate::math::fit::{Label, Loss};

pub(crate) const WEIGHTS_HEADING: &str = "Which weights, and how they may move";
const METHOD: &str = "Method";

#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema, clap::Args)]
#[serde(default)]
pub(crate) struct FitOptions {
    /// Runs, PGN, or labelled positions as text, CSV or Parquet; - for standard input. Each may be
    /// followed by ,weight=X or, for the next four flags, ,results= ,scores= ,unit= and ,timing=
    #[arg(long, value_name = "INPUT", num_args = 1.., value_parser = str::parse::<DataSpec>)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) data: Vec<DataSpec>,

    /// Whose point of view the results of labelled positions take [default: as their format has it]
    #[arg(long, value_name = "SIDE", value_enum)]
    pub(crate) results_for: Option<View>,

    #[command(flatten)]
    #[serde(flatten, skip_deserializing)]
    pub(crate) scores: ScoreOptions,

    /// Use only this share of the games, chosen by the seed
    #[arg(long, value_name = "SHARE")]
    pub(crate) share: Option<f64>,

    /// Use only the positions that meet this, such as 'WhiteElo >= 2600', 'Event ~ Linares' or
    /// 'ply > 20'. It can ask of any tag; of ply and move; of phase, from 0 to 24 in the ending; of
    /// material (both sides', in pawns), balance and imbalance; and of how many pieces, pawns, knights
    /// and so on there are. May be repeated
    #[arg(long = "where", value_name = "CONDITION")]
    #[serde(rename = "where", skip_serializing_if = "Vec::is_empty")]
    pub(crate) conditions: Vec<Condition>,

    /// Use one position, chosen by the seed, for each game or for each balance of material in it
    #[arg(long, value_name = "UNIT", value_enum)]
    pub(crate) one_per: Option<Unit>,

    /// Also use positions that are not quiet
    #[arg(long)]
    pub(crate) no_filter: bool,

    /// Fit only the weights that match, such as 'material.*'. These flags may all be repeated
    #[arg(long, value_name = "PATTERN", help_heading = WEIGHTS_HEADING)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) only: Vec<String>,

    /// Leave the weights that match as they are
    #[arg(long, value_name = "PATTERN", help_heading = WEIGHTS_HEADING)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) fix: Vec<String>,

    /// Keep weights in a range, such as 'pawn.doubled=-50..0' or '*.outpost.*=0..'
    #[arg(long, value_name = "PATTERN=LOW..HIGH", help_heading = WEIGHTS_HEADING)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) bound: Vec<String>,

    /// Give the weights that match one value, such as 'material.{knight,bishop}'
    #[arg(long, value_name = "PATTERN", help_heading = WEIGHTS_HEADING)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) tie: Vec<String>,

    /// Make files e to h of the tables that match mirror files d to a
    #[arg(long, value_name = "PATTERN", help_heading = WEIGHTS_HEADING)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) mirror: Vec<String>,

    /// Smooth a table: for every three cells a, b, c in a row, adds STRENGTH * (b - (a + c) / 2)^2,
    /// in pawns, to the loss summed over positions [default: 300]
    #[arg(long, value_name = "PATTERN[=STRENGTH]", help_heading = WEIGHTS_HEADING)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) smooth: Vec<String>,

    /// Let a table only rise, or only fall. A board does so along each file
    #[arg(long, value_name = "PATTERN[=up|down]", help_heading = WEIGHTS_HEADING)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) monotone: Vec<String>,

    /// Start the free weights from 0, not from the set's values
    #[arg(long, help_heading = WEIGHTS_HEADING)]
    pub(crate) from_nothing: bool,

    /// Also fit a constant for White's advantage, which the fitted set does not keep
    #[arg(long, help_heading = WEIGHTS_HEADING)]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) white_advantage: bool,

    /// What a position's score should predict [default: td-result if the games have scores, else result]
    #[arg(long, value_enum, help_heading = METHOD)]
    pub(crate) label: Option<Label>,

    /// The share of a position's own search score in its label [default: 0.5 for blend, else 0.1]
    #[arg(long, value_name = "SHARE", help_heading = METHOD)]
    pub(crate) mix: Option<f64>,

    /// What is minimised [default: squared]
    #[arg(long, value_enum, help_heading = METHOD)]
    pub(crate) loss: Option<Loss>,

    /// The share of games held out, to check the result [default: 0.1]
    #[arg(long, value_name = "SHARE", help_heading = METHOD)]
    pub(crate) holdout: Option<f64>,

    /// L2 regularisation toward the start: adds X * (change in pawns)^2 for each weight to the loss
    /// summed over positions. Material weights get X / 100, or X / 10000 if they start at 0. 0 for
    /// none [default: one for each term, chosen from the data]
    #[arg(long, value_name = "X", help_heading = METHOD)]
    pub(crate) prior: Option<f64>,

    /// Predict 1 / (1 + exp(-K * score)) with this K, and let the pawn's value move instead
    #[arg(long, value_name = "K", help_heading = METHOD)]
    pub(crate) scale: Option<f64>,

    /// Give up after this many passes over the data [default: 300]
    #[arg(long, value_name = "N", value_parser = count::parse::<usize>, help_heading = METHOD)]
    pub(crate) max_passes: Option<usize>,
}

impl ValueEnum for Label {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Result, Self::Blend, Self::Td, Self::TdResult]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Self::Result => ("result", "The game's result"),
            Self::Blend => ("blend", "A mix of the result and the search's score"),
            Self::Td => (
                "td",
                "Temporal difference: the scores that follow in the game, fading into its result",
            ),
            Self::TdResult => (
                "td-result",
                "Temporal difference, and then the results for each term on which they disagree with it",
            ),
        };
        Some(PossibleValue::new(name).help(help))
    }
}

impl ValueEnum for Loss {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Squared, Self::CrossEntropy]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Self::Squared => ("squared", "The squared error of the predicted result"),
            Self::CrossEntropy => ("cross-entropy", "Its cross-entropy"),
        };
        Some(PossibleValue::new(name).help(help))
    }
}

impl FitOptions {
    /// Fills in the defaults. Those of the label and the prior depend on the data, and stay unset.
    pub(crate) fn complete(&mut self, _: Edition) {
        // The other labels follow the scores from each position to the next.
        self.label = self.label.or(self.one_per.map(|_| Label::Result));
        self.loss.get_or_insert(Loss::Squared);
        self.holdout.get_or_insert(0.1);
        self.max_passes.get_or_insert(300);
    }

    pub(super) fn holdout(&self) -> f64 {
        self.holdout.unwrap_or_default()
    }

    pub(super) fn conventions_of(&self, source: &DataSpec) -> Conventions {
        source.named.or(Conventions { results: self.results_for, ..self.scores.named() })
    }
}
