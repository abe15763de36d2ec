//! A folder belongs to one experiment, and a run writes nothing outside its own.

use std::path::{Component, Path, PathBuf};

use counterweight::input::{Diagnostic, Result};

use super::Experiment;
use crate::base::hashed_file::HashedFile;
use crate::base::input::{entries, failed_to};
use crate::work::Folder;
use crate::work::files::{
    CHECKSUMS, EXPERIMENT, GAMES, INPUTS, LOCK, PARTS, PATH, SLURM, SUMMARY, VERIFY, WEIGHTS,
};

const ELSEWHERE: &str = "give another folder with --out, or delete this one";

/// Takes `path` for `experiment`, unless it belongs to another one or is in use.
pub(super) fn claim(path: &Path, experiment: &Experiment) -> Result<Folder> {
    check(path, experiment)?;
    copied_inputs(experiment).try_for_each(|(key, _)| check_stays_inside(key))?;
    let folder = Folder::lock(path)?.ok_or_else(|| {
        let cause = format!("another process is writing to {}", path.display());
        Diagnostic::new(cause, "wait for it, or give another folder with --out")
    })?;
    // Again, in case another process came and went since the first look.
    check(path, experiment).map(|()| folder)
}

/// The inputs of which its folder keeps a copy, by their paths there.
pub(super) fn copied_inputs(
    experiment: &Experiment,
) -> impl Iterator<Item = (&String, &HashedFile)> {
    experiment.setup.inputs.iter().filter(|(key, _)| Path::new(key).starts_with(INPUTS))
}

/// Refuses a folder that holds something other than `experiment`.
pub(super) fn check(path: &Path, experiment: &Experiment) -> Result<()> {
    let refuse =
        |reason: &str| Err(Diagnostic::new(format!("{} {reason}", path.display()), ELSEWHERE));
    check_links(path, experiment)?;
    if !path.join(EXPERIMENT).exists() {
        let mut ours = [GAMES, PARTS, SUMMARY, WEIGHTS, CHECKSUMS].into_iter();
        return match ours.find(|name| path.join(name).exists()) {
            Some(name) => refuse(&format!("is not a run folder, and its {name} is in the way")),
            None => Ok(()),
        };
    }
    match Experiment::stored_in(path) {
        Err(fault) => refuse(&format!("holds an experiment that cannot be read ({fault})")),
        Ok(stored) if stored.signature.is_none() => refuse("holds a typed experiment.toml"),
        Ok(stored) if let Some(difference) = experiment.conflict_with(&stored) => {
            refuse(&format!("holds a different experiment, with {difference}"))
        }
        Ok(stored) if !stored.has_our_signature() => {
            refuse("was played by a version of the engine that plays other moves")
        }
        Ok(_) => Ok(()),
    }
}

/// A stored experiment may be someone else's, and name any path.
fn check_stays_inside(key: &str) -> Result<()> {
    if Path::new(key).components().all(|part| matches!(part, Component::Normal(_))) {
        return Ok(());
    }
    let cause = format!("the input {key} would be copied out of the run folder");
    Err(Diagnostic::new(cause, "no run writes such a path: do not trust this one"))
}

/// Refuses a link, among what a run of `experiment` writes in `folder`, that leads out of it.
fn check_links(folder: &Path, experiment: &Experiment) -> Result<()> {
    if !folder.is_dir() {
        return Ok(());
    }
    let whole = folder.canonicalize().map_err(failed_to("read", folder))?;
    let is_ours = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let steps = experiment.steps.iter().map(|step| &step.name[..]);
        let mut names = [LOCK, INPUTS, PARTS, PATH, SLURM, VERIFY].into_iter().chain(steps);
        folder.join(EXPERIMENT).exists()
            || names.any(|own| own.to_lowercase() == name.to_lowercase())
            || matches!(name.as_bytes(), [b'0'..=b'9', b'0'..=b'9', b'-', ..])
    };
    let mut unseen: Vec<PathBuf> = entries(folder)?.into_iter().filter(is_ours).collect();
    while let Some(entry) = unseen.pop() {
        if entry.is_symlink() {
            if !entry.canonicalize().is_ok_and(|target| target.starts_with(&whole)) {
                let cause =
                    format!("{} is a link that leads out of its run folder", entry.display());
                let cure = "put a copy in its place, or give another folder with --out";
                return Err(Diagnostic::new(cause, cure));
            }
        } else if entry.is_dir() {
            match entries(&entry) {
                Ok(inner) => unseen.extend(inner),
                // A task of the run may just have removed it.
                Err(_) if !entry.exists() => {}
                Err(fault) => return Err(fault),
            }
        }
    }
    Ok(())
}
