//! The findings, and the queue of work on them. Nothing here asks a compiler.

use super::events::Backlog;
use super::job::{Job, Purpose};
use crate::compiler::Backends;
use crate::oracle::Verdict;
use crate::syntax::Platform;
use crate::syntax::Program;
use crate::triage::ask::cheapest;
use crate::triage::grouping::{Features, Index};
use crate::triage::store::{Finding, Sampler, Trigger, UNCONFIRMED, read_entry};
use crate::triage::symptom::Signature;
use crate::triage::tuning::FINDINGS_IN_A_SURVEY;
use anyhow::Result;
use std::collections::BTreeSet;

#[derive(Default)]
pub struct State {
    pub index: Index,
    /// The ids of the findings that this run added.
    pub new: BTreeSet<String>,
    /// The ids of the pending programs.
    pub pending: BTreeSet<String>,
    /// Those that no thread is working on.
    pub jobs: Vec<Job>,
    /// The reduced findings that wait for a survey, and that no thread is working on.
    pub unsurveyed: Vec<String>,
    /// The triggers that turned out to be listed bugs.
    pub known_triggers: BTreeSet<(Signature, Trigger)>,
    pub sampler: Sampler,
}

impl State {
    /// Enters or replaces a finding that this compiler has.
    pub fn put(&mut self, finding: Finding, features: Features) {
        self.index.features.insert(finding.id.clone(), features);
        self.index.findings.insert(finding.id.clone(), finding);
    }

    pub fn backlog(&self) -> Option<Backlog> {
        if self.jobs.iter().any(|job| !self.looks_old(job) && !job.folder.record.on_invalid_code) {
            return Some(Backlog::LikelyNew);
        }
        (!self.jobs.is_empty() || !self.unsurveyed.is_empty()).then_some(Backlog::Routine)
    }

    /// Stored findings, then the pending programs that look new; of each the cheapest, even if an
    /// expensive one has been started. Crashes on invalid code and hangs, whose tries wait out a
    /// limit, come last.
    pub fn next_job(&mut self, backends: &Backends) -> Option<Job> {
        let urgency = |job: &Job| {
            let record = &job.folder.record;
            let platform = cheapest(backends, &record.backends).map(|backend| backend.platform);
            let cost = [Platform::Jvm, Platform::Native].map(|quick| platform != Some(quick));
            let is_last = (record.verdict() == Verdict::Hang, record.on_invalid_code);
            (is_last, job.purpose, self.looks_old(job), cost, job.reducer().is_none())
        };
        let next = (0..self.jobs.len()).min_by_key(|&index| urgency(&self.jobs[index]))?;
        Some(self.jobs.remove(next))
    }

    fn looks_old(&self, job: &Job) -> bool {
        job.purpose == Purpose::Group && self.index.explains(&job.folder.record)
    }

    pub fn take_due_survey(&mut self) -> Vec<String> {
        let is_due = self.unsurveyed.len() >= FINDINGS_IN_A_SURVEY
            || self.jobs.iter().all(|job| self.looks_old(job));
        if is_due { std::mem::take(&mut self.unsurveyed) } else { vec![] }
    }

    /// `None` if the finding has been merged into another meanwhile.
    pub fn folder_of<'a>(&'a self, job: &'a Job) -> Option<&'a Finding> {
        match job.purpose {
            Purpose::Reduce => self.index.findings.get(&job.folder.id),
            Purpose::Group => Some(&job.folder),
        }
    }

    /// Gives up a pending program whose symptom is not confirmed.
    pub fn dismiss(&mut self, job: &Job, reason: &str) -> Result<()> {
        if let Ok(entry) = read_entry(&job.folder.original_file()) {
            self.sampler.add(UNCONFIRMED, reason, &job.folder.record, &entry.program)?;
        }
        self.retire(job)
    }

    /// Removes the job's folder.
    pub fn retire(&mut self, job: &Job) -> Result<()> {
        match job.purpose {
            Purpose::Reduce => drop(self.index.findings.remove(&job.folder.id)),
            Purpose::Group => drop(self.pending.remove(&job.folder.id)),
        }
        job.folder.remove()
    }

    /// Counts the job's program as an example of the finding `id`.
    pub fn merge(
        &mut self,
        job: &Job,
        id: &str,
        program: &Program,
        is_reduced: bool,
    ) -> Result<()> {
        let record = self.folder_of(job).map(|folder| folder.record.clone());
        let (Some(record), Some(finding)) = (record, self.index.findings.get_mut(id)) else {
            return Ok(());
        };
        finding.record.absorb(&record);
        finding.add_example(program.text(), is_reduced)?;
        finding.write(&[])?;
        self.retire(job)
    }
}
