//! Running the user's interestingness test on one candidate.

use crate::interrupt;
use anyhow::{Context, Result, bail, ensure};
use regex::{Captures, Regex};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions};
use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// For the input, whose time then says how long a try may take.
const FIRST_TIMEOUT: Duration = Duration::from_secs(600);
/// A try may take so many times as long as the input did, and never needs to be quicker than this.
const SLOWDOWN: u32 = 10;
const LEAST_TIMEOUT: Duration = Duration::from_secs(10);
const LONGEST_PAUSE: Duration = Duration::from_millis(50);
const LOG_TAIL_BYTES: u64 = 2000;

pub struct TestCommand {
    script: String,
    /// Every candidate has the input's name, which class names and messages may depend on.
    file_name: OsString,
    timeout: Duration,
    answers: HashMap<blake3::Hash, bool>,
    pub timeouts: usize,
}

impl TestCommand {
    /// An error unless `command` exits 0 on `contents`, which are those of `file`.
    pub fn checked(
        command: &str,
        file: &Path,
        contents: &[u8],
        timeout: Option<Duration>,
    ) -> Result<Self> {
        ensure!(!command.trim().is_empty(), "the command of --test is empty");
        let mut test = Self {
            script: format!("{} \"$1\"", with_absolute_paths(command.trim(), file, Path::new("."))),
            file_name: file.file_name().context("the input has no file name")?.into(),
            timeout: timeout.unwrap_or(FIRST_TIMEOUT),
            answers: HashMap::from([(blake3::hash(contents), true)]),
            timeouts: 0,
        };
        let (start, mut log) = (Instant::now(), tempfile::tempfile()?);
        let failure = match test.run(contents, Some(&log))? {
            Some(status) if status.success() => {
                test.timeout = timeout.unwrap_or(LEAST_TIMEOUT.max(SLOWDOWN * start.elapsed()));
                return Ok(test);
            }
            Some(status) => format!("must exit 0 on it, and ended with {status}"),
            None => format!("took over {} s on it; see --timeout", test.timeout.as_secs()),
        };
        bail!("{} is not interesting: the command {failure}{}", file.display(), tail(&mut log)?)
    }

    /// How many different texts the command has been run on.
    pub fn tries(&self) -> usize {
        self.answers.len()
    }

    pub fn is_interesting(&mut self, candidate: &[u8]) -> Result<bool> {
        let hash = blake3::hash(candidate);
        if let Some(&known) = self.answers.get(&hash) {
            return Ok(known);
        }
        let status = self.run(candidate, None)?;
        self.timeouts += usize::from(status.is_none());
        Ok(*self.answers.entry(hash).or_insert(status.is_some_and(|it| it.success())))
    }

    /// `None` if it ran out of time.
    fn run(&self, candidate: &[u8], log: Option<&File>) -> Result<Option<ExitStatus>> {
        interrupt::check()?;
        let directory = tempfile::Builder::new().prefix("tce-try-").tempdir()?;
        let path = std::path::absolute(directory.path().join(&self.file_name))?;
        std::fs::write(&path, candidate)
            .with_context(|| format!("cannot write {}", path.display()))?;
        let output = || log.map_or(Ok(Stdio::null()), |log| log.try_clone().map(Stdio::from));
        let mut command = Command::new("/bin/sh");
        command.args(["-c", &self.script, "sh"]).arg(path).current_dir(directory.path());
        command.stdin(Stdio::null()).stdout(output()?).stderr(output()?).process_group(0);
        let mut child = command.spawn().context("cannot start /bin/sh")?;
        let has_ended = self.wait_for(&child);
        // What it left running goes too. It is not reaped yet, so the group is still its own.
        let _ = rustix::process::kill_process_group(Pid::from_child(&child), Signal::KILL);
        let status = child.wait()?;
        Ok(has_ended?.then_some(status))
    }

    /// It counts pauses and not the clock, which also runs while we are suspended.
    fn wait_for(&self, child: &Child) -> Result<bool> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let mut waited = Duration::ZERO;
        while rustix::process::waitid(WaitId::Pid(Pid::from_child(child)), options)?.is_none() {
            interrupt::check()?;
            if waited >= self.timeout {
                return Ok(false);
            }
            let pause = (waited / 8).clamp(Duration::from_millis(1), LONGEST_PAUSE);
            std::thread::sleep(pause);
            waited += pause;
        }
        Ok(true)
    }
}

/// A try runs in a directory of its own, where the words that name files from `here` must still
/// name them, and those that name the input must name the candidate.
fn with_absolute_paths(command: &str, input: &Path, here: &Path) -> String {
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s;|&<>()'"\\])+"#).expect("valid pattern")
    });
    let input = input.canonicalize().ok();
    let rewrite = |found: &Captures| {
        let word = found[0].replace(['\'', '"'], "").replace("\\ ", " ");
        let is_path = word.contains(['/', '.']) && !word.trim_matches(['/', '.']).is_empty();
        let path = std::path::absolute(here.join(&word)).ok().filter(|_| is_path)?;
        if Some(path.canonicalize().ok()?) == input {
            return Some("\"$1\"".to_owned());
        }
        let quoted = format!("'{}'", path.to_str()?.replace('\'', r"'\''"));
        Path::new(&word).is_relative().then_some(quoted)
    };
    WORD.replace_all(command, |it: &Captures| rewrite(it).unwrap_or_else(|| it[0].into())).into()
}

fn tail(log: &mut File) -> Result<String> {
    let mut bytes = Vec::new();
    log.seek(SeekFrom::Start(log.metadata()?.len().saturating_sub(LOG_TAIL_BYTES)))?;
    log.read_to_end(&mut bytes)?;
    Ok(match String::from_utf8_lossy(&bytes).trim() {
        "" => String::new(),
        text => format!(". It printed:\n{text}"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_words_that_name_files_are_rewritten() {
        let here = tempfile::tempdir().unwrap();
        for name in ["my test.sh", "A.kt", "needle"] {
            std::fs::write(here.path().join(name), "").unwrap();
        }
        let rewritten = |it| with_absolute_paths(it, &here.path().join("A.kt"), here.path());
        let script = format!("sh '{}/my test.sh'", here.path().display());
        assert_eq!(rewritten("sh 'my test.sh'"), script);
        assert_eq!(rewritten(r"sh ./my\ test.sh"), script);
        assert_eq!(rewritten("cat ./A.kt|wc"), "cat \"$1\"|wc");
        let untouched = "grep -q needle . a.b 'x A.kt' \"$HOME\"/A.kt >/dev/null";
        assert_eq!(rewritten(untouched), untouched);
    }

    #[test]
    fn a_try_that_hangs_is_not_interesting_and_leaves_nothing_running() {
        let notes = tempfile::tempdir().unwrap();
        let late = notes.path().join("late");
        let command = format!("grep -q a \"$1\" || (sleep 1; touch {}); true", late.display());
        let mut test = TestCommand::checked(&command, Path::new("A.kt"), b"ab", None).unwrap();
        assert!(test.is_interesting(b"a").unwrap());
        test.timeout = Duration::from_millis(50);
        assert!(!test.is_interesting(b"b").unwrap() && test.timeouts == 1);
        std::thread::sleep(Duration::from_millis(1200));
        assert!(!late.exists());
    }
}
