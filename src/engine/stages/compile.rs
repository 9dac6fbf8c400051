//! The stages that compile a batch for its coverage: inputs, new mutants, and mutants to be kept.

use super::assess::{Assessment, Assessor};
use super::helpers;
use super::produce::Candidate;
use super::tested::{Provisional, Tested};
use super::tools::Tools;
use crate::compiler::{Backend, Compilation, Request, Stage};
use crate::engine::coverage::{self, Compiled, Key, Profile};
use crate::oracle::Tracing;
use crate::skeleton::Entry;
use crate::syntax::{Platform, Platforms};
use anyhow::Result;

/// An input, with its profile if the compiler accepts it.
pub type Loaded = (Key, Option<Profile>);

pub struct Measured {
    pub batch: Vec<Provisional>,
    /// How many of them have now met their second platform.
    pub newly_compared: usize,
}

pub fn load(
    inputs: Vec<(Key, Entry)>,
    tools: &Tools,
    assessor: &mut Assessor,
) -> Result<Vec<Loaded>> {
    let mut loaded = Vec::new();
    for (key, compiled) in tools.profiler.load(assessor.session, inputs)? {
        if compiled.is_rejected() && compiled.entry.program.expectation().compiles {
            assessor.assess(&[compiled.subject(None)], &tools.primary, Tracing::Off)?;
        }
        assess_if_broken(&compiled, None, tools, assessor)?;
        loaded.push((key, compiled.is_accepted().then(|| Profile::of(&compiled))));
    }
    Ok(loaded)
}

/// Compiles new mutants on one backend, and judges them.
pub fn test(
    batch: Vec<Candidate>,
    backend: &Backend,
    returns_ok: bool,
    tools: &Tools,
    assessor: &mut Assessor,
) -> Result<Vec<Tested>> {
    let begin = |it: Candidate| Tested {
        compiled: Compiled::new(it.entry),
        origin: it.origin,
        assessment: None,
    };
    let mut tested = Vec::from_iter(batch.into_iter().map(begin));
    let request = request(backend, returns_ok, tools);
    if returns_ok {
        // Few of these are kept or fail, and only those need types.
        helpers::run(&mut tested, backend, Request { types: false, ..request }, tools, assessor)?;
    } else {
        let all = tested.iter_mut().map(|it| &mut it.compiled).collect();
        coverage::compile(assessor.session, backend, all, request)?;
    }
    assess_failed(tested.iter_mut().collect(), returns_ok, tools, assessor)?;
    assess_rejected(&mut tested, backend, tools, assessor)?;
    // A lone trace is compared with nothing. On the JVM, loading it still verifies its classes.
    if !returns_ok && (tools.primary.len() > 1 || tools.primary[0].platform == Platform::Jvm) {
        let sound = tested.iter_mut().filter(|it| it.compiled.is_sound()).collect();
        assess(sound, &tools.primary, Tracing::On, assessor)?;
    }
    Ok(tested)
}

/// Takes mutants that are to be kept through one more backend.
pub fn measure(
    mut batch: Vec<Provisional>,
    backend: &Backend,
    tools: &Tools,
    assessor: &mut Assessor,
) -> Result<Measured> {
    let is_compared = |it: &&Provisional| {
        let has_run = |backend: &&Backend| it.tested.compiled.has_run_on(backend);
        let platforms = tools.backends.enabled.iter().filter(has_run).map(|it| it.platform);
        Platforms::from_iter(platforms).iter().count() > 1
    };
    let compared_before = batch.iter().filter(is_compared).count();
    let returns_ok = batch.iter().all(|it| it.returns_ok);
    let all = batch.iter_mut().map(|it| &mut it.tested.compiled).collect();
    coverage::compile(assessor.session, backend, all, request(backend, returns_ok, tools))?;
    let tested = batch.iter_mut().map(|it| &mut it.tested).collect();
    assess_failed(tested, returns_ok, tools, assessor)?;
    Ok(Measured {
        newly_compared: batch.iter().filter(is_compared).count() - compared_before,
        batch,
    })
}

/// A program that must return `OK` is run from the compile that gives its coverage.
fn request(backend: &Backend, returns_ok: bool, tools: &Tools) -> Request {
    let stage = if returns_ok { Stage::Run } else { Stage::Compile };
    Request { coverage: tools.profiler.covers(backend), types: true, ..Request::to(stage) }
}

/// Only what fails needs the judge, and the primary backends as witnesses.
fn assess_failed(
    batch: Vec<&mut Tested>,
    returns_ok: bool,
    tools: &Tools,
    assessor: &mut Assessor,
) -> Result<()> {
    let mut failed = Vec::new();
    for tested in batch {
        let Tested { compiled, origin, assessment } = &mut *tested;
        if let Some(found) =
            assess_if_broken(compiled, origin.equivalent.as_ref(), tools, assessor)?
        {
            *assessment = Some(found);
        } else if returns_ok && compiled.is_sound() && compiled.passes() {
            *assessment = Some(Assessment::default());
        } else if returns_ok && compiled.is_sound() {
            failed.push(tested);
        }
    }
    let has_met = |it: &Backend| failed.iter().any(|tested| tested.compiled.has_met(it));
    let asked = tools.backends_where(|it| tools.is_primary(it) || has_met(it));
    assess(failed, &asked, Tracing::Off, assessor)
}

fn assess(
    batch: Vec<&mut Tested>,
    backends: &[Backend],
    tracing: Tracing,
    assessor: &mut Assessor,
) -> Result<()> {
    let subjects = batch.iter().map(|it| it.compiled.subject(it.origin.equivalent.as_ref()));
    let assessments = assessor.assess(&Vec::from_iter(subjects), backends, tracing)?;
    batch.into_iter().zip(assessments).for_each(|(it, found)| it.assessment = Some(found));
    Ok(())
}

/// Judges the rejected programs that say they are valid, or whose equivalent the same backend accepts.
fn assess_rejected(
    tested: &mut [Tested],
    backend: &Backend,
    tools: &Tools,
    assessor: &mut Assessor,
) -> Result<()> {
    let mut rejected = Vec::from_iter(tested.iter_mut().filter(|it| it.compiled.is_rejected()));
    let (parents, mutants): (Vec<_>, Vec<_>) = (rejected.iter_mut())
        .filter_map(|Tested { compiled, origin, .. }| {
            Some((&origin.equivalent.as_ref()?.program, &mut compiled.entry.program))
        })
        .unzip();
    let outcomes = assessor.session.compile(backend, &parents, Request::to(Stage::Check))?;
    for (mutant, parent) in mutants.into_iter().zip(outcomes) {
        *mutant = mutant.promising_validity(parent.compilation == Compilation::Accepted)?;
    }
    rejected.retain(|it| it.compiled.entry.program.expectation().compiles);
    let subjects = Vec::from_iter(rejected.iter().map(|it| it.compiled.subject(None)));
    let asked = tools.primary_and(backend);
    let assessments = assessor.assess(&subjects, &asked, Tracing::Off)?;
    rejected.into_iter().zip(assessments).for_each(|(it, found)| it.assessment = Some(found));
    Ok(())
}

/// Sends a crash or hang of the compiler to triage.
fn assess_if_broken(
    compiled: &Compiled,
    equivalent: Option<&Entry>,
    tools: &Tools,
    assessor: &mut Assessor,
) -> Result<Option<Assessment>> {
    if !compiled.broke_compiler() {
        return Ok(None);
    }
    let backends = tools.backends_where(|backend| compiled.has_met(backend));
    let assessed = assessor.assess(&[compiled.subject(equivalent)], &backends, Tracing::Off)?;
    Ok(assessed.first().map(|&it| Assessment { was_compared: false, has_symptom: true, ..it }))
}
