//! Reducing a generated program on its model. Every candidate is valid and expects the right
//! thing, so only the failing backend is asked.

use super::model::{Model, Simplification};
use super::screen;
use crate::compiler::{Backend, Compilation, Outcome, Request, Session, Stage};
use crate::hierarchy::Words;
use crate::oracle::{Evidence, FalseError, Symptom};
use crate::skeleton::Entry;
use crate::syntax::Program;
use crate::triage::tuning::SIMPLIFICATIONS_AT_ONCE;
use anyhow::Result;
use std::collections::HashSet;

pub struct ModelSearch {
    best: Model,
    /// The words that every model so far has had.
    needed: Words,
    /// Each kept the bug alone. They are tried together next.
    harmless: Vec<Simplification>,
    /// Each lost the bug, and so is not tried again until the rest are done.
    harmful: Vec<Simplification>,
    has_progressed: bool,
    is_hurried: bool,
    tried: HashSet<blake3::Hash>,
    /// The shape of the simplest model, once that has been found.
    shape: Option<Words>,
    is_finished: bool,
}

impl ModelSearch {
    pub fn new(entry: &Entry) -> Option<Self> {
        let best = Model::of_entry(entry)?;
        Some(Self {
            needed: best.shape(),
            best,
            harmless: vec![],
            harmful: vec![],
            has_progressed: false,
            is_hurried: false,
            tried: HashSet::from([entry.program.hash()]),
            shape: None,
            is_finished: false,
        })
    }

    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    /// Makes do with the best model so far.
    pub fn hurry(&mut self) {
        self.is_hurried = true;
    }

    pub fn shape(&self) -> Option<&Words> {
        self.shape.as_ref()
    }

    /// Whether reduction has failed to take this word out of the original's shape.
    pub fn needs(&self, word: &str) -> bool {
        self.needed.contains(word)
    }

    /// Tries one batch, and returns the new best program if it has one.
    pub fn advance(
        &mut self,
        session: &mut Session,
        (backend, stage): (&Backend, Stage),
        symptom: &Symptom,
    ) -> Result<Option<Program>> {
        if self.is_hurried {
            self.shape.get_or_insert_with(|| self.best.shape());
            self.is_finished = true;
            return Ok(None);
        }
        let is_combining = !self.harmless.is_empty();
        let candidates = if is_combining { self.combined() } else { self.single() };
        if candidates.is_empty() {
            if !is_combining {
                self.end_a_round();
            }
            return Ok(None);
        }
        let programs = Vec::from_iter(candidates.iter().map(|it| &it.program));
        let outcomes = compile(session, (backend, stage), &programs, &symptom.evidence)?;
        let mut kept = Vec::new();
        for (candidate, outcome) in candidates.into_iter().zip(&outcomes) {
            match outcome.as_ref().map(|it| shows(&symptom.evidence, it)) {
                Some(true) => kept.push(candidate),
                Some(false) if is_combining => {}
                Some(false) => self.harmful.push(candidate.change),
                None => drop(self.tried.remove(&candidate.program.hash())),
            }
        }
        if is_combining {
            kept.reverse();
        } else {
            self.harmless = kept.iter().skip(1).map(|it| it.change.clone()).collect();
        }
        let Some(Candidate { model, program, .. }) = kept.into_iter().next() else {
            return Ok(None);
        };
        if self.shape.is_none() {
            self.needed = &self.needed & &model.shape();
        }
        (self.best, self.has_progressed) = (model, true);
        Ok(Some(program))
    }

    /// One change can make room for another that failed before it.
    fn end_a_round(&mut self) {
        self.harmful.clear();
        if !std::mem::take(&mut self.has_progressed) {
            self.is_finished = self.shape.is_some();
            self.shape.get_or_insert_with(|| self.best.shape());
        }
    }

    fn single(&mut self) -> Vec<Candidate> {
        // What does not show in the text needs no compile, and may stand in the way of what does.
        let text = self.best.text();
        for change in self.best.simplifications() {
            if let Some(same) = self.best.simplified(&change).filter(|it| it.text() == text) {
                self.best = same;
            }
        }
        let mut changes = match self.shape {
            None => self.best.simplifications(),
            Some(_) => self.best.abbreviations(),
        };
        changes.retain(|change| !self.harmful.contains(change));
        let best = self.best.clone();
        let candidates = changes.into_iter().filter_map(|it| self.candidate(&best, it));
        let mut all = Vec::from_iter(candidates.take(SIMPLIFICATIONS_AT_ONCE));
        if self.shape.is_some() {
            all.retain(|it| it.program.text().len() < text.len());
        }
        all
    }

    /// The first of the harmless changes, the first two, and so on.
    fn combined(&mut self) -> Vec<Candidate> {
        let mut all: Vec<Candidate> = Vec::new();
        for change in std::mem::take(&mut self.harmless) {
            let base = all.last().map_or(&self.best, |it| &it.model).clone();
            // What was made for an earlier model may be no simplification of this one.
            if base.simplifications().contains(&change) {
                all.extend(self.candidate(&base, change));
            }
        }
        all
    }

    fn candidate(&mut self, base: &Model, change: Simplification) -> Option<Candidate> {
        let model = base.simplified(&change)?;
        let program = Program::parse(model.text()).ok()?;
        self.tried.insert(program.hash()).then_some(Candidate { change, model, program })
    }
}

struct Candidate {
    change: Simplification,
    model: Model,
    program: Program,
}

/// A crash costs a compile of its own, so the candidates after it are left without an outcome.
fn compile(
    session: &mut Session,
    (backend, stage): (&Backend, Stage),
    programs: &[&Program],
    wanted: &Evidence,
) -> Result<Vec<Option<Outcome>>> {
    if !matches!(wanted, Evidence::Crash(_)) {
        let outcomes = session.compile(backend, programs, Request::to(stage))?;
        return Ok(outcomes.into_iter().map(Some).collect());
    }
    // The instrumented compiler can often go on with the batch all the same.
    let request = Request { coverage: !backend.has_expensive_link(), ..Request::to(stage) };
    session.compile_until(backend, programs, request, &|it| screen::is_the_crash(wanted, it))
}

fn shows(wanted: &Evidence, outcome: &Outcome) -> bool {
    let name = match wanted {
        Evidence::FalseError(FalseError { first, .. }) => &first.name,
        Evidence::Rejection { diagnostic, .. } => diagnostic,
        _ => return screen::on_failing(wanted, outcome).is_ok(),
    };
    matches!(&outcome.compilation, Compilation::Rejected(errors) if errors.first().is_some_and(|it| it.name == *name))
}
