//! The command line that every JVM of the harness starts with.

use crate::toolchain::java;
use anyhow::Result;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

/// A JVM that keeps its files in `directory` and behaves alike on every machine.
pub fn java_command(directory: &Path) -> Result<Command> {
    let mut command = Command::new(java()?);
    command.arg(property("java.io.tmpdir", directory)).args([
        "-XX:+IgnoreUnrecognizedVMOptions",
        "-XX:+UseSerialGC",
        "-XX:-UsePerfData",
        "-XX:-CreateCoredumpOnCrash",
        "-Dfile.encoding=UTF-8",
        "-Djava.awt.headless=true",
        "-Duser.language=en",
        "-Duser.country=US",
    ]);
    // Class files are named after classes, whose names need not be ASCII.
    command.env("LC_ALL", "C.UTF-8");
    // glibc gives each thread an arena of its own, and seldom returns what LLVM has freed there.
    command.env("MALLOC_ARENA_MAX", "2");
    // These could choose a second garbage collector, which the JVM refuses.
    for variable in ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"] {
        command.env_remove(variable);
    }
    Ok(command)
}

pub fn property(name: &str, path: &Path) -> OsString {
    let mut argument = OsString::from(format!("-D{name}="));
    argument.push(path);
    argument
}
