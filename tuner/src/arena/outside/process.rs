//! An engine's process, and its watchdog.
//!
//! The thread that plays the game reads the engine's pipe itself, since handing each line to
//! another thread would cost as much as a short search. The watchdog ends a wait by killing.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use counterweight::input::{Diagnostic, Result};

use super::{Forfeit, system};
use crate::base::input::failed_to;

const WATCH_INTERVAL: Duration = Duration::from_millis(25);
const NUDGE_INTERVAL: Duration = Duration::from_millis(100);
/// How long an engine gets to leave by itself.
const QUIT_TIME: Duration = Duration::from_millis(200);
/// The most bytes in one line, and in all the lines of one answer.
const LONGEST_LINE: u64 = 1 << 20;
const LONGEST_ANSWER: usize = 64 << 20;

/// A file of everything that is said to and by engines.
pub(crate) struct Transcript {
    file: Mutex<File>,
    started: Instant,
    processes: AtomicU64,
}

impl Transcript {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let file = File::options()
            .create(true)
            .append(true)
            .open(path)
            .map_err(failed_to("write", path))?;
        Ok(Self { file: Mutex::new(file), started: Instant::now(), processes: AtomicU64::new(0) })
    }

    fn note(&self, who: &str, arrow: &str, text: &str) {
        let seconds = self.started.elapsed().as_secs_f64();
        let lines: String =
            text.lines().map(|line| format!("{seconds:.3} {who} {arrow} {line}\n")).collect();
        // Games matter more than their transcript.
        let _ = lock(&self.file).write_all(lines.as_bytes());
    }
}

struct Watched {
    child: Child,
    deadline: Option<Instant>,
    was_late: bool,
    input: Arc<ChildStdin>,
    /// What to send now and then while an answer is awaited, and when next.
    nudge: Option<(&'static str, Instant)>,
}

pub(super) struct Process {
    input: Arc<ChildStdin>,
    output: BufReader<ChildStdout>,
    watched: Arc<Mutex<Watched>>,
    line: Vec<u8>,
    answer_bytes: usize,
    transcript: Option<(Arc<Transcript>, String)>,
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Process {
    /// `words` are a program and its arguments.
    pub(super) fn spawn(
        words: &[PathBuf],
        transcript: Option<&Arc<Transcript>>,
        name: &str,
        stop: &Arc<AtomicBool>,
    ) -> Result<Self> {
        let mut command = Command::new(&words[0]);
        command
            .args(&words[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        system::isolate(&mut command);
        let mut child =
            command.spawn().map_err(|error| Diagnostic::io("start", words[0].display(), &error))?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let input = Arc::new(input);
        let watched =
            Watched { child, deadline: None, was_late: false, input: input.clone(), nudge: None };
        let watched = Arc::new(Mutex::new(watched));
        let (weak, stop) = (Arc::downgrade(&watched), stop.clone());
        std::thread::spawn(move || {
            while let Some(watched) = weak.upgrade() {
                lock(&watched).check(stop.load(Relaxed) || crate::base::interrupt::has_happened());
                drop(watched);
                std::thread::sleep(WATCH_INTERVAL);
            }
        });
        let label = |it: &Arc<Transcript>| {
            (it.clone(), format!("{name}#{}", it.processes.fetch_add(1, Relaxed)))
        };
        let (output, transcript) = (BufReader::new(output), transcript.map(label));
        Ok(Self { input, output, watched, line: Vec::new(), answer_bytes: 0, transcript })
    }

    pub(super) fn id(&self) -> u32 {
        lock(&self.watched).child.id()
    }

    /// Has `line` sent again and again until the next answer comes.
    pub(super) fn nudge_with(&mut self, line: &'static str) {
        lock(&self.watched).nudge = Some((line, Instant::now() + NUDGE_INTERVAL));
    }

    /// Sends `lines`, and reads until `is_answer` makes something of a line, for at most `max_wait`.
    pub(super) fn ask<T>(
        &mut self,
        lines: &str,
        max_wait: Duration,
        mut is_answer: impl FnMut(&str) -> Option<T>,
    ) -> Result<T, Forfeit> {
        lock(&self.watched).deadline = Instant::now().checked_add(max_wait);
        self.answer_bytes = 0;
        let mut converse = || {
            self.send(lines)?;
            loop {
                self.read_line()?;
                let line = String::from_utf8_lossy(&self.line);
                if let Some((transcript, who)) = &self.transcript {
                    transcript.note(who, "->", &line);
                }
                if let Some(answer) = is_answer(line.trim()) {
                    return Ok(answer);
                }
            }
        };
        let answer = converse();
        let mut watched = lock(&self.watched);
        (watched.deadline, watched.nudge) = (None, None);
        answer.map_err(|forfeit| if watched.was_late { Forfeit::Silence } else { forfeit })
    }

    fn send(&mut self, lines: &str) -> Result<(), Forfeit> {
        if let Some((transcript, who)) = &self.transcript {
            transcript.note(who, "<-", lines);
        }
        self.input.as_ref().write_all(lines.as_bytes()).map_err(|_| Forfeit::Exit)
    }

    fn read_line(&mut self) -> Result<(), Forfeit> {
        self.line.clear();
        let length =
            self.output.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut self.line).unwrap_or(0);
        self.answer_bytes += length;
        match length {
            0 => Err(Forfeit::Exit),
            _ if length as u64 == LONGEST_LINE || self.answer_bytes > LONGEST_ANSWER => {
                Err(Forfeit::Flood)
            }
            _ => Ok(()),
        }
    }
}

impl Watched {
    fn check(&mut self, is_stopped: bool) {
        if let Some(deadline) =
            self.deadline.filter(|&deadline| is_stopped || Instant::now() > deadline)
        {
            (self.was_late, self.deadline) = (Instant::now() > deadline, None);
            system::kill(&mut self.child);
        } else if let Some((line, _)) = self.nudge.filter(|nudge| Instant::now() > nudge.1) {
            self.nudge = Some((line, Instant::now() + NUDGE_INTERVAL));
            let _ = self.input.as_ref().write_all(line.as_bytes());
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.ask("quit\n", QUIT_TIME, |_| None::<()>);
        let child = &mut lock(&self.watched).child;
        system::kill(child);
        let _ = child.wait();
    }
}
