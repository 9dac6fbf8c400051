//! Asking the compiler whether candidates still show a bug.

use super::confirm::{cheapest, cost_rank, needs_witness, tracing_for};
use super::shrink::FAILURE;
use super::{Signature, signature};
use crate::compiler::{Backend, Backends, Compilation, Ending, Outcome, Request, Session, Stage};
use crate::oracle::{Evidence, Plan, Subject, Symptom, judge};
use crate::portable::rules_in;
use crate::skeleton::{Entry, Skeleton};
use crate::syntax::Program;
use anyhow::{Context, Result};
use std::collections::BTreeSet;
use std::mem::discriminant;

/// The fewest and cheapest backends that can tell, and what they must say.
pub struct Trial {
    symptom: Symptom,
    wanted: Signature,
    pub failing: Backend,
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
        let mut others: Vec<&Backend> = backends.enabled.iter().collect();
        others.retain(|other| {
            !symptom.backends.contains(&other.name) && program.platforms().contains(other.platform)
        });
        others.sort_by_key(|other| cost_rank(other));
        let (mut witness, mut guards) = (None, Vec::new());
        match &symptom.evidence {
            Evidence::FailedSelfCheck { .. } => {
                for other in others {
                    let is_known = symptom.witnesses.contains(&other.name);
                    if is_known || returns_ok(&compile_one(session, other, program, Stage::Run)?) {
                        witness = Some(other.clone());
                        break;
                    }
                }
            }
            // The compiler gave no word on this program, so another must say that it is valid.
            Evidence::Crash(crash) if !crash.after_frontend => {
                guards.extend(first_to_accept(session, &others, program)?);
            }
            Evidence::CompilerHang => {
                guards.extend(cheapest(backends, &symptom.witnesses).cloned())
            }
            _ if needs_witness(symptom, failing) => {
                witness = cheapest(backends, &symptom.witnesses).cloned()
            }
            _ => {}
        }
        let rules =
            [None, entry.skeleton.as_ref()].into_iter().flat_map(|types| rules_in(program, types));
        Ok(Self {
            symptom: symptom.clone(),
            wanted: signature(symptom),
            failing: failing.clone(),
            witness,
            guards,
            jury: vec![],
            rules: rules.collect(),
            wants_same_words: false,
        })
    }

    /// Whether the symptom is a sign of a bug whatever the program is meant to do.
    pub fn ignores_meaning(&self) -> bool {
        matches!(
            self.symptom.evidence,
            Evidence::Crash(_)
                | Evidence::CompilerHang
                | Evidence::BadOutput { .. }
                | Evidence::Rejection { .. }
        )
    }

    pub fn is_success_costly(&self) -> bool {
        matches!(
            self.symptom.evidence,
            Evidence::Crash(_) | Evidence::CompilerHang | Evidence::ProgramHang
        )
    }

    pub fn insist_on(&mut self, symptom: Symptom) {
        (self.symptom, self.wants_same_words) = (symptom, true);
    }

    /// Takes in the rules that only the original's types reveal.
    pub fn allow_rules_of(&mut self, program: &Program, skeleton: Option<&Skeleton>) {
        self.rules.extend(rules_in(program, skeleton));
    }

    /// Each stage sees only the candidates that passed the cheaper ones. With `keeps_rules`, a
    /// candidate may not fall under a new rule of permitted differences.
    pub fn run(
        &self,
        session: &mut Session,
        programs: &[&Program],
        keeps_rules: bool,
    ) -> Result<Vec<Option<Shown>>> {
        let mut alive: Vec<(usize, Vec<(String, Outcome)>)> =
            (0..programs.len()).map(|i| (i, vec![])).collect();
        let mut asked: Vec<Backend> = self.witness.iter().chain([&self.failing]).cloned().collect();
        asked.sort_by_key(cost_rank);
        let stage = match self.symptom.evidence {
            Evidence::Crash(_) | Evidence::CompilerHang | Evidence::Rejection { .. } => {
                Stage::Compile
            }
            _ => Stage::Run,
        };
        for (order, backend) in
            asked.iter().enumerate().take(if self.symptom.traced { 1 } else { 2 })
        {
            // The untraced form of a program that fails only when traced is compiled for its types.
            let stage = if self.symptom.traced { Stage::Check } else { stage };
            let types = order == 0 && backend.toolchain.plugin_jar.is_some();
            let batch: Vec<&Program> = alive.iter().map(|(index, _)| programs[*index]).collect();
            let outcomes =
                session.compile(backend, &batch, Request { types, ..Request::to(stage) })?;
            alive = std::iter::zip(alive, outcomes)
                .filter(|(_, outcome)| self.may_show(backend, outcome))
                .map(|((index, mut known), outcome)| {
                    known.push((backend.name.clone(), outcome));
                    (index, known)
                })
                .collect();
        }
        for guard in &self.guards {
            let batch: Vec<&Program> = alive.iter().map(|(index, _)| programs[*index]).collect();
            let mut outcomes =
                session.compile(guard, &batch, Request::to(Stage::Check))?.into_iter();
            alive.retain(|_| outcomes.next().is_some_and(|outcome| is_valid(&outcome)));
        }
        let mut typed = Vec::new();
        for (index, known) in alive {
            let (program, facts) = (programs[index], &known[0].1.facts);
            let skeleton =
                if facts.is_empty() { None } else { Skeleton::build(program, facts).ok() };
            let is_compared = stage == Stage::Run && keeps_rules;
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
        let mut shown: Vec<Option<Shown>> = programs.iter().map(|_| None).collect();
        for ((index, entry, _), judgement) in typed.into_iter().zip(judgements) {
            let same = judgement.symptoms.into_iter().find(|seen| self.is_same(seen));
            shown[index] =
                same.map(|seen| Shown { symptom: self.adopt(seen), skeleton: entry.skeleton });
        }
        Ok(shown)
    }

    /// What one backend's outcome already rules out.
    fn may_show(&self, backend: &Backend, outcome: &Outcome) -> bool {
        let is_accepted = outcome.compilation == Compilation::Accepted;
        let is_witness = backend.name != self.failing.name;
        match (&self.symptom.evidence, &outcome.compilation) {
            _ if self.symptom.traced => is_accepted,
            (Evidence::FailedSelfCheck { .. }, _) => {
                is_accepted && returns_ok(outcome) == is_witness
            }
            _ if is_witness => is_accepted,
            (Evidence::Crash(old), Compilation::Crashed(new)) => {
                new.after_frontend >= old.after_frontend
            }
            (Evidence::Crash(_), _) => false,
            (Evidence::CompilerHang, compilation) => *compilation == Compilation::TimedOut,
            (Evidence::Rejection { .. }, compilation) => {
                matches!(compilation, Compilation::Rejected(_))
            }
            _ => is_accepted,
        }
    }

    fn is_same(&self, seen: &Symptom) -> bool {
        let (old, new) = (&self.symptom.evidence, &seen.evidence);
        let is_on_failing = seen.backends.contains(&self.failing.name);

        signature(seen).is_same_kind(&self.wanted)
            && discriminant(old) == discriminant(new)
            && (matches!(new, Evidence::Difference(_)) || is_on_failing)
            && (self.jury.is_empty() || signature(seen) == self.wanted)
            && (!self.wants_same_words || old == new || says_only_that_it_fails(new))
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

fn says_only_that_it_fails(evidence: &Evidence) -> bool {
    matches!(evidence, Evidence::FailedSelfCheck { thrown: None, detail } if detail.trim_end_matches('"').ends_with(FAILURE))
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
        compilation => *compilation == Compilation::Accepted,
    }
}

pub fn returns_ok(outcome: &Outcome) -> bool {
    matches!(&outcome.run, Some(run) if matches!(&run.ending, Ending::Returned(Some(text)) if text == "OK"))
}
