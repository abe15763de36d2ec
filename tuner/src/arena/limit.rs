//! How far a player searches for each move.

use std::fmt;

use super::clock::TimeControl;
use crate::base::count;

/// What ends a player's search: the first of these to be reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::Args)]
pub(crate) struct Limit {
    /// Nodes for each move
    #[arg(long, value_name = "N", value_parser = count::parse::<u64>)]
    pub(crate) nodes: Option<u64>,
    /// Nodes for each move on average, spent like a clock. Only a set can have this limit
    #[arg(long, value_name = "N", value_parser = count::parse::<u64>)]
    pub(crate) soft_nodes: Option<u64>,
    /// Plies for each move
    #[arg(long, value_name = "N")]
    pub(crate) depth: Option<u32>,
    /// A clock in seconds, such as 0.5/move or 40/300
    #[arg(long, value_name = "CLOCK")]
    pub(crate) tc: Option<TimeControl>,
}

impl Limit {
    /// Those of some players, in order. Neighbours with the same limit share its name.
    pub(crate) fn describe_all(limits: impl Iterator<Item = Self>) -> String {
        let mut limits: Vec<String> = limits.map(|limit| limit.to_string()).collect();
        limits.dedup();
        limits.join(" against ")
    }

    /// What a typical move takes, if nodes limit it.
    pub(crate) fn usual_nodes(self) -> Option<u64> {
        self.nodes.into_iter().chain(self.soft_nodes).min()
    }

    /// The same with its limits on nodes `changed`.
    pub(crate) fn map_nodes(self, changed: impl Fn(u64) -> u64) -> Self {
        Self { nodes: self.nodes.map(&changed), soft_nodes: self.soft_nodes.map(changed), ..self }
    }

    /// This limit, or one of `nodes` if it limits nothing.
    pub(crate) fn or_nodes(self, nodes: u64) -> Self {
        if self == Self::default() { Self { nodes: Some(nodes), ..self } } else { self }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            self.nodes.map(|it| format!("{it} nodes")),
            self.soft_nodes.map(|it| format!("{it} soft nodes")),
            self.depth.map(|it| format!("depth {it}")),
            self.tc.map(|it| it.to_string()),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}
