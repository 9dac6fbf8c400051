//! One reduction, a batch at a time: undo steps, shrink, then check the result on the stock compiler.

mod checks;

use super::shrink::{Candidate, Goal, Search, StepSearch};
use super::trial::{Trial, returns_ok};
use crate::compiler::{Backends, Request, Session, Stage};
use crate::oracle::{Evidence, Symptom};
use crate::skeleton::{Entry, Step};
use crate::syntax::Program;
use anyhow::Result;
use std::collections::BTreeSet;
use std::time::Instant;

/// The result of [`reduce`].
#[derive(Debug, Clone)]
pub struct Reduced {
    pub program: Program,
    /// No backend gets the program right, so only changes that keep its meaning were made.
    pub had_no_witness: bool,
}

/// The smallest program found that has the same symptom. `on_progress` sees each new best one.
pub fn reduce(
    session: &mut Session,
    backends: &Backends,
    entry: &Entry,
    symptom: &Symptom,
    deadline: Option<Instant>,
    on_progress: &mut dyn FnMut(&Program) -> Result<()>,
) -> Result<Reduced> {
    let mut reduction =
        Reduction { keeps_backends: true, ..Reduction::new(session, backends, entry, symptom)? };
    while !reduction.is_finished() && deadline.is_none_or(|deadline| Instant::now() < deadline) {
        if reduction.advance(session, backends)? {
            on_progress(reduction.best().0)?;
        }
    }
    Ok(Reduced {
        program: reduction.best().0.clone(),
        had_no_witness: reduction.trial.wants_same_words,
    })
}

pub struct Reduction {
    trial: Trial,
    /// Each program that showed the bug, the original first.
    history: Vec<(Program, Symptom)>,
    steps: StepSearch,
    phase: Phase,
    /// The backends that fail must stay the same. A campaign asks them all anew instead.
    keeps_backends: bool,
}

enum Phase {
    Undoing,
    Shrinking(Box<Search>),
    Checking,
    Finished { is_confirmed: bool },
}

impl Reduction {
    pub fn new(
        session: &mut Session,
        backends: &Backends,
        entry: &Entry,
        symptom: &Symptom,
    ) -> Result<Self> {
        Ok(Self {
            trial: Trial::new(session, backends, entry, symptom)?,
            history: vec![(entry.program.clone(), symptom.clone())],
            steps: StepSearch::new(entry),
            phase: Phase::Undoing,
            keeps_backends: false,
        })
    }

    pub fn best(&self) -> (&Program, &Symptom) {
        let (program, symptom) = &self.history[self.history.len() - 1];
        (program, symptom)
    }

    /// The steps without which the bug goes, once they are known.
    pub fn needed_steps(&self) -> Option<Vec<&Step>> {
        (!matches!(self.phase, Phase::Undoing)).then(|| self.steps.kept())
    }

    pub fn is_finished(&self) -> bool {
        matches!(self.phase, Phase::Finished { .. })
    }

    /// Whether the best program shows the bug alone on the stock compiler.
    pub fn is_confirmed(&self) -> bool {
        matches!(self.phase, Phase::Finished { is_confirmed: true })
    }

    /// Whether the compiler crashed before accepting a program that no other backend accepts.
    pub fn is_on_invalid_code(&self) -> bool {
        let is_early =
            matches!(&self.best().1.evidence, Evidence::Crash(crash) if !crash.after_frontend);
        is_early && self.trial.guards.is_empty()
    }

    /// Stops looking for smaller programs. The best one is still checked.
    pub fn cut_short(&mut self) {
        if matches!(self.phase, Phase::Shrinking(_)) {
            self.phase = Phase::Checking;
        }
    }

    /// Does about one batch of work, and says whether the best program changed.
    pub fn advance(&mut self, session: &mut Session, backends: &Backends) -> Result<bool> {
        let before = self.best().0.hash();
        match &mut self.phase {
            Phase::Undoing => self.undo(session)?,
            Phase::Shrinking(search) => {
                let batch = search.next_batch();
                if batch.is_empty() {
                    self.phase = Phase::Checking;
                } else {
                    self.history.extend(shrink(session, &mut self.trial, search, &batch)?);
                }
            }
            Phase::Checking => self.check(session, backends)?,
            Phase::Finished { .. } => {}
        }
        Ok(self.best().0.hash() != before)
    }

    fn undo(&mut self, session: &mut Session) -> Result<()> {
        let (sets, drafts): (Vec<_>, Vec<_>) = self
            .steps
            .next_batch(if self.trial.is_success_costly() { 8 } else { 32 })
            .into_iter()
            .unzip();
        if sets.is_empty() {
            let (program, wrappers) = self.steps.result();
            let goal = match wrappers {
                _ if self.trial.ignores_meaning() => Goal::Compile { hints: hints(self.best().1) },
                _ if self.trial.witness.is_some() => Goal::Run,
                Some(wrappers) => Goal::Unwrap(wrappers),
                None => Goal::KeepMeaning,
            };
            return self.start_shrinking(program, goal);
        }
        let programs: Vec<&Program> = drafts.iter().map(|draft| &draft.program).collect();
        let answers = self.trial.run(session, &programs, false)?;
        let shown = (0..sets.len()).zip(answers).filter_map(|(index, shown)| Some((index, shown?)));
        let shown: Vec<_> = shown.collect();
        self.steps.accept(&Vec::from_iter(shown.iter().map(|(index, _)| sets[*index].clone())));
        if let Some((index, shown)) = shown.into_iter().min_by_key(|(index, _)| sets[*index].len())
        {
            self.history.push((programs[index].clone(), shown.symptom));
        }
        Ok(())
    }

    fn start_shrinking(&mut self, mut program: Program, goal: Goal) -> Result<()> {
        if matches!(goal, Goal::KeepMeaning) {
            self.trial.insist_on(self.best().1.clone());
        }
        // Backends that differ show a bug whatever `box()` returns, so that is free to change.
        if matches!(self.best().1.evidence, Evidence::Difference(_) | Evidence::ProgramHang) {
            program = program.without_self_check()?;
        }
        self.phase =
            Phase::Shrinking(Box::new(Search::new(program, goal, self.trial.is_success_costly())));
        Ok(())
    }
}

/// Tries one batch, and returns the new best program if it has one.
fn shrink(
    session: &mut Session,
    trial: &mut Trial,
    search: &mut Search,
    batch: &[Candidate],
) -> Result<Option<(Program, Symptom)>> {
    let programs: Vec<&Program> = batch.iter().map(|candidate| &candidate.draft.program).collect();
    let is_opening = search.is_opening();
    let mut answers = trial.run(session, &programs, !is_opening)?;
    if let Goal::Unwrap(wrappers) = search.goal() {
        let shown = (0..batch.len()).filter(|&index| answers[index].is_some());
        let bare: Vec<_> = shown
            .filter_map(|index| Some((index, wrappers.unwrap(&batch[index].draft)?)))
            .collect();
        let programs: Vec<&Program> = bare.iter().map(|(_, draft)| &draft.program).collect();
        let outcomes = session.compile(&trial.failing, &programs, Request::to(Stage::Run))?;
        let right: Vec<usize> = bare
            .iter()
            .zip(&outcomes)
            .filter(|(_, outcome)| returns_ok(outcome))
            .map(|((index, _), _)| *index)
            .collect();
        (0..batch.len())
            .filter(|index| !right.contains(index))
            .for_each(|index| answers[index] = None);
    }
    let kept_bug: Vec<bool> = answers.iter().map(Option::is_some).collect();
    let Some(winner) = search.answer(batch, &kept_bug) else { return Ok(None) };
    Ok(answers.swap_remove(winner).map(|shown| {
        if is_opening {
            trial.allow_rules_of(programs[winner], shown.skeleton.as_ref());
        }
        search.set_skeleton(shown.skeleton);
        (programs[winner].clone(), shown.symptom)
    }))
}

/// The words at the start of the compiler's messages.
fn hints(symptom: &Symptom) -> BTreeSet<String> {
    let messages: Vec<&str> = match &symptom.evidence {
        Evidence::Crash(crash) => crash.causes.iter().map(|cause| cause.message.as_str()).collect(),
        Evidence::BadOutput { detail, .. } => vec![detail],
        _ => vec![],
    };
    let lines = messages.into_iter().flat_map(|message| message.lines().take(3));
    lines
        .flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'))
        .map(String::from)
        .collect()
}
