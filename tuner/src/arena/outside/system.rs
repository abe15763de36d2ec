//! What each operating system needs to keep an engine from Ctrl-C, and to end it with its children.

use std::io;
use std::process::{Child, Command, ExitStatus};

/// An engine, and whatever it starts.
pub(super) struct Family {
    pub(super) engine: Child,
    /// Leads their process group, and kills it when our end of its pipe closes, as it does even if
    /// we are killed.
    #[cfg(unix)]
    guard: Child,
    has_ended: bool,
}

#[cfg(unix)]
impl Family {
    pub(super) fn spawn(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;
        let mut guard = Command::new("/bin/sh")
            .args(["-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0"])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        match command.process_group(guard.id() as i32).spawn() {
            Ok(engine) => Ok(Self { engine, guard, has_ended: false }),
            Err(error) => guard.wait().and(Err(error)),
        }
    }

    pub(super) fn kill(&mut self) {
        // SAFETY: it takes no pointers. The guard has not been waited for, so the group is still its.
        unsafe { libc::killpg(self.guard.id() as libc::pid_t, libc::SIGKILL) };
        // It may have left the group.
        let _ = self.engine.kill();
    }
}

#[cfg(windows)]
impl Family {
    pub(super) fn spawn(command: &mut Command) -> io::Result<Self> {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
        Ok(Self { engine: command.spawn()?, has_ended: false })
    }

    pub(super) fn kill(&mut self) {
        // A wrapper's children would keep its pipe open, and only `taskkill` finds them.
        if matches!(self.engine.try_wait(), Ok(None)) {
            let id = self.engine.id().to_string();
            let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &id]).output();
            let _ = self.engine.kill();
        }
    }
}

impl Family {
    /// Once, since the id of a process that has been waited for may pass to another.
    pub(super) fn end(&mut self) {
        if !self.has_ended {
            self.kill();
            let _ = self.engine.wait();
            #[cfg(unix)]
            let _ = self.guard.wait();
            self.has_ended = true;
        }
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        self.end();
    }
}

/// Whether someone ended it, as a scheduler does, or the kernel when memory runs out.
#[cfg(unix)]
pub(super) fn was_killed(status: ExitStatus) -> bool {
    // A wrapper script passes a signal on as 128 more.
    let signal =
        std::os::unix::process::ExitStatusExt::signal(&status).or(status.code().map(|it| it - 128));
    matches!(signal, Some(libc::SIGKILL | libc::SIGTERM | libc::SIGHUP | libc::SIGINT))
}

#[cfg(windows)]
pub(super) fn was_killed(_: ExitStatus) -> bool {
    false
}
