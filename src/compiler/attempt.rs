//! One try at building a batch, and what it says of each program.

use super::batch::Job;
use super::host::Host;
use super::native::{self, Linker};
use super::plan::{Places, Plan, Step, StepKind};
use super::process::{Answer, Stop};
use super::report::{self, Casualty, Failure, Message};
use super::source::without_prefixes;
use super::{Crash, Diagnostic, Probes, Stage};
use crate::skeleton::FileFacts;
use crate::syntax::{Platform, Program};
use anyhow::{Context, Result};
use std::path::Path;
use std::time::{Duration, Instant};

/// A batch that runs out of time is only split, so it need not wait as long as a verdict does.
const BATCH_SHARE_OF_TIMEOUT: u32 = 3;
pub const BATCH_TIME_A_PROGRAM: Duration = Duration::from_secs(1);

/// How one try ended.
pub struct Built {
    /// Success gives the coverage, if that was asked for.
    pub result: Result<Vec<Probes>, Failure>,
    pub casualties: Vec<Casualty>,
    /// The compiler's CPU time, without the links whose fixed cost would hide a program's.
    pub time: Duration,
    /// How much of that went into each slot's files, where the compiler is instrumented.
    pub own_times: Vec<Duration>,
    /// The slot whose files took most of the last step.
    pub busiest: Option<usize>,
    /// Whether the time includes loading a part of the compiler.
    pub was_cold: bool,
}

impl Built {
    fn charge(&mut self, time: Duration, shares: &[f64]) {
        self.time += time;
        for (own, &share) in self.own_times.iter_mut().zip(shares) {
            *own += time.mul_f64(share);
        }
    }
}

impl Job<'_> {
    pub(super) fn places(&self, root: &Path) -> Places {
        let text = |path: &Path| path.display().to_string();
        Places {
            root: text(root),
            libraries: self.backend.libraries.iter().map(|library| text(library)).collect(),
            native_home: self
                .backend
                .toolchain
                .native_home
                .as_deref()
                .map(text)
                .unwrap_or_default(),
        }
    }

    /// Follows the plan for a batch, once more if the compiler is killed.
    pub(super) fn build(&mut self, plan: &Plan, root: &Path) -> Result<Built> {
        let built = self.build_once(plan, root)?;
        if !matches!(built.result, Err(Failure::Killed(_))) {
            return Ok(built);
        }
        std::fs::remove_dir_all(root)?;
        std::fs::create_dir(root)?;
        self.build_once(plan, root)
    }

    fn build_once(&mut self, plan: &Plan, root: &Path) -> Result<Built> {
        for directory in ["modules", "linked"] {
            std::fs::create_dir(root.join(directory))?;
        }
        for file in &plan.files {
            let path = Path::new(&file.path);
            std::fs::create_dir_all(path.parent().unwrap_or(root))
                .and_then(|()| std::fs::write(path, &file.placed.text))
                .with_context(|| format!("cannot write {}", file.path))?;
        }
        let mut host = self.session.take_host(self.backend, self.request)?;
        let mut built = Built {
            result: Ok(Vec::new()),
            casualties: Vec::new(),
            time: Duration::ZERO,
            own_times: vec![Duration::ZERO; plan.size()],
            busiest: None,
            was_cold: false,
        };
        for step in &plan.steps {
            built.was_cold |= host.is_cold_for(&self.work_of(step));
            let (started, cpu_before) = (Instant::now(), self.session.meter.total());
            let mut answer = self.call(&mut host, plan, step, root)?;
            let shares = host.take_shares(started.elapsed());
            built.busiest = shares.iter().position(|&share| share > 0.5);
            let is_link = step.kind == StepKind::Link;
            if !is_link || !self.backend.has_dear_link() {
                built.charge(self.session.meter.total() - cpu_before, &shares);
            }
            self.has_lost_a_compiler |= answer.is_err();
            built.casualties.extend(answer.iter_mut().flat_map(report::take_casualties));
            if let Some(failure) = report::failure(answer, is_link) {
                built.result = Err(failure);
                break;
            }
        }
        let coverage = host.take_coverage(self.covered(plan));
        if !built.result.as_ref().is_err_and(spoils_the_host) {
            self.session.hand_back(self.backend, self.request, host);
        }
        built.result = built.result.map(|_| coverage);
        Ok(built)
    }

    /// Steps with the same name run the same part of the compiler.
    fn work_of(&self, step: &Step) -> String {
        format!("{} {:?}", self.backend.platform, step.kind)
    }

    fn covered(&self, plan: &Plan) -> usize {
        if self.request.coverage { plan.size() } else { 0 }
    }

    fn call(
        &mut self,
        host: &mut Host,
        plan: &Plan,
        step: &Step,
        root: &Path,
    ) -> Result<Result<Answer, Stop>> {
        let (root, covered) = (root.display().to_string(), self.covered(plan).to_string());
        let may_go_on = plan.can_lose_programs() && !self.has_lost_a_compiler;
        let spared = if may_go_on { plan.size() } else { 0 }.to_string();
        let is_frontend = step.kind == StepKind::Kotlin;
        let facts = if is_frontend && self.request.types { root.as_str() } else { "" };
        let mut own_flags = self.native_flags(step, &root)?;
        if !facts.is_empty() || !self.library_file.is_empty() {
            let plugin = self.backend.toolchain.plugin_jar.iter();
            own_flags.extend(plugin.map(|jar| format!("-Xplugin={}", jar.display())));
        }
        let class = self.backend.capabilities.compiler_class(self.backend.platform);
        let mut request = match step.kind {
            StepKind::Java => vec!["javac"],
            _ => vec!["compile", class, facts, &self.library_file, &covered, &spared],
        };
        let arguments = step.arguments.iter();
        let own_flags = own_flags.iter().filter(|_| step.kind != StepKind::Java);
        request.extend(arguments.chain(own_flags).map(String::as_str));
        let limit = match (self.session.compile_timeout, plan.size() as u32) {
            (timeout, 1) => timeout,
            (timeout, size) => timeout / BATCH_SHARE_OF_TIMEOUT + BATCH_TIME_A_PROGRAM * size,
        };
        host.ask(&self.work_of(step), &request, limit)
    }

    fn native_flags(&mut self, step: &Step, root: &str) -> Result<Vec<String>> {
        if self.backend.platform != Platform::Native {
            return Ok(Vec::new());
        }
        let llvm = self.backend.run_tool.as_ref().filter(|_| self.request.stage == Stage::Run);
        if let (Some(llvm), None) = (llvm, &self.session.linker) {
            self.session.linker = Some(Linker::locate(llvm)?);
        }
        let linker = llvm.and(self.session.linker.as_ref());
        let mut flags = vec![native::offline_flag(linker, root)];
        if step.kind == StepKind::Link && linker.is_none() {
            flags.push(native::STOP_AT_BITCODE.into());
        }
        Ok(flags)
    }
}

/// After these, a later compile in the same JVM could fail through no fault of its own.
fn spoils_the_host(failure: &Failure) -> bool {
    match failure {
        Failure::Errors(_) => false,
        Failure::TimedOut | Failure::Exhausted(_) | Failure::Killed(_) => true,
        Failure::Crashes { crashes, .. } => {
            crashes.iter().flat_map(|one| &one.crash.causes).any(|cause| {
                cause.class == "java.lang.NoClassDefFoundError"
                    || cause.frames.iter().any(|frame| frame.contains(".<clinit>("))
            })
        }
    }
}

/// What the plugin wrote on the files of the program in `slot`.
pub fn facts(plan: &Plan, slot: usize, program: &Program) -> Vec<FileFacts> {
    let of_file = |file: &super::plan::File| {
        let (_, index) = file.origin.filter(|&(owner, _)| owner == slot)?;
        let json = std::fs::read_to_string(format!("{}.facts.json", file.path)).ok()?;
        let text = program.slice(program.files()[index].span);
        let in_utf16 = |&(at, length): &(usize, usize)| (text[..at].encode_utf16().count(), length);
        let insertions = file.placed.insertions.iter().map(in_utf16).collect();
        Some(FileFacts { file: index, json, insertions, package_prefix: plan.prefix(slot) })
    };
    plan.files.iter().filter_map(of_file).collect()
}

/// The file that an error is in. Some releases give paths relative to the working directory.
pub fn file_of<'a>(plan: &'a Plan, error: &Message) -> Option<&'a super::plan::File> {
    let path = error.path.trim_start_matches("../");
    plan.files.iter().find(|file| !path.is_empty() && file.path.ends_with(path))
}

pub fn diagnostic(plan: &Plan, root: &Path, error: &Message, program: &Program) -> Diagnostic {
    let offset = file_of(plan, error).filter(|_| error.line > 0).and_then(|file| {
        let start = program.files()[file.origin?.1].span.start;
        Some(start + file.placed.original_offset(error.line, error.column))
    });
    Diagnostic { name: error.name.clone(), message: as_if_alone(&error.text, root), offset }
}

/// The crash without what differs from one batch to the next.
pub fn normalized(mut crash: Crash, root: &Path) -> Crash {
    for cause in &mut crash.causes {
        cause.message = as_if_alone(&cause.message, root);
    }
    crash
}

fn as_if_alone(text: &str, root: &Path) -> String {
    without_prefixes(&text.replace(&format!("{}/", root.display()), ""))
}
