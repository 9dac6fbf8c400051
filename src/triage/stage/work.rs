//! Reducing and grouping what waits in the queue.

use super::events::News;
use super::job::{Job, Progress, Purpose};
use super::survey;
use super::triage::Triage;
use crate::compiler::Session;
use crate::triage::ask::named;
use crate::triage::filing;
use crate::triage::grouping::Features;
use crate::triage::reduction::{Reducer, Reproducer};
use crate::triage::store::{EQUIVALENT, Explanation, ORIGINAL, REDUCED, read_entry};
use crate::triage::symptom::signature;
use anyhow::Result;
use std::time::Instant;

impl Triage {
    /// Reduces and groups until about `deadline`; it may pass it by one batch.
    pub fn work(&self, session: &mut Session, deadline: Instant) -> Result<Vec<News>> {
        let mut news = Vec::new();
        while Instant::now() < deadline {
            let due = self.state().take_due_survey();
            if !due.is_empty() {
                news.extend(self.survey(session, &due)?);
                continue;
            }
            let Some(mut job) = self.state().next_job(&self.backends) else { break };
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
        if self.state().folder_of(job).is_none() {
            return Ok(true);
        }
        self.try_earlier(session, &job.folder.record.signature)?;
        let is_pending = job.purpose == Purpose::Group;
        if is_pending && job.reducer().is_none() && self.settle_by_steps(job)? {
            return Ok(true);
        }
        let progress = job.advance(session, &self.backends)?;
        let Some(best) = job.reducer().map(|reducer| reducer.best().clone()) else {
            // Another compiler's pending program waits for a campaign on that compiler.
            let record = &job.folder.record;
            let has_backend = !named(&self.backends, &record.backends).is_empty();
            if is_pending && has_backend && record.build == self.backends.toolchain.build {
                self.state().dismiss(job, "it did not repeat when its reduction began")?;
            }
            return Ok(true);
        };
        match progress {
            Progress::Going => Ok(false),
            Progress::Smaller => {
                let files = [(REDUCED, best.program.text().into())];
                self.state().folder_of(job).map_or(Ok(()), |folder| folder.write(&files))?;
                Ok(false)
            }
            Progress::Explained(explanation) => self.take_explanation(job, &explanation, &best),
            Progress::Shrunk => {
                self.settle_as_old(job, &best, &Features::of(session, &best.program)?, news)
            }
            Progress::Finished => self.conclude(session, job, &best, news).map(|()| true),
        }
    }

    /// Settles a pending program that has the trigger of a bug which was explained while it waited.
    fn settle_by_steps(&self, job: &Job) -> Result<bool> {
        let (mut state, record) = (self.state(), &job.folder.record);
        let mut listed = state.known_triggers.iter();
        if listed.any(|(signature, trigger)| {
            *signature == record.signature && record.has_trigger(trigger)
        }) {
            return state.retire(job).map(|()| true);
        }
        match (state.index.triggered_by(record), read_entry(&job.folder.original_file())) {
            (Some(id), Ok(entry)) => state.merge(job, &id, &entry.program, false).map(|()| true),
            _ => Ok(false),
        }
    }

    /// A pending program whose needed steps are those of a stored bug is not reduced further.
    fn take_explanation(
        &self,
        job: &mut Job,
        explanation: &Explanation,
        best: &Reproducer,
    ) -> Result<bool> {
        let (mut state, signature) = (self.state(), signature(&best.symptom));
        job.folder.record.explain(explanation);
        if job.purpose == Purpose::Reduce {
            let Some(finding) = state.index.findings.get_mut(&job.folder.id) else {
                return Ok(true);
            };
            finding.record.explain(explanation);
            return finding.write(&[]).map(|()| false);
        }
        let Some(trigger) = explanation.trigger.clone() else { return Ok(false) };
        let by_cause = || state.index.always_caused_by(&signature, explanation.cause.as_ref()?);
        if let Some(id) = state.index.with_trigger(&signature, &trigger).or_else(by_cause) {
            state.merge(job, &id, &best.program, false)?;
        } else if state.known_triggers.contains(&(signature, trigger)) {
            state.retire(job)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Says whether the reduced program showed a bug that is listed or stored already.
    fn settle_as_old(
        &self,
        job: &Job,
        best: &Reproducer,
        features: &Features,
        news: &mut Vec<News>,
    ) -> Result<bool> {
        let (mut state, signature) = (self.state(), signature(&best.symptom));
        let is_pending = job.purpose == Purpose::Group;
        if is_pending && self.known.ticket_of_program(&best.symptom, features).is_some() {
            let triggers = job.folder.record.triggers.iter().cloned();
            state.known_triggers.extend(triggers.map(|trigger| (signature.clone(), trigger)));
            return state.retire(job).map(|()| true);
        }
        let Some(id) = state.index.most_like(&signature, features, &job.folder.record) else {
            return Ok(false);
        };
        if !is_pending {
            let into = state.index.findings[&id].directory.clone();
            news.push(News::Merged { path: job.folder.directory.clone(), into });
        }
        state.merge(job, &id, &best.program, true).map(|()| true)
    }

    /// Stores a finished reduction.
    fn conclude(
        &self,
        session: &mut Session,
        job: &Job,
        best: &Reproducer,
        news: &mut Vec<News>,
    ) -> Result<()> {
        let (Reproducer { program, symptom }, is_pending) = (best, job.purpose == Purpose::Group);
        if is_pending && !job.reducer().is_some_and(Reducer::is_confirmed) {
            return self
                .state()
                .dismiss(job, "no reduced form of it repeated alone on the stock compiler");
        }
        let features = Features::of(session, program)?;
        if self.settle_as_old(job, best, &features, news)? {
            return Ok(());
        }
        let mut files = filing::reproducers(session, &self.backends, program, symptom)?;

        let mut state = self.state();
        let Some(mut finding) = state.folder_of(job).cloned() else { return Ok(()) };
        filing::describe_in(&mut finding.record, symptom, Some(&features.constructs));
        finding.record.on_invalid_code = job.reducer().is_some_and(Reducer::is_on_invalid_code);
        finding.record.awaits_survey = survey::is_needed(&self.backends, &finding.record);
        files.extend(filing::reports(&finding.record, program));
        files.push((REDUCED, program.text().into()));
        let title = finding.record.title.clone();
        if is_pending {
            let read = |name| std::fs::read_to_string(finding.directory.join(name));
            files.push((ORIGINAL, read(ORIGINAL)?));
            files.extend(read(EQUIVALENT).map(|text| (EQUIVALENT, text)));
            finding = self.store.create(&finding.id, finding.record, &files)?;
            news.push(News::New { path: finding.directory.clone(), title });
            state.new.insert(finding.id.clone());
            state.retire(job)?;
        } else {
            finding.write(&files)?;
            let lines = program.text().lines().count();
            news.push(News::Reduced { path: finding.directory.clone(), title, lines });
        }
        state.unsurveyed.extend(finding.record.awaits_survey.then(|| finding.id.clone()));
        state.put(finding.clone(), features);
        drop(state);
        news.extend(self.take_in_siblings(session, &finding, program)?);
        Ok(())
    }
}
