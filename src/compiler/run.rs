//! Runs compiled programs, each held to limits on time, memory and output.

use super::Backend;
use super::ending::{ENDING_FOLLOWS, STANDARD_EXCEPTIONS};
use super::host::{Host, java_command};
use super::native::{STACK_OVERFLOW_STATUS, build_guard};
use super::plan::Plan;
use super::process::{CpuMeter, Limits, Process, Stop, Worker};
use super::scratch::Scratch;
use crate::syntax::{Platform, Program};
use anyhow::{Context, Result};
use rustix::process::Signal;
use std::collections::BTreeMap;
use std::fs::File;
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
        scratch: &Scratch,
    ) -> Result<RawRun> {
        let directory = scratch.subdirectory()?;
        let output_file = directory.path().join("stdout");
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
        let mut request = vec![output_file.display().to_string(), OUTPUT_BYTES.to_string()];
        let report = match backend.platform {
            Platform::Native if entry.is_none() => Some("E".into()),
            Platform::Native => {
                self.run_native(backend, &plan.outputs[0], slot, &output_file, scratch)?
            }
            Platform::Jvm => {
                // No package is called "-", so then the classes are only verified.
                let package = entry.map_or("-".into(), |words| words.join("."));
                request.extend([plan.libraries.join(":"), plan.class_directories(), package]);
                request.extend(classes.into_iter().map(|(name, _)| name));
                Some(self.ask(backend, &request, scratch)?)
            }
            Platform::Js | Platform::Wasm => {
                let index = entry.map(|_| slot.to_string()).unwrap_or_default();
                request.extend([backend.platform.to_string(), index]);
                request.extend(old_js_libraries(backend)?);
                request.extend(plan.outputs.iter().cloned());
                Some(self.ask(backend, &request, scratch)?)
            }
        };
        let printed = std::fs::read(&output_file).unwrap_or_default();
        let printed = String::from_utf8_lossy(&printed);
        let (output, report) = match report {
            Some(report) => (printed.as_ref(), report),
            None => match printed.rsplit_once(ENDING_FOLLOWS) {
                Some((output, report)) => (output, report.into()),
                None => (printed.as_ref(), "Xit ended its own process".into()),
            },
        };
        Ok(RawRun { report, output: output.into() })
    }

    /// `None` if the program ended in order, so that its report is in its output.
    fn run_native(
        &mut self,
        backend: &Backend,
        executable: &str,
        slot: usize,
        output_file: &Path,
        scratch: &Scratch,
    ) -> Result<Option<String>> {
        let (guard, _) = match &mut self.guard {
            Some(guard) => guard,
            missing => {
                let directory = scratch.subdirectory()?;
                let guard =
                    build_guard(&backend.toolchain, directory.path(), OUTPUT_BYTES, MEMORY_BYTES)?;
                missing.insert((guard, directory))
            }
        };
        let mut command = Command::new(executable);
        command.arg(slot.to_string()).env_clear().env("LD_PRELOAD", guard);
        command.stdin(Stdio::null()).stdout(File::create(output_file)?);
        let directory = output_file.parent().context("the output has no directory")?;
        let (status, log) =
            match Process::start(&mut command, directory, &self.meter)?.finish(self.limits)? {
                Stop::Ended(status, log) => (status, log),
                Stop::TimedOut => return Ok(Some("H".into())),
                Stop::OutOfMemory => return Ok(Some(OUT_OF_MEMORY.into())),
            };
        let is_out_of_memory = ["out of memory", "bad_alloc", "cannot allocate"]
            .iter()
            .any(|sign| log.to_lowercase().contains(sign));
        Ok(match status.signal() {
            None if status.code() == Some(STACK_OVERFLOW_STATUS) => {
                Some("Xit ran out of stack".into())
            }
            None => None,
            Some(signal) if signal == Signal::XFSZ.as_raw() => Some("Xit printed too much".into()),
            Some(signal) if signal == Signal::KILL.as_raw() || is_out_of_memory => {
                Some(OUT_OF_MEMORY.into())
            }
            Some(_) => Some(format!("D{status}\n{log}").trim_end().into()),
        })
    }

    fn ask(&mut self, backend: &Backend, request: &[String], scratch: &Scratch) -> Result<String> {
        let key = backend.run_tool.clone().unwrap_or_default();
        let idle =
            self.workers.remove(&key).and_then(|mut worker| worker.is_alive().then_some(worker));
        let mut worker = match idle {
            Some(worker) => worker,
            None => self.start(backend, scratch)?,
        };
        let request: Vec<&str> = request.iter().map(String::as_str).collect();
        let limits = Limits { cpu: self.limits.cpu.saturating_add(LOADING), ..self.limits };
        Ok(match worker.ask(&request, limits)? {
            Ok(mut answer) => {
                let mut done = answer.pop().unwrap_or_default().into_iter().skip(1);
                let report = done.next().context("a runner did not say how a program ended")?;
                if done.next().as_deref() != Some("spent")
                    && worker.resident_bytes() < RECYCLE_AT_BYTES
                {
                    self.workers.insert(key, worker);
                }
                report
            }
            Err(Stop::TimedOut) => "H".into(),
            Err(Stop::OutOfMemory) => OUT_OF_MEMORY.into(),
            // Managed code ends its process only by asking to, or by exhausting it.
            Err(Stop::Ended(status, _)) => format!("Xit ended its own process ({status})"),
        })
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
            command.args(["-Xmx512m", "-XX:TieredStopAtLevel=1", "-cp"]);
            command.arg(&toolchain.runner_jar);
            command.arg("tce.runner.Main").args(STANDARD_EXCEPTIONS);
        }
        Worker::start(command, directory, &self.meter)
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
