//! The ways in which two backends may treat one site differently.

use super::observation::{EXHAUSTED, Observation, Observed, Value};
use super::sites::library::exceptions_with_own_message;
use super::source::Source;
use regex::Regex;
use std::sync::LazyLock;

/// Rounding to a `Float` adds up over a loop, and a host's `tan` is off by more near a pole. A
/// miscompiled value is seldom this near the right one.
const RELATIVE_ERROR: f64 = 1e-3;

pub fn any_result(seen: &Observation, _: &Source) -> bool {
    seen.has_ended()
}

fn are_close([a, b]: [f64; 2]) -> bool {
    a as f32 == b as f32 || (a - b).abs() <= RELATIVE_ERROR * a.abs().max(b.abs())
}

pub fn rounding(seen: &Observation, _: &Source) -> bool {
    seen.numbers().is_some_and(are_close)
}

pub fn host_maths(seen: &Observation, source: &Source) -> bool {
    rounding(seen, source) || boxed_nan(seen, source)
}

pub fn boxed_nan(seen: &Observation, _: &Source) -> bool {
    seen.has_ended() && seen.has_input(f64::is_nan)
}

pub fn boxed_number(seen: &Observation, _: &Source) -> bool {
    // Constant operands are not logged.
    seen.has_ended() && (seen.inputs.is_empty() || seen.has_input(|_| true))
}

pub fn same_sign(seen: &Observation, _: &Source) -> bool {
    seen.numbers().is_some_and(|[a, b]| a * b > 0.0)
}

pub fn hash(seen: &Observation, _: &Source) -> bool {
    seen.values().is_some() && !matches!(seen.inputs[..], [Value::Text(_) | Value::Long(_)])
}

/// Two texts that are the same but for how they write their numbers, or two readings of a number.
pub fn float_text(seen: &Observation, _: &Source) -> bool {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?").expect("valid pattern")
    });
    let Some([a, b]) = seen.texts() else { return seen.has_ended() };
    let numbers = |text| NUMBER.find_iter(text).map(|it| it.as_str().parse().unwrap_or(f64::NAN));
    NUMBER.split(a).eq(NUMBER.split(b))
        && numbers(a).zip(numbers(b)).all(|(a, b)| are_close([a, b]))
}

fn is_default_text(text: &str) -> bool {
    static DEFAULT: LazyLock<Regex> = LazyLock::new(|| {
        let forms = r"@-?[0-9a-f]+|\[object |\[\.\.\.\]|[Ff]unction|Lambda|=>|->|\b(kotlin|java)\.[A-Za-z]|\b(class|fun|property|undefined)\b|Exception|Error";
        Regex::new(forms).expect("valid pattern")
    });
    DEFAULT.is_match(text)
}

/// The type says that the text is the platform's own.
pub fn default_text(seen: &Observation, _: &Source) -> bool {
    seen.texts().map_or(seen.has_ended(), |texts| texts.into_iter().any(is_default_text))
}

/// Both texts must be the platform's own, or else one backend has lost a `toString`. JS writes an
/// array of numbers as its elements.
pub fn open_text(seen: &Observation, _: &Source) -> bool {
    let is_array =
        |text: &str| text.starts_with('[') && text.contains('@') || text.contains("Array@");
    seen.texts().is_some_and(|texts| {
        texts.into_iter().all(is_default_text) || texts.into_iter().any(is_array)
    })
}

/// A message that the program gave is the same everywhere.
pub fn exception_text(seen: &Observation, source: &Source) -> bool {
    let own = exceptions_with_own_message(source);
    let is_own = matches!(&seen.inputs[..], [Value::Exception(class)] if own.contains(&class.as_str()))
        && seen.texts().is_some_and(|texts| !texts.into_iter().any(is_default_text));
    seen.has_ended() && !is_own
}

/// The names of the program's own classes are the same everywhere.
pub fn reflection(seen: &Observation, source: &Source) -> bool {
    let classes = &source.skeleton.declarations.classes;
    let is_own = |text: &str| classes.iter().any(|class| class.id.simple_name() == text);
    seen.has_ended() && !seen.texts().is_some_and(|texts| texts.into_iter().all(is_own))
}

pub fn unicode(seen: &Observation, _: &Source) -> bool {
    let is_ascii = |input: &Value| matches!(input, Value::Text(text) if text.is_ascii());
    seen.has_ended() && (seen.inputs.is_empty() || !seen.inputs.iter().all(is_ascii))
}

pub fn division(seen: &Observation, _: &Source) -> bool {
    seen.threw("ArithmeticException")
}

pub fn bounds(seen: &Observation, _: &Source) -> bool {
    seen.threw("IndexOutOfBoundsException")
}

pub fn array_size(seen: &Observation, _: &Source) -> bool {
    let is_bad = |size: f64| size < 0.0 || size > u16::MAX.into();
    // These come from the code that makes the elements, and never from a size.
    let of_elements = [
        "ClassCastException",
        "NullPointerException",
        "ArithmeticException",
        "IllegalStateException",
        "AssertionError",
    ];
    !seen.sides.contains(&Observed::Running)
        && !of_elements.iter().any(|class| seen.threw(class))
        && (seen.inputs.is_empty() || seen.has_input(is_bad))
}

pub fn null_cast(seen: &Observation, _: &Source) -> bool {
    seen.threw("ClassCastException") && seen.threw("NullPointerException")
}

/// What a wrong value causes where its type is checked, or where nothing checks it.
pub fn type_failure(seen: &Observation, _: &Source) -> bool {
    let classes =
        ["ClassCastException", "NullPointerException", "ArrayStoreException", "Throwable"];
    seen.has_died() || seen.exceptions().any(|class| classes.contains(&class))
}

pub fn concurrent_modification(seen: &Observation, _: &Source) -> bool {
    seen.threw("ConcurrentModificationException")
}

/// Both backends turn the arguments down, with exceptions that generated code does not throw.
pub fn refusal(seen: &Observation, _: &Source) -> bool {
    const REFUSALS: [&str; 6] = [
        "IllegalArgumentException",
        "NumberFormatException",
        "IllegalStateException",
        "IndexOutOfBoundsException",
        "NoSuchElementException",
        "UnsupportedOperationException",
    ];
    seen.exceptions().filter(|class| REFUSALS.contains(class)).count() == 2
}

pub fn both_exhausted(seen: &Observation, _: &Source) -> bool {
    seen.exceptions().filter(|class| *class == EXHAUSTED).count() == 2
}

pub fn both_failed(seen: &Observation, _: &Source) -> bool {
    seen.sides.iter().all(|side| matches!(side, Observed::Threw(_) | Observed::Died))
}

/// One backend sees the zero that a field starts with.
pub fn unset_value(seen: &Observation, _: &Source) -> bool {
    seen.sides.iter().any(|side| match side {
        Observed::Finished(Some(Value::Number(number))) => *number == 0.0,
        Observed::Finished(Some(value)) => {
            matches!(value, Value::Null | Value::Boolean(false) | Value::Long(0))
        }
        _ => false,
    })
}

/// A null of a type that has none.
pub fn impossible_null(seen: &Observation, source: &Source) -> bool {
    let ty = source.hole_at(seen.span).map(|hole| &source.hole(hole).ty);
    seen.sides.contains(&Observed::Finished(Some(Value::Null)))
        && ty.is_some_and(|ty| !ty.is_nullable() && !ty.is_unit() && ty.as_parameter().is_none())
}

/// The runs part while the library is still at work.
pub fn calling_back(seen: &Observation, _: &Source) -> bool {
    seen.sides.contains(&Observed::Running) && !seen.has_died()
}
