//! Joining the shards of a run.

use std::path::{Path, PathBuf};

use counterweight::input::{Diagnostic, Result};

use super::resolve::changed_input;
use super::{Audience, Experiment, Means, Supply, ownership, provenance, stored};
use crate::arena::Shard;
use crate::base::hashed_file::HashedFile;
use crate::games::log::Log;
use crate::work::{Collector, Play, Step, Summary, files};

/// Makes in `out` the run that one machine would have made.
pub(crate) fn merge(
    shards: &[PathBuf],
    out: &Path,
    audience: &mut dyn Audience,
) -> Result<Summary> {
    let whole = whole_of(shards)?;
    for input in whole.setup.inputs.values() {
        if HashedFile::at(&input.path)?.hash != input.hash {
            return Err(changed_input(&input.path));
        }
    }
    let folder = ownership::claim(out, &whole)?;
    super::record(&whole, folder, Supply::Shards(shards), &Means::default(), audience)
}

/// Gives the `collector` the games of `shards`.
pub(super) fn collect(
    shards: &[PathBuf],
    step: &Step,
    games: &dyn Play,
    collector: &mut Collector<'_>,
) -> Result<()> {
    for shard in shards {
        stored::check_unedited(shard, &[files::GAMES])?;
        provenance::check(shard, games, &step.stamp())?;
    }
    for record in Log::read_together(shards)? {
        if collector.take(Some(record?)).is_break() {
            break;
        }
    }
    collector.awaited().map_or(Ok(()), |game| {
        let number = game / games.plan().schedule.games_per_round() % shards.len() as u32 + 1;
        let cause = format!("there is a gap: shard {number}/{} lacks game {game}", shards.len());
        Err(Diagnostic::new(cause, "run that shard's command again to finish it"))
    })
}

/// The experiment of which `shards` are every shard, once each.
fn whole_of(shards: &[PathBuf]) -> Result<Experiment> {
    let read = shards.iter().map(|path| Ok((Experiment::stored_in(path)?, path.as_path())));
    let mut shards: Vec<(Experiment, &Path)> = read.collect::<Result<_>>()?;
    // The rest are compared with the first, which must know its builds if any does.
    shards.sort_by_key(|(experiment, _)| experiment.setup.builds.is_empty());
    let (first, first_path) = &shards[0];
    let whole = |experiment: &Experiment| {
        let mut whole = experiment.clone();
        whole.setup.shard = Shard::WHOLE;
        whole
    };
    let mut holders: Vec<Option<&Path>> = vec![None; first.setup.shard.count as usize];
    for (experiment, path) in &shards {
        let name = path.display();
        let refuse = |cause: String, cure: &str| Err(Diagnostic::new(cause, cure));
        if !experiment.is_divisible() {
            return refuse(
                format!("{name} is not a shard"),
                "give folders that were run with --shard",
            );
        }
        if !experiment.has_our_signature() {
            let cause = format!("{name} was played by an engine with another signature");
            return refuse(cause, "run every shard and the merge with one version");
        }
        if let Some(difference) = whole(first).difference_from(&whole(experiment)) {
            return refuse(
                format!(
                    "{name} holds a different experiment from {}, with {difference}",
                    first_path.display()
                ),
                "run every shard with the same command",
            );
        }
        if experiment.setup.shard.count != first.setup.shard.count {
            return refuse(
                format!("shards {} and {} overlap", first.setup.shard, experiment.setup.shard),
                "give shards of one count",
            );
        }
        if let Some(other) = holders[experiment.setup.shard.number as usize - 1].replace(path) {
            return refuse(
                format!(
                    "{} and {name} overlap: both are shard {}",
                    other.display(),
                    experiment.setup.shard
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
    Ok(whole(first))
}
