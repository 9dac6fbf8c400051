//! Changes that nest, and the steps that record where they end up.

use crate::mutate::revision;
use crate::skeleton::Step;
use crate::syntax::{Edit, Span};

/// `span` becomes `before`, then `kept` with the patches inside it, then `after`.
#[derive(Debug, Clone)]
pub struct Patch {
    pub span: Span,
    pub before: String,
    pub kept: Option<Span>,
    pub after: String,
    pub kind: &'static str,
    pub place: String,
}

impl Patch {
    pub fn replace(span: Span, text: String, kind: &'static str, place: &str) -> Self {
        Self { span, before: text, kept: None, after: String::new(), kind, place: place.into() }
    }

    pub fn wrap(
        span: Span,
        (before, after): (&str, &str),
        kind: &'static str,
        place: &str,
    ) -> Self {
        Self {
            kept: Some(span),
            after: after.into(),
            ..Self::replace(span, before.into(), kind, place)
        }
    }

    /// The most bytes that it adds.
    pub fn growth(&self) -> usize {
        self.before.len() + self.after.len()
    }
}

// BRIDGE: this file goes once `rounds` and `checks` use `revision::Patch`.
pub fn apply(text: &str, patches: &[Patch], mutator: &str) -> Option<(String, Vec<Step>)> {
    let patches = Vec::from_iter(patches.iter().cloned().map(|old| {
        let edit = Edit { span: old.span, text: old.before, kept: old.kept, after: old.after };
        revision::Patch::new(edit).step(old.kind, &old.place)
    }));
    revision::apply_patches(text, &patches, mutator).map(|(edited, steps)| (edited.text, steps))
}

/// The blanks that start the line of `offset`.
pub fn indentation(text: &str, offset: usize) -> &str {
    let line = text[..offset].rsplit('\n').next().unwrap_or_default();
    &line[..line.len() - line.trim_start().len()]
}
