//! A line now and then on how the work goes, for output that is redirected.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, WeakProgressBar};

use crate::base::sync::lock;
use crate::base::words::{count, duration};

const INTERVAL: Duration = Duration::from_secs(20);

/// The bars of the work under way, seen or not, each with whether its length is a guess.
#[derive(Clone, Default)]
pub(super) struct Status(Arc<Mutex<Vec<(WeakProgressBar, bool)>>>);

impl Status {
    pub(super) fn follow(&self, bar: &ProgressBar, is_guess: bool) {
        let mut bars = lock(&self.0);
        bars.retain(|(bar, _)| bar.upgrade().is_some());
        bars.push((bar.downgrade(), is_guess));
    }

    /// Has a thread give each line to `print`, for the life of the process.
    pub(super) fn repeat(&self, print: impl Fn(&str) + Send + 'static) {
        let (status, started) = (self.clone(), Instant::now());
        std::thread::spawn(move || {
            let mut due = INTERVAL;
            loop {
                std::thread::sleep(due.saturating_sub(started.elapsed()).max(INTERVAL / 100));
                // Between two pieces of work there is nothing to say, so the line waits.
                if let Some(line) = status.line() {
                    print(&format!("[{}] {line}", duration(started.elapsed())));
                    due = started.elapsed() + INTERVAL;
                }
            }
        });
    }

    /// Of the innermost work.
    fn line(&self) -> Option<String> {
        let bars = lock(&self.0);
        let (bar, is_guess) = bars.iter().rev().find_map(|it| Some((it.0.upgrade()?, it.1)))?;
        let Some(total) = bar.length() else { return Some(bar.message()) };
        let (done, about) = (count(bar.position()), if is_guess { "about " } else { "" });
        let left = (!bar.eta().is_zero()).then(|| format!(", {} left", HumanDuration(bar.eta())));
        let games = format!("{done} of {about}{} games{}", count(total), left.unwrap_or_default());
        Some(format!("{}: {games}  {}", bar.prefix(), bar.message()).trim_end().to_owned())
    }
}
