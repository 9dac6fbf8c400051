//! Reducing and grouping during a campaign. No lock is held while a compiler runs.

use super::campaign::{State, Triage};
use super::dismissed::{Sample, UNCONFIRMED};
use super::job::{Explanation, Job, Progress, Purpose};
use super::store::{EQUIVALENT, Finding, ORIGINAL, REDUCED, read_entry};
use super::{Signature, filing, signature, survey};
use crate::compiler::Session;
use crate::oracle::Symptom;
use crate::syntax::Program;
use anyhow::Result;
use std::path::PathBuf;
use std::time::Instant;

/// So many reduced findings are worth a survey while other work waits.
const FULL_SURVEY: usize = 8;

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

/// The most pressing of what waits to be reduced, grouped or surveyed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Backlog {
    /// A stored finding that is not reduced, or a pending program that no stored bug explains.
    LikelyNew,
    Routine,
}

impl Triage {
    pub fn backlog(&self) -> Option<Backlog> {
        let state = self.state();
        let is_likely_new = |job: &Job| !state.looks_old(job) && !job.folder.record.on_invalid_code;
        if state.jobs.iter().any(is_likely_new) {
            return Some(Backlog::LikelyNew);
        }
        state.has_work().then_some(Backlog::Routine)
    }

    /// Reduces and groups until about `deadline`; it may pass it by one batch.
    pub fn work(&self, session: &mut Session, deadline: Instant) -> Result<Vec<News>> {
        let mut news = Vec::new();
        while Instant::now() < deadline {
            let due = self.state().take_due_survey();
            if !due.is_empty() {
                news.extend(self.survey(session, &due)?);
                continue;
            }
            let Some(mut job) = self.state().next_job() else { break };
            let is_done = self.advance(session, &mut job, &mut news);
            if !matches!(is_done, Ok(true)) {
                self.state().jobs.push(job);
            }
            is_done?;
        }
        Ok(news)
    }

    /// Says whether the job is done.
    fn advance(&self, session: &mut Session, job: &mut Job, news: &mut Vec<News>) -> Result<bool> {
        if job.purpose == Purpose::Reduce
            && !self.state().ledger.findings.contains_key(&job.folder.id)
        {
            return Ok(true);
        }
        self.try_earlier(session, &Signature::parse(&job.folder.record.signature))?;
        if job.purpose == Purpose::Group
            && job.reduction().is_none()
            && self.is_old_by_steps(job)?
        {
            return Ok(true);
        }
        let progress = job.advance(session, &self.backends)?;
        let best = job.reduction().map(|reduction| reduction.best());
        match (progress, best.map(|(program, symptom)| (program.clone(), symptom.clone()))) {
            (Progress::Going, _) => Ok(false),
            (Progress::Smaller, Some((program, _))) => {
                let state = self.state();
                let folder = state.folder_of(job);
                folder.map_or(Ok(()), |folder| {
                    folder.write(&vec![(REDUCED, program.text().into())])
                })?;
                Ok(false)
            }
            (Progress::Explained(explanation), Some((program, symptom))) => {
                self.take_explanation(job, &explanation, &program, &signature(&symptom))
            }
            (Progress::Shrunk, Some((program, symptom))) => {
                self.settle_as_old(job, &program, &symptom, news)
            }
            (Progress::Finished, Some((program, symptom))) => {
                self.conclude(session, job, &program, &symptom, news).map(|()| true)
            }
            // Another compiler's pending program waits for a campaign on that compiler.
            _ => {
                let record = &job.folder.record;
                let has_backend =
                    self.backends.enabled.iter().any(|b| record.backends.contains(&b.name));
                if job.purpose == Purpose::Group
                    && has_backend
                    && record.build == self.backends.toolchain.build
                {
                    self.state().dismiss(job, "it did not repeat when its reduction began")?;
                }
                Ok(true)
            }
        }
    }

    /// Settles a pending program that has the trigger of a bug which was explained while it waited.
    fn is_old_by_steps(&self, job: &Job) -> Result<bool> {
        let (mut state, record) = (self.state(), &job.folder.record);
        let is_listed = |(signature, trigger): &(String, String)| {
            *signature == record.signature && record.has_steps_of(trigger)
        };
        if state.known_triggers.iter().any(is_listed) {
            return state.retire(job).map(|()| true);
        }
        match (state.ledger.triggered_by(record), read_entry(&job.folder.original_file())) {
            (Some(id), Ok(entry)) => state.merge(job, &id, &entry.program, false).map(|_| true),
            _ => Ok(false),
        }
    }

    /// A pending program whose needed steps are those of a stored bug is not reduced further.
    fn take_explanation(
        &self,
        job: &mut Job,
        explanation: &Explanation,
        program: &Program,
        signature: &Signature,
    ) -> Result<bool> {
        let mut state = self.state();
        job.folder.record.note(explanation);
        if let Some(finding) =
            state.ledger.findings.get_mut(&job.folder.id).filter(|_| job.purpose == Purpose::Reduce)
        {
            finding.record.note(explanation);
            return finding.write(&vec![]).map(|()| false);
        }
        let Some(trigger) = explanation.trigger.clone().filter(|_| job.purpose == Purpose::Group)
        else {
            return Ok(false);
        };
        let by_cause = || state.ledger.always_caused_by(signature, explanation.cause.as_ref()?);
        if let Some(id) = state.ledger.with_trigger(signature, &trigger).or_else(by_cause) {
            state.merge(job, &id, program, false)?;
        } else if state.known_triggers.contains(&(signature.to_string(), trigger)) {
            state.retire(job)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn conclude(
        &self,
        session: &mut Session,
        job: &Job,
        program: &Program,
        symptom: &Symptom,
        news: &mut Vec<News>,
    ) -> Result<()> {
        let is_pending = job.purpose == Purpose::Group;
        if is_pending && !job.reduction().is_some_and(|reduction| reduction.is_confirmed()) {
            return self.state().dismiss(job, "it did not repeat alone on the stock compiler");
        }
        if self.settle_as_old(job, program, symptom, news)? {
            return Ok(());
        }
        let mut files = filing::reproducers(session, &self.backends, program, symptom)?;

        let mut state = self.state();
        let Some(mut finding) = state.folder_of(job).cloned() else { return Ok(()) };
        filing::describe_in(&mut finding.record, symptom, Some(program));
        finding.record.on_invalid_code =
            job.reduction().is_some_and(|reduction| reduction.is_on_invalid_code());
        finding.record.awaits_survey = survey::is_needed(&self.backends, &finding.record);
        files.extend(filing::reports(&finding.record, program));
        files.push((REDUCED, program.text().into()));
        let title = finding.record.title.clone();
        if is_pending {
            files.push((ORIGINAL, std::fs::read_to_string(finding.original_file())?));
            let equivalent = std::fs::read_to_string(finding.directory.join(EQUIVALENT));
            files.extend(equivalent.map(|text| (EQUIVALENT, text)));
            finding = self.store.create(&finding.id, finding.record, &files)?;
            news.push(News::New { path: finding.directory.clone(), title });
            state.add(finding.clone());
            state.retire(job)?;
        } else {
            finding.write(&files)?;
            let lines = program.text().lines().count();
            news.push(News::Reduced { path: finding.directory.clone(), title, lines });
            state.ledger.findings.insert(finding.id.clone(), finding.clone());
        }
        state.unsurveyed.extend(finding.record.awaits_survey.then(|| finding.id.clone()));
        drop(state);
        news.extend(self.take_in_siblings(session, &finding.id)?);
        Ok(())
    }

    /// Says whether the reduced program showed a bug that is listed or stored already.
    fn settle_as_old(
        &self,
        job: &Job,
        program: &Program,
        symptom: &Symptom,
        news: &mut Vec<News>,
    ) -> Result<bool> {
        let (mut state, signature) = (self.state(), signature(symptom));
        if job.purpose == Purpose::Group && self.known.ticket(symptom, program).is_some() {
            let triggers = job.folder.record.triggers.iter().cloned();
            state.known_triggers.extend(triggers.map(|trigger| (signature.to_string(), trigger)));
            return state.retire(job).map(|()| true);
        }
        let Some(id) = state.ledger.group_of(&signature, program, &job.folder.record) else {
            return Ok(false);
        };
        let into = state.merge(job, &id, program, true)?;
        if job.purpose == Purpose::Reduce {
            news.push(News::Merged { path: job.folder.directory.clone(), into });
        }
        Ok(true)
    }
}

impl State {
    /// Stored findings, then the pending programs that look new; of each the cheapest, even if a dear
    /// one has been started. Crashes on invalid code and hangs, whose tries wait out a limit, come last.
    fn next_job(&mut self) -> Option<Job> {
        let urgency = |job: &Job| {
            let record = &job.folder.record;
            let cost = ["jvm", "native"]
                .map(|platform| !record.backends.iter().any(|name| name.starts_with(platform)));
            let is_old = self.looks_old(job);
            let is_last = (record.verdict == "hang", record.on_invalid_code);
            (is_last, job.purpose, is_old, cost, job.reduction().is_none())
        };
        let next = (0..self.jobs.len()).min_by_key(|&index| urgency(&self.jobs[index]))?;
        Some(self.jobs.remove(next))
    }

    fn looks_old(&self, job: &Job) -> bool {
        job.purpose == Purpose::Group && self.ledger.explains(&job.folder.record)
    }

    fn take_due_survey(&mut self) -> Vec<String> {
        let is_due =
            self.unsurveyed.len() >= FULL_SURVEY || self.jobs.iter().all(|job| self.looks_old(job));
        if is_due { std::mem::take(&mut self.unsurveyed) } else { vec![] }
    }

    /// `None` if the finding has been merged into another meanwhile.
    fn folder_of<'a>(&'a self, job: &'a Job) -> Option<&'a Finding> {
        match job.purpose {
            Purpose::Reduce => self.ledger.findings.get(&job.folder.id),
            Purpose::Group => Some(&job.folder),
        }
    }

    /// Gives up a pending program whose symptom is not confirmed.
    fn dismiss(&mut self, job: &Job, reason: &str) -> Result<()> {
        let super::Record { signature, backends, witnesses, summary, detail, .. } =
            job.folder.record.clone();
        let (kind, reason) = (UNCONFIRMED.into(), reason.into());
        let sample = Sample {
            kind,
            reason,
            signature,
            backends,
            witnesses,
            summary,
            detail,
            ..Sample::default()
        };
        if let Ok(entry) = read_entry(&job.folder.original_file()) {
            self.dismissed.add(sample, &entry.program)?;
        }
        self.retire(job)
    }

    fn retire(&mut self, job: &Job) -> Result<()> {
        match job.purpose {
            Purpose::Reduce => drop(self.ledger.findings.remove(&job.folder.id)),
            Purpose::Group => drop(self.pending.remove(&job.folder.id)),
        }
        job.folder.remove()
    }

    /// Counts the job's program as an example of the finding `id`, whose folder it returns.
    fn merge(
        &mut self,
        job: &Job,
        id: &str,
        program: &Program,
        is_reduced: bool,
    ) -> Result<PathBuf> {
        let record = self.folder_of(job).map(|folder| folder.record.clone());
        let (Some(record), Some(finding)) = (record, self.ledger.findings.get_mut(id)) else {
            return Ok(job.folder.directory.clone());
        };
        finding.record.absorb(&record);
        finding.add_example(program.text(), is_reduced)?;
        finding.write(&vec![])?;
        let directory = finding.directory.clone();
        self.retire(job).map(|()| directory)
    }
}
