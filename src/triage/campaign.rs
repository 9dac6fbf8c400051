//! Triage during a campaign.

use super::record::{FORMAT, Record};
use super::signature::verdict_of;
use super::{Finding, KnownBugs, Store, confirm, describe, signature};
use crate::compiler::{Backends, Session};
use crate::config::Config;
use crate::oracle::{Subject, Symptom};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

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

/// What a slice of work has to announce.
#[derive(Debug, Clone, PartialEq)]
pub enum News {
    New {
        path: PathBuf,
        title: String,
    },
    Reduced {
        path: PathBuf,
        title: String,
        lines: usize,
    },
    /// The finding that was at `path` turned out to be the one at `into`.
    Merged {
        path: PathBuf,
        into: PathBuf,
    },
}

pub struct Triage {
    store: Store,
    known: KnownBugs,
    backends: Backends,
    state: Mutex<State>,
}

struct State {
    findings: Vec<Finding>,
    new: usize,
}

impl Triage {
    pub fn open(out: &Path, config: &Config, backends: &Backends) -> Result<Self> {
        let store = Store::of(out);
        let state = Mutex::new(State { findings: store.findings()?, new: 0 });
        Ok(Self { store, known: KnownBugs::new(config)?, backends: backends.clone(), state })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn submit(
        &self,
        session: &mut Session,
        subject: &Subject,
        symptom: &Symptom,
    ) -> Result<Sighting> {
        if let Some(sighting) = self.recognise(&mut self.state(), subject, symptom)? {
            return Ok(sighting);
        }
        let Some(symptom) = confirm(session, &self.backends, subject, symptom)? else {
            return Ok(Sighting::Unconfirmed);
        };
        let mut state = self.state();
        if let Some(sighting) = self.recognise(&mut state, subject, &symptom)? {
            return Ok(sighting);
        }
        let signature = signature(&symptom).to_string();
        let id = blake3::hash(signature.as_bytes()).to_hex()[..10].to_owned();
        let record = Record {
            format: FORMAT,
            title: describe::summary(&symptom),
            signature,
            verdict: format!("{:?}", verdict_of(&symptom)).to_lowercase(),
            backends: symptom.backends.clone(),
            witnesses: symptom.witnesses.clone(),
            detail: describe::detail(&symptom),
            build: self.backends.toolchain.build.clone(),
            hits: 1,
            ..Record::default()
        };
        let finding = self.store.create(&id, record, &subject.entry.to_text())?;
        let (path, title) = (finding.directory.clone(), finding.record.title.clone());
        state.findings.push(finding);
        state.new += 1;
        Ok(Sighting::New { path, title })
    }

    fn recognise(
        &self,
        state: &mut State,
        subject: &Subject,
        symptom: &Symptom,
    ) -> Result<Option<Sighting>> {
        if let Some(ticket) = self.known.ticket(symptom, &subject.entry.program) {
            return Ok(Some(Sighting::Known { ticket: ticket.into() }));
        }
        let signature = signature(symptom).to_string();
        let stored = state.findings.iter_mut().find(|f| f.record.signature == signature);
        let Some(finding) = stored else { return Ok(None) };
        finding.record.hits += 1;
        finding.save()?;
        Ok(Some(Sighting::SeenAgain))
    }

    pub fn has_work(&self) -> bool {
        false
    }

    /// Reduces and groups until about `deadline`; it may pass it by one batch.
    pub fn work(&self, _session: &mut Session, _deadline: Instant) -> Result<Vec<News>> {
        Ok(vec![])
    }

    /// The distinct findings in the store, listed bugs aside.
    pub fn findings(&self) -> usize {
        self.state().findings.len()
    }

    /// Those of them that this campaign added.
    pub fn new_findings(&self) -> usize {
        self.state().new
    }

    /// The programs that wait to be reduced and grouped.
    pub fn pending(&self) -> usize {
        0
    }

    /// Sets of step kinds that keep hitting a stored bug.
    pub fn exhausted(&self) -> Vec<BTreeSet<String>> {
        vec![]
    }

    /// For each mutator, how many of the findings it was the first to show.
    pub fn findings_by_mutator(&self) -> BTreeMap<String, usize> {
        BTreeMap::new()
    }
}
