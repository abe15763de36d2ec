//! Carrying out an experiment, step by step.

mod fitting;
mod games;
mod plan;

use std::path::{Path, PathBuf};

use counterweight::input::{Diagnostic, Result};

use crate::experiment::{Draft, Experiment, Fault, Input, Outputs, Task};
use crate::store::{self, Folder};
use crate::summary::{Findings, Summary};
use crate::training::Training;
use crate::ui;
use plan::Plan;

/// Where a run goes.
pub(crate) enum Destination<'a> {
    Chosen(&'a Path),
    /// A folder under `results`, named after this.
    Named(&'a str),
}

/// Runs `draft`, and shows `on_step` each step's summary as it comes.
pub(crate) fn run(
    draft: &Draft,
    destination: Destination<'_>,
    on_step: &mut dyn FnMut(&Summary),
) -> Result<(Summary, PathBuf)> {
    let experiment = draft.resolve()?;
    check(draft, &experiment)?.iter().for_each(ui::warn);
    let path = match destination {
        Destination::Chosen(path) => path.to_owned(),
        Destination::Named(name) => Folder::default_path(name, &experiment),
    };
    let mut outputs = Outputs::default();
    if experiment.steps.len() == 1 {
        let summary = run_step(&experiment, &path, &mut outputs)?;
        on_step(&summary);
        return Ok((summary, path));
    }
    let folder = Folder::claim(&path, &experiment)?;
    let mut steps = Vec::new();
    for (index, step) in experiment.steps.iter().enumerate() {
        let summary = run_step(
            &experiment.step_alone(index, &outputs),
            &path.join(&step.name),
            &mut outputs,
        )?;
        on_step(&summary);
        steps.push(summary);
    }
    let summary = Summary::new(&experiment.description, "experiment", Findings::Steps { steps });
    folder.write(store::SUMMARY, &summary.to_json())?;
    Ok((summary, path))
}

/// Finds what is wrong with any step before the first game is played, and returns the warnings.
fn check(draft: &Draft, experiment: &Experiment) -> Result<Vec<Diagnostic>> {
    let (mut stand_ins, mut warnings) = (Outputs::default(), Vec::new());
    for (index, step) in experiment.steps.iter().enumerate() {
        let alone = experiment.step_alone(index, &stand_ins);
        let blame = |fault: Fault| draft.blame(index, fault.key, fault.diagnostic);
        if let Task::Fit(fitting) = &step.task {
            let start = &alone.sets[&fitting.set];
            Training::new(start, fitting, alone.seed).map_err(blame)?;
            stand_ins.sets.insert(step.name.clone(), start.clone());
        } else {
            warnings.extend(Plan::new(&alone).map_err(blame)?.warnings);
        }
    }
    Ok(warnings)
}

/// Runs an experiment of one step in `path`, and adds what it makes to `outputs`.
fn run_step(experiment: &Experiment, path: &Path, outputs: &mut Outputs) -> Result<Summary> {
    let step = &experiment.steps[0];
    let (folder, findings) = match &step.task {
        Task::Fit(fitting) => {
            // The folder is claimed last, so that bad data leaves nothing in the way of a second try.
            Folder::check_owner(path, experiment)?;
            let (set, summary) = fitting::fit(experiment, fitting)?;
            let folder = Folder::claim(path, experiment)?;
            folder.write(store::WEIGHTS, &set.to_toml(&[]))?;
            outputs.sets.insert(step.name.clone(), set);
            (folder, Findings::Fit(Box::new(summary)))
        }
        Task::Selfplay(_) | Task::Match(_) => {
            let plan = Plan::new(experiment)?;
            let folder = Folder::claim(path, experiment)?;
            let summary = games::play(&plan, &folder, &step.name)?;
            outputs.logs.insert(step.name.clone(), Input::at(&path.join(store::GAMES))?);
            (folder, Findings::Games(Box::new(summary)))
        }
    };
    let summary = Summary::new(&step.name, step.task.kind(), findings);
    folder.write(store::SUMMARY, &summary.to_json())?;
    Ok(summary)
}
