//! What each operating system needs to keep an engine from Ctrl-C, and to end it with its children.

use std::io;
use std::process::{Child, ChildStdout, Command, ExitStatus};

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

/// An engine, and whatever it starts.
pub(super) struct Family {
    pub(super) engine: Child,
    /// Leads their process group, and kills it when our end of its pipe closes, as it does even if
    /// we are killed. It is also told the engine's id, since a wrapper may make a group of its own.
    #[cfg(unix)]
    guard: Child,
    has_ended: bool,
}

#[cfg(unix)]
impl Family {
    pub(super) fn spawn(command: &mut Command) -> io::Result<Self> {
        use std::io::Write;
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;
        let mut guard = Command::new("/bin/sh")
            .args([
                "-c",
                "trap '' HUP INT TERM; read -r own; read -r _; kill -s KILL -- \"-$own\" 0",
            ])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        match command.process_group(guard.id() as i32).spawn() {
            Ok(engine) => {
                let _ = guard.stdin.as_mut().map(|pipe| writeln!(pipe, "{}", engine.id()));
                Ok(Self { engine, guard, has_ended: false })
            }
            Err(error) => guard.wait().and(Err(error)),
        }
    }

    pub(super) fn kill(&mut self) {
        // An id stays its owner's until that has been waited for.
        let engine = matches!(self.engine.try_wait(), Ok(None)).then(|| self.engine.id());
        for group in engine.into_iter().chain([self.guard.id()]) {
            // SAFETY: it takes no pointers.
            unsafe { libc::killpg(group as libc::pid_t, libc::SIGKILL) };
        }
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
    /// Also finds those that have left the group, which takes far longer.
    pub(super) fn kill_thoroughly(&mut self) {
        if matches!(self.engine.try_wait(), Ok(None)) {
            let (mut system, wanted) =
                (System::new(), ProcessRefreshKind::nothing().without_tasks());
            system.refresh_processes_specifics(ProcessesToUpdate::All, false, wanted);
            with_descendants(&system, self.engine.id()).iter().for_each(|it| _ = it.kill());
        }
        self.kill();
    }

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

/// The process `id` comes first.
pub(super) fn with_descendants(system: &System, id: u32) -> Vec<&Process> {
    let (mut family, mut seen) = (Vec::from_iter(system.process(Pid::from_u32(id))), 0);
    while let Some(parent) = family.get(seen).map(|it| it.pid()) {
        family.extend(system.processes().values().filter(|it| it.parent() == Some(parent)));
        seen += 1;
    }
    family
}

/// Whether a read would not block, after a wait of up to a fifth of a second.
#[cfg(unix)]
pub(super) fn is_soon_readable(stream: &ChildStdout) -> bool {
    let fd = std::os::fd::AsRawFd::as_raw_fd(stream);
    // SAFETY: it is given one `pollfd`, and told so.
    unsafe { libc::poll(&mut libc::pollfd { fd, events: libc::POLLIN, revents: 0 }, 1, 200) > 0 }
}

#[cfg(windows)]
pub(super) fn is_soon_readable(_: &ChildStdout) -> bool {
    true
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
