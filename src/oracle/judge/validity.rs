//! Rejections of a program that is known to be valid.

use super::report::Report;
use crate::compiler::{Compilation, Diagnostic};
use crate::config::DEFAULT_KOTLIN;
use crate::oracle::case::{Case, Variant};
use crate::oracle::verdict::{Evidence, FalseError};
use crate::portable::{self, Peer};
use crate::syntax::{Platform, Tree};
use crate::toolchain::Version;

pub fn find_false_errors(report: &mut Report) {
    let case = report.case;
    if !case.subject.entry.expectation().compiles {
        return;
    }
    let mut failures = Vec::new();
    for (backend, compilation) in case.compilations(Variant::Plain) {
        let Compilation::Rejected(errors) = compilation else { continue };
        let Some((first, further)) = errors.split_first() else { continue };
        let is_set_up = |error: &Diagnostic| {
            portable::is_set_up_error(&error.name) && !is_broken_promise(case, error)
                || portable::run_time_limit(&error.message).is_some()
                || may_lack_a_feature(case, backend, error)
                || may_be_hidden_by_a_wrapper(case, error)
        };
        if errors.iter().any(is_set_up)
            || differs_by_flags(case, backend)
            || errors.iter().any(|error| may_lack_a_library(report, error))
            || may_be_for_another_platform(report, backend, errors)
        {
            continue;
        }
        let line = first.offset.map(|offset| case.program().line_of(offset));
        let error = FalseError { first: first.clone(), line, further: further.to_vec() };
        failures.push((backend, &first.name, Evidence::FalseError(error)));
    }
    let accepting = Vec::from_iter(case.targets().filter(|&it| case.is_accepted_by(it)));
    report.add_alike(Variant::Plain, failures, &accepting);
}

/// A wrapper keeps a value and its type, but not all that the compiler has learnt about it.
fn may_be_hidden_by_a_wrapper(case: &Case, error: &Diagnostic) -> bool {
    const OF_LOST_KNOWLEDGE: [&str; 4] =
        ["NO_ELSE_IN_WHEN", "CANNOT_CHECK_FOR_ERASED", "SMARTCAST_IMPOSSIBLE", "UNSAFE_"];
    case.subject.entry.lineage.steps.iter().any(|step| step.inner.is_some())
        && OF_LOST_KNOWLEDGE.iter().any(|start| error.name.starts_with(start))
}

/// A portable program promises that what it inherits fits together on the JVM too, so such a clash
/// is one of the compiler's own bridges.
fn is_broken_promise(case: &Case, error: &Diagnostic) -> bool {
    let clashes = ["ACCIDENTAL_OVERRIDE", "CONFLICTING_INHERITED_JVM_DECLARATIONS"];
    case.program().expectation().is_portable && clashes.contains(&error.name.as_str())
}

/// Programs are written for the default release, and an older one may not know all that they use.
fn may_lack_a_feature(case: &Case, backend: usize, error: &Diagnostic) -> bool {
    let flags = case.program().flags();
    Some(case.backends[backend].version) < Version::parse(DEFAULT_KOTLIN)
        && (portable::explains_rejection(&error.name, Peer::NewerRelease)
            || flags.features.values().any(|&is_on| is_on)
            || flags.language_version.is_some())
}

/// Whether the same compiler accepts it with other flags, which makes it a disagreement.
fn differs_by_flags(case: &Case, backend: usize) -> bool {
    let compiler = |it: usize| (case.platform(it), case.backends[it].version);
    case.targets().any(|other| compiler(other) == compiler(backend) && case.is_accepted_by(other))
}

/// Whether the error is about a name that the program expects from elsewhere.
fn may_lack_a_library(report: &mut Report, error: &Diagnostic) -> bool {
    if error.name != "UNRESOLVED_REFERENCE" {
        return false;
    }
    report.needs.tree = true;
    let is_own = |(tree, offset): (&Tree, usize)| {
        let names = || tree.nodes().filter(|node| node.kind() == "IDENTIFIER");
        let name = names().find(|name| name.span().range().contains(&offset));
        // Operators and infix functions are the same on every platform.
        name.is_none_or(|name| {
            let mut namesakes = names().filter(|other| other.word() == name.word());
            name.is_in("OPERATION_REFERENCE")
                || namesakes.any(|it| !it.is_in("REFERENCE_EXPRESSION"))
        })
    };
    !report.case.tree.as_ref().zip(error.offset).is_some_and(is_own)
}

/// Whether another platform accepts it, where their libraries could be the reason. The JVM has the
/// largest, so it is asked even if it is not enabled.
fn may_be_for_another_platform(report: &mut Report, backend: usize, errors: &[Diagnostic]) -> bool {
    let (case, platform) = (report.case, report.case.platform(backend));
    let depends =
        |error: &Diagnostic| portable::explains_rejection(&error.name, Peer::OtherPlatform);
    if case.program().expectation().is_portable || !errors.iter().any(depends) {
        return false;
    }
    if case.targets().any(|it| case.platform(it) != platform && case.is_accepted_by(it)) {
        return true;
    }
    let has_word_of_jvm = !case.program().platforms().contains(Platform::Jvm)
        || case.compilations(Variant::Plain).any(|(it, _)| case.platform(it) == Platform::Jvm);
    report.needs.word_of_jvm |= !has_word_of_jvm;
    !has_word_of_jvm && !case.is_rejected_by_jvm
}
