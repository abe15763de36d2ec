//! A step that is made of smaller ones, each in a subfolder.

use std::path::Path;

use counterweight::Set;
use counterweight::input::Result;

use crate::experiment::{Experiment, Outputs, Task};
use crate::summary::Summary;

/// Runs, or repeats, an experiment of one step in a folder, and adds what it makes to the outputs.
pub(super) type Perform<'a> =
    &'a mut dyn FnMut(&Experiment, &Path, &mut Outputs) -> Result<Summary>;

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
