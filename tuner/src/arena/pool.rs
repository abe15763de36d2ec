//! Games on every thread.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use super::Rules;
use super::referee::Referee;
use super::schedule::Fixture;
use crate::games::record::Record;

/// The longest that the caller goes without a turn.
const HEARTBEAT: Duration = Duration::from_millis(100);
/// Finished games that may wait for the caller, so that a slow disk does not fill the memory.
const BACKLOG: usize = 4096;

/// Plays `fixtures` on rayon's threads.
///
/// `on_turn` runs on this thread with each game as it ends, and with `None` now and then. Once it
/// breaks, the games under way are dropped, and it gets just those that had already ended.
pub(crate) fn play_all(
    rules: &Rules,
    fixtures: impl Iterator<Item = Fixture> + Send,
    mut on_turn: impl FnMut(Option<Record>) -> ControlFlow<()>,
) {
    let (stop, fixtures) = (&Arc::new(AtomicBool::new(false)), &Mutex::new(fixtures));
    let (finished, games) = mpsc::sync_channel(BACKLOG);
    rayon::in_place_scope(|scope| {
        for _ in 0..rayon::current_num_threads() {
            let finished = finished.clone();
            scope.spawn(move |_| {
                let mut referee = Referee::new(rules, stop);
                let next = || fixtures.lock().ok()?.next();
                while let Some(record) = next().and_then(|fixture| referee.play(fixture)) {
                    if finished.send(record).is_err() {
                        break;
                    }
                    std::thread::sleep(rules.pause);
                }
            });
        }
        drop(finished);
        loop {
            let game = match games.recv_timeout(HEARTBEAT) {
                Ok(record) => Some(record),
                Err(mpsc::RecvTimeoutError::Timeout) => None,
                Err(mpsc::RecvTimeoutError::Disconnected) => break,
            };
            if on_turn(game).is_break() {
                stop.store(true, Ordering::Relaxed);
            }
        }
    });
}
