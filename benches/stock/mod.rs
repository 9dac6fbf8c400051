//! The cost of a stock `kotlinc-native` process, which is the unit of the speed targets.

use anyhow::{Context, Result, ensure};
use std::process::Command;
use std::time::Duration;
use tce::internals::compiler::Backend;
use tce::internals::syntax::Program;

/// One process a program, which like ours stops at bitcode.
pub fn stock_cost(backend: &Backend, programs: &[&Program]) -> Result<Duration> {
    let home = backend.toolchain.native_home.as_ref().context("there is no Kotlin/Native")?;
    let mut total = Duration::ZERO;
    for program in programs {
        let directory = tempfile::tempdir()?;
        let mut arguments = backend.offline_bitcode_flags(&directory.path().to_string_lossy());
        for (index, file) in program.files().iter().enumerate() {
            let name = format!("file{index}.kt");
            std::fs::write(directory.path().join(&name), program.slice(file.span))?;
            arguments.push(name);
        }
        std::fs::write(directory.path().join("start.kt"), "package start\nfun main() {}")?;
        let output = Command::new("bash")
            .args(["-c", "\"$@\" >&2 && LC_ALL=C times", "bash"])
            .arg(home.join("bin/kotlinc-native"))
            .args(["start.kt", "-entry", "start.main", "-no-default-libs"])
            .args(arguments)
            .current_dir(directory.path())
            .env("KONAN_DATA_DIR", directory.path())
            .output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        total += children_time(&String::from_utf8(output.stdout)?)?;
    }
    Ok(total / programs.len() as u32)
}

/// Reads the output of the shell's `times`, which has the CPU time of its children last.
pub fn children_time(printed: &str) -> Result<Duration> {
    let parse = |time: &str| -> Result<Duration> {
        let (minutes, seconds) = time.trim_end_matches('s').split_once('m').context("no time")?;
        let seconds: f64 = seconds.replace(',', ".").parse()?;
        Ok(Duration::from_secs_f64(minutes.parse::<f64>()? * 60.0 + seconds))
    };
    printed.split_whitespace().rev().take(2).map(parse).sum()
}
