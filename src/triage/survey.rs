//! Asking the other backends about reduced programs. A JS or Wasm link costs as much as a whole
//! reduction on the JVM, however small the program, so several findings share one.

use super::campaign::{State, Triage};
use super::confirm::cheapest;
use super::constructs::{Makeup, constructs};
use super::store::{Finding, read_entry};
use super::{Bug, News, Record, describe, filing, signature};
use crate::compiler::{Backend, Backends, Session};
use crate::oracle::{Plan, Subject, Symptom, Tracing, judge};
use crate::skeleton::Entry;
use crate::syntax::Program;
use anyhow::Result;

/// The backend that a finding was reduced on, and its witness.
fn own_backends<'a>(backends: &'a Backends, record: &Record) -> Vec<&'a Backend> {
    let own = [&record.backends, &record.witnesses].map(|names| cheapest(backends, names));
    own.into_iter().flatten().collect()
}

/// Whether a default backend has had no word on the reduced program.
pub fn is_needed(backends: &Backends, record: &Record) -> bool {
    let own = own_backends(backends, record);
    let asked = if record.verdict == "crash" { &own[..own.len().min(1)] } else { &own };
    let mut defaults = backends.enabled.iter().filter(|backend| !backend.is_variant);
    defaults.any(|backend| asked.iter().all(|own| own.name != backend.name))
}

impl Triage {
    /// Has every default backend judge these reduced findings, and notes who has each bug.
    pub(super) fn survey(&self, session: &mut Session, ids: &[String]) -> Result<Vec<News>> {
        let mut news = Vec::new();
        for (traced, tracing) in [(false, Tracing::Off), (true, Tracing::On)] {
            let findings = self.with_programs(ids, |record| record.traced == traced);
            let own = findings.iter().flat_map(|(it, _)| own_backends(&self.backends, &it.record));
            let own: Vec<&String> = own.map(|backend| &backend.name).collect();
            let mut asked = self.backends.enabled.clone();
            asked.retain(|backend| !backend.is_variant || own.contains(&&backend.name));
            let subjects = Vec::from_iter(findings.iter().map(|(_, entry)| Subject::new(entry)));
            let plan = Plan { backends: &asked, tracing, pristine: false };
            for ((finding, entry), judged) in findings.iter().zip(judge(session, &subjects, plan)?)
            {
                self.name_backends(session, finding, &entry.program, &judged.symptoms)?;
                news.extend(self.state().take_in(&finding.id, &entry.program, &judged.symptoms)?);
            }
        }
        Ok(news)
    }

    /// One program often crashes each backend in a place of its own. Asking about that at once
    /// spares the reduction of each.
    pub(super) fn take_in_siblings(&self, session: &mut Session, id: &str) -> Result<Vec<News>> {
        let findings = self.with_programs(&[id.into()], |record| record.verdict == "crash");
        let Some((finding, entry)) = findings.first() else { return Ok(vec![]) };
        let original = |finding: &Finding| std::fs::read(finding.original_file()).ok();
        let mut siblings = Vec::from_iter(self.state().ledger.findings.values().cloned());
        siblings.retain(|other| {
            !other.record.reduced
                && other.record.verdict == "crash"
                && original(other) == original(finding)
        });
        let asked = siblings.iter().filter_map(|it| cheapest(&self.backends, &it.record.backends));
        let asked = Vec::from_iter(asked.cloned());
        if asked.is_empty() {
            return Ok(vec![]);
        }
        let plan = Plan { backends: &asked, tracing: Tracing::Off, pristine: false };
        let judged = judge(session, &[Subject::new(entry)], plan)?;
        let symptoms = Vec::from_iter(judged.into_iter().flat_map(|judged| judged.symptoms));
        self.state().take_in(id, &entry.program, &symptoms)
    }

    fn with_programs(
        &self,
        ids: &[String],
        fits: impl Fn(&Record) -> bool,
    ) -> Vec<(Finding, Entry)> {
        let state = self.state();
        let findings = ids.iter().filter_map(|id| state.ledger.findings.get(id));
        let findings = findings.filter(|finding| fits(&finding.record));
        findings
            .filter_map(|it| Some((it.clone(), read_entry(&it.smallest_file()).ok()?)))
            .collect()
    }

    fn name_backends(
        &self,
        session: &mut Session,
        finding: &Finding,
        program: &Program,
        symptoms: &[Symptom],
    ) -> Result<()> {
        let wanted = super::Signature::parse(&finding.record.signature);
        let same = Vec::from_iter(symptoms.iter().filter(|it| signature(it).is_same_kind(&wanted)));
        let backends = Vec::from_iter(same.iter().flat_map(|seen| seen.backends.clone()));
        let symptom = same.first().map(|&first| Symptom { backends, ..first.clone() });
        // Of two backends that differed, the others may side with the one that was blamed.
        let blamed = cheapest(&self.backends, &finding.record.backends);
        let turned = symptom.as_ref().filter(|symptom| {
            !wanted.is_crash() && blamed.is_some_and(|it| !symptom.backends.contains(&it.name))
        });
        let mut files = match turned {
            Some(symptom) => filing::reproducers(session, &self.backends, program, symptom)?,
            None => vec![],
        };
        let mut state = self.state();
        let Some(finding) = state.ledger.findings.get_mut(&finding.id) else { return Ok(()) };
        match (turned, &symptom) {
            (Some(symptom), _) => filing::describe_in(&mut finding.record, symptom, Some(program)),
            (None, Some(symptom)) => filing::name_in(&mut finding.record, symptom, Some(program)),
            (None, None) => {}
        }
        finding.record.awaits_survey = false;
        files.extend(filing::reports(&finding.record, program));
        finding.write(&files)
    }
}

impl State {
    /// A fault in shared code surfaces elsewhere in each backend. So the other crashes of a reduced
    /// program are the same bug, unless they have been reduced to quite different programs.
    fn take_in(&mut self, id: &str, program: &Program, symptoms: &[Symptom]) -> Result<Vec<News>> {
        let crash = self.ledger.findings.get(id).filter(|it| it.record.verdict == "crash");
        let Some(mut finding) = crash.cloned() else { return Ok(vec![]) };
        let bug = Bug::of_record(&finding.record);
        let mut merged = Vec::new();
        for crash in symptoms.iter().filter(|seen| signature(seen).is_crash()) {
            let signature = signature(crash);
            if !bug.is_shown_by(crash) {
                let other = self.ledger.with_signature(&signature);
                let other =
                    other.or_else(|| self.ledger.group_of(&signature, program, &finding.record));
                if let Some(other) = other.map(|id| self.ledger.findings[&id].clone()) {
                    let makeup =
                        read_entry(&other.smallest_file()).map(|it| Makeup::of(&it.program));
                    let is_alike = makeup.is_ok_and(|it| it.is_same_bug(&Makeup::of(program)));
                    if other.record.reduced && !is_alike {
                        continue;
                    }
                    merged.extend(self.ledger.findings.remove(&other.id));
                }
                finding.record.aliases.insert(signature.with_constructs(&constructs(program)));
                finding.record.detail +=
                    &format!("\nOn {}: {}", crash.backends.join(", "), describe::detail(crash));
            }
            let known = finding.record.backends.clone();
            let further = crash.backends.iter().filter(|name| !known.contains(name));
            finding.record.backends.extend(further.cloned());
        }
        for sibling in &merged {
            finding.record.absorb(&sibling.record);
            finding.record.aliases.extend(sibling.record.aliases.iter().cloned());
            finding.add_example(&std::fs::read_to_string(sibling.smallest_file())?, false)?;
        }
        finding.write(&filing::reports(&finding.record, program))?;
        let into = finding.directory.clone();
        self.ledger.findings.insert(id.into(), finding);
        let announce = |sibling: Finding| {
            sibling.remove().map(|()| News::Merged { path: sibling.directory, into: into.clone() })
        };
        merged.into_iter().map(announce).collect()
    }
}
