//! The pool of JVMs and Node processes that run programs.

use super::native;
use super::report::{RunReply, stopped};
use crate::compiler::build::Executable;
use crate::compiler::host::{CompilerHost, HostRequest};
use crate::compiler::plan::driver::STANDARD_EXCEPTIONS;
use crate::compiler::process::{Limits, Pool, Server, Stop, Workspace, java_command};
use crate::compiler::tuning::{
    LARGE_STACK_FACTOR, LOADING, OUTPUT_BYTES, RECYCLE_RUNNER_AT_BYTES, REFLECTION_LIMIT,
    RUN_MEMORY_BYTES, UNWINDING,
};
use crate::compiler::{Backend, Ending, ReflectionFault, Request, Run};
use crate::linux::confinement::confined;
use crate::syntax::Platform;
use crate::toolchain::java_version;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

/// The runner notes refusals through a security manager, which later releases have dropped.
const JDKS_WITH_OPTIONAL_SECURITY_MANAGER: Range<u32> = 18..24;

/// Clones share the idle runners.
#[derive(Clone)]
pub struct Runners {
    pub timeout: Duration,
    /// Each with the Node that it is, or `None` for a JVM.
    pub servers: Pool<(Option<PathBuf>, Server)>,
    /// Last, so that it goes after the processes that use it.
    pub workspace: Workspace,
}

/// For `harness/runner/tce/runner/Main.java` and `harness/js/runner.js`.
#[derive(Serialize)]
struct RunRequest<'a> {
    output: &'a Path,
    output_limit: u64,
    stack_factor: u64,
    #[serde(flatten)]
    code: Code<'a>,
}

/// Without a package or a slot to call, the code is only loaded.
#[derive(Serialize)]
#[serde(untagged)]
enum Code<'a> {
    Classes {
        libraries: Vec<&'a String>,
        directories: Vec<&'a String>,
        classes: Vec<String>,
        package: Option<String>,
    },
    Scripts {
        scripts: Vec<PathBuf>,
        is_wasm: bool,
        slot: Option<usize>,
    },
}

/// For `harness/runner/tce/runner/Reflection.java`.
#[derive(Serialize)]
#[serde(tag = "command", rename = "reflect")]
struct WalkRequest<'a> {
    libraries: Vec<&'a PathBuf>,
    directories: Vec<&'a String>,
    classes: Vec<String>,
}

#[derive(Deserialize)]
struct WalkReply {
    faults: Option<Vec<ReflectionFault>>,
    is_spent: bool,
}

impl Runners {
    /// Walks the classes of the program in `slot`. `None` if the backend does not, or that did not end.
    pub fn reflect(
        &self,
        executable: &Executable,
        slot: usize,
        Request { pristine, .. }: Request,
    ) -> Result<Option<Vec<ReflectionFault>>> {
        let backend = &executable.backend;
        let Some(walker) = backend.walker.as_ref().filter(|_| executable.ban.is_none()) else {
            return Ok(None);
        };
        let request = WalkRequest {
            libraries: backend.libraries.iter().chain([walker]).collect(),
            directories: class_path(executable).1,
            classes: executable.classes(slot).0,
        };
        let limits = Limits { cpu: REFLECTION_LIMIT, resident_bytes: RUN_MEMORY_BYTES };
        let mut server = self.take(backend, pristine)?;
        let Ok::<WalkReply, _>(reply) = server.ask(&request, limits, &self.workspace.meter)? else {
            return Ok(None);
        };
        if !reply.is_spent {
            self.put_back(backend, server)?;
        }
        Ok(reply.faults)
    }

    fn take(&self, backend: &Backend, is_pristine: bool) -> Result<Server> {
        let idle = self.servers.take(|(tool, _)| (*tool == backend.run_tool).then_some(()));
        // The programs of a JVM share its libraries, which an earlier one may have spoilt unseen.
        idle.filter(|_| !is_pristine || backend.platform != Platform::Jvm)
            .and_then(|(_, it)| it.if_fit(RECYCLE_RUNNER_AT_BYTES))
            .map_or_else(|| self.start(backend), Ok)
    }

    fn put_back(&self, backend: &Backend, server: Server) -> Result<()> {
        // Any file but the runner's log is the program's, and would be there for the next.
        if server.directory().read_dir()?.count() <= 1 {
            self.servers.put((backend.run_tool.clone(), server));
        }
        Ok(())
    }

    /// Runs the program in `slot`, once more if it is killed. Also says whether it ended while
    /// loading the code, which a whole batch shares.
    pub fn run(
        &self,
        executable: &Executable,
        slot: usize,
        request @ Request { large_stack, .. }: Request,
    ) -> Result<(Run, bool)> {
        if let Some(ban) = &executable.ban {
            return Ok((
                Run { ending: Ending::Refused(ban.clone()), output: String::new() },
                false,
            ));
        }
        let cpu = self.timeout.saturating_add(if large_stack { UNWINDING } else { Duration::ZERO });
        let limits = Limits { cpu, resident_bytes: RUN_MEMORY_BYTES };
        let run_once = || match executable.backend.platform {
            Platform::Native => native::run(executable, slot, large_stack, limits, &self.workspace)
                .map(|(report, output)| (report.map(RunReply::from), output)),
            _ => self.ask(executable, slot, request, limits),
        };
        let (reply, output) = match run_once()? {
            (Err(stop), _) if stop.is_kill() => run_once()?,
            ran => ran,
        };
        let while_loading = reply.as_ref().is_ok_and(|reply| reply.while_loading);
        let ending = reply.map_or_else(stopped, |reply| reply.report.ending());
        Ok((
            Run { ending: unless_a_library_is_missing(ending, executable, slot), output },
            while_loading,
        ))
    }

    fn ask(
        &self,
        executable: &Executable,
        slot: usize,
        Request { large_stack, pristine, .. }: Request,
        limits: Limits,
    ) -> Result<(Result<RunReply, Stop>, String)> {
        let backend = &executable.backend;
        let mut server = self.take(backend, pristine)?;
        let output = &server.directory().join("stdout");
        let stack_factor = if large_stack { LARGE_STACK_FACTOR } else { 1 };
        let code = self.code(executable, slot)?;
        let request = RunRequest { output, output_limit: OUTPUT_BYTES, stack_factor, code };
        let limits = Limits { cpu: limits.cpu.saturating_add(LOADING), ..limits };
        let reply = server.ask::<RunReply>(&request, limits, &self.workspace.meter)?;
        let printed = String::from_utf8_lossy(&std::fs::read(output).unwrap_or_default()).into();
        let _ = std::fs::remove_file(output);
        if reply.as_ref().is_ok_and(|reply| !reply.is_spent) {
            self.put_back(backend, server)?;
        }
        Ok((reply, printed))
    }

    fn code<'a>(&self, executable: &'a Executable, slot: usize) -> Result<Code<'a>> {
        let Executable { backend, outputs, entries, .. } = executable;
        if backend.platform == Platform::Jvm {
            let ((libraries, directories), (classes, _)) =
                (class_path(executable), executable.classes(slot));
            let package = entries[slot].as_ref().map(|words| words.join("."));
            return Ok(Code::Classes { libraries, directories, classes, package });
        }
        // The old JS backend does not link: its libraries are scripts inside their jars.
        let jars = backend.libraries.iter().filter(|_| backend.is_old_js());
        let mut scripts = Vec::new();
        for (jar, entry) in jars.zip(["kotlin.js", "kotlin-test.js"]) {
            let script = backend.toolchain.derived.join(entry);
            if !script.exists() {
                let partial = tempfile::NamedTempFile::new_in(&backend.toolchain.derived)?;
                let request = HostRequest::Extract { jar, entry, to: partial.path() };
                CompilerHost::ask_once::<()>(&backend.toolchain, &request)?;
                partial.persist(&script)?;
            }
            scripts.push(script);
        }
        scripts.extend(outputs.iter().map(PathBuf::from));
        let (is_wasm, slot) =
            (backend.platform == Platform::Wasm, entries[slot].as_ref().map(|_| slot));
        Ok(Code::Scripts { scripts, is_wasm, slot })
    }

    fn start(&self, Backend { toolchain, run_tool, .. }: &Backend) -> Result<Server> {
        let directory = self.workspace.subdirectory()?;
        let mut command;
        if let Some(node) = run_tool {
            command = Command::new(node);
            command.env_remove("NODE_OPTIONS").arg(toolchain.harness.join("js/runner.js"));
        } else {
            command = java_command(directory.path())?;
            if JDKS_WITH_OPTIONAL_SECURITY_MANAGER.contains(&java_version()?) {
                command.arg("-Djava.security.manager=allow");
            }
            command.args(["-Xmx512m", "-XX:TieredStopAtLevel=1", "-cp"]).arg(&toolchain.runner_jar);
            command.arg("tce.runner.Main").args(STANDARD_EXCEPTIONS);
        }
        let (path, meter) = (directory.path().to_owned(), &self.workspace.meter);
        confined(&path, || Server::start(command, directory, meter))
    }
}

/// The standard library, which runs share, and what each run loads afresh. The state of a user's
/// library must not last from one program to the next.
fn class_path(
    Executable { backend, libraries, outputs, .. }: &Executable,
) -> (Vec<&String>, Vec<&String>) {
    let is_standard =
        |library: &&String| backend.libraries.iter().any(|it| it == Path::new(library));
    let (standard, added): (Vec<_>, Vec<_>) = libraries.iter().partition(is_standard);
    // Later modules come first, since a test may replace a class of an earlier one.
    (standard, outputs.iter().rev().chain(added).collect())
}

/// A class that is neither the program's nor the platform's belongs to a library that was not given.
fn unless_a_library_is_missing(ending: Ending, executable: &Executable, slot: usize) -> Ending {
    let Ending::Invalid { class, detail } = &ending else { return ending };
    let missing = detail.split_whitespace().next().unwrap_or_default().replace('/', ".");
    let outermost = |name: &str| name.split('$').next().map(String::from);
    let is_foreign = || {
        !["kotlin.", "java."].iter().any(|root| missing.starts_with(root))
            && executable.classes(slot).0.iter().all(|own| outermost(own) != outermost(&missing))
    };
    let has_libraries = class_path(executable).1.len() > executable.outputs.len();
    match class == "NoClassDefFoundError" && has_libraries && is_foreign() {
        true => Ending::Unloadable(format!("no library has the class {missing}")),
        false => ending,
    }
}
