//! One thread's compilers and runners.

use super::batch::Job;
use super::host::{Host, HostKind};
use super::native::Linker;
use super::parse::Parser;
use super::process::CpuMeter;
use super::run::Runners;
use super::scratch::Scratch;
use super::{Backend, Compilation, Ending, Outcome, Run};
use crate::config::{Config, DEFAULT_KOTLIN};
use crate::files::write_atomically;
use crate::linux::confinement;
use crate::skeleton::{Skeleton, unvouched_use};
use crate::syntax::{Platform, Program, Tree};
use crate::toolchain::Version;
use crate::types::Declarations;
use anyhow::{Context, Result, bail};
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

/// Compiles wherever anything does.
pub(super) const TRIVIAL_PROGRAM: &str = "fun box() = \"OK\"";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// Only as far as diagnostics and types need: to a klib, or to class files.
    Check,
    /// Through every lowering and code generation. Needs no clang or Node.
    Compile,
    /// Also link and run `box()`.
    Run,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Request {
    pub stage: Stage,
    pub coverage: bool,
    pub types: bool,
    /// Each program alone, in its own packages, on the stock compiler without probes or plugin.
    pub pristine: bool,
    /// Programs run with ten times the usual stack.
    pub large_stack: bool,
}

impl Request {
    pub fn to(stage: Stage) -> Self {
        Self { stage, coverage: false, types: false, pristine: false, large_stack: false }
    }
}

/// Starts child processes on first use, replaces those that die, and ends them when dropped.
pub struct Session {
    /// In a campaign, the compiler under test.
    campaign_on: Option<String>,
    pub(super) compile_timeout: Duration,
    pub(super) meter: CpuMeter,
    /// The idle hosts, by the fingerprint of their compiler.
    hosts: BTreeMap<(String, HostKind), Host>,
    pub(super) runners: Runners,
    parser: Parser,
    pub(super) linker: Option<Linker>,
    /// The backends that have been seen to reach a stage, so that their set-up is sound.
    pub(super) proven: BTreeSet<(String, Stage)>,
    /// The default backends that were asked for, by compiler.
    defaults: BTreeMap<(String, Platform), Backend>,
    /// Last, so that it goes after the processes that use it.
    pub(super) scratch: Scratch,
}

impl Session {
    /// For a command: quick to start, on the stock compiler unless coverage is asked for.
    pub fn new(config: &Config) -> Result<Self> {
        let meter = CpuMeter::default();
        Ok(Self {
            campaign_on: None,
            compile_timeout: Duration::from_secs(config.compile_timeout),
            hosts: BTreeMap::new(),
            runners: Runners::new(Duration::from_secs(config.run_timeout), meter.clone()),
            meter,
            parser: Parser::new(&config.kotlin),
            linker: None,
            proven: BTreeSet::new(),
            defaults: BTreeMap::new(),
            scratch: Scratch::new()?,
        })
    }

    /// For a campaign: tuned for a long life, with all but pristine requests on the one
    /// instrumented compiler, so that one JVM is kept warm.
    pub fn for_campaign(config: &Config) -> Result<Self> {
        Ok(Self { campaign_on: Some(config.kotlin.clone()), ..Self::new(config)? })
    }

    /// An outcome a program, in order. Takes any number and mix of programs and batches them.
    /// An error means a broken set-up or an interrupt, never a bad program.
    pub fn compile(
        &mut self,
        backend: &Backend,
        programs: &[&Program],
        mut request: Request,
    ) -> Result<Vec<Outcome>> {
        if backend.cannot_run.is_some() {
            request.stage = request.stage.min(Stage::Compile);
        }
        request.coverage &= !request.pristine;
        request.types &= !request.pristine;
        match confinement::why_unavailable() {
            Some(reason) if request.stage == Stage::Run => {
                self.compile_unconfined(backend, programs, request, reason)
            }
            _ => self.compile_and_type(backend, programs, request),
        }
    }

    /// Runs only the programs that the allow-list vouches for, which takes their types.
    fn compile_unconfined(
        &mut self,
        backend: &Backend,
        programs: &[&Program],
        request: Request,
        reason: &str,
    ) -> Result<Vec<Outcome>> {
        let typed =
            self.compile(backend, programs, Request { types: true, ..Request::to(Stage::Check) })?;
        let doubt = |(program, typed): (&&Program, &Outcome)| match Skeleton::build(
            program,
            &typed.facts,
        ) {
            Ok(skeleton) => unvouched_use(program, &skeleton),
            Err(_) => Some("code that could not be typed".into()),
        };
        let doubts: Vec<Option<String>> = programs.iter().zip(&typed).map(doubt).collect();
        let mut compile = |stage, is_doubted: bool| {
            let chosen = programs.iter().zip(&doubts).filter(|(_, it)| it.is_some() == is_doubted);
            let chosen: Vec<&Program> = chosen.map(|(&program, _)| program).collect();
            self.compile_and_type(backend, &chosen, Request { stage, ..request })
                .map(Vec::into_iter)
        };
        let (mut run, mut not_run) = (compile(Stage::Run, false)?, compile(Stage::Compile, true)?);
        let outcome = |doubt: &Option<String>| {
            let Some(doubt) = doubt else { return run.next() };
            let mut outcome = not_run.next()?;
            let ending =
                Ending::Refused(format!("it was not run, since {reason} and it uses {doubt}"));
            let is_accepted = outcome.compilation == Compilation::Accepted;
            outcome.run = is_accepted.then_some(Run { ending, output: String::new() });
            Some(outcome)
        };
        Ok(doubts.iter().filter_map(outcome).collect())
    }

    fn compile_and_type(
        &mut self,
        backend: &Backend,
        programs: &[&Program],
        request: Request,
    ) -> Result<Vec<Outcome>> {
        if !request.types || backend.toolchain.plugin_jar.is_some() {
            return Job::new(self, backend, request).compile(programs);
        }
        let mut outcomes =
            Job::new(self, backend, Request { types: false, ..request }).compile(programs)?;
        let typing = self.typing_backend(backend.platform)?;
        let typed = Request { types: true, ..Request::to(Stage::Check) };
        let (mut wanted, programs): (Vec<&mut Outcome>, Vec<&Program>) = (outcomes.iter_mut())
            .zip(programs)
            .filter(|(outcome, _)| !matches!(outcome.compilation, Compilation::Rejected(_)))
            .unzip();
        for (outcome, typed) in wanted.iter_mut().zip(self.compile(&typing, &programs, typed)?) {
            outcome.facts = typed.facts;
        }
        Ok(outcomes)
    }

    /// Compiles no further once a program has failed in a wanted way. Those whose outcome is then
    /// still open have none. Takes no request to run, and gives types only where the plugin loads.
    pub fn compile_until(
        &mut self,
        backend: &Backend,
        programs: &[&Program],
        request: Request,
        is_wanted: &dyn Fn(&Compilation) -> bool,
    ) -> Result<Vec<Option<Outcome>>> {
        Job::new(self, backend, request).compile_until(programs, is_wanted)
    }

    /// A tree a program, in order; `None` where the parser gives up.
    pub fn parse(&mut self, programs: &[&Program]) -> Result<Vec<Option<Tree>>> {
        programs.iter().map(|it| self.parser.parse(it, &self.scratch, &self.meter)).collect()
    }

    /// The backend's standard library, as the type plugin reports it. Cached on disk.
    pub fn library(&mut self, backend: &Backend) -> Result<Declarations> {
        let cached = backend.toolchain.derived.join(format!("library-{}.json", backend.platform));
        let read = std::fs::read(&cached).ok().and_then(|json| serde_json::from_slice(&json).ok());
        if let Some(library) = read {
            return Ok(library);
        }
        let directory = self.scratch.subdirectory()?;
        let Version(major, minor, _) = backend.toolchain.version;
        let file = directory.path().join(format!("{major}.{minor}.json"));
        let listing = match backend.toolchain.plugin_jar {
            Some(_) => backend.clone(),
            None => self.typing_backend(backend.platform)?,
        };
        let mut job = Job::new(self, &listing, Request::to(Stage::Check));
        job.library_file = file.display().to_string();
        let outcome = job.compile(&[&Program::parse(TRIVIAL_PROGRAM)?])?.remove(0);
        if outcome.compilation != Compilation::Accepted {
            bail!("the type plugin failed on the standard library: {:?}", outcome.compilation);
        }
        let json = std::fs::read(file).context("the type plugin did not list the library")?;
        let library = serde_json::from_slice(&json).context("cannot read the library's index")?;
        // A read-only cache only costs listing it again.
        let _ = write_atomically(&cached, json);
        Ok(library)
    }

    /// The CPU time that this session's child processes have used.
    pub fn cpu_time(&self) -> Duration {
        self.meter.total()
    }

    /// Has `tamper` see, and perhaps change, each program's code before it runs. Off the JVM the
    /// programs of a batch would share their files, so there each is then compiled alone.
    #[cfg(feature = "internals")]
    pub fn tamper_with_code(&mut self, tamper: impl FnMut(super::CompiledCode) + Send + 'static) {
        self.runners.tamper = Some(Box::new(tamper));
    }

    /// The default backend of `platform` on the compiler of `like`, enabled or not, if it can run
    /// programs here.
    pub fn default_backend(&mut self, like: &Backend, platform: Platform) -> Option<Backend> {
        self.default_of(&like.toolchain.spec, platform).ok().filter(|it| it.cannot_run.is_none())
    }

    /// What types programs for compilers too old for the plugin.
    fn typing_backend(&mut self, platform: Platform) -> Result<Backend> {
        self.default_of(DEFAULT_KOTLIN, platform)
    }

    fn default_of(&mut self, spec: &str, platform: Platform) -> Result<Backend> {
        Ok(match self.defaults.entry((spec.into(), platform)) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => new.insert(Backend::default_of(spec, platform)?).clone(),
        })
    }

    fn host_key(&self, backend: &Backend, request: Request) -> (String, HostKind) {
        let is_long_lived = self.campaign_on.is_some() && !request.pristine;
        let is_under_test = self.campaign_on.as_ref() == Some(&backend.toolchain.spec);
        let is_instrumented = request.coverage || is_long_lived && is_under_test;
        (backend.toolchain.fingerprint.clone(), HostKind { is_instrumented, is_long_lived })
    }

    /// A host that is not handed back ends, so one that was cut short is never used again.
    pub(super) fn take_host(&mut self, backend: &Backend, request: Request) -> Result<Host> {
        let key = self.host_key(backend, request);
        match self.hosts.remove(&key).and_then(|mut host| host.is_fit().then_some(host)) {
            Some(host) => Ok(host),
            None => Host::start(&backend.toolchain, key.1, &self.scratch, &self.meter),
        }
    }

    pub(super) fn hand_back(&mut self, backend: &Backend, request: Request, host: Host) {
        self.hosts.insert(self.host_key(backend, request), host);
    }
}
