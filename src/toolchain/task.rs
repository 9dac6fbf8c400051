//! Set-up steps that take a while: shown as progress, and cut short by an interrupt.

use crate::interrupt;
use anyhow::{Context, Result};
use indicatif::{HumanBytes, ProgressBar};
use std::io::{Read, Seek};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// How often a log, which has no spinner, hears of a download.
const LOG_INTERVAL: Duration = Duration::from_secs(15);

pub struct Task {
    title: String,
    spinner: ProgressBar,
    logged: Instant,
}

pub struct Finished {
    pub succeeded: bool,
    /// Standard output and error together.
    pub output: String,
}

impl Task {
    pub fn start(title: impl Into<String>) -> Self {
        let title = title.into();
        eprintln!("tce: {title}");
        let spinner = ProgressBar::new_spinner();
        spinner.enable_steady_tick(Duration::from_millis(150));
        Self { title, spinner, logged: Instant::now() }
    }

    pub fn show_bytes(&mut self, bytes: u64) {
        self.spinner.set_message(HumanBytes(bytes).to_string());
        if self.spinner.is_hidden() && self.logged.elapsed() > LOG_INTERVAL {
            eprintln!("tce: {}: {}", self.title, HumanBytes(bytes));
            self.logged = Instant::now();
        }
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.spinner.finish_and_clear();
    }
}

/// Runs `command` to its end, calling `tick` meanwhile.
pub fn run(command: &mut Command, mut tick: impl FnMut()) -> Result<Finished> {
    let mut log = tempfile::tempfile().context("cannot make a temporary file; check TMPDIR")?;
    command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?);
    let mut child = command
        .spawn()
        .with_context(|| format!("cannot start {}", command.get_program().display()))?;
    let mut pause = Duration::from_millis(5);
    let status = loop {
        if let Err(interrupted) = interrupt::check() {
            let _ = child.kill();
            let _ = child.wait();
            return Err(interrupted.into());
        }
        if let Some(status) = child.try_wait()? {
            break status;
        }
        tick();
        std::thread::sleep(pause);
        pause = (pause * 2).min(Duration::from_millis(200));
    };
    let mut output = Vec::new();
    log.rewind()?;
    log.read_to_end(&mut output)?;
    Ok(Finished {
        succeeded: status.success(),
        output: String::from_utf8_lossy(&output).into_owned(),
    })
}

/// Runs `command` and gives its output, which is the error if it fails.
pub fn output_of(command: &mut Command) -> Result<String> {
    let Finished { succeeded, output } = run(command, || {})?;
    anyhow::ensure!(
        succeeded,
        "{} failed:\n{}",
        command.get_program().display(),
        output.trim_end()
    );
    Ok(output)
}
