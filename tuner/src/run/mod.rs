//! Carrying out an experiment, step by step.

mod collector;
mod entrants;
mod fitting;
mod games;
mod importing;
mod merge;
mod plan;
mod reproduce;
mod slurm;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use counterweight::input::{Diagnostic, Result};
pub(crate) use entrants::lone_entrant;
pub(crate) use merge::merge;
use plan::Plan;
pub(crate) use reproduce::reproduce;
pub(crate) use slurm::Slurm;

use crate::arena::Transcript;
use crate::experiment::{Draft, Experiment, Fault, Input, Outputs, Shard, Task};
use crate::store::{self, Folder};
use crate::summary::{Findings, Summary};
use crate::training::Training;
use crate::ui;

/// Where a run goes.
pub(crate) enum Destination<'a> {
    Chosen(&'a Path),
    /// A folder under `results`, named after this.
    Named(&'a str),
}

/// How a run is carried out, which changes nothing in its results.
#[derive(Default)]
pub(crate) struct Means {
    pub(crate) transcript: Option<Arc<Transcript>>,
    pub(crate) slurm: Option<Slurm>,
    /// Shows what is known before a step ends.
    pub(crate) announce: Option<fn(&str)>,
}

/// Runs `draft`, and shows `on_step` each step's summary as it comes.
pub(crate) fn run(
    draft: &Draft,
    destination: Destination<'_>,
    means: &Means,
    on_step: &mut dyn FnMut(&Summary),
) -> Result<(Summary, PathBuf)> {
    let experiment = draft.resolve()?;
    check(draft, &experiment, means)?.iter().for_each(ui::warn);
    let path = match destination {
        Destination::Chosen(path) => path.to_owned(),
        Destination::Named(name) => Folder::default_path(name, &experiment),
    };
    let mut outputs = Outputs::default();
    if experiment.steps.len() == 1 {
        let summary = run_step(&experiment, &path, means, &mut outputs)?;
        on_step(&summary);
        return Ok((summary, path));
    }
    let folder = Folder::claim(&path, &experiment)?;
    folder.remove(store::SUMMARY)?;
    let mut steps = Vec::new();
    for (index, step) in experiment.steps.iter().enumerate() {
        let summary = run_step(
            &experiment.step_alone(index, &outputs),
            &path.join(&step.name),
            means,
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
fn check(draft: &Draft, experiment: &Experiment, means: &Means) -> Result<Vec<Diagnostic>> {
    let is_one_of_games = matches!(&experiment.steps[..], [only] if only.task.games().is_some());
    if experiment.shard != Shard::WHOLE && (!is_one_of_games || means.slurm.is_some()) {
        let cure =
            "shard a match, self-play or tournament; --slurm spreads a whole experiment by itself";
        return Err(Diagnostic::new("this cannot be run as a shard", cure));
    }
    let (mut stand_ins, mut warnings) = (Outputs::default(), Vec::new());
    for (index, step) in experiment.steps.iter().enumerate() {
        let alone = experiment.step_alone(index, &stand_ins);
        let blame = |fault: Fault| draft.blame(index, fault.key, fault.diagnostic);
        match &alone.steps[0].task {
            Task::Import(_) => {}
            Task::Fit(fitting) => {
                Training::new(&alone, fitting).map_err(blame)?;
                if let Some(start) = fitting.set.as_ref().map(|name| &alone.sets[name]) {
                    alone
                        .verification(start)
                        .map(|it| Plan::new(&it, means).map_err(blame))
                        .transpose()?;
                    stand_ins.sets.insert(step.name.clone(), start.clone());
                }
            }
            _ => warnings.extend(Plan::new(&alone, means).and_then(Plan::rehearse).map_err(blame)?),
        }
    }
    Ok(warnings)
}

/// Runs an experiment of one step in `path`, and adds what it makes to `outputs`.
fn run_step(
    experiment: &Experiment,
    path: &Path,
    means: &Means,
    outputs: &mut Outputs,
) -> Result<Summary> {
    let step = &experiment.steps[0];
    let (folder, findings) = match &step.task {
        Task::Fit(fitting) => {
            // The folder is claimed last, so that bad data leaves nothing in the way of a second try.
            Folder::check_owner(path, experiment)?;
            let mut fitted = fitting::fit(experiment, fitting, means)?;
            let folder = Folder::claim(path, experiment)?;
            folder.write(store::WEIGHTS, &fitted.to_toml())?;
            if let Some(verification) =
                fitted.set.as_ref().and_then(|set| experiment.verification(set))
            {
                fitted.summary.verify = Some(run_step(
                    &verification,
                    &path.join(store::VERIFY),
                    means,
                    &mut Outputs::default(),
                )?);
            }
            outputs.sets.extend(fitted.set.map(|set| (step.name.clone(), set)));
            (folder, Findings::Fit(Box::new(fitted.summary)))
        }
        Task::Import(importing) => {
            let folder = Folder::claim(path, experiment)?;
            let summary = importing::import(experiment, importing, &folder)?;
            (folder, Findings::Games(Box::new(summary)))
        }
        Task::Selfplay(_) | Task::Match(_) | Task::Tournament(_) => {
            let plan = Plan::new(experiment, means)?;
            let folder = Folder::claim(path, experiment)?;
            let summary =
                games::gather(&plan, &folder, &step.name, |collector| match &means.slurm {
                    Some(slurm) => slurm.play(experiment, &plan, folder.path(), collector),
                    None => games::play_here(&plan, collector),
                })?;
            (folder, Findings::Games(Box::new(summary)))
        }
    };
    if step.task.makes_log() {
        outputs.logs.insert(step.name.clone(), Input::at(&path.join(store::GAMES))?);
    }
    let summary = Summary::new(&step.name, step.task.kind(), findings);
    folder.write(store::SUMMARY, &summary.to_json())?;
    Ok(summary)
}
