//! The work on one stored or pending program, in slices that any worker can take up.

use super::Signature;
use super::box_test::box_test;
use super::confirm::cheapest;
use super::outline::Outline;
use super::recheck::Bug;
use super::reduction::Reduction;
use super::store::{EQUIVALENT, Finding, read_entry, short_hash};
use super::trial::compile_one;
use crate::compiler::{Backend, Backends, Session, Stage};
use crate::oracle::{Evidence, Plan, Subject, Symptom, Tracing, judge};
use crate::skeleton::{Entry, Step};
use crate::syntax::Program;
use anyhow::Result;
use std::collections::BTreeSet;
use std::time::Duration;

/// The compilers' CPU time after which a reduction makes do with what it has, and where each batch
/// takes a slow link.
const BUDGET: Duration = Duration::from_secs(45);
const BUDGET_WITH_SLOW_LINKS: Duration = Duration::from_secs(120);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    /// Reduce a stored finding.
    Reduce,
    /// Find out whether a pending program shows a new bug.
    Group,
}

pub struct Job {
    pub purpose: Purpose,
    /// As it was when the job was made: the record of a stored finding changes meanwhile.
    pub folder: Finding,
    /// `None` for what an earlier campaign left.
    symptom: Option<Symptom>,
    started: Option<(Entry, Reduction)>,
    spent: Duration,
}

pub enum Progress {
    Going,
    Smaller,
    /// The steps that the bug needs are known.
    Explained(Explanation),
    /// The program is as small as it gets, but not yet checked.
    Shrunk,
    Finished,
    /// These backends of this compiler do not show the bug.
    Gone,
}

/// Why a mutant shows a bug.
#[derive(Debug, Clone, Default)]
pub struct Explanation {
    /// The kinds of wrapper that are needed, if wrappers are all that is.
    pub cause: Option<BTreeSet<String>>,
    /// Equal for mutants that are taken to show one bug without reducing them further.
    pub trigger: Option<String>,
}

impl Job {
    pub fn new(purpose: Purpose, folder: Finding, symptom: Option<Symptom>) -> Self {
        Self { purpose, folder, symptom, started: None, spent: Duration::ZERO }
    }

    pub fn reduction(&self) -> Option<&Reduction> {
        self.started.as_ref().map(|(_, reduction)| reduction)
    }

    /// About one batch of work.
    pub fn advance(&mut self, session: &mut Session, backends: &Backends) -> Result<Progress> {
        let Some((entry, reduction)) = &mut self.started else {
            self.started = self.start(session, backends)?;
            return Ok(if self.started.is_some() { Progress::Going } else { Progress::Gone });
        };
        let is_slow = reduction.costs().favour_large_batches();
        if reduction.is_finished() {
            return Ok(Progress::Finished);
        } else if self.spent > if is_slow { BUDGET_WITH_SLOW_LINKS } else { BUDGET } {
            reduction.cut_short();
        }
        let (was_explained, before) = (reduction.needed_steps().is_some(), session.cpu_time());
        let is_smaller = reduction.advance(session, backends)?;
        self.spent += session.cpu_time().saturating_sub(before);
        Ok(match reduction.needed_steps() {
            Some(steps) if !was_explained => {
                Progress::Explained(explain(entry, &steps, reduction.best().0))
            }
            _ if reduction.is_shrunk() => Progress::Shrunk,
            _ if is_smaller => Progress::Smaller,
            _ => Progress::Going,
        })
    }

    fn start(
        &self,
        session: &mut Session,
        backends: &Backends,
    ) -> Result<Option<(Entry, Reduction)>> {
        let record = &self.folder.record;
        // Without a witness, the original's steps are worth more than an earlier campaign's progress.
        let has_no_witness =
            record.witnesses.is_empty() && !Signature::parse(&record.signature).is_crash();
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
                let seen = symptoms(session, &entry, &bug.backends_among(backends), bug.tracing())?;
                seen.into_iter().find(|symptom| bug.is_shown_by(symptom))
            }
        };
        let Some(symptom) = symptom else { return Ok(None) };
        let reduction = Reduction::new(session, backends, &entry, &symptom)?;
        Ok(Some((entry, reduction)))
    }
}

fn symptoms(
    session: &mut Session,
    entry: &Entry,
    backends: &[Backend],
    tracing: Tracing,
) -> Result<Vec<Symptom>> {
    if backends.is_empty() {
        return Ok(vec![]);
    }
    let judged =
        judge(session, &[Subject::new(entry)], Plan { backends, tracing, pristine: false })?;
    Ok(judged.into_iter().flat_map(|judgement| judgement.symptoms).collect())
}

/// Whether the only thing against the program is that it differs from its equivalent.
pub fn needs_equivalent(symptom: &Symptom) -> bool {
    matches!(symptom.evidence, Evidence::Difference(_)) && symptom.witnesses.is_empty()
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
    if let Some(symptom) = symptoms(session, entry, &asked, Tracing::Off)?.into_iter().next() {
        return Ok(Some(symptom));
    }
    let right = compile_one(session, failing, &equivalent.program, Stage::Run)?.run;
    let Some(test) = right.and_then(|right| box_test(&entry.program, Some(&right))) else {
        return Ok(None);
    };
    let is_in_place = |step: &Step| test.slice(step.span) == entry.program.slice(step.span);
    entry.lineage.steps =
        entry.lineage.steps.iter().filter(|step| is_in_place(step)).cloned().collect();
    (entry.program, entry.skeleton) = (test, None);
    Ok(symptoms(session, entry, std::slice::from_ref(failing), Tracing::Off)?.into_iter().next())
}

fn defaults_and(backends: &Backends, names: &[String]) -> Vec<Backend> {
    let asked = backends
        .enabled
        .iter()
        .filter(|backend| !backend.is_variant || names.contains(&backend.name));
    asked.cloned().collect()
}

/// A fill's kind says too little to tell bugs apart; a wrapper in its place says enough.
fn explain(entry: &Entry, needed: &[&Step], undone: &Program) -> Explanation {
    if needed.is_empty() {
        return Explanation { cause: None, trigger: Some(program_trigger(undone)) };
    } else if needed.iter().any(|step| step.inner.is_none()) {
        return Explanation::default();
    }
    let fixed =
        entry.lineage.steps.iter().filter(|step| step.inner.is_none() && step.undo.is_none());
    let steps: Vec<&Step> = needed.iter().copied().chain(fixed).collect();
    let places = steps.iter().map(|step| (step.kind.as_str(), step.place.as_str()));
    let cause = steps.iter().map(|step| step.kind.clone()).collect();
    Explanation { cause: Some(cause), trigger: Some(step_trigger(places)) }
}

/// Names steps by their kinds and places.
fn step_trigger<'a>(steps: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let steps = BTreeSet::from_iter(steps.map(|(kind, place)| format!("{kind} in {place}")));
    Vec::from_iter(steps).join(" + ")
}

/// The kinds and places that a trigger names; `None` if it names a program.
pub fn steps_of(trigger: &str) -> Option<Vec<(&str, &str)>> {
    trigger.split(" + ").map(|step| step.split_once(" in ")).collect()
}

/// The same for all programs that differ only in layout and in what `box()` never reaches.
pub fn program_trigger(program: &Program) -> String {
    let outline = Outline::new(program);
    let has_box = outline.top_level_function("box").is_some();
    let dead = outline.unreachable(|declaration| !has_box || outline.name(declaration) == "box");
    let live = outline.all().filter(|token| !dead.iter().any(|dead| dead.tokens.contains(token)));
    format!("program {}", short_hash(&live.map(|token| outline.text(token)).collect::<String>()))
}
