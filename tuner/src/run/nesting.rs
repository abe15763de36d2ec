//! A lone step works in the run's own folder. When the experiment gains another, its files move into a
//! subfolder, so that none of its work is done again.

use std::fs;
use std::path::{Path, PathBuf};

use counterweight::input::Result;

use super::Experiment;
use super::Steps;
use crate::base::atomic;
use crate::base::input::{entries, failed_to};
use crate::work::checksums::Checksums;
use crate::work::files::{
    CHECKSUMS, EXPERIMENT, GAMES, INPUTS, PARAMETERS, PARTS, PATH, REPORT, SUMMARY, WEIGHTS,
};
use crate::work::{Folder, Outputs, Summary};

/// Holds the files until all are ready. A move that was cut short goes on from here.
const MOVING: &str = ".moving";
const STEP_FILES: [&str; 7] = [GAMES, PARTS, WEIGHTS, PARAMETERS, PATH, CHECKSUMS, SUMMARY];

/// Makes `folder` ready for `experiment`, if that has several steps and the folder has held one.
pub(super) fn make_room(folder: &Folder, experiment: &Experiment) -> Result<()> {
    let (run, moving) = (folder.path(), folder.path().join(MOVING));
    let stored = Experiment::stored_in(run).ok().filter(|_| !experiment.is_one_step());
    let Some(stored) = stored else { return Ok(()) };
    // The step may have been added to the folder's own file.
    let has_step_summary = Summary::json_in(run).is_ok_and(|it| it["kind"] != Steps::KIND);
    if !stored.is_one_step() && !has_step_summary && !moving.exists() {
        return Ok(());
    }
    let lone: Experiment = stored.step(0, &Outputs::default()).into();
    if !moving.join(EXPERIMENT).exists() {
        fs::create_dir_all(&moving).map_err(failed_to("write to", &moving))?;
        let own_files = STEP_FILES.map(|name| run.join(name)).into_iter().filter(|it| it.exists());
        for entry in own_files.chain(parts_in(run)?) {
            rename(&entry, &moving.join(entry.file_name().unwrap_or_default()))?;
        }
        point_parts_at_inputs(&moving, 2)?;
        rewrite(&moving, &lone, &run.join(EXPERIMENT))?;
    }
    folder.remove(REPORT)?;
    folder.write(EXPERIMENT, &experiment.to_toml())?;
    let name = &Experiment::stored_in(&moving)?.steps[0].name;
    rename(&moving, &run.join(name))
}

fn rename(from: &Path, to: &Path) -> Result<()> {
    fs::rename(from, to).map_err(failed_to("move", from))
}

/// A whole run that someone has put here has a report, and stays.
fn parts_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_part = |it: &PathBuf| {
        let is_plain = !it.is_symlink() && !it.ends_with(MOVING);
        is_plain && it.join(EXPERIMENT).exists() && !it.join(REPORT).exists()
    };
    Ok(entries(folder)?.into_iter().filter(is_part).collect())
}

/// The parts in `folder` are now this `depth` below the copies of the run's inputs.
fn point_parts_at_inputs(folder: &Path, depth: usize) -> Result<()> {
    let moved = |key: &str| match key.trim_start_matches("../") {
        copy if copy != key && Path::new(copy).starts_with(INPUTS) => "../".repeat(depth) + copy,
        _ => key.to_owned(),
    };
    for part in parts_in(folder)? {
        let step = Experiment::stored_in(&part)?.only_step();
        if let Some(step) = step.filter(|it| it.setup.inputs.keys().any(|key| moved(key) != *key)) {
            rewrite(&part, &step.with_paths(moved).into(), &part.join(EXPERIMENT))?;
        }
        point_parts_at_inputs(&part, depth + 1)?;
    }
    Ok(())
}

/// Gives `folder` this `experiment` in place of the `old` file. Its checksums vouch for the new one
/// only if they did for the old, so a fit whose settings were edited is done again.
fn rewrite(folder: &Path, experiment: &Experiment, old: &Path) -> Result<()> {
    let text = experiment.to_toml();
    if let Some(mut sums) = Checksums::read(folder)? {
        match sums.vouches_for(old.parent().unwrap_or(folder), EXPERIMENT) {
            true => sums.add_text(EXPERIMENT, &text),
            false => sums.remove(EXPERIMENT),
        }
        sums.remove(REPORT);
        sums.write(folder)?;
    }
    atomic::write(&folder.join(EXPERIMENT), &text)
}
