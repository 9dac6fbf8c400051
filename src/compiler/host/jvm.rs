//! The JVM that hosts a compiler.

use super::messages::HostRequest;
use super::shared_memory::{Clock, CoverageMap};
use crate::compiler::Probes;
use crate::compiler::process::{CpuMeter, Limits, Server, Stop, Workspace, java_command, property};
use crate::compiler::tuning::{
    COLD_START, KILL_HOST_AT_BYTES, MAX_BATCH, MAX_BATCH_WITHOUT_COVERAGE, RECYCLE_HOST_AT_BYTES,
};
use crate::syntax::Platform;
use crate::toolchain::Toolchain;
use anyhow::{Result, bail};
use serde::de::DeserializeOwned;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

#[derive(Default, PartialEq)]
pub struct HostKind {
    /// Of the toolchain.
    pub fingerprint: String,
    pub is_instrumented: bool,
    /// Whether it will run long enough to repay the optimising JIT compiler.
    pub is_long_lived: bool,
    pub lacks_assertions: bool,
}

pub struct CompilerHost {
    server: Server,
    kind: HostKind,
    /// Only on an instrumented compiler, as is the clock.
    coverage: Option<CoverageMap>,
    clock: Option<Clock>,
    /// The parts of the compiler that it has loaded.
    warmed: BTreeSet<(Platform, u8)>,
}

impl CompilerHost {
    /// With `class_list`, it writes there the name of each class that it loads.
    pub fn start(
        toolchain: &Toolchain,
        kind: HostKind,
        workspace: &Workspace,
        class_list: Option<&Path>,
    ) -> Result<Self> {
        let directory = workspace.subdirectory()?;
        let mut command = java_command(directory.path())?;
        command.args([
            if kind.lacks_assertions { "-da" } else { "-ea" },
            "-Xmx2g",
            // After a large batch, the heap shrinks again.
            "-XX:MinHeapFreeRatio=20",
            "-XX:MaxHeapFreeRatio=40",
            "-XX:-ShrinkHeapInSteps",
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
            true => ["-Xms500m", "-Xmn350m"],
            false => ["-Xms220m", "-Xmn140m"],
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
            class_path = toolchain.instrumented_class_path()?;
            let path = directory.path().join("coverage");
            let map = CoverageMap::create(&path, instrumented.probes, MAX_BATCH)?;
            command.arg(property("tce.coverage.map", &path));
            command.arg(format!("-Dtce.coverage.words={}", map.words));
            coverage = Some(map);
            let path = directory.path().join("clock");
            clock = Some(Clock::create(&path, MAX_BATCH_WITHOUT_COVERAGE)?);
            command.arg(property("tce.clock", &path));
        }
        match class_list {
            Some(list) => command.arg(format!("-XX:DumpLoadedClassList={}", list.display())),
            None => command.args(toolchain.archive_options(&class_path)),
        };
        class_path.push(toolchain.host_jar.clone());
        // From here the plugin is loaded once, not anew for each compile. It stays off until named.
        class_path.extend(toolchain.plugin_jar.clone());
        command.arg("-cp").arg(std::env::join_paths(class_path)?).arg("tce.host.Main");
        let server = Server::start(command, directory, &workspace.meter)?;
        Ok(Self { server, kind, coverage, clock, warmed: BTreeSet::new() })
    }

    /// Answers one request in a JVM of its own.
    pub fn ask_once<R: DeserializeOwned>(
        toolchain: &Toolchain,
        request: &HostRequest,
    ) -> Result<R> {
        let workspace = Workspace::new()?;
        let mut host = Self::start(toolchain, HostKind::default(), &workspace, None)?;
        match host.ask(request, COLD_START, true, &workspace.meter)? {
            Ok(reply) => Ok(reply),
            Err(Stop::Ended(_, log)) => bail!("cannot load Kotlin {}: {log}", toolchain.spec),
            Err(_) => bail!("Kotlin {} does not answer", toolchain.spec),
        }
    }

    /// Best is one that is warm for `platform`, and then one that others need least.
    pub fn suitability(&self, kind: &HostKind, platform: Platform) -> Option<impl Ord + use<>> {
        let warm_parts = self.warmed.iter().filter(|(warm, _)| *warm == platform).count();
        (self.kind == *kind).then_some((warm_parts, Reverse(self.warmed.len())))
    }

    /// Whether a long-lived host would take over all of its work.
    pub fn is_outgrown(&self) -> bool {
        self.kind.is_instrumented && !self.kind.is_long_lived
    }

    pub fn if_fit(self) -> Option<Self> {
        Some(Self { server: self.server.if_fit(RECYCLE_HOST_AT_BYTES)?, ..self })
    }

    /// Notes that a part of the compiler is about to be used. True the first time.
    pub fn warm_up(&mut self, platform: Platform, part: u8) -> bool {
        self.warmed.insert((platform, part))
    }

    pub fn ask<R: DeserializeOwned>(
        &mut self,
        request: &HostRequest,
        limit: Duration,
        is_cold: bool,
        meter: &CpuMeter,
    ) -> Result<Result<R, Stop>> {
        let cpu = if is_cold { limit.saturating_add(COLD_START) } else { limit };
        self.server.ask(request, Limits { cpu, resident_bytes: KILL_HOST_AT_BYTES }, meter)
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
