//! What a campaign's threads share of triage.

use super::events::Summary;
use super::job::{Job, Purpose};
use super::state::State;
use crate::compiler::{Backends, Session};
use crate::config::Config;
use crate::triage::ask::named;
use crate::triage::grouping::{Features, KnownBugs};
use crate::triage::recheck::Presence;
use crate::triage::store::{Finding, Sampler, Store, UNCONFIRMED};
use crate::triage::symptom::Signature;
use crate::triage::tuning::HITS_THAT_EXHAUST;
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub struct Triage {
    pub(super) store: Store,
    pub(super) known: KnownBugs,
    pub(super) backends: Backends,
    state: Mutex<State>,
}

impl Triage {
    /// Takes up the findings in `out`, and the work that an earlier campaign left there.
    pub fn open(out: &Path, config: &Config, backends: &Backends) -> Result<Self> {
        let (store, known) = (Store::of(out), KnownBugs::new(config)?);
        let mut state = State { sampler: Sampler::new(out), ..State::default() };
        for finding in store.folders()? {
            let record = &finding.record;
            if !record.reduced && known.ticket_of_finding(record).is_none() {
                state.jobs.push(Job::new(Purpose::Reduce, finding.clone(), None));
            } else if record.awaits_survey && record.build == backends.toolchain.build {
                state.unsurveyed.push(finding.id.clone());
            }
            state.index.findings.insert(finding.id.clone(), finding);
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

    pub fn summary(&self) -> Summary {
        let state = self.state();
        let all = || state.index.findings.values();
        let is_unlisted = |it: &&Finding| self.known.ticket_of_finding(&it.record).is_none();
        let unlisted = Vec::from_iter(all().filter(is_unlisted));
        let mut by_mutator = BTreeMap::new();
        for finding in all() {
            for mutator in BTreeSet::from_iter(finding.record.steps.iter().map(|it| &it.mutator)) {
                *by_mutator.entry(mutator.clone()).or_default() += 1;
            }
        }
        let frequent = state.index.open().filter(|it| it.record.hits >= HITS_THAT_EXHAUST);
        let exhausted = BTreeSet::from_iter(frequent.flat_map(|it| it.record.causes.clone()));
        Summary {
            findings: unlisted.len(),
            new_findings: unlisted.iter().filter(|it| state.new.contains(&it.id)).count(),
            pending: state.pending.len(),
            unconfirmed: state.sampler.count(UNCONFIRMED),
            by_mutator,
            exhausted: Vec::from_iter(exhausted),
            backlog: state.backlog(),
        }
    }

    /// Tries the findings of earlier campaigns that a symptom could belong to. One that this compiler
    /// has fixed must not hide a new bug, or a fix that is incomplete.
    pub(super) fn try_earlier(&self, session: &mut Session, signature: &Signature) -> Result<()> {
        let untried = self.state().index.untried_like(signature);
        for finding in untried {
            let dormant = match named(&self.backends, &finding.record.backends)[..] {
                // Without any of its backends, nothing says that it has changed.
                [] => finding.record.dormant,
                _ => finding.recheck(session, &self.backends)? != Presence::Present,
            };
            let features = Features::of_finding(session, &finding)?;
            let index = &mut self.state().index;
            index.features.entry(finding.id.clone()).or_insert(features);
            if let Some(stored) = index.findings.get_mut(&finding.id)
                && std::mem::replace(&mut stored.record.dormant, dormant) != dormant
            {
                stored.write(&[])?;
            }
        }
        Ok(())
    }
}
