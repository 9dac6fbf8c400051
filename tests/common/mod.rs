//! Runs the `tce` binary as a user would, in a directory of its own.

// Each test binary uses a part of this.
#![allow(dead_code)]

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub struct Sandbox(tempfile::TempDir);

pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, contents).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// `tce` with these arguments.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_tce"));
        command.args(arguments);
        command
    }

    /// A command that runs here, blind to the settings of whoever runs the tests.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path());
        for setting in [
            "KOTLIN", "BACKENDS", "OUT", "CONFIG", "STRATEGY", "JOBS", "SEEDS", "FOCUS", "BASELINE",
        ] {
            command.env_remove(format!("TCE_{setting}"));
        }
        // Or triage would ask whichever releases lie in the cache.
        command.env("TCE_RELEASES", "2.4.20");
        command
    }

    /// The files in a directory, in name order; none if it does not exist.
    pub fn list(&self, name: &str) -> Vec<PathBuf> {
        let listed = std::fs::read_dir(self.path(name)).into_iter().flatten();
        let mut files: Vec<PathBuf> = listed.map(|file| file.unwrap().path()).collect();
        files.sort();
        files
    }

    pub fn tce(&self, arguments: &[&str]) -> Ran {
        self.command(arguments).output().unwrap().into()
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    pub fn json_lines(&self) -> Vec<serde_json::Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// A path in the checkout.
pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A campaign's directory with the finding that the first format wrote.
pub fn sandbox_with_stored_finding() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["finding.json", "original.kt", "reduced.kt"] {
        let stored =
            std::fs::read(in_repository("tests/fixtures/findings/format-1").join(name)).unwrap();
        sandbox.write(&format!("tce-out/findings/old/{name}"), stored);
    }
    sandbox
}
