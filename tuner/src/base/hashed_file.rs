//! Files that are known by their contents.

use std::fmt::Display;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use counterweight::input::Result;

use super::input::{Spool, failed_to};

#[derive(Clone, Debug)]
pub(crate) struct HashedFile {
    /// Where it is now.
    pub(crate) path: PathBuf,
    /// BLAKE3, in hexadecimal.
    pub(crate) hash: String,
    /// Whether it is a log that our own sets have played in this run, whose scores need no audit.
    pub(crate) is_played_by_sets: bool,
    /// Keeps the file at `path` alive, if it is temporary.
    spool: Option<Arc<Spool>>,
}

impl HashedFile {
    pub(crate) fn at(path: &Path) -> Result<Self> {
        let spool = Spool::of(path)?.map(Arc::new);
        let path = spool.as_ref().map_or(path, |spool| &spool.path);
        let mut hasher = blake3::Hasher::new();
        File::open(path)
            .and_then(|file| hasher.update_reader(file).map(drop))
            .map_err(failed_to("read", path))?;
        let file = Self::recorded(path.to_owned(), hasher.finalize().to_string());
        Ok(Self { spool, ..file })
    }

    /// A temporary file with this `name` and `text`.
    pub(crate) fn holding(name: &str, text: &str) -> Result<Self> {
        let spool = Spool::holding(name, text.as_bytes())
            .map_err(failed_to("make a temporary copy of", Path::new(name)))?;
        let file = Self::at(&spool.path)?;
        Ok(Self { spool: Some(Arc::new(spool)), ..file })
    }

    /// A file that is said to have this `hash`. It is not opened.
    pub(crate) fn recorded(path: PathBuf, hash: String) -> Self {
        Self { path, hash, is_played_by_sets: false, spool: None }
    }

    pub(crate) fn played_by_sets(self, is_played_by_sets: bool) -> Self {
        Self { is_played_by_sets, ..self }
    }

    /// Its path, without a temporary folder that the user has never heard of.
    pub(crate) fn shown_name(&self) -> impl Display {
        self.path
            .file_name()
            .filter(|_| self.is_temporary())
            .unwrap_or(self.path.as_os_str())
            .display()
    }

    pub(crate) fn is_temporary(&self) -> bool {
        self.spool.is_some()
    }
}
