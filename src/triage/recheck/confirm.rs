//! Repeating a symptom on the stock compiler.

use super::presence::{Presence, Search, with_retry};
use crate::compiler::{Backend, Backends, Request, Session, Stage};
use crate::oracle::{Evidence, Plan, Subject, Symptom, Tracing};
use crate::skeleton::Entry;
use crate::syntax::Platform;
use crate::triage::ask::{self, cheapest, compile_one, defaults_and, in_batches, judge_one, typed};
use crate::triage::symptom::{is_overflow, signature};
use anyhow::Result;

/// The symptom as the program shows it alone on the stock compiler, if it does. Only one failing
/// backend and, where the symptom needs it, one witness are asked.
pub fn confirm(
    session: &mut Session,
    backends: &Backends,
    subject: &Subject,
    symptom: &Symptom,
) -> Result<Option<Symptom>> {
    let Some(failing) = cheapest(backends, &symptom.backends) else { return Ok(None) };
    let witness =
        cheapest(backends, &symptom.witnesses).filter(|_| needs_witness(symptom, failing));
    let asked: Vec<Backend> = [Some(failing), witness].into_iter().flatten().cloned().collect();
    let throws = matches!(symptom.evidence, Evidence::FailedSelfCheck { thrown: Some(_), .. })
        || is_overflow(&symptom.evidence);
    let entry =
        if throws { typed(session, failing, subject.entry)? } else { subject.entry.clone() };
    let alone = Subject { entry: &entry, known_outcomes: vec![], equivalent: subject.equivalent };
    let seen = judge_one(session, &alone, ask::alone(&asked, symptom.traced))?.symptoms;
    let wanted = signature(symptom).failure;
    if let Some(same) = seen.iter().find(|seen| signature(seen).failure == wanted) {
        // Of two backends that differ, neither is the odd one out: the first judgement knew more.
        let is_turned = !same.backends.contains(&failing.name);
        let evidence = if is_turned { &symptom.evidence } else { &same.evidence }.clone();
        return Ok(Some(Symptom { evidence, ..symptom.clone() }));
    }
    Ok(seen.into_iter().find(|seen| seen.verdict() == symptom.verdict()))
}

/// Whether the symptom is only a sign of a bug beside a backend that behaves otherwise. Off the JVM
/// a failed run is often a permitted difference, which the oracle can only rule out by comparing.
pub fn needs_witness(symptom: &Symptom, failing: &Backend) -> bool {
    match symptom.evidence {
        Evidence::Difference(_) | Evidence::Rejection { .. } | Evidence::ProgramHang => true,
        Evidence::FailedSelfCheck { .. } | Evidence::BadOutput { .. } => {
            failing.platform != Platform::Jvm || is_overflow(&symptom.evidence)
        }
        Evidence::Crash(_)
        | Evidence::CompilerHang(_)
        | Evidence::FalseError(_)
        | Evidence::Reflection(_) => false,
    }
}

/// The first symptom of a program that is confirmed.
pub fn first_finding(session: &mut Session, backends: &Backends, entry: &Entry) -> Result<Search> {
    let subject = Subject::new(entry);
    // Most bugs show on a few default backends, and asking them all costs as much as a reduction.
    let defaults = defaults_and(backends, &[]);
    let quick: Vec<Backend> =
        defaults.iter().filter(|b| b.platform <= Platform::Jvm).cloned().collect();
    for (asked, wants_crash) in [(quick, true), (defaults, false)] {
        let is_final = |symptom: &Symptom| match symptom.evidence {
            Evidence::Crash(_) => true,
            Evidence::FailedSelfCheck { .. } | Evidence::BadOutput { .. } => {
                !wants_crash && asked.len() > 1
            }
            _ => false,
        };
        if asked.len() == backends.enabled.len() {
            continue;
        }
        if let Some(symptom) = ask::symptoms(session, entry, in_batches(&asked, false))?.first()
            && is_final(symptom)
            && let Some(confirmed) = confirm(session, backends, &subject, symptom)?
        {
            return Ok(Ok(confirmed));
        }
    }
    with_retry(|| search_everywhere(session, backends, &subject))
}

fn search_everywhere(
    session: &mut Session,
    backends: &Backends,
    subject: &Subject,
) -> Result<Search> {
    let plan = Plan { tracing: Tracing::Both, ..in_batches(&backends.enabled, false) };
    let judgement = judge_one(session, subject, plan)?;
    for symptom in &judgement.symptoms {
        if let Some(confirmed) = confirm(session, backends, subject, symptom)? {
            return Ok(Ok(confirmed));
        }
    }
    if let Some(symptom) = judgement.symptoms.first() {
        return Ok(Err(Presence::Unknown(format!("this did not repeat alone: {symptom}"))));
    }
    let program = &subject.entry.program;
    let own = || backends.enabled.iter().filter(|it| program.platforms().contains(it.platform));
    let running = Vec::from_iter(own().filter(|it| it.cannot_run.is_none()).map(|it| &*it.name));
    let presence = Presence::after_run(&judgement, &running);
    let Presence::Unknown(reason) = presence else { return Ok(Err(presence)) };
    // A program that compiles everywhere, but gives nothing to judge, is no fault of the set-up.
    for backend in own().filter(|it| !judgement.ran.contains(&it.name)) {
        let compiled =
            compile_one(session, backend, program, Request::to(Stage::Compile))?.compilation;
        if let lost @ Presence::Unknown(_) = Presence::after_compile(&compiled) {
            return Ok(Err(lost));
        }
    }
    Ok(Err(Presence::Untried(reason)))
}
