//! What makes two symptoms the same bug, as far as can be told without their programs.

use super::failure::{Failure, simple_name};
use super::stack;
use crate::oracle::{Evidence, Symptom};
use crate::syntax::Platform;
use std::fmt;

/// It holds across programs and builds. Many miscompilations share one until they are reduced.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Signature {
    pub failure: Failure,
    /// Empty for a failure that is the same bug on any backend, such as a crash.
    pub backends: Vec<String>,
    /// The language constructs in the reduced program, where the failure does not identify a bug.
    pub constructs: Option<Vec<String>>,
}

pub fn signature(symptom: &Symptom) -> Signature {
    let failure = match &symptom.evidence {
        Evidence::Crash(crash) => stack::failure(crash),
        Evidence::CompilerHang(_) => Failure::CompilerHang,
        Evidence::ProgramHang => Failure::ProgramHang,
        Evidence::BadOutput { class, .. } => {
            Failure::BadOutput { class: simple_name(class).into() }
        }
        Evidence::FailedSelfCheck { thrown: Some(class), .. } => {
            Failure::Unexpected { class: simple_name(class).into() }
        }
        Evidence::Difference(sides) if sides.kind == "exception" => Failure::DifferentException,
        Evidence::FailedSelfCheck { thrown: None, .. } | Evidence::Difference(_) => {
            Failure::WrongResult
        }
        Evidence::Rejection { diagnostic, .. } => {
            Failure::Rejected { diagnostic: diagnostic.clone() }
        }
        Evidence::Reflection(fault) => {
            Failure::Reflection { what: fault.what.clone(), place: fault.place.clone() }
        }
        Evidence::FalseError(error) => Failure::FalseError { diagnostic: error.first.name.clone() },
    };
    let backends = if failure.is_shared() { vec![] } else { telling_backends(&symptom.backends) };
    Signature { failure, backends, constructs: None }
}

impl Signature {
    /// The signature of a reduced program.
    pub fn of_reduced(self, constructs: &[&str]) -> Self {
        let names = constructs.iter().map(|&name| name.into()).collect();
        Self { constructs: (!self.failure.identifies_a_bug()).then_some(names), ..self }
    }

    /// A program is not always run on every backend, so sharing one is enough.
    pub fn could_be(&self, other: &Self) -> bool {
        self.failure == other.failure
            && (self.failure.is_shared()
                || self.backends.iter().any(|it| other.backends.contains(it)))
    }
}

/// The one line that people see, and list in `tce.toml`.
impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.failure.fmt(f)?;
        if !self.backends.is_empty() {
            write!(f, " on {}", self.backends.join("+"))?;
        }
        match self.constructs.as_deref() {
            Some([]) => write!(f, " [plain code]"),
            Some(names) => write!(f, " [{}]", names.join(", ")),
            None => Ok(()),
        }
    }
}

/// Variants are named only where no default configuration fails, so that turning one on or off
/// does not change a signature.
pub fn telling_backends(backends: &[String]) -> Vec<String> {
    let defaults = Platform::ALL.map(Platform::name).map(String::from);
    let mut names: Vec<String> = defaults.into_iter().filter(|n| backends.contains(n)).collect();
    if names.is_empty() {
        names = backends.to_vec();
        names.sort();
    }
    names
}
