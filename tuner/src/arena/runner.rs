//! The other match runners whose games we can repeat. `docs/fastchess.md` lists where they differ.

use rand_mt::Mt64;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub(crate) enum MatchRunner {
    Fastchess,
    Cutechess,
}

impl MatchRunner {
    /// Into the order that fastchess's `-srand` gives.
    pub(crate) fn shuffle<T>(book: &mut [T], seed: u64) {
        let mut twister = Mt64::new(seed);
        for first in 0..book.len().saturating_sub(1) {
            let offset = twister.next_u64() % (book.len() - first) as u64;
            book.swap(first, first + offset as usize);
        }
    }
}
