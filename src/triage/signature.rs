//! What makes two symptoms the same bug, as far as can be told without reducing them.

use super::stack;
use crate::oracle::{Evidence, Symptom};
use crate::syntax::Platform;
use std::fmt;

/// One line that holds across programs and builds. Many miscompilations share one.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Signature {
    /// What goes wrong, whichever backend it happens on.
    kind: String,
    /// Empty for a crash, whose frames say where it is.
    backends: Vec<String>,
}

pub fn signature(symptom: &Symptom) -> Signature {
    let kind = match &symptom.evidence {
        Evidence::Crash(crash) => {
            return Signature { kind: stack::crash_signature(crash), backends: vec![] };
        }
        Evidence::CompilerHang(_) => "compiler hang".into(),
        Evidence::ProgramHang => "program hang".into(),
        Evidence::BadOutput { class, .. } => format!("bad output ({})", simple_name(class)),
        Evidence::FailedSelfCheck { thrown: Some(class), .. } => {
            format!("unexpected {}", simple_name(class))
        }
        Evidence::Difference(difference) if difference.kind == "exception" => {
            "different exception".into()
        }
        Evidence::FailedSelfCheck { thrown: None, .. } | Evidence::Difference(_) => {
            "wrong result".into()
        }
        Evidence::Rejection { diagnostic, .. } if diagnostic.is_empty() => "rejected".into(),
        Evidence::Rejection { diagnostic, .. } => format!("rejected with {diagnostic}"),
    };
    Signature { kind, backends: telling_backends(&symptom.backends) }
}

impl Signature {
    /// Reads a stored signature, leaving out its constructs.
    pub fn parse(text: &str) -> Self {
        let (text, _) = split_constructs(text);
        match text.split_once(" on ").filter(|_| !text.starts_with("crash")) {
            Some((kind, backends)) => Self {
                kind: kind.into(),
                backends: backends.split('+').map(String::from).collect(),
            },
            None => Self { kind: text.into(), backends: vec![] },
        }
    }

    pub fn is_crash(&self) -> bool {
        self.kind.starts_with("crash")
    }

    pub fn shows_in_compiling(&self) -> bool {
        self.is_crash() || self.kind == "compiler hang" || self.kind.starts_with("rejected")
    }

    /// Most crashes are told by their stack. Anything else must be reduced to be told from its likes.
    pub fn identifies_a_bug(&self) -> bool {
        self.is_crash() && !self.kind.starts_with(&format!("crash in {}", stack::VALIDATION))
    }

    pub fn shares_a_backend(&self, other: &Self) -> bool {
        self.is_crash() || self.backends.iter().any(|backend| other.backends.contains(backend))
    }

    /// The signature of a reduced program.
    pub fn with_constructs(&self, constructs: &[&str]) -> String {
        if self.identifies_a_bug() {
            return self.to_string();
        }
        format!(
            "{self} [{}]",
            if constructs.is_empty() { "plain code".into() } else { constructs.join(", ") }
        )
    }

    /// Whether the same thing goes wrong, on whichever backends.
    pub fn is_same_kind(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.kind)?;
        if self.backends.is_empty() { Ok(()) } else { write!(f, " on {}", self.backends.join("+")) }
    }
}

/// The parts of `kind on backends [construct, construct]`.
pub(super) fn split_constructs(text: &str) -> (&str, Option<Vec<&str>>) {
    match text.strip_suffix(']').and_then(|text| text.split_once(" [")) {
        Some((cheap, list)) => {
            (cheap, Some(list.split(", ").filter(|name| !name.is_empty()).collect()))
        }
        None => (text, None),
    }
}

/// Variants are named only where no default configuration fails, so that turning one on or off
/// does not change a signature.
pub(super) fn telling_backends(backends: &[String]) -> Vec<String> {
    let defaults = Platform::ALL.map(Platform::name).map(String::from);
    let mut names: Vec<String> = defaults.into_iter().filter(|n| backends.contains(n)).collect();
    if names.is_empty() {
        names = backends.to_vec();
        names.sort();
    }
    names
}

pub(super) const STACK_OVERFLOW: &str = "StackOverflowError";

/// Unlike other bad output, an overflow is a bug only if the program should have finished.
pub(super) fn is_overflow(evidence: &Evidence) -> bool {
    matches!(evidence, Evidence::BadOutput { class, .. } if class == STACK_OVERFLOW)
}

pub(super) fn simple_name(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}
