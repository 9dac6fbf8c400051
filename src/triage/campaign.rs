//! Triage during a campaign: taking in symptoms from any thread. `work.rs` has the slow half.

use super::constructs::constructs;
use super::dismissed::{Dismissed, UNCONFIRMED};
use super::job::{Job, Purpose, needs_equivalent, program_trigger};
use super::ledger::Ledger;
use super::store::{EQUIVALENT, Finding, ORIGINAL};
use super::{Backlog, KnownBugs, Presence, Signature, Store, confirm, describe, filing, signature};
use crate::compiler::{Backends, Session};
use crate::config::Config;
use crate::oracle::{Judgement, Subject, Symptom};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// From this many hits on, the steps that cause a bug are not worth trying.
const HITS_THAT_EXHAUST: u64 = 3;

/// What became of a symptom.
#[derive(Debug, Clone, PartialEq)]
pub enum Sighting {
    New {
        path: PathBuf,
        title: String,
    },
    SeenAgain,
    Known {
        ticket: String,
    },
    /// It does not repeat alone on the stock compiler.
    Unconfirmed,
    /// Only reduction can tell whether it is new.
    Queued,
}

/// Where triage stands.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Summary {
    /// The distinct findings in the store, listed bugs aside, and how many of them this run added.
    pub findings: usize,
    pub new_findings: usize,
    /// The programs that wait to be reduced and grouped.
    pub pending: usize,
    /// This run's symptoms that did not repeat alone on the stock compiler.
    pub unconfirmed: u64,
    /// For each mutator, how many of the findings it was the first to show.
    pub by_mutator: BTreeMap<String, usize>,
    /// Sets of step kinds that keep hitting a bug which this compiler has.
    pub exhausted: Vec<BTreeSet<String>>,
    pub backlog: Option<Backlog>,
}

pub struct Triage {
    pub(super) store: Store,
    pub(super) known: KnownBugs,
    pub(super) backends: Backends,
    state: Mutex<State>,
}

pub(super) struct State {
    pub dismissed: Dismissed,
    pub ledger: Ledger,
    /// Those that no thread is working on.
    pub jobs: Vec<Job>,
    /// The reduced findings that wait for a survey, and that no thread is working on.
    pub unsurveyed: Vec<String>,
    /// The ids of the pending programs.
    pub pending: BTreeSet<String>,
    /// The triggers that turned out to be listed bugs, with their signatures.
    pub known_triggers: BTreeSet<(String, String)>,
}

impl Triage {
    /// Takes up the findings in `out`, and the work that an earlier campaign left there.
    pub fn open(out: &Path, config: &Config, backends: &Backends) -> Result<Self> {
        let (store, known) = (Store::of(out), KnownBugs::new(config)?);
        let mut state = State {
            dismissed: Dismissed::new(out, &backends.toolchain.build),
            ledger: Ledger::default(),
            jobs: vec![],
            unsurveyed: vec![],
            pending: BTreeSet::new(),
            known_triggers: BTreeSet::new(),
        };
        for finding in store.folders()? {
            if !finding.record.reduced && known.ticket_of_finding(&finding.record).is_none() {
                state.jobs.push(Job::new(Purpose::Reduce, finding.clone(), None));
            } else if finding.record.awaits_survey
                && finding.record.build == backends.toolchain.build
            {
                state.unsurveyed.push(finding.id.clone());
            }
            state.ledger.untried.insert(finding.id.clone());
            state.ledger.findings.insert(finding.id.clone(), finding);
        }
        for pending in store.pending().folders()? {
            state.pending.insert(pending.id.clone());
            state.jobs.push(Job::new(Purpose::Group, pending, None));
        }
        Ok(Self { store, known, backends: backends.clone(), state: Mutex::new(state) })
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes in all that the oracle said of a program, and tells what became of each symptom.
    pub fn submit_judgement(
        &self,
        session: &mut Session,
        subject: &Subject,
        judgement: &Judgement,
    ) -> Result<Vec<Sighting>> {
        for it in &judgement.excuses {
            self.state().dismissed.add_symptom(
                it.rule,
                &it.reason,
                &subject.entry.program,
                &it.symptom,
            )?;
        }
        judgement.symptoms.iter().map(|symptom| self.submit(session, subject, symptom)).collect()
    }

    /// Tries the findings of earlier campaigns that a symptom could belong to. One that this compiler
    /// has fixed must not hide a new bug, or a fix that is incomplete.
    pub(super) fn try_earlier(&self, session: &mut Session, signature: &Signature) -> Result<()> {
        let untried = self.state().ledger.untried_like(signature);
        for finding in untried {
            let presence = finding.recheck(session, &self.backends)?;
            let is_enabled =
                self.backends.enabled.iter().any(|it| finding.record.backends.contains(&it.name));
            // Without any of its backends, nothing says that it has changed.
            let dormant =
                if is_enabled { presence != Presence::Present } else { finding.record.dormant };
            let ledger = &mut self.state().ledger;
            ledger.untried.remove(&finding.id);
            if let Some(stored) = ledger.findings.get_mut(&finding.id)
                && std::mem::replace(&mut stored.record.dormant, dormant) != dormant
            {
                stored.write(&vec![])?;
            }
        }
        Ok(())
    }

    pub fn summary(&self) -> Summary {
        let unconfirmed = self.state().dismissed.count(UNCONFIRMED);
        Summary {
            findings: self.findings(),
            new_findings: self.new_findings(),
            pending: self.pending(),
            unconfirmed,
            by_mutator: self.findings_by_mutator(),
            exhausted: self.exhausted(),
            backlog: self.backlog(),
        }
    }

    /// Compiles nothing unless the symptom is unlike every stored one.
    pub fn submit(
        &self,
        session: &mut Session,
        subject: &Subject,
        symptom: &Symptom,
    ) -> Result<Sighting> {
        self.try_earlier(session, &signature(symptom))?;
        if let Some(sighting) = self.recognise(&mut self.state(), subject, symptom)? {
            return Ok(sighting);
        }
        let Some(symptom) = confirm(session, &self.backends, subject, symptom)? else {
            let (reason, program) =
                ("it did not repeat alone on the stock compiler", &subject.entry.program);
            self.state().dismissed.add_symptom(UNCONFIRMED, reason, program, symptom)?;
            return Ok(Sighting::Unconfirmed);
        };
        self.try_earlier(session, &signature(&symptom))?;
        let entry = subject.entry;
        let record = filing::new_record(entry, &symptom, &self.backends.toolchain.build);
        let mut files = filing::reproducers(session, &self.backends, &entry.program, &symptom)?;
        files.extend(filing::reports(&record, &entry.program));
        files.push((ORIGINAL, entry.to_text()));

        // Another thread may have stored it meanwhile.
        let mut state = self.state();
        if let Some(sighting) = self.recognise(&mut state, subject, &symptom)? {
            return Ok(sighting);
        }
        let finding = self.store.create(&filing::id(&symptom, &entry.program), record, &files)?;
        let (path, title) = (finding.directory.clone(), finding.record.title.clone());
        state.jobs.push(Job::new(Purpose::Reduce, finding.clone(), Some(symptom)));
        state.add(finding);
        Ok(Sighting::New { path, title })
    }

    /// Settles or queues the symptom, unless it is surely new.
    fn recognise(
        &self,
        state: &mut State,
        subject: &Subject,
        symptom: &Symptom,
    ) -> Result<Option<Sighting>> {
        let (entry, signature) = (subject.entry, signature(symptom));
        let program = &entry.program;
        let full = signature.with_constructs(&constructs(program));
        if let Some(ticket) = self.known.ticket_of_text(&full, &describe::detail(symptom)) {
            return Ok(Some(Sighting::Known { ticket: ticket.into() }));
        }
        let id = filing::id(symptom, program);
        let record = filing::new_record(entry, symptom, &self.backends.toolchain.build);
        let stored = state.ledger.with_signature(&signature);
        let stored =
            stored.or_else(|| state.ledger.with_trigger(&signature, &program_trigger(program)));
        let stored = stored.or_else(|| state.ledger.triggered_by(&record));
        let stored = stored.or_else(|| state.ledger.found_by(&record));
        let finding = state.ledger.findings.get_mut(stored.as_ref().unwrap_or(&id));
        if let Some(finding) = finding.filter(|finding| !finding.record.dormant) {
            finding.record.absorb(&record);
            finding.write(&vec![])?;
            if stored.is_some() && finding.id != id || signature.identifies_a_bug() {
                finding.add_example(program.text(), false)?;
            }
            let ticket = self.known.ticket_of_finding(&finding.record);
            return Ok(Some(
                ticket.map_or(Sighting::SeenAgain, |ticket| Sighting::Known {
                    ticket: ticket.into(),
                }),
            ));
        }
        let is_doubtful = state.ledger.has_lookalike(&signature)
            || needs_equivalent(symptom)
            || self.known.ticket(symptom, program).is_some();
        if signature.identifies_a_bug() || !is_doubtful {
            return Ok(None);
        }
        if !state.pending.contains(&id) {
            let equivalent = subject.equivalent.filter(|_| needs_equivalent(symptom));
            let mut files = vec![(ORIGINAL, entry.to_text())];
            files.extend(
                equivalent.map(|equivalent| (EQUIVALENT, equivalent.program.text().into())),
            );
            let pending = self.store.pending().create(&id, record, &files)?;
            state.pending.insert(pending.id.clone());
            state.jobs.push(Job::new(Purpose::Group, pending, Some(symptom.clone())));
        }
        Ok(Some(Sighting::Queued))
    }

    pub fn has_work(&self) -> bool {
        self.state().has_work()
    }

    /// The distinct findings in the store, listed bugs aside.
    pub fn findings(&self) -> usize {
        let state = self.state();
        state.ledger.findings.values().filter(|finding| self.is_unlisted(finding)).count()
    }

    /// Those of them that this campaign added.
    pub fn new_findings(&self) -> usize {
        let Ledger { findings, new, .. } = &self.state().ledger;
        new.iter()
            .filter_map(|id| findings.get(id))
            .filter(|finding| self.is_unlisted(finding))
            .count()
    }

    fn is_unlisted(&self, finding: &Finding) -> bool {
        self.known.ticket_of_finding(&finding.record).is_none()
    }

    /// The programs that wait to be reduced and grouped.
    pub fn pending(&self) -> usize {
        self.state().pending.len()
    }

    /// Sets of step kinds that keep hitting a stored bug.
    pub fn exhausted(&self) -> Vec<BTreeSet<String>> {
        let state = self.state();
        let records = state.ledger.open().map(|finding| &finding.record);
        let frequent = records.filter(|record| record.hits >= HITS_THAT_EXHAUST);
        Vec::from_iter(
            frequent.flat_map(|record| record.causes.iter().cloned()).collect::<BTreeSet<_>>(),
        )
    }

    /// For each mutator, how many of the findings it was the first to show.
    pub fn findings_by_mutator(&self) -> BTreeMap<String, usize> {
        let mut counts = BTreeMap::new();
        for finding in self.state().ledger.findings.values() {
            let mutators: BTreeSet<&String> =
                finding.record.steps.iter().map(|step| &step.mutator).collect();
            mutators
                .into_iter()
                .for_each(|mutator| *counts.entry(mutator.clone()).or_default() += 1);
        }
        counts
    }
}

impl State {
    pub fn has_work(&self) -> bool {
        !self.jobs.is_empty() || !self.unsurveyed.is_empty()
    }

    pub fn add(&mut self, finding: Finding) {
        self.ledger.new.insert(finding.id.clone());
        self.ledger.findings.insert(finding.id.clone(), finding);
    }
}
