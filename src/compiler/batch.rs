//! Divides programs into batches, and tries each until every program has its outcome.

use super::attempt::facts;
use super::blame::{Batch, Task, Tried, could_be_the_set_up, halves};
use super::host::{MAX_BATCH, MAX_BATCH_WITHOUT_COVERAGE};
use super::plan::{Member, Plan};
use super::report::Failure;
use super::session::TRIVIAL_PROGRAM;
use super::source::{Source, without_prefixes};
use super::{Backend, Compilation, Crash, Outcome, Probes, Request, Run, Session, Stage};
use super::{ending, flags};
use crate::syntax::{Language, Platform, Program};
use anyhow::{Result, bail};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

/// Keeps a batch of large programs within the time and memory of one compile.
const MAX_BATCH_BYTES: usize = 400_000;

const FOREIGN_CODE: [&str; 10] =
    [".kts", ".js", ".mjs", ".ts", ".def", ".c", ".cpp", ".h", ".m", ".swift"];

/// One request for one backend.
pub struct Job<'a> {
    pub(super) session: &'a mut Session,
    pub(super) backend: &'a Backend,
    pub(super) request: Request,
    /// Where the plugin is to list the standard library; empty if it is not.
    pub(super) library_file: String,
    /// Whether a compiler has died under it. Going on past a crash may be the cause, so that stops.
    pub(super) has_lost_a_compiler: bool,
    /// Whether this is itself the test of the set-up.
    is_canary: bool,
}

impl<'a> Job<'a> {
    pub fn new(session: &'a mut Session, backend: &'a Backend, request: Request) -> Self {
        Self {
            session,
            backend,
            request,
            library_file: String::new(),
            has_lost_a_compiler: false,
            is_canary: false,
        }
    }

    pub fn compile(self, programs: &[&Program]) -> Result<Vec<Outcome>> {
        Ok(self.compile_until(programs, &|_| false)?.into_iter().flatten().collect())
    }

    pub fn compile_until(
        mut self,
        programs: &[&Program],
        is_wanted: &dyn Fn(&Compilation) -> bool,
    ) -> Result<Vec<Option<Outcome>>> {
        let sources: Vec<Source> = programs.iter().map(|program| Source::new(program)).collect();
        let mut tasks: Vec<Task> = sources.iter().map(|source| self.task(source)).collect();
        let mut pending = self.batches(&tasks);
        pending.reverse();
        while let Some(batch) = pending.pop() {
            let mut again = self.attempt(&batch, &mut tasks)?;
            // The host can take every program out, each at another check. That must not repeat.
            if batch.len() > 1 && again.iter().any(|next| next.len() == batch.len()) {
                again = halves(&batch);
            }
            pending.extend(again.into_iter().rev().filter(|batch| !batch.is_empty()));
            if tasks.iter().any(|task| is_wanted(&task.outcome.compilation)) {
                break;
            }
        }
        let open = pending.concat();
        let outcomes = tasks.into_iter().enumerate();
        Ok(outcomes.map(|(index, task)| (!open.contains(&index)).then_some(task.outcome)).collect())
    }

    fn obstacle(&self, source: &Source) -> Option<String> {
        let platform = self.backend.platform;
        let foreign = source.program.files().iter().find(|file| match file.language {
            Language::Kotlin => false,
            Language::Java => platform != Platform::Jvm,
            // Any other file is an expected output of the compiler's own test runner.
            Language::Other => FOREIGN_CODE.iter().any(|end| file.name.ends_with(end)),
        });
        if let Some(file) = foreign {
            return Some(format!("{platform} cannot take {}", file.name));
        }
        let links_klibs = platform != Platform::Jvm && self.request.stage > Stage::Check;
        let has_inner_friends =
            source.modules.iter().rev().skip(1).any(|module| !module.friends.is_empty());
        (links_klibs && has_inner_friends && source.program.text().contains("internal"))
            .then(|| format!("the {platform} linker can be told only of the last module's friends"))
    }

    fn task<'b>(&self, source: &'b Source<'b>) -> Task<'b> {
        let compilation =
            self.obstacle(source).map_or(Compilation::Accepted, Compilation::Unsupported);
        let outcome =
            Outcome { compilation, run: None, coverage: None, facts: vec![], cost: Duration::ZERO };
        Task { member: Member { source, is_callable: true }, outcome }
    }

    fn can_share(&self, source: &Source) -> bool {
        let is_tampered_with =
            self.session.runners.tamper.is_some() && self.backend.platform != Platform::Jvm;
        // Old JS initialises every file of a module as it loads it.
        let must_run_alone = source.reads_own_names
            || is_tampered_with
            || self.backend.is_old_js() && source.has_start_up_code();
        source.can_move
            && !self.request.pristine
            && !(must_run_alone && self.request.stage == Stage::Run)
    }

    fn batches(&self, tasks: &[Task]) -> Vec<Batch> {
        let source_of = |index: usize| tasks[index].member.source;
        let mut open: Batch = (0..tasks.len()).collect();
        open.retain(|&index| tasks[index].outcome.compilation == Compilation::Accepted);
        // The first of a group gives it its modules.
        open.sort_by_key(|&index| source_of(index).modules.len() == 1);
        let mut groups: Vec<(Option<_>, Batch)> = Vec::new();
        for index in open {
            let source = source_of(index);
            let reflects = source.program.flags().reflect && self.backend.platform == Platform::Jvm;
            let key = self
                .can_share(source)
                .then(|| (flags::for_program(self.backend, source), reflects));
            let joined = groups.iter_mut().find(|(other, group)| {
                key.is_some() && *other == key && source.fits_in(&source_of(group[0]).modules)
            });
            match joined {
                Some((_, group)) => group.push(index),
                None => groups.push((key, vec![index])),
            }
        }
        let most = if self.request.coverage { MAX_BATCH } else { MAX_BATCH_WITHOUT_COVERAGE };
        let evenly = |(_, group): &(_, Batch)| {
            let size = |&index: &usize| source_of(index).program.text().len();
            let bytes: usize = group.iter().map(size).sum();
            let count = group.len().div_ceil(most).max(bytes.div_ceil(MAX_BATCH_BYTES));
            group.chunks(group.len().div_ceil(count)).map(Vec::from).collect::<Vec<_>>()
        };
        groups.iter().flat_map(evenly).collect()
    }

    /// Settles what one compile can, and returns the batches that are left of this one.
    fn attempt(&mut self, batch: &[usize], tasks: &mut [Task]) -> Result<Vec<Batch>> {
        let directory = self.session.scratch.subdirectory()?;
        let root = directory.path();
        let members: Vec<Member> = batch.iter().map(|&index| tasks[index].member).collect();
        let places = self.places(root);
        let plan = Plan::new(self.backend, &members, self.request.stage, &places);
        let cpu_before = self.session.meter.total();
        let built = self.build(&plan, root)?;
        self.session.scratch.ensure_room()?;
        let share = (self.session.meter.total() - cpu_before) / batch.len() as u32;
        for (slot, &index) in batch.iter().enumerate() {
            let Task { member, outcome } = &mut tasks[index];
            outcome.cost += share;
            if self.request.types {
                outcome.facts = facts(&plan, slot, member.source.program);
            }
        }
        if let ([member], Ok(_)) = (&members[..], &built.result)
            && let Some(slowness) = self.slowness(*member, &built)?
        {
            tasks[batch[0]].outcome.compilation = Compilation::TooSlow(slowness);
            return Ok(Vec::new());
        }
        let has_survived_a_crash = built.casualties.iter().any(|casualty| casualty.crash.is_some());
        let (gone, suspects) = (BTreeSet::new(), self.may_be_too_slow(&built));
        let mut tried = Tried { batch, plan: &plan, root, tasks, gone, has_survived_a_crash };
        let mut again = tried.set_aside(built.casualties, built.result.as_ref().err());
        again.extend(match built.result {
            Ok(coverage) => {
                let slow = tried.set_apart(&suspects);
                [slow, self.accept(&mut tried, coverage)?].concat()
            }
            Err(failure) => {
                let hung =
                    built.busiest.filter(|_| failure == Failure::TimedOut && batch.len() > 1);
                if hung.is_none() && could_be_the_set_up(&failure, &plan) {
                    self.prove_set_up()?;
                }
                match hung.filter(|slot| *slot < batch.len() && !tried.gone.contains(slot)) {
                    Some(slot) => tried.settle(BTreeMap::from([(slot, Compilation::TimedOut)])),
                    None => tried.blame(failure),
                }
            }
        });
        Ok(again)
    }

    fn accept(&mut self, tried: &mut Tried, mut coverage: Vec<Probes>) -> Result<Vec<Batch>> {
        self.session.proven.insert(self.proof());
        for (slot, index) in tried.remaining() {
            let Task { member, outcome } = &mut tried.tasks[index];
            outcome.coverage = coverage.get_mut(slot).map(std::mem::take);
            if self.request.stage < Stage::Run {
                continue;
            }
            let Session { runners, scratch, .. } = self.session;
            let (program, large_stack) = (member.source.program, self.request.large_stack);
            let raw = runners.run(self.backend, tried.plan, slot, program, large_stack, scratch)?;
            let is_moved = tried.batch.len() > 1;
            if is_moved && ending::is_from_loading(&raw.report) {
                tried.tasks[index].outcome.coverage = None;
                tried.gone.extend(0..slot);
                return Ok(tried.blame_loading(&raw.report));
            }
            let restored = |text: String| if is_moved { without_prefixes(&text) } else { text };
            let ending = ending::parse(&restored(raw.report));
            outcome.run = Some(Run { ending, output: restored(raw.output) });
        }
        Ok(Vec::new())
    }

    fn proof(&self) -> (String, Stage) {
        let Backend { toolchain, platform, flags, .. } = self.backend;
        (format!("{} {platform} {flags:?}", toolchain.fingerprint), self.request.stage)
    }

    /// An error unless the backend can compile a trivial program.
    fn prove_set_up(&mut self) -> Result<()> {
        if self.is_canary || self.session.proven.contains(&self.proof()) {
            return Ok(());
        }
        let request = Request { types: false, ..self.request };
        let canary = Job { is_canary: true, ..Job::new(self.session, self.backend, request) };
        let outcome = canary.compile(&[&Program::parse(TRIVIAL_PROGRAM)?])?.remove(0);
        let problem = match outcome.compilation {
            Compilation::Accepted => return Ok(()),
            Compilation::Rejected(mut errors) => errors.remove(0).message,
            Compilation::Crashed(Crash { causes, .. }) => {
                let causes =
                    causes.iter().map(|cause| format!("{}: {}", cause.class, cause.message));
                causes.collect::<Vec<_>>().join("\n")
            }
            Compilation::TooSlow(slowness) => slowness.to_string(),
            Compilation::TimedOut => "it took longer than compile_timeout".into(),
            Compilation::Exhausted(reason) | Compilation::Unsupported(reason) => reason,
        };
        bail!("the backend `{}` cannot build even a trivial program: {problem}", self.backend.name)
    }
}
