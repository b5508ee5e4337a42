//! How much memory this process may use.

use std::fs::read_to_string;
use std::path::Path;

/// The bytes of memory that this machine has, or that this process's cgroup allows if that is less.
pub fn usable_memory() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    // `total_memory` is 0 on a system that does not report it.
    let installed = Some(system.total_memory()).filter(|&bytes| bytes > 0);
    installed.into_iter().chain(cgroup_limit(Path::new("/"))).min().unwrap_or(u64::MAX)
}

/// The least memory limit of this process's cgroup and its ancestors, read from the files under
/// `root`. The ancestors matter because Slurm limits a job, a few levels above the process.
fn cgroup_limit(root: &Path) -> Option<u64> {
    let least_limit = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (mount, file) = match controllers {
            "" => ("sys/fs/cgroup", "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => {
                ("sys/fs/cgroup/memory", "memory.limit_in_bytes")
            }
            _ => return None,
        };
        // A container may see only its own group, at the top. A group with no limit holds "max".
        let limit = |group| {
            read_to_string(root.join(mount).join(group).join(file)).ok()?.trim().parse().ok()
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(limit).min()
    };
    read_to_string(root.join("proc/self/cgroup")).ok()?.lines().filter_map(least_limit).min()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn limit_with(name: &str, membership: &str, limits: &[(&str, &str)]) -> Option<u64> {
        let root = std::env::temp_dir().join(format!("awale-{name}-{}", std::process::id()));
        let limits = limits.iter().map(|&(file, text)| (format!("sys/fs/cgroup/{file}"), text));
        for (file, text) in limits.chain([("proc/self/cgroup".to_owned(), membership)]) {
            fs::create_dir_all(root.join(&file).parent().unwrap()).unwrap();
            fs::write(root.join(file), format!("{text}\n")).unwrap();
        }
        let limit = cgroup_limit(&root);
        fs::remove_dir_all(root).unwrap();
        limit
    }

    #[test]
    fn a_slurm_job_limits_its_tasks() {
        let limits = [
            ("slurm/memory.max", "9000"),
            ("slurm/job_1/memory.max", "2000"),
            ("slurm/job_1/task_0/memory.max", "max"),
            ("slurm/job_2/memory.max", "5"),
        ];
        assert_eq!(limit_with("v2", "0::/slurm/job_1/task_0", &limits), Some(2000));
    }

    #[test]
    fn version_1_has_a_tree_for_each_controller() {
        let limits = [
            ("memory/memory.limit_in_bytes", "9223372036854771712"),
            ("memory/job/memory.limit_in_bytes", "2000"),
            ("memory/other/memory.limit_in_bytes", "5"),
        ];
        assert_eq!(limit_with("v1", "5:cpu:/other\n4:memory:/job/step\n0::/", &limits), Some(2000));
    }

    #[test]
    fn a_container_has_its_limit_at_the_top() {
        assert_eq!(limit_with("top", "0::/", &[("memory.max", "2000")]), Some(2000));
        let limits = [("memory/memory.limit_in_bytes", "2000")];
        assert_eq!(limit_with("hidden", "4:memory:/docker/3f9a", &limits), Some(2000));
    }

    #[test]
    fn there_may_be_no_limit() {
        assert_eq!(limit_with("none", "0::/user", &[("user/memory.max", "max")]), None);
        assert_eq!(cgroup_limit(Path::new("no such folder")), None);
    }
}
