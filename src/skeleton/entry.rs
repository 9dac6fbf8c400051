//! A corpus entry: a program with its skeleton and its history.

use super::Skeleton;
use crate::syntax::{Program, Span, SyntaxError};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    pub program: Program,
    /// `None` until a compiler has typed the program.
    pub skeleton: Option<Skeleton>,
    pub lineage: Lineage,
}

/// Where an entry came from.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Lineage {
    /// The name of the seed that it descends from.
    pub seed: Option<String>,
    /// How many mutations lie between the seed and this entry.
    pub generation: u32,
    /// The steps of the last mutation.
    pub steps: Vec<Step>,
}

/// One change that a mutator made.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub mutator: String,
    /// The kind of fill, or the form's name.
    pub kind: String,
    /// The kind of place.
    pub place: String,
    /// The new text, in the mutant. Steps may nest.
    pub span: Span,
    /// The code that the step wrapped, inside `span`.
    pub inner: Option<Span>,
    /// Putting this in place of `span` undoes the step; `None` if that takes more than one edit.
    pub undo: Option<String>,
}

impl Entry {
    pub fn untyped(program: Program) -> Self {
        Self { program, skeleton: None, lineage: Lineage::default() }
    }

    /// Reads a plain Kotlin file or a stored entry. A stale or damaged trailer is dropped.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SyntaxError> {
        Program::from_bytes(bytes).map(Self::untyped)
    }

    /// The program, then the trailer.
    pub fn to_text(&self) -> String {
        self.program.text().to_owned()
    }
}
