//! Child processes that are held to limits and never outlive us.

use super::protocol::{read_frame, write_frame};
use crate::{interrupt, linux};
use anyhow::{Context, Result, bail};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions};
use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;
use tempfile::TempDir;

const POLL: Duration = Duration::from_millis(50);
/// A child that sleeps or deadlocks uses no CPU: it is given up after this many times its limit.
const PATIENCE: u32 = 20;
const START_LIMIT: Duration = Duration::from_secs(60);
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
    meter: CpuMeter,
    cpu: Duration,
    resident_bytes: u64,
    is_reaped: bool,
}

/// One wait for a child. It counts polls and not the clock, which also runs while we are suspended.
struct Watch {
    limits: Limits,
    cpu_at_start: Duration,
    waited: Duration,
}

impl Process {
    /// Starts `command` in `directory`, with its standard error in a file there.
    pub fn start(command: &mut Command, directory: &Path, meter: &CpuMeter) -> Result<Self> {
        let log = directory.join("stderr");
        command.current_dir(directory).process_group(0).stderr(append_to(&log)?);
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

    fn pid(&self) -> Pid {
        Pid::from_child(&self.child)
    }

    fn watch(&mut self, limits: Limits) -> Watch {
        self.measure();
        Watch { limits, cpu_at_start: self.cpu, waited: Duration::ZERO }
    }

    fn poll(&mut self, watch: &mut Watch, waited: Duration) -> Result<Option<Stop>> {
        interrupt::check()?;
        watch.waited += waited;
        let used = if self.measure() { self.cpu - watch.cpu_at_start } else { watch.waited };
        if used > watch.limits.cpu || watch.waited > watch.limits.cpu.saturating_mul(PATIENCE) {
            return Ok(Some(Stop::TimedOut));
        }
        Ok((self.resident_bytes > watch.limits.resident_bytes).then_some(Stop::OutOfMemory))
    }

    /// False where there is no `/proc`.
    fn measure(&mut self) -> bool {
        let Some((cpu, resident_bytes)) = linux::usage(self.child.id()).filter(|_| !self.is_reaped)
        else {
            return false;
        };
        self.meter.0.fetch_add(cpu.saturating_sub(self.cpu).as_micros() as u64, Ordering::Relaxed);
        (self.cpu, self.resident_bytes) = (self.cpu.max(cpu), resident_bytes);
        true
    }

    fn ended(&mut self) -> Result<Stop> {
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

fn append_to(path: &Path) -> Result<File> {
    let file = File::options().create(true).append(true).open(path);
    file.with_context(|| format!("cannot write {}", path.display()))
}

/// The frames of an answer, the one named `done` last.
pub type Answer = Vec<Vec<String>>;

/// A long-lived child that answers requests. Its standard input is a socket that carries frames
/// both ways, so nothing that it prints can damage them, and it ends when that socket closes.
pub struct Worker {
    process: Process,
    socket: UnixStream,
    received: Vec<u8>,
    directory: TempDir,
}

impl Worker {
    /// Tries once more if it is killed as it starts.
    pub fn start(mut command: Command, directory: TempDir, meter: &CpuMeter) -> Result<Self> {
        let (mut directory, mut may_retry) = (directory, true);
        loop {
            let (socket, theirs) = UnixStream::pair()?;
            socket.set_read_timeout(Some(POLL))?;
            let log = append_to(&directory.path().join("stderr"))?;
            command.stdin(OwnedFd::from(theirs)).stdout(log);
            let process = Process::start(&mut command, directory.path(), meter)?;
            // The command holds their end open, which would hide their death.
            let program = command.stdin(Stdio::null()).get_program();
            let mut worker = Self { process, socket, received: Vec::new(), directory };
            let limits = Limits { cpu: START_LIMIT, resident_bytes: u64::MAX };
            match worker.read_until("ready", limits)? {
                Ok(_) => return Ok(worker),
                Err(stop) if stop.is_kill() && may_retry => {
                    (directory, may_retry) = (worker.directory, false);
                }
                Err(Stop::Ended(status, log)) => {
                    bail!("{program:?} did not start ({status}): {log}")
                }
                Err(_) => bail!("{program:?} did not start in time"),
            }
        }
    }

    /// After anything but an answer, the worker must be dropped.
    pub fn ask(&mut self, request: &[&str], limits: Limits) -> Result<Result<Answer, Stop>> {
        if self.socket.write_all(&write_frame(request)).is_err() {
            return self.process.ended().map(Err);
        }
        self.read_until("done", limits)
    }

    /// False if it died while idle, which is no program's fault.
    pub fn is_alive(&mut self) -> bool {
        self.process.is_reaped |= !matches!(self.process.child.try_wait(), Ok(None));
        !self.process.is_reaped
    }

    pub fn directory(&self) -> &Path {
        self.directory.path()
    }

    pub fn resident_bytes(&self) -> u64 {
        self.process.resident_bytes
    }

    fn read_until(&mut self, last: &str, limits: Limits) -> Result<Result<Answer, Stop>> {
        let mut watch = self.process.watch(limits);
        let mut answer = Vec::new();
        let mut chunk = vec![0; 1 << 16];
        loop {
            while let Some((frame, size)) = read_frame(&self.received)? {
                self.received.drain(..size);
                let is_last = frame.first().is_some_and(|name| name == last);
                answer.push(frame);
                if is_last {
                    self.process.measure();
                    return Ok(Ok(answer));
                }
            }
            let waited = match self.socket.read(&mut chunk).map_err(|error| error.kind()) {
                Err(ErrorKind::WouldBlock | ErrorKind::TimedOut) => POLL,
                Err(ErrorKind::Interrupted) => Duration::ZERO,
                Ok(0) | Err(_) => return self.process.ended().map(Err),
                Ok(size) => {
                    self.received.extend(&chunk[..size]);
                    Duration::ZERO
                }
            };
            if let Some(stop) = self.process.poll(&mut watch, waited)? {
                return Ok(Err(stop));
            }
        }
    }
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

    #[test]
    fn a_worker_that_is_killed_as_it_starts_is_started_again() {
        let mut command = Command::new("sh");
        command.args(["-c", "mkdir tried && kill -9 $$; exit 3"]);
        let started = Worker::start(command, tempfile::tempdir().unwrap(), &CpuMeter::default());
        assert!(started.err().unwrap().to_string().contains("(exit status: 3)"));
    }

    #[test]
    fn a_worker_that_cannot_start_says_why() {
        let mut command = Command::new("sh");
        command.args(["-c", "echo no heap >&2; exit 3"]);
        let started = Worker::start(command, tempfile::tempdir().unwrap(), &CpuMeter::default());
        assert!(started.err().unwrap().to_string().ends_with("(exit status: 3): no heap"));
    }
}
