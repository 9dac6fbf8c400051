//! One child process: its limits, its CPU time and how it stopped.

use crate::compiler::tuning::{PATIENCE, POLL};
use crate::{interrupt, linux};
use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions};
use std::fs::File;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

const LOG: &str = "stderr";
const LOG_TAIL_BYTES: usize = 4000;

/// Adds up the CPU time of child processes.
#[derive(Debug, Clone, Default)]
pub struct CpuMeter(Arc<AtomicU64>);

impl CpuMeter {
    pub fn total(&self) -> Duration {
        Duration::from_micros(self.0.load(Ordering::Relaxed))
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub cpu: Duration,
    pub resident_bytes: u64,
}

/// Why a child gave no answer.
#[derive(Debug)]
pub enum Stop {
    TimedOut,
    OutOfMemory,
    /// With the end of what it wrote on standard error.
    Ended(ExitStatus, String),
}

impl Stop {
    /// Whether a signal from outside ended it. A JVM turns those that it catches into an exit code.
    pub fn is_kill(&self) -> bool {
        let Self::Ended(status, _) = self else { return false };
        let number = status.signal().or(status.code().map(|code| code - 128));
        let from_outside = [Signal::KILL, Signal::TERM, Signal::INT, Signal::HUP];
        from_outside.iter().any(|signal| Some(signal.as_raw()) == number)
    }
}

/// A child in a process group of its own, so that Ctrl-C reaches only us.
pub struct Process {
    child: Child,
    log: PathBuf,
    pub(super) meter: CpuMeter,
    cpu: Duration,
    pub(super) resident_bytes: u64,
    is_reaped: bool,
}

/// One wait for a child. It counts polls and not the clock, which also runs while we are suspended.
pub(super) struct Watch {
    limits: Limits,
    cpu_at_start: Duration,
    waited: Duration,
}

impl Process {
    /// Starts `command` in `directory`, with its standard error in a file there.
    pub fn start(command: &mut Command, directory: &Path, meter: &CpuMeter) -> Result<Self> {
        let log = directory.join(LOG);
        command.current_dir(directory).process_group(0).stderr(log_in(directory)?);
        let child =
            command.spawn().with_context(|| format!("cannot start {:?}", command.get_program()))?;
        let meter = meter.clone();
        Ok(Self { child, log, meter, cpu: Duration::ZERO, resident_bytes: 0, is_reaped: false })
    }

    /// Waits until it ends or passes a limit.
    pub fn finish(mut self, limits: Limits) -> Result<Stop> {
        let mut watch = self.watch(limits);
        // It is not reaped yet, so that its CPU time can still be read.
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        while rustix::process::waitid(WaitId::Pid(self.pid()), options)?.is_none() {
            let pause = (watch.waited / 4).clamp(Duration::from_millis(1), POLL);
            std::thread::sleep(pause);
            if let Some(stop) = self.poll(&mut watch, pause)? {
                return Ok(stop);
            }
        }
        self.ended()
    }

    pub(super) fn is_alive(&mut self) -> bool {
        self.is_reaped |= !matches!(self.child.try_wait(), Ok(None));
        !self.is_reaped
    }

    fn pid(&self) -> Pid {
        Pid::from_child(&self.child)
    }

    pub(super) fn watch(&mut self, limits: Limits) -> Watch {
        self.measure();
        Watch { limits, cpu_at_start: self.cpu, waited: Duration::ZERO }
    }

    pub(super) fn poll(&mut self, watch: &mut Watch, waited: Duration) -> Result<Option<Stop>> {
        interrupt::check()?;
        watch.waited += waited;
        let used = if self.measure() { self.cpu - watch.cpu_at_start } else { watch.waited };
        if used > watch.limits.cpu || watch.waited > watch.limits.cpu.saturating_mul(PATIENCE) {
            return Ok(Some(Stop::TimedOut));
        }
        Ok((self.resident_bytes > watch.limits.resident_bytes).then_some(Stop::OutOfMemory))
    }

    /// False where there is no `/proc`.
    pub(super) fn measure(&mut self) -> bool {
        let Some((cpu, resident_bytes)) = linux::usage(self.child.id()).filter(|_| !self.is_reaped)
        else {
            return false;
        };
        self.meter.0.fetch_add(cpu.saturating_sub(self.cpu).as_micros() as u64, Ordering::Relaxed);
        (self.cpu, self.resident_bytes) = (self.cpu.max(cpu), resident_bytes);
        true
    }

    pub(super) fn ended(&mut self) -> Result<Stop> {
        let status = self.kill()?;
        let log = std::fs::read(&self.log).unwrap_or_default();
        let tail = String::from_utf8_lossy(&log[log.len().saturating_sub(LOG_TAIL_BYTES)..]);
        Ok(Stop::Ended(status, tail.trim().to_owned()))
    }

    fn kill(&mut self) -> std::io::Result<ExitStatus> {
        self.measure();
        if !std::mem::replace(&mut self.is_reaped, true) {
            let _ = rustix::process::kill_process_group(self.pid(), Signal::KILL);
        }
        self.child.wait()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.kill();
    }
}

pub(super) fn log_in(directory: &Path) -> Result<File> {
    let file = File::options().create(true).append(true).open(directory.join(LOG));
    file.with_context(|| format!("cannot write in {}", directory.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finish(script: &str) -> (Stop, Duration) {
        let (directory, meter) = (tempfile::tempdir().unwrap(), CpuMeter::default());
        let process =
            Process::start(Command::new("sh").args(["-c", script]), directory.path(), &meter);
        let limits = Limits { cpu: Duration::from_millis(100), resident_bytes: u64::MAX };
        (process.unwrap().finish(limits).unwrap(), meter.total())
    }

    #[test]
    fn a_busy_child_is_stopped_and_so_is_a_sleeping_one() {
        assert!(matches!(finish("while :; do :; done"), (Stop::TimedOut, _)));
        assert!(matches!(finish("sleep 60"), (Stop::TimedOut, cpu) if cpu.as_millis() < 100));
    }
}
