//! Judging programs: tracing, running everywhere and comparing.

mod verdict;

pub use verdict::*;

use crate::compiler::{Backend, Outcome, Session};
use crate::skeleton::Entry;
use anyhow::Result;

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
    Off,
    /// Traced programs only.
    On,
    /// Untraced programs, then traced ones.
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
pub fn judge(_session: &mut Session, _subjects: &[Subject], _plan: Plan) -> Result<Vec<Judgement>> {
    anyhow::bail!("not built yet")
}
