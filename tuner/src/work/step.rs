//! One step, with all that it needs, and the smaller steps that it is made of.

use std::collections::BTreeMap;
use std::path::Path;

use counterweight::{Edition, Set};

use super::{Task, files};
use crate::arena::Shard;
use crate::base::hashed_file::HashedFile;
use crate::base::random::Stream;

/// What steps refer to, with every set loaded and every file hashed.
#[derive(Clone, Debug)]
pub(crate) struct Setup {
    pub(crate) edition: Edition,
    pub(crate) seed: u64,
    pub(crate) shard: Shard,
    /// By the name or path that the steps use.
    pub(crate) sets: BTreeMap<String, Set>,
    /// By the path that the steps use, which starts from the run folder.
    pub(crate) inputs: BTreeMap<String, HashedFile>,
    /// The hash of the program that each outside engine's command begins with.
    pub(crate) programs: BTreeMap<String, String>,
    /// The hash of all that each such command really runs. Release 1 stored none.
    pub(crate) builds: BTreeMap<String, String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    /// Its folder, and what later steps call its games or its set.
    pub(crate) name: String,
    pub(crate) task: Task,
    pub(crate) setup: Setup,
}

/// What the steps so far have made, by step name.
#[derive(Default)]
pub(crate) struct Outputs {
    pub(crate) sets: BTreeMap<String, Set>,
    pub(crate) logs: BTreeMap<String, HashedFile>,
}

/// One of many seeds that follow from `seed`.
pub(crate) fn derived_seed(seed: u64, purpose: &str, number: u64) -> u64 {
    Stream::new(seed, purpose, number).below(u32::MAX as usize) as u64
}

impl Setup {
    /// A `task` that a step is made of, for the subfolder of this `name`.
    pub(super) fn part(&self, name: &str, task: Task, outputs: &Outputs) -> Step {
        let seed =
            if task.traits().shares_seed { self.seed } else { derived_seed(self.seed, name, 0) };
        self.subfolder_step(name, task, seed, outputs)
    }

    /// The `task` with just the sets and inputs that it uses, for the subfolder of this `name`.
    pub(crate) fn subfolder_step(
        &self,
        name: &str,
        mut task: Task,
        seed: u64,
        outputs: &Outputs,
    ) -> Step {
        task.complete(self.edition);
        let set = |name: String| {
            let set = outputs.sets.get(&name).or(self.sets.get(&name))?.clone();
            Some((name, set))
        };
        let sets = task.sets().into_iter().filter_map(set).collect();
        let mut inputs = BTreeMap::new();
        for (_, reference) in task.uses().inputs() {
            let input = self.inputs.get(reference).or(outputs.logs.get(reference)).cloned();
            if !self.inputs.contains_key(reference) {
                *reference = format!("{reference}/{}", files::GAMES);
            }
            inputs.extend(input.map(|input| (reference.clone(), input)));
        }
        let (programs, builds) = (self.programs.clone(), self.builds.clone());
        let setup = Self { seed, sets, inputs, programs, builds, ..*self };
        Step { name: name.to_owned(), task, setup }.seen_from_subfolder()
    }
}

impl Step {
    /// This step with its paths as they are seen from one folder further down.
    pub(crate) fn seen_from_subfolder(self) -> Self {
        self.with_paths(
            |key| if Path::new(key).is_absolute() { key.into() } else { format!("../{key}") },
        )
    }

    pub(crate) fn with_paths(mut self, moved: impl Fn(&str) -> String) -> Self {
        self.task.uses().inputs().into_iter().for_each(|(_, key)| *key = moved(key));
        self.setup.inputs =
            self.setup.inputs.into_iter().map(|(key, input)| (moved(&key), input)).collect();
        self
    }
}
