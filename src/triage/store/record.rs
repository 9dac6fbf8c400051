//! What is known of a finding. `format.rs` says how it is stored.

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
    /// Sets of step kinds, each enough to bring the bug about.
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
}

/// Why a mutant shows a bug.
#[derive(Debug, Clone, Default)]
pub struct Explanation {
    /// The kinds of wrapper that are needed, if wrappers are all that is.
    pub cause: Option<BTreeSet<String>>,
    pub trigger: Option<Trigger>,
}

impl Record {
    pub fn verdict(&self) -> Verdict {
        self.signature.failure.verdict()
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

    pub fn explain(&mut self, explanation: &Explanation) {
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
        // A crash's signature names no backend, and a fix must hold on each that has shown it.
        if self.signature.failure.is_crash() {
            self.add_backends(&other.backends);
        }
        for (mutator, hits) in &other.hits_by_mutator {
            *self.hits_by_mutator.entry(mutator.clone()).or_default() += hits;
        }
        self.causes.extend(other.causes.iter().cloned());
        self.triggers.extend(other.triggers.iter().cloned());
    }
}
