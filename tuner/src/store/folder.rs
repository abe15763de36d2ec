//! A run folder, and the right to write to it.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use counterweight::bench::SIGNATURE;
use counterweight::input::{Diagnostic, Result};

use super::{EXPERIMENT, GAMES, INPUTS, PARTS, SUMMARY, WEIGHTS, atomic};
use crate::experiment::Experiment;
use crate::input::failed_to;

const LOCK: &str = ".lock";
const ELSEWHERE: &str = "give another folder with --out, or delete this one";

/// A folder that holds one experiment, and that no other process writes to while this exists.
pub(crate) struct Folder {
    path: PathBuf,
    /// The system lets go of it however the process ends.
    _lock: File,
}

impl Folder {
    /// Takes `path` for `experiment`, unless it belongs to another one or is in use.
    pub(crate) fn claim(path: &Path, experiment: &Experiment) -> Result<Self> {
        Self::check_owner(path, experiment)?;
        let failed = failed_to("write to", path);
        fs::create_dir_all(path).map_err(&failed)?;
        let lock = File::create(path.join(LOCK)).map_err(&failed)?;
        // Some network file systems have no locks, which is no reason to refuse them.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            let cause = format!("another process is writing to {}", path.display());
            return Err(Diagnostic::new(cause, "wait for it, or give another folder with --out"));
        }
        // Again, in case another process came and went since the first look.
        Self::check_owner(path, experiment)?;

        let folder = Self { path: path.to_owned(), _lock: lock };
        for (key, input) in &experiment.inputs {
            let copy = path.join(key);
            if key.starts_with(INPUTS) && !copy.exists() {
                atomic::create(&copy, |file| {
                    let mut original =
                        File::open(&input.path).map_err(failed_to("read", &input.path))?;
                    std::io::copy(&mut original, file).map_err(&failed)
                })?;
            }
        }
        folder.write(EXPERIMENT, &experiment.to_toml())?;
        Ok(folder)
    }

    /// The first of `results/NAME`, `results/NAME-2`, … that is free or holds `experiment`. A
    /// finished run serves again only if a new one could not differ from it.
    pub(crate) fn default_path(name: &str, experiment: &Experiment) -> PathBuf {
        let numbered = |n: u32| if n == 1 { name.to_owned() } else { format!("{name}-{n}") };
        let mut paths = (1..).map(|n| Path::new("results").join(numbered(n)));
        let is_stale = |path: &Path| path.join(SUMMARY).exists() && !experiment.is_repeatable();
        paths
            .find(|path| Self::check_owner(path, experiment).is_ok() && !is_stale(path))
            .expect("some number is free")
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn remove(&self, name: &str) -> Result<()> {
        let path = self.path.join(name);
        if path.exists() {
            fs::remove_file(&path).map_err(failed_to("remove", &path))
        } else {
            Ok(())
        }
    }

    pub(crate) fn write(&self, name: &str, text: &str) -> Result<()> {
        atomic::write(&self.path.join(name), text)
    }

    /// Refuses a folder that holds something other than `experiment`.
    pub(crate) fn check_owner(path: &Path, experiment: &Experiment) -> Result<()> {
        let refuse =
            |reason: &str| Err(Diagnostic::new(format!("{} {reason}", path.display()), ELSEWHERE));
        if !path.join(EXPERIMENT).exists() {
            let mut ours = [GAMES, PARTS, SUMMARY, WEIGHTS].into_iter();
            return match ours.find(|name| path.join(name).exists()) {
                Some(name) => refuse(&format!("is not a run folder, and its {name} is in the way")),
                None => Ok(()),
            };
        }
        match Experiment::stored_in(path) {
            Err(fault) => refuse(&format!("holds an experiment that cannot be read ({fault})")),
            Ok(stored) if stored.signature.is_none() => refuse("holds a typed experiment.toml"),
            Ok(stored) if let Some(difference) = experiment.difference_from(&stored) => {
                refuse(&format!("holds a different experiment, with {difference}"))
            }
            Ok(stored) if stored.signature != Some(SIGNATURE) => {
                refuse("was played by a version of the engine that plays other moves")
            }
            Ok(_) => Ok(()),
        }
    }
}
