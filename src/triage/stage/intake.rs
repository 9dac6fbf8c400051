//! Taking in what the oracle saw.

use super::events::Sighting;
use super::job::{Job, Purpose};
use super::state::State;
use super::triage::Triage;
use crate::compiler::Session;
use crate::oracle::{Evidence, Judgement, Subject, Symptom};
use crate::skeleton::Entry;
use crate::triage::filing;
use crate::triage::grouping::Features;
use crate::triage::recheck::confirm;
use crate::triage::store::{EQUIVALENT, ORIGINAL, Record, UNCONFIRMED};
use crate::triage::symptom::signature;
use anyhow::Result;

impl Triage {
    /// Takes in all that the oracle said of a program, and tells what became of each symptom.
    pub fn submit_judgement(
        &self,
        session: &mut Session,
        subject: &Subject,
        judgement: &Judgement,
    ) -> Result<Vec<Sighting>> {
        for excuse in &judgement.excuses {
            self.dismiss(excuse.rule, &excuse.reason, subject.entry, &excuse.symptom)?;
        }
        judgement.symptoms.iter().map(|symptom| self.submit(session, subject, symptom)).collect()
    }

    /// A symptom is confirmed here only if it is unlike every stored one.
    pub fn submit(
        &self,
        session: &mut Session,
        subject: &Subject,
        symptom: &Symptom,
    ) -> Result<Sighting> {
        let entry = subject.entry;
        let features = Features::of(session, &entry.program)?;
        self.try_earlier(session, &signature(symptom))?;
        if let Some(sighting) = self.recognise(&mut self.state(), subject, symptom, &features)? {
            return Ok(sighting);
        }
        let Some(symptom) = confirm(session, &self.backends, subject, symptom)? else {
            self.dismiss(
                UNCONFIRMED,
                "it did not repeat alone on the stock compiler",
                entry,
                symptom,
            )?;
            return Ok(Sighting::Unconfirmed);
        };
        let record = self.record(entry, &symptom);
        self.try_earlier(session, &record.signature)?;
        let mut files = filing::reproducers(session, &self.backends, &entry.program, &symptom)?;
        files.extend(filing::reports(&record, &entry.program));
        files.push((ORIGINAL, entry.to_text()));

        // Another thread may have stored it meanwhile.
        let mut state = self.state();
        if let Some(sighting) = self.recognise(&mut state, subject, &symptom, &features)? {
            return Ok(sighting);
        }
        let finding = self.store.create(&filing::id(&symptom, &entry.program), record, &files)?;
        let (path, title) = (finding.directory.clone(), finding.record.title.clone());
        state.jobs.push(Job::new(Purpose::Reduce, finding.clone(), Some(symptom)));
        state.new.insert(finding.id.clone());
        state.put(finding, features);
        Ok(Sighting::New { path, title })
    }

    fn record(&self, entry: &Entry, symptom: &Symptom) -> Record {
        filing::new_record(entry, symptom, &self.backends.toolchain.build)
    }

    fn dismiss(&self, kind: &str, reason: &str, entry: &Entry, symptom: &Symptom) -> Result<()> {
        self.state().sampler.add(kind, reason, &self.record(entry, symptom), &entry.program)
    }

    /// Settles or queues the symptom, unless it is surely new.
    fn recognise(
        &self,
        state: &mut State,
        subject: &Subject,
        symptom: &Symptom,
        features: &Features,
    ) -> Result<Option<Sighting>> {
        let (entry, index) = (subject.entry, &mut state.index);
        let (id, record) = (filing::id(symptom, &entry.program), self.record(entry, symptom));
        let (signature, known) =
            (&record.signature, |ticket: &str| Sighting::Known { ticket: ticket.into() });
        let full = signature.clone().of_reduced(&features.constructs);
        if let Some(ticket) = self.known.ticket_of(&full, &record.detail) {
            return Ok(Some(known(ticket)));
        }
        let stored = (index.with_signature(signature))
            .or_else(|| index.with_trigger(signature, features.trigger.as_ref()?))
            .or_else(|| index.triggered_by(&record))
            .or_else(|| index.found_by(&record));
        let finding = index.findings.get_mut(stored.as_ref().unwrap_or(&id));
        if let Some(finding) = finding.filter(|finding| !finding.record.dormant) {
            finding.record.absorb(&record);
            finding.write(&[])?;
            if finding.id != id || signature.failure.identifies_a_bug() {
                finding.add_example(entry.program.text(), false)?;
            }
            let ticket = self.known.ticket_of_finding(&finding.record);
            return Ok(Some(ticket.map_or(Sighting::SeenAgain, known)));
        }
        // All that speaks against the program is that it differs from its equivalent.
        let needs_equivalent =
            matches!(symptom.evidence, Evidence::Difference(_)) && symptom.witnesses.is_empty();
        let is_doubtful = index.like(signature).next().is_some()
            || needs_equivalent
            || self.known.ticket_of_program(symptom, features).is_some();
        if signature.failure.identifies_a_bug() || !is_doubtful {
            return Ok(None);
        }
        if !state.pending.contains(&id) {
            let equivalent = subject.equivalent.filter(|_| needs_equivalent);
            let mut files = vec![(ORIGINAL, entry.to_text())];
            files.extend(equivalent.map(|it| (EQUIVALENT, it.program.text().into())));
            let pending = self.store.pending().create(&id, record, &files)?;
            state.pending.insert(pending.id.clone());
            state.jobs.push(Job::new(Purpose::Group, pending, Some(symptom.clone())));
        }
        Ok(Some(Sighting::Queued))
    }
}
