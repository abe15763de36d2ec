//! Other people's engines, as players.

mod build;
mod build_files;
mod command;
mod options;
mod process;
mod system;
#[cfg(test)]
#[cfg(unix)]
mod tests;
mod uci;
mod xboard;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use build::Build;
pub(crate) use command::Command;
use command::Protocol;
use counterweight::chess::Variant;
use counterweight::input::{Diagnostic, Result};
pub(crate) use process::Transcript;
use process::{Process, lock};

use super::player::{Forfeit, Player};

/// How long an engine may take to start, or to get ready for a game.
const READY_TIME: Duration = Duration::from_secs(10);
/// Starts that may be tried while the engine's files are being replaced.
const MOST_STARTS: usize = 3;

/// What the outside engines of one run share.
#[derive(Default)]
pub(crate) struct Engines {
    transcript: Option<Arc<Transcript>>,
    /// By command.
    builds: Mutex<BTreeMap<String, Arc<Build>>>,
}

impl Engines {
    pub(crate) fn new(transcript: Option<Transcript>) -> Self {
        Self { transcript: transcript.map(Arc::new), ..Self::default() }
    }

    pub(super) fn program(
        &self,
        command: Command,
        options: Vec<(String, String)>,
        timeout: Option<Duration>,
    ) -> Program {
        let build = lock(&self.builds).entry(command.text()).or_default().clone();
        let arguments = command.arguments.into_iter().map(PathBuf::from);
        Program {
            protocol: command.protocol,
            words: std::iter::once(command.program).chain(arguments).collect(),
            options,
            timeout,
            transcript: self.transcript.clone(),
            build,
        }
    }

    /// The hash of the build of each engine that has been started, by its command.
    pub(crate) fn build_hashes(&self) -> BTreeMap<String, String> {
        let builds = lock(&self.builds);
        builds
            .iter()
            .filter_map(|(command, build)| Some((command.clone(), build.hash()?)))
            .collect()
    }
}

/// How to start an engine.
#[derive(Clone)]
pub(crate) struct Program {
    protocol: Protocol,
    /// The program, and its arguments.
    words: Vec<PathBuf>,
    pub(super) options: Vec<(String, String)>,
    /// The longest that it may take over anything that no clock limits, if the user has said.
    pub(super) timeout: Option<Duration>,
    transcript: Option<Arc<Transcript>>,
    build: Arc<Build>,
}

impl Program {
    /// A running engine of the run's build, which has taken its options. It is killed once `stop`
    /// is set.
    pub(super) fn start(
        &self,
        name: &str,
        variant: Variant,
        stop: &Arc<AtomicBool>,
    ) -> Result<Box<dyn Player>> {
        for _ in 0..MOST_STARTS {
            let words = self.build.command(&self.words)?;
            let started = self.start_by(&words, name, variant, stop);
            // A file may have been replaced just as the process started.
            let is_of_build = self.build.command(&self.words)? == words;
            if is_of_build && (started.is_ok() || words == self.words) {
                return started;
            }
        }
        Err(self.build.lose(format!("{name} was rebuilt, and a copy of its first build fails")))
    }

    /// Why the build that the run began with can no longer be started, if it cannot.
    pub(super) fn lost_build(&self) -> Option<&Diagnostic> {
        self.build.loss()
    }

    fn start_by(
        &self,
        words: &[PathBuf],
        name: &str,
        variant: Variant,
        stop: &Arc<AtomicBool>,
    ) -> Result<Box<dyn Player>> {
        let process = Process::spawn(words, self.transcript.as_ref(), name, stop)?;
        let id = process.id();
        let started = match self.protocol {
            Protocol::Uci => uci::Uci::handshake(process, self, variant)
                .map(|it| Box::new(it) as Box<dyn Player>),
            Protocol::Xboard => xboard::Xboard::handshake(process, self, variant)
                .map(|it| Box::new(it) as Box<dyn Player>),
        };
        let player = started.map_err(|fault| fault.within(name))?;
        self.build.pin(words, id).map(|()| player)
    }

    fn ready_time(&self) -> Duration {
        self.timeout.map_or(READY_TIME, |timeout| timeout.max(READY_TIME))
    }
}

impl From<Forfeit> for Diagnostic {
    fn from(forfeit: Forfeit) -> Self {
        let cure = "check the command and its protocol; --engine-log FILE shows what was said";
        Diagnostic::new(format!("the engine did not get ready ({})", forfeit.reason()), cure)
    }
}

fn lacks_chess960() -> Diagnostic {
    Diagnostic::new("the engine does not play Chess960", "use standard openings, or another engine")
}
