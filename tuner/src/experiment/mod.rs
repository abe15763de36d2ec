//! Experiments: what to play and fit. Every command that does either builds one of these.

mod data;
mod fault;
mod fitting;
mod games;
mod importing;
mod improving;
mod input;
mod keys;
mod parts;
mod player;
mod program;
mod read;
mod resolve;
mod shard;
mod studies;
mod task;
mod tuning;
mod write;

use std::collections::{BTreeMap, BTreeSet};

use counterweight::Set;
pub(crate) use fault::{AtKey, Fault};
pub(crate) use fitting::Fitting;
pub(crate) use games::{BookOrder, Games};
pub(crate) use importing::Importing;
pub(crate) use improving::Improving;
pub(crate) use input::Input;
pub(crate) use parts::Outputs;
pub(crate) use player::{Limit, PlayerSpec};
pub(crate) use program::Protocol;
pub(crate) use resolve::Draft;
use serde::Serialize;
pub(crate) use studies::{Ablating, FittingStudy, Study, Sweeping};
pub(crate) use task::Task;
pub(crate) use tuning::Tuning;

pub(crate) use data::DataSpec;
pub(crate) use shard::Shard;

/// The version of the file format that this release writes.
const FORMAT: u32 = 1;
const DEFAULT_SEED: u64 = 1;

/// A checked experiment, with every set that it names loaded and every input file hashed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Experiment {
    pub(crate) description: String,
    pub(crate) seed: u64,
    /// The bench signature of the engine that ran it. A typed file has none.
    pub(crate) signature: Option<u64>,
    pub(crate) shard: Shard,
    pub(crate) steps: Vec<Step>,
    /// By the name or path that the steps use.
    pub(crate) sets: BTreeMap<String, Set>,
    /// By the path that the steps use, which starts from the run folder.
    pub(crate) inputs: BTreeMap<String, Input>,
    /// The hash of each outside engine's program, by its command.
    pub(crate) programs: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Step {
    /// Its folder, and what later steps call its games or its fitted set.
    pub(crate) name: String,
    #[serde(flatten)]
    pub(crate) task: Task,
}

impl Experiment {
    /// What keeps this from going on in the folder of `earlier`, if anything does. It may have more
    /// games or rounds in its last step, and more patience with engines.
    pub(crate) fn difference_from(&self, earlier: &Self) -> Option<String> {
        let mut earlier = Self {
            description: self.description.clone(),
            signature: self.signature,
            ..earlier.clone()
        };
        for (index, (before, now)) in earlier.steps.iter_mut().zip(&self.steps).enumerate() {
            let (is_last, is_divisible) = (index + 1 == self.steps.len(), now.task.is_divisible());
            if let (Task::Improve(before), Task::Improve(now), true) =
                (&mut before.task, &now.task, is_last)
            {
                before.own.rounds = before.own.rounds.max(now.own.rounds);
            }
            if let Some((before, now)) = before.task.games_mut().zip(now.task.games()) {
                before.timeout = now.timeout;
                if is_last && is_divisible {
                    before.games = before.games.zip(now.games).map(|(before, now)| before.max(now));
                }
            }
        }
        if earlier.steps == self.steps && earlier.programs != self.programs {
            return Some("another build of an engine".into());
        }
        let [before, now] = [&earlier, self].map(Self::to_toml);
        let line = before.lines().zip(now.lines()).find(|(before, now)| before != now);
        let line =
            line.map(|(before, now)| format!("`{}` and not `{}`", before.trim(), now.trim()));
        (earlier != *self).then(|| line.unwrap_or("other steps or inputs".into()))
    }

    /// The commands of the outside engines that it would start, with the options that it would set.
    pub(crate) fn commands(&self) -> BTreeSet<String> {
        let players = self.steps.iter().flat_map(|step| step.task.players());
        players
            .filter(|player| player.command().is_some())
            .map(|player| {
                PlayerSpec { options: player.options.clone(), ..PlayerSpec::of(&player.set) }
                    .to_string()
            })
            .collect()
    }

    /// Whether running it twice is sure to give the same.
    pub(crate) fn is_repeatable(&self) -> bool {
        let is_clocked = |games: &Games| {
            games.players.is_empty() && games.tc.is_some()
                || games.players.iter().any(|player| games.limit_of(player).tc.is_some())
        };
        self.programs.is_empty()
            && !self.steps.iter().filter_map(|step| step.task.games()).any(is_clocked)
    }

    /// This experiment with a number of `games` for any test that has none.
    pub(crate) fn with_games_if_unsaid(mut self, games: u32) -> Self {
        self.steps
            .iter_mut()
            .filter_map(|step| step.task.games_mut())
            .for_each(|it| _ = it.games.get_or_insert(games));
        self
    }
}

/// Gives a type that has `FromStr` and `Display` the same form in TOML as on the command line.
macro_rules! serde_as_text {
    ($type:ty) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(
                &self,
                to: S,
            ) -> std::result::Result<S::Ok, S::Error> {
                to.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(
                from: D,
            ) -> std::result::Result<Self, D::Error> {
                String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(crate) use serde_as_text;
