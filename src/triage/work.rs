//! Reducing and grouping during a campaign. No lock is held while a compiler runs.

use super::campaign::{State, Triage};
use super::constructs::constructs;
use super::job::{Explanation, Job, Progress, Purpose, survey};
use super::store::{Finding, ORIGINAL, REDUCED};
use super::{Signature, describe, filing, signature};
use crate::compiler::Session;
use crate::oracle::Symptom;
use crate::syntax::Program;
use anyhow::Result;
use std::path::PathBuf;
use std::time::Instant;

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

impl Triage {
    /// Reduces and groups until about `deadline`; it may pass it by one batch.
    pub fn work(&self, session: &mut Session, deadline: Instant) -> Result<Vec<News>> {
        let mut news = Vec::new();
        while Instant::now() < deadline {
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
                    self.state().retire(job)?;
                }
                Ok(true)
            }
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
        if let Some(id) = state.ledger.with_trigger(signature, &trigger) {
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
            return self.state().retire(job);
        }
        if self.settle_as_old(job, program, symptom, news)? {
            return Ok(());
        }
        let further = self.state().backends_of_unreduced_crashes(symptom);
        let (symptom, other_crashes) = survey(session, &self.backends, program, symptom, &further)?;
        let mut files = filing::reproducers(session, &self.backends, program, &symptom)?;
        if self.settle_as_old(job, program, &symptom, news)? {
            return Ok(());
        }

        let mut state = self.state();
        let Some(mut finding) = state.folder_of(job).cloned() else { return Ok(()) };
        filing::describe_in(&mut finding.record, &symptom, Some(program));
        finding.record.on_invalid_code =
            job.reduction().is_some_and(|reduction| reduction.is_on_invalid_code());
        let siblings = state.take_in_crashes(&mut finding, program, &other_crashes);
        files.extend(filing::reports(&finding.record, program));
        files.push((REDUCED, program.text().into()));
        let title = finding.record.title.clone();
        if is_pending {
            files.push((ORIGINAL, std::fs::read_to_string(finding.original_file())?));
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
        for sibling in siblings {
            finding.add_example(&std::fs::read_to_string(sibling.smallest_file())?, false)?;
            sibling.remove()?;
            news.push(News::Merged { path: sibling.directory, into: finding.directory.clone() });
        }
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
        let Some(id) = state.ledger.group_of(&signature, program) else { return Ok(false) };
        let into = state.merge(job, &id, program, true)?;
        if job.purpose == Purpose::Reduce {
            news.push(News::Merged { path: job.folder.directory.clone(), into });
        }
        Ok(true)
    }
}

impl State {
    /// What has been started, then stored findings, then the pending programs that look new;
    /// of each, those that the JVM can reduce. Hangs come last: each try waits out a time limit.
    fn next_job(&mut self) -> Option<Job> {
        let urgency = |job: &Job| {
            let looks_old =
                || job.purpose == Purpose::Group && self.ledger.explains(&job.folder.record);
            let record = &job.folder.record;
            let is_dear = !record.backends.iter().any(|name| name == "jvm");
            (record.verdict == "hang", job.purpose, looks_old(), is_dear)
        };
        let started = self.jobs.iter().position(|job| job.reduction().is_some());
        let next = started
            .or_else(|| (0..self.jobs.len()).min_by_key(|&index| urgency(&self.jobs[index])))?;
        Some(self.jobs.remove(next))
    }

    /// `None` if the finding has been merged into another meanwhile.
    fn folder_of<'a>(&'a self, job: &'a Job) -> Option<&'a Finding> {
        match job.purpose {
            Purpose::Reduce => self.ledger.findings.get(&job.folder.id),
            Purpose::Group => Some(&job.folder),
        }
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

    fn backends_of_unreduced_crashes(&self, symptom: &Symptom) -> Vec<String> {
        let records = self.ledger.findings.values().map(|finding| &finding.record);
        let crashes = records
            .filter(|record| !record.reduced && record.verdict == symptom.verdict().to_string());
        let backends = crashes.filter_map(|record| record.backends.first().cloned());
        backends.filter(|_| signature(symptom).is_crash()).collect()
    }

    /// A fault in shared code surfaces elsewhere in each backend. So the other crashes of a reduced
    /// program are the same bug, unless they have been reduced to programs of their own. Returns the
    /// findings that are thereby merged.
    fn take_in_crashes(
        &mut self,
        finding: &mut Finding,
        program: &Program,
        crashes: &[Symptom],
    ) -> Vec<Finding> {
        let mut merged = Vec::new();
        for crash in crashes {
            let signature = signature(crash);
            if let Some(id) = self.ledger.with_signature(&signature) {
                if self.ledger.findings[&id].record.reduced {
                    continue;
                }
                merged.extend(self.ledger.findings.remove(&id));
            }
            finding.record.aliases.insert(signature.with_constructs(&constructs(program)));
            finding.record.backends.extend(crash.backends.iter().cloned());
            finding.record.detail +=
                &format!("\nOn {}: {}", crash.backends.join(", "), describe::detail(crash));
        }
        merged.iter().for_each(|sibling| finding.record.absorb(&sibling.record));
        merged
    }
}
