//! A line now and then on how the work goes, for output that is redirected.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, WeakProgressBar};

use crate::base::observer::Extent;
use crate::base::sync::lock;
use crate::base::words::{count, duration};

const INTERVAL: Duration = Duration::from_secs(20);

/// The bars of the work under way, seen or not, each with the extent that it began with.
#[derive(Clone, Default)]
pub(super) struct Status(Arc<Mutex<Vec<(WeakProgressBar, Extent)>>>);

impl Status {
    pub(super) fn follow(&self, bar: &ProgressBar, extent: Extent) {
        let mut bars = lock(&self.0);
        bars.retain(|(bar, _)| bar.upgrade().is_some());
        bars.push((bar.downgrade(), extent));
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
        let (bar, extent) = bars.iter().rev().find_map(|it| Some((it.0.upgrade()?, it.1)))?;
        let Extent::Games { done: first, is_guess, .. } = extent else {
            return Some(bar.message());
        };
        let (done, total) = (bar.position(), bar.length()?);
        let about = if is_guess { "about " } else { "" };
        let left = time_left(first, done, total, bar.elapsed());
        let games = format!("{} of {about}{} games{left}", count(done), count(total));
        Some(format!("{}: {games}  {}", bar.prefix(), bar.message()).trim_end().to_owned())
    }
}

/// A clause for the end of a count, or nothing before there is a pace. The pace is the mean since
/// game `first`, because slow games end too seldom for a recent one.
pub(super) fn time_left(first: u64, done: u64, total: u64, elapsed: Duration) -> String {
    let games_left_per_game = total.saturating_sub(done) as f64 / done.saturating_sub(first) as f64;
    match Duration::try_from_secs_f64(elapsed.as_secs_f64() * games_left_per_game) {
        Ok(left) if !left.is_zero() => format!(", {} left", HumanDuration(left)),
        _ => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_follows_the_games_played_since_the_start() {
        let after_ten_minutes = |first, done| time_left(first, done, 300, Duration::from_secs(600));
        assert_eq!(after_ten_minutes(0, 50), ", 50 minutes left");
        assert_eq!(after_ten_minutes(200, 250), ", 10 minutes left");
        assert_eq!(after_ten_minutes(200, 200), "");
        assert_eq!(after_ten_minutes(0, 310), "");
    }
}
