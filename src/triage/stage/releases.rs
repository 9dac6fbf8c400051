//! Asking the other compilers at hand about reduced findings, to learn the last that is right.

use super::state::State;
use super::triage::Triage;
use crate::compiler::{Backends, Session};
use crate::config::Config;
use crate::interrupt;
use crate::triage::ask::cheapest;
use crate::triage::filing;
use crate::triage::recheck::{Bug, Presence};
use crate::triage::store::{Finding, Record, Release, age, read_entry};
use crate::triage::tuning::FINDINGS_FOR_A_RELEASE;
use anyhow::Result;
use std::collections::BTreeMap;

impl Triage {
    /// From new to old, until one that is older than the finding's own compiler is right.
    fn next_release(&self, record: &Record) -> Option<&String> {
        let assessment = &record.assessment;
        let good = assessment.good_before(&record.build);
        self.releases.iter().find(|&release| {
            assessment.releases.iter().all(|tried| tried.name != *release)
                && good.is_none_or(|good| age(release) > age(good))
        })
    }

    /// The release that most findings wait for, with those, if it is time to start it.
    pub(super) fn due_release<'s>(&self, state: &'s State) -> Option<(&String, Vec<&'s Finding>)> {
        if self.releases.is_empty()
            || state.is_asking_a_release
            || !state.queue.has_time_for_releases()
        {
            return None;
        }
        let mut waiting: BTreeMap<&String, Vec<&Finding>> = BTreeMap::new();
        for finding @ Finding { record, .. } in state.index.findings.values() {
            if let Some(release) = self.next_release(record)
                && record.reduced
                && !record.awaits_survey
                && record.trophy.is_none()
                && record.build == self.backends.toolchain.build
                && cheapest(&self.backends, &record.backends).is_some()
                && self.known.why_settled(finding).is_none()
            {
                waiting.entry(release).or_default().push(finding);
            }
        }
        let (release, findings) = waiting.into_iter().max_by_key(|(_, findings)| findings.len())?;
        let is_due = findings.len() >= FINDINGS_FOR_A_RELEASE / 2
            || !state.queue.has_likely_new(&state.index);
        is_due.then_some((release, findings))
    }

    /// Says whether a release was due.
    pub(super) fn ask_due_release(&self) -> Result<bool> {
        let mut state = self.state();
        let Some((release, due)) = self.due_release(&state) else { return Ok(false) };
        let due = Vec::from_iter(due.into_iter().take(FINDINGS_FOR_A_RELEASE).cloned());
        // Its compiler ends with this session, and so does not hold memory for the whole campaign.
        let mut session = Session::new(&self.config)?;
        state.is_asking_a_release = true;
        drop(state);
        let mut prepared = BTreeMap::new();
        let asked =
            due.iter().try_for_each(|it| self.ask(&mut session, release, &mut prepared, it));
        let mut state = self.state();
        state.is_asking_a_release = false;
        state.queue.release_seconds += session.cpu_time().as_secs_f64();
        asked.map(|()| true)
    }

    /// `prepared` holds the release's backends by the names that were asked for.
    fn ask(
        &self,
        session: &mut Session,
        release: &str,
        prepared: &mut BTreeMap<Vec<String>, Option<Backends>>,
        finding: &Finding,
    ) -> Result<()> {
        let (record, entry) = (&finding.record, read_entry(&finding.smallest_file()).ok());
        let quickest =
            |names| Vec::from_iter(cheapest(&self.backends, names).map(|it| it.name.clone()));
        let mut bug = Bug::of_record(record);
        bug.backends = quickest(&record.backends);
        bug.witnesses = quickest(&record.witnesses);
        bug.witnesses.retain(|_| record.difference.is_some());
        let names = [bug.backends.clone(), bug.witnesses.clone()].concat();
        let backends = prepared.entry(names).or_insert_with_key(|names| {
            let (kotlin, backends) = (release.into(), names.clone());
            Backends::resolve(&Config { kotlin, backends, ..self.config.clone() }).ok()
        });
        // A release that cannot be set up is no reason to end a campaign.
        let presence = (backends.as_ref().zip(entry.as_ref()))
            .and_then(|(backends, entry)| bug.look_for(session, backends, entry).ok());
        interrupt::check()?;
        let tried = Release {
            name: release.into(),
            build: backends.as_ref().map_or(release, |it| &it.toolchain.build).into(),
            result: presence.unwrap_or(Presence::Unknown(String::new())).name().into(),
        };
        let mut state = self.state();
        let Some(finding) = state.index.findings.get_mut(&finding.id) else { return Ok(()) };
        finding.record.assessment.add_release(tried);
        entry.map_or_else(|| finding.write(&[]), |it| filing::rewrite(finding, vec![], &it.program))
    }
}
