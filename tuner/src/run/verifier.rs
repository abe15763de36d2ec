//! The books of a run that is being checked. Each file is compared with what the run would write
//! now, and with its checksum. Nothing is written.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use counterweight::input::{Diagnostic, Result};

use super::executor::Books;
use super::{Experiment, mismatch, replay, stored};
use crate::base::input::entries;
use crate::base::words::{count, plural};
use crate::games::log::{Log, Stamp, read_games};
use crate::games::record::Detail;
use crate::work::checksums::Checksums;
use crate::work::corrections::Correction;
use crate::work::files::{
    CHECKSUMS, EXPERIMENT, GAMES, HISTORY, INPUTS, PARTS, REPORT, SUMMARY, WEIGHTS,
};
use crate::work::{Fill, Ledger, Play, Product, Step, Summary};

/// One file that is not as it should be.
pub(super) struct Discrepancy {
    pub(super) file: PathBuf,
    pub(super) text: String,
    /// Whether it says only that the file has changed, and not how.
    is_vague: bool,
}

#[derive(Default)]
pub(super) struct Verifier {
    /// The most games of each step to play again. With it, no fit is repeated.
    sample: Option<u32>,
    /// From the run's own folder down to that of the step at work.
    open: Vec<Visit>,
    pub(super) discrepancies: Vec<Discrepancy>,
    /// Where the run came back within a tolerance.
    pub(super) allowances: Vec<String>,
    pub(super) games_checked: u64,
    pub(super) files_checked: u64,
    /// Work that was not done again.
    pub(super) skipped: Vec<String>,
    /// Figures that no check can work out again.
    pub(super) trusted: Vec<String>,
    /// Those that changed a stored figure, by name.
    pub(super) corrections: BTreeMap<&'static str, &'static Correction>,
    /// Those that may be why a step differs.
    pub(super) suspects: BTreeMap<&'static str, &'static Correction>,
    /// Files and folders that hold no result of the run.
    pub(super) strays: Vec<PathBuf>,
    pub(super) lacks_checksums: bool,
}

struct Visit {
    path: PathBuf,
    /// What messages call it.
    label: String,
    signature: Option<u64>,
    checksums: Option<Checksums>,
    /// The names of what has been checked in it.
    seen: BTreeSet<String>,
    /// Those that came after it, and that may change its games or weights.
    corrections: Vec<&'static Correction>,
}

impl Verifier {
    pub(super) fn new(sample: Option<u32>) -> Self {
        Self { sample, ..Self::default() }
    }

    fn here(&mut self) -> &mut Visit {
        self.open.last_mut().expect("a step works in an open folder")
    }

    fn labelled(&mut self, text: &str) -> String {
        match &self.here().label[..] {
            "" => text.to_owned(),
            label => format!("{label}: {text}"),
        }
    }

    /// Notes the corrections that may have changed the step at work, and says whether there are any.
    pub(super) fn suspect_corrections(&mut self) -> bool {
        let corrections = self.open.last().map_or(&[][..], |visit| &visit.corrections);
        self.suspects.extend(corrections.iter().map(|&it| (it.name, it)));
        !corrections.is_empty()
    }

    /// Keeps the first that is found in a file, unless a later one says more.
    fn note(&mut self, name: &str, text: &str, is_vague: bool) {
        let (file, text) = (self.here().path.join(name), self.labelled(text));
        if !is_vague && [GAMES, WEIGHTS, SUMMARY].contains(&name) {
            self.suspect_corrections();
        }
        self.discrepancies.retain(|it| it.file != file || !it.is_vague || is_vague);
        if self.discrepancies.iter().all(|it| it.file != file) {
            self.discrepancies.push(Discrepancy { file, text, is_vague });
        }
    }

    /// Takes in how the comparison of a file came out. One that cannot be read differs too.
    fn compared(&mut self, name: &str, outcome: Result<Option<String>>) {
        self.here().seen.insert(name.to_owned());
        if let Some(text) =
            outcome.unwrap_or_else(|fault| Some(format!("{name}: {}", fault.cause())))
        {
            self.note(name, &text, false);
        }
    }

    /// Notes a `fault` in a file without which the step cannot be checked any further.
    fn give_up(&mut self, name: &str, fault: Diagnostic) -> Diagnostic {
        self.note(name, fault.cause(), false);
        fault
    }

    fn check_checksums(&mut self, stored: &Experiment) {
        let path = self.here().path.clone();
        match Checksums::read(&path) {
            Ok(Some(sums)) => {
                // A report can be deleted, since it can be made again.
                let is_due = |name: &&str| *name != REPORT || path.join(name).exists();
                for name in
                    sums.names().filter(is_due).filter(|name| !sums.vouches_for(&path, name))
                {
                    self.note(
                        name,
                        &format!("{name} does not match its line in {CHECKSUMS}"),
                        true,
                    );
                }
                self.compared(CHECKSUMS, Ok(None));
                self.here().checksums = Some(sums);
            }
            Ok(None) if stored.is_of_release_1 => self.lacks_checksums = true,
            Ok(None) => self.compared(CHECKSUMS, Ok(Some(format!("{CHECKSUMS} is missing")))),
            Err(fault) => self.compared(CHECKSUMS, Err(fault)),
        }
    }

    /// Sees that the checksums list every file, and names what the run did not account for.
    fn account_for_the_rest(&mut self) -> Result<()> {
        let Visit { path, checksums, seen, .. } = self.here();
        let (path, checksums, seen) = (path.clone(), checksums.take(), std::mem::take(seen));
        for entry in entries(&path)? {
            let name = entry.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let is_checked = seen.contains(&name) || name == REPORT && checksums.is_some();
            if is_checked && entry.is_file() {
                self.files_checked += 1;
                if name != CHECKSUMS && checksums.as_ref().is_some_and(|sums| !sums.has(&name)) {
                    self.note(&name, &format!("{name} has no line in {CHECKSUMS}"), true);
                }
            } else if !is_checked && !name.starts_with('.') && name != HISTORY {
                self.strays.push(entry);
            }
        }
        Ok(())
    }
}

fn later_corrections(experiment: &Experiment, folder: &Path) -> Vec<&'static Correction> {
    let (Some(step), Ok(summary)) = (experiment.only_step(), Summary::json_in(folder)) else {
        return Vec::new();
    };
    Correction::since(&summary).iter().filter(|it| (it.may_change)(&step)).collect()
}

impl Books for Verifier {
    fn open(&mut self, experiment: &Experiment, path: &Path) -> Result<()> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let label = match (&mut self.open[..], &experiment.steps[..]) {
            ([], [only]) if experiment.is_one_step() => only.name.clone(),
            ([], _) => String::new(),
            ([.., parent], _) => {
                parent.seen.insert(name.clone());
                Path::new(&parent.label).join(name).display().to_string()
            }
        };
        let seen = [INPUTS.to_owned()].into();
        self.open.push(Visit {
            path: path.to_owned(),
            label,
            signature: None,
            checksums: None,
            seen,
            corrections: later_corrections(experiment, path),
        });
        let stored = Experiment::stored_in(path);
        self.check_checksums(stored.as_ref().unwrap_or(experiment));
        self.here().signature = stored.as_ref().ok().and_then(|it| it.signature);
        let difference = stored.map(|stored| experiment.difference_from(&stored));
        self.compared(
            EXPERIMENT,
            difference.map(|it| it.map(|it| format!("{EXPERIMENT} has {it}"))),
        );
        match path.join(SUMMARY).exists() {
            true => Ok(()),
            false => Err(self.give_up(SUMMARY, stored::unfinished(path))),
        }
    }

    fn close(&mut self, summary: &Summary) -> Result<()> {
        let Visit { path, signature, checksums, .. } = self.here();
        let outcome = mismatch::in_summary(path, summary, *signature, checksums.is_some());
        let outcome = outcome.map(|(difference, corrections)| {
            self.corrections.extend(corrections.into_iter().map(|it| (it.name, it)));
            difference
        });
        self.compared(SUMMARY, outcome);
        self.account_for_the_rest()?;
        self.open.pop();
        Ok(())
    }
}

impl Ledger for Verifier {
    fn play(&mut self, step: &Step, games: &dyn Play) -> Result<()> {
        let (plan, path) = (games.plan(), self.here().path.clone());
        let log = Log::in_folder(&path);
        let logged = read_games(&path, Detail::Full)
            .and_then(|mut records| records.try_fold(0, |games, record| record.map(|_| games + 1)));
        let logged: usize = logged.map_err(|fault| self.give_up(GAMES, fault))?;
        self.here().seen.insert(PARTS.to_owned());
        for file in log.files()? {
            let name = file.strip_prefix(&path).unwrap_or(&file).display().to_string();
            if name != GAMES {
                self.note(
                    &name,
                    &format!("{name} is there, but a finished run has no parts"),
                    false,
                );
            } else if Stamp::of(&file)?.is_some_and(|stamp| stamp.conflicts_with(&step.stamp())) {
                self.note(GAMES, &format!("{GAMES} has the stamp of a different experiment"), true);
            }
        }
        if plan.is_clocked() {
            self.compared(GAMES, Ok(Some("games under a clock cannot be repeated".into())));
            return Ok(());
        }
        plan.check_memory()?;
        let planned = plan.schedule.numbers().count();
        let due = if plan.may_stop_early() { logged.min(planned) } else { planned };
        let wanted = self.sample.map_or(due, |sample| due.min(sample as usize));
        if wanted < due {
            let skipped =
                format!("{} of {}", count((due - wanted) as u64), plural(due as u64, "game"));
            let skipped = self.labelled(&format!("the moves of {skipped}"));
            self.skipped.push(skipped);
        }
        // Evenly spread, and beginning with the first.
        let is_wanted =
            |&(index, _): &(u64, u32)| index * (wanted as u64) % (due as u64) < wanted as u64;
        let numbers = (0..due as u64).zip(plan.schedule.numbers()).filter(is_wanted).map(|it| it.1);
        let mut stored = log.read(Detail::Timeless)?;
        let difference = replay::play_again(games, &log, numbers.collect(), |again| {
            self.games_checked += 1;
            let found = stored.find(|it| it.as_ref().map_or(true, |it| it.game >= again.game));
            Ok(replay::compare(found.transpose()?.as_ref(), again))
        })?;
        let miscount = (logged != due).then(|| format!("the log has {logged} games, not {due}"));
        self.compared(GAMES, Ok(difference.or(miscount)));
        Ok(())
    }

    fn keep_games(&mut self, _: &Step, fill: Fill<'_>) -> Result<()> {
        let (path, mut games) = (self.here().path.clone(), 0);
        let mut counting = |keep: &mut dyn FnMut(_) -> Result<()>| {
            fill(&mut |record| keep(record).inspect(|()| games += 1))
        };
        let difference = replay::compare_with_log(&path, &mut counting);
        let difference = difference.map_err(|fault| self.give_up(GAMES, fault))?;
        self.games_checked += games;
        self.compared(GAMES, Ok(difference));
        Ok(())
    }

    fn keep(&mut self, file: &str, product: Product<'_>) -> Result<()> {
        let outcome = mismatch::in_product(&self.here().path.join(file), product);
        self.compared(file, outcome);
        Ok(())
    }

    fn may_skip(&mut self, work: &str) -> bool {
        let skipped = self.sample.map(|_| self.labelled(work));
        self.skipped.extend(skipped);
        self.sample.is_some()
    }

    fn allow(&mut self, reason: &str) {
        let allowance = self.labelled(reason);
        self.allowances.push(allowance);
    }

    fn take_on_trust(&mut self, figure: &str) {
        let trusted = self.labelled(figure);
        self.trusted.push(trusted);
    }
}
