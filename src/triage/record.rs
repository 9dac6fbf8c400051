//! `finding.json`. Every later version of the tool must read it, so it holds no internal type.

use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

pub const FORMAT: u32 = 1;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub format: u32,
    /// For all but crashes, reduction adds the constructs that are left, in brackets.
    pub signature: String,
    /// The signatures under which the same bug shows on other backends or in other programs.
    pub aliases: BTreeSet<String>,
    /// `crash`, `hang`, `miscompilation` or `disagreement`.
    pub verdict: String,
    pub title: String,
    /// The backends that show it, the odd one out first.
    pub backends: Vec<String>,
    /// The backends that get the program right.
    pub witnesses: Vec<String>,
    /// The backends that executed the program.
    pub ran: Vec<String>,
    /// It shows only in the traced program.
    pub traced: bool,
    /// The compiler crashes before it has accepted the program, and no backend accepts it.
    pub on_invalid_code: bool,
    /// The compiler crashes before it has accepted the program.
    pub in_frontend: bool,
    /// The symptom in one line.
    pub summary: String,
    /// The stack, or the first difference.
    pub detail: String,
    pub difference: Option<StoredDifference>,
    /// The version that the compiler gives.
    pub build: String,
    pub seed: Option<String>,
    pub generation: u32,
    /// The steps of the mutation that found it.
    pub steps: Vec<StoredStep>,
    /// Sets of step kinds, each enough to bring the bug about.
    pub causes: BTreeSet<BTreeSet<String>>,
    /// What the mutants that showed it had in common once their needless steps were undone.
    pub triggers: BTreeSet<String>,
    pub hits: u64,
    pub hits_by_mutator: BTreeMap<String, u64>,
    /// Reduction has run to its end.
    pub reduced: bool,
    /// Not every default backend has been asked about the reduced program yet.
    pub awaits_survey: bool,
    /// Its programs did not show the bug to the last campaign that tried them, so it takes no sightings.
    pub dormant: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredDifference {
    /// In the smallest program, counted from 1.
    pub line: Option<usize>,
    /// Events up to the first difference, on a witness and on the odd one out.
    pub expected: Vec<String>,
    pub actual: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredStep {
    pub mutator: String,
    pub kind: String,
    pub place: String,
}
