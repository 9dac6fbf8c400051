//! What goes into a finding's folder.

use super::box_test::box_test;
use super::confirm::cheapest;
use super::constructs::constructs;
use super::record::{FORMAT, Record, StoredDifference, StoredStep};
use super::reduction::is_valid_by_construction;
use super::store::{Files, short_hash};
use super::trial::compile_one;
use super::{describe, markdown, signature};
use crate::compiler::{Backends, Session, Stage};
use crate::oracle::{Evidence, Symptom, trace};
use crate::skeleton::Entry;
use crate::syntax::Program;
use anyhow::Result;
use std::collections::BTreeSet;

/// A crash has the same id on every machine. Other bugs share signatures, so their program counts too.
pub fn id(symptom: &Symptom, program: &Program) -> String {
    let signature = signature(symptom);
    let telling = if signature.identifies_a_bug() { "" } else { program.text() };
    format!("{}-{}", symptom.verdict(), short_hash(&format!("{signature}{telling}")))
}

pub fn new_record(entry: &Entry, symptom: &Symptom, build: &str) -> Record {
    let steps = entry.lineage.steps.iter().map(|step| StoredStep {
        mutator: step.mutator.clone(),
        kind: step.kind.clone(),
        place: step.place.clone(),
    });
    let mut record = Record {
        format: FORMAT,
        build: build.into(),
        seed: entry.lineage.seed.clone(),
        generation: entry.lineage.generation,
        steps: steps.collect(),
        hits: 1,
        hits_by_mutator: mutators(entry).into_iter().map(|mutator| (mutator, 1)).collect(),
        ..Record::default()
    };
    describe_in(&mut record, symptom, None);
    record.on_invalid_code &= !is_valid_by_construction(entry);
    record
}

pub fn mutators(entry: &Entry) -> BTreeSet<String> {
    entry.lineage.steps.iter().map(|step| step.mutator.clone()).collect()
}

/// Sets what depends on which backends have the bug.
pub fn name_in(record: &mut Record, symptom: &Symptom, reduced: Option<&Program>) {
    let cheap = signature(symptom);
    record.signature =
        reduced.map_or(cheap.to_string(), |program| cheap.with_constructs(&constructs(program)));
    record.title = markdown::title(symptom, reduced);
    record.backends = symptom.backends.clone();
    record.witnesses = symptom.witnesses.clone();
    record.ran = match symptom.evidence {
        Evidence::Crash(_) | Evidence::CompilerHang(_) | Evidence::Rejection { .. } => vec![],
        _ => [&symptom.backends[..], &symptom.witnesses].concat(),
    };
}

/// Sets all that depends on the symptom. `reduced` is the program that reduction ended with.
pub fn describe_in(record: &mut Record, symptom: &Symptom, reduced: Option<&Program>) {
    name_in(record, symptom, reduced);
    record.reduced = reduced.is_some();
    record.verdict = symptom.verdict().to_string();
    record.in_frontend =
        matches!(&symptom.evidence, Evidence::Crash(crash) if !crash.after_frontend);
    record.on_invalid_code = record.in_frontend && symptom.witnesses.is_empty();
    record.traced = symptom.traced;
    record.summary = describe::summary(symptom);
    record.detail = describe::detail(symptom);
    record.difference = match symptom.evidence.clone() {
        Evidence::Difference(sides) => Some(StoredDifference {
            line: sides.line,
            expected: sides.expected,
            actual: sides.actual,
        }),
        _ => None,
    };
}

/// The scripts and the box test.
pub fn reproducers(
    session: &mut Session,
    backends: &Backends,
    program: &Program,
    symptom: &Symptom,
) -> Result<Files> {
    let traced = trace(program).filter(|_| symptom.traced).map(|traced| traced.program);
    let program = traced.as_ref().unwrap_or(program);
    let failing = cheapest(backends, &symptom.backends);
    let witness = cheapest(backends, &symptom.witnesses);
    let stage = match symptom.evidence {
        Evidence::Crash(_) | Evidence::CompilerHang(_) | Evidence::Rejection { .. } => {
            Stage::Compile
        }
        _ => Stage::Run,
    };
    let is_self_evident =
        stage == Stage::Compile || matches!(symptom.evidence, Evidence::FailedSelfCheck { .. });
    let right = match witness.filter(|_| !is_self_evident) {
        Some(witness) => compile_one(session, witness, program, Stage::Run)?.run,
        None => None,
    };
    let mut files = Files::new();
    files.extend(failing.map(|backend| ("reproduce.sh", backend.stock_script(program, stage))));
    let witness = witness.filter(|_| stage == Stage::Run);
    files.extend(witness.map(|backend| ("expected.sh", backend.stock_script(program, stage))));
    files.extend(box_test(program, right.as_ref()).map(|test| ("box.kt", tidy(test.text()))));
    Ok(files)
}

/// Without the lines that were blanked.
fn tidy(text: &str) -> String {
    text.split_inclusive('\n').filter(|line| *line == "\n" || !line.trim().is_empty()).collect()
}

pub fn reports(record: &Record, program: &Program) -> Files {
    vec![
        ("symptom.txt", record.detail.clone()),
        ("report.md", markdown::report(record, program.text())),
    ]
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
