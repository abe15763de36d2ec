//! A run folder, and the right to write to it.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use counterweight::input::Result;

use super::files::LOCK;
use crate::base::atomic;
use crate::base::input::{entries, failed_to};

/// A folder that no other process writes to while this exists.
pub(crate) struct Folder {
    path: PathBuf,
    /// The system lets go of it however the process ends.
    _lock: File,
    /// The folders that were made for it, the deepest first.
    made: Vec<PathBuf>,
}

impl Folder {
    /// There is none if another process has it.
    pub(crate) fn lock(path: &Path) -> Result<Option<Self>> {
        let is_new = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
        let made = path.ancestors().take_while(is_new).map(Path::to_owned).collect();
        let failed = failed_to("write to", path);
        fs::create_dir_all(path).map_err(&failed)?;
        let lock = File::create(path.join(LOCK)).map_err(&failed)?;
        // Some network file systems have no locks, which is no reason to refuse them.
        let is_held = || matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
        // `is_in_use` holds it for an instant.
        let is_still_held = || {
            std::thread::sleep(Duration::from_millis(50));
            is_held()
        };
        // Its holder may also have failed, and taken the folder away.
        if is_held() && is_still_held() || !path.join(LOCK).exists() {
            return Ok(None);
        }
        Ok(Some(Self { path: path.to_owned(), _lock: lock, made }))
    }

    pub(crate) fn is_in_use(path: &Path) -> bool {
        let lock = Some(path.join(LOCK))
            .filter(|lock| lock.is_file())
            .and_then(|lock| File::open(lock).ok());
        lock.is_some_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it has this very `text` under that `name`.
    pub(crate) fn has(&self, name: &str, text: &str) -> bool {
        fs::read(self.path.join(name)).is_ok_and(|stored| stored == text.as_bytes())
    }

    pub(crate) fn write(&self, name: &str, text: &str) -> Result<()> {
        atomic::write(&self.path.join(name), text)
    }

    pub(crate) fn remove(&self, name: &str) -> Result<()> {
        let path = self.path.join(name);
        if path.exists() {
            fs::remove_file(&path).map_err(failed_to("remove", &path))
        } else {
            Ok(())
        }
    }
}

/// A run that fails before it has written anything leaves nothing behind.
impl Drop for Folder {
    fn drop(&mut self) {
        let lock = self.path.join(LOCK);
        if !self.made.is_empty() && entries(&self.path).is_ok_and(|all| all == [lock.clone()]) {
            _ = fs::remove_file(lock).and_then(|()| self.made.iter().try_for_each(fs::remove_dir));
        }
    }
}
