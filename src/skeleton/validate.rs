//! The invariants that let the rest of the code index a skeleton without checking.

use super::{ScopeKind, Skeleton, Target};
use crate::syntax::{Program, Span};
use anyhow::{Result, ensure};

impl Skeleton {
    /// Checks that every index is in range, every span lies in `program`, and the holes form a tree
    /// in text order.
    pub(super) fn validate(&self, program: &Program) -> Result<()> {
        let (classes, callables) = (&self.declarations.classes, &self.declarations.callables);
        let mut spans = (classes.iter().filter_map(|class| class.span))
            .chain(callables.iter().filter_map(|callable| callable.span))
            .chain(self.aliases.iter().map(|alias| alias.span))
            .chain(self.variables.iter().flat_map(|variable| [variable.span, variable.visible]))
            .chain(self.scopes.iter().map(|scope| scope.span))
            .chain(self.holes.iter().map(|hole| hole.span))
            .chain(self.references.iter().map(|reference| reference.span));
        ensure!(
            spans.all(|span| program.text().get(span.range()).is_some()),
            "a span is outside the text"
        );

        for (index, scope) in self.scopes.iter().enumerate() {
            let callable = match scope.kind {
                ScopeKind::Function { callable, .. } => Some(callable),
                ScopeKind::Initialiser { callable } => callable,
                _ => None,
            };
            ensure!(scope.parent.is_none_or(|parent| parent < index), "scopes are out of order");
            ensure!(callable.is_none_or(|it| it < callables.len()), "a scope has no callable");
        }
        let scopes =
            self.variables.iter().map(|it| it.scope).chain(self.holes.iter().map(|it| it.scope));
        ensure!(scopes.max().is_none_or(|last| last < self.scopes.len()), "a scope is missing");

        let is_known = |target: &Target| match *target {
            Target::Variable(index) => index < self.variables.len(),
            Target::Callable(index) => index < callables.len(),
            Target::Class(index) => index < classes.len(),
            Target::Alias(index) => index < self.aliases.len(),
            Target::TypeParameter(_) | Target::Library(_) => true,
        };
        ensure!(self.references.iter().all(|it| is_known(&it.target)), "a reference has no target");
        ensure!(self.references.is_sorted_by_key(|it| it.span), "references are out of order");
        self.validate_holes(program)
    }

    fn validate_holes(&self, program: &Program) -> Result<()> {
        let mut open: Vec<(usize, Span)> = Vec::new();
        let mut closed_at = 0;
        for (index, hole) in self.holes.iter().enumerate() {
            while let Some((_, span)) = open.pop_if(|(outer, _)| Some(*outer) != hole.parent) {
                closed_at = span.end;
            }
            let is_inside =
                open.last().map_or(hole.parent.is_none(), |(_, span)| span.contains(hole.span));
            ensure!(
                is_inside && closed_at <= hole.span.start && !hole.span.is_empty(),
                "the hole on line {} is out of place",
                program.line_of(hole.span.start)
            );
            open.push((index, hole.span));
        }
        Ok(())
    }
}
