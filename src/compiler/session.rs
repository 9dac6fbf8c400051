//! One thread's way to the compilers and runners.

use super::backend::{Backend, default_backend};
use super::batch::{BatchQueue, Proven, TRIVIAL_PROGRAM, Tamper};
use super::build::{Artifact, Compilers, Executable, Options};
use super::host::Parser;
use super::outcome::{Compilation, Diagnostic, Ending, Outcome, Run};
use super::plan::Prepared;
use super::process::{CpuMeter, Pool, Workspace};
use super::request::{Request, Stage};
use super::run::Runners;
use super::set_up;
use super::treatment::{self, PlainCompiler};
use crate::config::{Config, DEFAULT_KOTLIN};
use crate::files::write_atomically;
use crate::interrupt;
use crate::linux::confinement;
use crate::skeleton::{Entry, Skeleton, unvouched_use};
use crate::syntax::{Additions, Platform, Program, SyntaxError, Tree};
use crate::toolchain::{Version, releases_at_hand};
use crate::types::Declarations;
use anyhow::{Context, Result, bail};
use std::collections::BTreeMap;
use std::collections::btree_map;
use std::time::Duration;

/// Starts child processes on first use and replaces those that die. They end with the last session
/// that [shares](Self::share) them. An error from any method means a broken set-up or an interrupt,
/// never a bad program.
pub struct Session {
    compilers: Compilers,
    runners: Runners,
    parser: Parser,
    proven: Proven,
    tamper: Option<Tamper>,
    /// The default backends that were asked for, by compiler.
    defaults: BTreeMap<(String, Platform), Backend>,
    releases: Vec<String>,
    /// The libraries and plugins of the settings.
    additions: Additions,
    /// For each set-up that was in doubt, why it cannot build even a trivial program.
    tried_set_ups: BTreeMap<SetUp, Option<String>>,
}

/// A backend, a stage, and the directives for libraries, plugins and free flags.
type SetUp = (String, Stage, String);

impl Session {
    /// For a command: quick to start, on the stock compiler unless coverage is asked for.
    pub fn new(config: &Config) -> Result<Self> {
        let workspace = Workspace::new()?;
        let timeout = Duration::from_secs(config.compile_timeout);
        let compilers = Compilers::new(timeout, workspace.clone());
        let timeout = Duration::from_secs(config.run_timeout);
        let runners = Runners { timeout, servers: Pool::default(), workspace: workspace.clone() };
        let parser = Parser::new(&config.kotlin, workspace);
        Ok(Self {
            compilers,
            runners,
            parser,
            proven: Proven::new(),
            tamper: None,
            defaults: BTreeMap::new(),
            releases: releases_at_hand(config),
            additions: config.additions()?,
            tried_set_ups: BTreeMap::new(),
        })
    }

    /// For a campaign: all but pristine requests go to the instrumented compiler, so that few JVMs
    /// are kept warm.
    pub fn for_campaign(config: &Config) -> Result<Self> {
        let mut session = Self::new(config)?;
        session.compilers.campaign_on = Some(config.kotlin.clone());
        Ok(session)
    }

    /// Replaces the instrumented compilers, for all who share them, by JVMs that start slowly and
    /// then run faster.
    pub fn use_optimising_jit(&self) {
        self.compilers.optimises.store(true, std::sync::atomic::Ordering::Relaxed);
    }

    /// A session for another thread, on the same idle processes, with a CPU time of its own.
    pub fn share(&self) -> Self {
        let (mut compilers, mut runners, mut parser) =
            (self.compilers.clone(), self.runners.clone(), self.parser.clone());
        let meter = CpuMeter::default();
        for workspace in [&mut compilers.workspace, &mut runners.workspace, &mut parser.workspace] {
            workspace.meter = meter.clone();
        }
        let (proven, defaults) = (self.proven.clone(), self.defaults.clone());
        let releases = self.releases.clone();
        Self {
            compilers,
            runners,
            parser,
            proven,
            tamper: None,
            defaults,
            releases,
            additions: self.additions.clone(),
            tried_set_ups: self.tried_set_ups.clone(),
        }
    }

    /// Writes the settings' libraries and plugins into a program that a user has given, so that
    /// whatever is made of it carries them.
    pub fn equip(&self, entry: Entry) -> Result<Entry, SyntaxError> {
        Ok(Entry { program: entry.program.with_additions(&self.additions)?, ..entry })
    }

    /// The CPU time that child processes have used for this session.
    pub fn cpu_time(&self) -> Duration {
        self.compilers.workspace.meter.total()
    }

    /// Builds, links and runs as far as the request says. Takes any number and mix of programs,
    /// batches them, and gives an outcome for each, in order.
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
        if request.stage < Stage::Run {
            return self.compile_and_type(backend, programs, request);
        }
        // A banned program must not share an executable with one that runs.
        let bans = self.bans(backend, programs)?;
        let mut compile = |stage, is_banned: bool| {
            let chosen = programs.iter().zip(&bans).filter(|(_, ban)| ban.is_some() == is_banned);
            let chosen: Vec<&Program> = chosen.map(|(&program, _)| program).collect();
            self.compile_and_type(backend, &chosen, Request { stage, ..request })
                .map(Vec::into_iter)
        };
        let (mut run, mut not_run) = (compile(Stage::Run, false)?, compile(Stage::Compile, true)?);
        let outcome = |ban: Option<String>| {
            let Some(ban) = ban else { return run.next() };
            let outcome = not_run.next()?;
            let run = Run { ending: Ending::Refused(ban), output: String::new() };
            Some(Outcome {
                run: (outcome.compilation == Compilation::Accepted).then_some(run),
                ..outcome
            })
        };
        Ok(bans.into_iter().filter_map(outcome).collect())
    }

    /// Compiles no further once a program has failed in a wanted way. Those whose outcome is then
    /// still open have none. Runs nothing, and gives types only where the plugin loads.
    pub fn compile_until(
        &mut self,
        backend: &Backend,
        programs: &[&Program],
        request: Request,
        is_wanted: &dyn Fn(&Compilation) -> bool,
    ) -> Result<Vec<Option<Outcome>>> {
        let request = Request { stage: request.stage.min(Stage::Compile), ..request };
        treatment::compile(self, backend, programs, request, is_wanted)
    }

    /// The program as the backend gives it to the compiler: split into modules, or with its exports.
    pub fn as_compiled(&mut self, backend: &Backend, program: &Program) -> Result<Program> {
        treatment::as_compiled(self, backend, program)
    }

    /// The compiler's tree of each program, or `None` where its parser gives up. Needs no types.
    pub fn parse(&mut self, programs: &[&Program]) -> Result<Vec<Option<Tree>>> {
        programs.iter().map(|program| self.parser.parse(program)).collect()
    }

    /// The backend's standard library, as the type plugin reports it. Cached on disk.
    pub fn library(&mut self, backend: &Backend) -> Result<Declarations> {
        let cached = backend.toolchain.derived.join(format!("library-{}.json", backend.platform));
        let read = std::fs::read(&cached).ok().and_then(|json| serde_json::from_slice(&json).ok());
        if let Some(library) = read {
            return Ok(library);
        }
        let directory = self.compilers.workspace.subdirectory()?;
        let Version(major, minor, _) = backend.toolchain.version;
        let file = directory.path().join(format!("{major}.{minor}.json"));
        let (typing, program) = (self.typing_backend(backend)?, Program::parse(TRIVIAL_PROGRAM)?);
        let options = Options {
            library_file: Some(&file),
            ..Options::new(&typing, Request::to(Stage::Check))
        };
        if let Err(verdict) = self.build_with(options, &program, &[])? {
            bail!("cannot list the library of `{}`: a trivial program {verdict}", backend.name);
        }
        let json = std::fs::read(file).context("the type plugin did not list the library")?;
        let library = serde_json::from_slice(&json).context("cannot read the library's index")?;
        // A read-only cache only costs listing it again.
        let _ = write_atomically(&cached, json);
        Ok(library)
    }

    /// The default backend of `platform` on the compiler of `like`, enabled or not, if it can run
    /// programs here.
    pub fn default_backend(&mut self, like: &Backend, platform: Platform) -> Option<Backend> {
        self.default_of(&like.toolchain.spec, platform).ok().filter(|it| it.cannot_run.is_none())
    }

    /// The default backend of `platform` on the newest release at hand, if that is newer than `than`.
    pub fn newer_backend(&mut self, than: &Backend, platform: Platform) -> Option<Backend> {
        let versions = self.releases.iter().filter_map(|it| Some((Version::parse(it)?, it)));
        let (_, newest) =
            versions.max().filter(|(version, _)| *version > than.toolchain.version)?;
        self.default_of(&newest.clone(), platform).ok()
    }

    /// The warnings on a program's own files, with those that `-Wextra` adds. `None` if the frontend
    /// does not accept it.
    pub fn warnings(
        &mut self,
        backend: &Backend,
        program: &Program,
    ) -> Result<Option<Vec<Diagnostic>>> {
        let mut backend = backend.untreated().without(&["-nowarn"]);
        let extra = ["-Wextra", "-Xuse-fir-extended-checkers"].into_iter();
        let flags =
            extra.filter(|it| backend.has_flag(it)).take(1).chain(["-Xreport-all-warnings"]);
        let flags = Vec::from_iter(flags.filter(|it| backend.has_flag(it)).map(String::from));
        backend.flags.extend(flags);
        let prepared = Prepared::new(program);
        let members = [(&prepared).into()];
        let options = Options::new(&backend, Request::to(Stage::Check));
        let (artifact, effort) =
            self.compilers.with_lease(options, |it| it.build(&members, &[]))?;
        let is_accepted = match effort.failure.map(|failure| artifact.verdict(failure)) {
            Some(Compilation::Crashed(crash)) => crash.after_frontend,
            failure => failure.is_none(),
        };
        let warnings = effort.warnings.into_iter().map(|message| artifact.diagnostic(message));
        Ok(is_accepted.then(|| warnings.filter(|it| it.offset.is_some()).collect()))
    }

    /// Has `tamper` see, and perhaps change, each program's code before it runs. Off the JVM the
    /// programs of a batch would share their files, so there each is then compiled alone.
    #[cfg(feature = "internals")]
    pub fn tamper_with_code(&mut self, tamper: impl FnMut(super::CompiledCode) + Send + 'static) {
        self.tamper = Some(Box::new(tamper));
    }

    fn compile_and_type(
        &mut self,
        backend: &Backend,
        programs: &[&Program],
        request: Request,
    ) -> Result<Vec<Outcome>> {
        let types = request.types && backend.toolchain.plugin_jar.is_some() && !backend.rewrites();
        let outcomes =
            treatment::compile(self, backend, programs, Request { types, ..request }, &|_| false)?;
        let mut outcomes: Vec<Outcome> = outcomes.into_iter().flatten().collect();
        // A local build may come without it, which is no fault of the compiler or the program.
        for (outcome, program) in outcomes.iter_mut().zip(programs) {
            if backend.libraries.len() == 1
                && matches!(outcome.compilation, Compilation::Rejected(_))
                && program.text().contains("kotlin.test")
            {
                outcome.compilation = Compilation::Unsupported("it has no kotlin.test".into());
            }
        }
        if request.types && !types {
            let (mut wanted, programs): (Vec<&mut Outcome>, Vec<&Program>) = (outcomes.iter_mut())
                .zip(programs)
                .filter(|(outcome, _)| !matches!(outcome.compilation, Compilation::Rejected(_)))
                .unzip();
            for (outcome, typed) in wanted.iter_mut().zip(self.check(backend, &programs)?) {
                outcome.facts = typed.facts;
            }
        }
        Ok(outcomes)
    }

    /// The diagnostics and types of the programs on the backend's platform.
    fn check(&mut self, backend: &Backend, programs: &[&Program]) -> Result<Vec<Outcome>> {
        let (typing, request) = (self.typing_backend(backend)?, Request::to(Stage::Check));
        self.compile_and_type(&typing, programs, Request { types: true, ..request })
    }

    /// For each program, why it must not be run. Where the kernel cannot confine programs, only
    /// those are run that the allow-list vouches for, which takes their types.
    fn bans(&mut self, backend: &Backend, programs: &[&Program]) -> Result<Vec<Option<String>>> {
        let Some(reason) = confinement::why_unavailable() else {
            return Ok(vec![None; programs.len()]);
        };
        let ban = |(program, typed): (&&Program, Outcome)| {
            let doubt = match Skeleton::build(program, &typed.facts) {
                Ok(skeleton) if typed.compilation == Compilation::Accepted => {
                    unvouched_use(program, &skeleton)?
                }
                _ => "code that could not be typed".into(),
            };
            Some(format!("it was not run, since {reason} and it uses {doubt}"))
        };
        Ok(programs.iter().zip(self.check(backend, programs)?).map(ban).collect())
    }

    /// The default compiler types programs for those too old for the plugin.
    fn typing_backend(&mut self, backend: &Backend) -> Result<Backend> {
        match backend.toolchain.plugin_jar {
            Some(_) => Ok(backend.untreated()),
            None => self.default_of(DEFAULT_KOTLIN, backend.platform),
        }
    }

    fn default_of(&mut self, spec: &str, platform: Platform) -> Result<Backend> {
        Ok(match self.defaults.entry((spec.into(), platform)) {
            btree_map::Entry::Occupied(known) => known.get().clone(),
            btree_map::Entry::Vacant(new) => new.insert(default_backend(spec, platform)?).clone(),
        })
    }

    fn queue<'a>(&'a mut self, backend: &'a Backend, request: Request) -> BatchQueue<'a> {
        let Self { compilers, runners, proven, tamper, .. } = self;
        BatchQueue { compilers, runners, proven, tamper, options: Options::new(backend, request) }
    }

    /// Why a program's libraries, plugins or free flags keep even a trivial one from being built.
    fn fault_of(&mut self, backend: &Backend, set_up: SetUp) -> Result<Option<String>> {
        let (_, stage, directives) = &set_up;
        if directives.is_empty() || self.tried_set_ups.contains_key(&set_up) {
            return Ok(self.tried_set_ups.get(&set_up).cloned().flatten());
        }
        let failure = self.queue(backend, Request::to(*stage)).try_trivial_program(directives)?;
        let fault = failure.map(|verdict| {
            format!("with its libraries, plugins and flags even a trivial program {verdict}")
        });
        self.tried_set_ups.insert(set_up, fault.clone());
        Ok(fault)
    }

    fn build_with(
        &self,
        options: Options,
        program: &Program,
        dependencies: &[&Artifact],
    ) -> Result<Result<Artifact, Compilation>> {
        let prepared = Prepared::new(program);
        let members = [(&prepared).into()];
        let (artifact, effort) =
            self.compilers.with_lease(options, |it| it.build(&members, dependencies))?;
        Ok(effort.failure.map(|it| artifact.verdict(it)).map_or(Ok(artifact), Err))
    }
}

impl PlainCompiler for Session {
    fn parse(&mut self, program: &Program) -> Result<Option<Tree>> {
        self.parser.parse(program)
    }

    fn compile_batches(
        &mut self,
        backend: &Backend,
        programs: &[Prepared],
        request: Request,
        is_wanted: &dyn Fn(&Compilation) -> bool,
    ) -> Result<Vec<Option<Outcome>>> {
        let set_up_of = |it: &Prepared| {
            let Backend { name, toolchain, .. } = backend;
            (
                format!("{name} {}", toolchain.fingerprint),
                request.stage,
                set_up::directives(it.program),
            )
        };
        let obstacle = |it: &Prepared| {
            set_up::obstacle(backend, it.program)
                .or_else(|| self.tried_set_ups.get(&set_up_of(it))?.clone())
        };
        let obstacles = Vec::from_iter(programs.iter().map(obstacle));
        interrupt::check()?;
        let possible = programs.iter().zip(&obstacles).filter(|(_, obstacle)| obstacle.is_none());
        let possible = Vec::from_iter(possible.map(|(prepared, _)| prepared.clone()));
        let mut outcomes = self.queue(backend, request).compile_until(&possible, is_wanted)?;
        for (outcome, prepared) in outcomes.iter_mut().zip(&possible) {
            let Some(Outcome { compilation, .. }) = outcome else { continue };
            if set_up::could_be_at_fault(compilation)
                && let Some(fault) = self.fault_of(backend, set_up_of(prepared))?
            {
                *compilation = Compilation::Unsupported(fault);
            }
        }
        let mut outcomes = outcomes.into_iter();
        let outcome = |obstacle: Option<String>| match obstacle {
            Some(reason) => Some(Compilation::Unsupported(reason).into()),
            None => outcomes.next().flatten(),
        };
        Ok(obstacles.into_iter().map(outcome).collect())
    }
}

/// The steps of [`compile`](Self::compile) one at a time, for one program.
#[cfg_attr(not(feature = "internals"), expect(dead_code, reason = "for oracles over artifacts"))]
impl Session {
    /// Compiles `program` against `dependencies`. A library has no `box()`, and names its module
    /// with `// MODULE:` so that its klib differs from its client's.
    pub fn build(
        &mut self,
        backend: &Backend,
        program: &Program,
        dependencies: &[&Artifact],
    ) -> Result<Result<Artifact, Compilation>> {
        let stage =
            if Prepared::new(program).entry_point.is_some() { Stage::Run } else { Stage::Check };
        let mut built =
            self.build_with(Options::new(backend, Request::to(stage)), program, dependencies)?;
        if let Ok(artifact) = &mut built {
            artifact.ban = self.bans(backend, &[program])?.remove(0);
        }
        Ok(built)
    }

    /// Links `main` with `dependencies`, which need not be those that it was built against.
    pub fn link(
        &mut self,
        backend: &Backend,
        main: &Artifact,
        dependencies: &[&Artifact],
    ) -> Result<Result<Executable, Compilation>> {
        if let Some(reason) = &backend.cannot_run {
            return Ok(Err(Compilation::Unsupported(reason.clone())));
        }
        let options = Options::new(backend, Request::to(Stage::Run));
        let (executable, effort) =
            self.compilers.with_lease(options, |it| it.link(main, dependencies))?;
        Ok(effort.failure.map_or(Ok(executable), |failure| Err(main.verdict(failure))))
    }

    pub fn run(&mut self, executable: &Executable) -> Result<Run> {
        Ok(self.runners.run(executable, 0, Request::to(Stage::Run))?.0)
    }
}
