//! What the oracles conclude.

use crate::compiler::{Crash, Diagnostic, ReflectionFault, Slowness};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::time::Duration;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Ok,
    Rejected,
    Inconclusive,
    Known,
    Crash,
    Hang,
    Miscompilation,
    Disagreement,
    FalseError,
}

impl Verdict {
    pub fn is_finding(self) -> bool {
        self >= Self::Crash
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::FalseError => f.pad("false-error"),
            _ => f.pad(&format!("{self:?}").to_lowercase()),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Judgement {
    /// That of the first symptom, if there is one.
    pub verdict: Verdict,
    /// Why, unless it is a finding. For `ok`, what differed all the same, if anything did.
    pub reason: Option<String>,
    /// The backends that executed the program.
    pub ran: Vec<String>,
    /// It ran to a verdict on two or more platforms.
    pub compared: bool,
    /// The most telling first. One program can show several bugs.
    pub symptoms: Vec<Symptom>,
    /// The rules of permitted differences that excused something.
    pub excused: Vec<&'static str>,
    /// What differed and was excused.
    pub excuses: Vec<Excuse>,
    /// The time that went into proving excuses.
    pub proving: Duration,
    /// Some run overflowed its stack, whether or not that is a symptom.
    pub overflowed: bool,
    /// A compiler was killed or ran out of memory, so that its backend could have any bug.
    pub is_incomplete: bool,
}

/// A symptom that a permitted difference accounts for.
#[derive(Debug, Clone)]
pub struct Excuse {
    /// `untested` if a rule could be the cause and that could not be tested.
    pub rule: &'static str,
    /// The rule's words, and the evidence that its construct is the cause.
    pub reason: String,
    pub symptom: Symptom,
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

impl Symptom {
    pub fn verdict(&self) -> Verdict {
        match self.evidence {
            Evidence::Crash(_) => Verdict::Crash,
            Evidence::CompilerHang(_) | Evidence::ProgramHang => Verdict::Hang,
            Evidence::Rejection { .. } => Verdict::Disagreement,
            Evidence::FalseError(_) => Verdict::FalseError,
            _ => Verdict::Miscompilation,
        }
    }
}

/// One paragraph: the odd one out, what it does, and where it first parts from the others.
impl fmt::Display for Symptom {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let first_line = |text: &str| text.trim().lines().next().unwrap_or_default().to_owned();
        let what = match &self.evidence {
            Evidence::Crash(crash) => {
                let root = crash.causes.last();
                let words =
                    root.map(|root| format!("{}: {}", root.class, first_line(&root.message)));
                format!("the compiler throws {}", words.unwrap_or_default())
            }
            Evidence::CompilerHang(None) => "the compiler does not finish".into(),
            Evidence::CompilerHang(Some(slowness)) => slowness.to_string(),
            Evidence::ProgramHang => "the program does not finish".into(),
            Evidence::BadOutput { class, detail } => {
                format!("the compiled program fails with {class} ({})", first_line(detail))
            }
            Evidence::FailedSelfCheck { thrown, detail } => {
                let verb = if thrown.is_some() { "throws" } else { "returns" };
                format!("box() {verb} {}", detail.lines().collect::<Vec<_>>().join(". "))
            }
            Evidence::Difference(difference) => difference.to_string(),
            Evidence::Rejection { diagnostic, message } => {
                format!("the compiler reports {diagnostic}: {}", first_line(message))
            }
            Evidence::FalseError(error) => format!("the compiler rejects valid code: {error}"),
            Evidence::Reflection(ReflectionFault { culprit, what, detail, call, .. }) => {
                let call =
                    call.lines().rfind(|line| !line.starts_with('}')).unwrap_or_default().trim();
                let how = if detail.contains(what.as_str()) { "" } else { &format!("{what}: ") };
                format!("`{call}` fails ({how}{}). {culprit}", first_line(detail))
            }
        };
        write!(f, "On {}, {}.", self.backends.join(", "), what.trim_end_matches(['.', ':', ' ']))?;
        match (&self.evidence, self.witnesses.as_slice()) {
            (Evidence::Difference(_), []) => write!(f, " The equivalent program does not.")?,
            (_, []) => {}
            (_, witnesses) => write!(f, " Not so on {}.", witnesses.join(", "))?,
        }
        if self.traced { write!(f, " It shows only in the traced program.") } else { Ok(()) }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Evidence {
    Crash(Crash),
    /// With both times, if the compiler does finish in the end.
    CompilerHang(Option<Slowness>),
    /// The program does not finish on this backend alone.
    ProgramHang,
    /// The output fails to verify or link, dies by a signal, or overflows its stack.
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
    FalseError(FalseError),
    Reflection(ReflectionFault),
}

/// The rejection of a program that is known to be valid.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FalseError {
    pub first: Diagnostic,
    pub line: Option<usize>,
    /// The other errors, most of which follow from the first.
    pub further: Vec<Diagnostic>,
}

impl FalseError {
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        std::iter::once(&self.first).chain(&self.further)
    }
}

impl fmt::Display for FalseError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let at = self.line.map(|line| format!(" at line {line}")).unwrap_or_default();
        let message = self.first.message.trim().lines().next().unwrap_or_default();
        write!(f, "{}{at}: {message}", self.first.name)
    }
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

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the {} first differs", self.kind)?;
        if let Some(line) = self.line {
            write!(f, " at line {line}")?;
        }
        match self.actual.iter().zip(&self.expected).find(|(actual, expected)| actual != expected) {
            Some((actual, expected)) => write!(f, ": `{actual}` instead of `{expected}`"),
            None => Ok(()),
        }
    }
}
