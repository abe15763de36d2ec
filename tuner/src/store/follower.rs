//! Reading the games of a log that another process is writing.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::log::check_part;
use super::{GAMES, Log, parquet};
use crate::record::Record;

pub(crate) struct Follower {
    log: Log,
    /// The files that have been read, with their lengths: `games.parquet` grows if a run is extended.
    read: HashSet<(PathBuf, u64)>,
}

impl Follower {
    pub(crate) fn new(folder: &Path) -> Self {
        Self { log: Log::in_folder(folder), read: HashSet::new() }
    }

    /// Visits the games of each file that is new. Some may have come before, in a part.
    pub(crate) fn follow(&mut self, mut visit: impl FnMut(Record)) {
        // A file that cannot be read has just been gathered into another, or will be played again.
        for (_, path) in self.log.files().unwrap_or_default() {
            let file = (path.clone(), path.metadata().map_or(0, |metadata| metadata.len()));
            let mut read = || parquet::read(&path)?.try_for_each(|record| record.map(&mut visit));
            let is_sound = || path.ends_with(GAMES) || check_part(&path).is_ok();
            if !self.read.contains(&file) && is_sound() && read().is_ok() {
                self.read.insert(file);
            }
        }
    }
}
