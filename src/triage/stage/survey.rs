//! Asking the other backends about reduced programs.

use super::events::News;
use super::triage::Triage;
use crate::compiler::{Backends, Session};
use crate::oracle::{Subject, Symptom, judge};
use crate::skeleton::Entry;
use crate::syntax::Program;
use crate::triage::ask::{self, cheapest, defaults_and, in_batches};
use crate::triage::grouping::{Features, Index};
use crate::triage::store::{Basis, Finding, Need, Placement, Record, read_entry};
use crate::triage::symptom::{Failure, describe, signature};
use crate::triage::{assess, filing};
use anyhow::Result;

/// The backend that a finding was reduced on, and its witness.
fn own_backends(backends: &Backends, record: &Record) -> Vec<String> {
    let own = [&record.backends, &record.witnesses].map(|names| cheapest(backends, names));
    own.into_iter().flatten().map(|backend| backend.name.clone()).collect()
}

/// Whether a default backend has had no word on the reduced program. A trophy's are known.
pub fn is_needed(backends: &Backends, record: &Record) -> bool {
    let mut asked = own_backends(backends, record);
    asked.truncate(if record.signature.failure.is_crash() { 1 } else { 2 });
    record.trophy.is_none()
        && !cheapest(backends, &record.backends).is_some_and(|it| it.is_oracle())
        // The platforms share one frontend.
        && !matches!(record.signature.failure, Failure::FalseError { .. })
        && backends.enabled.iter().any(|it| !it.is_variant && !asked.contains(&it.name))
}

impl Triage {
    /// Has every default backend judge these reduced findings, and notes who has each bug.
    pub(super) fn survey(&self, session: &mut Session, ids: &[String]) -> Result<Vec<News>> {
        let mut news = Vec::new();
        ids.iter().try_for_each(|id| self.assess_earlier(session, id))?;
        for traced in [false, true] {
            let stored = ids.iter().filter_map(|id| self.state().index.findings.get(id).cloned());
            let (entries, findings): (Vec<_>, Vec<_>) = stored
                .filter(|finding| finding.record.awaits_survey && finding.record.traced == traced)
                .filter_map(|finding| Some((read_entry(&finding.smallest_file()).ok()?, finding)))
                .unzip();
            let own = findings.iter().flat_map(|it| own_backends(&self.backends, &it.record));
            let asked = defaults_and(&self.backends, &Vec::from_iter(own));
            let subjects = Vec::from_iter(entries.iter().map(Subject::new));
            let judgements = judge(session, &subjects, in_batches(&asked, traced))?;
            for ((finding, entry), judged) in findings.iter().zip(&entries).zip(judgements) {
                self.name_backends(session, finding, &entry.program, &judged.symptoms)?;
                news.extend(self.take_in(
                    session,
                    &finding.id,
                    &entry.program,
                    &judged.symptoms,
                )?);
            }
        }
        Ok(news)
    }

    /// Assesses a finding that an earlier version of the tool has reduced.
    fn assess_earlier(&self, session: &mut Session, id: &str) -> Result<()> {
        let stored = self.state().index.findings.get(id).cloned();
        let Some(mut stored) = stored.filter(|it| !it.record.assessment.is_whole()) else {
            return Ok(());
        };
        let Ok(Entry { program, .. }) = read_entry(&stored.smallest_file()) else { return Ok(()) };
        assess::fully(session, &self.backends, &mut stored.record, &program)?;
        let mut state = self.state();
        let Some(finding) = state.index.findings.get_mut(id) else { return Ok(()) };
        finding.record.assessment = stored.record.assessment;
        filing::rewrite(finding, vec![], &program)
    }

    /// One program often crashes each backend in a place of its own. Asking about that at once
    /// spares the reduction of each.
    pub(super) fn take_in_siblings(
        &self,
        session: &mut Session,
        finding: &Finding,
        program: &Program,
    ) -> Result<Vec<News>> {
        let original = |finding: &Finding| std::fs::read(finding.original_file()).ok();
        let is_sibling = |other: &&Finding| {
            [finding, other].iter().all(|it| it.record.signature.failure.is_crash())
                && !other.record.reduced
                && original(other) == original(finding)
        };
        let asked = Vec::from_iter(
            (self.state().index.findings.values().filter(is_sibling))
                .filter_map(|sibling| cheapest(&self.backends, &sibling.record.backends).cloned()),
        );
        let symptoms =
            ask::symptoms(session, &Entry::untyped(program.clone()), in_batches(&asked, false))?;
        self.take_in(session, &finding.id, program, &symptoms)
    }

    fn name_backends(
        &self,
        session: &mut Session,
        finding: &Finding,
        program: &Program,
        symptoms: &[Symptom],
    ) -> Result<()> {
        let wanted = &finding.record.signature.failure;
        let same = Vec::from_iter(symptoms.iter().filter(|it| signature(it).failure == *wanted));
        let backends = Vec::from_iter(same.iter().flat_map(|seen| seen.backends.clone()));
        let symptom = same.first().map(|&first| Symptom { backends, ..first.clone() });
        // Of two backends that differed, the others may side with the one that was blamed.
        let blamed = cheapest(&self.backends, &finding.record.backends);
        let turned = symptom.as_ref().filter(|symptom| {
            !wanted.is_crash() && blamed.is_some_and(|it| !symptom.backends.contains(&it.name))
        });
        let files = match turned {
            Some(symptom) => filing::reproducers(session, &self.backends, program, symptom)?,
            None => vec![],
        };
        let constructs = Features::of(session, program)?.constructs;
        let mut state = self.state();
        let Some(finding) = state.index.findings.get_mut(&finding.id) else { return Ok(()) };
        if let Some(symptom) = &symptom {
            let update = if turned.is_some() { filing::describe_in } else { filing::name_in };
            update(&mut finding.record, symptom, Some(&constructs));
        }
        finding.record.awaits_survey = false;
        if !assess::is_only_on_variants(&self.backends, &finding.record) {
            finding.record.assessment.needs.retain(|need| !matches!(need, Need::Variant(_)));
        }
        filing::rewrite(finding, files, program)
    }

    /// A fault in shared code surfaces elsewhere in each backend. So the other crashes of a reduced
    /// program are the same bug, unless they have been reduced to quite different programs.
    fn take_in(
        &self,
        session: &mut Session,
        id: &str,
        program: &Program,
        symptoms: &[Symptom],
    ) -> Result<Vec<News>> {
        let crashes = Vec::from_iter(symptoms.iter().filter(|it| signature(it).failure.is_crash()));
        if crashes.is_empty() {
            return Ok(vec![]);
        }
        crashes.iter().try_for_each(|crash| self.try_earlier(session, &signature(crash)))?;
        let features = Features::of(session, program)?;
        let mut state = self.state();
        let index = &mut state.index;
        let finding = index.findings.get(id).filter(|it| it.record.signature.failure.is_crash());
        let Some(mut finding) = finding.cloned() else { return Ok(vec![]) };
        let siblings = add_crashes(index, &mut finding.record, &features, &crashes);
        finding.record.aliases.extend(siblings.iter().flat_map(|it| it.record.aliases.clone()));
        filing::rewrite(&finding, vec![], program)?;
        let into = finding.directory.clone();
        index.findings.insert(id.into(), finding);
        let mut news = Vec::new();
        for mut sibling in siblings {
            news.push(News::Merged { path: sibling.directory.clone(), into: into.clone() });
            state.withdraw(&mut sibling, Some(id))?;
            state.enter(sibling, Placement::new(id, Basis::Program), None)?;
        }
        Ok(news)
    }
}

/// Makes the crashes aliases of `record`, and takes the findings that they belong to out of the index.
fn add_crashes(
    index: &mut Index,
    record: &mut Record,
    features: &Features,
    crashes: &[&Symptom],
) -> Vec<Finding> {
    let mut merged = Vec::new();
    for crash in crashes {
        let signature = signature(crash);
        if !record.could_be(&signature) {
            let other = index.with_signature(&signature);
            let there = Record { signature: signature.clone(), ..record.clone() };
            match other.or_else(|| index.most_like(&there, features)) {
                Some(other) if index.is_unlike(&other, features) => continue,
                other => merged.extend(other.and_then(|other| index.findings.remove(&other))),
            }
            record.aliases.insert(signature.of_reduced(&features.constructs));
            record.detail +=
                &format!("\nOn {}: {}", crash.backends.join(", "), describe::detail(crash));
        }
        record.add_backends(&crash.backends);
    }
    merged
}
