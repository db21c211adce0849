//! How much memory the process can get.

use std::fs;
use std::path::Path;

/// The least of the machine's memory, its containers' limits and its resource limits.
pub(super) fn bytes() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    // A system that sysinfo does not know reports zero.
    let machine = Some(system.available_memory()).filter(|&bytes| bytes > 0).unwrap_or(4 << 30);
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let container = cgroup_limit(Path::new("/sys/fs/cgroup"), &groups);
    [container, resource_limit()].into_iter().flatten().fold(machine, u64::min)
}

/// The tightest limit on the process's control groups and their ancestors, version 1 or 2.
fn cgroup_limit(mount: &Path, groups: &str) -> Option<u64> {
    let limit_of = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, file) = match controllers {
            "" => (mount.to_owned(), "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => {
                (mount.join("memory"), "memory.limit_in_bytes")
            }
            _ => return None,
        };
        let read = |group: &Path| fs::read_to_string(root.join(group).join(file)).ok()?.trim().parse().ok();
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(read).min()
    };
    groups.lines().filter_map(limit_of).min()
}

#[cfg(unix)]
fn resource_limit() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].into_iter().filter_map(|resource| getrlimit(resource).current).min()
}

#[cfg(not(unix))]
fn resource_limit() -> Option<u64> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ancestors_limit_binds() {
        let mount = tempfile::tempdir().unwrap();
        fs::create_dir_all(mount.path().join("slice/job")).unwrap();
        fs::create_dir_all(mount.path().join("memory")).unwrap();
        fs::write(mount.path().join("slice/job/memory.max"), "max\n").unwrap();
        fs::write(mount.path().join("slice/memory.max"), "5000\n").unwrap();
        fs::write(mount.path().join("memory/memory.limit_in_bytes"), "7000\n").unwrap();
        assert_eq!(cgroup_limit(mount.path(), "0::/slice/job\n"), Some(5000));
        assert_eq!(cgroup_limit(mount.path(), "3:cpu:/\n4:memory:/hidden\n"), Some(7000));
        assert_eq!(cgroup_limit(mount.path(), "0::/\n"), None);
    }
}
