//! Other people's engines, as players.

mod options;
mod process;
mod system;
#[cfg(all(test, unix))]
mod tests;
mod uci;
mod xboard;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use counterweight::chess::Variant;
use counterweight::input::{Diagnostic, Result};
use process::Process;
pub(crate) use process::Transcript;

use super::player::{Forfeit, Player};
use crate::experiment::Protocol;

/// How long an engine may take to start, or to get ready for a game.
const READY_TIME: Duration = Duration::from_secs(10);

/// How to start an engine.
#[derive(Clone)]
pub(crate) struct Program {
    pub(crate) protocol: Protocol,
    pub(crate) path: PathBuf,
    pub(crate) arguments: Vec<String>,
    pub(crate) options: Vec<(String, String)>,
    /// The longest that it may take over anything that no clock limits, if the user has said.
    pub(crate) timeout: Option<Duration>,
    pub(crate) transcript: Option<Arc<Transcript>>,
}

impl Program {
    /// A running engine that has taken its options. It is killed once `stop` is set.
    pub(super) fn start(
        &self,
        name: &str,
        variant: Variant,
        stop: &Arc<AtomicBool>,
    ) -> Result<Box<dyn Player>> {
        let process = Process::spawn(self, name, stop)?;
        let started = match self.protocol {
            Protocol::Uci => {
                uci::Uci::greet(process, self, variant).map(|it| Box::new(it) as Box<dyn Player>)
            }
            Protocol::Xboard => xboard::Xboard::greet(process, self, variant)
                .map(|it| Box::new(it) as Box<dyn Player>),
        };
        started.map_err(|fault| fault.within(name))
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
