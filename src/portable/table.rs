//! The table of permitted differences. Each row has a program in `tests/fixtures/permitted/`.

use super::Effect::{AcrossPlatforms, AnyTwoRuns, LeaveOut, Unstable};
use super::rendering::{self, Text};
use super::source::Source;
use super::{Effect, Observed, Rule, initialisation, names, values};
use crate::syntax::Platform::{Js, Native, Wasm};
use crate::syntax::Span;
use regex::Regex;
use std::sync::LazyLock;

const fn rule(
    name: &'static str,
    effect: Effect,
    find: fn(&Source) -> Vec<Span>,
    reason: &'static str,
) -> Rule {
    let fits = |_: &Observed| true;
    Rule {
        name,
        reason,
        effect,
        is_known_bug: false,
        fixed_in: None,
        is_fatal: false,
        changes_between_releases: false,
        find,
        fits,
    }
}

impl Rule {
    const fn when(self, fits: fn(&Observed) -> bool) -> Self {
        Self { fits, ..self }
    }

    const fn known_bug(self) -> Self {
        Self { is_known_bug: true, ..self }
    }

    const fn fixed_in(self, major: u32, minor: u32) -> Self {
        Self { fixed_in: Some((major, minor)), ..self }
    }

    const fn changing(self) -> Self {
        Self { changes_between_releases: true, ..self }
    }

    const fn fatal(self) -> Self {
        Self { is_fatal: true, ..self }
    }
}

/// Rules that need a sign in the runs come first: the first that fits is credited.
#[rustfmt::skip]
pub static RULES: &[Rule] = &[
    rule("exhaustion", AnyTwoRuns, |source| source.everywhere(),
        "stacks and heaps differ in size, and only some platforms let a program catch their end")
        .when(|seen| seen.is_long && seen.may_hide_exceptions
            || seen.exceptions.contains("StackOverflowError") || seen.exceptions.contains("OutOfMemoryError")),
    rule("js-division", LeaveOut(Js), values::js_divisions,
        "JS does not throw ArithmeticException on integer division by zero (KT-17719)")
        .when(|seen| seen.may_have_thrown("ArithmeticException")).known_bug(),
    rule("wasm-division", LeaveOut(Wasm), values::divisions,
        "Wasm traps on some integer divisions by zero (KT-88291)")
        .when(|seen| seen.failed_with(&["divide by zero", "remainder by zero"])).known_bug().fatal(),
    rule("js-bounds", LeaveOut(Js), |source| source.everywhere(),
        "an index outside an array or a string is unspecified on JS")
        .when(|seen| seen.may_have_thrown("IndexOutOfBoundsException")),
    rule("wasm-bounds", LeaveOut(Wasm), |source| source.everywhere(),
        "an index outside an array or a string may trap on Wasm")
        .when(|seen| seen.exceptions.contains("IndexOutOfBoundsException")
            && seen.failed_with(&["access out of bounds", "offset out of bounds"])).fatal(),
    rule("array-size", AcrossPlatforms, values::array_sizes,
        "each platform refuses a negative or huge size in its own way, if at all")
        .when(|seen| seen.may_have_thrown("IllegalArgumentException")
            || seen.failed_with(&["NegativeArraySize", "array length", "too large", "OutOfMemory"])).fatal(),
    rule("initialiser-exception", AcrossPlatforms, initialisation::static_code,
        "an exception in a static initialiser is wrapped and remembered differently (KT-87009)")
        .when(|seen| seen.may_have_thrown("Error")
            || seen.failed_with(&["InInitializer", "FailedToInitialize", "Could not initialize"]))
        .known_bug().fatal(),
    rule("unchecked-cast", Unstable, values::unchecked_casts,
        "whether and where a wrong unchecked cast fails is left open")
        .when(|seen| seen.may_have_thrown("ClassCastException") || seen.may_have_thrown("NullPointerException")
            || seen.failed_with(&["illegal cast", "null pointer", "SIG", "signal", "ArrayStore", "TypeError"]))
        .fatal(),
    rule("null-cast", AcrossPlatforms, values::non_null_casts,
        "a cast of null throws NullPointerException on some platforms and ClassCastException on others")
        .when(|seen| seen.rival_exceptions.as_ref().is_some_and(|both| {
            ["ClassCastException", "NullPointerException"].iter().all(|class| both.iter().any(|it| it == class))
        })),
    rule("concurrent-modification", AcrossPlatforms, |source| source.everywhere(),
        "detecting a change during iteration is a best effort")
        .when(|seen| seen.exceptions.contains("ConcurrentModificationException")),
    rule("library-exception", AcrossPlatforms, |source| source.everywhere(),
        "the libraries refuse some bad arguments with different exceptions")
        .when(|seen| seen.rival_exceptions.as_ref().is_some_and(|both| both.iter().all(|class| is_refusal(class)))),
    rule("exception-text", Unstable, |source| source.uses(names::EXCEPTION_TEXT),
        "the messages and stack traces of built-in exceptions are each platform's own")
        .when(|seen| seen.may_hide_exceptions || !seen.exceptions.is_empty()),
    rule("float-digits", AcrossPlatforms, rendering::floats,
        "the libraries choose different digits and exponents for some floating-point numbers")
        .when(|seen| shows(seen, &LONG_FLOAT)),
    rule("open-text", Unstable, |source| rendering::places(source, Text::Open),
        "a value of a general type can turn out to have the default toString")
        .when(|seen| shows(seen, &DEFAULT_TEXT)),
    rule("default-text", Unstable, |source| rendering::places(source, Text::Default),
        "the default toString of objects, arrays and exceptions is each platform's own"),
    rule("dissected-text", Unstable, rendering::dissected,
        "a default toString can no longer be recognised once its text has been taken apart"),
    rule("function-text", AnyTwoRuns, |source| rendering::places(source, Text::Function),
        "the text of a function value depends on how lambdas are compiled"),
    rule("float-text", LeaveOut(Js), rendering::floats,
        "JS drops the .0 of a whole number and writes exponents differently (KT-35078)"),
    rule("unit-text", LeaveOut(Js), |source| rendering::places(source, Text::Unit),
        "the old JS backend holds Unit as undefined").fixed_in(1, 9),
    rule("float-precision", LeaveOut(Js), values::float_arithmetic,
        "JS holds a Float in 64 bits"),
    rule("boxed-numbers", LeaveOut(Js), values::boxed_numbers,
        "Byte, Short, Int, Float and Double are one run-time type on JS"),
    rule("boxed-nan", LeaveOut(Native), values::boxed_nan,
        "Native tells boxed NaNs apart by their bits (KT-86678)").known_bug(),
    rule("platform-types", AcrossPlatforms, values::platform_type_tests,
        "arrays, functions and collections have different run-time classes on each platform"),
    rule("identity", AnyTwoRuns, values::identity,
        "the identity of boxes, strings and functions is left open"),
    rule("hash-code", Unstable, values::hash_codes,
        "only consistency is promised of most hash codes").changing(),
    rule("hash-order", Unstable, |source| source.uses(names::HASH_CONTAINERS),
        "HashMap and HashSet promise no order").changing(),
    rule("early-read", AnyTwoRuns, initialisation::early_reads,
        "a property that is read before its initialisation has an unspecified value").fatal(),
    rule("top-level-order", AcrossPlatforms, initialisation::top_level_effects,
        "when a file's properties are initialised depends on the platform"),
    rule("companion-order", AcrossPlatforms, initialisation::companion_effects,
        "companions are not yet initialised at the same moments as on the JVM (KT-84267)")
        .known_bug().fixed_in(2, 5),
    rule("library-callbacks", AcrossPlatforms, values::callbacks,
        "how often the library calls a comparator, equals or a collection's members is left open")
        .when(|seen| !seen.fails_self_check),
    rule("regex", AcrossPlatforms, |source| source.uses(names::REGEX),
        "the syntax and options of regular expressions vary by platform"),
    rule("jvm-reflection", AnyTwoRuns, |source| source.uses(names::JVM_REFLECTION),
        "Java reflection and serialisation see how the code was compiled"),
    rule("reflection", AcrossPlatforms, values::reflection,
        "class objects and their names are defined by each platform"),
    rule("stale-view", AcrossPlatforms, values::stale_views,
        "a sub-list or a map entry is unspecified once its collection has changed"),
    rule("comparison-size", AcrossPlatforms, spelled_out_comparisons,
        "only the sign of the library's compareTo is promised")
        .when(|seen| !seen.fails_self_check),
    rule("capacity", AcrossPlatforms, |source| source.uses(names::CAPACITY),
        "a builder's capacity and unset elements mean nothing on JS"),
    rule("chance-and-time", AnyTwoRuns, |source| source.uses(names::CHANCE_AND_TIME),
        "random numbers, clocks and input differ from run to run"),
    rule("assert", AnyTwoRuns, |source| source.uses(names::ASSERT),
        "whether assert is checked depends on flags"),
    rule("unicode", AcrossPlatforms, values::unicode,
        "outside ASCII each platform follows its own version of Unicode"),
    rule("host-maths", AcrossPlatforms, |source| source.uses(names::HOST_MATHS),
        "the last digits of sin and its kin, and the bits of a NaN, are the host's"),
    rule("older-than-wasm", LeaveOut(Wasm), values::only_passes_on_jvm,
        "a test that is known to fail on JS or Native, whose libraries Wasm shares, may predate Wasm").fatal(),
];

static LONG_FLOAT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[0-9][eE][-+]?[0-9]|\.[0-9]{5}|[0-9]{7}\.").expect("valid pattern")
});

/// The last form is a string that a trace has cut short.
static DEFAULT_TEXT: LazyLock<Regex> = LazyLock::new(|| {
    let forms = r"@-?[0-9a-f]+|\[object |\[\.\.\.\]|[Ff]unction|Lambda|=>|kotlin\.[A-Za-z]|class |Exception|Error|'\+[0-9]";
    Regex::new(forms).expect("valid pattern")
});

/// An operator such as `<` uses only the sign, so only a call by name can show more.
fn spelled_out_comparisons(source: &Source) -> Vec<Span> {
    let mut calls = source.words(&["compareTo"]);
    calls.retain(|name| !source.program.text()[..name.start].ends_with("fun "));
    calls.extend(source.words(&["compareValues", "compareValuesBy"]));
    calls
}

fn shows(seen: &Observed, pattern: &Regex) -> bool {
    seen.texts.iter().any(|text| pattern.is_match(text))
}

/// An exception with which a library turns down its arguments, unlike those of generated code.
fn is_refusal(class: &str) -> bool {
    !["ClassCastException", "NullPointerException", "AssertionError"].contains(&class)
}
