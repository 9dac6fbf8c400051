//! Symptoms of the compiler itself: crashes, hangs and disagreements.

use super::report::Report;
use crate::compiler::{Compilation, Crash, Diagnostic};
use crate::oracle::case::{BackendInfo, Variant};
use crate::oracle::verdict::Evidence;
use crate::portable::{self, Peer};
use crate::syntax::Tree;

/// Crashes that share so many frames of their root cause are one symptom.
const TELLING_FRAMES: usize = 3;

pub fn find_crashes(report: &mut Report, variant: Variant) {
    let case = report.case;
    let accepting: Vec<usize> = case
        .compilations(variant)
        .filter(|(_, compilation)| **compilation == Compilation::Accepted)
        .map(|(backend, _)| backend)
        .collect();
    let mut failures = Vec::new();
    for (backend, compilation) in case.compilations(variant) {
        // Only a program that is valid untraced can blame the compiler for its traced variant.
        if variant == Variant::Traced && !case.is_accepted_by(backend) {
            continue;
        }
        report.needs.tree |=
            matches!(compilation, Compilation::Crashed(crash) if is_overflow(crash));
        match compilation {
            Compilation::Crashed(crash) => match limit_behind(crash, case.tree.as_ref()) {
                Some(limit) => report.note_limit(variant, limit),
                None => failures.push((backend, place_of(crash), Evidence::Crash(crash.clone()))),
            },
            Compilation::TimedOut => failures.push((backend, vec![], Evidence::CompilerHang(None))),
            Compilation::TooSlow(slowness) => {
                failures.push((backend, vec![], Evidence::CompilerHang(Some(*slowness))))
            }
            _ => {}
        }
    }
    report.add_alike(variant, failures, &accepting);
}

pub fn find_disagreements(report: &mut Report) {
    let case = report.case;
    let backends = case.backends;
    let mut rejections = Vec::new();
    let mut witnesses = Vec::new();
    for (backend, compilation) in case.compilations(Variant::Plain) {
        let Compilation::Rejected(errors) = compilation else { continue };
        let is_witness = |&other: &usize| {
            let peer = peer(&backends[backend], &backends[other]);
            case.is_accepted_by(other)
                && !errors.iter().any(|error| portable::explains_rejection(&error.name, peer))
        };
        let accepting: Vec<usize> = case.targets().filter(is_witness).collect();
        let Some(Diagnostic { name, message, .. }) = errors.first() else { continue };
        if let Some(limit) =
            errors.iter().find_map(|error| portable::run_time_limit(&error.message))
        {
            report.note_limit(Variant::Plain, limit);
        } else if !accepting.is_empty() {
            let evidence =
                Evidence::Rejection { diagnostic: name.clone(), message: message.clone() };
            rejections.push((backend, name, evidence));
            witnesses = accepting;
        }
    }
    report.add_alike(Variant::Plain, rejections, &witnesses);
}

fn peer(rejecting: &BackendInfo, accepting: &BackendInfo) -> Peer {
    if rejecting.platform != accepting.platform || accepting.has_additions {
        Peer::OtherPlatform
    } else if rejecting.version < accepting.version {
        Peer::NewerRelease
    } else {
        Peer::SamePlatform
    }
}

fn place_of(crash: &Crash) -> Vec<&String> {
    let root = crash.causes.last().into_iter();
    root.flat_map(|root| [&root.class].into_iter().chain(root.frames.iter().take(TELLING_FRAMES)))
        .collect()
}

fn is_overflow(crash: &Crash) -> bool {
    crash.causes.iter().any(|cause| cause.class.ends_with("StackOverflowError"))
}

fn limit_behind(crash: &Crash, tree: Option<&Tree>) -> Option<&'static str> {
    // Only very deep code has no tree.
    let depth = || tree.and_then(|tree| tree.nodes().map(|it| it.ancestors().count()).max());
    let limit =
        |class, message| portable::compiler_limit(class, message, || depth().unwrap_or(usize::MAX));
    crash.causes.iter().find_map(|cause| limit(&cause.class, &cause.message))
}
