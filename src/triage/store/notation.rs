//! Reading signatures that come as text: from `[[known]]` entries, and from format 1.

use super::record::Trigger;
use crate::oracle::Verdict;
use crate::triage::symptom::{Failure, Signature, stack};
use regex::Regex;
use std::sync::LazyLock;

/// What format 1 took for the complaint of a message that starts with [`stack::BOILERPLATE`].
const FORMER_COMPLAINT: &str = "The frontend generated invalid";

/// The inverse of printing. Words that name no failure are kept as they are.
pub fn parse_signature(text: &str) -> Signature {
    let (text, constructs) = match text.strip_suffix(']').and_then(|it| it.split_once(" [")) {
        Some((text, "plain code")) => (text, Some(vec![])),
        Some((text, names)) => (text, Some(split(names, ", "))),
        None => (text, None),
    };
    let (text, backends) =
        text.split_once(" on ").filter(|_| !text.starts_with("crash")).unwrap_or((text, ""));
    Signature { failure: parse_failure(text), backends: split(backends, "+"), constructs }
}

fn parse_failure(text: &str) -> Failure {
    static CRASH: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^crash in ([^:]+): (\S+)(?: \(([^)]+)\))?(?: at (.+))?$")
            .expect("valid pattern")
    });
    let crash = CRASH.captures(text);
    let [phase, class, complaint, frames] = [1, 2, 3, 4]
        .map(|group| crash.as_ref().and_then(|it| it.get(group)).map_or("", |it| it.as_str()));
    let after = |start| text.strip_prefix(start).unwrap_or_default().trim_end_matches(')').into();
    let reflection = text.strip_prefix("reflection: ").unwrap_or_default();
    let (what, place) = reflection.split_once(" at ").unwrap_or((reflection, ""));
    let readings = [
        Failure::Validation {
            class: class.into(),
            complaint: complaint.into(),
            frames: split(frames, " < "),
        },
        Failure::Crash { phase: phase.into(), class: class.into(), frames: split(frames, " < ") },
        Failure::CompilerHang,
        Failure::Rejected { diagnostic: after("rejected with ") },
        Failure::FalseError { diagnostic: after("false error ") },
        Failure::ProgramHang,
        Failure::BadOutput { class: after("bad output (") },
        Failure::Unexpected { class: after("unexpected ") },
        Failure::Reflection { what: what.into(), place: place.into() },
        Failure::DifferentException,
        Failure::WrongResult,
    ];
    readings
        .into_iter()
        .find(|it| it.to_string() == text)
        .unwrap_or(Failure::Other { words: text.into(), verdict: Verdict::Miscompilation })
}

fn split(text: &str, separator: &str) -> Vec<String> {
    text.split(separator).filter(|part| !part.is_empty()).map(String::from).collect()
}

pub fn parse_trigger(text: &str) -> Trigger {
    let step =
        |step: &str| step.split_once(" in ").map(|(kind, place)| (kind.into(), place.into()));
    let steps = text.split(" + ").map(step).collect::<Option<_>>();
    steps.map_or_else(
        || Trigger::Program(text.trim_start_matches("program ").into()),
        Trigger::Steps,
    )
}

/// Today's form of a format-1 signature, given the compiler's messages.
pub fn renewed_signature(signature: Signature, messages: &str) -> Signature {
    let mut faults = messages.split(stack::BOILERPLATE).skip(1).map(stack::plain_words);
    let renewed = faults.next().and_then(|it| replace_complaint(&signature, FORMER_COMPLAINT, &it));
    renewed.unwrap_or(signature)
}

/// The signature as format 1 had it, if that differs. A `[[known]]` entry may still hold it.
pub fn former_signature(signature: &Signature, messages: &str) -> Option<Signature> {
    let mut faults = messages.split(stack::BOILERPLATE).skip(1).map(stack::plain_words);
    faults.find_map(|fault| replace_complaint(signature, &fault, FORMER_COMPLAINT))
}

fn replace_complaint(signature: &Signature, from: &str, to: &str) -> Option<Signature> {
    let mut signature = signature.clone();
    let Failure::Validation { complaint, .. } = &mut signature.failure else { return None };
    (std::mem::replace(complaint, to.into()) == from).then_some(signature)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_signature_is_read_as_it_is_printed() {
        for text in [
            "crash in IR generation: IllegalStateException at A.bind < B.<init>",
            "crash in validation: AnalyzerException (Cannot pop operand on stack at end) [try, for]",
            "crash in validation: UnsupportedOperationException (VALUE_PARAMETER) at A.b",
            "crash in validation: LinkError [plain code]",
            "compiler hang on js",
            "program hang on native+jvm [for]",
            "rejected on js",
            "rejected with UNRESOLVED_REFERENCE on js",
            "bad output (VerifyError) on jvm-no-opt",
            "unexpected Error on wasm",
            "different exception on js",
            "wrong result on js [break or continue]",
        ] {
            let signature = parse_signature(text);
            assert_eq!(signature.to_string(), text);
            assert!(!matches!(signature.failure, Failure::Other { .. }), "{text}");
        }
        assert_eq!(parse_signature("odd words on js").to_string(), "odd words on js");
    }
}
