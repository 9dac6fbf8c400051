//! Runs a Native program in a process of its own, under `harness/runner/native_guard.c`.

use super::report::Report;
use crate::compiler::Ending;
use crate::compiler::build::Executable;
use crate::compiler::plan::driver::ENDING_FOLLOWS;
use crate::compiler::process::{Limits, Process, Stop, Workspace};
use crate::compiler::tuning::{
    LARGE_STACK_FACTOR, NATIVE_STACK_BYTES, OUTPUT_BYTES, RUN_MEMORY_BYTES,
};
use crate::linux::confinement::confined;
use crate::toolchain::{Toolchain, output_of};
use anyhow::Result;
use std::path::PathBuf;
use std::process::{Command, Stdio};

/// How a program exits that the guard saw overflow its stack.
const STACK_OVERFLOW_STATUS: i32 = 113;
/// How a program exits whose last failed call the kernel had refused.
const REFUSED_STATUS: i32 = 114;
/// How the system's loader exits when it cannot start a program.
const LOADER_STATUS: i32 = 127;

/// The report on the program in `slot`, and what it printed.
pub fn run(
    executable: &Executable,
    slot: usize,
    large_stack: bool,
    limits: Limits,
    workspace: &Workspace,
) -> Result<(Result<Report, Stop>, String)> {
    if executable.entries[slot].is_none() {
        return Ok((Ok(Report::Ending(Ending::NoEntryPoint)), String::new()));
    }
    let directory = workspace.subdirectory()?;
    let (directory, output_file) = (directory.path(), directory.path().join("stdout"));
    let mut command = Command::new(&executable.outputs[0]);
    command.arg(slot.to_string()).env_clear();
    command.env("LD_PRELOAD", guard(&executable.backend.toolchain, workspace)?);
    command.envs(large_stack.then_some(("TCE_LARGE_STACK", "")));
    command.stdin(Stdio::null()).stdout(std::fs::File::create(&output_file)?);
    // The program dies with the thread that started it, which therefore also waits for it.
    let stop = confined(directory, || {
        Process::start(&mut command, directory, &workspace.meter)?.finish(limits)
    })?;
    let printed = std::fs::read(output_file).unwrap_or_default();
    let printed = String::from_utf8_lossy(&printed);
    let (output, returned) = printed.rsplit_once(ENDING_FOLLOWS).unwrap_or((&printed, ""));
    let Stop::Ended(status, log) = &stop else { return Ok((Err(stop), output.into())) };
    let report = match status.code() {
        Some(0) if !returned.is_empty() => Report::Driver(returned.into()),
        Some(STACK_OVERFLOW_STATUS) => Report::Ending(Ending::StackOverflow),
        Some(REFUSED_STATUS) => Report::Ending(Ending::Refused("the kernel refused a call".into())),
        Some(LOADER_STATUS) if !log.is_empty() => Report::Ending(Ending::Unloadable(log.clone())),
        _ => return Ok((Err(stop), output.into())),
    };
    Ok((Ok(report), output.into()))
}

fn guard(toolchain: &Toolchain, workspace: &Workspace) -> Result<PathBuf> {
    workspace.file("guard.so", |path| {
        let mut cc = Command::new("cc");
        cc.args(["-shared", "-fPIC", "-o"]).arg(path);
        cc.arg(toolchain.harness.join("runner/native_guard.c")).args([
            format!("-DSTACK_OVERFLOW_STATUS={STACK_OVERFLOW_STATUS}"),
            format!("-DREFUSED_STATUS={REFUSED_STATUS}"),
            format!("-DLARGE_STACK_FACTOR={LARGE_STACK_FACTOR}"),
            format!("-DSTACK_BYTES={NATIVE_STACK_BYTES}"),
            format!("-DOUTPUT_BYTES={OUTPUT_BYTES}"),
            format!("-DMEMORY_BYTES={RUN_MEMORY_BYTES}"),
        ]);
        output_of(&mut cc).map(drop)
    })
}
