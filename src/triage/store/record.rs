//! What is known of a sighting, and of the finding that it may have founded. `format.rs` says how it is stored.

use super::assessment::Assessment;
use crate::oracle::Verdict;
use crate::triage::symptom::Signature;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Record {
    pub signature: Signature,
    /// The signatures under which the same bug shows on other backends.
    pub aliases: BTreeSet<Signature>,
    pub title: String,
    /// The backends that show it, the odd one out first.
    pub backends: Vec<String>,
    /// The backends that get the program right.
    pub witnesses: Vec<String>,
    /// It shows only in the traced program.
    pub traced: bool,
    /// The compiler crashes before it has accepted the program.
    pub in_frontend: bool,
    /// It is in the frontend, and nothing says that the program is valid.
    pub on_invalid_code: bool,
    /// The symptom in one line.
    pub summary: String,
    /// The stack, or the first difference.
    pub detail: String,
    pub difference: Option<Divergence>,
    /// The version that the compiler gives.
    pub build: String,
    pub seed: Option<String>,
    pub generation: u32,
    /// The steps of the mutation that found it.
    pub steps: Vec<MutationStep>,
    /// Why its own program shows the bug.
    pub explanation: Explanation,
    /// From all of its sightings: sets of step kinds, each enough to bring the bug about.
    pub causes: BTreeSet<BTreeSet<String>>,
    pub triggers: BTreeSet<Trigger>,
    pub hits: u64,
    pub hits_by_mutator: BTreeMap<String, u64>,
    /// Reduction has run to its end.
    pub reduced: bool,
    /// Not every default backend has been asked about the reduced program yet.
    pub awaits_survey: bool,
    /// Its programs did not show the bug to the last campaign that tried them, so it takes no sightings.
    pub dormant: bool,
    /// Milliseconds since 1970.
    pub seen_at: u64,
    /// The compilers' CPU time that triage has spent on it and on its sightings.
    pub seconds: f64,
    /// The name of the catalogue's entry that it matches, and that entry's ticket.
    pub trophy: Option<String>,
    pub ticket: Option<String>,
    /// In a catalogue, the constructs that every program with this bug has.
    pub essence: BTreeSet<String>,
    pub assessment: Assessment,
    /// The findings with its signature from which it was told apart.
    pub apart_from: BTreeSet<String>,
    pub guesses: Guesses,
    /// Where a sighting went that founded no finding.
    pub placement: Option<Placement>,
}

/// The sightings that were taken for a finding on a guess, and how the checks of them came out.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Guesses {
    pub made: u64,
    pub right: u64,
    pub wrong: u64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Placement {
    /// A finding's id, the ticket of a listed bug, or for an unconfirmed sighting the reason.
    pub to: String,
    pub basis: Basis,
}

/// The evidence for a placement.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    Stack,
    /// The same program fails alike, or crashes another backend.
    Program,
    /// The same steps or shape are needed.
    Trigger,
    /// The reduced programs are alike.
    Likeness,
    /// Both match one entry of a catalogue.
    Trophy,
    /// It has what the bug needs, but no compile has shown that this is why it fails.
    Guess,
    Listed,
    Unconfirmed,
}

impl Placement {
    pub fn new(to: impl Into<String>, basis: Basis) -> Self {
        Self { to: to.into(), basis }
    }

    pub fn finding(&self) -> Option<&str> {
        (self.basis < Basis::Listed).then_some(&self.to)
    }
}

/// Where two runs first differ.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Divergence {
    /// In the smallest program, counted from 1.
    pub line: Option<usize>,
    /// Events up to the first difference, on a witness and on the odd one out.
    pub expected: Vec<String>,
    pub actual: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct MutationStep {
    pub mutator: String,
    pub kind: String,
    pub place: String,
}

/// What is left of a mutant once its needless steps are undone. Mutants with one trigger and one
/// symptom are taken to show one bug.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trigger {
    /// The kind and place of each step that is needed.
    Steps(BTreeSet<(String, String)>),
    /// No step is needed. This is a hash of the code that `box()` reaches.
    Program(String),
    /// The features that a generator's model needs.
    Shape(BTreeSet<String>),
}

/// Why a mutant shows a bug.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Explanation {
    /// The kinds of wrapper that are needed, if wrappers are all that is, or the features of a shape.
    pub cause: Option<BTreeSet<String>>,
    pub trigger: Option<Trigger>,
}

impl Record {
    pub fn verdict(&self) -> Verdict {
        self.signature.failure.verdict()
    }

    /// Its title, after the name and ticket of its trophy if it has one.
    pub fn named_title(&self) -> String {
        match (&self.trophy, &self.ticket) {
            (Some(name), Some(ticket)) => format!("[{name}, {ticket}] {}", self.title),
            (Some(name), None) => format!("[{name}] {}", self.title),
            (None, _) => self.title.clone(),
        }
    }

    pub fn take_name_of(&mut self, other: &Record) {
        (self.trophy, self.ticket) = (other.trophy.clone(), other.ticket.clone());
        self.essence = other.essence.clone();
        self.causes.extend(other.causes.iter().cloned());
    }

    pub fn signatures(&self) -> impl Iterator<Item = &Signature> {
        std::iter::once(&self.signature).chain(&self.aliases)
    }

    pub fn could_be(&self, signature: &Signature) -> bool {
        self.signatures().any(|own| own.could_be(signature))
    }

    /// Whether the mutant that found it has a step of each of these kinds.
    pub fn has_cause(&self, cause: &BTreeSet<String>) -> bool {
        cause.iter().all(|kind| self.steps.iter().any(|step| step.kind == *kind))
    }

    /// Whether the mutant that found it has each of these steps.
    pub fn has_trigger(&self, trigger: &Trigger) -> bool {
        let has = |(kind, place): &(_, _)| {
            self.steps.iter().any(|it| (&it.kind, &it.place) == (kind, place))
        };
        matches!(trigger, Trigger::Steps(steps) if steps.iter().all(has))
    }

    /// Whether it comes from a model, whose steps are the words of its shape.
    pub fn is_modelled(&self) -> bool {
        self.shape().is_some() || self.steps.iter().any(|step| step.place == crate::skeleton::MODEL)
    }

    pub fn shape(&self) -> Option<&BTreeSet<String>> {
        match &self.explanation.trigger {
            Some(Trigger::Shape(features)) => Some(features),
            _ => None,
        }
    }

    pub fn explain(&mut self, explanation: &Explanation) {
        // A reduction that is taken up again starts from a program without steps.
        if explanation.cause.is_some() || self.explanation.cause.is_none() {
            self.explanation = explanation.clone();
        }
        self.causes.extend(explanation.cause.clone());
        self.triggers.extend(explanation.trigger.clone());
    }

    pub fn add_backends(&mut self, names: &[String]) {
        let further =
            Vec::from_iter(names.iter().filter(|it| !self.backends.contains(it)).cloned());
        self.backends.extend(further);
    }

    /// Takes in the sightings of another record of the same bug.
    pub fn absorb(&mut self, other: &Record) {
        self.hits += other.hits;
        self.seconds += other.seconds;
        // A crash's signature names no backend, and a fix must hold on each that has shown it.
        if self.signature.failure.is_shared() {
            self.add_backends(&other.backends);
        }
        for (mutator, hits) in &other.hits_by_mutator {
            *self.hits_by_mutator.entry(mutator.clone()).or_default() += hits;
        }
        self.causes.extend(other.causes.iter().cloned());
        self.triggers.extend(other.triggers.iter().cloned());
    }

    /// Gives up a sighting that it had taken in.
    pub fn release(&mut self, other: &Record) {
        self.hits = self.hits.saturating_sub(other.hits).max(1);
        for (mutator, hits) in &other.hits_by_mutator {
            if let Some(own) = self.hits_by_mutator.get_mut(mutator) {
                *own = own.saturating_sub(*hits);
            }
        }
        self.hits_by_mutator.retain(|_, hits| *hits > 0);
    }
}
