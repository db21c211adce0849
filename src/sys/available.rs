//! How much memory the process can get.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

/// Asking takes longer than a small job, of which a program may run thousands a second.
const FRESH_MILLISECONDS: u64 = 250;

/// As it was a moment ago.
pub(super) fn bytes() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    static FRESH_UNTIL: AtomicU64 = AtomicU64::new(0);
    let now = (super::seconds() * 1000.0) as u64;
    if now >= FRESH_UNTIL.load(SeqCst) {
        LAST.store(look_up(), SeqCst);
        FRESH_UNTIL.store(now + FRESH_MILLISECONDS, SeqCst);
    }
    LAST.load(SeqCst)
}

/// The least of the machine's free memory, what is left of its containers' limits, and its resource limits.
fn look_up() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    // A system that sysinfo does not know reports zero.
    let machine = Some(system.available_memory()).filter(|&bytes| bytes > 0).unwrap_or(4 << 30);
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let container = cgroup_room(Path::new("/sys/fs/cgroup"), &groups);
    resource_limits().into_iter().chain([container]).flatten().fold(machine, u64::min)
}

/// A control group's files for its limit and its use, and the start of the names of its statistics.
const VERSION_1: [&str; 3] = ["memory.limit_in_bytes", "memory.usage_in_bytes", "total_"];
const VERSION_2: [&str; 3] = ["memory.max", "memory.current", ""];

/// The least that is left in the process's control groups and their ancestors.
fn cgroup_room(mount: &Path, groups: &str) -> Option<u64> {
    let room_of = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, names) = match controllers {
            "" => (mount.to_owned(), VERSION_2),
            _ if controllers.split(',').any(|name| name == "memory") => (mount.join("memory"), VERSION_1),
            _ => return None,
        };
        let groups = Path::new(group.trim_start_matches('/')).ancestors();
        groups.filter_map(|group| room_in(&root.join(group), names)).min()
    };
    groups.lines().filter_map(room_of).min()
}

/// Cached files count as in use, but give way.
fn room_in(group: &Path, [limit, used, prefix]: [&str; 3]) -> Option<u64> {
    let read = |name: &str| fs::read_to_string(group.join(name)).ok();
    let number = |name: &str| read(name)?.trim().parse::<u64>().ok();
    let limit = number(limit)?;
    let cached = |line: &str| {
        let (name, bytes) = line.strip_prefix(prefix)?.split_once(' ')?;
        matches!(name, "active_file" | "inactive_file").then(|| bytes.parse::<u64>().ok())?
    };
    let cached = read("memory.stat").unwrap_or_default().lines().filter_map(cached).sum();
    Some(limit.saturating_sub(number(used).unwrap_or(0).saturating_sub(cached)))
}

/// On the address space and on data.
#[cfg(unix)]
pub(super) fn resource_limits() -> [Option<u64>; 2] {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].map(|resource| getrlimit(resource).current)
}

#[cfg(not(unix))]
pub(super) fn resource_limits() -> [Option<u64>; 2] {
    [None; 2]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_left_of_an_ancestors_limit_binds() {
        let mount = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| fs::write(mount.path().join(name), text).unwrap();
        let rooms = || {
            ["0::/slice/job\n", "3:cpu:/\n4:memory:/hidden\n", "0::/\n"]
                .map(|groups| cgroup_room(mount.path(), groups))
        };
        fs::create_dir_all(mount.path().join("slice/job")).unwrap();
        fs::create_dir_all(mount.path().join("memory")).unwrap();
        write("slice/job/memory.max", "max\n");
        write("slice/memory.max", "5000\n");
        write("memory/memory.limit_in_bytes", "7000\n");
        assert_eq!(rooms(), [Some(5000), Some(7000), None]);
        write("slice/memory.current", "4000\n");
        write("slice/memory.stat", "anon 3000\nfile 1000\ninactive_file 600\nactive_file 300\n");
        write("memory/memory.usage_in_bytes", "7000\n");
        write("memory/memory.stat", "inactive_file 5\ntotal_inactive_file 20\n");
        assert_eq!(rooms(), [Some(1900), Some(20), None]);
    }
}
