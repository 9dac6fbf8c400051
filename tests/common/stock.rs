//! Runs the scripts that need only the stock compiler.

use std::process::{Command, Output};
use tce::internals::compiler::Backend;

/// Runs `command` with the backend's compiler as `KOTLIN_HOME`, under a name with a space.
pub fn with_kotlin_home(backend: &Backend, command: &mut Command) -> Output {
    let scratch = tempfile::tempdir().unwrap();
    let home = scratch.path().join("kotlin home");
    std::os::unix::fs::symlink(backend.toolchain.home(), &home).unwrap();
    command.envs([("KOTLIN_HOME", home.as_path()), ("TMPDIR", scratch.path())]).output().unwrap()
}
