//! Asking the compiler whether candidates still show a bug.

use super::confirm::{cheapest, cost_rank, needs_witness, tracing_for};
use super::describe::fails_alike;
use super::shrink::{Answer, Costs, FAILURE};
use super::signature::is_overflow;
use super::{Signature, signature, stack};
use crate::compiler::{
    Backend, Backends, Compilation, Ending, Outcome, Request, Run, Session, Stage,
};
use crate::oracle::{Evidence, Plan, Subject, Symptom, judge};
use crate::portable::rules_in;
use crate::skeleton::{Entry, Skeleton};
use crate::syntax::{Platform, Program};
use anyhow::{Context, Result};
use std::collections::BTreeSet;
use std::mem::discriminant;

/// The fewest and cheapest backends that can tell, and what they must say.
pub struct Trial {
    pub symptom: Symptom,
    wanted: Signature,
    pub failing: Backend,
    /// How far a candidate is taken.
    stage: Stage,
    pub witness: Option<Backend>,
    /// Further backends that must accept a candidate.
    pub guards: Vec<Backend>,
    /// If not empty, exactly the same of these backends must fail a candidate.
    pub jury: Vec<Backend>,
    /// The rules of permitted differences that the original could fall under.
    rules: BTreeSet<&'static str>,
    /// With no witness, a failed self-check must at least keep failing in the same words.
    pub wants_same_words: bool,
}

/// A candidate that shows the bug.
pub struct Shown {
    pub symptom: Symptom,
    pub skeleton: Option<Skeleton>,
}

/// The error is any answer but [`Answer::Kept`].
pub type Reply = Result<Shown, Answer>;

/// What a compile costs however little it is given, in the bytes of source that would cost as much.
fn fixed_cost(backend: &Backend, stage: Stage) -> usize {
    match (backend.platform, stage) {
        (Platform::Jvm, _) => 3_000,
        (_, Stage::Check) => 4_000,
        _ if backend.has_dear_link() => 30_000,
        _ => 8_000,
    }
}

/// The backends that could get `program` right, the cheapest first.
fn others<'a>(backends: &'a Backends, symptom: &Symptom, program: &Program) -> Vec<&'a Backend> {
    let mut others: Vec<&Backend> = backends.enabled.iter().collect();
    others.retain(|other| {
        !symptom.backends.contains(&other.name) && program.platforms().contains(other.platform)
    });
    others.sort_by_key(|other| cost_rank(other));
    others
}

impl Trial {
    pub fn new(
        session: &mut Session,
        backends: &Backends,
        entry: &Entry,
        symptom: &Symptom,
    ) -> Result<Self> {
        let failing = cheapest(backends, &symptom.backends).with_context(|| {
            format!("the backend {} is not enabled", symptom.backends.join(" or "))
        })?;
        let program = &entry.program;
        let rules =
            [None, entry.skeleton.as_ref()].into_iter().flat_map(|types| rules_in(program, types));
        let mut trial = Self {
            symptom: symptom.clone(),
            wanted: signature(symptom),
            failing: failing.clone(),
            stage: match symptom.evidence {
                Evidence::Crash(_) | Evidence::CompilerHang(_) => Stage::Compile,
                Evidence::Rejection { .. } => Stage::Compile,
                _ => Stage::Run,
            },
            witness: None,
            guards: vec![],
            jury: vec![],
            rules: rules.collect(),
            wants_same_words: false,
        };
        match &symptom.evidence {
            // Much can be cut before a witness that takes a slow link is needed.
            _ if seeks_witness(symptom) => {
                let most = failing.platform.max(Platform::Jvm);
                trial.find_witness(session, backends, program, |other| other.platform <= most)?;
            }
            Evidence::Crash(crash) => {
                trial.find_cheapest_crash(session, backends, program)?;
                // The compiler gave no word on this program, so another must say that it is valid.
                if !crash.after_frontend {
                    let others = others(backends, &trial.symptom, program);
                    trial.guards.extend(first_to_accept(session, &others, program)?);
                }
            }
            Evidence::CompilerHang(_) => {
                trial.guards.extend(cheapest(backends, &symptom.witnesses).cloned())
            }
            _ if needs_witness(symptom, failing) => {
                trial.witness = cheapest(backends, &symptom.witnesses).cloned()
            }
            _ => {}
        }
        Ok(trial)
    }

    /// Looks among some of the backends for one that passes the self-check. Variants off the JVM are
    /// dear and seldom differ from their default, so they count only if known to pass.
    pub fn find_witness(
        &mut self,
        session: &mut Session,
        backends: &Backends,
        program: &Program,
        is_allowed: impl Fn(&Backend) -> bool,
    ) -> Result<bool> {
        for other in others(backends, &self.symptom, program) {
            let is_known = self.symptom.witnesses.contains(&other.name);
            let is_worth_asking = !other.is_variant
                || other.platform == Platform::Jvm
                || other.toolchain.fingerprint != self.failing.toolchain.fingerprint;
            if is_allowed(other)
                && (is_known
                    || is_worth_asking
                        && returns_ok(&compile_one(session, other, program, Stage::Run)?))
            {
                (self.witness, self.wants_same_words) = (Some(other.clone()), false);
                break;
            }
        }
        Ok(self.witness.is_some())
    }

    /// A crash in shared code may show on a cheaper backend, and one before the link needs no link.
    fn find_cheapest_crash(
        &mut self,
        session: &mut Session,
        backends: &Backends,
        program: &Program,
    ) -> Result<()> {
        if self.symptom.traced || self.failing.platform == Platform::Jvm {
            return Ok(());
        }
        let mut ways = vec![(&self.failing, Stage::Check)];
        let unasked = others(backends, &self.symptom, program).into_iter();
        let unasked = unasked
            .filter(|other| !other.is_variant && !self.symptom.witnesses.contains(&other.name));
        ways.extend(unasked.map(|other| (other, Stage::Compile)));
        ways.retain(|(backend, stage)| {
            fixed_cost(backend, *stage) < fixed_cost(&self.failing, self.stage)
        });
        ways.sort_by_key(|(backend, stage)| fixed_cost(backend, *stage));
        for (backend, stage) in ways {
            if self.is_the_crash(&compile_one(session, backend, program, stage)?.compilation) {
                (self.failing, self.stage) = (backend.clone(), stage);
                if !self.symptom.backends.contains(&self.failing.name) {
                    self.symptom.backends.push(self.failing.name.clone());
                }
                break;
            }
        }
        Ok(())
    }

    pub fn costs(&self, is_thorough: bool) -> Costs {
        let asked = self.witness.iter().chain([&self.failing]);
        Costs {
            fixed: asked.map(|backend| fixed_cost(backend, self.stage)).sum(),
            is_success_costly: matches!(
                self.symptom.evidence,
                Evidence::Crash(_) | Evidence::CompilerHang(_) | Evidence::ProgramHang
            ),
            is_thorough,
        }
    }

    /// Whether the symptom is a sign of a bug whatever the program is meant to do.
    pub fn ignores_meaning(&self) -> bool {
        matches!(
            self.symptom.evidence,
            Evidence::Crash(_)
                | Evidence::CompilerHang(_)
                | Evidence::BadOutput { .. }
                | Evidence::Rejection { .. }
        ) && !is_overflow(&self.symptom.evidence)
    }

    pub fn insist_on(&mut self, symptom: Symptom) {
        (self.symptom, self.wants_same_words) = (symptom, !self.ignores_meaning());
    }

    /// Takes in the rules that only the original's types reveal.
    pub fn allow_rules_of(&mut self, program: &Program, skeleton: Option<&Skeleton>) {
        self.rules.extend(rules_in(program, skeleton));
    }

    /// For programs that are right by construction: only the failing backend is asked.
    pub fn run_without_witness(
        &self,
        session: &mut Session,
        programs: &[&Program],
    ) -> Result<Vec<Reply>> {
        let outcomes = session.compile(&self.failing, programs, Request::to(self.stage))?;
        let reply = |outcome: Outcome| {
            self.screen(&self.failing, &outcome)
                .map(|()| Shown { symptom: self.symptom.clone(), skeleton: None })
        };
        Ok(outcomes.into_iter().map(reply).collect())
    }

    /// Each backend sees only the candidates that passed the cheaper ones. With `keeps_rules`, a
    /// candidate may not fall under a new rule of permitted differences. A crash ends the batch, so
    /// the best candidates should come first.
    pub fn run(
        &self,
        session: &mut Session,
        programs: &[&Program],
        keeps_rules: bool,
    ) -> Result<Vec<Reply>> {
        let mut replies: Vec<Reply> = programs.iter().map(|_| Err(Answer::Invalid)).collect();
        let mut alive: Vec<(usize, Vec<(String, Outcome)>)> =
            (0..programs.len()).map(|i| (i, vec![])).collect();
        let mut asked: Vec<Backend> = self.witness.iter().chain([&self.failing]).cloned().collect();
        asked.sort_by_key(cost_rank);
        for guard in &self.guards {
            let batch: Vec<&Program> = alive.iter().map(|(index, _)| programs[*index]).collect();
            let mut outcomes =
                session.compile(guard, &batch, Request::to(Stage::Check))?.into_iter();
            alive.retain(|_| outcomes.next().is_some_and(|outcome| is_valid(&outcome)));
        }
        for (order, backend) in
            asked.iter().enumerate().take(if self.symptom.traced { 1 } else { 2 })
        {
            let batch: Vec<&Program> = alive.iter().map(|(index, _)| programs[*index]).collect();
            let outcomes = self.compile(session, backend, &batch, order == 0)?;
            for ((index, mut known), outcome) in
                std::iter::zip(std::mem::take(&mut alive), outcomes)
            {
                match outcome.and_then(|it| self.screen(backend, &it).map(|()| it)) {
                    Ok(outcome) => {
                        known.push((backend.name.clone(), outcome));
                        alive.push((index, known));
                    }
                    Err(answer) => replies[index] = Err(answer),
                }
            }
        }
        let mut typed = Vec::new();
        for (index, known) in alive {
            let (program, facts) = (programs[index], &known[0].1.facts);
            let skeleton =
                if facts.is_empty() { None } else { Skeleton::build(program, facts).ok() };
            let is_compared = self.stage == Stage::Run && keeps_rules;
            if !is_compared || rules_in(program, skeleton.as_ref()).is_subset(&self.rules) {
                typed.push((index, Entry { skeleton, ..Entry::untyped(program.clone()) }, known));
            }
        }
        let subjects = typed.iter().map(|(_, entry, known)| Subject {
            known_outcomes: if self.symptom.traced { vec![] } else { known.clone() },
            ..Subject::new(entry)
        });
        let backends = if self.jury.is_empty() { &asked } else { &self.jury };
        let plan = Plan { backends, tracing: tracing_for(&self.symptom), pristine: false };
        let judgements = judge(session, &Vec::from_iter(subjects), plan)?;
        for ((index, entry, _), judgement) in typed.into_iter().zip(judgements) {
            let otherwise =
                if judgement.symptoms.is_empty() { Answer::Lost } else { Answer::Invalid };
            let same = judgement.symptoms.into_iter().find(|seen| self.is_same(seen));
            replies[index] = same
                .map(|seen| Shown { symptom: self.adopt(seen), skeleton: entry.skeleton })
                .ok_or(otherwise);
        }
        Ok(replies)
    }

    /// The outcomes, or for a program that a crash left without one, the likely answer.
    fn compile(
        &self,
        session: &mut Session,
        backend: &Backend,
        batch: &[&Program],
        wants_types: bool,
    ) -> Result<Vec<Result<Outcome, Answer>>> {
        // The untraced form of a program that fails only when traced is compiled for its types.
        let stage = if self.symptom.traced { Stage::Check } else { self.stage };
        let types = wants_types && backend.toolchain.plugin_jar.is_some();
        let request = Request { types, ..Request::to(stage) };
        if !self.wanted.is_crash() || self.symptom.traced {
            return Ok(session.compile(backend, batch, request)?.into_iter().map(Ok).collect());
        }
        let outcomes =
            session.compile_until(backend, batch, request, &|it| self.is_the_crash(it))?;
        let crashed =
            |it: &Option<Outcome>| it.as_ref().is_some_and(|it| self.is_the_crash(&it.compilation));
        // The compiler takes files in order, so those before the last one to crash it got through.
        let last = outcomes.iter().rposition(crashed).unwrap_or_default();
        let likely =
            |index: usize| match index < last && batch[index].flags() == batch[last].flags() {
                true => Answer::Lost,
                false => Answer::Valid,
            };
        Ok(outcomes.into_iter().enumerate().map(|(i, it)| it.ok_or_else(|| likely(i))).collect())
    }

    fn is_the_crash(&self, compilation: &Compilation) -> bool {
        let (Evidence::Crash(old), Compilation::Crashed(new)) =
            (&self.symptom.evidence, compilation)
        else {
            return false;
        };
        new.after_frontend >= old.after_frontend
            && stack::crash_signature(new) == stack::crash_signature(old)
    }

    /// The answer, if one backend's outcome already rules the candidate out.
    fn screen(&self, backend: &Backend, outcome: &Outcome) -> Result<(), Answer> {
        let is_accepted = outcome.compilation == Compilation::Accepted;
        let is_witness = backend.name != self.failing.name;
        let ending = outcome.run.as_ref().map(|Run { ending, .. }| ending);
        let (may_show, is_sound) = match (&self.symptom.evidence, ending) {
            _ if self.symptom.traced => (is_accepted, false),
            (Evidence::FailedSelfCheck { .. }, _) if is_witness => (returns_ok(outcome), false),
            // A recursion that is endless by right does not finish on the witness either.
            (overflow, _) if is_overflow(overflow) && is_witness => {
                (matches!(ending, Some(Ending::Returned(_) | Ending::Threw { .. })), false)
            }
            (overflow, _) if is_overflow(overflow) => {
                (ending == Some(&Ending::StackOverflow), returns_ok(outcome))
            }
            _ if is_witness => (is_accepted, false),
            (Evidence::FailedSelfCheck { thrown, .. }, Some(Ending::Threw { class, .. })) => {
                (thrown.as_ref() == Some(class), false)
            }
            (Evidence::FailedSelfCheck { thrown, .. }, ending) => {
                let has_returned = matches!(ending, Some(Ending::Returned(_)));
                (thrown.is_none() && has_returned && !returns_ok(outcome), returns_ok(outcome))
            }
            (Evidence::BadOutput { class, .. }, Some(Ending::Invalid { class: new, .. })) => {
                (class == new, false)
            }
            (Evidence::BadOutput { .. }, _) => {
                (matches!(ending, Some(Ending::Died(_))), is_accepted)
            }
            (Evidence::Crash(_), _) => (self.is_the_crash(&outcome.compilation), is_accepted),
            (Evidence::CompilerHang(_), _) => (outcome.compilation.is_hang(), is_accepted),
            (Evidence::Rejection { .. }, _) => {
                (matches!(outcome.compilation, Compilation::Rejected(_)), is_accepted)
            }
            (Evidence::Difference(_) | Evidence::ProgramHang, _) => (is_accepted, false),
        };
        may_show.then_some(()).ok_or(if is_sound { Answer::Lost } else { Answer::Invalid })
    }

    fn is_same(&self, seen: &Symptom) -> bool {
        let (old, new) = (&self.symptom.evidence, &seen.evidence);
        let is_on_failing = seen.backends.contains(&self.failing.name);

        signature(seen).is_same_kind(&self.wanted)
            && discriminant(old) == discriminant(new)
            && (matches!(new, Evidence::Difference(_)) || is_on_failing)
            && (self.jury.is_empty() || signature(seen) == self.wanted)
            && (!self.wants_same_words || fails_alike(old, new) || is_shortened(new))
    }

    /// The new evidence, with the original's knowledge of who is wrong.
    fn adopt(&self, mut seen: Symptom) -> Symptom {
        if let (Evidence::Difference(sides), false) =
            (&mut seen.evidence, seen.backends.contains(&self.failing.name))
        {
            std::mem::swap(&mut sides.expected, &mut sides.actual);
        }
        let mut witnesses = self.symptom.witnesses.clone();
        witnesses.extend(
            self.witness
                .iter()
                .map(|w| w.name.clone())
                .filter(|w| !self.symptom.witnesses.contains(w)),
        );
        Symptom { evidence: seen.evidence, witnesses, ..self.symptom.clone() }
    }
}

/// Whether reduction has put its own words in place of the program's.
fn is_shortened(evidence: &Evidence) -> bool {
    matches!(evidence, Evidence::FailedSelfCheck { thrown: None, detail } if detail.trim_end_matches('"').ends_with(FAILURE))
}

/// Whether a backend that returns `OK` may yet be found to stand witness.
pub fn seeks_witness(symptom: &Symptom) -> bool {
    matches!(symptom.evidence, Evidence::FailedSelfCheck { .. })
        || is_overflow(&symptom.evidence) && symptom.witnesses.is_empty()
}

pub fn compile_one(
    session: &mut Session,
    backend: &Backend,
    program: &Program,
    stage: Stage,
) -> Result<Outcome> {
    session
        .compile(backend, &[program], Request::to(stage))?
        .pop()
        .context("the compiler gave no outcome")
}

/// Variants share their default's frontend, unless they are another release.
fn first_to_accept(
    session: &mut Session,
    backends: &[&Backend],
    program: &Program,
) -> Result<Option<Backend>> {
    let mut asked = BTreeSet::new();
    for &backend in backends.iter().filter(|b| asked.insert((b.platform, &b.toolchain.fingerprint)))
    {
        if is_valid(&compile_one(session, backend, program, Stage::Check)?) {
            return Ok(Some(backend.clone()));
        }
    }
    Ok(None)
}

/// Whether the frontend accepted the program.
pub fn is_valid(outcome: &Outcome) -> bool {
    match &outcome.compilation {
        Compilation::Crashed(crash) => crash.after_frontend,
        compilation => matches!(compilation, Compilation::Accepted | Compilation::TooSlow(_)),
    }
}

pub fn returns_ok(outcome: &Outcome) -> bool {
    matches!(&outcome.run, Some(run) if matches!(&run.ending, Ending::Returned(Some(text)) if text == "OK"))
}
