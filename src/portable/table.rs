//! The table of permitted differences. Each row has a program in `tests/fixtures/permitted/`.

use super::observation::{Observation, Signs};
use super::rule::Scope::{AcrossPlatforms, AnyTwoRuns, Platform, Unstable};
use super::rule::{Fix, Hazard, Rule, Scope};
use super::site::Site;
use super::sites::rendering::{self, Text};
use super::sites::{failures, initialisation, library, type_tests, values};
use super::source::Source;
use super::{names, permits};
use crate::syntax::Platform::{Js, Native, Wasm};
use std::collections::BTreeSet;

type Check = fn(&Observation, &Source) -> bool;

const NEVER: Check = |_, _| false;

const fn rule(
    name: &'static str,
    scope: Scope,
    find: fn(&Source) -> Vec<Site>,
    permits: Check,
    reason: &'static str,
) -> Rule {
    let sign = |_: &Signs| true;
    Rule {
        name,
        reason,
        scope,
        is_known_bug: false,
        fix: Fix::None,
        find,
        sign,
        permits,
        taints: NEVER,
    }
}

impl Rule {
    const fn when(self, sign: fn(&Signs) -> bool) -> Self {
        Self { sign, ..self }
    }

    const fn tainting(self, taints: Check) -> Self {
        Self { taints, ..self }
    }

    const fn until(self, fix: Fix) -> Self {
        Self { fix, ..self }
    }

    const fn known_bug(self, fix: Fix) -> Self {
        Self { is_known_bug: true, fix, ..self }
    }
}

/// Of two rules that fit one site, the first is credited.
#[rustfmt::skip]
pub static RULES: &[Rule] = &[
    rule("older-than-wasm", Platform(Wasm), failures::older_than_wasm, NEVER,
        "a test from before Wasm may fail there as it does on JS or Native, whose libraries Wasm shares"),
    rule("exhaustion", AnyTwoRuns, failures::caught_exhaustion, permits::both_exhausted,
        "stacks and heaps differ in size, and only some platforms let a program catch their end")
        .when(|signs| signs.may_catch).tainting(permits::both_exhausted),
    rule("js-division", Platform(Js), failures::divisions, permits::division,
        "JS does not throw ArithmeticException on integer division by zero (KT-17719)")
        .when(|signs| signs.may_have_thrown(&["ArithmeticException"]))
        .known_bug(Fix::Feature("JsIntegerDivisionCheck")),
    rule("wasm-division", Platform(Wasm), failures::divisions, permits::division,
        "Wasm traps on some integer divisions by zero (KT-88291)")
        .when(|signs| signs.has_died).known_bug(Fix::None),
    rule("js-bounds", Platform(Js), failures::indexing, permits::bounds,
        "an index outside an array or a string is unspecified on JS")
        .when(|signs| signs.may_have_thrown(&["IndexOutOfBoundsException"])),
    rule("wasm-bounds", Platform(Wasm), failures::indexing, permits::bounds,
        "an index outside an array or a string may trap on Wasm")
        .when(|signs| signs.has_died).until(Fix::RangeChecks),
    rule("array-size", AcrossPlatforms, failures::array_sizes, permits::array_size,
        "each platform refuses a negative or huge size in its own way, if at all")
        .when(Signs::may_have_failed),
    rule("initialiser-exception", AcrossPlatforms, initialisation::static_code, permits::both_failed,
        "an exception in a static initialiser is wrapped and remembered differently (KT-87009)")
        .when(Signs::may_have_failed).tainting(permits::both_failed).known_bug(Fix::None),
    rule("null-cast", AcrossPlatforms, type_tests::non_null_casts, permits::null_cast,
        "a cast of null throws NullPointerException on some platforms and ClassCastException on others")
        .when(|signs| signs.may_have_thrown(&["NullPointerException"])),
    rule("unchecked-cast", Unstable, type_tests::unchecked_casts, permits::type_failure,
        "whether and where a wrong unchecked cast fails is left open")
        .when(Signs::may_have_failed),
    rule("stale-view", AcrossPlatforms, library::stale_views, permits::concurrent_modification,
        "a sub-list or a map entry is unspecified once its collection has changed")
        .when(|signs| signs.may_have_thrown(&["ConcurrentModificationException"])),
    rule("concurrent-modification", AcrossPlatforms, failures::concurrent_modifications, permits::concurrent_modification,
        "detecting a change during iteration is a best effort")
        .when(|signs| signs.may_have_thrown(&["ConcurrentModificationException"])),
    rule("library-exception", AcrossPlatforms, failures::library_calls, permits::refusal,
        "the libraries refuse some bad arguments with different exceptions")
        .when(|signs| signs.may_catch || signs.exceptions.len() > 1),
    rule("exception-text", Unstable, |source| library::uses(source, names::EXCEPTION_TEXT), permits::exception_text,
        "the messages and stack traces of built-in exceptions are each platform's own"),
    rule("float-text", Platform(Js), rendering::floats, permits::float_text,
        "JS drops the .0 of a whole number and writes exponents differently (KT-35078)"),
    rule("float-digits", AcrossPlatforms, rendering::floats, permits::float_text,
        "the libraries choose different digits and exponents for some floating-point numbers"),
    rule("open-text", Unstable, |source| rendering::places(source, Text::Open), permits::open_text,
        "a value of a general type can turn out to have the default toString"),
    rule("default-text", Unstable, |source| rendering::places(source, Text::Default), permits::default_text,
        "the default toString of objects, arrays and exceptions is each platform's own"),
    rule("function-text", AnyTwoRuns, |source| rendering::places(source, Text::Function), permits::default_text,
        "the text of a function value depends on how lambdas are compiled"),
    rule("unit-text", Platform(Js), |source| rendering::places(source, Text::Unit), permits::default_text,
        "the old JS backend holds Unit as undefined").until(Fix::Release(1, 9)),
    rule("float-precision", Platform(Js), values::float_arithmetic, permits::rounding,
        "JS holds a Float in 64 bits"),
    rule("boxed-numbers", Platform(Js), type_tests::boxed_numbers, permits::boxed_number,
        "Byte, Short, Int, Float and Double are one run-time type on JS"),
    rule("boxed-nan", Platform(Native), values::boxed_nan, permits::boxed_nan,
        "Native tells boxed NaNs apart by their bits (KT-86678)").known_bug(Fix::None),
    rule("platform-types", AcrossPlatforms, type_tests::platform_types, permits::any_result,
        "arrays, functions and collections have different run-time classes on each platform"),
    rule("identity", AnyTwoRuns, values::identity, permits::any_result,
        "the identity of boxes, strings and functions is left open"),
    rule("hash-code", Unstable, values::hash_codes, permits::hash,
        "only consistency is promised of most hash codes"),
    rule("hash-order", Unstable, library::hash_containers, NEVER,
        "HashMap and HashSet promise no order"),
    rule("early-read", AnyTwoRuns, initialisation::early_reads, permits::unset_value,
        "a property that is read before its initialisation has an unspecified value")
        .tainting(permits::impossible_null),
    rule("top-level-order", AcrossPlatforms, initialisation::top_level_effects, NEVER,
        "when a file's properties are initialised depends on the platform"),
    rule("companion-order", AcrossPlatforms, initialisation::companion_effects, NEVER,
        "companions are not yet initialised at the same moments as on the JVM (KT-84267)")
        .known_bug(Fix::Release(2, 5)),
    rule("library-callbacks", AcrossPlatforms, library::callbacks, permits::calling_back,
        "how often the library calls a comparator, equals or a collection's members is left open")
        .when(|signs| !signs.fails_self_check),
    rule("regex", AcrossPlatforms, |source| library::uses(source, names::REGEX), permits::any_result,
        "the syntax and options of regular expressions vary by platform"),
    rule("jvm-reflection", AnyTwoRuns, library::jvm_reflection, permits::any_result,
        "Java reflection and serialisation see how the code was compiled"),
    rule("reflection", AcrossPlatforms, library::reflection, permits::reflection,
        "class objects and their names are defined by each platform"),
    rule("comparison-size", AcrossPlatforms, values::comparisons_by_name, permits::same_sign,
        "only the sign of the library's compareTo is promised"),
    rule("capacity", AcrossPlatforms, |source| library::uses(source, names::CAPACITY), permits::any_result,
        "a builder's capacity and unset elements mean nothing on JS"),
    rule("chance-and-time", AnyTwoRuns, |source| library::uses(source, names::CHANCE_AND_TIME), permits::any_result,
        "random numbers, clocks and input differ from run to run"),
    rule("assert", AnyTwoRuns, library::assertions, NEVER,
        "whether assert is checked depends on flags"),
    rule("unicode", AcrossPlatforms, library::unicode, permits::unicode,
        "outside ASCII each platform follows its own version of Unicode"),
    rule("host-maths", AcrossPlatforms, |source| library::uses(source, names::HOST_MATHS), permits::host_maths,
        "the last digits of sin and its kin, and the bits of a NaN, are the host's"),
];

/// The sites of the rules that `is_wanted` accepts, in the table's order.
pub fn hazards(source: &Source, is_wanted: impl Fn(&Rule) -> bool) -> Vec<Hazard> {
    let sites = |rule: &'static Rule| {
        (rule.find)(source).into_iter().map(move |site| Hazard { rule, site })
    };
    RULES.iter().filter(|rule| is_wanted(rule)).flat_map(sites).collect()
}

/// The names of the rules that have a site in a program. A reduction must not add to them.
pub fn rules_of(source: &Source) -> BTreeSet<&'static str> {
    hazards(source, |_| true).into_iter().map(|hazard| hazard.rule.name).collect()
}
