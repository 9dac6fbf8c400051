//! The JVM that hosts a compiler.

use super::Probes;
use super::process::{Answer, CpuMeter, Limits, Stop, Worker};
use super::scratch::Scratch;
use super::shared::{Clock, CoverageMap};
use crate::toolchain::{Toolchain, java};
use anyhow::{Result, bail};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

/// The most programs in one compile with coverage.
pub const MAX_BATCH: usize = 48;
/// Without coverage no map bounds a batch, and a link for JS or Wasm costs seconds however small it is.
pub const MAX_BATCH_WITHOUT_COVERAGE: usize = 250;
/// LLVM and the compiler's caches of closed libraries grow outside the heap.
const RECYCLE_AT_BYTES: u64 = 2 << 30;
const KILL_AT_BYTES: u64 = 6 << 30;
/// What loading and warming a compiler may add to its first compile.
const COLD_START: Duration = Duration::from_secs(40);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct HostKind {
    pub is_instrumented: bool,
    /// Whether it will run long enough to repay the optimising JIT compiler.
    pub is_long_lived: bool,
}

pub struct Host {
    worker: Worker,
    /// Only on an instrumented compiler, as is the clock.
    coverage: Option<CoverageMap>,
    clock: Option<Clock>,
    warmed: BTreeSet<String>,
}

impl Host {
    pub fn start(
        toolchain: &Toolchain,
        kind: HostKind,
        scratch: &Scratch,
        meter: &CpuMeter,
    ) -> Result<Self> {
        let directory = scratch.subdirectory()?;
        let mut command = java_command(directory.path())?;
        command.args([
            // The compiler's own assertions are crashes too.
            "-ea",
            "-Xmx2g",
            "-XX:ReservedCodeCacheSize=512m",
            "-XX:+UseTransparentHugePages",
            "-XX:SoftRefLRUPolicyMSPerMB=50",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-BytecodeVerificationRemote",
            "-XX:-OmitStackTraceInFastThrow",
            "--add-opens=java.base/java.util=ALL-UNNAMED",
            "-Dkotlin.environment.keepalive=true",
        ]);
        // A young generation that outlasts most of a batch copies little.
        command.args(match kind.is_instrumented {
            true => ["-Xms900m", "-Xmn600m"],
            false => ["-Xms400m", "-Xmn300m"],
        });
        if !kind.is_long_lived {
            command.arg("-XX:TieredStopAtLevel=1");
        }
        if let Some(home) = &toolchain.native_home {
            command.arg(property("konan.home", home));
            command.env("KONAN_DATA_DIR", directory.path().join("konan"));
            command.env("LIBCLANG_DISABLE_CRASH_RECOVERY", "1");
        }
        let mut class_path = toolchain.class_path.clone();
        let (mut coverage, mut clock) = (None, None);
        if kind.is_instrumented {
            let instrumented = toolchain.instrumented()?;
            class_path[0] = instrumented.jar;
            let path = directory.path().join("coverage");
            let map = CoverageMap::create(&path, instrumented.probes, MAX_BATCH)?;
            command.arg(property("tce.coverage.map", &path));
            command.arg(format!("-Dtce.coverage.words={}", map.words));
            coverage = Some(map);
            let path = directory.path().join("clock");
            clock = Some(Clock::create(&path, MAX_BATCH_WITHOUT_COVERAGE)?);
            command.arg(property("tce.clock", &path));
        }
        class_path.push(toolchain.host_jar.clone());
        // From here the plugin is loaded once, not anew for each compile. It stays off until named.
        class_path.extend(toolchain.plugin_jar.clone());
        command.arg("-cp").arg(std::env::join_paths(class_path)?).arg("tce.host.Main");
        let worker = Worker::start(command, directory, meter)?;
        Ok(Self { worker, coverage, clock, warmed: BTreeSet::new() })
    }

    /// Answers one request in a JVM of its own.
    pub fn ask_once(toolchain: &Toolchain, request: &[&str]) -> Result<Answer> {
        let kind = HostKind { is_instrumented: false, is_long_lived: false };
        let scratch = Scratch::new()?;
        let mut host = Self::start(toolchain, kind, &scratch, &CpuMeter::default())?;
        match host.ask("", request, COLD_START)? {
            Ok(answer) => Ok(answer),
            Err(Stop::Ended(_, log)) => bail!("cannot load Kotlin {}: {log}", toolchain.spec),
            Err(_) => bail!("Kotlin {} does not answer", toolchain.spec),
        }
    }

    pub fn is_cold_for(&self, work: &str) -> bool {
        !self.warmed.contains(work)
    }

    /// The first request for each kind of `work` has extra time.
    pub fn ask(
        &mut self,
        work: &str,
        request: &[&str],
        limit: Duration,
    ) -> Result<Result<Answer, Stop>> {
        let is_cold = self.warmed.insert(work.to_owned());
        let cpu = if is_cold { limit.saturating_add(COLD_START) } else { limit };
        self.worker.ask(request, Limits { cpu, resident_bytes: KILL_AT_BYTES })
    }

    pub fn is_fit(&mut self) -> bool {
        self.worker.is_alive() && self.worker.resident_bytes() < RECYCLE_AT_BYTES
    }

    /// Each slot's part of the last request, which took so long. Empty on a stock compiler.
    pub fn take_shares(&mut self, whole: Duration) -> Vec<f64> {
        self.clock.as_mut().map_or_else(Vec::new, |clock| clock.take_shares(whole))
    }

    /// What each of the first `programs` has hit since the last call.
    pub fn take_coverage(&mut self, programs: usize) -> Vec<Probes> {
        self.coverage.as_mut().map_or_else(Vec::new, |map| map.take(programs))
    }
}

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
    // These could choose a second garbage collector, which the JVM refuses.
    for variable in ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"] {
        command.env_remove(variable);
    }
    Ok(command)
}

fn property(name: &str, path: &Path) -> OsString {
    let mut argument = OsString::from(format!("-D{name}="));
    argument.push(path);
    argument
}
