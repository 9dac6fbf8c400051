//! What `/proc` and `/sys` say of processes and memory.

use std::time::Duration;

/// The CPU time of a process with its finished children, and its resident memory.
pub fn usage(pid: u32) -> Option<(Duration, u64)> {
    let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    let after_name: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').collect();
    // Fields are numbered as in proc(5).
    let field = |number: usize| after_name.get(number - 3)?.parse::<u64>().ok();
    let ticks: u64 = (14..=17).map(field).sum::<Option<_>>()?;
    let cpu = Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
    Some((cpu, field(24)? * rustix::param::page_size() as u64))
}

/// The machine's memory, or this process's share of it if that is less.
pub fn memory_bytes() -> Option<u64> {
    let read = |path| std::fs::read_to_string(path).unwrap_or_default();
    let kibibytes = read("/proc/meminfo").split_whitespace().nth(1).map(str::parse::<u64>);
    let installed = kibibytes.and_then(Result::ok).map(|kibibytes| kibibytes << 10);
    let allowed = read("/sys/fs/cgroup/memory.max").trim().parse().ok();
    installed.into_iter().chain(allowed).min()
}

pub fn children(pid: u32) -> Vec<u32> {
    let threads = std::fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let listed: String =
        threads.filter_map(|it| std::fs::read_to_string(it.path().join("children")).ok()).collect();
    listed.split_whitespace().filter_map(|child| child.parse().ok()).collect()
}

/// Some kernels are built without the lists that [`children`] reads.
pub fn lists_children() -> bool {
    std::path::Path::new("/proc/thread-self/children").exists()
}
