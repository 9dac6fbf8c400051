//! Everything that is known of one subject.

use super::behaviour::Behaviour;
use super::safety::reason_not_to_run;
use super::trace::{Traced, trace_for_batches};
use super::{Plan, Subject};
use crate::compiler::{Backend, Compilation, Ending, Outcome, Run};
use crate::portable::{self, Hazard};
use crate::skeleton::{FileFacts, Skeleton};
use crate::syntax::Program;
use regex::Regex;
use std::cell::OnceCell;
use std::sync::LazyLock;

/// The programs that stand for a subject.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Plain,
    Traced,
    Equivalent,
}

/// Backends are named by their index in the plan.
pub struct Case<'a> {
    pub subject: &'a Subject<'a>,
    pub plan: Plan<'a>,
    /// The skeleton, if the subject came without one.
    typed: Option<Skeleton>,
    pub has_tried_typing: bool,
    outcomes: [Vec<Option<Outcome>>; 3],
    traced: OnceCell<Option<Traced>>,
    hazards: OnceCell<Vec<Hazard>>,
    reason_not_to_run: Option<String>,
}

impl<'a> Case<'a> {
    pub fn new(subject: &'a Subject<'a>, plan: Plan<'a>) -> Self {
        let entry = subject.entry;
        let known = |backend: &Backend| {
            let mut known = subject.known_outcomes.iter();
            let (_, outcome) = known.find(|(name, _)| *name == backend.name)?;
            let is_for_it = entry.program.platforms().contains(backend.platform);
            is_for_it.then(|| Outcome { coverage: None, ..outcome.clone() })
        };
        let none = vec![None; plan.backends.len()];
        Self {
            subject,
            plan,
            typed: None,
            has_tried_typing: entry.skeleton.is_some(),
            outcomes: [plan.backends.iter().map(known).collect(), none.clone(), none],
            traced: OnceCell::new(),
            hazards: OnceCell::new(),
            reason_not_to_run: reason_not_to_run(&entry.program, entry.skeleton.as_ref()),
        }
    }

    pub fn program(&self) -> &'a Program {
        &self.subject.entry.program
    }

    pub fn program_in(&self, form: Form) -> Option<&Program> {
        match form {
            Form::Plain => Some(self.program()),
            Form::Traced => self.traced().map(|traced| &traced.program),
            Form::Equivalent => self.subject.equivalent.map(|entry| &entry.program),
        }
    }

    pub fn traced(&self) -> Option<&Traced> {
        self.traced.get_or_init(|| trace_for_batches(self.program())).as_ref()
    }

    fn skeleton(&self) -> Option<&Skeleton> {
        self.subject.entry.skeleton.as_ref().or(self.typed.as_ref())
    }

    pub fn take_types(&mut self, facts: &[FileFacts]) {
        self.has_tried_typing = true;
        self.typed = Skeleton::build(self.program(), facts).ok();
        self.reason_not_to_run = reason_not_to_run(self.program(), self.skeleton());
        self.hazards.take();
    }

    pub fn hazards(&self) -> &[Hazard] {
        self.hazards.get_or_init(|| portable::hazards(self.program(), self.skeleton()))
    }

    pub fn reason_not_to_run(&self) -> Option<&str> {
        self.reason_not_to_run.as_deref()
    }

    /// The backends of the platforms that it is for.
    pub fn backends(&self) -> impl Iterator<Item = usize> + use<'a> {
        let (all, platforms) = (self.plan.backends, self.program().platforms());
        (0..all.len()).filter(move |&backend| platforms.contains(all[backend].platform))
    }

    pub fn names(&self, backends: &[usize]) -> Vec<String> {
        backends.iter().map(|&backend| self.plan.backends[backend].name.clone()).collect()
    }

    pub fn record(&mut self, form: Form, backend: usize, outcome: Outcome) {
        self.outcomes[form as usize][backend] = Some(outcome);
    }

    pub fn compilation(&self, form: Form, backend: usize) -> Option<&Compilation> {
        self.outcomes[form as usize][backend].as_ref().map(|outcome| &outcome.compilation)
    }

    pub fn compilations(&self, form: Form) -> impl Iterator<Item = (usize, &Compilation)> {
        self.backends().filter_map(move |backend| Some((backend, self.compilation(form, backend)?)))
    }

    /// Whether the backend compiled the program, or failing a try at that, its traced form.
    pub fn is_accepted_by(&self, backend: usize) -> bool {
        let plain = self.compilation(Form::Plain, backend);
        plain.or(self.compilation(Form::Traced, backend)) == Some(&Compilation::Accepted)
    }

    /// A run that a caller made of a program that may not be run counts for nothing.
    pub fn run(&self, form: Form, backend: usize) -> Option<&Run> {
        let outcome = self.outcomes[form as usize][backend].as_ref()?;
        outcome.run.as_ref().filter(|_| self.reason_not_to_run.is_none())
    }

    pub fn runs(&self, form: Form) -> impl Iterator<Item = (usize, &Run)> {
        self.backends().filter_map(move |backend| Some((backend, self.run(form, backend)?)))
    }

    pub fn behaviour(&self, form: Form, backend: usize) -> Option<Behaviour<'_>> {
        let run = self.run(form, backend).filter(|run| run.ending != Ending::NoEntryPoint)?;
        let probes = if form == Form::Traced { self.traced()?.probes.as_slice() } else { &[] };
        Some(Behaviour::of(run, probes))
    }

    /// Whether `box()` must return `OK`, which one that returns no String need not.
    pub fn checks_itself(&self) -> bool {
        static DECLARED: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\bfun\s+box\s*\(\s*\)\s*:\s*(kotlin\.)?String\s*[={]")
                .expect("valid pattern")
        });
        let declares_string = || match self.skeleton().and_then(Skeleton::entry_point) {
            Some(entry_point) => entry_point.returns_string,
            None => DECLARED.is_match(self.program().text()),
        };
        let mut runs = self.runs(Form::Plain).chain(self.runs(Form::Traced));
        self.program().is_self_checking()
            && (runs.any(|(_, run)| matches!(run.ending, Ending::Returned(Some(_))))
                || declares_string())
    }
}

pub fn returns_ok(run: &Run) -> bool {
    matches!(&run.ending, Ending::Returned(Some(result)) if result == "OK")
}
