//! What the oracle is asked to do.

use crate::compiler::{Backend, Outcome};
use crate::skeleton::Entry;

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
