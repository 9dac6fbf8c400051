//! The stages that compile a batch for its coverage: inputs, new mutants, and mutants to be kept.

use super::assess::{Assessment, Assessor};
use super::produce::{Candidate, Origin};
use super::tools::Tools;
use crate::compiler::{Compilation, Probes, Request, Stage};
use crate::engine::coverage::{Compiled, Key, Profile};
use crate::oracle::Tracing;
use crate::skeleton::Entry;
use crate::syntax::Platform;
use anyhow::Result;

/// An input, with its profile if the compiler accepts it.
pub type Loaded = (Key, Option<Profile>);

/// A mutant that has met the primary backends.
pub struct Tested {
    pub compiled: Compiled,
    pub origin: Origin,
    /// `None` if it was rejected with nothing to vouch for it, or there was nothing to compare its run with.
    pub assessment: Option<Assessment>,
}

/// A sound mutant that hit new probes, and is kept if it hits one of them again.
pub struct Provisional {
    pub tested: Tested,
    pub new_probes: Probes,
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

/// Compiles new mutants, and judges them on the primary backends.
pub fn test(
    batch: Vec<Candidate>,
    returns_ok: bool,
    tools: &Tools,
    assessor: &mut Assessor,
) -> Result<Vec<Tested>> {
    let (mut batch, origins): (Vec<_>, Vec<_>) =
        batch.into_iter().map(|it| (Compiled::new(it.entry), it.origin)).unzip();
    // A mutant that must return `OK` can be run from the compiles that give its coverage.
    let (stage, depth, tracing) = match returns_ok {
        true => (Stage::Run, usize::MAX, Tracing::Off),
        false => (Stage::Compile, 1, Tracing::On),
    };
    tools.profiler.measure(assessor.session, &mut batch, stage, depth)?;
    let mut tested = Vec::new();
    for (compiled, origin) in batch.into_iter().zip(origins) {
        let assessment = assess_if_broken(&compiled, origin.equivalent.as_ref(), tools, assessor)?;
        tested.push(Tested { compiled, origin, assessment });
    }
    assess_rejected(&mut tested, tools, assessor)?;
    // A lone trace is compared with nothing. On the JVM, loading it still verifies its classes.
    if returns_ok || tools.primary.len() > 1 || tools.primary[0].platform == Platform::Jvm {
        let sound: Vec<_> = tested.iter_mut().filter(|it| it.compiled.is_sound()).collect();
        let subjects = sound.iter().map(|it| it.compiled.subject(it.origin.equivalent.as_ref()));
        let assessments = assessor.assess(&Vec::from_iter(subjects), &tools.primary, tracing)?;
        sound.into_iter().zip(assessments).for_each(|(it, found)| it.assessment = Some(found));
    }
    Ok(tested)
}

/// Judges the rejected programs that say they are valid, or whose equivalent the same backend accepts.
fn assess_rejected(tested: &mut [Tested], tools: &Tools, assessor: &mut Assessor) -> Result<()> {
    let mut rejected = Vec::from_iter(tested.iter_mut().filter(|it| it.compiled.is_rejected()));
    for backend in &tools.primary {
        let (parents, mutants): (Vec<_>, Vec<_>) = (rejected.iter_mut())
            .filter(|it| it.compiled.has_met(backend))
            .filter_map(|Tested { compiled, origin, .. }| {
                Some((&origin.equivalent.as_ref()?.program, &mut compiled.entry.program))
            })
            .unzip();
        let outcomes = assessor.session.compile(backend, &parents, Request::to(Stage::Check))?;
        for (mutant, parent) in mutants.into_iter().zip(outcomes) {
            *mutant = mutant.promising_validity(parent.compilation == Compilation::Accepted)?;
        }
    }
    rejected.retain(|it| it.compiled.entry.program.expectation().compiles);
    let subjects = Vec::from_iter(rejected.iter().map(|it| it.compiled.subject(None)));
    let assessments = assessor.assess(&subjects, &tools.primary, Tracing::Off)?;
    rejected.into_iter().zip(assessments).for_each(|(it, found)| it.assessment = Some(found));
    Ok(())
}

/// Compiles the batch on the profiler's backend with that index, for the first time or again.
pub fn repeat(
    mut batch: Vec<Provisional>,
    backend: usize,
    tools: &Tools,
    assessor: &mut Assessor,
) -> Result<Vec<Provisional>> {
    let programs = batch.iter_mut().map(|it| &mut it.tested.compiled).collect();
    tools.profiler.compile(assessor.session, backend, programs, Stage::Compile)?;
    for Provisional { tested, .. } in &batch {
        assess_if_broken(&tested.compiled, tested.origin.equivalent.as_ref(), tools, assessor)?;
    }
    Ok(batch)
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
