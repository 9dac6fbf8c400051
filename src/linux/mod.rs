//! What only Linux has. `build.rs` refuses other systems; a port starts here.

pub mod confinement;
pub mod cpu;

use anyhow::{Result, ensure};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixStream};
use std::time::Duration;

/// This program, even if its file has been replaced since it started.
pub const THIS_EXECUTABLE: &str = "/proc/self/exe";

/// The Kotlin/Native that we fetch, and the way we link its programs, are for one processor.
pub fn require_supported_processor() -> Result<()> {
    let processor = std::env::consts::ARCH;
    ensure!(processor == "x86_64", "tce runs compilers on x86-64 only, and this is {processor}");
    Ok(())
}

/// The address of a socket that has no file, so that a kill leaves nothing behind.
pub fn fileless_socket(name: &str) -> std::io::Result<SocketAddr> {
    SocketAddr::from_abstract_name(name)
}

/// Any user can connect to a socket without a file.
pub fn is_from_this_user(stream: &UnixStream) -> bool {
    rustix::net::sockopt::socket_peercred(stream)
        .is_ok_and(|peer| peer.uid == rustix::process::geteuid())
}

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
