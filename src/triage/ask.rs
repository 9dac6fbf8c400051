//! Choosing backends, and putting one question to them.

use crate::compiler::{Backend, Backends, Diagnostic, Outcome, Request, Session, Stage};
use crate::oracle::{Judgement, Plan, Subject, Symptom, Tracing, judge, trace};
use crate::skeleton::{Entry, Skeleton};
use crate::syntax::{Platform, Program, Tree};
use anyhow::{Context, Result};

/// The enabled backends with these names.
pub fn named<'a>(backends: &'a Backends, names: &[String]) -> Vec<&'a Backend> {
    backends.enabled.iter().filter(|backend| names.contains(&backend.name)).collect()
}

/// The quickest of the named backends.
pub fn cheapest<'a>(backends: &'a Backends, names: &[String]) -> Option<&'a Backend> {
    named(backends, names).into_iter().min_by_key(|backend| cost_rank(backend))
}

pub fn cost_rank(backend: &Backend) -> impl Ord + use<> {
    (backend.platform != Platform::Jvm, backend.platform, backend.is_variant)
}

/// The default backends, and the variants among `names`.
pub fn defaults_and(backends: &Backends, names: &[String]) -> Vec<Backend> {
    let asked = backends.enabled.iter().filter(|it| !it.is_variant || names.contains(&it.name));
    asked.cloned().collect()
}

/// Programs share compiles, and only those with a `traced` symptom are traced.
pub fn in_batches(backends: &[Backend], traced: bool) -> Plan<'_> {
    Plan { backends, tracing: if traced { Tracing::On } else { Tracing::Off }, pristine: false }
}

/// Each program meets the stock compiler alone.
pub fn alone(backends: &[Backend], traced: bool) -> Plan<'_> {
    Plan { pristine: true, ..in_batches(backends, traced) }
}

pub fn judge_one(session: &mut Session, subject: &Subject, plan: Plan) -> Result<Judgement> {
    judge(session, std::slice::from_ref(subject), plan)?.pop().context("there is no judgement")
}

pub fn symptoms(session: &mut Session, entry: &Entry, plan: Plan) -> Result<Vec<Symptom>> {
    if plan.backends.is_empty() {
        return Ok(vec![]);
    }
    Ok(judge_one(session, &Subject::new(entry), plan)?.symptoms)
}

pub fn compile_one(
    session: &mut Session,
    backend: &Backend,
    program: &Program,
    request: Request,
) -> Result<Outcome> {
    session.compile(backend, &[program], request)?.pop().context("the compiler gave no outcome")
}

/// `None` where the parser gives up.
pub fn parse(session: &mut Session, program: &Program) -> Result<Option<Tree>> {
    Ok(session.parse(&[program])?.pop().flatten())
}

/// The form of a program that shows its symptom.
pub fn as_shown(session: &mut Session, program: &Program, traced: bool) -> Result<Program> {
    let tree = if traced { parse(session, program)? } else { None };
    Ok(tree.and_then(|tree| trace(&tree)).map_or_else(|| program.clone(), |it| it.program))
}

/// Only types say that a `box()` which throws was to return a String, and the stock compiler gives none.
pub fn typed(session: &mut Session, backend: &Backend, entry: &Entry) -> Result<Entry> {
    let mut entry = entry.clone();
    if entry.skeleton.is_none() && backend.toolchain.plugin_jar.is_some() {
        let request = Request { types: true, ..Request::to(Stage::Check) };
        let facts = compile_one(session, backend, &entry.program, request)?.facts;
        entry.skeleton = Skeleton::build(&entry.program, &facts).ok();
    }
    Ok(entry)
}

/// The warnings of a default compile, and those on unreachable code. `None` if the frontend does not
/// accept the program.
pub fn warnings(
    session: &mut Session,
    backend: &Backend,
    program: &Program,
) -> Result<Option<Vec<Diagnostic>>> {
    /// The starts of the names that `-Wextra` adds for matters of style.
    const STYLE: [&str; 11] = [
        "REDUNDANT_VISIBILITY",
        "REDUNDANT_MODALITY",
        "REDUNDANT_RETURN_UNIT",
        "REDUNDANT_SETTER",
        "REDUNDANT_SINGLE_EXPRESSION",
        "REDUNDANT_CALL_OF_CONVERSION",
        "CAN_BE_",
        "UNUSED_VARIABLE",
        "UNUSED_ANONYMOUS_PARAMETER",
        "VARIABLE_",
        "ASSIGNED_VALUE",
    ];
    let is_style = |it: &Diagnostic| STYLE.iter().any(|start| it.name.starts_with(start));
    let all = session.warnings(backend, program)?;
    Ok(all.map(|all| all.into_iter().filter(|it| !is_style(it)).collect()))
}
