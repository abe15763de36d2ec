//! The one walk through an experiment's steps and their parts. Its books decide whether that records
//! a run or verifies one.

use std::path::Path;

use counterweight::input::Result;

use super::Experiment;
use super::Steps;
use super::grid::Grid;
use crate::arena::Engines;
use crate::base::hashed_file::HashedFile;
use crate::base::input;
use crate::view::Section;
use crate::work::{Host, Job, Ledger, Outputs, Step, Summary, files};

/// A ledger for each folder in turn. A subfolder is opened and closed while its parent is open.
pub(super) trait Books: Ledger {
    fn open(&mut self, experiment: &Experiment, path: &Path) -> Result<()>;

    fn close(&mut self, summary: &Summary) -> Result<()>;
}

/// Is shown what the experiment's own steps find, as they find it. Their parts say nothing.
pub(crate) trait Audience {
    fn announce(&mut self, _: &Section) {}

    fn step_has_ended(&mut self, _: &Summary) {}
}

/// Nobody.
impl Audience for () {}

pub(super) struct Executor<'a> {
    books: &'a mut dyn Books,
    engines: &'a Engines,
    audience: &'a mut dyn Audience,
}

impl<'a> Executor<'a> {
    pub(super) fn new(
        books: &'a mut dyn Books,
        engines: &'a Engines,
        audience: &'a mut dyn Audience,
    ) -> Self {
        Self { books, engines, audience }
    }

    pub(super) fn execute(&mut self, experiment: &Experiment, path: &Path) -> Result<Summary> {
        let mut outputs = Outputs::default();
        if let Some(step) = experiment.only_step() {
            if step.name != step.task.traits().name {
                self.audience.announce(&heading(experiment, 0));
            }
            return self.step(experiment, &step, path, &mut outputs);
        }
        self.books.open(experiment, path)?;
        let (mut steps, mut grids) = (Vec::new(), Vec::new());
        for (index, named) in experiment.steps.iter().enumerate() {
            if experiment.begins_typed_step(index) {
                self.audience.announce(&heading(experiment, index));
            }
            let (step, folder) = (experiment.step(index, &outputs), path.join(&named.name));
            let Some(grid) = named.grid() else {
                steps.push(self.step(&step.clone().into(), &step, &folder, &mut outputs)?);
                continue;
            };
            // A cell gets one line, and its grid is shown whole at the end.
            let summary = self.part(&step, &folder, &mut outputs)?;
            self.audience.announce(&Grid::line_on(&summary));
            steps.push(summary);
            if experiment.begins_typed_step(index + 1) {
                let grid = Grid::new(grid, experiment, &steps, path)?;
                self.audience.announce(&grid.section(&steps, true));
                grids.push(grid);
            }
        }
        let summary =
            Steps { steps, grids }.summary(experiment.setup.edition, &experiment.description);
        self.books.close(&summary).map(|()| summary)
    }

    /// `experiment` is the `step` as its folder stores it.
    fn step(
        &mut self,
        experiment: &Experiment,
        step: &Step,
        path: &Path,
        outputs: &mut Outputs,
    ) -> Result<Summary> {
        self.books.open(experiment, path)?;
        let (edition, traits) = (step.setup.edition, step.task.traits());
        let (findings, made) = Job::carry_out(step, path, self.engines, self)?;
        let summary = Summary::new(edition, &step.name, traits.name, findings);
        self.books.close(&summary)?;
        // Later steps go on from what is stored, so that one difference does not spread to them all.
        if let Some(made) = made {
            let stored = input::set(&path.join(files::WEIGHTS).to_string_lossy(), edition);
            outputs.sets.insert(step.name.clone(), stored.unwrap_or(made));
        }
        if traits.makes_log {
            let by_sets =
                traits.plays_games && step.task.players().iter().all(|it| it.command().is_none());
            let log = HashedFile::at(&path.join(files::GAMES))?.played_by_sets(by_sets);
            outputs.logs.insert(step.name.clone(), log);
        }
        self.audience.step_has_ended(&summary);
        Ok(summary)
    }
}

/// Names the step or grid that begins at `index`, since a progress bar leaves no trace.
fn heading(experiment: &Experiment, index: usize) -> Section {
    let typed = |end: usize| (0..end).filter(|&at| experiment.begins_typed_step(at)).count();
    let (step, all) = (&experiment.steps[index], experiment.steps.len());
    Section::new(format!(
        "Step {} of {}: {}",
        typed(index + 1),
        typed(all),
        step.grid().unwrap_or(&step.name)
    ))
}

impl Host for Executor<'_> {
    fn ledger(&mut self) -> &mut dyn Ledger {
        self.books
    }

    fn part(&mut self, part: &Step, path: &Path, outputs: &mut Outputs) -> Result<Summary> {
        Executor::new(self.books, self.engines, &mut ()).step(
            &part.clone().into(),
            part,
            path,
            outputs,
        )
    }

    fn announce(&mut self, section: &Section) {
        self.audience.announce(section);
    }
}
