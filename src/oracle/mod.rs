//! Judging programs: tracing, running everywhere and comparing.

mod behaviour;
mod case;
mod compilation;
mod conclusion;
mod excuse;
mod execution;
mod safety;
mod schedule;
mod trace;
mod verdict;

pub use safety::reason_not_to_run;
pub use trace::trace;
#[cfg(feature = "internals")]
pub use trace::trace_for_batches;
pub use verdict::*;

use crate::compiler::{Backend, Outcome, Session};
use crate::skeleton::Entry;
use anyhow::Result;
use case::Case;

/// A program to judge.
#[derive(Debug, Clone)]
pub struct Subject<'a> {
    /// Without a skeleton, the oracle types it in its first compile.
    pub entry: &'a Entry,
    /// Untraced outcomes that the caller already has, by backend name. They are not made again.
    pub known_outcomes: Vec<(String, Outcome)>,
    /// A program that must behave the same: the parent of a mutant that keeps its meaning.
    pub equivalent: Option<&'a Entry>,
}

impl<'a> Subject<'a> {
    pub fn new(entry: &'a Entry) -> Self {
        Self { entry, known_outcomes: vec![], equivalent: None }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tracing {
    /// Untraced programs. A trace is made only to place or to excuse a difference between them.
    Off,
    /// Traced programs; untraced ones only where those fail.
    On,
    /// Untraced programs everywhere, and traced ones on the default backends.
    Both,
}

#[derive(Debug, Clone, Copy)]
pub struct Plan<'a> {
    pub backends: &'a [Backend],
    pub tracing: Tracing,
    /// Each program alone on the stock compiler, as a confirmation needs.
    pub pristine: bool,
}

/// A judgement a subject, in order, from batched compiles. Symptoms are not yet confirmed.
pub fn judge(session: &mut Session, subjects: &[Subject], plan: Plan) -> Result<Vec<Judgement>> {
    let mut cases: Vec<Case> = subjects.iter().map(|subject| Case::new(subject, plan)).collect();
    schedule::gather(session, &mut cases, plan)?;
    let doubts: Vec<_> = cases.iter().map(|case| conclusion::conclude(case).1).collect();
    schedule::settle(session, &mut cases, &doubts, plan)?;
    Ok(cases.iter().map(|case| conclusion::conclude(case).0).collect())
}
