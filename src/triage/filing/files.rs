//! The files that reproduce and describe a finding.

use super::markdown;
use super::standalone::standalone;
use crate::compiler::{Backends, Request, Run, Session, Stage};
use crate::oracle::{Evidence, Symptom};
use crate::syntax::Program;
use crate::triage::ask::{as_shown, cheapest, compile_one, parse};
use crate::triage::box_test::box_test;
use crate::triage::store::{Files, Finding, Record};
use crate::triage::symptom::signature;
use anyhow::Result;
use std::path::Path;

const SCRIPT: &str = "reproduce.sh";
/// The program as an oracle's backend compiles and calls it.
const STANDALONE: &str = "standalone.kt";

/// The scripts and the box test.
pub fn reproducers(
    session: &mut Session,
    backends: &Backends,
    program: &Program,
    symptom: &Symptom,
) -> Result<Files> {
    let failing = cheapest(backends, &symptom.backends);
    let mut files = Files::new();
    let plain = &as_shown(session, program, symptom.traced)?;
    let oracle = failing.filter(|backend| backend.is_oracle());
    let treated = oracle.map(|it| standalone(session, it, plain, symptom)).transpose()?;
    files.extend(treated.as_ref().map(|treated| (STANDALONE, treated.text().into())));
    let program = treated.as_ref().unwrap_or(plain);
    let stage =
        if signature(symptom).failure.shows_in_compiling() { Stage::Compile } else { Stage::Run };
    let witness = cheapest(backends, &symptom.witnesses).filter(|_| stage == Stage::Run);
    let right = match (witness, &symptom.evidence) {
        (None, _) | (_, Evidence::FailedSelfCheck { .. }) => None,
        (Some(witness), _) => compile_one(session, witness, plain, Request::to(stage))?.run,
    };
    files.extend(failing.map(|backend| (SCRIPT, backend.stock_script(program, stage))));
    files.extend(witness.map(|backend| ("expected.sh", backend.stock_script(plain, stage))));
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

/// A directive that is taken out leaves spaces, so that offsets hold.
pub fn without_blanked_lines(text: &str) -> String {
    text.split_inclusive('\n').filter(|line| *line == "\n" || !line.trim().is_empty()).collect()
}

/// Adds the files that describe the record. The report quotes those among `files`, or else those
/// in `folder`.
pub fn add_reports(files: &mut Files, record: &Record, program: &Program, folder: Option<&Path>) {
    let [script, standalone] = [SCRIPT, STANDALONE].map(|wanted| {
        let given = files.iter().find(|(name, _)| *name == wanted).map(|(_, text)| text.clone());
        given.or_else(|| std::fs::read_to_string(folder?.join(wanted)).ok())
    });
    let program = standalone.as_deref().unwrap_or(program.text());
    files.push(("symptom.txt", record.detail.clone()));
    files.push(("report.md", markdown::report(record, program, script.as_deref())));
}

/// Writes a finding's record, its reports and `files`.
pub fn rewrite(finding: &Finding, mut files: Files, program: &Program) -> Result<()> {
    add_reports(&mut files, &finding.record, program, Some(&finding.directory));
    finding.write(&files)
}
