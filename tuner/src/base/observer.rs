//! Warnings and progress, sent to whoever watches the work. Without an observer they are dropped.

use std::sync::OnceLock;

use counterweight::input::Diagnostic;

static OBSERVER: OnceLock<Box<dyn Observer>> = OnceLock::new();

pub(crate) trait Observer: Send + Sync {
    fn warn(&self, warning: &Diagnostic);

    fn begin(&self, title: &str, extent: Extent) -> Box<dyn Meter>;
}

/// How much work lies ahead.
#[derive(Clone, Copy)]
pub(crate) enum Extent {
    Unknown,
    /// `total` is only a guess if a sequential test may end the games.
    Games {
        done: u64,
        total: u64,
        is_guess: bool,
    },
}

/// Shows how far some work has come, until it is dropped.
pub(crate) trait Meter: Send + Sync {
    fn say(&self, message: String);

    fn advance(&self, done: u64, total: u64);
}

/// The first observer stays for the life of the process.
pub(crate) fn install(observer: impl Observer + 'static) {
    OBSERVER.get_or_init(|| Box::new(observer));
}

pub(crate) fn warn(warning: &Diagnostic) {
    OBSERVER.get().inspect(|observer| observer.warn(warning));
}

/// A piece of work under way.
#[derive(Default)]
pub(crate) struct Progress(Option<Box<dyn Meter>>);

impl Progress {
    pub(crate) fn begin(title: &str, extent: Extent) -> Self {
        Self(OBSERVER.get().map(|observer| observer.begin(title, extent)))
    }

    pub(crate) fn spinner(title: &str) -> Self {
        Self::begin(title, Extent::Unknown)
    }

    pub(crate) fn meter(&self) -> Option<&dyn Meter> {
        self.0.as_deref()
    }

    pub(crate) fn say(&self, message: String) {
        self.meter().inspect(|meter| meter.say(message));
    }
}
