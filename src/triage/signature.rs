//! What makes two symptoms the same bug, as far as can be told without reducing them.

use super::stack;
use crate::oracle::{Evidence, Symptom, Verdict};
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
        Evidence::CompilerHang => "compiler hang".into(),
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

pub(super) fn verdict_of(symptom: &Symptom) -> Verdict {
    match symptom.evidence {
        Evidence::Crash(_) => Verdict::Crash,
        Evidence::CompilerHang | Evidence::ProgramHang => Verdict::Hang,
        Evidence::Rejection { .. } => Verdict::Disagreement,
        _ => Verdict::Miscompilation,
    }
}

pub(super) fn simple_name(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}
