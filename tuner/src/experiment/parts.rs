//! The smaller experiments that a run keeps in its subfolders.

use std::collections::BTreeMap;
use std::path::Path;

use counterweight::Set;

use super::{Experiment, Games, Input, PlayerSpec, Step, Task};
use crate::random::Stream;
use crate::store;

/// What the steps so far have made, by step name.
#[derive(Default)]
pub(crate) struct Outputs {
    pub(crate) sets: BTreeMap<String, Set>,
    pub(crate) logs: BTreeMap<String, Input>,
}

impl Experiment {
    /// The step with this `index` as an experiment of its own, for a subfolder of this one's run.
    pub(crate) fn step_alone(&self, index: usize, outputs: &Outputs) -> Self {
        let mut step = self.steps[index].clone();
        let set = |name: &str| {
            Some((name.to_owned(), outputs.sets.get(name).or(self.sets.get(name))?.clone()))
        };
        let sets = step.task.sets().into_iter().filter_map(set).collect();
        let mut inputs = BTreeMap::new();
        for reference in step.task.inputs_mut() {
            let input = self.inputs.get(reference).or(outputs.logs.get(reference)).cloned();
            if !self.inputs.contains_key(reference) {
                *reference = format!("{reference}/{}", store::GAMES);
            }
            inputs.extend(input.map(|input| (reference.clone(), input)));
        }
        // Each step has a seed of its own, so that no two play the same openings.
        let own_seed = Stream::new(self.seed, "step", index as u64).below(u32::MAX as usize) as u64;
        let seed = if index == 0 { self.seed } else { own_seed };
        Self { description: String::new(), seed, steps: vec![step], sets, inputs, ..self.clone() }
            .for_subfolder()
    }

    /// The match that checks the `fitted` set against its start, for a fit that asks for one.
    pub(crate) fn verification(&self, fitted: &Set) -> Option<Self> {
        let Task::Fit(fitting) = &self.steps[0].task else { return None };
        let start = &self.sets[fitting.set.as_ref().filter(|_| fitting.verify)?];
        let sets = [("fitted", fitted), ("start", start)]
            .map(|(name, set)| (name.to_owned(), set.clone()));
        let games = Games {
            players: sets
                .iter()
                .map(|(name, _)| PlayerSpec { set: name.clone(), ..PlayerSpec::default() })
                .collect(),
            games: fitting.verify_games.or(Some(1000)),
            nodes: fitting.verify_nodes.or(Some(1000)),
            ..Games::default()
        };
        let steps = vec![Step { name: store::VERIFY.into(), task: Task::Match(games) }];
        // The data may be a match's games, whose openings must not come again.
        let seed = Stream::new(self.seed, "verify", 0).below(u32::MAX as usize) as u64;
        Some(Self { seed, steps, sets: sets.into(), inputs: BTreeMap::new(), ..self.clone() })
    }

    /// This experiment with its paths as they are seen from one folder further down.
    pub(crate) fn for_subfolder(&self) -> Self {
        let moved = |key: &String| {
            if Path::new(key).is_absolute() { key.clone() } else { format!("../{key}") }
        };
        let inputs = self.inputs.iter().map(|(key, input)| (moved(key), input.clone())).collect();
        let mut experiment = Self { inputs, ..self.clone() };
        experiment
            .steps
            .iter_mut()
            .flat_map(|step| step.task.inputs_mut())
            .for_each(|key| *key = moved(key));
        experiment
    }
}
