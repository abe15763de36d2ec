//! `checksums.txt`: the BLAKE3 hash of each file that a finished run wrote, as `b3sum` lists them.
//! It shows an edit even where nothing can be worked out again.

use std::collections::BTreeMap;
use std::path::Path;

use counterweight::input::{Diagnostic, Result};

use super::files::{CHECKSUMS, GAMES};
use crate::base::atomic;
use crate::base::hashed_file::HashedFile;
use crate::base::input::{self, failed_to};

/// By file name.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Checksums(BTreeMap<String, String>);

impl Checksums {
    /// There are none for a run that is unfinished, or that release 1 made.
    pub(crate) fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(CHECKSUMS);
        if !path.exists() {
            return Ok(None);
        }
        let (mut lines, mut sums) = (input::lines(&path)?, Self::default());
        while let Some(line) = lines.next_line()? {
            let is_sound = |&(hash, name): &(&str, &str)| {
                blake3::Hash::from_hex(hash).is_ok()
                    && Path::new(name).file_name().is_some_and(|plain| plain == name)
            };
            let damaged = || line.blame(Diagnostic::new("this is no checksum", "restore the file"));
            let (hash, name) = line.text.split_once("  ").filter(is_sound).ok_or_else(damaged)?;
            sums.0.insert(name.to_owned(), hash.to_owned());
        }
        Ok(Some(sums))
    }

    pub(crate) fn write(&self, folder: &Path) -> Result<()> {
        let lines = self.0.iter().map(|(name, hash)| format!("{hash}  {name}\n"));
        atomic::write(&folder.join(CHECKSUMS), &lines.collect::<String>())
    }

    pub(crate) fn add_text(&mut self, name: &str, text: &str) {
        self.0.insert(name.to_owned(), hash_of_text(text));
    }

    pub(crate) fn add_file(&mut self, folder: &Path, name: &str) -> Result<()> {
        self.0.insert(name.to_owned(), hash_of_file(&folder.join(name))?);
        Ok(())
    }

    pub(crate) fn remove(&mut self, name: &str) {
        self.0.remove(name);
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// Whether `folder` has the file of this `name` as it was written.
    pub(crate) fn vouches_for(&self, folder: &Path, name: &str) -> bool {
        hash_of_file(&folder.join(name)).is_ok_and(|hash| self.0.get(name) == Some(&hash))
    }

    pub(crate) fn vouches_for_text(&self, name: &str, text: &str) -> bool {
        self.0.get(name) == Some(&hash_of_text(text))
    }
}

/// Git may change line endings on the way to Windows, which is no edit.
fn hash_of_text(text: &str) -> String {
    blake3::hash(text.replace("\r\n", "\n").as_bytes()).to_string()
}

fn hash_of_file(path: &Path) -> Result<String> {
    if path.ends_with(GAMES) {
        return Ok(HashedFile::at(path)?.hash);
    }
    Ok(hash_of_text(&std::fs::read_to_string(path).map_err(failed_to("read", path))?))
}
