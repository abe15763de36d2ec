//! The settings of a step that reads games from files.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, clap::Args)]
#[serde(deny_unknown_fields)]
pub(crate) struct Importing {
    /// PGN or .chx files, compressed or not
    #[arg(value_name = "FILE", required = true)]
    pub(crate) files: Vec<String>,
}
