//! Repeating a symptom on the stock compiler.

use super::signature::{is_overflow, signature};
use crate::compiler::{Backend, Backends, Request, Session, Stage};
use crate::oracle::{Evidence, Plan, Subject, Symptom, Tracing, judge};
use crate::skeleton::{Entry, Skeleton};
use crate::syntax::Platform;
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
    let plan = Plan { backends: &asked, tracing: tracing_for(symptom), pristine: true };
    let seen: Vec<Symptom> =
        judge(session, &[alone], plan)?.into_iter().flat_map(|judged| judged.symptoms).collect();
    let wanted = signature(symptom);
    if let Some(same) = seen.iter().find(|seen| signature(seen).is_same_kind(&wanted)) {
        // Of two backends that differ, neither is the odd one out: the first judgement knew more.
        let is_turned = !same.backends.contains(&failing.name);
        let evidence = if is_turned { &symptom.evidence } else { &same.evidence }.clone();
        return Ok(Some(Symptom { evidence, ..symptom.clone() }));
    }
    Ok(seen.into_iter().find(|seen| seen.verdict() == symptom.verdict()))
}

/// Only types say that a `box()` which throws was to return a String, and the stock compiler gives none.
pub(super) fn typed(session: &mut Session, backend: &Backend, entry: &Entry) -> Result<Entry> {
    let mut entry = entry.clone();
    if entry.skeleton.is_none() && backend.toolchain.plugin_jar.is_some() {
        let request = Request { types: true, ..Request::to(Stage::Check) };
        let typed = session.compile(backend, &[&entry.program], request)?.pop();
        entry.skeleton = typed.and_then(|typed| Skeleton::build(&entry.program, &typed.facts).ok());
    }
    Ok(entry)
}

/// Whether the symptom is only a sign of a bug beside a backend that behaves otherwise. Off the JVM
/// a failed run is often a permitted difference, which the oracle can only rule out by comparing.
pub(super) fn needs_witness(symptom: &Symptom, failing: &Backend) -> bool {
    match symptom.evidence {
        Evidence::Difference(_) | Evidence::Rejection { .. } | Evidence::ProgramHang => true,
        Evidence::FailedSelfCheck { .. } | Evidence::BadOutput { .. } => {
            failing.platform != Platform::Jvm || is_overflow(&symptom.evidence)
        }
        Evidence::Crash(_) | Evidence::CompilerHang(_) => false,
    }
}

pub(super) fn tracing_for(symptom: &Symptom) -> Tracing {
    if symptom.traced { Tracing::On } else { Tracing::Off }
}

/// The quickest of the named backends.
pub(super) fn cheapest<'a>(backends: &'a Backends, names: &[String]) -> Option<&'a Backend> {
    let named = backends.enabled.iter().filter(|backend| names.contains(&backend.name));
    named.min_by_key(|backend| cost_rank(backend))
}

pub(super) fn cost_rank(backend: &Backend) -> (usize, bool) {
    let platform = match backend.platform {
        Platform::Jvm => 0,
        Platform::Native => 1,
        Platform::Js => 2,
        Platform::Wasm => 3,
    };
    (platform, backend.is_variant)
}
