//! Finished runs, read and checked for a report or a table.

use std::path::{Path, PathBuf};

use counterweight::input::Result;

use super::Experiment;
use super::{Steps, stored};
use crate::base::input::entries;
use crate::work::files::{CHECKSUMS, EXPERIMENT, GAMES, PATH, SUMMARY};

pub(super) struct Finished {
    /// Its folder's, with a number if another run has that too.
    pub(super) name: String,
    pub(super) folder: PathBuf,
    pub(super) experiment: Experiment,
    pub(super) found: Steps,
}

impl Finished {
    pub(super) fn read_all(folders: &[impl AsRef<Path>]) -> Result<Vec<Self>> {
        let last_part = |folder: &Path| {
            let whole = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
            whole.file_name().unwrap_or_default().to_string_lossy().into_owned()
        };
        let names: Vec<String> = folders.iter().map(|it| last_part(it.as_ref())).collect();
        let read = |(at, name): (usize, &String)| {
            let is_shared = names.iter().filter(|&other| other == name).count() > 1;
            let name = if is_shared { format!("{name} ({})", at + 1) } else { name.clone() };
            Self::read(folders[at].as_ref(), name)
        };
        names.iter().enumerate().map(read).collect()
    }

    fn read(folder: &Path, name: String) -> Result<Self> {
        let is_finished = folder.join(SUMMARY).exists();
        is_finished.then(|| stored::summary(folder)).transpose()?;
        let experiment = Experiment::stored_in(folder)?;
        if !is_finished {
            return Err(stored::unfinished(folder));
        }
        check_folders_unedited(folder)?;
        let found = Steps::of(stored::corrected_summary(folder, &experiment)?);
        Ok(Self { name, folder: folder.to_owned(), experiment, found })
    }
}

/// Refuses to publish figures that were edited.
fn check_folders_unedited(folder: &Path) -> Result<()> {
    stored::check_unedited(folder, &[SUMMARY, EXPERIMENT, GAMES, PATH])?;
    let is_step = |entry: &&PathBuf| !entry.is_symlink() && entry.join(CHECKSUMS).exists();
    entries(folder)?.iter().filter(is_step).try_for_each(|step| check_folders_unedited(step))
}
