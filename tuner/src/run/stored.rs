//! Reading what a run has stored.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use counterweight::input::{Diagnostic, Result};
use serde_json::Value;

use super::executor::Executor;
use super::verifier::Verifier;
use super::{Experiment, Steps, draft};
use crate::arena::Engines;
use crate::base::observer;
use crate::games::log::folders_with_games;
use crate::steps::Entry;
use crate::work::checksums::Checksums;
use crate::work::{Findings, Summary, files};

pub(super) fn is_preparation(step: &Summary) -> bool {
    Entry::named(&step.kind).is_ok_and(|kind| kind.traits.is_preparation)
}

/// The summary in `folder`, of whatever kind.
pub(crate) fn summary(folder: &Path) -> Result<Summary> {
    let of_step = |json: Value| {
        let kind = Entry::named(json["kind"].as_str().unwrap_or_default());
        (kind.map_err(|fault| Summary::damaged(folder, fault.cause()))?.read_summary)(json, folder)
    };
    let json = Summary::json_in(folder)?;
    if json["kind"] != Steps::KIND {
        return of_step(json);
    }
    let mut whole = Summary::<Steps<Value>>::from_json(json, folder)?;
    let steps: Vec<Summary> = whole.findings.steps.drain(..).map(of_step).collect::<Result<_>>()?;
    if steps.is_empty() {
        return Err(Summary::damaged(folder, "it has no steps"));
    }
    Ok(whole.map(|Steps { grids, .. }| Box::new(Steps { steps, grids }) as Box<dyn Findings>))
}

/// The same, for showing. If it lacks a correction, its figures are worked out again from the games,
/// where the folder has kept those. Without checksums, that is also what shows an edit.
pub(crate) fn corrected_summary(folder: &Path, experiment: &Experiment) -> Result<Summary> {
    let stored = summary(folder)?;
    if !stored.lacks_corrections() && folder.join(files::CHECKSUMS).exists() {
        return Ok(stored);
    }
    let mut verifier = Verifier::new(Some(0));
    let again =
        Executor::new(&mut verifier, &Engines::default(), &mut ()).execute(experiment, folder);
    // A correction may read an import's files otherwise, and the summary is that of the stored games.
    let has_other_games = !verifier.suspects.is_empty()
        && verifier.discrepancies.iter().any(|it| it.file.ends_with(files::GAMES));
    let Some(again) = again.ok().filter(|_| !has_other_games) else { return Ok(stored) };
    let shown = [files::SUMMARY, files::WEIGHTS, files::PATH];
    let edit =
        verifier.discrepancies.iter().find(|it| shown.iter().any(|name| it.file.ends_with(name)));
    edit.map_or(Ok(again), |edit| {
        let cause = format!("the files of {} disagree: {}", folder.display(), edit.text);
        Err(Diagnostic::new(cause, "restore them; `tuner reproduce` on the run names what differs"))
    })
}

/// Refuses a `folder` whose checksums show that a file of one of these `names` has been changed.
pub(crate) fn check_unedited(folder: &Path, names: &[&str]) -> Result<()> {
    let Some(sums) = Checksums::read(folder)? else { return Ok(()) };
    let is_edited = |name: &&&str| folder.join(name).exists() && !sums.vouches_for(folder, name);
    let cure = "restore it; `tuner reproduce` on the run names what differs";
    names.iter().find(is_edited).map_or(Ok(()), |name| Err(changed(&folder.join(name), cure)))
}

/// Warns if `input`, a file or a run that stands for its logs, is not as its run wrote it.
pub(crate) fn warn_if_edited(input: &Path) {
    if input.is_dir() {
        let folders = folders_with_games(input).unwrap_or_default();
        folders.iter().for_each(|folder| warn_if_edited(&folder.join(files::GAMES)));
    } else if let Some((folder, name)) =
        input.parent().zip(input.file_name().and_then(OsStr::to_str))
        && folder.join(files::EXPERIMENT).exists()
        && let Ok(Some(sums)) = Checksums::read(folder)
        && sums.has(name)
        && !sums.vouches_for(folder, name)
    {
        let cure = "it is read as it is now; `tuner reproduce` on the run names what differs";
        observer::warn(&changed(input, cure));
    }
}

pub(super) fn changed(file: &Path, cure: &str) -> Diagnostic {
    Diagnostic::new(format!("{} has changed since the run wrote it", file.display()), cure)
}

/// The fault of a `folder` that has no summary yet.
pub(super) fn unfinished(folder: &Path) -> Diagnostic {
    let cause = format!("the run in {} has not finished", folder.display());
    Diagnostic::new(cause, format!("finish it with `{}`", command_to_finish(folder)))
}

/// A step is resumed only with the run that it is part of.
pub(crate) fn command_to_finish(folder: &Path) -> String {
    let is_run = |path: &&Path| {
        let path = Path::new(".").join(path);
        Experiment::stored_in(&path).is_ok_and(|it| it.signature.is_some())
    };
    let whole = folder.ancestors().skip(1).take_while(is_run).last().unwrap_or(folder);
    let whole = Some(whole.to_string_lossy()).filter(|it| !it.is_empty()).unwrap_or(".".into());
    // A built-in experiment comes before a folder of its name.
    let whole = if draft::is_built_in(&whole) { format!("./{whole}").into() } else { whole };
    format!("tuner run {}", shlex::try_quote(&whole).unwrap_or_default())
}

/// The weights of a run's last fit.
pub(crate) fn last_weights(run: &Path) -> Result<PathBuf> {
    let steps = Experiment::stored_in(run)?.steps;
    let last = steps.iter().rfind(|step| run.join(&step.name).join(files::WEIGHTS).exists());
    let folder = last.map_or(run.to_owned(), |step| run.join(&step.name));
    if let Some(grid) = last.and_then(|step| step.grid()) {
        let cause = format!("each cell of `{grid}` has weights of its own");
        return Err(Diagnostic::new(cause, format!("name one, such as {}", folder.display())));
    }
    Some(folder.join(files::WEIGHTS)).filter(|file| file.exists()).ok_or_else(|| {
        Diagnostic::new(
            format!("{} holds no weights", run.display()),
            "name a fit's folder, or a set",
        )
    })
}
