//! The CPU time of this process and all below it.

use anyhow::{Context, Result, ensure};
use std::path::Path;
use std::time::Duration;

pub fn of_process_tree() -> Result<Duration> {
    ensure!(
        Path::new("/proc/thread-self/children").exists(),
        "cannot measure CPU time: this system's /proc does not list a process's children"
    );
    let ticks = ticks_below("self").context("cannot read this process's CPU time in /proc")?;
    Ok(Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()))
}

/// A parent is read before its children, so one that ends meanwhile is never counted twice.
fn ticks_below(process: &str) -> Option<u64> {
    let directory = Path::new("/proc").join(process);
    let stat = std::fs::read_to_string(directory.join("stat")).ok()?;
    // Fields 14 to 17 of proc(5): its own time, and that of the children it has waited for.
    let times = stat.rsplit_once(") ")?.1.split(' ').skip(11).take(4);
    let own: u64 = times.map(|field| field.parse::<u64>().ok()).sum::<Option<u64>>()?;
    let threads = std::fs::read_dir(directory.join("task")).ok()?.flatten();
    let children: String =
        threads.filter_map(|it| std::fs::read_to_string(it.path().join("children")).ok()).collect();
    Some(own + children.split_whitespace().filter_map(ticks_below).sum::<u64>())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Read;
    use std::process::{Command, Stdio};

    #[test]
    fn a_running_grandchild_counts() {
        let busy = "i=0; while [ $i -lt 100000 ]; do i=$((i+1)); done; echo; read end";
        let mut command = Command::new("sh");
        command
            .args(["-c", &format!("({busy}); true")])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        let ticks = ticks_below(&child.id().to_string()).unwrap();
        child.wait().unwrap();
        assert!(ticks >= 2, "{ticks}");
    }
}
