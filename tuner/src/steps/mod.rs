//! The kinds of step. Each has a folder, whose `Settings` implement [`Kind`], and a row in [`KINDS`].

mod ablate;
mod attribute;
mod discover;
mod fit;
mod import;
mod improve;
mod r#match;
mod propose;
mod randomised;
mod rounds;
mod selfplay;
mod spsa;
mod sweep;
mod tournament;
mod r#try;

use std::path::Path;

use clap::{ArgMatches, Command};
use counterweight::input::{Diagnostic, Result};
use schemars::{Schema, SchemaGenerator};

use crate::arena::PlayerSpec;
use crate::work::{Findings, GameOptions, Keys, Kind, Summary, Task, Traits};

/// In the order of `tuner --help`.
pub(crate) const KINDS: &[Entry] = &[
    Entry::of::<r#try::Settings>(),
    Entry::of::<discover::Settings>(),
    Entry::of::<selfplay::Settings>(),
    Entry::of::<r#match::Settings>(),
    Entry::of::<tournament::Settings>(),
    Entry::of::<fit::Settings>(),
    Entry::of::<improve::Settings>(),
    Entry::of::<spsa::Settings>(),
    Entry::of::<ablate::Settings>(),
    Entry::of::<attribute::Settings>(),
    Entry::of::<sweep::Settings>(),
    Entry::of::<import::Settings>(),
    Entry::of::<propose::Settings>(),
    Entry::of::<randomised::Settings>(),
];

/// The simplest step that has a player.
pub(crate) fn selfplay_of(player: PlayerSpec, games: GameOptions) -> Task {
    Task::new(selfplay::Settings::new(player, games))
}

/// All that can be done with a kind before there is a step of it.
pub(crate) struct Entry {
    pub(crate) traits: Traits,
    pub(crate) from_keys: fn(&mut Keys<'_, '_>) -> Result<Task>,
    pub(crate) add_flags: fn(Command) -> Command,
    pub(crate) from_flags: fn(&ArgMatches) -> Result<Task, clap::Error>,
    pub(crate) schema: fn(&mut SchemaGenerator) -> Schema,
    /// Reads JSON from the summary in a folder.
    pub(crate) read_summary: fn(serde_json::Value, &Path) -> Result<Summary>,
}

impl Entry {
    const fn of<K: Kind>() -> Self {
        Self {
            traits: K::TRAITS,
            from_keys: |keys| K::read(keys).map(Task::new),
            add_flags: K::augment_args,
            from_flags: |flags| K::from_arg_matches(flags).map(Task::new),
            schema: K::json_schema,
            read_summary: |json, folder| {
                let summary = Summary::<K::Findings>::from_json(json, folder)?;
                Ok(summary.map(|findings| Box::new(findings) as Box<dyn Findings>))
            },
        }
    }

    pub(crate) fn named(name: &str) -> Result<&'static Self> {
        let found = KINDS.iter().find(|kind| kind.traits.name.eq_ignore_ascii_case(name));
        found
            .ok_or_else(|| Diagnostic::unknown("kind", name, KINDS.iter().map(|it| it.traits.name)))
    }
}
