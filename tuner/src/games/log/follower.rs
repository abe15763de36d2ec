//! Reading the games of a log that another process is writing.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use counterweight::input::{Diagnostic, Result};

use super::parts::check_part;
use super::{GAMES, Log, Stamp};
use crate::games::parquet;
use crate::games::record::{Detail, Record};

pub(crate) struct Follower {
    log: Log,
    /// Of the experiment whose games are expected.
    stamp: Stamp,
    /// The files that have been read, with their lengths: `games.parquet` grows if a run is extended.
    read: HashSet<(PathBuf, u64)>,
}

impl Follower {
    pub(crate) fn new(folder: &Path, stamp: &Stamp) -> Self {
        Self { log: Log::in_folder(folder), stamp: stamp.clone(), read: HashSet::new() }
    }

    /// Visits the games of each file that is new. Some may have come before, in a part.
    pub(crate) fn follow(&mut self, mut visit: impl FnMut(Record)) -> Result<()> {
        // A file that cannot be read has just been gathered into another, or will be played again.
        for path in self.log.files().unwrap_or_default() {
            let file = (path.clone(), path.metadata().map_or(0, |metadata| metadata.len()));
            if self.read.contains(&file) || !path.ends_with(GAMES) && check_part(&path).is_err() {
                continue;
            }
            if Stamp::of(&path).is_ok_and(|it| it.is_some_and(|it| it.conflicts_with(&self.stamp)))
            {
                let cause = format!(
                    "{} was played under another experiment, or by another build of an engine",
                    path.display()
                );
                return Err(Diagnostic::new(cause, "restore the build, and delete that folder"));
            }
            let mut read = || {
                parquet::read_games(&path, Detail::Full)?
                    .try_for_each(|record| record.map(&mut visit))
            };
            if read().is_ok() {
                self.read.insert(file);
            }
        }
        Ok(())
    }
}
