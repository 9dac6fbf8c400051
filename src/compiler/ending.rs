//! Reads how a run ended. Every runner reports that as a letter and then lines:
//!
//! | | |
//! |---|---|
//! | `S` text | `box()` returned this String |
//! | `V` | it returned something else |
//! | `T` standard class, own class, message | it threw |
//! | `E` | there is no entry point |
//! | `I` class, message | the code is ill-formed |
//! | `D` reason | it died |
//! | `H` | it did not finish |
//! | `O` | it overflowed its stack |
//! | `X` reason | it exhausted something else |
//! | `R` reason | it was refused something |
//! | `U` reason | this machine cannot load it |
//! | `L` ending | so it ended while loading the code, which a whole batch shares |

use super::Ending;

/// Ends a Native program's own output.
pub const ENDING_FOLLOWS: &str = "\n[the program has ended]\n";

/// The exception classes that common code can test for, subclasses first.
pub const STANDARD_EXCEPTIONS: [&str; 15] = [
    "NumberFormatException",
    "IllegalArgumentException",
    "IllegalStateException",
    "IndexOutOfBoundsException",
    "ConcurrentModificationException",
    "UnsupportedOperationException",
    "NullPointerException",
    "ClassCastException",
    "NoSuchElementException",
    "ArithmeticException",
    "RuntimeException",
    "Exception",
    "AssertionError",
    "NotImplementedError",
    "Error",
];
/// Standard too, but only the compiler may name them.
const COMPILER_EXCEPTIONS: [&str; 2] =
    ["NoWhenBranchMatchedException", "UninitializedPropertyAccessException"];

/// Whether it happened before any program was called.
pub fn is_from_loading(report: &str) -> bool {
    report.starts_with('L')
}

pub fn parse(report: &str) -> Ending {
    let report = report.strip_prefix('L').unwrap_or(report);
    let (letter, rest) = report.split_at_checked(1).unwrap_or_default();
    let (first_line, more) = rest.split_once('\n').unwrap_or((rest, ""));
    match letter {
        "S" => Ending::Returned(Some(rest.into())),
        "V" => Ending::Returned(None),
        "T" => thrown(first_line, more),
        "E" => Ending::NoEntryPoint,
        "I" => Ending::Invalid { class: first_line.into(), detail: more.into() },
        "D" => Ending::Died(rest.into()),
        "H" => Ending::TimedOut,
        "O" => Ending::StackOverflow,
        "X" => Ending::Exhausted(rest.into()),
        "R" => Ending::Refused(rest.into()),
        "U" => Ending::Unloadable(rest.into()),
        _ => Ending::Died(format!("its runner reported {report:?}")),
    }
}

fn thrown(standard_class: &str, rest: &str) -> Ending {
    let (own_class, message) = rest.split_once('\n').unwrap_or((rest, ""));
    let name = own_class.strip_prefix("kotlin.").unwrap_or(own_class);
    let is_from_engine = standard_class == "Throwable";
    // Kotlin has no name for the class of a JavaScript engine's own errors.
    let is_type_error =
        ["is not a function", "properties of"].iter().any(|it| message.contains(it));
    let is_type_error = is_type_error && is_from_engine && own_class == "null";
    let detail = format!("{}: {message}", if is_type_error { "TypeError" } else { own_class });
    let exhausts_engine = ["Invalid string length", "Invalid array length"]
        .iter()
        .chain(&["Invalid typed array length", "Array buffer allocation failed"])
        .any(|symptom| message.contains(symptom));
    match name {
        "OutOfMemoryError" => Ending::Exhausted(detail),
        _ if is_from_engine && message.contains("Maximum call stack") => Ending::StackOverflow,
        _ if is_from_engine && message.contains("EACCES") => Ending::Refused(detail),
        _ if is_from_engine && exhausts_engine => Ending::Exhausted(detail),
        "IrLinkageError" => Ending::Invalid { class: name.into(), detail: message.into() },
        "ReferenceError" if is_from_engine => {
            Ending::Invalid { class: name.into(), detail: message.into() }
        }
        _ if COMPILER_EXCEPTIONS.contains(&name) => Ending::Threw { class: name.into(), detail },
        _ => Ending::Threw { class: standard_class.into(), detail },
    }
}
