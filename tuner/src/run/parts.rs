//! A step that is made of smaller ones, each in a subfolder.

use std::path::Path;

use counterweight::Set;
use counterweight::input::Result;

use super::sweeping::Course;
use super::{Means, ablating, improving};
use crate::experiment::{Experiment, Fault, Outputs, Task};
use crate::summary::{Findings, Summary};

/// Runs, or repeats, an experiment of one step in a folder, and adds what it makes to the outputs.
pub(super) type Perform<'a> =
    &'a mut dyn FnMut(&Experiment, &Path, &mut Outputs) -> Result<Summary>;

/// Parts that stand for all of a step's, to be checked before any is run.
pub(super) struct Rehearsal {
    /// Each with the number of parts that it stands for.
    pub(super) tasks: Vec<(u32, Task)>,
    /// The names by which they know their sets. The step's own set stands in for each.
    pub(super) set_names: &'static [&'static str],
}

pub(super) struct Parts<'a> {
    pub(super) whole: &'a Experiment,
    pub(super) outputs: Outputs,
    path: &'a Path,
    perform: Perform<'a>,
}

impl<'a> Parts<'a> {
    pub(super) fn of(whole: &'a Experiment, path: &'a Path, perform: Perform<'a>) -> Self {
        Self { whole, outputs: Outputs::default(), path, perform }
    }

    /// Lets later parts use `set` by this `name`.
    pub(super) fn provide(&mut self, name: &str, set: Set) {
        self.outputs.sets.insert(name.to_owned(), set);
    }

    pub(super) fn perform(&mut self, name: &str, task: Task) -> Result<Summary> {
        let part = self.whole.part(name, task, &self.outputs);
        (self.perform)(&part, &self.path.join(name), &mut self.outputs)
    }
}

/// Refuses settings that make no sense for a step that is nothing but parts.
pub(super) fn rehearsal(whole: &Experiment) -> Result<Rehearsal, Fault> {
    let set = whole.own_set();
    match &whole.steps[0].task {
        Task::Improve(study) => improving::rehearsal(study, set),
        Task::Ablate(study) => ablating::rehearsal(study, set),
        Task::Sweep(study) => {
            let tasks = Course::new(whole, study)?.matches().map(|(_, task)| (1, task)).collect();
            Ok(Rehearsal { tasks, set_names: &[] })
        }
        _ => unreachable!("other steps have work of their own"),
    }
}

/// Goes through a step that is nothing but parts. Returns the set that it makes, if any.
pub(super) fn conduct(
    task: &Task,
    parts: &mut Parts<'_>,
    means: &Means,
) -> Result<(Option<Set>, Findings)> {
    Ok(match task {
        Task::Improve(study) => {
            let (set, found) = improving::improve(study, parts, means)?;
            (Some(set), Findings::Improvement(Box::new(found)))
        }
        Task::Ablate(study) => {
            (None, Findings::Ablation(Box::new(ablating::ablate(study, parts, means)?)))
        }
        Task::Sweep(study) => {
            (None, Findings::Sweep(Box::new(Course::new(parts.whole, study)?.sweep(parts, means)?)))
        }
        _ => unreachable!("other steps have work of their own"),
    })
}
