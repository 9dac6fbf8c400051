//! Runs compiled programs, each held to limits on time, memory and output.

use super::Backend;
use super::ending::{ENDING_FOLLOWS, STANDARD_EXCEPTIONS};
use super::host::{Host, java_command};
use super::native::{LARGE_STACK_FACTOR, REFUSED_STATUS, STACK_OVERFLOW_STATUS, build_guard};
use super::plan::Plan;
use super::process::{CpuMeter, Limits, Process, Stop, Worker};
use super::scratch::Scratch;
use crate::linux::confinement::confined;
use crate::syntax::{Platform, Program};
use crate::toolchain::java_version;
use anyhow::{Context, Result};
use rustix::process::Signal;
use std::collections::BTreeMap;
use std::fs::File;
use std::ops::Range;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use tempfile::TempDir;

const OUTPUT_BYTES: u64 = 1 << 20;
const MEMORY_BYTES: u64 = 2 << 30;
/// Class loaders and JavaScript contexts are collected late.
const RECYCLE_AT_BYTES: u64 = 600 << 20;
/// What a JVM or Node may take to load a program, besides its time to run.
const LOADING: Duration = Duration::from_secs(1);
/// What filling and unwinding a large stack may take, besides that.
const UNWINDING: Duration = Duration::from_secs(20);
/// How the system's loader exits when it cannot start a program.
const LOADER_STATUS: i32 = 127;
/// The runner notes refusals through a security manager, which later releases have dropped.
const JDKS_WITH_OPTIONAL_SECURITY_MANAGER: Range<u32> = 18..24;
const OUT_OF_MEMORY: &str = "Xit ran out of memory";

/// A program between compiling and running, for a benchmark that plants faults in it.
#[cfg_attr(not(feature = "internals"), expect(dead_code, reason = "for a benchmark"))]
pub struct CompiledCode<'a> {
    pub backend: &'a Backend,
    pub program: &'a Program,
    /// Its own class files, or its scripts, or its executable.
    pub files: &'a [PathBuf],
}

pub type Tamper = Box<dyn FnMut(CompiledCode) + Send>;

/// What a runner said of one run; `ending` reads the report.
pub struct RawRun {
    pub report: String,
    pub output: String,
}

pub struct Runners {
    limits: Limits,
    meter: CpuMeter,
    /// By the program that each one is.
    workers: BTreeMap<PathBuf, Worker>,
    guard: Option<(PathBuf, TempDir)>,
    pub tamper: Option<Tamper>,
}

impl Runners {
    pub fn new(cpu: Duration, meter: CpuMeter) -> Self {
        let limits = Limits { cpu, resident_bytes: MEMORY_BYTES };
        Self { limits, meter, workers: BTreeMap::new(), guard: None, tamper: None }
    }

    pub fn run(
        &mut self,
        backend: &Backend,
        plan: &Plan,
        slot: usize,
        program: &Program,
        large_stack: bool,
        scratch: &Scratch,
    ) -> Result<RawRun> {
        let entry = plan.entry_package(slot);
        let classes = match backend.platform {
            Platform::Jvm => classes(&plan.outputs, &plan.prefix(slot)),
            _ => Vec::new(),
        };
        if let Some(tamper) = &mut self.tamper {
            let files: Vec<PathBuf> = match backend.platform {
                Platform::Jvm => classes.iter().map(|(_, file)| file.clone()).collect(),
                _ => plan.outputs.iter().map(PathBuf::from).collect(),
            };
            tamper(CompiledCode { backend, program, files: &files });
        }
        let mut request = vec![OUTPUT_BYTES.to_string()];
        request.push(if large_stack { LARGE_STACK_FACTOR } else { 1 }.to_string());
        match backend.platform {
            Platform::Native if entry.is_none() => {
                return Ok(RawRun { report: "E".into(), output: String::new() });
            }
            Platform::Native => {}
            Platform::Jvm => {
                // No package is called "-", so then the classes are only verified.
                let package = entry.map_or("-".into(), |words| words.join("."));
                request.extend([plan.libraries.join(":"), plan.class_directories(), package]);
                request.extend(classes.into_iter().map(|(name, _)| name));
            }
            Platform::Js | Platform::Wasm => {
                let index = entry.map(|_| slot.to_string()).unwrap_or_default();
                request.extend([backend.platform.to_string(), index]);
                request.extend(old_js_libraries(backend)?);
                request.extend(plan.outputs.iter().cloned());
            }
        }
        let extra = if large_stack { UNWINDING } else { Duration::ZERO };
        let limits = Limits { cpu: self.limits.cpu.saturating_add(extra), ..self.limits };
        let mut run_once = || match backend.platform {
            Platform::Native => {
                self.run_native(backend, &plan.outputs[0], slot, large_stack, limits, scratch)
            }
            _ => self.ask(backend, &request, limits, scratch),
        };
        let (mut report, mut output) = run_once()?;
        if report.as_ref().is_err_and(Stop::is_kill) {
            (report, output) = run_once()?;
        }
        Ok(RawRun { report: report.unwrap_or_else(stopped), output })
    }

    fn run_native(
        &mut self,
        backend: &Backend,
        executable: &str,
        slot: usize,
        large_stack: bool,
        limits: Limits,
        scratch: &Scratch,
    ) -> Result<(Result<String, Stop>, String)> {
        let (guard, _) = match &mut self.guard {
            Some(guard) => guard,
            missing => {
                let directory = scratch.subdirectory()?;
                let guard =
                    build_guard(&backend.toolchain, directory.path(), OUTPUT_BYTES, MEMORY_BYTES)?;
                missing.insert((guard, directory))
            }
        };
        let directory = scratch.subdirectory()?;
        let (directory, output_file) = (directory.path(), directory.path().join("stdout"));
        let mut command = Command::new(executable);
        command.arg(slot.to_string()).env_clear().env("LD_PRELOAD", guard);
        command.envs(large_stack.then_some(("TCE_LARGE_STACK", "")));
        command.stdin(Stdio::null()).stdout(File::create(&output_file)?);
        // The program dies with the thread that started it, which therefore also waits for it.
        let meter = &self.meter;
        let stop =
            confined(directory, || Process::start(&mut command, directory, meter)?.finish(limits))?;
        let printed = take_output(&output_file);
        let (output, report) = printed.rsplit_once(ENDING_FOLLOWS).unwrap_or((&printed, ""));
        let Stop::Ended(status, log) = &stop else { return Ok((Err(stop), output.into())) };
        let report = match status.code() {
            Some(0) if !report.is_empty() => Ok(report.into()),
            Some(STACK_OVERFLOW_STATUS) => Ok("O".into()),
            Some(REFUSED_STATUS) => Ok("Rthe kernel refused one of its calls".into()),
            Some(LOADER_STATUS) if !log.is_empty() => Ok(format!("U{log}")),
            _ => Err(stop),
        };
        Ok((report, output.into()))
    }

    fn ask(
        &mut self,
        backend: &Backend,
        request: &[String],
        limits: Limits,
        scratch: &Scratch,
    ) -> Result<(Result<String, Stop>, String)> {
        let key = backend.run_tool.clone().unwrap_or_default();
        let idle =
            self.workers.remove(&key).and_then(|mut worker| worker.is_alive().then_some(worker));
        let mut worker = match idle {
            Some(worker) => worker,
            None => self.start(backend, scratch)?,
        };
        let output_file = worker.directory().join("stdout");
        let path = output_file.display().to_string();
        let request: Vec<&str> = [&path].into_iter().chain(request).map(String::as_str).collect();
        let limits = Limits { cpu: limits.cpu.saturating_add(LOADING), ..limits };
        let answer = worker.ask(&request, limits)?;
        let output = take_output(&output_file);
        let mut done = match answer {
            Ok(mut answer) => answer.pop().unwrap_or_default().into_iter().skip(1),
            Err(stop) => return Ok((Err(stop), output)),
        };
        let report = done.next().context("a runner did not say how a program ended")?;
        // Any file but the runner's log is the program's, and would be there for the next.
        let has_left_files = worker.directory().read_dir()?.count() > 1;
        let is_spent = done.next().as_deref() == Some("spent") || has_left_files;
        if !is_spent && worker.resident_bytes() < RECYCLE_AT_BYTES {
            self.workers.insert(key, worker);
        }
        Ok((Ok(report), output))
    }

    fn start(&self, backend: &Backend, scratch: &Scratch) -> Result<Worker> {
        let directory = scratch.subdirectory()?;
        let toolchain = &backend.toolchain;
        let mut command;
        if let Some(node) = &backend.run_tool {
            command = Command::new(node);
            command.env_remove("NODE_OPTIONS").arg(toolchain.harness.join("js/runner.js"));
        } else {
            command = java_command(directory.path())?;
            if JDKS_WITH_OPTIONAL_SECURITY_MANAGER.contains(&java_version()?) {
                command.arg("-Djava.security.manager=allow");
            }
            command.args(["-Xmx512m", "-XX:TieredStopAtLevel=1", "-cp"]);
            command.arg(&toolchain.runner_jar);
            command.arg("tce.runner.Main").args(STANDARD_EXCEPTIONS);
        }
        let (path, meter) = (directory.path().to_owned(), &self.meter);
        confined(&path, || Worker::start(command, directory, meter))
    }
}

fn take_output(file: &Path) -> String {
    let printed = std::fs::read(file).unwrap_or_default();
    let _ = std::fs::remove_file(file);
    String::from_utf8_lossy(&printed).into()
}

/// The report on a program whose process gave none.
fn stopped(stop: Stop) -> String {
    let is_kill = stop.is_kill();
    let (status, log) = match stop {
        Stop::TimedOut => return "H".into(),
        Stop::OutOfMemory => return OUT_OF_MEMORY.into(),
        Stop::Ended(status, log) => (status, log),
    };
    let signs = [
        "out of memory",
        "outofmemoryerror",
        "bad_alloc",
        "cannot allocate",
        "insufficient memory",
    ];
    match status.signal() {
        _ if is_kill => format!("Xit was killed twice ({status})"),
        _ if signs.iter().any(|sign| log.to_lowercase().contains(sign)) => OUT_OF_MEMORY.into(),
        None => format!("Rit ended its own process ({status})"),
        Some(signal) if signal == Signal::XFSZ.as_raw() => "Xit printed too much".into(),
        Some(_) => format!("D{status}\n{log}").trim_end().into(),
    }
}

/// The names and files of the classes under the package `prefix`.
fn classes(directories: &[String], prefix: &str) -> Vec<(String, PathBuf)> {
    let of_directory = |directory: &String| {
        let walk = walkdir::WalkDir::new(Path::new(directory).join(prefix)).sort_by_file_name();
        let files = walk.into_iter().flatten().map(walkdir::DirEntry::into_path);
        let named = |file: PathBuf| {
            let name = file.strip_prefix(directory).ok()?.to_str()?.strip_suffix(".class")?;
            (name != "module-info").then(|| (name.replace('/', "."), file.clone()))
        };
        files.filter_map(named).collect::<Vec<_>>()
    };
    directories.iter().flat_map(of_directory).collect()
}

/// The old JS backend does not link: its libraries are scripts inside their jars.
fn old_js_libraries(backend: &Backend) -> Result<Vec<String>> {
    let mut scripts = Vec::new();
    let jars = backend.libraries.iter().filter(|_| backend.is_old_js());
    for (jar, name) in jars.zip(["kotlin.js", "kotlin-test.js"]) {
        let script = backend.toolchain.derived.join(name);
        if !script.exists() {
            let partial = tempfile::NamedTempFile::new_in(&backend.toolchain.derived)?;
            let (jar, to) = (jar.to_string_lossy(), partial.path().to_string_lossy());
            Host::ask_once(&backend.toolchain, &["extract", &jar, name, &to])?;
            partial.persist(&script)?;
        }
        scripts.push(script.display().to_string());
    }
    Ok(scripts)
}
