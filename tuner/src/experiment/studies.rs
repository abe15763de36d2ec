//! The settings of steps that ask what a term, or a value, is worth. Their keys in TOML are their
//! flags on the command line.

use counterweight::Set;
use serde::{Deserialize, Serialize};

use super::{Fault, Fitting, Games};
use crate::count;

const CHOICE: &str = "What to do without";

/// A step that has settings of its own beside those of its games.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Study<T> {
    #[serde(flatten)]
    pub(crate) own: T,
    #[serde(flatten)]
    pub(crate) games: Games,
}

/// And beside those of its fits.
#[derive(Clone, Debug, PartialEq, Serialize, clap::Args)]
#[group(skip)]
pub(crate) struct FittingStudy<T: clap::Args> {
    #[command(flatten)]
    #[serde(flatten)]
    pub(crate) own: T,

    #[command(flatten, next_help_heading = "Games")]
    #[serde(flatten)]
    pub(crate) games: Games,

    #[command(flatten, next_help_heading = "Fits")]
    #[serde(flatten)]
    pub(crate) fitting: Fitting,
}

impl<T: clap::Args> FittingStudy<T> {
    /// Its `set`, which must be all that it names.
    pub(crate) fn one_set<'a>(&self, set: Option<&'a Set>) -> Result<&'a Set, Fault> {
        let cure = "name it as in `set = \"gnu1987\"`, and give no players or features";
        set.filter(|_| self.games.players.is_empty() && self.fitting.features.is_empty())
            .ok_or_else(|| Fault::new("set", "this step takes one set", cure))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Ablating {
    /// Each term that matches, one at a time, such as 'pawn.*'. May be repeated [default: all but
    /// material]
    #[arg(long, value_name = "PATTERN", help_heading = CHOICE)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) each: Vec<String>,

    /// All the terms that match, together, such as king or '*.mobility'. May be repeated
    #[arg(long, value_name = "PATTERN", help_heading = CHOICE)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) group: Vec<String>,

    /// Quick games of self-play to measure the loss on [default: 3000, or 0 with --data]
    #[arg(long, value_name = "N", value_parser = count::parse::<u32>, help_heading = "Fits")]
    #[serde(default, deserialize_with = "count::in_toml")]
    pub(crate) selfplay_games: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Sweeping {
    /// A weight, a pattern of several, a search setting, or an outside engine's option
    #[arg(value_name = "NAME")]
    pub(crate) vary: String,

    /// The values to try, such as 0,25,50
    #[arg(
        long,
        value_name = "X,Y,…",
        required = true,
        value_delimiter = ',',
        allow_hyphen_values = true
    )]
    pub(crate) values: Vec<f64>,

    /// The values multiply the weights that NAME matches, as for a whole table
    #[arg(long)]
    pub(crate) scale: bool,
}
