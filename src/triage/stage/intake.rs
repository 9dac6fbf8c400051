//! Taking in what the oracle saw.

use super::events::Sighting;
use super::job::{Job, Purpose};
use super::state::State;
use super::triage::Triage;
use crate::compiler::Session;
use crate::oracle::{Evidence, Judgement, Subject, Symptom};
use crate::skeleton::Entry;
use crate::triage::grouping::Features;
use crate::triage::recheck::confirm;
use crate::triage::store::{Basis, EQUIVALENT, Files, ORIGINAL, Placement, Record, UNCONFIRMED};
use crate::triage::symptom::signature;
use crate::triage::{assess, filing};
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
        let before = session.cpu_time();
        let Some(symptom) = confirm(session, &self.backends, subject, symptom)? else {
            let reason = "it did not repeat alone on the stock compiler";
            self.dismiss(UNCONFIRMED, reason, entry, symptom)?;
            let placement = Placement::new(reason, Basis::Unconfirmed);
            self.log(&mut self.state(), subject, symptom, placement)?;
            return Ok(Sighting::Unconfirmed);
        };
        let mut record = self.record(entry, &symptom);
        self.try_earlier(session, &record.signature)?;
        assess::briefly(session, &self.backends, &mut record, &entry.program)?;
        let mut files = filing::reproducers(session, &self.backends, &entry.program, &symptom)?;
        files.push((ORIGINAL, entry.to_text()));

        // Another thread may have stored it meanwhile.
        let mut state = self.state();
        if let Some(sighting) = self.recognise(&mut state, subject, &symptom, &features)? {
            return Ok(sighting);
        }
        state.catalogue.name(&mut record, &features);
        assess::inherit(&state.catalogue, &mut record);
        filing::add_reports(&mut files, &record, &entry.program, None);
        let finding = self.store.create(&filing::id(&symptom, &entry.program), record, &files)?;
        let (id, path) = (finding.id.clone(), finding.directory.clone());
        let title = finding.record.named_title();
        state.enqueue(Job::new(Purpose::Reduce, finding.clone(), Some(symptom)));
        state.new.insert(id.clone());
        state.index.put(finding, features);
        state.charge(&id, session.cpu_time().saturating_sub(before).as_secs_f64(), false)?;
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
        let entry = subject.entry;
        let mut record = self.record(entry, symptom);
        let full = record.signature.clone().of_reduced(&features.constructs);
        if let Some(ticket) = self.known.ticket_of(&full, &record.detail) {
            self.log(state, subject, symptom, Placement::new(ticket, Basis::Listed))?;
            return Ok(Some(Sighting::Known { ticket: ticket.into() }));
        }
        state.catalogue.name(&mut record, features);
        let (id, index) = (filing::id(symptom, &entry.program), &state.index);
        let signature = &record.signature;
        let is_its_own = !signature.failure.identifies_a_bug()
            && index.findings.get(&id).is_some_and(|finding| !finding.record.dormant);
        let placement = (index.place(&record, features))
            .or_else(|| is_its_own.then(|| Placement::new(&id, Basis::Program)))
            .or_else(|| Some(Placement::new(index.guess(&record, features)?, Basis::Guess)));
        if let Some(placement) = placement {
            let finding = &index.findings[&placement.to];
            let ticket = self.known.ticket_of_finding(&finding.record).map(String::from);
            let ticket = ticket.or_else(|| self.known.why_settled(finding));
            self.log(state, subject, symptom, placement)?;
            return Ok(Some(
                ticket.map_or(Sighting::SeenAgain, |ticket| Sighting::Known { ticket }),
            ));
        }
        let is_doubtful = index.like(signature).next().is_some()
            || needs_equivalent(symptom)
            || self.known.ticket_of_program(symptom, features).is_some();
        if signature.failure.identifies_a_bug() || !is_doubtful {
            return Ok(None);
        }
        if !state.pending.contains(&id) {
            let pending = self.store.pending().create(&id, record, &programs(subject, symptom))?;
            state.pending.insert(pending.id.clone());
            state.enqueue(Job::new(Purpose::Group, pending, Some(symptom.clone())));
        }
        Ok(Some(Sighting::Queued))
    }

    /// Enters a sighting that founds no finding. One that is logged already only counts again.
    fn log(
        &self,
        state: &mut State,
        subject: &Subject,
        symptom: &Symptom,
        placement: Placement,
    ) -> Result<()> {
        let (record, placed) = (self.record(subject.entry, symptom), self.store.placed());
        let id = filing::sighting_id(&record, &subject.entry.program);
        if !placed.has(&id) {
            let sighting = placed.create(&id, record, &programs(subject, symptom))?;
            return state.enter(sighting, placement, Some(symptom));
        }
        let finding = placement.finding().and_then(|id| state.index.findings.get_mut(id));
        finding.map_or(Ok(()), |finding| {
            finding.record.absorb(&record);
            finding.write(&[])
        })
    }
}

/// Whether all that speaks against the program is that it differs from its equivalent.
fn needs_equivalent(symptom: &Symptom) -> bool {
    matches!(symptom.evidence, Evidence::Difference(_)) && symptom.witnesses.is_empty()
}

fn programs(subject: &Subject, symptom: &Symptom) -> Files {
    let equivalent = subject.equivalent.filter(|_| needs_equivalent(symptom));
    let equivalent = equivalent.map(|it| (EQUIVALENT, it.program.text().into()));
    [(ORIGINAL, subject.entry.to_text())].into_iter().chain(equivalent).collect()
}
