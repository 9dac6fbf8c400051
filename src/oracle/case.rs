//! Everything that is known of one subject. Backends are named by their index in the plan.

use super::behaviour::Behaviour;
use super::safety::{knows_its_backend, reason_not_to_run};
use super::subject::{Subject, Tracing};
use super::trace::{Traced, trace_for_batches};
use crate::compiler::{Backend, Compilation, Ending, Outcome, ReflectionFault, Run};
use crate::config::Treatment;
use crate::portable::{Rule, Source};
use crate::skeleton::{FileFacts, Skeleton};
use crate::syntax::{Platform, Program, Tree};
use crate::toolchain::Version;
use std::cell::OnceCell;
use std::collections::BTreeMap;

/// The ways in which a subject is run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Variant {
    Plain,
    Traced,
    /// The program that it must behave as.
    Equivalent,
    /// Plain, with ten times the stack.
    LargeStack,
}

/// As much of a backend as a verdict depends on.
#[derive(Debug, Clone)]
pub struct BackendInfo {
    pub name: String,
    pub platform: Platform,
    pub is_variant: bool,
    pub reflects: bool,
    pub version: Version,
    pub cannot_run: Option<String>,
    /// Whether its own flags give it libraries or plugins.
    pub has_additions: bool,
}

impl From<&Backend> for BackendInfo {
    fn from(backend: &Backend) -> Self {
        Self {
            name: backend.name.clone(),
            platform: backend.platform,
            is_variant: backend.is_variant,
            reflects: backend.treatment == Treatment::Reflect,
            version: backend.toolchain.version,
            cannot_run: backend.cannot_run.clone(),
            has_additions: !backend.own_libraries().is_empty()
                || backend.flags.iter().any(|flag| flag.starts_with("-Xplugin")),
        }
    }
}

/// Asks whether a permitted difference is the cause of what the backend `odd` did.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Question {
    pub variant: Variant,
    pub odd: usize,
    pub against: Against,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Against {
    /// The run is wrong by itself. It is held against a backend that depends on its platform
    /// alone, so that the answer is the same whichever others are enabled.
    Reference,
    Witness(usize),
    Equivalent,
}

#[derive(Debug, Clone)]
pub enum Answer {
    /// No permitted difference is the cause.
    Stands,
    /// With the evidence, in words.
    Excused(&'static Rule, String),
    /// A rule could be the cause, or any if none is named. With why that could not be tested.
    Untested(Option<&'static Rule>, &'static str),
}

pub struct Case<'a> {
    pub subject: &'a Subject<'a>,
    pub backends: &'a [BackendInfo],
    pub tracing: Tracing,
    pub tree: Option<Tree>,
    pub has_tried_typing: bool,
    /// The default JVM backend is not in use, but was asked and rejects the program.
    pub is_rejected_by_jvm: bool,
    pub answers: BTreeMap<Question, Answer>,
    /// The skeleton, if the subject came without one.
    typed: Option<Skeleton>,
    outcomes: BTreeMap<(Variant, usize), Outcome>,
    traced: OnceCell<Option<Traced>>,
    reason_not_to_run: Option<String>,
}

impl<'a> Case<'a> {
    pub fn new(subject: &'a Subject<'a>, backends: &'a [BackendInfo], tracing: Tracing) -> Self {
        let entry = subject.entry;
        let known = |(name, outcome): &(String, Outcome)| {
            let backend = backends.iter().position(|backend| backend.name == *name)?;
            let is_for_it = entry.program.platforms().contains(backends[backend].platform);
            let outcome = Outcome { coverage: None, ..outcome.clone() };
            is_for_it.then_some(((Variant::Plain, backend), outcome))
        };
        Self {
            subject,
            backends,
            tracing,
            tree: None,
            has_tried_typing: entry.skeleton.is_some(),
            is_rejected_by_jvm: false,
            answers: BTreeMap::new(),
            typed: None,
            outcomes: subject.known_outcomes.iter().filter_map(known).collect(),
            traced: OnceCell::new(),
            reason_not_to_run: reason_not_to_run(&entry.program, entry.skeleton.as_ref()),
        }
    }

    pub fn program(&self) -> &'a Program {
        &self.subject.entry.program
    }

    pub fn program_in(&self, variant: Variant) -> Option<&Program> {
        match variant {
            Variant::Plain | Variant::LargeStack => Some(self.program()),
            Variant::Traced => self.traced().map(|traced| &traced.program),
            Variant::Equivalent => self.subject.equivalent.map(|entry| &entry.program),
        }
    }

    fn traced(&self) -> Option<&Traced> {
        let tree = self.tree.as_ref().filter(|_| !knows_its_backend(self.program()))?;
        self.traced.get_or_init(|| trace_for_batches(tree)).as_ref()
    }

    fn skeleton(&self) -> Option<&Skeleton> {
        self.subject.entry.skeleton.as_ref().or(self.typed.as_ref())
    }

    /// `None` until it has been parsed and typed.
    pub fn source(&self) -> Option<Source<'_>> {
        Some(Source::new(self.program(), self.skeleton()?, self.tree.as_ref()?))
    }

    pub fn take_types(&mut self, facts: &[FileFacts]) {
        self.has_tried_typing = true;
        self.typed = Skeleton::build(self.program(), facts).ok();
        self.reason_not_to_run = reason_not_to_run(self.program(), self.skeleton());
    }

    pub fn reason_not_to_run(&self) -> Option<&str> {
        self.reason_not_to_run.as_deref()
    }

    /// The backends of the platforms that it is for.
    pub fn targets(&self) -> impl Iterator<Item = usize> + use<'a> {
        let (all, platforms) = (self.backends, self.program().platforms());
        (0..all.len()).filter(move |&backend| platforms.contains(all[backend].platform))
    }

    pub fn platform(&self, backend: usize) -> Platform {
        self.backends[backend].platform
    }

    pub fn names(&self, backends: &[usize]) -> Vec<String> {
        backends.iter().map(|&backend| self.backends[backend].name.clone()).collect()
    }

    pub fn record(&mut self, variant: Variant, backend: usize, outcome: Outcome) {
        self.outcomes.insert((variant, backend), outcome);
    }

    pub fn compilation(&self, variant: Variant, backend: usize) -> Option<&Compilation> {
        self.outcomes.get(&(variant, backend)).map(|outcome| &outcome.compilation)
    }

    pub fn compilations(&self, variant: Variant) -> impl Iterator<Item = (usize, &Compilation)> {
        self.targets().filter_map(move |it| Some((it, self.compilation(variant, it)?)))
    }

    /// Whether the backend compiled the program, or failing a try at that, its traced variant.
    pub fn is_accepted_by(&self, backend: usize) -> bool {
        let plain = self.compilation(Variant::Plain, backend);
        plain.or(self.compilation(Variant::Traced, backend)) == Some(&Compilation::Accepted)
    }

    /// A run that a caller made of a program that may not be run counts for nothing. One that
    /// needed the large stack counts as the plain run.
    pub fn run(&self, variant: Variant, backend: usize) -> Option<&Run> {
        let is_deep = variant == Variant::Plain && self.needs_large_stack(backend);
        let variant = if is_deep { Variant::LargeStack } else { variant };
        let outcome = self.outcomes.get(&(variant, backend))?;
        outcome.run.as_ref().filter(|_| self.reason_not_to_run.is_none())
    }

    /// What reflection got wrong, if the backend has walked the program.
    pub fn reflection(&self, backend: usize) -> Option<&[ReflectionFault]> {
        let outcome = self.outcomes.get(&(Variant::Plain, backend))?;
        outcome.reflection.as_deref().filter(|_| self.reason_not_to_run.is_none())
    }

    /// Whether its recursion is deep but ends. That is no excuse where it should have been a loop.
    pub fn needs_large_stack(&self, backend: usize) -> bool {
        let has_tail_calls = |tree: &Tree| tree.nodes().any(|node| node.has_modifier("tailrec"));
        self.behaviour(Variant::LargeStack, backend).is_some_and(|run| run.has_ended())
            && !self.tree.as_ref().is_some_and(has_tail_calls)
    }

    pub fn runs(&self, variant: Variant) -> impl Iterator<Item = (usize, &Run)> {
        self.targets().filter_map(move |backend| Some((backend, self.run(variant, backend)?)))
    }

    pub fn overflows(&self, variant: Variant, backend: usize) -> bool {
        self.run(variant, backend).is_some_and(|run| run.ending == Ending::StackOverflow)
    }

    pub fn behaviour(&self, variant: Variant, backend: usize) -> Option<Behaviour<'_>> {
        let run = self.run(variant, backend).filter(|run| run.ending != Ending::NoEntryPoint)?;
        let points =
            if variant == Variant::Traced { self.traced()?.points.as_slice() } else { &[] };
        Some(Behaviour::of(run, points))
    }

    pub fn has_ended(&self, variant: Variant, backend: usize) -> bool {
        self.behaviour(variant, backend).is_some_and(|run| run.has_ended())
    }

    /// Whether `box()` must return `OK`, which one that returns no String need not.
    pub fn checks_itself(&self) -> bool {
        let declares_string = || match (self.skeleton().and_then(Skeleton::entry_point), &self.tree)
        {
            (Some(entry_point), _) => entry_point.returns_string,
            (None, Some(tree)) => (tree.files().flat_map(|file| file.children()))
                .filter(|declaration| declaration.name() == Some("box"))
                .filter_map(|function| function.child("TYPE_REFERENCE"))
                .any(|result| ["String", "kotlin.String"].contains(&result.text())),
            (None, None) => false,
        };
        let mut runs = self.runs(Variant::Plain).chain(self.runs(Variant::Traced));
        self.program().expectation().returns_ok
            && (runs.any(|(_, run)| matches!(run.ending, Ending::Returned(Some(_))))
                || declares_string())
    }
}

pub fn returns_ok(run: &Run) -> bool {
    matches!(&run.ending, Ending::Returned(Some(result)) if result == "OK")
}
