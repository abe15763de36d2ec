//! The settings of a step that tunes by SPSA. Its keys in TOML are its flags on the command line.

use serde::{Deserialize, Serialize};

use crate::count;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Tuning {
    /// A set's weights or settings, such as 'material.*' or search.futility_margin; or one line
    /// 'NAME, int|float, START, MIN, MAX, C_END, R_END'. May be repeated
    #[arg(long, value_name = "PATTERN|LINE", required_unless_present = "parameters")]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) tune: Vec<String>,

    /// A file of such lines, as for OpenBench
    #[arg(long, value_name = "FILE")]
    pub(crate) parameters: Option<String>,

    /// Pairs of games in each iteration. At most twice this many games run at once
    #[arg(long, value_name = "N", default_value_t = Self::default().pairs, value_parser = count::parse::<u32>)]
    pub(crate) pairs: u32,

    /// The games of the last match, of the result against the start; 0 for none [default: as
    /// --games, up to 1000]
    #[arg(long, value_name = "N", value_parser = count::parse::<u32>)]
    #[serde(default, deserialize_with = "count::in_toml")]
    pub(crate) verify_games: Option<u32>,
}

impl Tuning {
    /// The games of the last match, after tuning by `games`.
    pub(crate) fn games_to_verify(&self, games: u32) -> u32 {
        self.verify_games.unwrap_or(games.min(1000))
    }
}

impl Default for Tuning {
    fn default() -> Self {
        Self { tune: Vec::new(), parameters: None, pairs: 8, verify_games: None }
    }
}
