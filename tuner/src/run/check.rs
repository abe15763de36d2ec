//! Finding what is wrong with any step before the first game is played.

use counterweight::Set;
use counterweight::input::{Diagnostic, Result};

use super::parts::Rehearsal;
use super::sweeping::Course;
use super::{Means, Plan, ablating, improving};
use crate::experiment::{Draft, Experiment, Fault, Outputs, Shard, Task};
use crate::training::Training;

/// Returns the warnings.
pub(super) fn check(
    draft: &Draft,
    experiment: &Experiment,
    means: &Means,
) -> Result<Vec<Diagnostic>> {
    let is_divisible = matches!(&experiment.steps[..], [only] if only.task.is_divisible());
    if experiment.shard != Shard::WHOLE && (!is_divisible || means.slurm.is_some()) {
        let cure =
            "shard a match, self-play or tournament; --slurm spreads a whole experiment by itself";
        return Err(Diagnostic::new("this cannot be run as a shard", cure));
    }
    let (mut stand_ins, mut warnings) = (Outputs::default(), Vec::new());
    for (index, step) in experiment.steps.iter().enumerate() {
        let alone = experiment.step_alone(index, &stand_ins);
        let found = check_step(&alone, means)
            .map_err(|fault| draft.blame(index, fault.key, fault.diagnostic))?;
        for warning in found {
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        }
        if step.task.makes_set() {
            stand_ins.sets.insert(step.name.clone(), alone.sets[step.task.sets()[0]].clone());
        }
    }
    Ok(warnings)
}

fn check_step(alone: &Experiment, means: &Means) -> Result<Vec<Diagnostic>, Fault> {
    let task = &alone.steps[0].task;
    let start = task.sets().first().map(|&name| &alone.sets[name]);
    match task {
        Task::Import(_) => Ok(Vec::new()),
        Task::Fit(fitting) => {
            Training::new(alone, fitting)?;
            let verification = start.and_then(|start| alone.verification(start));
            verification.map_or(Ok(Vec::new()), |it| check_step(&it, means))
        }
        Task::Improve(study) => {
            check_parts(alone, improving::rehearsal(study, start)?, start, means)
        }
        Task::Ablate(study) => check_parts(alone, ablating::rehearsal(study, start)?, start, means),
        Task::Sweep(study) => {
            let tasks = Course::new(alone, study)?.matches().map(|(_, task)| task).collect();
            check_parts(alone, Rehearsal { tasks, set_names: &[] }, None, means)
        }
        Task::Spsa(_) if means.slurm.is_some() => Err(Fault::new(
            "kind",
            "each iteration of SPSA waits for the one before, so it cannot be spread by Slurm",
            "run it on one machine, and raise --pairs to use many cores",
        )),
        Task::Selfplay(_) | Task::Match(_) | Task::Tournament(_) | Task::Spsa(_) => {
            Plan::new(alone, means)?.rehearse()
        }
    }
}

fn check_parts(
    whole: &Experiment,
    rehearsal: Rehearsal,
    set: Option<&Set>,
    means: &Means,
) -> Result<Vec<Diagnostic>, Fault> {
    let sets = rehearsal.set_names.iter().filter_map(|&name| Some((name.to_owned(), set?.clone())));
    let stand_ins = Outputs { sets: sets.collect(), ..Outputs::default() };
    let check = |task| check_step(&whole.part("part", task, &stand_ins), means);
    Ok(rehearsal.tasks.into_iter().map(check).collect::<Result<Vec<_>, _>>()?.concat())
}
