//! What one backend's outcome says of a candidate, before the oracle is asked.

use crate::compiler::{Compilation, Ending, Outcome};
use crate::oracle::Evidence;
use crate::triage::shrink::Answer;
use crate::triage::symptom::{is_overflow, stack};

/// The answer, if the outcome on the failing backend already rules the candidate out.
pub fn on_failing(wanted: &Evidence, outcome: &Outcome) -> Result<(), Answer> {
    let compilation = &outcome.compilation;
    let is_accepted = *compilation == Compilation::Accepted;
    let ending = outcome.run.as_ref().map(|run| &run.ending);
    let (may_show, is_sound) = match (wanted, ending) {
        _ if is_overflow(wanted) => (ending == Some(&Ending::StackOverflow), returns_ok(outcome)),
        (Evidence::FailedSelfCheck { thrown, .. }, Some(Ending::Threw { class, .. })) => {
            (thrown.as_ref() == Some(class), false)
        }
        (Evidence::FailedSelfCheck { thrown, .. }, ending) => {
            let has_returned = matches!(ending, Some(Ending::Returned(_)));
            (thrown.is_none() && has_returned && !returns_ok(outcome), returns_ok(outcome))
        }
        (Evidence::BadOutput { class, .. }, Some(Ending::Invalid { class: new, .. })) => {
            (class == new, false)
        }
        (Evidence::BadOutput { .. }, _) => (matches!(ending, Some(Ending::Died(_))), is_accepted),
        (Evidence::Reflection(old), _) => {
            let mut faults = outcome.reflection.iter().flatten();
            (faults.any(|new| (&new.what, &new.place) == (&old.what, &old.place)), is_accepted)
        }
        (Evidence::Crash(_), _) => (is_the_crash(wanted, compilation), is_accepted),
        (Evidence::CompilerHang(_), _) => (compilation.is_hang(), is_accepted),
        (Evidence::Rejection { .. } | Evidence::FalseError(_), _) => {
            (matches!(compilation, Compilation::Rejected(_)), is_accepted)
        }
        (Evidence::Difference(_) | Evidence::ProgramHang, _) => (is_accepted, false),
    };
    may_show.then_some(()).ok_or(if is_sound { Answer::Lost } else { Answer::Invalid })
}

/// Whether the outcome on a witness can be that of a right program.
pub fn passes_witness(wanted: &Evidence, outcome: &Outcome) -> bool {
    match (wanted, outcome.run.as_ref().map(|run| &run.ending)) {
        (Evidence::FailedSelfCheck { .. }, _) => returns_ok(outcome),
        // A recursion that is endless by right does not finish on the witness either.
        (_, ending) if is_overflow(wanted) => {
            matches!(ending, Some(Ending::Returned(_) | Ending::Threw { .. }))
        }
        _ => outcome.compilation == Compilation::Accepted,
    }
}

pub fn is_the_crash(wanted: &Evidence, compilation: &Compilation) -> bool {
    let (Evidence::Crash(old), Compilation::Crashed(new)) = (wanted, compilation) else {
        return false;
    };
    new.after_frontend >= old.after_frontend && stack::failure(new) == stack::failure(old)
}

/// Whether the frontend accepted the program.
pub fn is_valid(outcome: &Outcome) -> bool {
    match &outcome.compilation {
        Compilation::Crashed(crash) => crash.after_frontend,
        compilation => matches!(compilation, Compilation::Accepted | Compilation::TooSlow(_)),
    }
}

pub fn returns_ok(outcome: &Outcome) -> bool {
    matches!(&outcome.run, Some(run) if matches!(&run.ending, Ending::Returned(Some(text)) if text == "OK"))
}
