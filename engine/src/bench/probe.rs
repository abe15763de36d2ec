//! What a signature exercises. It is a list for each edition and not the live registry, so that
//! adding a term or a setting leaves earlier signatures alone.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::chess::Position;
use crate::edition::{EDITIONS, Edition};
use crate::set::Set;

/// What each edition adds to the probe of the one before.
const ADDITIONS: [&str; EDITIONS] =
    [include_str!("../../../data/probes/1.toml"), include_str!("../../../data/probes/2.toml")];

/// `data/probes/1.toml` explains the keys.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Probe {
    pub(super) terms: Vec<String>,
    pub(super) squares: Vec<String>,
    pub(super) conditions: Vec<String>,
    pub(super) custom_terms: Vec<String>,
    pub(super) starts: Vec<String>,
    pub(super) games: Vec<ProbeGame>,
    pub(super) settings: BTreeMap<String, toml::Value>,
}

/// A few moves by one searcher, which keeps its tables between them.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ProbeGame {
    pub(super) set: String,
    pub(super) fen: String,
    pub(super) nodes: u64,
    /// Whether those are soft nodes.
    #[serde(default)]
    pub(super) soft: bool,
    pub(super) plies: u32,
    /// Settings that differ from the set's.
    #[serde(default)]
    pub(super) search: BTreeMap<String, toml::Value>,
    /// Whether the transposition table is far too small, so that entries are replaced.
    #[serde(default)]
    pub(super) small_table: bool,
}

impl Probe {
    pub(super) fn of(edition: Edition) -> Self {
        let mut all = Self::default();
        for text in &ADDITIONS[..=edition.index()] {
            let Self { terms, squares, conditions, custom_terms, starts, games, settings } =
                toml::from_str(text).expect("a probe is valid");
            all.terms.extend(terms);
            all.squares.extend(squares);
            all.conditions.extend(conditions);
            all.custom_terms.extend(custom_terms);
            all.starts.extend(starts);
            all.games.extend(games);
            all.settings.extend(settings);
        }
        all
    }

    /// The keys of each custom term to count, as the inside of an inline table.
    pub(super) fn custom_rules(&self) -> Vec<String> {
        let squares = self.squares.iter().map(|it| format!("squares = '{it}', by = 'square'"));
        let conditions =
            self.conditions.iter().map(|it| format!("squares = 'own.king', when = '{it}'"));
        let short = squares.chain(conditions).map(|keys| keys + ", weight = 0");
        short.chain(self.custom_terms.iter().cloned()).collect()
    }
}

/// `set` with `key = value`.
pub(super) fn with(mut set: Set, key: &str, value: &str) -> Set {
    set.set_option(key, value).expect("a probe names only what exists");
    set
}

pub(super) fn position(fen: &str) -> Position {
    fen.parse().expect("a probe's positions are legal")
}
