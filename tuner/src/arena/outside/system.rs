//! What each operating system needs to keep an engine from Ctrl-C, and to end it with its children.

use std::process::{Child, Command};

/// Gives it a process group, which Ctrl-C does not reach and which can be killed as a whole.
#[cfg(unix)]
pub(super) fn isolate(command: &mut Command) {
    use std::os::unix::process::CommandExt;
    command.process_group(0);
    // Elsewhere, an engine that outlives us sees the end of its input.
    #[cfg(target_os = "linux")]
    // SAFETY: `prctl` is one system call, which is safe between fork and exec.
    unsafe {
        command.pre_exec(|| {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
    }
}

#[cfg(unix)]
pub(super) fn kill(child: &mut Child) {
    // SAFETY: it takes no pointers. The child has not been waited for, so the group is still its.
    unsafe { libc::killpg(child.id() as libc::pid_t, libc::SIGKILL) };
}

#[cfg(windows)]
pub(super) fn isolate(command: &mut Command) {
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
}

#[cfg(windows)]
pub(super) fn kill(child: &mut Child) {
    // A wrapper's children would keep its pipe open, and only `taskkill` finds them.
    if matches!(child.try_wait(), Ok(None)) {
        let _ =
            Command::new("taskkill").args(["/F", "/T", "/PID", &child.id().to_string()]).output();
        let _ = child.kill();
    }
}
