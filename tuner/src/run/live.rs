//! Keeping a run's report and history current while it works.
//!
//! A thread reads the run's folder, as `tuner report` would. If it fails, the run goes on.

use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use counterweight::input::Result;

use super::history::Sitting;
use super::unfinished::{Unfinished, is_unfinished};
use crate::base::atomic;
use crate::view::page::Page;
use crate::work::files::{EXPERIMENT, HISTORY, REPORT};

const FIRST_WAIT: Duration = Duration::from_secs(1);
/// A large run rests so many times as long as its page took, which leaves the cores to the games.
const REST_PER_WORK: u32 = 50;
const LONGEST_WAIT: Duration = Duration::from_secs(30);

/// While `work` is done in the folder `run`. If that fails, the page says that the run has stopped.
pub(super) fn keep_current<T>(
    run: &Path,
    sitting: &Sitting<'_>,
    work: impl FnOnce() -> Result<T>,
) -> Result<T> {
    // Ratings are worked out on rayon's threads, and the games hold all those of the usual pool.
    let Ok(pool) = rayon::ThreadPoolBuilder::new().num_threads(1).build() else { return work() };
    pool.in_place_scope(|scope| {
        let (stopped, end) = mpsc::channel();
        scope.spawn(move |_| Watcher { run, sitting, seen: None }.watch(&end));
        work().inspect_err(|_| _ = stopped.send(()))
    })
}

struct Watcher<'a> {
    run: &'a Path,
    sitting: &'a Sitting<'a>,
    /// Kept, so that each game is read only once.
    seen: Option<Unfinished>,
}

impl Watcher<'_> {
    /// Until the work ends. A message says that it has failed.
    fn watch(mut self, end: &Receiver<()>) {
        let mut wait = FIRST_WAIT;
        loop {
            match end.recv_timeout(wait) {
                Err(RecvTimeoutError::Timeout) if is_unfinished(self.run) => {
                    let work = self.refresh(true).unwrap_or_default();
                    wait = (work * REST_PER_WORK).clamp(Page::REFRESH, LONGEST_WAIT);
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
                Ok(()) => return self.leave_stopped(),
            }
        }
    }

    /// Returns the time that the page took. Each game must be read once, however long we rest.
    fn refresh(&mut self, is_running: bool) -> Result<Duration> {
        self.sitting.record()?;
        let mut unfinished = match self.seen.take() {
            Some(mut seen) => seen.catch_up().map(|()| seen)?,
            None => Unfinished::read(self.run)?,
        };
        unfinished.is_running = is_running;
        let started = Instant::now();
        let (page, work) = (self.seen.insert(unfinished).page()?.html(), started.elapsed());
        atomic::write(&self.run.join(REPORT), &page).map(|()| work)
    }

    fn leave_stopped(mut self) {
        if is_unfinished(self.run) && self.sitting.has_worked() {
            _ = self.refresh(false);
        } else if self.seen.is_some() && !self.run.join(EXPERIMENT).exists() {
            [REPORT, HISTORY]
                .into_iter()
                .for_each(|it| _ = std::fs::remove_file(self.run.join(it)));
        }
    }
}
