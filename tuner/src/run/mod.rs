//! Carrying out an experiment, step by step.

mod ablating;
mod check;
mod collector;
mod entrants;
mod fitting;
mod forecast;
mod games;
mod importing;
mod improving;
mod merge;
mod parts;
mod plan;
mod reproduce;
mod slurm;
mod spsa;
mod sweeping;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use counterweight::input::Result;
pub(crate) use entrants::lone_entrant;
pub(crate) use forecast::{Forecast, forecast};
pub(crate) use merge::merge;
use parts::Parts;
use plan::Plan;
pub(crate) use reproduce::reproduce;
pub(crate) use slurm::Slurm;

use crate::arena::Transcript;
use crate::experiment::{Draft, Experiment, Input, Outputs, Task};
use crate::report::Report;
use crate::store::{self, Folder, Log};
use crate::summary::{Findings, Summary};
use crate::ui;

/// Where a run goes.
pub(crate) enum Destination<'a> {
    Chosen(&'a Path),
    /// A folder under `results`, named after this.
    Named(&'a str),
}

impl Destination<'_> {
    fn path(&self, experiment: &Experiment) -> PathBuf {
        match *self {
            Self::Chosen(path) => path.to_owned(),
            Self::Named(name) => Folder::default_path(name, experiment),
        }
    }
}

/// How a run is carried out, which changes nothing in its results.
#[derive(Clone, Default)]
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
    check::check(draft, &experiment, means, &mut |_| {})?.iter().for_each(ui::warn);
    let path = destination.path(&experiment);
    let mut outputs = Outputs::default();
    if experiment.steps.len() == 1 {
        let summary = run_step(&experiment, &path, means, &mut outputs)?;
        on_step(&summary);
        write_report(&path)?;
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
    write_report(&path)?;
    Ok((summary, path))
}

fn write_report(run: &Path) -> Result<()> {
    store::write_file(&run.join(store::REPORT), &Report::of(&[run])?.html())
}

/// Runs an experiment of one step in `path`, and adds what it makes to `outputs`.
fn run_step(
    experiment: &Experiment,
    path: &Path,
    means: &Means,
    outputs: &mut Outputs,
) -> Result<Summary> {
    let step = &experiment.steps[0];
    let quietly = Means { announce: None, ..means.clone() };
    let mut perform = |part: &Experiment, path: &Path, outputs: &mut Outputs| {
        run_step(part, path, &quietly, outputs)
    };
    let mut parts = Parts::of(experiment, path, &mut perform);
    let (folder, set, findings) = match &step.task {
        Task::Fit(fitting) => {
            let (folder, set, mut summary) = fitting::fit_in(path, experiment, fitting, means)?;
            if let Some(verification) = set.as_ref().and_then(|set| experiment.verification(set)) {
                summary.verify = Some(run_step(
                    &verification,
                    &path.join(store::VERIFY),
                    means,
                    &mut Outputs::default(),
                )?);
            }
            (folder, set, Findings::Fit(Box::new(summary)))
        }
        Task::Import(importing) => {
            let folder = Folder::claim(path, experiment)?;
            let summary = importing::import(experiment, importing, &folder)?;
            (folder, None, Findings::Games(Box::new(summary)))
        }
        Task::Selfplay(_) | Task::Match(_) | Task::Tournament(_) | Task::Spsa(_) => {
            let plan = Plan::new(experiment, means)?;
            let folder = Folder::claim(path, experiment)?;
            let games =
                games::gather(&plan, &folder, &step.name, |collector| match &means.slurm {
                    Some(slurm) => slurm.play(experiment, &plan, folder.path(), collector),
                    None => games::play_here(&plan, &folder, collector),
                })?;
            if let (Task::Spsa(study), Some(spsa)) = (&step.task, &plan.spsa) {
                let outcome =
                    spsa.conclude(study, &plan, (&Log::in_folder(path), games), &mut parts)?;
                folder.write(store::PARAMETERS, &outcome.parameters)?;
                outcome
                    .set
                    .iter()
                    .try_for_each(|set| folder.write(store::WEIGHTS, &set.to_toml(&[])))?;
                (folder, outcome.set, Findings::Tuned(Box::new(outcome.summary)))
            } else {
                (folder, None, Findings::Games(Box::new(games)))
            }
        }
        _ => {
            let folder = Folder::claim(path, experiment)?;
            folder.remove(store::SUMMARY)?;
            let (set, findings) = parts::conduct(&step.task, &mut parts, means)?;
            set.iter().try_for_each(|set| folder.write(store::WEIGHTS, &set.to_toml(&[])))?;
            (folder, set, findings)
        }
    };
    outputs.sets.extend(set.map(|set| (step.name.clone(), set)));
    if step.task.makes_log() {
        outputs.logs.insert(step.name.clone(), Input::at(&path.join(store::GAMES))?);
    }
    let summary = Summary::new(&step.name, step.task.kind(), findings);
    folder.write(store::SUMMARY, &summary.to_json())?;
    Ok(summary)
}
