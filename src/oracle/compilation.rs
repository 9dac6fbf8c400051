//! Symptoms of the compiler itself: crashes, hangs and disagreements.

use super::Evidence;
use super::case::Form;
use super::conclusion::Inquiry;
use crate::compiler::{Backend, Compilation, Crash, Diagnostic};
use crate::portable::{self, Peer, children};
use crate::syntax::{Program, SyntaxTree};

/// Crashes that share so many frames of their root cause are one symptom.
const TELLING_FRAMES: usize = 3;

impl Inquiry<'_> {
    pub fn find_crashes(&mut self, form: Form) {
        let case = self.case;
        let accepting: Vec<usize> = case
            .compilations(form)
            .filter(|(_, compilation)| **compilation == Compilation::Accepted)
            .map(|(backend, _)| backend)
            .collect();
        let mut failures = Vec::new();
        for (backend, compilation) in case.compilations(form) {
            // Only a program that is valid untraced can blame the compiler for its traced form.
            if form == Form::Traced && !case.is_accepted_by(backend) {
                continue;
            }
            match compilation {
                Compilation::Crashed(crash) => match limit_behind(crash, case.program()) {
                    Some(limit) => self.note_limit(form, limit),
                    None => {
                        failures.push((backend, place_of(crash), Evidence::Crash(crash.clone())))
                    }
                },
                Compilation::TimedOut => {
                    failures.push((backend, vec![], Evidence::CompilerHang(None)))
                }
                Compilation::TooSlow(slowness) => {
                    failures.push((backend, vec![], Evidence::CompilerHang(Some(*slowness))))
                }
                _ => {}
            }
        }
        self.report_alike(form, failures, &accepting);
    }

    pub fn find_disagreements(&mut self) {
        let case = self.case;
        let backends = case.plan.backends;
        let mut rejections = Vec::new();
        let mut witnesses = Vec::new();
        for (backend, compilation) in case.compilations(Form::Plain) {
            let Compilation::Rejected(errors) = compilation else { continue };
            let is_witness = |&other: &usize| {
                let peer = peer(&backends[backend], &backends[other]);
                case.is_accepted_by(other)
                    && !errors.iter().any(|error| portable::explains_rejection(&error.name, peer))
            };
            let accepting: Vec<usize> = case.backends().filter(is_witness).collect();
            let Some(Diagnostic { name, message, .. }) = errors.first() else { continue };
            if let Some(limit) =
                errors.iter().find_map(|error| portable::run_time_limit(&error.message))
            {
                self.note_limit(Form::Plain, limit);
            } else if !accepting.is_empty() {
                let evidence =
                    Evidence::Rejection { diagnostic: name.clone(), message: message.clone() };
                rejections.push((backend, name, evidence));
                witnesses = accepting;
            }
        }
        self.report_alike(Form::Plain, rejections, &witnesses);
    }
}

fn peer(rejecting: &Backend, accepting: &Backend) -> Peer {
    if rejecting.platform != accepting.platform {
        Peer::OtherPlatform
    } else if rejecting.toolchain.version < accepting.toolchain.version {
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

fn limit_behind(crash: &Crash, program: &Program) -> Option<&'static str> {
    let mut causes = crash.causes.iter();
    causes
        .find_map(|cause| portable::compiler_limit(&cause.class, &cause.message, || depth(program)))
}

fn depth(program: &Program) -> usize {
    let trees = SyntaxTree::parse_all(program);
    let roots: Vec<_> = trees.iter().map(SyntaxTree::root).collect();
    let levels = std::iter::successors(Some(roots), |level| {
        let below: Vec<_> = level.iter().flat_map(|&node| children(node)).collect();
        (!below.is_empty()).then_some(below)
    });
    levels.count()
}
