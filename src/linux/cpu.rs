//! The CPU time of this process and all below it.

use super::proc::{children, lists_children, usage};
use anyhow::{Context, Result, ensure};
use std::time::Duration;

pub fn of_process_tree() -> Result<Duration> {
    ensure!(
        lists_children(),
        "cannot measure CPU time: this system's /proc does not list a process's children"
    );
    time_below(std::process::id()).context("cannot read this process's CPU time in /proc")
}

/// A parent is read before its children, so one that ends meanwhile is never counted twice.
fn time_below(pid: u32) -> Option<Duration> {
    let (own, _) = usage(pid)?;
    Some(own + children(pid).into_iter().filter_map(time_below).sum::<Duration>())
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
        let time = time_below(child.id()).unwrap();
        child.wait().unwrap();
        assert!(time.as_millis() >= 20, "{time:?}");
    }
}
