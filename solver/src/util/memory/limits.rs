//! What Linux's limits leave to this process. On other systems the files are absent.

use std::fs;
use std::path::Path;

/// The files in which one version of control groups tells of memory.
struct Hierarchy {
    mount: &'static str,
    /// The controller's name in `/proc/self/cgroup`.
    controller: &'static str,
    limits: &'static [&'static str],
    usage: &'static str,
    /// The page cache, which the system gives back. Shared memory is not part of it.
    reclaimable: [&'static str; 2],
}

const HIERARCHIES: [Hierarchy; 2] = [
    Hierarchy {
        mount: "sys/fs/cgroup",
        controller: "",
        limits: &["memory.max", "memory.high"],
        usage: "memory.current",
        reclaimable: ["active_file ", "inactive_file "],
    },
    Hierarchy {
        mount: "sys/fs/cgroup/memory",
        controller: "memory",
        limits: &["memory.limit_in_bytes"],
        usage: "memory.usage_in_bytes",
        reclaimable: ["total_active_file ", "total_inactive_file "],
    },
];

/// The least that is free in this process's control group or in any above it.
pub(super) fn free_in_groups(root: &Path) -> Option<u64> {
    let memberships = text(&root.join("proc/self/cgroup"));
    let free_under = |hierarchy: &Hierarchy| {
        let own = memberships.lines().find_map(|line| {
            let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
            controllers.split(',').any(|it| it == hierarchy.controller).then_some(group)
        });
        // In a container the mount is the container's own group, and the path leads nowhere.
        let groups = Path::new(own.unwrap_or_default()).ancestors();
        groups.filter_map(|group| hierarchy.free(&root.join(hierarchy.mount).join(group))).min()
    };
    HIERARCHIES.iter().filter_map(free_under).min()
}

/// What `ulimit -v` and `ulimit -d` leave.
pub(super) fn free_address_space(root: &Path) -> Option<u64> {
    let limits = text(&root.join("proc/self/limits"));
    let status = text(&root.join("proc/self/status"));
    let free = |(limit, used_kib)| {
        Some(number(&limits, limit)?.saturating_sub(1024 * number(&status, used_kib)?))
    };
    [("Max address space", "VmSize:"), ("Max data size", "VmData:")]
        .into_iter()
        .filter_map(free)
        .min()
}

impl Hierarchy {
    fn free(&self, group: &Path) -> Option<u64> {
        let read = |file: &str| number(&text(&group.join(file)), "");
        let limit = self.limits.iter().filter_map(|file| read(file)).min()?;
        let stat = text(&group.join("memory.stat"));
        let reclaimable = self.reclaimable.iter().filter_map(|key| number(&stat, key)).sum();
        Some(limit.saturating_sub(read(self.usage)?.saturating_sub(reclaimable)))
    }
}

fn text(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_default()
}

/// The number after `key` on the first line that begins so. `None` for a word such as `max`.
fn number(text: &str, key: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn system(files: &[(&str, &str)]) -> tempfile::TempDir {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        root
    }

    #[test]
    fn a_parents_limit_counts_and_so_does_shared_memory() {
        let root = system(&[
            ("proc/self/cgroup", "0::/jobs/mine\n"),
            ("sys/fs/cgroup/jobs/mine/memory.max", "max\n"),
            ("sys/fs/cgroup/jobs/mine/memory.current", "10\n"),
            ("sys/fs/cgroup/jobs/memory.max", "2000\n"),
            ("sys/fs/cgroup/jobs/memory.high", "1000\n"),
            ("sys/fs/cgroup/jobs/memory.current", "900\n"),
            ("sys/fs/cgroup/jobs/memory.stat", "shmem 500\ninactive_file 200\nactive_file 100\n"),
        ]);
        assert_eq!(free_in_groups(root.path()), Some(400));
    }

    #[test]
    fn a_container_of_the_first_version_is_found_at_the_mount() {
        let root = system(&[
            ("proc/self/cgroup", "5:cpu:/\n4:memory:/docker/1f2e\n0::/\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "1000\n"),
            ("sys/fs/cgroup/memory/memory.usage_in_bytes", "700\n"),
            ("sys/fs/cgroup/memory/memory.stat", "active_file 1\ntotal_active_file 50\n"),
        ]);
        assert_eq!(free_in_groups(root.path()), Some(350));
        assert_eq!(free_in_groups(system(&[]).path()), None);
    }

    #[test]
    fn a_limit_on_addresses_counts_those_in_use() {
        let root = system(&[
            ("proc/self/limits", "Max data size unlimited unlimited\nMax address space 9000 9999"),
            ("proc/self/status", "VmSize:\t 4 kB\nVmData:\t 2 kB\n"),
        ]);
        assert_eq!(free_address_space(root.path()), Some(9000 - 4096));
    }
}
