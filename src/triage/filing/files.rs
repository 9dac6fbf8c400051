//! The files that reproduce and describe a finding.

use super::markdown;
use crate::compiler::{Backends, Request, Run, Session, Stage};
use crate::oracle::{Evidence, Symptom};
use crate::syntax::Program;
use crate::triage::ask::{as_shown, cheapest, compile_one, parse};
use crate::triage::box_test::box_test;
use crate::triage::store::{Files, Record};
use crate::triage::symptom::signature;
use anyhow::Result;

/// The scripts and the box test.
pub fn reproducers(
    session: &mut Session,
    backends: &Backends,
    program: &Program,
    symptom: &Symptom,
) -> Result<Files> {
    let program = &as_shown(session, program, symptom.traced)?;
    let stage =
        if signature(symptom).failure.shows_in_compiling() { Stage::Compile } else { Stage::Run };
    let failing = cheapest(backends, &symptom.backends);
    let witness = cheapest(backends, &symptom.witnesses).filter(|_| stage == Stage::Run);
    let right = match (witness, &symptom.evidence) {
        (None, _) | (_, Evidence::FailedSelfCheck { .. }) => None,
        (Some(witness), _) => compile_one(session, witness, program, Request::to(stage))?.run,
    };
    let mut files = Files::new();
    files.extend(failing.map(|backend| ("reproduce.sh", backend.stock_script(program, stage))));
    files.extend(witness.map(|backend| ("expected.sh", backend.stock_script(program, stage))));
    let test = test_of(session, program, right.as_ref())?;
    files.extend(test.map(|test| ("box.kt", without_blanked_lines(test.text()))));
    Ok(files)
}

/// The program as a box test that expects the `right` run.
pub fn test_of(
    session: &mut Session,
    program: &Program,
    right: Option<&Run>,
) -> Result<Option<Program>> {
    Ok(parse(session, program)?.and_then(|tree| box_test(&tree, right)))
}

fn without_blanked_lines(text: &str) -> String {
    text.split_inclusive('\n').filter(|line| *line == "\n" || !line.trim().is_empty()).collect()
}

pub fn reports(record: &Record, program: &Program) -> Files {
    vec![
        ("symptom.txt", record.detail.clone()),
        ("report.md", markdown::report(record, program.text())),
    ]
}
