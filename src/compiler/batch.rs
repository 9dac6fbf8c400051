//! Divides programs into batches, and a failed batch until each failure has its own program.

use super::attempt::{diagnostic, facts, file_of, normalized};
use super::host::{MAX_BATCH, MAX_BATCH_WITHOUT_COVERAGE};
use super::plan::{Member, Plan};
use super::report::{Casualty, Failure, LocatedCrash, Message};
use super::session::TRIVIAL_PROGRAM;
use super::source::{Source, slots_named, without_prefixes};
use super::{Backend, Compilation, Crash, Ending, Outcome, Probes, Request, Run, Session, Stage};
use super::{driver, ending, flags};
use crate::syntax::{Language, Platform, Program};
use anyhow::{Result, bail};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Duration;

/// Keeps a batch of large programs within the time and memory of one compile.
const MAX_BATCH_BYTES: usize = 400_000;

const FOREIGN_CODE: [&str; 10] =
    [".kts", ".js", ".mjs", ".ts", ".def", ".c", ".cpp", ".h", ".m", ".swift"];
/// A compile shows one exception, so from here on the rest is halved to make each try cheaper.
const MANY_CRASHES: usize = 3;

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

/// A program on its way to an outcome.
struct Task<'a> {
    member: Member<'a>,
    outcome: Outcome,
}

/// Indices of tasks, a slot each.
type Batch = Vec<usize>;

/// A batch that has just been tried.
struct Tried<'a, 'b> {
    batch: &'a [usize],
    plan: &'a Plan<'a>,
    root: &'a Path,
    tasks: &'a mut [Task<'b>],
    /// The slots that the host took out on the way.
    gone: BTreeSet<usize>,
    has_survived_a_crash: bool,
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
            let raw =
                runners.run(self.backend, tried.plan, slot, member.source.program, scratch)?;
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

/// Whether nothing ties the failure to a program.
fn could_be_the_set_up(failure: &Failure, plan: &Plan) -> bool {
    match failure {
        Failure::Errors(errors) => errors.iter().all(|error| owner(plan, error).is_none()),
        Failure::Crashes { crashes, .. } => crashes.iter().all(|crash| suspect(crash).is_none()),
        Failure::TimedOut | Failure::Exhausted(_) => true,
    }
}

/// The slot of the program whose file an error is in.
fn owner(plan: &Plan, error: &Message) -> Option<usize> {
    Some(file_of(plan, error)?.origin?.0)
}

/// The slot that a crash names, unless it names several.
fn suspect(LocatedCrash { crash, path }: &LocatedCrash) -> Option<usize> {
    let texts = crash.causes.iter().map(|cause| &cause.message).chain([path]);
    let named: BTreeSet<usize> = texts.flat_map(|text| slots_named(text)).collect();
    named.first().copied().filter(|_| named.len() == 1)
}

fn halves(batch: &[usize]) -> Vec<Batch> {
    batch.chunks(batch.len().div_ceil(2).max(1)).map(Vec::from).collect()
}

impl Tried<'_, '_> {
    /// The slots that are still in the batch, with their tasks.
    fn remaining(&self) -> Vec<(usize, usize)> {
        self.batch
            .iter()
            .copied()
            .enumerate()
            .filter(|(slot, _)| !self.gone.contains(slot))
            .collect()
    }

    fn rest(&self) -> Batch {
        self.remaining().into_iter().map(|(_, index)| index).collect()
    }

    /// Settles the casualties that crashed, and returns batches for the others.
    fn set_aside(&mut self, casualties: Vec<Casualty>, failure: Option<&Failure>) -> Vec<Batch> {
        // The compiler also throws to stop after an error, which is no crash.
        let has_errors = matches!(failure, Some(Failure::Errors(_)));
        let mut again = vec![Vec::new()];
        for Casualty { slot, crash } in casualties {
            let Some(&index) = self.batch.get(slot).filter(|_| self.gone.insert(slot)) else {
                continue;
            };
            let task = &mut self.tasks[index];
            match crash {
                None => again[0].push(index),
                Some(_) if has_errors || task.member.source.is_hard_to_move => {
                    again.push(vec![index]);
                }
                Some(crash) => {
                    task.outcome.compilation = Compilation::Crashed(normalized(crash, self.root));
                }
            }
        }
        again
    }

    /// Batches of one for these slots, unless this is one already.
    fn set_apart(&mut self, slots: &[usize]) -> Vec<Batch> {
        let mut chosen = self.remaining();
        chosen.retain(|&(slot, _)| self.batch.len() > 1 && slots.contains(&slot));
        self.gone.extend(chosen.iter().map(|&(slot, _)| slot));
        chosen.into_iter().map(|(_, index)| vec![index]).collect()
    }

    /// An ill-formed function fails the whole module. Its name spares the links of a search.
    fn blame_loading(&mut self, report: &str) -> Vec<Batch> {
        let (ending, named) = (ending::parse(&without_prefixes(report)), slots_named(report));
        let culprit = self.remaining().into_iter().find(|&(slot, index)| {
            named == BTreeSet::from([slot]) && !self.tasks[index].member.source.is_hard_to_move
        });
        match (culprit, ending) {
            (Some((slot, index)), ending @ Ending::Invalid { .. }) => {
                self.tasks[index].outcome.run = Some(Run { ending, output: String::new() });
                self.gone.insert(slot);
                vec![self.rest()]
            }
            _ => halves(&self.rest()),
        }
    }

    fn blame(&mut self, failure: Failure) -> Vec<Batch> {
        let verdict = match failure {
            Failure::Errors(errors) => return self.reject(&errors),
            Failure::Crashes { crashes, last_entered } => {
                return self.blame_crashes(crashes, last_entered);
            }
            // Halving would wait out the limit again at every level.
            _ if self.batch.len() > 1 => return self.rest().into_iter().map(|i| vec![i]).collect(),
            Failure::TimedOut => Compilation::TimedOut,
            Failure::Exhausted(reason) => Compilation::Exhausted(reason),
        };
        self.settle(BTreeMap::from([(0, verdict)]))
    }

    fn reject(&mut self, errors: &[Message]) -> Vec<Batch> {
        let mut by_slot: BTreeMap<usize, Vec<&Message>> = BTreeMap::new();
        for error in errors {
            by_slot.entry(owner(self.plan, error).unwrap_or(usize::MAX)).or_default().push(error);
        }
        let unowned = by_slot.remove(&usize::MAX).unwrap_or_default();
        if by_slot.is_empty() {
            if self.give_up_calls(&unowned) {
                return vec![self.rest()];
            } else if self.batch.len() > 1 {
                return halves(&self.rest());
            }
            by_slot.insert(0, unowned);
        }
        let verdicts = by_slot.into_iter().map(|(slot, errors)| {
            let program = self.tasks[self.batch[slot]].member.source.program;
            let errors =
                errors.iter().map(|error| diagnostic(self.plan, self.root, error, program));
            (slot, Compilation::Rejected(errors.collect()))
        });
        self.settle(verdicts.collect())
    }

    /// Takes out of the driver each `box` that it may not call, such as a suspending one.
    fn give_up_calls(&mut self, errors: &[&Message]) -> bool {
        let mut has_changed = false;
        for error in errors {
            let file = file_of(self.plan, error);
            let slot = file.and_then(|file| driver::slot_on_line(&file.placed.text, error.line));
            if let Some(&index) = slot.and_then(|slot| self.batch.get(slot)) {
                has_changed |= std::mem::take(&mut self.tasks[index].member.is_callable);
            }
        }
        has_changed
    }

    fn blame_crashes(
        &mut self,
        crashes: Vec<LocatedCrash>,
        last_entered: Option<usize>,
    ) -> Vec<Batch> {
        let mut verdicts = BTreeMap::new();
        for located in crashes {
            let culprit = if self.batch.len() == 1 { Some(0) } else { suspect(&located) };
            if let Some(slot) =
                culprit.filter(|&slot| slot < self.batch.len() && !self.gone.contains(&slot))
            {
                let crash = normalized(located.crash, self.root);
                verdicts.entry(slot).or_insert(Compilation::Crashed(crash));
            }
        }
        // What a crash left behind may be the cause, so then no other program is blamed.
        if self.has_survived_a_crash {
            return vec![self.rest()];
        } else if verdicts.is_empty() {
            // A guess is tried alone. Halving the rest bounds the cost of guessing wrong.
            let mut rest = self.rest();
            let entered = last_entered.and_then(|slot| self.batch.get(slot));
            let guess = rest.iter().position(|it| Some(it) == entered).map(|at| rest.remove(at));
            return guess.map(|index| vec![index]).into_iter().chain(halves(&rest)).collect();
        }
        let again = self.settle(verdicts);
        let crashed = |task: &&Task| matches!(task.outcome.compilation, Compilation::Crashed(_));
        let is_common =
            self.tasks.iter().filter(crashed).count() >= MANY_CRASHES.max(self.tasks.len() / 8);
        if is_common { again.iter().flat_map(|batch| halves(batch)).collect() } else { again }
    }

    /// Gives slots their verdicts, except where moving the program may be the cause: those are
    /// tried again in their own packages. The rest go again together.
    fn settle(&mut self, mut verdicts: BTreeMap<usize, Compilation>) -> Vec<Batch> {
        let mut again = vec![Vec::new()];
        for (slot, index) in self.remaining() {
            let task = &mut self.tasks[index];
            match verdicts.remove(&slot) {
                None => again[0].push(index),
                Some(_) if self.batch.len() > 1 && task.member.source.is_hard_to_move => {
                    again.push(vec![index]);
                }
                Some(verdict) => task.outcome.compilation = verdict,
            }
        }
        again
    }
}
