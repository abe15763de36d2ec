//! An engine's process, and its watchdog, which ends a wait by killing.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::output::{Complaints, LONGEST_LINE, Output};
use super::system::{self, Family};
use super::transcript::Scribe;
use super::{Forfeit, lock};
use crate::base::interrupt;
use crate::base::stopwatch::Stopwatch;

const WATCH_INTERVAL: Duration = Duration::from_millis(25);
/// Each nudge waits this much longer than the one before, so that some are left for a slow start.
const NUDGE_INTERVAL: Duration = Duration::from_millis(100);
/// How long an engine gets to leave by itself.
const QUIT_TIME: Duration = Duration::from_millis(200);
/// The most bytes in all the lines of one answer.
const LONGEST_ANSWER: usize = 64 << 20;

struct Watched {
    family: Family,
    /// While an answer is awaited: since when, and for how long at most.
    wait: Option<(Stopwatch, Duration)>,
    was_late: bool,
    has_been_killed: bool,
    input: Arc<ChildStdin>,
    nudges: Option<Nudges>,
    /// Ends a read, in case something that we could not kill holds the pipe open.
    is_abandoned: Arc<AtomicBool>,
}

/// What is sent to an engine that has not yet said anything.
struct Nudges {
    unsent: std::vec::IntoIter<String>,
    last: Instant,
    interval: Duration,
}

pub(super) struct Process {
    input: Arc<ChildStdin>,
    output: Output,
    complaints: Complaints,
    watched: Arc<Mutex<Watched>>,
    scribe: Scribe,
}

impl Process {
    /// `words` are a program and its arguments. It works in `folder`, or else where we do.
    pub(super) fn spawn(
        words: &[PathBuf],
        folder: Option<&Path>,
        scribe: Scribe,
        stop: &Arc<AtomicBool>,
    ) -> io::Result<Self> {
        let mut command = Command::new(&words[0]);
        command
            .args(&words[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        if let Some(folder) = folder {
            command.current_dir(folder);
        }
        let mut family = Family::spawn(&mut command)?;
        let engine = &mut family.engine;
        let (input, (output, errors)) = engine
            .stdin
            .take()
            .zip(engine.stdout.take().zip(engine.stderr.take()))
            .expect("all are piped");
        let (input, complaints) = (Arc::new(input), Complaints::new(errors, scribe.clone())?);
        let is_abandoned = Arc::<AtomicBool>::default();
        let output = Output::new(output, is_abandoned.clone());
        let watched = Arc::new(Mutex::new(Watched {
            family,
            wait: None,
            was_late: false,
            has_been_killed: false,
            input: input.clone(),
            nudges: None,
            is_abandoned,
        }));
        let (weak, stop) = (Arc::downgrade(&watched), stop.clone());
        std::thread::Builder::new().spawn(move || {
            while let Some(watched) = weak.upgrade() {
                lock(&watched).check(stop.load(Relaxed) || interrupt::has_happened());
                drop(watched);
                std::thread::sleep(WATCH_INTERVAL);
            }
        })?;
        Ok(Self { input, output, complaints, watched, scribe })
    }

    pub(super) fn id(&self) -> u32 {
        lock(&self.watched).family.engine.id()
    }

    /// Has one of the `texts` after another sent, until the engine first speaks. Together they must
    /// fit in a pipe that nobody reads.
    pub(super) fn nudge_with(&mut self, texts: Vec<String>) {
        lock(&self.watched).nudges = Some(Nudges {
            unsent: texts.into_iter(),
            last: Instant::now(),
            interval: NUDGE_INTERVAL,
        });
    }

    /// Sends `lines`, and reads until `is_answer` makes something of a line. After `max_wait` the
    /// engine is killed.
    pub(super) fn ask<T>(
        &mut self,
        lines: &str,
        max_wait: Duration,
        is_answer: impl FnMut(&str) -> Option<T>,
    ) -> Result<T, Forfeit> {
        let answer = self.converse(lines, max_wait, Output::wait_for_line, is_answer);
        answer.map_err(|forfeit| self.explain(forfeit))?.ok_or(Forfeit::Silence)
    }

    /// The same for an answer that need not come. The engine lives on after `patience`.
    pub(super) fn listen<T>(
        &mut self,
        lines: &str,
        patience: Duration,
        is_answer: impl FnMut(&str) -> Option<T>,
    ) -> Result<Option<T>, Forfeit> {
        let started = Stopwatch::start();
        let next_line = |output: &mut Output| {
            std::iter::repeat(())
                .take_while(|()| started.elapsed() < patience)
                .any(|()| output.try_for_line(WATCH_INTERVAL))
        };
        self.converse(lines, Duration::MAX, next_line, is_answer)
            .map_err(|forfeit| self.explain(forfeit))
    }

    /// The error is `None` if the engine has gone.
    fn converse<T>(
        &mut self,
        lines: &str,
        max_wait: Duration,
        mut next_line: impl FnMut(&mut Output) -> bool,
        mut is_answer: impl FnMut(&str) -> Option<T>,
    ) -> Result<Option<T>, Option<Forfeit>> {
        lock(&self.watched).wait = Some((Stopwatch::start(), max_wait));
        let mut converse = || {
            self.scribe.note("<-", lines);
            self.input.as_ref().write_all(lines.as_bytes()).map_err(|_| None)?;
            let mut bytes = 0;
            while next_line(&mut self.output) {
                if bytes == 0 {
                    lock(&self.watched).nudges = None;
                }
                let length = self.output.line.len();
                bytes += length;
                if length == 0 {
                    return Err(None);
                } else if length as u64 == LONGEST_LINE || bytes > LONGEST_ANSWER {
                    return Err(Some(Forfeit::Flood));
                }
                let line = String::from_utf8_lossy(&self.output.line);
                self.scribe.note("->", &line);
                if let Some(answer) = is_answer(line.trim()) {
                    return Ok(Some(answer));
                }
            }
            Ok(None)
        };
        let answer = converse();
        lock(&self.watched).wait = None;
        answer
    }

    /// The `forfeit`, or else why the engine has gone.
    fn explain(&mut self, forfeit: Option<Forfeit>) -> Forfeit {
        if lock(&self.watched).was_late {
            return Forfeit::Silence;
        }
        forfeit.unwrap_or_else(|| {
            let (started, mut status) = (Stopwatch::start(), None);
            while !(status.is_some() && self.complaints.have_ended())
                && started.elapsed() < QUIT_TIME
            {
                std::thread::sleep(Duration::from_millis(1));
                status = lock(&self.watched).family.engine.try_wait().ok().flatten();
            }
            let how = status.map_or("it closed its pipe".into(), |status| status.to_string());
            self.scribe.note("--", &how);
            let said = self.complaints.last_words().map(|words| format!(", after \"{words}\""));
            Forfeit::Exit {
                details: how + &said.unwrap_or_default(),
                was_killed: status.is_some_and(system::was_killed)
                    && !lock(&self.watched).has_been_killed,
            }
        })
    }
}

impl Watched {
    fn check(&mut self, is_stopped: bool) {
        let Some((started, max_wait)) = self.wait else { return };
        let is_late = started.elapsed() > max_wait;
        if is_stopped || is_late {
            (self.was_late, self.has_been_killed, self.wait) = (is_late, true, None);
            self.abandon();
        } else if matches!(self.family.engine.try_wait(), Ok(Some(status)) if !status.success()) {
            // A child may hold the pipe of an engine that has crashed.
            self.abandon();
        } else if let Some(nudges) = &mut self.nudges
            && nudges.last.elapsed() > nudges.interval
            && let Some(text) = nudges.unsent.next()
        {
            (nudges.last, nudges.interval) = (Instant::now(), nudges.interval + NUDGE_INTERVAL);
            let _ = self.input.as_ref().write_all(text.as_bytes());
        }
    }

    fn abandon(&mut self) {
        self.family.kill_thoroughly();
        self.is_abandoned.store(true, Relaxed);
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.converse("quit\n", QUIT_TIME, Output::wait_for_line, |_| None::<()>);
        // The watchdog may hold the family for a moment longer, and we may exit in that moment.
        lock(&self.watched).family.end();
    }
}
