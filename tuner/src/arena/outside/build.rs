//! One run plays one build of an engine, though its author may rebuild it meanwhile.
//!
//! The engine's files are pinned when it first starts. It is started from where it lies until one
//! of them changes, and after that from a copy of the pinned file.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};
use std::time::SystemTime;

use counterweight::input::{Diagnostic, Result};
use tempfile::TempDir;

use super::build_files::{self, BuildFile};
use super::lock;
use crate::base::hashed_file::HashedFile;
use crate::base::input::failed_to;
use crate::base::observer;

#[derive(Default)]
pub(crate) struct Build {
    files: Mutex<Option<Vec<Pinned>>>,
    /// Why it can no longer be started. That is no fault of the engine's, so the run stops.
    pub(super) obstacle: OnceLock<Diagnostic>,
}

struct Pinned {
    file: BuildFile,
    hash: String,
    /// While these stay the same, the file is not hashed again.
    length_and_time: Option<(u64, SystemTime)>,
    permissions: fs::Permissions,
    /// It has no name, so not even a kill leaves it behind.
    contents: File,
    stand_in: Option<(TempDir, PathBuf)>,
}

impl Build {
    /// Names the build by its files' contents. There is none before its first start.
    pub(super) fn hash(&self) -> Option<String> {
        let files = lock(&self.files);
        let mut hashes: Vec<&str> = files.as_ref()?.iter().map(|it| &it.hash[..]).collect();
        hashes.sort_unstable();
        Some(blake3::hash(hashes.concat().as_bytes()).to_string())
    }

    pub(super) fn lose(&self, cause: String) -> Diagnostic {
        let cure = "restore that build and run the same command again; to rebuild during a run, \
                    name the program itself in the command";
        self.obstacle.get_or_init(|| Diagnostic::new(cause, cure)).clone()
    }

    /// Takes the process `id`, which `words` have just started, for the build, if none is pinned.
    pub(super) fn pin(&self, words: &[PathBuf], id: u32) -> Result<()> {
        let mut files = lock(&self.files);
        if files.is_none() {
            let found = build_files::find(words, id).into_iter();
            // A program may be executable and yet not readable.
            let readable = found.filter(|file| File::open(&file.path).is_ok());
            *files = Some(readable.map(Pinned::new).collect::<Result<_>>()?);
        }
        Ok(())
    }

    /// The command `words`, changed as far as is needed to start the pinned build.
    pub(super) fn command(&self, words: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let mut words = words.to_vec();
        for pinned in lock(&self.files).iter_mut().flatten() {
            if pinned.stand_in.is_none() && pinned.is_in_place() {
                continue;
            }
            let changed = format!("{} has changed during the run", pinned.file.path.display());
            let index = pinned.file.word.ok_or_else(|| self.lose(changed.clone()))?;
            if pinned.stand_in.is_none() {
                let failed = |error| self.lose(format!("{changed}, and no copy runs: {error}"));
                pinned.stand_in = Some(pinned.restore().map_err(failed)?);
                observer::warn(&Diagnostic::new(
                    changed,
                    "going on with a copy of the first build",
                ));
            }
            pinned.stand_in.iter().for_each(|(_, path)| words[index].clone_from(path));
        }
        Ok(words)
    }
}

fn length_and_time(path: &Path) -> Option<(u64, SystemTime)> {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

impl Pinned {
    fn new(file: BuildFile) -> Result<Self> {
        let length_and_time = length_and_time(&file.path);
        let hash = HashedFile::at(&file.path)?.hash;
        let copy = || {
            let (mut original, mut contents) = (File::open(&file.path)?, tempfile::tempfile()?);
            io::copy(&mut original, &mut contents)?;
            Ok((original.metadata()?.permissions(), contents))
        };
        let (permissions, contents) = copy().map_err(failed_to("copy", &file.path))?;
        Ok(Self { file, hash, length_and_time, permissions, contents, stand_in: None })
    }

    fn is_in_place(&mut self) -> bool {
        let now = length_and_time(&self.file.path);
        let is_same = now == self.length_and_time
            || HashedFile::at(&self.file.path).is_ok_and(|file| file.hash == self.hash);
        if is_same {
            self.length_and_time = now;
        }
        is_same
    }

    /// The pinned file, in a folder of its own.
    fn restore(&mut self) -> io::Result<(TempDir, PathBuf)> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join(self.file.path.file_name().unwrap_or_default());
        self.contents.rewind()?;
        io::copy(&mut self.contents, &mut File::create(&path)?)?;
        fs::set_permissions(&path, self.permissions.clone())?;
        // An engine may look for its network or its libraries beside itself.
        #[cfg(unix)]
        for sibling in self.file.path.with_file_name("").read_dir().into_iter().flatten().flatten()
        {
            _ = std::os::unix::fs::symlink(sibling.path(), folder.path().join(sibling.file_name()));
        }
        Ok((folder, path))
    }
}
