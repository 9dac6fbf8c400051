//! What a campaign's threads share of triage.

use super::events::{Backlog, Effort, Summary};
use super::job::{Job, Purpose};
use super::queue::is_sampled;
use super::state::State;
use crate::compiler::{Backends, Session};
use crate::config::Config;
use crate::toolchain::releases_at_hand;
use crate::triage::ask::{cheapest, named};
use crate::triage::grouping::{Catalogue, Features, KnownBugs, is_surely_in};
use crate::triage::recheck::{Bug, Presence};
use crate::triage::store::{Basis, Finding, Record, Sampler, Store, UNCONFIRMED, age};
use crate::triage::symptom::{Failure, Signature};
use crate::triage::tuning::HITS_THAT_EXHAUST;
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub struct Triage {
    pub(super) store: Store,
    pub(super) known: KnownBugs,
    pub(super) backends: Backends,
    pub(super) config: Config,
    /// The other compilers at hand, the newest first.
    pub(super) releases: Vec<String>,
    state: Mutex<State>,
}

impl Triage {
    /// Takes up the findings in `out`, and the work that an earlier campaign left there.
    pub fn open(out: &Path, config: &Config, backends: &Backends) -> Result<Self> {
        let (store, known) = (Store::of(out), KnownBugs::new(config)?);
        let mut state = State::new(store.clone(), Catalogue::load(config)?, Sampler::new(out));
        let toolchain = &backends.toolchain;
        for finding in store.folders()? {
            let record = &finding.record;
            let is_unfinished = record.awaits_survey || !record.assessment.is_whole();
            match known.why_settled(&finding) {
                Some(_) => {}
                None if !record.reduced => {
                    state.queue.jobs.push(Job::new(Purpose::Reduce, finding.clone(), None))
                }
                None if is_unfinished && record.build == toolchain.build => {
                    state.unsurveyed.push(finding.id.clone())
                }
                None => {}
            }
            state.index.findings.insert(finding.id.clone(), finding);
        }
        for pending in store.pending().folders()? {
            state.pending.insert(pending.id.clone());
            let record = Record { placement: None, ..pending.record };
            state.queue.jobs.push(Job::new(Purpose::Group, Finding { record, ..pending }, None));
        }
        take_up_guesses(&mut state, &toolchain.build)?;
        let mut releases = releases_at_hand(config);
        releases.retain(|release| ![&toolchain.spec, &toolchain.build].contains(&release));
        releases.sort_by_key(|release| std::cmp::Reverse(age(release)));
        let (backends, config) = (backends.clone(), config.clone());
        Ok(Self { store, known, backends, config, releases, state: Mutex::new(state) })
    }

    pub fn set_effort(&self, effort: Effort) {
        self.state().queue.effort = effort;
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn summary(&self) -> Summary {
        let state = self.state();
        let all = || state.index.findings.values();
        let is_unlisted = |it: &&Finding| self.known.why_settled(it).is_none();
        let unlisted = Vec::from_iter(all().filter(is_unlisted));
        let (mut by_mutator, mut by_backend) = (BTreeMap::new(), BTreeMap::new());
        // A source earns no time by finding a trophy again.
        for finding in all().filter(|finding| finding.record.trophy.is_none()) {
            for mutator in BTreeSet::from_iter(finding.record.steps.iter().map(|it| &it.mutator)) {
                *by_mutator.entry(mutator.clone()).or_default() += 1;
            }
            let backend = cheapest(&self.backends, &finding.record.backends);
            if let Some(backend) = backend.filter(|_| state.new.contains(&finding.id)) {
                *by_backend.entry(backend.name.clone()).or_default() += 1;
            }
        }
        let frequent = state.index.open().filter(|it| it.record.hits >= HITS_THAT_EXHAUST);
        // A fault of reflection hides no other bug, and its sightings cost nothing.
        let frequent = frequent
            .filter(|it| !matches!(it.record.signature.failure, Failure::Reflection { .. }));
        let causes = frequent.flat_map(|it| &it.record.causes);
        let exhausted = causes.chain(state.catalogue.causes(&self.backends.toolchain));
        let exhausted = BTreeSet::from_iter(exhausted.cloned());
        let has_chores = !state.unsurveyed.is_empty() || self.due_release(&state).is_some();
        Summary {
            findings: unlisted.len(),
            new_findings: unlisted.iter().filter(|it| state.new.contains(&it.id)).count(),
            pending: state.pending.len(),
            unconfirmed: state.sampler.count(UNCONFIRMED),
            by_mutator,
            by_backend,
            exhausted: Vec::from_iter(exhausted),
            backlog: state.queue.backlog(&state.index).or(has_chores.then_some(Backlog::Routine)),
        }
    }

    /// Tries the findings of earlier campaigns and of catalogues that a symptom could belong to. One
    /// that this compiler has fixed must not hide a new bug, or a fix that is incomplete.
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
        self.try_catalogue(session, signature)
    }

    pub(super) fn try_catalogue(&self, session: &mut Session, signature: &Signature) -> Result<()> {
        let untried = self.state().catalogue.index.untried_like(signature);
        for mut trophy in untried {
            let entry = self.state().catalogue.programs[&trophy.id].clone();
            trophy.record.dormant = !is_surely_in(&trophy.record, &self.backends.toolchain)
                && Bug::of_record(&trophy.record).look_for(session, &self.backends, &entry)?
                    != Presence::Present;
            let features = Features::of(session, &entry.program)?;
            self.state().catalogue.index.put(trophy, features);
        }
        Ok(())
    }

    /// For the commands that run until the queue is empty.
    pub fn has_work(&self) -> bool {
        self.summary().backlog.is_some()
    }
}

/// Queues the unchecked guesses that were made on this build. Each finding's sample goes on
/// from as many checks as it has had.
fn take_up_guesses(state: &mut State, build: &str) -> Result<()> {
    let mut placed = state.store.placed().folders()?;
    for sighting in &placed {
        let to = sighting.record.placement.as_ref().and_then(|it| it.finding());
        state.merged.extend(to.map(|to| (sighting.id.clone(), to.into())));
    }
    placed.retain(|Finding { record, .. }| {
        record.build == build
            && record.placement.as_ref().is_some_and(|it| it.basis == Basis::Guess)
    });
    let mut counts: BTreeMap<String, Record> = BTreeMap::new();
    for guess in placed {
        let Some(id) = state.home_of(&guess) else { continue };
        let finding = counts.entry(id).or_insert_with_key(|id| {
            let mut guesses = state.index.findings[id].record.guesses;
            guesses.made = (1 << (guesses.right + guesses.wrong).min(32)) / 2;
            Record { guesses, ..Record::default() }
        });
        finding.guesses.made += 1;
        match is_sampled(finding, &guess.record) {
            true => state.queue.jobs.push(Job::new(Purpose::Check, guess, None)),
            false => state.queue.spare.push(guess),
        }
    }
    Ok(())
}
