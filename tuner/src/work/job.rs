//! What a step has at hand while it works. The same calls record a run and verify one.

use std::any::Any;
use std::path::Path;

use counterweight::Set;
use counterweight::input::Result;

use super::tally::GamesSummary;
use super::{Findings, Kind, Outputs, Play, Setup, Step, Summary, Task, files};
use crate::arena::Engines;
use crate::games::formats::weights::Weights;
use crate::games::log::Log;
use crate::games::record::Record;
use crate::view::Section;

/// Gives each of some games to the function that it gets. It may be called more than once.
pub(crate) type Fill<'a> = &'a mut dyn FnMut(&mut dyn FnMut(Record) -> Result<()>) -> Result<()>;

/// A file that a step makes. Sets and weights are compared by their values, whatever their comments.
#[derive(Clone, Copy)]
pub(crate) enum Product<'a> {
    Set(&'a Set),
    Weights(&'a Weights),
    Text(&'a str),
}

impl Product<'_> {
    pub(crate) fn to_text(self) -> String {
        match self {
            Self::Set(set) => set.to_toml(&[]),
            Self::Weights(weights) => weights.to_toml(),
            Self::Text(text) => text.to_owned(),
        }
    }
}

/// The folder of the step at work. Recording writes to it, and verifying compares with it.
pub(crate) trait Ledger {
    /// Sees to it that the log has the `games` of `step`.
    fn play(&mut self, step: &Step, games: &dyn Play) -> Result<()>;

    /// The same for games that come from elsewhere.
    fn keep_games(&mut self, step: &Step, fill: Fill<'_>) -> Result<()>;

    fn keep(&mut self, file: &str, product: Product<'_>) -> Result<()>;

    /// Whether the stored summary may stand in for this costly `work`.
    fn may_skip(&mut self, work: &str) -> bool;

    /// Says that the step has come back within its tolerance, but not exactly.
    fn allow(&mut self, reason: &str);

    /// Says that a stored `figure` is never worked out again.
    fn take_on_trust(&mut self, figure: &str);
}

/// Whoever carries out steps.
pub(crate) trait Host {
    fn ledger(&mut self) -> &mut dyn Ledger;

    /// Carries out a part of the step at work in `path`, and adds what it makes to `outputs`.
    fn part(&mut self, part: &Step, path: &Path, outputs: &mut Outputs) -> Result<Summary>;

    fn announce(&mut self, section: &Section);
}

pub(crate) struct Job<'a> {
    pub(crate) setup: &'a Setup,
    pub(crate) engines: &'a Engines,
    pub(crate) folder: &'a Path,
    step: &'a Step,
    host: &'a mut dyn Host,
    /// Of its parts.
    outputs: Outputs,
    made: Option<Set>,
}

impl<'a> Job<'a> {
    /// Has `step` do its work in `folder`. Returns what it found, and the set that it made, if any.
    pub(crate) fn carry_out(
        step: &'a Step,
        folder: &'a Path,
        engines: &'a Engines,
        host: &'a mut dyn Host,
    ) -> Result<(Box<dyn Findings>, Option<Set>)> {
        let (setup, outputs) = (&step.setup, Outputs::default());
        let mut job = Self { setup, engines, folder, step, host, outputs, made: None };
        Ok((step.task.perform(&mut job)?, job.made))
    }

    /// Completes the log, and sums it up.
    pub(crate) fn play(&mut self, games: &dyn Play) -> Result<GamesSummary> {
        self.host.ledger().play(self.step, games)?;
        games.plan().summarise(&self.log())
    }

    pub(crate) fn log(&self) -> Log {
        Log::in_folder(self.folder)
    }

    pub(crate) fn keep_games(&mut self, fill: Fill<'_>) -> Result<()> {
        self.host.ledger().keep_games(self.step, fill)
    }

    /// Stores the set that later steps know by this step's name.
    pub(crate) fn keep_set(&mut self, set: Set) -> Result<()> {
        self.host.ledger().keep(files::WEIGHTS, Product::Set(&set))?;
        self.made = Some(set);
        Ok(())
    }

    pub(crate) fn ledger(&mut self) -> &mut dyn Ledger {
        self.host.ledger()
    }

    /// Shows what is known before the step ends.
    pub(crate) fn announce(&mut self, section: &Section) {
        self.host.announce(section);
    }

    /// Lets later parts use `set` by this `name`.
    pub(crate) fn provide(&mut self, name: &str, set: Set) {
        self.outputs.sets.insert(name.to_owned(), set);
    }

    /// The set that was provided under this `name`, or that the part of this name made.
    pub(crate) fn set(&self, name: &str) -> &Set {
        &self.outputs.sets[name]
    }

    /// Carries out a smaller step in the subfolder of this `name`.
    pub(crate) fn part<K: Kind>(
        &mut self,
        name: &str,
        settings: K,
    ) -> Result<Summary<K::Findings>> {
        let part = self.setup.part(name, Task::new(settings), &self.outputs);
        let summary = self.host.part(&part, &self.folder.join(name), &mut self.outputs)?;
        Ok(summary.map(|findings| {
            *(findings as Box<dyn Any>).downcast().expect("a kind finds its own findings")
        }))
    }
}
