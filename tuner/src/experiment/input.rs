//! The files that an experiment reads.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use counterweight::input::{Diagnostic, Result};

use crate::input::{Spool, failed_to};
use crate::store;

/// Inputs up to this many bytes are copied into the run folder. Larger ones stay where they are.
const LARGEST_COPY: u64 = 64 << 20;

/// A file that an experiment reads. Two are equal if their contents are.
#[derive(Clone, Debug)]
pub(crate) struct Input {
    /// Where it is now.
    pub(crate) path: PathBuf,
    /// BLAKE3, in hexadecimal.
    pub(crate) hash: String,
    /// Keeps the file at `path` in being, if it is a copy of what came through a pipe.
    pub(super) spool: Option<Arc<Spool>>,
}

impl PartialEq for Input {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

impl Input {
    pub(super) fn expect_hash(&self, hash: &str) -> Result<()> {
        if self.hash == hash {
            return Ok(());
        }
        let cause = format!("{} has changed since this experiment ran", self.path.display());
        Err(Diagnostic::new(cause, "restore it, or remove its line under [inputs] and run it anew"))
    }

    pub(crate) fn at(path: &Path) -> Result<Self> {
        let spool = Spool::of(path)?.map(Arc::new);
        let path = spool.as_ref().map_or(path, |spool| &spool.path);
        let mut hasher = blake3::Hasher::new();
        File::open(path)
            .and_then(|file| hasher.update_reader(file).map(drop))
            .map_err(failed_to("read", path))?;
        Ok(Self { path: path.to_owned(), hash: hasher.finalize().to_string(), spool })
    }

    /// Its path in the stored experiment.
    pub(super) fn key(&self) -> Result<String> {
        let failed = failed_to("read", &self.path);
        let metadata = self.path.metadata().map_err(&failed)?;
        if metadata.len() > LARGEST_COPY && self.spool.is_none() {
            return Ok(self.path.canonicalize().map_err(failed)?.display().to_string());
        }
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        Ok(format!("{}/{}/{name}", store::INPUTS, &self.hash[..12]))
    }
}
