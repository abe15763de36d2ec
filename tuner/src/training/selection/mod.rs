//! The positions that the user chooses for a fit: `--where` and `--one-per`.

mod condition;
mod facts;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

pub(crate) use condition::Condition;
use counterweight::chess::Position;
use counterweight::input::{Diagnostic, Result};
pub(super) use facts::Subject;
use facts::{FACTS, material_balance};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::FitOptions;
use super::audit::Dropped;
use crate::base::fault::{AtKey, Fault};
use crate::base::random::Stream;
use crate::games::formats::games;
use crate::games::parquet;
use crate::games::record::Record;

#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Unit {
    /// Each game
    Game,
    /// Each balance of material in each game
    Material,
}

impl Unit {
    /// One of the `candidates` for each unit, chosen at random, in their order.
    pub(super) fn thin<'a>(
        self,
        candidates: &[(usize, &'a Position)],
        mut stream: Stream,
    ) -> Vec<(usize, &'a Position)> {
        let mut units: BTreeMap<[i8; 5], Vec<(usize, &Position)>> = BTreeMap::new();
        for &(ply, position) in candidates {
            let unit = match self {
                Self::Game => [0; 5],
                Self::Material => material_balance(position),
            };
            units.entry(unit).or_default().push((ply, position));
        }
        let mut chosen: Vec<_> = units.values().filter_map(|unit| stream.choose(unit)).collect();
        chosen.sort_by_key(|it| it.0);
        chosen
    }
}

/// Why the `conditions` leave `subject` out, if they do.
pub(super) fn objection(conditions: &[Condition], subject: &Subject<'_>) -> Option<Dropped> {
    let answers = conditions.iter().map(|condition| condition.holds(subject));
    let worst = answers.filter(|&it| it != Some(true)).max()?;
    Some(if worst.is_some() { Dropped::NotChosen } else { Dropped::NoTag })
}

impl FitOptions {
    /// Refuses a choice that the data cannot serve. That is these `files`, and perhaps games that are
    /// yet to be played. It reads only until each tag is found.
    pub(crate) fn check_selection(&self, files: &[&Path], has_played: bool) -> Result<(), Fault> {
        let mut wanted: Vec<&str> = self.conditions.iter().flat_map(Condition::tags).collect();
        if wanted.is_empty() && self.one_per.is_none() {
            return Ok(());
        }
        let key = if self.one_per.is_some() { "one_per" } else { "where" };
        let mut known: BTreeSet<String> = FACTS.iter().map(|it| it.0.to_owned()).collect();
        let mut note = |record: &Record| {
            wanted.retain(|name| record.tag(name).is_none());
            known.extend(record.tag_names().map(String::from));
            wanted.is_empty()
        };
        let mut is_settled = has_played && note(&Record::default());
        for &file in files {
            let Some(mut records) = games::quietly(file).at_key("data")? else {
                let cause =
                    format!("{} holds positions, with no tags or whole games", file.display());
                let cure = "choose among those by ply, phase or material; or give PGN or a run";
                return Err(Fault::new(key, cause, cure));
            };
            is_settled = is_settled || records.any(|record| note(&record));
        }
        let advice = match files.iter().any(|file| parquet::is_parquet(file)) {
            true => "(no game has a value for it; an import by release 1 kept no tags)",
            false => "(no game has a value for it)",
        };
        let unknown = |name| Diagnostic::unknown("tag", name, &known).advise(advice);
        wanted.first().map_or(Ok(()), |name| Err(unknown(name))).at_key("where")
    }
}
