//! Other people's engines, as players.

mod build;
mod build_files;
mod command;
mod introduction;
mod options;
mod output;
mod process;
mod system;
#[cfg(test)]
#[cfg(unix)]
mod tests;
mod transcript;
mod uci;
mod xboard;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use build::Build;
pub(crate) use command::{Command, Protocol};
use counterweight::chess::Variant;
use counterweight::input::{Diagnostic, Result};
pub(crate) use introduction::Introduction;
use process::Process;
use transcript::Scribe;
pub(crate) use transcript::Transcript;

use super::player::{Choice, Forfeit, Player, Request, Start};
use super::{Limit, PlayerSpec};
use crate::base::sync::lock;
use crate::games::scores::View;

/// How long an engine may take to start, or to get ready for a game.
const READY_TIME: Duration = Duration::from_secs(10);
/// Starts that may be tried while the engine's files are being replaced.
const MOST_STARTS: usize = 3;

/// What the outside engines of one run share.
#[derive(Default)]
pub(crate) struct Engines {
    transcript: Option<Arc<Transcript>>,
    patience: Patience,
    /// By command.
    known: Mutex<BTreeMap<String, Arc<Known>>>,
}

/// Time that engines get outside their games.
#[derive(Clone, Copy, Default)]
pub(crate) struct Patience {
    /// In place of [`READY_TIME`].
    pub(crate) ready_time: Option<Duration>,
    /// Between two games.
    pub(crate) pause: Duration,
}

/// What the starts of one command have shown.
#[derive(Default)]
struct Known {
    build: Build,
    habits: xboard::Habits,
    introduction: OnceLock<Introduction>,
}

impl Engines {
    pub(crate) fn new(transcript: Option<Transcript>, patience: Patience) -> Self {
        Self { transcript: transcript.map(Arc::new), patience, ..Self::default() }
    }

    pub(crate) fn pause(&self) -> Duration {
        self.patience.pause
    }

    /// The name that the engine of this `command` gave itself, if it has been started.
    pub(crate) fn name_of(&self, command: &str) -> Option<String> {
        lock(&self.known).get(command)?.introduction.get()?.name.clone()
    }

    pub(super) fn program(
        &self,
        command: Command,
        player: &PlayerSpec,
        timeout: Option<Duration>,
    ) -> Program {
        let known = lock(&self.known).entry(command.text()).or_default().clone();
        let arguments = command.arguments.into_iter().map(PathBuf::from);
        Program {
            protocol: command.protocol,
            words: std::iter::once(command.program).chain(arguments).collect(),
            folder: player.dir.as_ref().map(PathBuf::from),
            options: player.options.clone(),
            restarts: player.restart == Some(true),
            ready_time: self.patience.ready_time.unwrap_or(READY_TIME),
            scores: player.scores.unwrap_or(View::Mover),
            timeout,
            transcript: self.transcript.clone(),
            known,
        }
    }

    /// The hash of the build of each engine that has been started, by its command.
    pub(crate) fn build_hashes(&self) -> BTreeMap<String, String> {
        lock(&self.known)
            .iter()
            .filter_map(|(command, known)| Some((command.clone(), known.build.hash()?)))
            .collect()
    }
}

/// How to start an engine.
#[derive(Clone)]
pub(crate) struct Program {
    protocol: Protocol,
    /// The program, and its arguments.
    words: Vec<PathBuf>,
    folder: Option<PathBuf>,
    pub(super) options: Vec<(String, String)>,
    /// Whether each game gets a fresh process.
    restarts: bool,
    ready_time: Duration,
    scores: View,
    /// The longest that it may take over anything that no clock limits, if the user has said.
    pub(super) timeout: Option<Duration>,
    transcript: Option<Arc<Transcript>>,
    known: Arc<Known>,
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
        let process = Some(self.start_process(name, variant, stop)?);
        let (program, name, stop) = (self.clone(), name.to_owned(), stop.clone());
        Ok(Box::new(Outside { process, has_played: false, program, name, variant, stop }))
    }

    pub(super) fn obstacle(&self) -> Option<&Diagnostic> {
        self.known.build.obstacle.get()
    }

    pub(super) fn introduction(&self) -> Introduction {
        let defaults = self.known.introduction.get().cloned().unwrap_or_default();
        defaults.with(self.options.iter().map(|(name, value)| (name, value)))
    }

    pub(super) fn cannot_keep(&self, limit: &Limit) -> bool {
        matches!(self.protocol, Protocol::Xboard) && self.known.habits.cannot_keep(limit)
    }

    fn start_process(
        &self,
        name: &str,
        variant: Variant,
        stop: &Arc<AtomicBool>,
    ) -> Result<Box<dyn Player>> {
        let build = &self.known.build;
        for _ in 0..MOST_STARTS {
            let words = build.command(&self.words)?;
            let scribe = Scribe::new(self.transcript.as_ref(), name);
            let spawned = Process::spawn(&words, self.folder.as_deref(), scribe, stop);
            let started = spawned.map(|process| {
                let id = process.id();
                let player = self.greet(process, variant).map_err(|fault| fault.within(name))?;
                self.known.introduction.get_or_init(|| player.introduction());
                build.pin(&words, id).map(|()| player)
            });
            // A file may have been replaced just as the process started.
            let is_of_build = build.command(&self.words)? == words;
            if is_of_build && (matches!(started, Ok(Ok(_))) || words == self.words) {
                return started.unwrap_or_else(|error| {
                    let fault = || Diagnostic::io("start", words[0].display(), &error);
                    Err(build.obstacle.get_or_init(fault).clone())
                });
            }
        }
        Err(build.lose(format!("{name} was rebuilt, and a copy of its first build fails")))
    }

    fn greet(&self, process: Process, variant: Variant) -> Result<Box<dyn Player>> {
        Ok(match self.protocol {
            Protocol::Uci => Box::new(uci::Uci::handshake(process, self, variant)?),
            Protocol::Xboard => Box::new(xboard::Xboard::handshake(process, self, variant)?),
        })
    }

    fn ready_time(&self) -> Duration {
        self.ready_time.max(self.timeout.unwrap_or_default())
    }
}

/// An engine that gets a fresh process whenever a game could inherit something from the one before.
struct Outside {
    process: Option<Box<dyn Player>>,
    /// Since the latest game began.
    has_played: bool,
    program: Program,
    name: String,
    variant: Variant,
    stop: Arc<AtomicBool>,
}

impl Outside {
    fn process(&mut self) -> Result<&mut Box<dyn Player>, Forfeit> {
        let start = || self.program.start_process(&self.name, self.variant, &self.stop);
        let process = self.process.take().map_or_else(start, Ok)?;
        Ok(self.process.insert(process))
    }
}

impl Player for Outside {
    fn new_game(&mut self, start: &Start<'_>) -> Result<(), Forfeit> {
        let is_due = std::mem::take(&mut self.has_played) && self.program.restarts;
        self.process.take_if(|process| is_due || process.is_spent());
        self.process()?.new_game(start)?;
        // The trial of a command may have ended it, and each is tried once.
        if self.process()?.is_spent() { self.new_game(start) } else { Ok(()) }
    }

    fn choose(&mut self, request: &Request<'_>) -> Result<Choice, Forfeit> {
        self.has_played = true;
        let mut choice = self.process()?.choose(request)?;
        if self.program.scores == View::White {
            choice.score =
                choice.score.map(|it| it.relative_to(request.game.position().side_to_move()));
        }
        Ok(choice)
    }

    fn adopt(&mut self, program: &Program) -> bool {
        self.process.take_if(|process| program.restarts || !process.adopt(program));
        self.program = program.clone();
        true
    }
}

impl From<Diagnostic> for Forfeit {
    fn from(fault: Diagnostic) -> Self {
        Self::NoStart(fault.cause().to_owned())
    }
}

impl From<Forfeit> for Diagnostic {
    fn from(forfeit: Forfeit) -> Self {
        let cure = "check the command and its protocol; --engine-log FILE shows what was said";
        Diagnostic::new(format!("the engine did not get ready ({})", forfeit.describe()), cure)
    }
}

fn lacks_chess960() -> Diagnostic {
    Diagnostic::new("the engine does not play Chess960", "use standard openings, or another engine")
}
