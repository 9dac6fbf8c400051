//! The work on one stored or pending program, in slices that any worker can take up.

use crate::compiler::{Backends, Request, Session, Stage};
use crate::hierarchy::Words;
use crate::oracle::Symptom;
use crate::skeleton::{Entry, Step};
use crate::triage::ask::{cheapest, compile_one, defaults_and, in_batches, symptoms};
use crate::triage::filing::test_of;
use crate::triage::grouping::Features;
use crate::triage::recheck::Bug;
use crate::triage::reduction::Reducer;
use crate::triage::store::{EQUIVALENT, Explanation, Finding, Trigger, read_entry};
use crate::triage::tuning::{REDUCTION_BUDGET, REDUCTION_BUDGET_WITH_SLOW_LINKS};
use anyhow::Result;

use std::time::Duration;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    /// Reduce a stored finding.
    Reduce,
    /// Find out whether a pending program shows a new bug.
    Group,
    /// Find out whether a guess was right.
    Check,
}

pub struct Job {
    pub purpose: Purpose,
    /// As it was when the job was made: the record of a stored finding changes meanwhile.
    pub folder: Finding,
    /// `None` for what an earlier campaign left.
    symptom: Option<Symptom>,
    started: Option<(Entry, Reducer)>,
    spent: Duration,
    /// The CPU seconds that no finding has been charged yet.
    pub unpaid: f64,
    /// Whether it has the steps and the symptom of a trophy. That counts until its cause is known.
    pub resembles_a_trophy: bool,
    /// The finding that its program went to.
    pub fate: Option<String>,
}

pub enum Progress {
    Going,
    Smaller,
    /// The steps that the bug needs are known.
    Explained(Explanation),
    /// The program is as small as it gets, but not yet checked.
    Shrunk,
    Finished,
}

impl Job {
    pub fn new(purpose: Purpose, folder: Finding, symptom: Option<Symptom>) -> Self {
        Self {
            purpose,
            folder,
            symptom,
            started: None,
            spent: Duration::ZERO,
            unpaid: 0.0,
            resembles_a_trophy: false,
            fate: None,
        }
    }

    pub fn reducer(&self) -> Option<&Reducer> {
        self.started.as_ref().map(|(_, reducer)| reducer)
    }

    /// About one batch of work. If that leaves no reducer, this compiler does not show the bug.
    pub fn advance(&mut self, session: &mut Session, backends: &Backends) -> Result<Progress> {
        let Some((entry, reducer)) = &mut self.started else {
            self.started = self.start(session, backends)?;
            return Ok(Progress::Going);
        };
        let is_slow = reducer.costs().favour_large_batches();
        let budget = if is_slow { REDUCTION_BUDGET_WITH_SLOW_LINKS } else { REDUCTION_BUDGET };
        if reducer.is_finished() {
            return Ok(Progress::Finished);
        } else if self.spent > budget {
            reducer.cut_short();
        }
        let (was_explained, before) = (reducer.needed_steps().is_some(), session.cpu_time());
        let is_smaller = reducer.advance(session, backends)?;
        self.spent += session.cpu_time().saturating_sub(before);
        Ok(match reducer.needed_steps() {
            Some(steps) if !was_explained && steps.is_empty() => {
                let features = Features::of(session, &reducer.best().program)?;
                let trigger = features.trigger(&self.folder.record.signature.failure).cloned();
                Progress::Explained(Explanation { cause: None, trigger })
            }
            Some(steps) if !was_explained => {
                Progress::Explained(explain(entry, &steps, reducer.shape()))
            }
            _ if reducer.is_shrunk() => Progress::Shrunk,
            _ if is_smaller => Progress::Smaller,
            _ => Progress::Going,
        })
    }

    fn start(
        &self,
        session: &mut Session,
        backends: &Backends,
    ) -> Result<Option<(Entry, Reducer)>> {
        let record = &self.folder.record;
        // Without a witness, the original's steps are worth more than an earlier campaign's progress.
        let has_no_witness = record.witnesses.is_empty() && !record.signature.failure.is_crash();
        let file =
            if has_no_witness { self.folder.original_file() } else { self.folder.smallest_file() };
        let Ok(mut entry) = read_entry(&file) else { return Ok(None) };
        let equivalent = read_entry(&self.folder.directory.join(EQUIVALENT)).ok();
        let symptom = match (equivalent, &self.symptom) {
            (Some(equivalent), _) => {
                stand_alone(session, backends, &mut entry, &equivalent, &record.backends)?
            }
            (None, Some(symptom)) => Some(symptom.clone()),
            (None, None) => {
                let bug = Bug::of_record(record);
                let asked = bug.backends_among(backends);
                let seen = symptoms(session, &entry, in_batches(&asked, record.traced))?;
                seen.into_iter().find(|symptom| bug.is_shown_by(symptom))
            }
        };
        let Some(symptom) = symptom else { return Ok(None) };
        let reducer = Reducer::new(session, backends, &entry, &symptom)?;
        Ok(Some((entry, reducer)))
    }
}

/// A symptom that needs no second program: a difference between backends if there is one, or else
/// the failure of a self-check that expects what the equivalent does.
fn stand_alone(
    session: &mut Session,
    backends: &Backends,
    entry: &mut Entry,
    equivalent: &Entry,
    failing: &[String],
) -> Result<Option<Symptom>> {
    let Some(failing) = cheapest(backends, failing) else { return Ok(None) };
    let asked = defaults_and(backends, std::slice::from_ref(&failing.name));
    if let Some(symptom) = symptoms(session, entry, in_batches(&asked, false))?.into_iter().next() {
        return Ok(Some(symptom));
    }
    let right = compile_one(session, failing, &equivalent.program, Request::to(Stage::Run))?.run;
    let Some(right) = right else { return Ok(None) };
    let Some(test) = test_of(session, &entry.program, Some(&right))? else { return Ok(None) };
    let is_in_place = |step: &Step| test.slice(step.span) == entry.program.slice(step.span);
    entry.lineage.steps =
        entry.lineage.steps.iter().filter(|it| is_in_place(it)).cloned().collect();
    (entry.program, entry.skeleton) = (test, None);
    Ok(symptoms(session, entry, in_batches(std::slice::from_ref(failing), false))?
        .into_iter()
        .next())
}

/// A fill's kind says too little to tell bugs apart; a wrapper in its place says enough, as does
/// the shape of a model.
fn explain(entry: &Entry, needed: &[&Step], shape: Option<&Words>) -> Explanation {
    if let Some(shape) = shape {
        let cause = needed.iter().map(|step| step.kind.clone()).collect();
        return Explanation { cause: Some(cause), trigger: Some(Trigger::Shape(shape.clone())) };
    } else if needed.iter().any(|step| step.inner.is_none()) {
        return Explanation::default();
    }
    let fixed =
        entry.lineage.steps.iter().filter(|step| step.inner.is_none() && step.undo.is_none());
    let steps: Vec<&Step> = needed.iter().copied().chain(fixed).collect();
    let places = steps.iter().map(|step| (step.kind.clone(), step.place.clone()));
    let cause = steps.iter().map(|step| step.kind.clone()).collect();
    Explanation { cause: Some(cause), trigger: Some(Trigger::Steps(places.collect())) }
}
