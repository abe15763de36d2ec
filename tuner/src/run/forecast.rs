//! Finding what is wrong with any step before the first game is played, and what it would all cost.

use std::time::Duration;

use counterweight::input::{Diagnostic, Result};
use indicatif::HumanDuration;
use serde::Serialize;

use super::{Destination, Draft, Experiment, Means, Slurm};
use crate::arena::Shard;
use crate::base::observer;
use crate::base::words::count;
use crate::view::{Section, Table};
use crate::work::{Bill, Cost, Outputs, files};

#[derive(Serialize)]
pub(crate) struct Forecast {
    steps: Vec<Cost>,
    games: u64,
    seconds: f64,
    edition: counterweight::Edition,
    folder: String,
    notes: Vec<String>,
}

/// Resolves `draft` and checks each of its steps. That starts each outside engine, and so pins its
/// build.
pub(super) fn rehearse(
    draft: Draft,
    destination: Destination<'_>,
    means: &Means,
    is_timed: bool,
) -> Result<(Experiment, Bill)> {
    let edition = draft.edition().unwrap_or_else(|| destination.edition_for(&draft));
    let draft = draft.in_edition(edition)?;
    let mut experiment = draft.resolve()?;
    experiment.continue_in(destination);
    if experiment.setup.shard != Shard::WHOLE
        && (!experiment.is_divisible() || means.slurm.is_some())
    {
        let cure =
            "shard a match, self-play or tournament; --slurm spreads a whole experiment by itself";
        return Err(Diagnostic::new("this cannot be run as a shard", cure));
    }
    let mut bill = Bill::new(is_timed, means.slurm.as_ref().map(Slurm::cpus));
    let mut stand_ins = Outputs::default();
    for index in 0..experiment.steps.len() {
        let step = experiment.step(index, &stand_ins);
        if experiment.begins_typed_step(index) {
            bill.forget_trials();
        }
        bill.add(&step, &means.engines).map_err(|it| draft.blame(index, it.key, it.diagnostic))?;
        if step.task.makes_set() {
            stand_ins.sets.insert(step.name.clone(), step.setup.sets[&step.task.sets()[0]].clone());
        }
    }
    bill.warnings.iter().for_each(observer::warn);
    experiment.setup.builds = means.engines.build_hashes();
    Ok((experiment, bill))
}

/// Checks `draft` as a run would, and writes nothing.
pub(crate) fn forecast(
    draft: Draft,
    destination: Destination<'_>,
    means: &Means,
) -> Result<Forecast> {
    let (experiment, Bill { steps, has_test, .. }) = rehearse(draft, destination, means, true)?;
    let path = destination.preview(&experiment)?;
    let notes = [
        (
            has_test,
            "An SPRT is counted at its longest expected length. A clear result ends it sooner.",
        ),
        (
            path.join(files::EXPERIMENT).exists(),
            "The folder holds this experiment already, so what is done will not be done again.",
        ),
    ];
    Ok(Forecast {
        games: steps.iter().map(|step| step.games).sum(),
        seconds: steps.iter().map(|step| step.seconds).sum(),
        steps,
        edition: experiment.setup.edition,
        folder: path.display().to_string(),
        notes: notes.into_iter().filter(|note| note.0).map(|note| note.1.into()).collect(),
    })
}

impl Forecast {
    pub(crate) fn section(&self) -> Section {
        let mut table = Table::new(&["Step", "Kind", ">Games", ">About"]);
        for step in &self.steps {
            table.add([
                step.name.clone(),
                step.kind.into(),
                count(step.games),
                roughly(step.seconds),
            ]);
        }
        let mut section = Section::new(format!("Ready to run, in about {}", roughly(self.seconds)));
        section.table(table);
        section.fact("Edition", self.edition.to_string());
        section.fact("Folder", format!("{}; nothing has been written", self.folder));
        section.notes(&self.notes);
        section
    }
}

fn roughly(seconds: f64) -> String {
    const LONGEST: f64 = 1e15;
    HumanDuration(Duration::from_secs_f64(seconds.clamp(1.0, LONGEST))).to_string()
}
