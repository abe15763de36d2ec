//! Ctrl-C, and the request to terminate that schedulers send.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

/// What shells report for a process that Ctrl-C ended.
pub(crate) const EXIT_STATUS: u8 = 130;

static HAS_HAPPENED: AtomicBool = AtomicBool::new(false);
static SHIELDS: AtomicUsize = AtomicUsize::new(0);

/// While one of these exists, an interrupt is only noted, so that its owner can save its work.
pub(crate) struct Shield(());

impl Shield {
    pub(crate) fn raise() -> Self {
        static HANDLER: Once = Once::new();
        SHIELDS.fetch_add(1, SeqCst);
        HANDLER.call_once(|| keeping_hangups_ignored(install_handler));
        Self(())
    }
}

impl Drop for Shield {
    fn drop(&mut self) {
        SHIELDS.fetch_sub(1, SeqCst);
    }
}

fn install_handler() {
    // Without a handler an interrupt is a kill, which a run also survives.
    let _ = ctrlc::set_handler(|| {
        HAS_HAPPENED.store(true, SeqCst);
        if SHIELDS.load(SeqCst) == 0 {
            std::process::exit(EXIT_STATUS.into());
        }
    });
}

/// The handler takes SIGHUP too, which would undo `nohup`.
#[cfg(unix)]
fn keeping_hangups_ignored(install: fn()) {
    // SAFETY: it takes no pointers, and installs no handler.
    let ignore = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    let was_ignored = ignore() == libc::SIG_IGN;
    install();
    if was_ignored {
        ignore();
    }
}

#[cfg(not(unix))]
fn keeping_hangups_ignored(install: fn()) {
    install();
}

pub(crate) fn has_happened() -> bool {
    HAS_HAPPENED.load(SeqCst)
}
