//! The pool of compilers, and building and linking on one of them.

use super::artifact::{Artifact, Executable};
use crate::compiler::backend::{ASSERTIONS, Backend, Linker, STOP_AT_BITCODE, offline_flag};
use crate::compiler::host::{
    CompileReply, CompilerHost, Dropout, Failure, HostKind, HostRequest, Message,
};
use crate::compiler::plan::{BuildPlan, Call, Layout, LinkPlan, Member, Places, Tool};
use crate::compiler::process::{Pool, Workspace};
use crate::compiler::tuning::{BATCH_PART_OF_TIMEOUT, BATCH_TIME_PER_PROGRAM};
use crate::compiler::{Probes, Request, Stage};
use crate::syntax::Platform;
use anyhow::{Context, Result};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// The name of the errors that stand for any failure of a backend's `library_kotlin`.
pub const LIBRARY_FAILED: &str = "LIBRARY_FAILED";

/// Clones share the idle compilers, so there are only as many as were ever at work at once.
#[derive(Clone)]
pub struct Compilers {
    /// In a campaign, the compiler under test.
    pub campaign_on: Option<String>,
    /// Whether the hosts of a campaign are to have the optimising JIT compiler.
    pub optimises: Arc<AtomicBool>,
    pub timeout: Duration,
    pub hosts: Pool<CompilerHost>,
    /// Last, so that it goes after the processes that use it.
    pub workspace: Workspace,
}

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub backend: &'a Backend,
    pub request: Request,
    /// Where the plugin is to list the standard library.
    pub library_file: Option<&'a Path>,
    /// Whether the compiler may go on without a program that fails.
    pub may_drop: bool,
}

impl<'a> Options<'a> {
    pub fn new(backend: &'a Backend, request: Request) -> Self {
        Self { backend, request, library_file: None, may_drop: true }
    }
}

/// How the steps on one compiler went.
#[derive(Default)]
pub struct Effort {
    /// No step is taken after one that fails.
    pub failure: Option<Failure>,
    /// For each slot, if it was asked for.
    pub coverage: Vec<Probes>,
    pub dropouts: Vec<Dropout>,
    pub warnings: Vec<Message>,
    /// The compiler's CPU time, without the links whose fixed cost would hide a program's.
    pub time: Duration,
    /// How much of that went into each slot's files, where the compiler is instrumented.
    pub own_times: Vec<Duration>,
    /// The slot whose files took most of the last call.
    pub busiest: Option<usize>,
    /// Whether the time includes loading a part of the compiler.
    pub was_cold: bool,
    pub has_lost_a_host: bool,
}

/// One compiler, out of the pool for some steps.
pub struct Lease<'a> {
    compilers: &'a Compilers,
    options: Options<'a>,
    host: CompilerHost,
    effort: Effort,
}

impl Compilers {
    /// Without any host yet, and for no campaign.
    pub fn new(timeout: Duration, workspace: Workspace) -> Self {
        let (optimises, hosts) = Default::default();
        Self { campaign_on: None, optimises, timeout, hosts, workspace }
    }

    /// Takes `steps` on one compiler, and once more on another if that one is killed.
    pub fn with_lease<T>(
        &self,
        options: Options,
        steps: impl Fn(&mut Lease) -> Result<T>,
    ) -> Result<(T, Effort)> {
        let take_steps = |options: Options| {
            let host = self.take_host(options)?;
            let mut lease = Lease { compilers: self, options, host, effort: Effort::default() };
            let made = steps(&mut lease)?;
            let Lease { mut host, mut effort, .. } = lease;
            if options.request.coverage {
                effort.coverage = host.take_coverage(effort.own_times.len());
            }
            // A host without assertions is needed too seldom to earn its memory.
            if !effort.failure.as_ref().is_some_and(Failure::spoils_the_host)
                && !options.backend.omits(ASSERTIONS)
            {
                self.hosts.put(host);
            }
            self.workspace.ensure_room()?;
            Ok((made, effort))
        };
        match take_steps(options)? {
            (_, Effort { failure: Some(Failure::Killed(_)), .. }) => take_steps(options),
            done => Ok(done),
        }
    }

    /// Builds a batch, and links it if the request goes so far and the build succeeds.
    pub fn build_and_link(
        &self,
        options: Options,
        members: &[Member],
    ) -> Result<((Artifact, Option<Executable>), Effort)> {
        self.with_lease(options, |lease| {
            let artifact = lease.build(members, &[])?;
            let wants_code = options.request.stage > Stage::Check;
            let executable = wants_code.then(|| lease.link(&artifact, &[])).transpose()?;
            Ok((artifact, executable))
        })
    }

    fn take_host(&self, Options { backend, request, .. }: Options) -> Result<CompilerHost> {
        let is_under_test = self.campaign_on.as_ref() == Some(&backend.toolchain.spec);
        let is_instrumented = request.coverage || is_under_test && !request.pristine;
        let is_long_lived = is_instrumented && self.optimises.load(Ordering::Relaxed);
        if is_long_lived {
            drop(self.hosts.take(|host| host.is_outgrown().then_some(())));
        }
        let kind = HostKind {
            fingerprint: backend.toolchain.fingerprint.clone(),
            is_instrumented,
            is_long_lived,
            lacks_assertions: backend.omits(ASSERTIONS),
        };
        let idle = self.hosts.take(|host| host.suitability(&kind, backend.platform));
        match idle.and_then(CompilerHost::if_fit) {
            Some(host) => Ok(host),
            None => CompilerHost::start(&backend.toolchain, kind, &self.workspace, None),
        }
    }
}

impl Lease<'_> {
    /// Compiles the programs against `dependencies`. The artifact is whole unless this fails.
    pub fn build(&mut self, members: &[Member], dependencies: &[&Artifact]) -> Result<Artifact> {
        let Options { backend, request, .. } = self.options;
        let directory = self.compilers.workspace.subdirectory()?;
        let layout =
            Layout::new(backend, members, request.stage, &directory.path().to_string_lossy());
        let plan =
            BuildPlan::new(backend, members, layout, &outputs(dependencies), &Places::of(backend));
        std::fs::create_dir(directory.path().join("modules"))?;
        for file in &plan.layout.files {
            let path = Path::new(&file.path);
            std::fs::create_dir_all(path.parent().unwrap_or(directory.path()))
                .and_then(|()| std::fs::write(path, &file.placed.text))
                .with_context(|| format!("cannot write {}", file.path))?;
        }
        let mut calls = plan.calls.as_slice();
        if let Some(other) = backend.library_backend.as_ref().filter(|_| plan.library_calls > 0) {
            self.build_libraries_on(other, members, &plan.layout.root)?;
            calls = &calls[plan.library_calls..];
        }
        calls.iter().try_for_each(|call| self.call(call, &plan.layout))?;
        Ok(Artifact { plan, ban: None, directory: directory.into() })
    }

    /// Has another compiler build all modules but the last. It is not under test, so its crashes
    /// only reject the program.
    fn build_libraries_on(
        &mut self,
        other: &Backend,
        members: &[Member],
        root: &str,
    ) -> Result<()> {
        let layout = Layout::new(other, members, self.options.request.stage, root);
        let plan = BuildPlan::new(other, members, layout, &[], &Places::of(other));
        let ((), effort) =
            self.compilers.with_lease(Options::new(other, Request::to(Stage::Check)), |lease| {
                plan.calls[..plan.library_calls]
                    .iter()
                    .try_for_each(|it| lease.call(it, &plan.layout))
            })?;
        let text = format!("Kotlin {} does not build its library", other.toolchain.build);
        let error = |path| Message {
            name: LIBRARY_FAILED.into(),
            text: text.clone(),
            path,
            ..Message::default()
        };
        self.effort.failure = effort.failure.map(|failure| {
            Failure::Errors(match failure {
                Failure::Errors(errors) => errors.into_iter().map(|it| error(it.path)).collect(),
                _ => vec![error(String::new())],
            })
        });
        Ok(())
    }

    /// Links `main` with `dependencies`, which need not be those that it was built against.
    pub fn link(&mut self, main: &Artifact, dependencies: &[&Artifact]) -> Result<Executable> {
        let (backend, layout) = (self.options.backend, &main.plan.layout);
        // The name shows in the compiler's messages, so the first is always the same.
        let mut directory = format!("{}/linked", layout.root);
        while Path::new(&directory).exists() {
            directory.push('_');
        }
        std::fs::create_dir(&directory)?;
        let places = Places::of(backend);
        let plan = LinkPlan::new(backend, &main.plan, &outputs(dependencies), &places, &directory);
        plan.call.iter().try_for_each(|call| self.call(call, layout))?;
        let parts = || dependencies.iter().chain([&main]);
        Ok(Executable {
            backend: backend.clone(),
            outputs: plan.outputs,
            libraries: main.plan.libraries.clone(),
            entries: layout.entries.clone(),
            prefixes: layout.prefixes.clone(),
            ban: parts().find_map(|part| part.ban.clone()),
            _directories: parts().map(|part| part.directory.clone()).collect(),
        })
    }

    fn call(&mut self, call: &Call, layout: &Layout) -> Result<()> {
        if self.effort.failure.is_some() {
            return Ok(());
        }
        let Options { backend, request, library_file, may_drop } = self.options;
        let (size, meter) = (layout.size(), &self.compilers.workspace.meter);
        let facts = (call.tool == Tool::Kotlinc && request.types).then_some(&*layout.root);
        let mut arguments = [call.arguments.clone(), self.native_flags(call, layout)?].concat();
        if facts.is_some() || library_file.is_some() {
            let plugin = backend.toolchain.plugin_jar.iter();
            arguments.extend(plugin.map(|jar| format!("-Xplugin={}", jar.display())));
        }
        if call.tool == Tool::Javac {
            // A program that has dropped out has no Kotlin classes for its Java to use.
            let slot = |path: &str| Some(layout.file_at(path)?.origin?.slot);
            let is_gone =
                |path: &str| self.effort.dropouts.iter().any(|it| Some(it.slot) == slot(path));
            arguments.retain(|it| !it.ends_with(".java") || !is_gone(it));
            if !arguments.iter().any(|it| it.ends_with(".java")) {
                return Ok(());
            }
        }
        let message = match call.tool {
            Tool::Javac => HostRequest::Javac { arguments: &arguments },
            Tool::Kotlinc | Tool::Linker => HostRequest::Kotlinc {
                compiler: backend.compiler_class(),
                arguments: &arguments,
                facts,
                library: library_file,
                covered: if request.coverage { size } else { 0 },
                droppable: if may_drop && layout.can_lose_programs { size } else { 0 },
            },
        };
        let limit = match (self.compilers.timeout, size as u32) {
            (timeout, 1) => timeout,
            (timeout, size) => timeout / BATCH_PART_OF_TIMEOUT + BATCH_TIME_PER_PROGRAM * size,
        };
        let is_cold = self.host.warm_up(backend.platform, call.tool as u8);
        let (started, cpu_before) = (Instant::now(), meter.total());
        let mut reply = self.host.ask::<CompileReply>(&message, limit, is_cold, meter)?;
        let (shares, time) = (self.host.take_shares(started.elapsed()), meter.total() - cpu_before);

        let (effort, is_link) = (&mut self.effort, call.tool == Tool::Linker);
        effort.was_cold |= is_cold;
        effort.busiest = shares.iter().position(|&share| share > 0.5);
        effort.own_times.resize(size, Duration::ZERO);
        if !is_link || !backend.has_expensive_link() {
            effort.time += time;
            for (own, share) in effort.own_times.iter_mut().zip(shares) {
                *own += time.mul_f64(share);
            }
        }
        effort.has_lost_a_host |= reply.is_err();
        effort.dropouts.extend(reply.iter_mut().flat_map(|reply| reply.dropouts.drain(..)));
        effort.warnings.extend(reply.iter_mut().flat_map(|reply| reply.warnings.drain(..)));
        effort.failure = Failure::of(reply, is_link);
        Ok(())
    }

    fn native_flags(&self, call: &Call, layout: &Layout) -> Result<Vec<String>> {
        let Options { backend, request, .. } = self.options;
        if backend.platform != Platform::Native {
            return Ok(Vec::new());
        }
        let llvm = backend.run_tool.as_deref().filter(|_| request.stage == Stage::Run);
        let linker = llvm.map(Linker::locate).transpose()?;
        let stop = (call.tool == Tool::Linker && linker.is_none()).then(|| STOP_AT_BITCODE.into());
        Ok([offline_flag(linker.as_ref(), &layout.root)].into_iter().chain(stop).collect())
    }
}

fn outputs(artifacts: &[&Artifact]) -> Vec<String> {
    artifacts.iter().flat_map(|artifact| artifact.outputs()).cloned().collect()
}
