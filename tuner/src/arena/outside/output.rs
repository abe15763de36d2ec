//! Reading an engine's two streams.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};
use std::process::{ChildStderr, ChildStdout};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::transcript::Scribe;
use super::{lock, system};
use crate::base::words::printable;

/// The most bytes in one line.
pub(super) const LONGEST_LINE: u64 = 1 << 20;
/// Of standard error: the lines that are kept for a message, and those that a transcript gets.
const LAST_WORDS: usize = 3;
const MOST_TRANSCRIBED: usize = 10_000;

/// It is empty at the end of the stream.
fn read_line(reader: &mut impl BufRead, line: &mut Vec<u8>) {
    line.clear();
    let _ = reader.take(LONGEST_LINE).read_until(b'\n', line);
}

/// A stream that ends once it is abandoned and has nothing more to give.
struct Abandonable {
    stream: ChildStdout,
    is_abandoned: Arc<AtomicBool>,
}

impl Read for Abandonable {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !system::is_soon_readable(&self.stream) {
            if self.is_abandoned.load(Relaxed) {
                return Ok(0);
            }
        }
        self.stream.read(buffer)
    }
}

/// Standard output. The thread that plays the game reads it itself, since handing each line to
/// another thread would cost as much as a short search. Only a read that may be given up is handed over.
pub(super) struct Output {
    reader: Option<BufReader<Abandonable>>,
    handed_over: Option<Receiver<(BufReader<Abandonable>, Vec<u8>)>>,
    pub(super) line: Vec<u8>,
}

impl Output {
    pub(super) fn new(stream: ChildStdout, is_abandoned: Arc<AtomicBool>) -> Self {
        let stream = Abandonable { stream, is_abandoned };
        Self { reader: Some(BufReader::new(stream)), handed_over: None, line: Vec::new() }
    }

    /// As [`try_for_line`](Self::try_for_line), with patience without end.
    pub(super) fn wait_for_line(&mut self) -> bool {
        let Some(reader) = &mut self.reader else { return self.try_for_line(Duration::MAX) };
        read_line(reader, &mut self.line);
        true
    }

    /// Says whether a line came in time. One that comes later is kept for the next call.
    pub(super) fn try_for_line(&mut self, patience: Duration) -> bool {
        if let Some(mut reader) = self.reader.take() {
            let (sender, receiver) = mpsc::channel();
            self.handed_over = Some(receiver);
            thread::spawn(move || {
                let mut line = Vec::new();
                read_line(&mut reader, &mut line);
                let _ = sender.send((reader, line));
            });
        }
        let Some((reader, line)) =
            self.handed_over.as_ref().and_then(|it| it.recv_timeout(patience).ok())
        else {
            return false;
        };
        (self.reader, self.line) = (Some(reader), line);
        true
    }
}

/// Standard error, which a thread keeps drained.
pub(super) struct Complaints {
    last: Arc<Mutex<VecDeque<String>>>,
    drain: JoinHandle<()>,
}

impl Complaints {
    pub(super) fn new(stream: ChildStderr, scribe: Scribe) -> io::Result<Self> {
        let last = Arc::<Mutex<VecDeque<String>>>::default();
        let kept = last.clone();
        let drain = thread::Builder::new().spawn(move || {
            let (mut reader, mut line) = (BufReader::new(stream), Vec::new());
            for number in 0_usize.. {
                read_line(&mut reader, &mut line);
                if line.is_empty() {
                    return;
                }
                let text = String::from_utf8_lossy(&line);
                if number < MOST_TRANSCRIBED {
                    scribe.note("!>", &text);
                }
                let mut kept = lock(&kept);
                kept.extend(Some(format!("{:.200}", text.trim())).filter(|it| !it.is_empty()));
                if kept.len() > LAST_WORDS {
                    kept.pop_front();
                }
            }
        })?;
        Ok(Self { last, drain })
    }

    pub(super) fn have_ended(&self) -> bool {
        self.drain.is_finished()
    }

    pub(super) fn last_words(&self) -> Option<String> {
        let last = Vec::from(lock(&self.last).clone());
        (!last.is_empty()).then(|| printable(&last.join(" / ")))
    }
}
