//! Symptoms as text.

use super::failure::{Failure, is_overflow, simple_name};
use super::signature::signature;
use crate::compiler::{Diagnostic, Thrown};
use crate::oracle::{Evidence, Symptom};

/// Some messages hold a dump of the whole file's IR.
const MESSAGE_LINES: usize = 40;
const SUMMARY_CHARS: usize = 200;

/// The platform's own class of an exception, if `detail` starts with it. It says more than the
/// standard class that verdicts compare.
fn own_class(detail: &str) -> Option<&str> {
    let name = detail.split([':', '\n']).next()?;
    let is_class = !name.contains(' ') && (name.ends_with("Exception") || name.ends_with("Error"));
    is_class.then(|| simple_name(name))
}

/// Whether two failures of one kind also have the same result, exception or events. An exception's
/// message may hold names, lines and addresses, so only its class is compared. `other` may have
/// fewer errors than `one`.
pub fn fails_alike(one: &Evidence, other: &Evidence) -> bool {
    use Evidence::{Difference, FailedSelfCheck};
    match (one, other) {
        (FailedSelfCheck { detail: one, .. }, FailedSelfCheck { thrown, detail }) => match thrown {
            Some(_) => own_class(one) == own_class(detail),
            None => one.lines().next() == detail.lines().next(),
        },
        (Difference(one), Difference(other)) => one.actual == other.actual,
        (Evidence::FalseError(one), Evidence::FalseError(other)) => {
            other.errors().all(|new| one.errors().any(|old| old.message == new.message))
        }
        _ => std::mem::discriminant(one) == std::mem::discriminant(other),
    }
}

/// A few words, for a title.
pub fn headline(symptom: &Symptom) -> String {
    match (signature(symptom).failure, &symptom.evidence) {
        (Failure::Crash { class, frames, .. }, _) => format!("{class} in {}", frames[0]),
        (Failure::Validation { class, complaint, frames }, _) => match frames.first() {
            Some(top) => format!("{class} in {top}"),
            None => format!("{class} ({complaint})").replace(" ()", ""),
        },
        (_, Evidence::CompilerHang(None)) => "The compiler hangs".into(),
        (Failure::CompilerHang, _) => "The compiler is very slow".into(),
        (Failure::Rejected { diagnostic } | Failure::FalseError { diagnostic }, _) => {
            format!("False error {diagnostic}").trim_end().into()
        }
        (Failure::Reflection { what, place }, _) if place.is_empty() => {
            format!("In reflection, {what}")
        }
        (Failure::Reflection { what, place }, _) => format!("In reflection, {what} in {place}"),
        (Failure::ProgramHang, _) => "The compiled program hangs".into(),
        (_, overflow) if is_overflow(overflow) => "The compiled program overflows its stack".into(),
        (Failure::BadOutput { class }, _) => format!("{class} at run time"),
        (Failure::Unexpected { class }, Evidence::FailedSelfCheck { detail, .. }) => {
            format!("{} at run time", own_class(detail).unwrap_or(&class))
        }
        (Failure::DifferentException, _) => "Wrong exception".into(),
        _ => "Wrong result".into(),
    }
}

/// One line.
pub fn summary(symptom: &Symptom) -> String {
    let text = match &symptom.evidence {
        Evidence::Crash(crash) => crash.causes.last().map_or_else(String::new, |root| {
            format!("{}: {}", simple_name(&root.class), root.message.trim_start())
        }),
        Evidence::CompilerHang(None) => "the compiler does not finish".into(),
        Evidence::CompilerHang(Some(slowness)) => slowness.to_string(),
        Evidence::ProgramHang => "the program does not finish".into(),
        overflow if is_overflow(overflow) => "the program overflows its stack".into(),
        Evidence::BadOutput { class, detail } if detail.contains(class) => detail.clone(),
        Evidence::BadOutput { class, detail } => format!("{class}: {detail}"),
        Evidence::FailedSelfCheck { thrown, detail } => match thrown {
            Some(_) if own_class(detail).is_some() => format!("box() throws {detail}"),
            Some(class) => format!("box() throws {class}: {detail}"),
            None => format!("box() does not return OK: {detail}"),
        },
        Evidence::Difference(difference) => {
            let at = difference.line.map_or_else(String::new, |line| format!(" at line {line}"));
            format!("the {} differs{at}", difference.kind)
        }
        Evidence::Rejection { diagnostic, message } => format!("{diagnostic}: {message}"),
        Evidence::FalseError(error) => error.to_string(),
        Evidence::Reflection(fault) => fault.detail.clone(),
    };
    let line = text.lines().next().unwrap_or_default().trim_end_matches([':', ' ']);
    line.chars().filter(|c| !c.is_control()).take(SUMMARY_CHARS).collect()
}

/// The stack with the root cause first, or the first difference.
pub fn detail(symptom: &Symptom) -> String {
    match &symptom.evidence {
        Evidence::Crash(crash) => {
            let causes: Vec<String> = crash.causes.iter().rev().map(stack_trace).collect();
            causes.join("Wrapped in: ")
        }
        overflow if is_overflow(overflow) => match &symptom.witnesses[..] {
            [] => format!("{}, even one of ten times the usual size\n", summary(symptom)),
            witnesses => {
                format!("{}, but finishes on {}\n", summary(symptom), witnesses.join(", "))
            }
        },
        Evidence::BadOutput { detail, .. } | Evidence::FailedSelfCheck { detail, .. }
            if detail.trim_end().contains('\n') =>
        {
            format!("{}\n", detail.trim_end())
        }
        Evidence::Difference(difference) => {
            let side = |backends: &[String], events: &[String]| {
                let name = backends.first().map_or("the equivalent program", String::as_str);
                format!("On {name}:\n    {}\n", events.join("\n    "))
            };
            let expected = side(&symptom.witnesses, &difference.expected);
            format!(
                "{}\n{expected}{}",
                summary(symptom),
                side(&symptom.backends, &difference.actual)
            )
        }
        Evidence::Reflection(fault) => format!("{}\n\n{}.\n", fault.detail, fault.culprit),
        Evidence::FalseError(error) => {
            let line = |it: &Diagnostic| format!("[{}] {}\n", it.name, it.message.trim_end());
            error.errors().map(line).collect()
        }
        _ => format!("{}\n", summary(symptom)),
    }
}

fn stack_trace(thrown: &Thrown) -> String {
    let message: Vec<&str> = thrown.message.lines().take(MESSAGE_LINES).collect();
    format!("{}: {}\n{}", thrown.class, message.join("\n"), frame_lines(&thrown.frames))
}

fn frame_lines(frames: &[String]) -> String {
    frames.iter().flat_map(|frame| ["\tat ", frame, "\n"]).collect()
}

/// What a fuzz target prints before it fails. ClusterFuzz buckets by the top three Java frames, so
/// a symptom that has no stack gets frames made from its signature.
pub fn libfuzzer_failure(symptom: &Symptom) -> String {
    let signature = signature(symptom).to_string();
    let root = match &symptom.evidence {
        Evidence::Crash(crash) => crash.causes.last(),
        _ => None,
    };
    let body = match root {
        Some(root) => {
            let message = root.message.trim_start().lines().next().unwrap_or_default();
            format!("{}: {message}\n{}", root.class, frame_lines(&root.frames))
        }
        None => {
            let words: Vec<&str> =
                signature.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).collect();
            // With fewer than three, ClusterFuzz would add ours, which name this machine's paths.
            let frames = ["Symptom", "Oracle", "Target"]
                .map(|class| format!("tce.{class}.{}({class}.kt:1)", words.join("_")));
            format!("tce.Finding: {signature}\n{}{}", frame_lines(&frames), detail(symptom))
        }
    };
    format!("== Java Exception: {body}DEDUP_TOKEN: {signature}\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_is_known_by_its_result_or_by_the_class_that_it_throws() {
        let failure = |thrown: Option<&str>, detail: &str| Evidence::FailedSelfCheck {
            thrown: thrown.map(String::from),
            detail: detail.into(),
        };
        let threw = |detail| failure(Some("Exception"), detail);
        let cast = threw("java.lang.ClassCastException: A of loader @39ed");
        assert!(fails_alike(&cast, &threw("java.lang.ClassCastException: B of loader @1b2c")));
        assert!(!fails_alike(&cast, &threw("java.io.IOException: A of loader @39ed")));
        assert!(!fails_alike(&failure(None, "\"got 1\""), &failure(None, "\"got 2\"")));
    }
}
