//! The file that libFuzzer stores for a finding. It names the backends that show the bug, since
//! ClusterFuzzLite drops a crash that takes over 30 seconds to reproduce.

use crate::compiler::{Backend, Backends};
use crate::oracle::{Evidence, Symptom};
use crate::syntax::{Platform, Program};
use crate::triage::{Finding, Record, Store, read_entry, signature};
use anyhow::Result;
use std::path::Path;

const DIRECTIVE: &str = "TCE_BACKENDS:";

pub fn of_finding(finding: &Finding, backends: &Backends) -> Result<Program> {
    let program = read_entry(&finding.smallest_file())?.program;
    naming(&program, &needed_by(&finding.record, backends))
}

pub fn of_symptom(program: &Program, symptom: &Symptom, backends: &Backends) -> Result<Program> {
    let is_crash = signature(symptom).failure.is_crash();
    let is_difference = matches!(symptom.evidence, Evidence::Difference(_));
    naming(
        program,
        &needed(&symptom.backends, &symptom.witnesses, is_crash, is_difference, backends),
    )
}

fn naming(program: &Program, backends: &[&str]) -> Result<Program> {
    Ok(program.with_directive(&format!("{DIRECTIVE} {}", backends.join(", ")))?)
}

/// The enabled backends that the program names; none if it names none of them.
pub fn named_in(program: &Program, backends: &Backends) -> Vec<Backend> {
    let mut lines = program.text().lines().rev();
    let list = lines.find_map(|line| line.strip_prefix("// ")?.strip_prefix(DIRECTIVE));
    with_names(&list.unwrap_or_default().split(',').map(str::trim).collect::<Vec<_>>(), backends)
}

/// The enabled backends that the finding needs in whose folder `file` lies, if it lies in one.
pub fn named_beside(file: &Path, backends: &Backends) -> Vec<Backend> {
    let finding = || {
        let file = file.canonicalize().ok()?;
        let findings = Store::of(file.ancestors().nth(3)?).folders().ok()?;
        findings.into_iter().find(|finding| Some(finding.directory.as_path()) == file.parent())
    };
    finding().map_or(vec![], |found| with_names(&needed_by(&found.record, backends), backends))
}

/// Orders backends by what a cold compile costs.
pub fn cost_rank(backend: &Backend) -> (bool, bool, Platform) {
    (backend.is_variant, backend.platform != Platform::Jvm, backend.platform)
}

fn with_names(names: &[&str], backends: &Backends) -> Vec<Backend> {
    backends.enabled.iter().filter(|it| names.contains(&it.name.as_str())).cloned().collect()
}

fn needed_by<'a>(record: &Record, backends: &'a Backends) -> Vec<&'a str> {
    let (is_crash, is_difference) =
        (record.signature.failure.is_crash(), record.difference.is_some());
    needed(&record.backends, &record.witnesses, is_crash, is_difference, backends)
}

/// A crash needs one backend. Any other signature names every default backend that fails, and it
/// takes two witnesses to say which side of a difference is wrong.
fn needed<'a>(
    wrong: &[String],
    right: &[String],
    is_crash: bool,
    is_difference: bool,
    backends: &'a Backends,
) -> Vec<&'a str> {
    let among = |names: &[String]| -> Vec<&Backend> {
        let mut found: Vec<_> = backends.enabled.iter().collect();
        found.retain(|backend| names.contains(&backend.name));
        found.sort_by_key(|backend| cost_rank(backend));
        found
    };
    let (mut failing, mut witnesses) = (among(wrong), among(right));
    if is_crash {
        // The others may crash elsewhere.
        (failing, witnesses) = (among(&wrong[..wrong.len().min(1)]), vec![]);
    }
    let defaults = failing.iter().filter(|backend| !backend.is_variant).count();
    failing.truncate(defaults.max(1));
    witnesses.truncate(if is_difference { 2 } else { 1 });
    failing.into_iter().chain(witnesses).map(|backend| backend.name.as_str()).collect()
}
