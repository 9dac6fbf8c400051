//! What goes wrong, apart from the program and the backend that it happens on.

use crate::oracle::{Evidence, Verdict};
use std::fmt;

pub const STACK_OVERFLOW: &str = "StackOverflowError";

/// Classes are named without their packages.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Failure {
    Crash {
        phase: String,
        class: String,
        frames: Vec<String>,
    },
    /// The compiler crashes in a check of code that an earlier phase made. The stack says who noticed
    /// the fault and not who made it, so many bugs share one of these.
    Validation {
        class: String,
        complaint: String,
        frames: Vec<String>,
    },
    CompilerHang,
    Rejected {
        diagnostic: String,
    },
    FalseError {
        diagnostic: String,
    },
    ProgramHang,
    BadOutput {
        class: String,
    },
    Unexpected {
        class: String,
    },
    /// See [`crate::compiler::ReflectionFault`].
    Reflection {
        what: String,
        place: String,
    },
    DifferentException,
    #[default]
    WrongResult,
    /// Words that someone wrote in a signature, and that match no symptom.
    Other {
        words: String,
        verdict: Verdict,
    },
}

impl Failure {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Crash { .. } | Self::Validation { .. } => Verdict::Crash,
            Self::CompilerHang | Self::ProgramHang => Verdict::Hang,
            Self::Rejected { .. } => Verdict::Disagreement,
            Self::FalseError { .. } => Verdict::FalseError,
            Self::Other { verdict, .. } => *verdict,
            _ => Verdict::Miscompilation,
        }
    }

    pub fn is_crash(&self) -> bool {
        self.verdict() == Verdict::Crash
    }

    /// Whether it is the same bug whichever backends show it.
    pub fn is_shared(&self) -> bool {
        self.is_crash() || matches!(self, Self::FalseError { .. } | Self::Reflection { .. })
    }

    /// Whether it shows without running the program.
    pub fn shows_in_compiling(&self) -> bool {
        self.is_crash()
            || matches!(self, Self::CompilerHang | Self::Rejected { .. } | Self::FalseError { .. })
    }

    /// Most crashes are told by their stack, and so are the faults of reflection. Anything else must
    /// be reduced to be told from its likes.
    pub fn identifies_a_bug(&self) -> bool {
        matches!(self, Self::Crash { .. } | Self::Reflection { .. })
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let unless_empty = |before: &str, text: &str, after: &str| {
            if text.is_empty() { String::new() } else { format!("{before}{text}{after}") }
        };
        let place = |frames: &[String]| unless_empty(" at ", &frames.join(" < "), "");
        match self {
            Self::Crash { phase, class, frames } => {
                write!(f, "crash in {phase}: {class}{}", place(frames))
            }
            Self::Validation { class, complaint, frames } => {
                let complaint = unless_empty(" (", complaint, ")");
                write!(f, "crash in validation: {class}{complaint}{}", place(frames))
            }
            Self::CompilerHang => write!(f, "compiler hang"),
            Self::Rejected { diagnostic } => {
                write!(f, "rejected{}", unless_empty(" with ", diagnostic, ""))
            }
            Self::FalseError { diagnostic } => write!(f, "false error {diagnostic}"),
            Self::ProgramHang => write!(f, "program hang"),
            Self::BadOutput { class } => write!(f, "bad output ({class})"),
            Self::Unexpected { class } => write!(f, "unexpected {class}"),
            Self::Reflection { what, place } => {
                write!(f, "reflection: {what}{}", unless_empty(" at ", place, ""))
            }
            Self::DifferentException => write!(f, "different exception"),
            Self::WrongResult => write!(f, "wrong result"),
            Self::Other { words, .. } => write!(f, "{words}"),
        }
    }
}

/// Unlike other bad output, an overflow is a bug only if the program should have finished.
pub fn is_overflow(evidence: &Evidence) -> bool {
    matches!(evidence, Evidence::BadOutput { class, .. } if class == STACK_OVERFLOW)
}

pub fn simple_name(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}
