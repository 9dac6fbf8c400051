//! How an entry was made.

use crate::syntax::{Program, Span};
use serde::{Deserialize, Serialize};

/// The place of a step that is a word of a model's shape.
pub const MODEL: &str = "model";

/// Where an entry came from.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Lineage {
    /// The name of the seed that it descends from.
    pub seed: Option<String>,
    /// How many mutations lie between the seed and this entry.
    pub generation: u32,
    /// The steps of the last mutation.
    pub steps: Vec<Step>,
    /// What a generator wrote the program from, in a form that only it reads.
    pub model: Option<String>,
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

impl Step {
    pub(super) fn lies_in(&self, program: &Program) -> bool {
        let is_text = |span: Span| program.text().get(span.range()).is_some();
        is_text(self.span)
            && self.inner.is_none_or(|inner| is_text(inner) && self.span.contains(inner))
    }
}
