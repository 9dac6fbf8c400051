//! A long-lived child that answers each line of JSON with one.

use super::child::{CpuMeter, Limits, Process, Stop, log_in};
use crate::compiler::tuning::{POLL, START_LIMIT};
use anyhow::{Context, Result, bail};
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{Command, Stdio};
use tempfile::TempDir;

/// Its standard input is a socket that carries messages both ways, so nothing that it prints can
/// damage them, and it ends when that socket closes. Its first message says that it is ready.
pub struct Server {
    process: Process,
    socket: BufReader<UnixStream>,
    directory: TempDir,
}

impl Server {
    /// Tries once more if it is killed as it starts.
    pub fn start(mut command: Command, mut directory: TempDir, meter: &CpuMeter) -> Result<Self> {
        let mut may_retry = true;
        loop {
            let (socket, theirs) = UnixStream::pair()?;
            socket.set_read_timeout(Some(POLL))?;
            command.stdin(OwnedFd::from(theirs)).stdout(log_in(directory.path())?);
            let process = Process::start(&mut command, directory.path(), meter)?;
            // The command holds their end open, which would hide their death.
            let program = command.stdin(Stdio::null()).get_program();
            let mut server = Self { process, socket: BufReader::new(socket), directory };
            match server.receive(Limits { cpu: START_LIMIT, resident_bytes: u64::MAX })? {
                Ok(IgnoredAny) => return Ok(server),
                Err(stop) if stop.is_kill() && may_retry => {
                    (directory, may_retry) = (server.directory, false);
                }
                Err(Stop::Ended(status, log)) => {
                    bail!("{program:?} did not start ({status}): {log}")
                }
                Err(_) => bail!("{program:?} did not start in time"),
            }
        }
    }

    /// Charges its time to `meter`. After anything but a reply, the server must be dropped.
    pub fn ask<R: DeserializeOwned>(
        &mut self,
        request: &impl Serialize,
        limits: Limits,
        meter: &CpuMeter,
    ) -> Result<Result<R, Stop>> {
        self.process.meter = meter.clone();
        let line = serde_json::to_string(request)? + "\n";
        match self.socket.get_mut().write_all(line.as_bytes()) {
            Ok(()) => self.receive(limits),
            Err(_) => self.process.ended().map(Err),
        }
    }

    /// `None` if it has died while idle, which is no program's fault, or has grown to this size.
    pub fn if_fit(mut self, resident_bytes: u64) -> Option<Self> {
        (self.process.is_alive() && self.process.resident_bytes < resident_bytes).then_some(self)
    }

    pub fn directory(&self) -> &Path {
        self.directory.path()
    }

    fn receive<R: DeserializeOwned>(&mut self, limits: Limits) -> Result<Result<R, Stop>> {
        let (mut watch, mut line) = (self.process.watch(limits), Vec::new());
        loop {
            match self.socket.read_until(b'\n', &mut line).map_err(|error| error.kind()) {
                Ok(_) if line.ends_with(b"\n") => break,
                Err(ErrorKind::WouldBlock | ErrorKind::TimedOut) => {}
                _ => return self.process.ended().map(Err),
            }
            if let Some(stop) = self.process.poll(&mut watch, POLL)? {
                return Ok(Err(stop));
            }
        }
        self.process.measure();
        serde_json::from_slice(&line).map(Ok).context("the harness sent a damaged message")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn start(script: &str) -> Result<Server> {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        Server::start(command, tempfile::tempdir().unwrap(), &CpuMeter::default())
    }

    fn ask(answering: &str, request: &str) -> Result<Result<String, Stop>> {
        let mut server = start(&format!("echo null >&0; read -r line; {answering} >&0")).unwrap();
        let limits = Limits { cpu: START_LIMIT, resident_bytes: u64::MAX };
        server.ask(&request, limits, &CpuMeter::default())
    }

    #[test]
    fn a_reply_is_read_once_all_of_it_has_come() {
        let in_two_parts = r#"(printf %s "$line"; sleep 0.2; echo)"#;
        assert_eq!(ask(in_two_parts, "é\n\0").unwrap().unwrap(), "é\n\0");
    }

    #[test]
    fn a_damaged_reply_is_an_error_and_one_that_is_cut_off_is_a_death() {
        assert!(ask("echo '{'", "").unwrap_err().to_string().contains("damaged"));
        assert!(matches!(ask("printf '{'", ""), Ok(Err(Stop::Ended(..)))));
    }

    #[test]
    fn a_server_that_cannot_start_says_why() {
        let error = start("echo no heap >&2; exit 3").err().unwrap();
        assert!(error.to_string().ends_with("(exit status: 3): no heap"));
    }

    #[test]
    fn a_server_that_is_killed_as_it_starts_is_started_again() {
        assert!(start("mkdir tried && kill -9 $$; echo null >&0; read line").is_ok());
    }
}
