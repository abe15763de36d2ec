//! A file of everything that is said to and by engines.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use counterweight::input::Result;

use super::lock;
use crate::base::input::failed_to;

pub(crate) struct Transcript {
    file: Mutex<File>,
    started: Instant,
    processes: AtomicU64,
}

/// One process's part in a transcript, if there is one.
#[derive(Clone)]
pub(super) struct Scribe(Option<(Arc<Transcript>, String)>);

impl Transcript {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let file = File::options()
            .create(true)
            .append(true)
            .open(path)
            .map_err(failed_to("write", path))?;
        Ok(Self { file: Mutex::new(file), started: Instant::now(), processes: AtomicU64::new(0) })
    }
}

impl Scribe {
    pub(super) fn new(transcript: Option<&Arc<Transcript>>, name: &str) -> Self {
        Self(
            transcript
                .map(|it| (it.clone(), format!("{name}#{}", it.processes.fetch_add(1, Relaxed)))),
        )
    }

    pub(super) fn note(&self, arrow: &str, text: &str) {
        let Some((transcript, who)) = &self.0 else { return };
        let seconds = transcript.started.elapsed().as_secs_f64();
        let lines: String =
            text.lines().map(|line| format!("{seconds:.3} {who} {arrow} {line}\n")).collect();
        // Games matter more than their transcript.
        let _ = lock(&transcript.file).write_all(lines.as_bytes());
    }
}
