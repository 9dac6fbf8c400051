//! The interestingness test: asking the compiler whether candidates still show a bug.

use super::screen::{self, is_the_crash, is_valid};
use crate::compiler::{Backend, Compilation, Outcome, Request, Session, Stage};
use crate::oracle::{Evidence, Subject, Symptom, judge};
use crate::portable::{self, Source};
use crate::skeleton::{Entry, Skeleton};
use crate::syntax::{Platform, Program};
use crate::triage::ask::{cost_rank, in_batches, parse};
use crate::triage::shrink::{Answer, Costs, FAILURE};
use crate::triage::symptom::{describe::fails_alike, is_overflow, signature};
use crate::triage::tuning;
use anyhow::Result;
use std::collections::BTreeSet;
use std::mem::discriminant;

/// The backends that are asked, and what they must say.
pub struct InterestingnessTest {
    pub symptom: Symptom,
    pub failing: Backend,
    /// How far a candidate is taken.
    pub stage: Stage,
    pub witness: Option<Backend>,
    /// Further backends that must accept a candidate.
    pub guards: Vec<Backend>,
    /// If not empty, exactly the same of these backends must fail a candidate.
    pub jury: Vec<Backend>,
    /// The rules of permitted differences that the original could fall under.
    pub rules: BTreeSet<&'static str>,
    /// With no witness, a candidate must at least keep failing in the same words.
    pub wants_same_words: bool,
}

/// A candidate that shows the bug.
pub struct Shown {
    pub symptom: Symptom,
    pub skeleton: Option<Skeleton>,
}

/// The error is any answer but [`Answer::Kept`].
pub type Reply = Result<Shown, Answer>;

pub fn fixed_cost(backend: &Backend, stage: Stage) -> usize {
    match (backend.platform, stage) {
        (Platform::Jvm, _) => tuning::FIXED_COST_ON_JVM,
        (_, Stage::Check) => tuning::FIXED_COST_OF_KLIB,
        _ if backend.has_expensive_link() => tuning::FIXED_COST_OF_SLOW_LINK,
        _ => tuning::FIXED_COST_OF_LINK,
    }
}

impl InterestingnessTest {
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
        match &self.symptom.evidence {
            output @ Evidence::BadOutput { .. } => !is_overflow(output),
            Evidence::Reflection(_) => true,
            _ => self.stage < Stage::Run,
        }
    }

    pub fn is_of_false_error(&self) -> bool {
        matches!(self.symptom.evidence, Evidence::FalseError(_))
    }

    /// Whether no compiler can say that a candidate is valid, as it must be.
    pub fn lacks_a_witness_of_validity(&self) -> bool {
        self.is_of_false_error() && self.witness.is_none()
    }

    /// Whether dropping a member that nothing names could make the false error a true one.
    pub fn is_of_missing_member(&self) -> bool {
        matches!(&self.symptom.evidence, Evidence::FalseError(it) if it.first.name.ends_with("NOT_IMPLEMENTED"))
    }

    pub fn insist_on(&mut self, symptom: Symptom) {
        self.wants_same_words = !self.ignores_meaning() || self.is_of_false_error();
        self.symptom = symptom;
    }

    /// Lets candidates fall under the rules that this program does.
    pub fn allow_rules_of(
        &mut self,
        session: &mut Session,
        program: &Program,
        skeleton: Option<&Skeleton>,
    ) -> Result<()> {
        self.rules.extend(rules_of(session, program, skeleton)?);
        Ok(())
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
            if !is_compared || rules_of(session, program, skeleton.as_ref())?.is_subset(&self.rules)
            {
                typed.push((index, Entry { skeleton, ..Entry::untyped(program.clone()) }, known));
            }
        }
        let subjects = typed.iter().map(|(_, entry, known)| Subject {
            known_outcomes: if self.symptom.traced { vec![] } else { known.clone() },
            ..Subject::new(entry)
        });
        let backends = if self.jury.is_empty() { &asked } else { &self.jury };
        let plan = in_batches(backends, self.symptom.traced);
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
        let (request, wanted) = (Request { types, ..Request::to(stage) }, &self.symptom.evidence);
        if !matches!(wanted, Evidence::Crash(_)) || self.symptom.traced {
            return Ok(session.compile(backend, batch, request)?.into_iter().map(Ok).collect());
        }
        let outcomes =
            session.compile_until(backend, batch, request, &|it| is_the_crash(wanted, it))?;
        let crashed = |it: &Option<Outcome>| {
            it.as_ref().is_some_and(|it| is_the_crash(wanted, &it.compilation))
        };
        // The compiler takes files in order, so those before the last one to crash it got through.
        let last = outcomes.iter().rposition(crashed).unwrap_or_default();
        let likely =
            |index: usize| match index < last && batch[index].flags() == batch[last].flags() {
                true => Answer::Lost,
                false => Answer::Valid,
            };
        Ok(outcomes.into_iter().enumerate().map(|(i, it)| it.ok_or_else(|| likely(i))).collect())
    }

    /// The answer, if one backend's outcome already rules the candidate out.
    fn screen(&self, backend: &Backend, outcome: &Outcome) -> Result<(), Answer> {
        let passes = match &self.symptom {
            Symptom { traced: true, .. } => outcome.compilation == Compilation::Accepted,
            it if backend.name == self.failing.name => {
                return screen::on_failing(&it.evidence, outcome);
            }
            it => screen::passes_witness(&it.evidence, outcome),
        };
        passes.then_some(()).ok_or(Answer::Invalid)
    }

    fn is_same(&self, seen: &Symptom) -> bool {
        let (old, new) = (&self.symptom.evidence, &seen.evidence);
        let is_on_failing = seen.backends.contains(&self.failing.name);
        let wanted = signature(&self.symptom);
        signature(seen).failure == wanted.failure
            && discriminant(old) == discriminant(new)
            && (matches!(new, Evidence::Difference(_)) || is_on_failing)
            && (self.jury.is_empty() || signature(seen) == wanted)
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
        let own = self.witness.iter().map(|witness| witness.name.clone());
        witnesses.extend(own.filter(|name| !self.symptom.witnesses.contains(name)));
        Symptom { evidence: seen.evidence, witnesses, ..self.symptom.clone() }
    }
}

/// None for a program without types. The oracle still proves or refutes each excuse that it could have.
fn rules_of(
    session: &mut Session,
    program: &Program,
    skeleton: Option<&Skeleton>,
) -> Result<BTreeSet<&'static str>> {
    let Some(skeleton) = skeleton else { return Ok(BTreeSet::new()) };
    let tree = parse(session, program)?;
    Ok(tree
        .map(|tree| portable::rules_of(&Source::new(program, skeleton, &tree)))
        .unwrap_or_default())
}

/// Whether reduction has put its own words in place of the program's.
fn is_shortened(evidence: &Evidence) -> bool {
    matches!(evidence, Evidence::FailedSelfCheck { thrown: None, detail } if detail.trim_end_matches('"').ends_with(FAILURE))
}
