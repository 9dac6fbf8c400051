//! What the oracles conclude.

use crate::compiler::Crash;
use crate::skeleton::Skeleton;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Ok,
    Rejected,
    Inconclusive,
    Known,
    Crash,
    Hang,
    Miscompilation,
    Disagreement,
}

#[derive(Debug, Clone)]
pub struct Judgement {
    /// That of the first symptom, if there is one.
    pub verdict: Verdict,
    /// Why, for `rejected`, `inconclusive` and `known`.
    pub reason: Option<String>,
    /// The backends that executed the program.
    pub ran: Vec<String>,
    /// It ran to a verdict on two or more platforms.
    pub compared: bool,
    /// The most telling first. One program can show several bugs.
    pub symptoms: Vec<Symptom>,
    /// The rules of permitted differences that excused something.
    pub excused: Vec<&'static str>,
    /// The skeleton, if the oracle had to type the program.
    pub skeleton: Option<Skeleton>,
}

/// A sign of a bug.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Symptom {
    /// The backends that show it, the odd one out first.
    pub backends: Vec<String>,
    /// The backends that get the program right; empty if all fail a self-check alike.
    pub witnesses: Vec<String>,
    /// It shows only in the traced program.
    pub traced: bool,
    pub evidence: Evidence,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Evidence {
    Crash(Crash),
    CompilerHang,
    /// The program does not finish on this backend alone.
    ProgramHang,
    /// The output fails to verify or link, or dies by a signal.
    BadOutput {
        class: String,
        detail: String,
    },
    /// A self-checking program threw (`thrown` is the class) or returned another String than `OK`.
    FailedSelfCheck {
        thrown: Option<String>,
        detail: String,
    },
    /// Backends differ, or with no witnesses, the program differs from its equivalent.
    Difference(Difference),
    /// `backends` reject what `witnesses` accept.
    Rejection {
        diagnostic: String,
        message: String,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    /// `result`, `exception`, `output`, `value` or `path`.
    pub kind: String,
    /// The line of the program where the runs first part, if known.
    pub line: Option<usize>,
    /// Readable events up to and just past that point, on a witness and on the odd one out.
    pub expected: Vec<String>,
    pub actual: Vec<String>,
}
