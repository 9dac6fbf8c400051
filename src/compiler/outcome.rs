//! What became of one program on one backend.

use super::probes::Probes;
use crate::skeleton::FileFacts;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::time::Duration;

#[derive(Debug, Clone)]
pub struct Outcome {
    pub compilation: Compilation,
    /// `None` unless it was asked for, the program compiled and the backend can run programs.
    pub run: Option<Run>,
    /// What reflection got wrong, if the backend walked the program's classes to the end.
    pub reflection: Option<Vec<ReflectionFault>>,
    /// If asked for and the program was accepted.
    pub coverage: Option<Probes>,
    /// If asked for and the frontend reached the program: also after a later crash.
    pub facts: Vec<FileFacts>,
    /// Its share of the time that compiling its batch took.
    pub cost: Duration,
}

impl From<Compilation> for Outcome {
    fn from(compilation: Compilation) -> Self {
        let (run, reflection, coverage, facts, cost) = Default::default();
        Self { compilation, run, reflection, coverage, facts, cost }
    }
}

/// A call of reflection that fails or gives a wrong answer.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ReflectionFault {
    pub culprit: Culprit,
    /// The simple name of the exception, or what is wrong in words.
    pub what: String,
    /// The top frame of kotlin-reflect, or the kind of class whose file is wrong. May be empty.
    pub place: String,
    /// The exception with its frames, or the answers.
    pub detail: String,
    /// Kotlin statements that make the call, and throw if it goes wrong.
    pub call: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Culprit {
    /// Java's own reflection cannot read what the compiler wrote.
    ClassFile,
    /// kotlin-reflect, in every implementation that got so far.
    Library,
    /// kotlin-reflect, whose old implementation gets it right.
    NewImplementation,
    /// kotlin-reflect, whose two implementations give different answers.
    EitherImplementation,
}

/// A sentence without its full stop.
impl fmt::Display for Culprit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let flag = "-Dkotlin.reflect.jvm.useK1Implementation=true";
        match self {
            Self::ClassFile => {
                write!(f, "The class file is at fault: the call is Java's own reflection")
            }
            Self::Library => write!(f, "kotlin-reflect is at fault"),
            Self::NewImplementation => {
                write!(f, "kotlin-reflect is at fault, and right with {flag}")
            }
            Self::EitherImplementation => {
                write!(f, "kotlin-reflect is at fault: its answer changes with {flag}")
            }
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Compilation {
    Accepted,
    /// With the errors; never empty.
    Rejected(Vec<Diagnostic>),
    Crashed(Crash),
    /// The compiler did not finish on this program alone, or it held up its batch.
    TimedOut,
    /// It compiles, but takes far longer than its size explains.
    TooSlow(Slowness),
    /// The compiler ran out of memory or was killed on this program alone. No verdict.
    Exhausted(String),
    /// The backend cannot take this program, for a reason that is not the compiler's fault.
    Unsupported(String),
}

impl Compilation {
    pub fn is_hang(&self) -> bool {
        matches!(self, Self::TimedOut | Self::TooSlow(_))
    }
}

/// Completes "the program ...".
impl fmt::Display for Compilation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Accepted => write!(f, "compiled"),
            Self::Rejected(errors) => write!(f, "was rejected: {}", errors[0].message),
            Self::Crashed(Crash { causes, .. }) => {
                let root = &causes[causes.len() - 1];
                write!(f, "crashed the compiler: {}: {}", root.class, root.message)
            }
            Self::TimedOut => write!(f, "took longer than compile_timeout"),
            Self::TooSlow(slowness) => write!(f, "was too slow: {slowness}"),
            Self::Exhausted(why) | Self::Unsupported(why) => write!(f, "was not compiled: {why}"),
        }
    }
}

/// CPU times of compiles of one program each, on the same warm compiler.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Slowness {
    pub own: Duration,
    pub ordinary: Duration,
}

impl fmt::Display for Slowness {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [own, ordinary] = [self.own, self.ordinary].map(|time| time.as_secs_f64());
        write!(
            f,
            "the compiler takes {own:.1} s, against {ordinary:.2} s for ordinary code of this size"
        )
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Diagnostic {
    /// Such as `UNRESOLVED_REFERENCE`; empty if the compiler gave none.
    pub name: String,
    pub message: String,
    /// The byte offset in the program's text.
    pub offset: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Crash {
    /// The outermost exception first, the root cause last; never empty.
    pub causes: Vec<Thrown>,
    /// The frontend had accepted the program before the crash.
    pub after_frontend: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Thrown {
    pub class: String,
    pub message: String,
    /// `pkg.Class.method(File.kt:12)`, innermost first.
    pub frames: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub ending: Ending,
    /// What it printed on standard output.
    pub output: String,
}

impl ReflectionFault {
    pub(super) fn map_text(self, change: fn(&str) -> String) -> Self {
        Self { detail: change(&self.detail), call: change(&self.call), ..self }
    }
}

impl Run {
    pub(super) fn map_text(mut self, change: fn(&str) -> String) -> Self {
        use Ending::*;
        if let Returned(Some(text))
        | Threw { detail: text, .. }
        | Invalid { detail: text, .. }
        | Died(text)
        | Exhausted(text)
        | Refused(text)
        | Unloadable(text) = &mut self.ending
        {
            *text = change(text);
        }
        Self { output: change(&self.output), ..self }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    /// `box()` returned this String, or with `None` something else.
    Returned(Option<String>),
    /// `class` is the simple name of the nearest standard Kotlin exception class, alike on every
    /// platform; `detail` is the platform's own class and message.
    Threw {
        class: String,
        detail: String,
    },
    /// There is no `box()` to call; on the JVM its classes did verify.
    NoEntryPoint,
    /// The output is ill-formed: `VerifyError`, `NoSuchMethodError`, `IrLinkageError`, invalid
    /// JavaScript or Wasm.
    Invalid {
        class: String,
        detail: String,
    },
    /// A signal or a Wasm trap that is not exhaustion.
    Died(String),
    TimedOut,
    StackOverflow,
    /// It ran out of memory, or printed too much.
    Exhausted(String),
    /// It did what a program may not: write outside its scratch directory, use the network, start
    /// a process or end its own. Or it was not run, since the kernel cannot keep it from that.
    Refused(String),
    /// The set-up cannot load it, for this cause.
    Unloadable(String),
}

impl Ending {
    /// Whether the code loaded, and came to an end of its own if it had a `box()`.
    pub fn shows_sound_code(&self) -> bool {
        matches!(self, Self::Returned(_) | Self::Threw { .. } | Self::NoEntryPoint)
    }
}
