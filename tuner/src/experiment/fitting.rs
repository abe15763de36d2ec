//! The settings of a step that fits weights. Its keys in TOML are its flags on the command line.

use serde::{Deserialize, Serialize};

use super::DataSpec;
use crate::count;
use crate::fit::{Label, Loss};
use crate::formats::labelled::{View, Views};

const DEFAULT_HOLDOUT: f64 = 0.1;
const DEFAULT_MAX_PASSES: usize = 300;
const WEIGHTS: &str = "Which weights, and how they may move";
const METHOD: &str = "Method";

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, clap::Args)]
#[serde(deny_unknown_fields)]
pub(crate) struct Fitting {
    /// The set to start from: a built-in name or a .toml file
    pub(crate) set: Option<String>,

    /// Runs, PGN, or labelled positions as text, CSV or Parquet; - for standard input. Each may be
    /// followed by ,weight=X ,results=mover or ,scores=mover
    #[arg(long, value_name = "INPUT", num_args = 1.., value_parser = str::parse::<DataSpec>)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) data: Vec<DataSpec>,

    /// Fit another engine's weights, from the sparse features that it wrote to these files
    #[arg(long, value_name = "FILE", num_args = 1.., value_parser = str::parse::<DataSpec>, conflicts_with_all = ["set", "data", "verify", "results_for", "scores_for"])]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) features: Vec<DataSpec>,

    /// Whom the results of labelled positions are for [default: as their format has it]
    #[arg(long, value_name = "SIDE", value_enum)]
    pub(crate) results_for: Option<View>,

    /// Whom their scores are for [default: as their format has it]
    #[arg(long, value_name = "SIDE", value_enum)]
    pub(crate) scores_for: Option<View>,

    /// Use only this share of the games, chosen by the seed
    #[arg(long, value_name = "SHARE")]
    pub(crate) share: Option<f64>,

    /// Then play the fitted set against its start
    #[arg(long)]
    #[serde(default)]
    pub(crate) verify: bool,

    /// The games of that match [default: 1000]
    #[arg(long, value_name = "N", value_parser = count::parse::<u32>)]
    #[serde(default, deserialize_with = "count::in_toml")]
    pub(crate) verify_games: Option<u32>,

    /// Its nodes for each move [default: 1000]
    #[arg(long, value_name = "N", value_parser = count::parse::<u64>)]
    #[serde(default, deserialize_with = "count::in_toml")]
    pub(crate) verify_nodes: Option<u64>,

    /// Also use positions that are not quiet
    #[arg(long)]
    #[serde(default)]
    pub(crate) no_filter: bool,

    /// Fit only the weights that match, such as 'material.*'. These flags may all be repeated
    #[arg(long, value_name = "PATTERN", help_heading = WEIGHTS)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) only: Vec<String>,

    /// Leave the weights that match as they are
    #[arg(long, value_name = "PATTERN", help_heading = WEIGHTS)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) fix: Vec<String>,

    /// Keep weights in a range, such as 'pawn.doubled=-50..0' or '*.outpost.*=0..'
    #[arg(long, value_name = "PATTERN=LOW..HIGH", help_heading = WEIGHTS)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) bound: Vec<String>,

    /// Give the weights that match one value, such as 'material.{knight,bishop}'
    #[arg(long, value_name = "PATTERN", help_heading = WEIGHTS)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) tie: Vec<String>,

    /// Make files e to h of the tables that match mirror files d to a
    #[arg(long, value_name = "PATTERN", help_heading = WEIGHTS)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) mirror: Vec<String>,

    /// Pull each cell of a table toward its neighbours, in the prior's unit [default: 300]
    #[arg(long, value_name = "PATTERN[=STRENGTH]", help_heading = WEIGHTS)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) smooth: Vec<String>,

    /// Let a table only rise, or only fall. A board does so along each file
    #[arg(long, value_name = "PATTERN[=up|down]", help_heading = WEIGHTS)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) monotone: Vec<String>,

    /// Also measure how the held-out loss rises without the weights that match, once the rest are
    /// fitted again
    #[arg(long, value_name = "PATTERN", help_heading = WEIGHTS)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) omit: Vec<String>,

    /// Start the free weights from 0, not from the set's values
    #[arg(long, help_heading = WEIGHTS)]
    #[serde(default)]
    pub(crate) from_nothing: bool,

    /// What a position's score should predict [default: td if the games have scores, else result]
    #[arg(long, value_enum, help_heading = METHOD)]
    pub(crate) label: Option<Label>,

    /// The share of a position's own search score in its label [default: 0.1 for td, 0.5 for blend]
    #[arg(long, value_name = "SHARE", help_heading = METHOD)]
    pub(crate) mix: Option<f64>,

    /// What is minimised
    #[arg(long, value_enum, default_value_t, help_heading = METHOD)]
    #[serde(default)]
    pub(crate) loss: Loss,

    /// The share of games kept out of the fit, to choose the prior and to check the result
    #[arg(long, value_name = "SHARE", default_value_t = DEFAULT_HOLDOUT, help_heading = METHOD)]
    #[serde(default = "default_holdout")]
    pub(crate) holdout: f64,

    /// The pull toward the start: moving a weight by a pawn costs as much as X wholly wrong
    /// positions. 0 for none [default: chosen on the held-out games]
    #[arg(long, value_name = "X", help_heading = METHOD)]
    pub(crate) prior: Option<f64>,

    /// Predict 1 / (1 + exp(-K * score)) with this K, and let the pawn's value move instead
    #[arg(long, value_name = "K", help_heading = METHOD)]
    pub(crate) scale: Option<f64>,

    /// Give up after this many passes over the data
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_PASSES, value_parser = count::parse::<usize>, help_heading = METHOD)]
    #[serde(default = "default_max_passes")]
    pub(crate) max_passes: usize,
}

impl Fitting {
    /// These settings for a fit of `set` that is part of a larger step, which has its own matches.
    pub(crate) fn for_part(&self, set: &str) -> Self {
        Self {
            set: Some(set.into()),
            verify: false,
            verify_games: None,
            verify_nodes: None,
            ..self.clone()
        }
    }

    pub(crate) fn views_of(&self, source: &DataSpec) -> Views {
        Views {
            results: source.views.results.or(self.results_for),
            scores: source.views.scores.or(self.scores_for),
        }
    }
}

fn default_holdout() -> f64 {
    DEFAULT_HOLDOUT
}

fn default_max_passes() -> usize {
    DEFAULT_MAX_PASSES
}
