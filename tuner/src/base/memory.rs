//! How much more memory this process may take before something kills it.

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// The least of what the machine, the process's cgroups and its own limit leave, in bytes.
pub(crate) fn room() -> u64 {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let (me, memory) =
        (sysinfo::get_current_pid().ok(), ProcessRefreshKind::nothing().with_memory());
    system.refresh_processes_specifics(ProcessesToUpdate::Some(me.as_slice()), false, memory);
    let me = me.and_then(|me| system.process(me));
    let in_machine = Some(system.available_memory()).filter(|&bytes| bytes > 0);
    // In a container, the path of the process's own cgroup may not be visible.
    let [in_root_cgroup, in_own_cgroup] =
        [system.cgroup_limits(), me.and_then(|it| it.cgroup_limits())]
            .map(|limits| limits.map(|it| it.total_memory.saturating_sub(it.rss)));
    let in_process =
        address_space_limit().zip(me).map(|(limit, me)| limit.saturating_sub(me.virtual_memory()));
    let rooms = [in_machine, in_root_cgroup, in_own_cgroup, in_process];
    rooms.into_iter().flatten().min().unwrap_or(u64::MAX)
}

/// Has the allocator keep what is freed. A pass over data frees and takes megabytes for each chunk, and
/// glibc would hand those back to the system each time.
pub(crate) fn keep_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it only sets two of the allocator's thresholds.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 16 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 32 << 20);
    }
}

#[cfg(unix)]
fn address_space_limit() -> Option<u64> {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: it writes one `rlimit`, through a pointer to one.
    let is_known = unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) } == 0;
    (is_known && limit.rlim_cur != libc::RLIM_INFINITY).then_some(limit.rlim_cur)
}

#[cfg(not(unix))]
fn address_space_limit() -> Option<u64> {
    None
}
