//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use counterweight::input::Result;

use crate::base::input::failed_to;

/// Has `fill` write a hidden file beside `path`, and renames that once it is safely on disk.
pub(crate) fn create<T>(path: &Path, fill: impl FnOnce(&mut File) -> Result<T>) -> Result<T> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let draft = path.with_file_name(format!(".{name}.draft"));
    let failed = failed_to("write", path);
    let attempt = || {
        fs::create_dir_all(path.parent().unwrap_or(path)).map_err(&failed)?;
        // A draft that was left behind may be a link to anywhere.
        let _ = fs::remove_file(&draft);
        let mut file = File::create_new(&draft).map_err(&failed)?;
        let filled = fill(&mut file)?;
        file.sync_all().map_err(&failed)?;
        drop(file);
        fs::rename(&draft, path).map_err(&failed)?;
        Ok(filled)
    };
    attempt().inspect_err(|_| drop(fs::remove_file(&draft)))
}

pub(crate) fn write(path: &Path, text: &str) -> Result<()> {
    create(path, |file| file.write_all(text.as_bytes()).map_err(failed_to("write", path)))
}
