//! Finding what is wrong with any step before the first game is played.

use counterweight::input::{Diagnostic, Result};

use super::{Means, Plan, parts};
use crate::experiment::{Draft, Experiment, Fault, Outputs, Shard, Task};
use crate::training::Training;

/// A step, or a part of one, that does one kind of work and has been found sound.
pub(super) struct Piece<'a> {
    /// The index of the step that it belongs to.
    pub(super) step: usize,
    /// How often that step does its like.
    pub(super) times: u32,
    pub(super) alone: &'a Experiment,
    /// If it plays games.
    pub(super) plan: Option<&'a Plan>,
}

struct Checker<'a> {
    means: &'a Means,
    step: usize,
    warnings: Vec<Diagnostic>,
    on_piece: &'a mut dyn FnMut(Piece<'_>),
}

/// Returns the warnings.
pub(super) fn check(
    draft: &Draft,
    experiment: &Experiment,
    means: &Means,
    on_piece: &mut dyn FnMut(Piece<'_>),
) -> Result<Vec<Diagnostic>> {
    let is_divisible = matches!(&experiment.steps[..], [only] if only.task.is_divisible());
    if experiment.shard != Shard::WHOLE && (!is_divisible || means.slurm.is_some()) {
        let cure =
            "shard a match, self-play or tournament; --slurm spreads a whole experiment by itself";
        return Err(Diagnostic::new("this cannot be run as a shard", cure));
    }
    let mut checker = Checker { means, step: 0, warnings: Vec::new(), on_piece };
    let mut stand_ins = Outputs::default();
    for (index, step) in experiment.steps.iter().enumerate() {
        let alone = experiment.step_alone(index, &stand_ins);
        checker.step = index;
        checker
            .check(&alone, 1)
            .map_err(|fault| draft.blame(index, fault.key, fault.diagnostic))?;
        if step.task.makes_set() {
            stand_ins.sets.insert(step.name.clone(), alone.sets[step.task.sets()[0]].clone());
        }
    }
    Ok(checker.warnings)
}

impl Checker<'_> {
    fn check(&mut self, alone: &Experiment, times: u32) -> Result<(), Fault> {
        let task = &alone.steps[0].task;
        let start = alone.own_set();
        let piece = Piece { step: self.step, times, alone, plan: None };
        match task {
            Task::Import(_) => (self.on_piece)(piece),
            Task::Fit(fitting) => {
                Training::new(alone, fitting)?;
                (self.on_piece)(piece);
                if let Some(verification) = start.and_then(|start| alone.verification(start)) {
                    self.check(&verification, times)?;
                }
            }
            Task::Spsa(_) if self.means.slurm.is_some() => {
                return Err(Fault::new(
                    "kind",
                    "each iteration of SPSA waits for the one before, so it cannot be spread by Slurm",
                    "run it on one machine, and raise --pairs to use many cores",
                ));
            }
            Task::Selfplay(_) | Task::Match(_) | Task::Tournament(_) | Task::Spsa(_) => {
                let plan = Plan::new(alone, self.means)?;
                for warning in plan.rehearse()? {
                    if !self.warnings.contains(warning) {
                        self.warnings.push(warning.clone());
                    }
                }
                (self.on_piece)(Piece { plan: Some(&plan), ..piece });
            }
            _ => {
                let rehearsal = parts::rehearsal(alone)?;
                let stand_in = |&name: &&str| Some((name.to_owned(), start?.clone()));
                let sets = rehearsal.set_names.iter().filter_map(stand_in).collect();
                let stand_ins = Outputs { sets, ..Outputs::default() };
                for (times, task) in rehearsal.tasks {
                    self.check(&alone.part("part", task, &stand_ins), times)?;
                }
            }
        }
        Ok(())
    }
}
