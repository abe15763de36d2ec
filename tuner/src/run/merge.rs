//! Joining the shards of a run.

use std::path::{Path, PathBuf};

use counterweight::bench::SIGNATURE;
use counterweight::input::{Diagnostic, Result};

use super::{Means, Plan, games};
use crate::experiment::{Experiment, Shard};
use crate::store::{self, Folder, Log};
use crate::summary::{Findings, Summary};

/// Makes in `out` the run that one machine would have made.
pub(crate) fn merge(shards: &[PathBuf], out: &Path) -> Result<Summary> {
    let whole = whole_of(shards)?;
    whole.check_inputs()?;
    let (plan, step) = (Plan::new(&whole, &Means::default())?, &whole.steps[0]);
    let folder = Folder::claim(out, &whole)?;
    let summary = games::gather(&plan, &folder, &step.name, |collector| {
        for record in Log::read_together(shards)? {
            if collector.take(Some(record?)).is_break() {
                break;
            }
        }
        collector.awaited().map_or(Ok(()), |game| {
            let number = game / plan.schedule.games_per_round() % shards.len() as u32 + 1;
            let cause =
                format!("there is a gap: shard {number}/{} lacks game {game}", shards.len());
            Err(Diagnostic::new(cause, "run that shard's command again to finish it"))
        })
    })?;
    let summary = Summary::new(&step.name, step.task.kind(), Findings::Games(Box::new(summary)));
    folder.write(store::SUMMARY, &summary.to_json())?;
    super::write_report(out)?;
    Ok(summary)
}

/// The experiment of which `shards` are every shard, once each.
fn whole_of(shards: &[PathBuf]) -> Result<Experiment> {
    let first = Experiment::stored_in(&shards[0])?;
    let whole = |experiment: &Experiment| Experiment {
        shard: Shard::WHOLE,
        description: String::new(),
        ..experiment.clone()
    };
    let mut holders: Vec<Option<&Path>> = vec![None; first.shard.count as usize];
    for path in shards {
        let (experiment, name) = (Experiment::stored_in(path)?, path.display());
        let refuse = |cause: String, cure: &str| Err(Diagnostic::new(cause, cure));
        if !matches!(&experiment.steps[..], [only] if only.task.is_divisible()) {
            return refuse(
                format!("{name} is not a shard"),
                "give folders that were run with --shard",
            );
        }
        if experiment.signature != Some(SIGNATURE) {
            let cause = format!(
                "{name} was played by an engine whose signature is not this one's, {SIGNATURE}"
            );
            return refuse(cause, "run every shard and the merge with one version");
        }
        if whole(&experiment) != whole(&first) {
            return refuse(
                format!("{name} holds a different experiment from {}", shards[0].display()),
                "run every shard with the same command",
            );
        }
        if experiment.shard.count != first.shard.count {
            return refuse(
                format!("shards {} and {} overlap", first.shard, experiment.shard),
                "give shards of one count",
            );
        }
        if let Some(other) = holders[experiment.shard.number as usize - 1].replace(path) {
            return refuse(
                format!(
                    "{} and {name} overlap: both are shard {}",
                    other.display(),
                    experiment.shard
                ),
                "give each shard once",
            );
        }
    }
    if let Some(gap) = holders.iter().position(Option::is_none) {
        return Err(Diagnostic::new(
            format!("there is a gap: shard {}/{} is missing", gap + 1, holders.len()),
            "give every shard",
        ));
    }
    Ok(Experiment { shard: Shard::WHOLE, ..first })
}
