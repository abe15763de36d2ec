//! The books of a run that is being made, or continued.
//!
//! A folder is left as it is until something in it must change. So a run that is refused, or that
//! has nothing left to do, loses nothing.

use std::fs::{self, File};
use std::path::Path;
use std::rc::Rc;

use counterweight::input::{Diagnostic, Result};

use super::executor::Books;
use super::history::Sitting;
use super::{Experiment, Supply, ownership, provenance, replay, stored};
use crate::arena::Entrant;
use crate::base::hashed_file::HashedFile;
use crate::base::input::failed_to;
use crate::base::words::plural;
use crate::base::{atomic, interrupt, observer};
use crate::games::log::Log;
use crate::games::parquet;
use crate::games::record::{Detail, NO_ANSWER, Record};
use crate::work::checksums::Checksums;
use crate::work::files::{CHECKSUMS, EXPERIMENT, GAMES, PARTS, REPORT, SUMMARY};
use crate::work::{Collector, Fill, Folder, Ledger, Play, Product, Spectator, Step, Summary, Task};

pub(super) struct Recorder<'a> {
    supply: Supply<'a>,
    spectators: &'a [Rc<dyn Spectator>],
    sitting: &'a Sitting<'a>,
    /// The run's own folder, while it is not open.
    top: Option<Folder>,
    /// From the run's own down to that of the step at work.
    open: Vec<Open>,
}

struct Open {
    folder: Folder,
    experiment: Experiment,
    /// What it had when it last finished, if it has not changed since.
    finished: Option<Checksums>,
    /// Those of its files that are no longer as they were then.
    edited: Vec<String>,
    /// Of what this run has kept.
    kept: Checksums,
    is_being_changed: bool,
}

impl Open {
    /// Whether it finished with the very experiment that it is to have now.
    fn has_finished_the_same(&self) -> bool {
        let text = self.experiment.to_toml();
        self.finished.as_ref().is_some_and(|sums| sums.vouches_for_text(EXPERIMENT, &text))
    }

    /// Refuses to replace a finished step's results with those of edited settings. The file of a step
    /// that can be extended may be edited, and there the log or the parts refuse any other change.
    fn check_settings(&self) -> Result<()> {
        let is_fixed = self.experiment.is_one_step()
            && self.experiment.steps[0].task.traits().grows_by.is_none();
        if is_fixed
            && self.edited.iter().any(|it| it == EXPERIMENT)
            && !self.has_finished_the_same()
        {
            return Err(stored::changed(
                &self.folder.path().join(EXPERIMENT),
                "undo the change; to run the changed experiment, give another folder with --out",
            ));
        }
        Ok(())
    }
}

impl<'a> Recorder<'a> {
    pub(super) fn new(
        top: Folder,
        supply: Supply<'a>,
        spectators: &'a [Rc<dyn Spectator>],
        sitting: &'a Sitting<'a>,
    ) -> Self {
        Self { supply, spectators, sitting, top: Some(top), open: Vec::new() }
    }

    fn here(&mut self) -> &mut Open {
        self.open.last_mut().expect("a step works in an open folder")
    }

    fn forget_timeouts(&mut self, log: &Log, entrants: &[Entrant]) -> Result<()> {
        let has_no_clock =
            |name: &str| entrants.iter().any(|it| it.name == name && it.limit.tc.is_none());
        let timed_out = |record: &Record| {
            record.forfeit() == Some(NO_ANSWER) && record.culprit().is_some_and(has_no_clock)
        };
        let games = log.read(Detail::Timeless)?.flatten().filter(timed_out).count() as u64;
        if games > 0 {
            let cause = format!(
                "{} ended for want of an answer, under another timeout",
                plural(games, "game")
            );
            observer::warn(&Diagnostic::new(cause, "playing them again"));
            self.begin_changes()?;
            log.forget(timed_out)?;
        }
        Ok(())
    }

    /// Marks each open folder as unfinished, and gives it its experiment.
    fn begin_changes(&mut self) -> Result<()> {
        self.sitting.note_work();
        for open in self.open.iter_mut().filter(|open| !open.is_being_changed) {
            [SUMMARY, REPORT, CHECKSUMS].into_iter().try_for_each(|it| open.folder.remove(it))?;
            for (key, input) in ownership::copied_inputs(&open.experiment) {
                copy_input(input, &open.folder.path().join(key))?;
            }
            open.folder.write(EXPERIMENT, &open.experiment.to_toml())?;
            (open.is_being_changed, open.finished) = (true, None);
        }
        Ok(())
    }
}

impl Drop for Recorder<'_> {
    /// The deepest first, so that each can take itself away if nothing was written.
    fn drop(&mut self) {
        self.open.drain(..).rev().for_each(drop);
    }
}

impl Books for Recorder<'_> {
    fn open(&mut self, experiment: &Experiment, path: &Path) -> Result<()> {
        let folder = self.top.take().map_or_else(|| ownership::claim(path, experiment), Ok)?;
        let finished = Checksums::read(path).ok().flatten();
        let listed = finished.iter().flat_map(|sums| sums.names().map(move |name| (sums, name)));
        let edited = listed.filter(|(sums, name)| !sums.vouches_for(path, name));
        let edited = edited.map(|(_, name)| name.to_owned()).collect();
        let (experiment, kept) = (experiment.clone(), Checksums::default());
        let open = Open { folder, experiment, finished, edited, kept, is_being_changed: false };
        open.check_settings().map(|()| self.open.push(open))
    }

    /// The summary comes last, since it is what marks a run as finished.
    fn close(&mut self, summary: &Summary) -> Result<()> {
        let (here, summary) = (self.here(), summary.to_json());
        here.kept.add_text(EXPERIMENT, &here.experiment.to_toml());
        here.kept.add_text(SUMMARY, &summary);
        here.finished.iter_mut().for_each(|sums| sums.remove(REPORT));
        if here.finished.as_ref() != Some(&here.kept) || here.edited.iter().any(|it| it != REPORT) {
            self.begin_changes()?;
            let here = self.here();
            here.kept.write(here.folder.path())?;
            here.folder.write(SUMMARY, &summary)?;
        }
        let closed = self.open.pop().map(|open| open.folder);
        self.top = closed.filter(|_| self.open.is_empty());
        Ok(())
    }
}

impl Ledger for Recorder<'_> {
    fn play(&mut self, step: &Step, games: &dyn Play) -> Result<()> {
        let (path, stamp) = (self.here().folder.path().to_owned(), step.stamp());
        if self.here().edited.iter().any(|it| it == GAMES) && path.join(GAMES).exists() {
            let cure = "restore it, or delete it to play its games again";
            return Err(stored::changed(&path.join(GAMES), cure));
        }
        let log = Log::stamped(&path, &stamp);
        log.set_aside_damaged_parts()?.iter().for_each(observer::warn);
        provenance::check(&path, games, &stamp)?;
        if has_other_timeout(step, &path) && !games.plan().do_players_change {
            self.forget_timeouts(&log, &games.plan().rules.entrants)?;
        }
        let mut collector = Collector::new(games.plan(), &log, self.spectators)?;
        if collector.awaited().is_some() || path.join(PARTS).exists() || !path.join(GAMES).exists()
        {
            self.begin_changes()?;
        }

        let shield = interrupt::Shield::raise();
        let mut supplied = Ok(());
        if collector.awaited().is_some() {
            collector.show_progress(&step.name);
            supplied = self.supply.give(step, games, &path, &mut collector);
        }
        let (missing, end) = (collector.awaited(), collector.close()?);
        drop(shield);
        if interrupt::has_happened() {
            let cause = format!("interrupted; the finished games are in {}", path.display());
            return Err(Diagnostic::new(cause, "run the same command again to resume"));
        }
        supplied?;
        if let Some(game) = missing {
            let cure = "finish the run that it belongs to";
            return Err(Diagnostic::new(format!("game {game} is missing"), cure));
        }
        log.finish(end)?;
        self.here().kept.add_file(&path, GAMES)
    }

    fn keep_games(&mut self, step: &Step, fill: Fill<'_>) -> Result<()> {
        let path = self.here().folder.path().to_owned();
        let log = path.join(GAMES);
        // A sound log stays byte for byte, since later steps know it by its hash.
        if !log.exists() || replay::compare_with_log(&path, fill) != Ok(None) {
            self.begin_changes()?;
            let written = parquet::write_games(&log, Some(&step.stamp().to_string()), fill);
            if written.is_err() && !log.exists() {
                // Bad input must not keep the folder from the next try.
                self.here().folder.remove(EXPERIMENT)?;
            }
            written?;
        }
        self.here().kept.add_file(&path, GAMES)
    }

    fn keep(&mut self, file: &str, product: Product<'_>) -> Result<()> {
        let (here, text) = (self.here(), product.to_text());
        here.kept.add_text(file, &text);
        if here.folder.has(file, &text) {
            return Ok(());
        }
        let path = here.folder.path().join(file);
        if here.edited.iter().any(|it| it == file) && path.exists() {
            let aside = path.with_added_extension("damaged");
            fs::rename(&path, &aside).map_err(failed_to("rename", &path))?;
            let cure =
                format!("it is written again, and the changed file is now {}", aside.display());
            observer::warn(&stored::changed(&path, &cure));
        }
        self.begin_changes()?;
        self.here().folder.write(file, &text)
    }

    fn may_skip(&mut self, _: &str) -> bool {
        let here = self.here();
        here.has_finished_the_same()
            && here
                .finished
                .as_ref()
                .is_some_and(|sums| sums.vouches_for(here.folder.path(), SUMMARY))
    }

    fn allow(&mut self, _: &str) {}

    fn take_on_trust(&mut self, _: &str) {}
}

/// Whether the timeout has changed since `step` last played in its `folder`.
fn has_other_timeout(step: &Step, folder: &Path) -> bool {
    let timeout = |step: &Task| step.clone().uses().games.and_then(|options| options.timeout);
    let mut stored = Experiment::stored_in(folder).into_iter().flat_map(|it| it.steps);
    stored.any(|it| timeout(&it.task) != timeout(&step.task))
}

fn copy_input(input: &HashedFile, copy: &Path) -> Result<()> {
    if HashedFile::at(copy).is_ok_and(|copy| copy.hash == input.hash) {
        return Ok(());
    }
    atomic::create(copy, |file| {
        let mut original = File::open(&input.path).map_err(failed_to("read", &input.path))?;
        std::io::copy(&mut original, file).map(drop).map_err(failed_to("write", copy))
    })
}
