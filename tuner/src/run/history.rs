//! `run.json`: when a run was made, by what, and why. Nothing in it is compared or checksummed.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use counterweight::input::Result;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use super::{Experiment, Means};
use crate::arena::PlayerSpec;
use crate::base::{atomic, words};
use crate::view::Section;
use crate::work::files::HISTORY;

#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct History {
    pub(crate) note: Option<String>,
    pub(crate) started: Option<Timestamp>,
    /// When it was last at work.
    pub(crate) ended: Option<Timestamp>,
    /// At work, without the time for which it was stopped.
    pub(crate) seconds: Option<f64>,
    /// Ours, when it was last at work.
    pub(crate) version: Option<String>,
    /// What each outside engine calls itself, by its name as a player.
    pub(crate) engines: BTreeMap<String, String>,
}

impl History {
    /// It is empty if the run has none, as in release 1.
    pub(super) fn of(run: &Path) -> Self {
        let stored = std::fs::read(run.join(HISTORY)).ok();
        stored.and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default()
    }

    fn store(&self, run: &Path) -> Result<()> {
        let json = serde_json::to_string_pretty(self).expect("a history has a JSON form");
        atomic::write(&run.join(HISTORY), &(json + "\n"))
    }

    pub(super) fn duration(&self) -> Option<String> {
        Duration::try_from_secs_f64(self.seconds?).ok().map(words::duration)
    }

    pub(super) fn section(&self) -> Section {
        let mut section = Section::new("The run");
        let facts = [
            ("Note", self.note.clone()),
            ("Started", self.started.map(local_time)),
            ("Took", self.duration()),
            ("Counterweight", self.version.clone()),
        ];
        for (label, text) in facts {
            text.into_iter().for_each(|text| section.fact(label, text));
        }
        self.engines.iter().for_each(|(player, name)| section.fact(player, name));
        section
    }
}

/// To the minute.
pub(super) fn local_time(time: Timestamp) -> String {
    time.to_zoned_datetime(TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string()
}

/// One process's work on a run.
pub(super) struct Sitting<'a> {
    run: &'a Path,
    before: History,
    /// But for the time that this takes.
    after: History,
    began: Instant,
    has_worked: AtomicBool,
}

impl<'a> Sitting<'a> {
    pub(super) fn begin(run: &'a Path, experiment: &Experiment, means: &Means) -> Self {
        let before = History::of(run);
        let mut after = History {
            note: means.note.clone().or(before.note.clone()).filter(|note| !note.is_empty()),
            started: before.started.or_else(now),
            version: Some(env!("CARGO_PKG_VERSION").into()),
            ..before.clone()
        };
        for players in experiment.steps.iter().map(|step| step.task.players()) {
            let names = PlayerSpec::names_of(&players, experiment.setup.edition);
            let own_names = players.iter().map(|player| means.engines.name_of(&player.set));
            after
                .engines
                .extend(names.into_iter().zip(own_names).filter_map(|it| Some((it.0, it.1?))));
        }
        Self { run, before, after, began: Instant::now(), has_worked: AtomicBool::new(false) }
    }

    /// Says that the run has found something to do.
    pub(super) fn note_work(&self) {
        self.has_worked.store(true, Relaxed);
    }

    pub(super) fn has_worked(&self) -> bool {
        self.has_worked.load(Relaxed)
    }

    /// Stores the time so far.
    pub(super) fn record(&self) -> Result<()> {
        let seconds = self.before.seconds.unwrap_or_default() + self.began.elapsed().as_secs_f64();
        let seconds = Some((seconds * 1e3).round() / 1e3);
        History { ended: now(), seconds, ..self.after.clone() }.store(self.run)
    }

    /// A run that had nothing left to do keeps its times, but can be given a note.
    pub(super) fn end(&self) -> Result<()> {
        match self.has_worked() {
            true => self.record(),
            false if self.after.note == self.before.note => Ok(()),
            false => {
                History { note: self.after.note.clone(), ..self.before.clone() }.store(self.run)
            }
        }
    }
}

/// To the millisecond, which is enough to put runs in order.
fn now() -> Option<Timestamp> {
    Timestamp::from_millisecond(Timestamp::now().as_millisecond()).ok()
}
