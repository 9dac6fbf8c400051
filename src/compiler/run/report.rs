//! From what a runner says, or how its process stopped, to an [`Ending`].

use crate::compiler::Ending;
use crate::compiler::plan::driver::{self, Caught};
use crate::compiler::process::Stop;
use rustix::process::Signal;
use serde::Deserialize;
use std::os::unix::process::ExitStatusExt;

/// Standard classes that only the compiler may name.
const COMPILER_EXCEPTIONS: [&str; 2] =
    ["NoWhenBranchMatchedException", "UninitializedPropertyAccessException"];
/// What `helpers.kt` and `program.js` say when a program would go on after `box()` has returned.
const NEEDS_EVENT_LOOP: &str = "tce: it needs an event loop";
/// How a JavaScript engine says that a string or an array is too large.
const ENGINE_LIMITS: [&str; 4] = [
    "Invalid string length",
    "Invalid array length",
    "Invalid typed array length",
    "Array buffer allocation failed",
];
/// What the runtimes print, in lower case, when they abort for lack of memory.
const LACK_OF_MEMORY: [&str; 5] =
    ["out of memory", "outofmemoryerror", "bad_alloc", "cannot allocate", "insufficient memory"];

#[derive(Debug, Deserialize)]
pub struct RunReply {
    pub report: Report,
    /// Whether it happened while loading the code, which a whole batch shares.
    #[serde(default)]
    pub while_loading: bool,
    /// Whether the runner must not be used again.
    #[serde(default)]
    pub is_spent: bool,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Report {
    /// What the Kotlin driver returned.
    Driver(String),
    Caught(Caught),
    Ending(Ending),
}

impl From<Report> for RunReply {
    fn from(report: Report) -> Self {
        Self { report, while_loading: false, is_spent: true }
    }
}

impl Report {
    pub fn ending(self) -> Ending {
        match self {
            Self::Driver(text) => driver::read(&text).map_or_else(thrown, Ending::Returned),
            Self::Caught(caught) => thrown(caught),
            Self::Ending(ending) => ending,
        }
    }
}

fn thrown(Caught { standard_class, class, message }: Caught) -> Ending {
    let name = class.strip_prefix("kotlin.").unwrap_or(&class);
    let is_from_engine = standard_class == "Throwable";
    let engine_says =
        |signs: &[&str]| is_from_engine && signs.iter().any(|it| message.contains(it));
    // Kotlin has no name for the class of a JavaScript engine's own errors.
    let is_type_error = class == "null" && engine_says(&["is not a function", "properties of"]);
    let detail = format!("{}: {message}", if is_type_error { "TypeError" } else { &class });
    if message == NEEDS_EVENT_LOOP {
        Ending::Unloadable("it waits for an event loop, which programs do not have here".into())
    } else if engine_says(&["Maximum call stack"]) {
        Ending::StackOverflow
    } else if engine_says(&["EACCES"]) {
        Ending::Refused(detail)
    } else if name == "OutOfMemoryError" || engine_says(&ENGINE_LIMITS) {
        Ending::Exhausted(detail)
    } else if name == "IrLinkageError" || is_from_engine && name == "ReferenceError" {
        Ending::Invalid { class: name.into(), detail: message }
    } else if COMPILER_EXCEPTIONS.contains(&name) {
        Ending::Threw { class: name.into(), detail }
    } else {
        Ending::Threw { class: standard_class, detail }
    }
}

/// The ending of a program whose process gave no report.
pub fn stopped(stop: Stop) -> Ending {
    let (is_kill, out_of_memory) =
        (stop.is_kill(), Ending::Exhausted("it ran out of memory".into()));
    let (status, log) = match stop {
        Stop::TimedOut => return Ending::TimedOut,
        Stop::OutOfMemory => return out_of_memory,
        Stop::Ended(status, log) => (status, log),
    };
    match status.signal() {
        _ if is_kill => Ending::Exhausted(format!("it was killed twice ({status})")),
        _ if LACK_OF_MEMORY.iter().any(|sign| log.to_lowercase().contains(sign)) => out_of_memory,
        None => Ending::Refused(format!("it ended its own process ({status})")),
        Some(it) if it == Signal::XFSZ.as_raw() => Ending::Exhausted("it printed too much".into()),
        Some(_) => Ending::Died(format!("{status}\n{log}").trim_end().into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_engines_own_error_is_a_stack_overflow() {
        let ending = |class| Report::Driver(format!("T{class}\nnull\nMaximum call stack")).ending();
        assert_eq!(ending("Throwable"), Ending::StackOverflow);
        assert!(matches!(ending("Error"), Ending::Threw { .. }));
    }

    #[test]
    fn a_process_that_aborts_is_exhausted_only_if_it_says_so() {
        let aborted = |log: &str| stopped(Stop::Ended(ExitStatusExt::from_raw(6), log.into()));
        assert!(matches!(aborted("JavaScript heap out of memory"), Ending::Exhausted(_)));
        assert!(matches!(aborted("assertion failed"), Ending::Died(_)));
    }
}
