//! What a run leaves on disk.

mod atomic;
mod folder;
mod follower;
mod log;
mod parquet;
mod path_file;

use std::path::{Path, PathBuf};

pub(crate) use atomic::{create as create_file, write as write_file};
use counterweight::input::{Diagnostic, Result};
pub(crate) use folder::Folder;
pub(crate) use follower::Follower;
pub(crate) use log::Log;
pub(crate) use parquet::{has_column, is_parquet, read_cells, write as write_games};
pub(crate) use path_file::PathFile;

use crate::experiment::Experiment;
use crate::record::Record;
use crate::summary;

/// Where runs go unless they are told.
pub(crate) const RESULTS: &str = "results";
pub(crate) const EXPERIMENT: &str = "experiment.toml";
pub(crate) const GAMES: &str = "games.parquet";
pub(crate) const SUMMARY: &str = "summary.json";
pub(crate) const REPORT: &str = "report.html";
pub(crate) const WEIGHTS: &str = "weights.toml";
pub(crate) const PARAMETERS: &str = "parameters.txt";
pub(crate) const PATH: &str = "path.csv";
pub(crate) const SLURM: &str = "slurm";
pub(crate) const PARTS: &str = "parts";
pub(crate) const VERIFY: &str = "verify";
pub(crate) const INPUTS: &str = "inputs";

/// Games in the order of their numbers, read a few at a time.
pub(crate) type Games = Box<dyn Iterator<Item = Result<Record>>>;

/// The folder of a step's part. It sorts by `number`, and shows what it can of `title`.
pub(crate) fn part_name(number: u32, title: &str) -> String {
    let letters = title
        .chars()
        .take(48)
        .map(|it| if it.is_ascii_alphanumeric() || it == '-' { it } else { '_' });
    format!("{number:02}-{}", letters.collect::<String>())
}

/// The games in a Parquet file or a run folder, finished or not.
pub(crate) fn read_games(path: &Path) -> Result<Games> {
    if path.is_dir() { Log::of_run(path)?.read() } else { parquet::read(path) }
}

/// The folders of a run's steps that hold games: the run's own, if it has one step.
pub(crate) fn folders_with_games(run: &Path) -> Result<Vec<PathBuf>> {
    let has_games = |folder: &Path| folder.join(GAMES).exists() || folder.join(PARTS).exists();
    if has_games(run) {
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

/// The summary in a run's folder, or as much of it as `T` has room for.
pub(crate) fn read_summary<T: serde::de::DeserializeOwned>(run: &Path) -> Result<T> {
    let path = run.join(SUMMARY);
    let text = std::fs::read(&path).map_err(crate::input::failed_to("read", &path))?;
    let damaged = |error: serde_json::Error| {
        let cure = format!("`{}` writes it again", command_to_finish(run));
        Diagnostic::new(format!("{} is damaged ({error})", path.display()), cure)
    };
    let summary: serde_json::Value = serde_json::from_slice(&text).map_err(damaged)?;
    summary["format"]
        .as_u64()
        .map_or(Ok(()), |format| check_format(&path, format, summary::FORMAT))?;
    serde_json::from_value(summary).map_err(damaged)
}

/// The fault of a `folder` that has no summary yet.
pub(crate) fn unfinished(folder: &Path) -> Diagnostic {
    let cause = format!("the run in {} has not finished", folder.display());
    Diagnostic::new(cause, format!("finish it with `{}`", command_to_finish(folder)))
}

/// A step goes on only with the run that it is part of.
pub(crate) fn command_to_finish(folder: &Path) -> String {
    let is_run = |path: &&Path| {
        let path = Path::new(".").join(path);
        Experiment::stored_in(&path).is_ok_and(|it| it.signature.is_some())
    };
    let whole = folder.ancestors().skip(1).take_while(is_run).last().unwrap_or(folder);
    let whole = Some(whole.to_string_lossy()).filter(|it| !it.is_empty()).unwrap_or(".".into());
    format!("tuner run {}", shlex::try_quote(&whole).unwrap_or_default())
}

/// Refuses a file whose format is newer than the one that is `known`.
fn check_format(path: &Path, format: u64, known: u32) -> Result<()> {
    if format <= known.into() {
        return Ok(());
    }
    let cause =
        format!("{} has format {format}, and this version reads up to {known}", path.display());
    Err(Diagnostic::new(cause, "use a newer Counterweight"))
}

/// The weights of a run's last fit.
pub(crate) fn last_weights(run: &Path) -> Result<PathBuf> {
    let steps = Experiment::stored_in(run)?.steps;
    let mut files = steps
        .iter()
        .rev()
        .map(|step| run.join(&step.name))
        .chain([run.to_owned()])
        .map(|folder| folder.join(WEIGHTS));
    files.find(|file| file.exists()).ok_or_else(|| {
        Diagnostic::new(
            format!("{} holds no weights", run.display()),
            "name a fit's folder, or a set",
        )
    })
}

/// What a folder holds, by name.
pub(crate) fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let list = || folder.read_dir()?.map(|entry| Ok(entry?.path())).collect();
    let listed: std::io::Result<Vec<PathBuf>> = list();
    let mut paths = listed.map_err(crate::input::failed_to("read", folder))?;
    paths.sort();
    Ok(paths)
}
