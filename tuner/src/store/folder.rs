//! A run folder, and the right to write to it.

use std::fs::{self, File, TryLockError};
use std::path::{Component, Path, PathBuf};

use counterweight::bench::SIGNATURE;
use counterweight::input::{Diagnostic, Result};

use super::{
    EXPERIMENT, GAMES, INPUTS, PARTS, PATH, RESULTS, SLURM, SUMMARY, VERIFY, WEIGHTS, atomic,
    entries,
};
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
        let copies = experiment.inputs.iter().filter(|(key, _)| Path::new(key).starts_with(INPUTS));
        copies.clone().try_for_each(|(key, _)| check_stays_inside(key))?;
        let failed = failed_to("write to", path);
        fs::create_dir_all(path).map_err(&failed)?;
        let lock = File::create(path.join(LOCK)).map_err(&failed)?;
        // Some network file systems have no locks, which is no reason to refuse them.
        let is_held = || matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
        // `is_in_use` holds it for an instant.
        let is_still_held = || {
            std::thread::sleep(std::time::Duration::from_millis(50));
            is_held()
        };
        if is_held() && is_still_held() {
            let cause = format!("another process is writing to {}", path.display());
            return Err(Diagnostic::new(cause, "wait for it, or give another folder with --out"));
        }
        // Again, in case another process came and went since the first look.
        Self::check_owner(path, experiment)?;

        let folder = Self { path: path.to_owned(), _lock: lock };
        for (key, input) in copies {
            let copy = path.join(key);
            if !copy.exists() {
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
        let mut paths = (1..).map(|n| Path::new(RESULTS).join(numbered(n)));
        let is_stale = |path: &Path| path.join(SUMMARY).exists() && !experiment.is_repeatable();
        paths
            .find(|path| {
                !path.is_symlink() && Self::check_owner(path, experiment).is_ok() && !is_stale(path)
            })
            .expect("some number is free")
    }

    /// Whether some process has claimed `path`.
    pub(crate) fn is_in_use(path: &Path) -> bool {
        let lock = Some(path.join(LOCK))
            .filter(|lock| lock.is_file())
            .and_then(|lock| File::open(lock).ok());
        lock.is_some_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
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
        check_links(path, experiment)?;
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
