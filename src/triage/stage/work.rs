//! Reducing and grouping what waits in the queue.

use super::events::News;
use super::job::{Job, Progress, Purpose};
use super::state::State;
use super::survey;
use super::triage::Triage;
use crate::compiler::Session;
use crate::oracle::Subject;
use crate::skeleton::Entry;
use crate::triage::ask::named;
use crate::triage::grouping::Features;
use crate::triage::recheck::confirm;
use crate::triage::reduction::{Reducer, Reproducer};
use crate::triage::store::{Basis, Files, Finding, Placement, REDUCED, Record};
use crate::triage::symptom::signature;
use crate::triage::{assess, filing};
use anyhow::Result;
use std::time::Instant;

impl Triage {
    /// Reduces, groups and assesses until about `deadline`; it may pass it by one batch.
    pub fn work(&self, session: &mut Session, deadline: Instant) -> Result<Vec<News>> {
        let mut news = Vec::new();
        while Instant::now() < deadline {
            let due = self.state().take_due_survey();
            if !due.is_empty() {
                news.extend(self.survey(session, &due)?);
                continue;
            } else if self.ask_due_release()? {
                continue;
            }
            let next = {
                let State { queue, index, .. } = &mut *self.state();
                queue.next(index, &self.backends)
            };
            let Some(mut job) = next else { break };
            let (before, was_check) = (session.cpu_time(), job.purpose == Purpose::Check);
            let is_done = self.advance(session, &mut job, &mut news);
            let seconds = session.cpu_time().saturating_sub(before).as_secs_f64();
            let mut state = self.state();
            job.unpaid += seconds;
            if was_check && !job.folder.record.is_modelled() {
                state.queue.known_seconds += seconds;
            }
            let own = (job.purpose == Purpose::Reduce).then(|| job.folder.id.clone());
            if let Some(id) = job.fate.clone().or(own) {
                state.charge(&id, std::mem::take(&mut job.unpaid), was_check)?;
            }
            if !matches!(is_done, Ok(true)) {
                state.queue.jobs.push(job);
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
        if job.purpose == Purpose::Group
            && job.reducer().is_none()
            && self.guess_anew(session, job)?
        {
            return Ok(true);
        }
        let progress = job.advance(session, &self.backends)?;
        let Some(best) = job.reducer().map(|reducer| reducer.best().clone()) else {
            // Another compiler's pending program waits for a campaign on that compiler.
            let record = &job.folder.record;
            let is_ours = !named(&self.backends, &record.backends).is_empty()
                && record.build == self.backends.toolchain.build;
            if job.purpose != Purpose::Reduce && is_ours {
                self.state().dismiss(job, "it did not repeat when its reduction began")?;
            }
            return Ok(true);
        };
        let is_shrunk = matches!(progress, Progress::Shrunk);
        match progress {
            Progress::Going => return Ok(false),
            Progress::Finished => return self.conclude(session, job, &best, news).map(|()| true),
            Progress::Explained(explanation) => {
                job.resembles_a_trophy = false;
                job.folder.record.explain(&explanation);
                self.update_finding(job, |record| record.explain(&explanation));
            }
            Progress::Smaller | Progress::Shrunk => {}
        }
        let files = [(REDUCED, best.program.text().into())];
        self.state().folder_of(job).map_or(Ok(()), |folder| folder.write(&files))?;
        let features = Features::of(session, &best.program)?;
        if self.settle_as_old(job, &best, &features, is_shrunk, news)? {
            return Ok(true);
        }
        match job.purpose != Purpose::Reduce && job.folder.record.trophy.is_some() && !is_shrunk {
            true => self.store_trophy(session, job, &best, features, news).map(|()| false),
            false => Ok(false),
        }
    }

    fn update_finding(&self, job: &Job, update: impl FnOnce(&mut Record)) {
        let mut state = self.state();
        let finding = state.index.findings.get_mut(&job.folder.id);
        if let Some(finding) = finding.filter(|_| job.purpose == Purpose::Reduce) {
            update(&mut finding.record);
        }
    }

    /// Defers a pending program that looks like a bug which was explained while it waited.
    fn guess_anew(&self, session: &mut Session, job: &mut Job) -> Result<bool> {
        let features = Features::of_finding(session, &job.folder)?;
        let (mut state, record) = (self.state(), &job.folder.record);
        let listed = state.known_triggers.iter().find(|((signature, trigger), _)| {
            *signature == record.signature && record.has_trigger(trigger)
        });
        let is_fresh = record.explanation.trigger.is_none() && !record.reduced;
        let guess = state.index.guess(record, &features).filter(|_| is_fresh);
        let placement = (listed.map(|(_, ticket)| Placement::new(ticket, Basis::Listed)))
            .or(guess.map(|id| Placement::new(id, Basis::Guess)));
        placement.map_or(Ok(false), |placement| state.settle(job, placement).map(|()| true))
    }

    /// Says whether there is now evidence that the program shows a bug which is listed or stored.
    /// Names its trophy either way.
    fn settle_as_old(
        &self,
        job: &mut Job,
        best: &Reproducer,
        features: &Features,
        is_shrunk: bool,
        news: &mut Vec<News>,
    ) -> Result<bool> {
        let (mut state, signature) = (self.state(), signature(&best.symptom));
        let is_stored = job.purpose == Purpose::Reduce;
        let mut record = Record { reduced: is_shrunk, ..job.folder.record.clone() };
        record.signature.backends = signature.backends.clone();
        let trigger = record.explanation.trigger.clone().map(|it| (signature, it));
        let listed = self.known.ticket_of_program(&best.symptom, features).filter(|_| is_shrunk);
        let listed = (listed.map(String::from))
            .or_else(|| state.known_triggers.get(trigger.as_ref()?).cloned());
        if let Some(ticket) = listed.filter(|_| !is_stored) {
            state.known_triggers.extend(trigger.map(|trigger| (trigger, ticket.clone())));
            return state.settle(job, Placement::new(ticket, Basis::Listed)).map(|()| true);
        }
        state.catalogue.name(&mut record, features);
        // It must not be found to be a duplicate of itself.
        let own = is_stored.then(|| state.index.findings.remove(&job.folder.id)).flatten();
        let placement = state.index.place(&record, features);
        if let Some(mut own) = own {
            if record.trophy.is_some() || is_shrunk {
                own.record.take_name_of(&record);
                assess::inherit(&state.catalogue, &mut own.record);
            }
            state.index.findings.insert(own.id.clone(), own);
        }
        if record.trophy.is_some() || is_shrunk {
            job.folder.record.take_name_of(&record);
        }
        let Some(placement) = placement else { return Ok(false) };
        if is_stored {
            let into = state.index.findings[&placement.to].directory.clone();
            news.push(News::Merged { path: job.folder.directory.clone(), into });
        }
        job.folder.record.reduced = is_shrunk;
        state.settle(job, placement).map(|()| true)
    }

    /// Makes a finding of the first sighting of a trophy. The rest of its reduction can wait.
    fn store_trophy(
        &self,
        session: &mut Session,
        job: &mut Job,
        best: &Reproducer,
        features: Features,
        news: &mut Vec<News>,
    ) -> Result<()> {
        let entry = Entry::untyped(best.program.clone());
        let subject = Subject::new(&entry);
        let Some(symptom) = confirm(session, &self.backends, &subject, &best.symptom)? else {
            return Ok(());
        };
        let mut folder = job.folder.clone();
        filing::describe_in(&mut folder.record, &symptom, None);
        assess::briefly(session, &self.backends, &mut folder.record, &best.program)?;
        let mut files = filing::reproducers(session, &self.backends, &best.program, &symptom)?;
        let mut state = self.state();
        assess::inherit(&state.catalogue, &mut folder.record);
        filing::add_reports(&mut files, &folder.record, &best.program, None);
        let finding = self.found(&mut state, job, folder, &files, news)?;
        state.index.put(finding, features);
        Ok(())
    }

    /// Moves a sighting's folder among the findings.
    fn found(
        &self,
        state: &mut State,
        job: &mut Job,
        mut folder: Finding,
        files: &Files,
        news: &mut Vec<News>,
    ) -> Result<Finding> {
        state.withdraw(&mut folder, None)?;
        let alike = state.index.like(&folder.record.signature);
        folder.record.apart_from = alike.map(|other| other.id.clone()).collect();
        let finding = self.store.take_over(folder, files)?;
        let (path, title) = (finding.directory.clone(), finding.record.named_title());
        news.push(News::New { path, title });
        state.new.insert(finding.id.clone());
        (job.purpose, job.folder) = (Purpose::Reduce, finding.clone());
        Ok(finding)
    }

    /// Stores a finished reduction.
    fn conclude(
        &self,
        session: &mut Session,
        job: &mut Job,
        best: &Reproducer,
        news: &mut Vec<News>,
    ) -> Result<()> {
        let (Reproducer { program, symptom }, is_stored) = (best, job.purpose == Purpose::Reduce);
        if !is_stored && !job.reducer().is_some_and(Reducer::is_confirmed) {
            let reason = "no reduced form of it repeated alone on the stock compiler";
            return self.state().dismiss(job, reason);
        }
        let features = Features::of(session, program)?;
        if self.settle_as_old(job, best, &features, true, news)? {
            return Ok(());
        }
        let mut assessed = job.folder.record.clone();
        filing::describe_in(&mut assessed, symptom, Some(&features.constructs));
        assess::inherit(&self.state().catalogue, &mut assessed);
        let plain = assess::fully(session, &self.backends, &mut assessed, program)?;
        let mut files = filing::reproducers(session, &plain, program, symptom)?;
        let text = match assessed.difference.as_ref().and_then(|it| it.line) {
            Some(_) => program.text().into(),
            None => filing::without_blanked_lines(program.text()),
        };
        let lines = text.lines().count();
        files.push((REDUCED, text));

        let mut state = self.state();
        let Some(mut finding) = state.folder_of(job).cloned() else { return Ok(()) };
        filing::describe_in(&mut finding.record, symptom, Some(&features.constructs));
        finding.record.assessment = assessed.assessment;
        finding.record.on_invalid_code = job.reducer().is_some_and(Reducer::is_on_invalid_code);
        finding.record.awaits_survey = survey::is_needed(&self.backends, &finding.record);
        filing::add_reports(&mut files, &finding.record, program, None);
        if is_stored {
            finding.write(&files)?;
            let (path, title) = (finding.directory.clone(), finding.record.named_title());
            news.push(News::Reduced { path, title, lines });
        } else {
            finding = self.found(&mut state, job, finding, &files, news)?;
        }
        state.unsurveyed.extend(finding.record.awaits_survey.then(|| finding.id.clone()));
        state.index.put(finding.clone(), features);
        drop(state);
        news.extend(self.take_in_siblings(session, &finding, program)?);
        Ok(())
    }
}
