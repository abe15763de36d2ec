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
        // Each step has a seed of its own, so that no two play the same openings.
        let seed = if index == 0 { self.seed } else { self.seed_for("step", index as u64) };
        self.alone(self.steps[index].clone(), seed, outputs)
    }

    /// A `task` that this experiment's one step is made of, for the subfolder of this `name`.
    pub(crate) fn part(&self, name: &str, task: Task, outputs: &Outputs) -> Self {
        // Fits share a seed, so that a game which one holds out was never fitted to by another.
        let seed = if matches!(task, Task::Fit(_)) { self.seed } else { self.seed_for(name, 0) };
        self.alone(Step { name: name.to_owned(), task }, seed, outputs)
    }

    /// The first set that its one step names.
    pub(crate) fn own_set(&self) -> Option<&Set> {
        self.sets.get(*self.steps[0].task.sets().first()?)
    }

    fn seed_for(&self, purpose: &str, number: u64) -> u64 {
        Stream::new(self.seed, purpose, number).below(u32::MAX as usize) as u64
    }

    fn alone(&self, mut step: Step, seed: u64, outputs: &Outputs) -> Self {
        let set = |name: &str| {
            Some((name.to_owned(), outputs.sets.get(name).or(self.sets.get(name))?.clone()))
        };
        let sets = step.task.sets().into_iter().filter_map(set).collect();
        let mut inputs = BTreeMap::new();
        for (_, reference) in step.task.inputs_mut() {
            let input = self.inputs.get(reference).or(outputs.logs.get(reference)).cloned();
            if !self.inputs.contains_key(reference) {
                *reference = format!("{reference}/{}", store::GAMES);
            }
            inputs.extend(input.map(|input| (reference.clone(), input)));
        }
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
            players: sets.iter().map(|(name, _)| PlayerSpec::of(name)).collect(),
            games: fitting.verify_games.or(Some(1000)),
            nodes: fitting.verify_nodes.or(Some(1000)),
            ..Games::default()
        };
        let outputs = Outputs { sets: sets.into(), ..Outputs::default() };
        Some(self.part(store::VERIFY, Task::Match(games), &outputs))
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
            .for_each(|(_, key)| *key = moved(key));
        experiment
    }
}
