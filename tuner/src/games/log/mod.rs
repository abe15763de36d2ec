//! The games of a run: where they lie in its folder, and how they are saved and read back.

mod follower;
mod parts;
mod stamp;

use std::path::{Path, PathBuf};

use counterweight::input::{Diagnostic, Result};
pub(crate) use follower::Follower;
pub(crate) use parts::Log;
pub(crate) use stamp::Stamp;

use super::parquet::{self, Records};
use super::record::Detail;
use crate::base::input::entries;

/// The file that makes a folder a run's.
pub(crate) const EXPERIMENT: &str = "experiment.toml";
pub(crate) const GAMES: &str = "games.parquet";
pub(crate) const PARTS: &str = "parts";

/// The games in a Parquet file or a run folder, finished or not.
pub(crate) fn read_games(path: &Path, detail: Detail) -> Result<Records> {
    if !path.is_dir() {
        return parquet::read_games(path, detail);
    }
    if let Some(parts) = table_in_parts(path)? {
        let logs = parts.into_iter().map(move |part| {
            parquet::read_games(&part, detail)
                .unwrap_or_else(|fault| Box::new(std::iter::once(Err(fault))))
        });
        return Ok(Box::new(logs.flatten()));
    }
    match &folders_with_games(path)?[..] {
        [only] => {
            let log = Log::in_folder(only);
            log.check_one_stamp().and_then(|()| log.read(detail))
        }
        steps => {
            let steps: Vec<String> = steps.iter().map(|step| step.display().to_string()).collect();
            let cause = format!("several steps of {} played games", path.display());
            Err(Diagnostic::new(cause, format!("name one: {}", steps.join(" or "))))
        }
    }
}

/// The files of a `folder` that is no run's, if another program has written one table there.
pub(crate) fn table_in_parts(folder: &Path) -> Result<Option<Vec<PathBuf>>> {
    if [EXPERIMENT, GAMES, PARTS].iter().any(|name| folder.join(name).exists()) {
        return Ok(None);
    }
    Ok(Some(parquet::parts_in(folder)?).filter(|parts| !parts.is_empty()))
}

/// The folders of a run's steps that hold games: the run's own, if it has one step.
pub(crate) fn folders_with_games(run: &Path) -> Result<Vec<PathBuf>> {
    let has_games = |folder: &Path| folder.join(GAMES).exists() || folder.join(PARTS).exists();
    if has_games(run) || table_in_parts(run)?.is_some() {
        return Ok(vec![run.to_owned()]);
    }
    let mut steps = entries(run)?;
    steps.retain(|step| has_games(step) && run.join(EXPERIMENT).exists());
    if steps.is_empty() {
        let cure = "name the folder of a run that played games, or a file";
        return Err(Diagnostic::new(format!("{} holds no games", run.display()), cure));
    }
    Ok(steps)
}
