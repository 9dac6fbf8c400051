//! The record of a symptom.

use super::markdown::title;
use crate::oracle::{Evidence, Symptom};
use crate::skeleton::Entry;
use crate::syntax::Program;
use crate::triage::store::{Divergence, MutationStep, Record, now, short_hash};
use crate::triage::symptom::{describe, signature};
use crate::{call, hierarchy};

/// A crash has the same id on every machine. Other bugs share signatures, so their program counts too.
pub fn id(symptom: &Symptom, program: &Program) -> String {
    let signature = signature(symptom);
    let telling = if signature.failure.identifies_a_bug() { "" } else { program.text() };
    format!("{}-{}", symptom.verdict(), short_hash(&format!("{signature}{telling}")))
}

/// No two sightings share one, unless they are of one program on one build and backend.
pub fn sighting_id(record: &Record, program: &Program) -> String {
    let Record { signature, build, backends, .. } = record;
    let all = format!("{signature}{build}{backends:?}{}", program.text());
    format!("{}-{}", record.verdict(), short_hash(&all))
}

pub fn new_record(entry: &Entry, symptom: &Symptom, build: &str) -> Record {
    let steps = entry.lineage.steps.iter().map(|step| MutationStep {
        mutator: step.mutator.clone(),
        kind: step.kind.clone(),
        place: step.place.clone(),
    });
    let mut record = Record {
        build: build.into(),
        seed: entry.lineage.seed.clone(),
        generation: entry.lineage.generation,
        hits: 1,
        seen_at: now(),
        hits_by_mutator: steps.clone().map(|step| (step.mutator, 1)).collect(),
        steps: steps.collect(),
        ..Record::default()
    };
    describe_in(&mut record, symptom, None);
    record.on_invalid_code &= !entry.expectation().compiles;
    record
}

/// Sets what depends on which backends have the bug. `constructs` are those of the reduced program.
pub fn name_in(record: &mut Record, symptom: &Symptom, constructs: Option<&[&str]>) {
    record.signature =
        constructs.map_or(signature(symptom), |it| signature(symptom).of_reduced(it));
    let shape = record.shape().map(|it| call::mechanism(it).unwrap_or_else(|| it.clone()));
    let shape = shape.as_ref().map(hierarchy::most_telling);
    record.title = title(symptom, shape.as_deref().or(constructs).unwrap_or_default());
    record.backends = symptom.backends.clone();
    record.witnesses = symptom.witnesses.clone();
}

/// Sets all that depends on the symptom.
pub fn describe_in(record: &mut Record, symptom: &Symptom, constructs: Option<&[&str]>) {
    name_in(record, symptom, constructs);
    record.reduced = constructs.is_some();
    record.in_frontend = matches!(&symptom.evidence, Evidence::Crash(it) if !it.after_frontend);
    record.on_invalid_code = record.in_frontend && symptom.witnesses.is_empty();
    record.traced = symptom.traced;
    record.summary = describe::summary(symptom);
    record.detail = describe::detail(symptom);
    record.difference = match symptom.evidence.clone() {
        Evidence::Difference(it) => {
            Some(Divergence { line: it.line, expected: it.expected, actual: it.actual })
        }
        _ => None,
    };
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::Crash;
    use crate::skeleton::Step;

    #[test]
    fn a_frontend_crash_on_a_mutant_that_keeps_its_meaning_is_on_valid_code() {
        let evidence = Evidence::Crash(Crash { causes: vec![], after_frontend: false });
        let symptom = Symptom { backends: vec![], witnesses: vec![], traced: false, evidence };
        let mut mutant = Entry::untyped(Program::parse("fun box() = \"OK\"").unwrap());
        mutant.lineage.steps.push(Step::default());
        assert!(!new_record(&mutant, &symptom, "").on_invalid_code);
        mutant.program = mutant.program.without_self_check().unwrap();
        assert!(new_record(&mutant, &symptom, "").on_invalid_code);
    }
}
