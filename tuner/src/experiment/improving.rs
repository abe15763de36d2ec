//! The settings of a step that improves a set round by round. Its keys in TOML are its flags on the
//! command line.

use serde::{Deserialize, Serialize};

use super::FittingStudy;
use crate::count;

const ROUNDS: &str = "Rounds";

/// Its games are those of each round's self-play, but for the test's bounds.
pub(crate) type Improving = FittingStudy<Rounds>;

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Rounds {
    /// Rounds of self-play, fit and test [default: 4]
    #[arg(long, value_name = "N", value_parser = count::parse::<u32>, help_heading = ROUNDS)]
    pub(crate) rounds: Option<u32>,

    /// Fit to the games of this many of the latest rounds [default: 4]
    #[arg(long, value_name = "N", value_parser = count::parse::<u32>, help_heading = ROUNDS)]
    pub(crate) window: Option<u32>,

    /// A challenger who has not passed after this many games is dropped [default: 4000]
    #[arg(long, value_name = "N", value_parser = count::parse::<u32>, help_heading = ROUNDS)]
    #[serde(default, deserialize_with = "count::in_toml")]
    pub(crate) test_games: Option<u32>,

    /// Nodes for each move of the tests and the last match [default: as in self-play]
    #[arg(long, value_name = "N", value_parser = count::parse::<u64>, help_heading = ROUNDS)]
    #[serde(default, deserialize_with = "count::in_toml")]
    pub(crate) test_nodes: Option<u64>,
}

impl Improving {
    /// Fills in what was left unsaid, so that a stored run does not depend on later defaults.
    pub(super) fn complete(&mut self) {
        let Self { own: rounds, games, fitting } = self;
        rounds.rounds.get_or_insert(4);
        rounds.window.get_or_insert(4);
        rounds.test_games.get_or_insert(4000);
        games.games.get_or_insert(6000);
        games.sprt.get_or_insert(crate::stats::Bounds([0.0, 15.0]));
        fitting.verify_games.get_or_insert(1000);
        if (games.nodes, games.depth, games.tc) == (None, None, None) {
            games.nodes = Some(500);
        }
    }
}
