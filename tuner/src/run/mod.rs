//! Whole experiments: reading them, carrying them out, and checking and reporting on what they stored.

mod destination;
mod draft;
mod executor;
mod experiment;
mod feed;
mod finished;
mod forecast;
mod grid;
mod growth;
mod history;
pub(crate) mod identities;
pub(crate) mod listing;
mod live;
mod merge;
mod mismatch;
mod nesting;
mod overview;
mod ownership;
mod probation;
mod provenance;
mod recorder;
mod replay;
pub(crate) mod report;
mod reproduce;
mod resolve;
pub(crate) mod schema;
mod slurm;
mod steps;
pub(crate) mod stored;
mod supply;
pub(crate) mod table;
mod unfinished;
mod verifier;

use std::path::PathBuf;
use std::rc::Rc;

use counterweight::input::Result;
pub(crate) use destination::Destination;
pub(crate) use draft::Draft;
pub(crate) use executor::Audience;
use executor::Executor;
pub(crate) use experiment::Experiment;
pub(crate) use feed::Feed;
pub(crate) use forecast::forecast;
use history::Sitting;
pub(crate) use merge::merge;
use recorder::Recorder;
pub(crate) use reproduce::reproduce;
pub(crate) use slurm::Slurm;
pub(crate) use steps::Steps;
use supply::Supply;

use crate::arena::Engines;
use crate::work::{Folder, Spectator, Summary};

/// How a run is carried out, which changes nothing in its results.
#[derive(Default)]
pub(crate) struct Means {
    pub(crate) engines: Engines,
    pub(crate) slurm: Option<Slurm>,
    pub(crate) spectators: Vec<Rc<dyn Spectator>>,
    /// For finding it later.
    pub(crate) note: Option<String>,
}

/// Runs `draft`, or resumes it. Returns its summary and its folder.
pub(crate) fn run(
    draft: Draft,
    destination: Destination<'_>,
    means: &Means,
    audience: &mut dyn Audience,
) -> Result<(Summary, PathBuf)> {
    let (experiment, _) = forecast::rehearse(draft, destination, means, false)?;
    let folder = destination.claim(&experiment)?;
    let (path, supply) =
        (folder.path().to_owned(), means.slurm.as_ref().map_or(Supply::Here, Supply::Slurm));
    Ok((record(&experiment, folder, supply, means, audience)?, path))
}

fn record(
    experiment: &Experiment,
    folder: Folder,
    supply: Supply<'_>,
    means: &Means,
    audience: &mut dyn Audience,
) -> Result<Summary> {
    let path = folder.path().to_owned();
    nesting::make_room(&folder, experiment)?;
    let sitting = Sitting::begin(&path, experiment, means);
    let mut recorder = Recorder::new(folder, supply, &means.spectators, &sitting);
    let summary = live::keep_current(&path, &sitting, || {
        Executor::new(&mut recorder, &means.engines, audience).execute(experiment, &path)
    })?;
    sitting.end()?;
    report::store(&path, &report::of(&[&path])?.html())?;
    Ok(summary)
}
