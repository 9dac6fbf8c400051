//! What may be used where. Holes, scopes and variables are named by their indices.

use super::{
    BareReturn, Hole, Place, Receiver, Reference, Scope, ScopeKind, Skeleton, Variable,
    VariableKind,
};
use crate::syntax::{Program, Span};
use crate::types::{CallableKind, Class, ClassId, ClassKind, Modifier, Name, Type, Visibility};
use std::collections::BTreeSet;
use std::iter::successors;

/// The `box` function that a runner calls.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct EntryPoint {
    /// Index into `Declarations::callables`.
    pub callable: usize,
    pub returns_string: bool,
}

impl Skeleton {
    /// The holes round `hole`, innermost first.
    pub fn ancestors(&self, hole: usize) -> impl Iterator<Item = usize> + '_ {
        successors(self.holes[hole].parent, |&inner| self.holes[inner].parent)
    }

    /// Every hole inside `hole`.
    pub fn descendants(&self, hole: usize) -> std::ops::Range<usize> {
        let end = self.holes[hole].span.end;
        hole + 1..hole + 1 + self.holes[hole + 1..].partition_point(|later| later.span.start < end)
    }

    /// The holes directly inside `hole`.
    pub fn children(&self, hole: usize) -> impl Iterator<Item = usize> + '_ {
        self.descendants(hole).filter(move |&inner| self.holes[inner].parent == Some(hole))
    }

    /// The holes that hold `span`, innermost first.
    pub fn holes_round(&self, span: Span) -> impl Iterator<Item = usize> + '_ {
        let last = self.holes.partition_point(|hole| hole.span.start <= span.start).checked_sub(1);
        successors(last, |&inner| self.holes[inner].parent)
            .skip_while(move |&hole| !self.holes[hole].span.contains(span))
    }

    pub fn references_in(&self, span: Span) -> impl Iterator<Item = &Reference> {
        let first = self.references.partition_point(|found| found.span.start < span.start);
        self.references[first..]
            .iter()
            .take_while(move |found| found.span.start < span.end)
            .filter(move |found| found.span.end <= span.end)
    }

    /// `scope` and those round it, innermost first.
    pub fn scope_chain(&self, scope: usize) -> impl Iterator<Item = usize> + '_ {
        successors(Some(scope), |&inner| self.scopes[inner].parent)
    }

    /// The scopes round `hole`, innermost first.
    pub fn enclosing_scopes(&self, hole: usize) -> impl Iterator<Item = &Scope> {
        self.scope_chain(self.holes[hole].scope).map(|scope| &self.scopes[scope])
    }

    /// The variables whose names mean them at `hole`, innermost first. They hide properties of the
    /// same name, even where they cannot be read.
    pub fn variables_in_scope(&self, hole: usize) -> Vec<usize> {
        let span = self.holes[hole].span;
        let chain: Vec<usize> = self.scope_chain(self.holes[hole].scope).collect();
        let is_reachable = |variable: &Variable| {
            let Some(depth) = chain.iter().position(|&scope| scope == variable.scope) else {
                return false;
            };
            // A constructor's parameters reach its class's header and initialisers, not its
            // members, nor its enum entries, which are headers inside the body.
            !matches!(self.scopes[variable.scope].kind, ScopeKind::Class(_))
                || chain[..depth].last().is_some_and(|&member| match self.scopes[member].kind {
                    ScopeKind::ClassHeader => self.scopes[member].span.contains(variable.span),
                    ScopeKind::Initialiser { .. } => true,
                    _ => false,
                })
        };
        let mut found: Vec<usize> = (0..self.variables.len())
            .filter(|&index| self.variables[index].visible.contains(span))
            .filter(|&index| is_reachable(&self.variables[index]))
            .collect();
        found.sort_by_key(|&index| std::cmp::Reverse((self.variables[index].visible.start, index)));
        let mut names = BTreeSet::new();
        found.retain(|&index| names.insert(&self.variables[index].name));
        found
    }

    /// The variables that any expression at `hole` may read, innermost first.
    pub fn readable_variables(&self, hole: usize) -> Vec<usize> {
        let mut found = self.variables_in_scope(hole);
        found.retain(|&index| {
            let variable = &self.variables[index];
            variable.is_initialised
                && !matches!(variable.kind, VariableKind::InlineParameter { .. })
        });
        found
    }

    /// The implicit receivers at `hole`, innermost first. Companions have no `this@` there and are
    /// left out.
    pub fn receivers(&self, hole: usize) -> Vec<&Receiver> {
        let mut receivers = Vec::new();
        let (mut in_header, mut outside_nested_class) = (false, false);
        for scope in self.enclosing_scopes(hole) {
            match &scope.kind {
                ScopeKind::ClassHeader => in_header = true,
                ScopeKind::Class(id) => {
                    if !in_header && !outside_nested_class {
                        receivers.extend(&scope.receiver);
                    }
                    in_header = false;
                    outside_nested_class |= self.is_nested(id);
                }
                _ if outside_nested_class => {}
                _ => receivers.extend(&scope.receiver),
            }
        }
        receivers
    }

    /// Whether the local function or class declared at `declaration` can be named at `hole`.
    pub fn sees_local(&self, hole: usize, declaration: Span) -> bool {
        let hole = &self.holes[hole];
        declaration.start <= hole.span.start
            && self.holes_round(declaration).next().is_some_and(|statement| {
                self.scopes[self.holes[statement].scope].span.contains(hole.span)
            })
    }

    /// Whether any suspend function may be called at `hole`.
    pub fn may_suspend(&self, hole: usize) -> bool {
        self.suspension_owner(self.holes[hole].scope).is_some_and(|owner| {
            let is_suspend = matches!(
                owner.kind,
                ScopeKind::Function { is_suspend: true, .. }
                    | ScopeKind::Lambda { is_suspend: true, .. }
            );
            is_suspend
                && !owner.receiver.as_ref().is_some_and(|this| self.restricts_suspension(&this.ty))
        })
    }

    /// The scope that a suspend call in `scope` would suspend.
    pub(super) fn suspension_owner(&self, scope: usize) -> Option<&Scope> {
        self.scope_chain(scope).map(|scope| &self.scopes[scope]).find(|scope| {
            !matches!(
                scope.kind,
                ScopeKind::Block
                    | ScopeKind::Loop { .. }
                    | ScopeKind::Lambda { is_inlined: true, is_suspend: false, .. }
            )
        })
    }

    /// The type that a `return` without a label takes at `hole`; `None` if none is allowed.
    pub fn return_type(&self, hole: usize) -> Option<&Type> {
        let scope =
            self.enclosing_scopes(hole).find(|scope| scope.bare_return != BareReturn::Passes)?;
        match &scope.kind {
            ScopeKind::Function { result, .. } | ScopeKind::Lambda { result, .. }
                if scope.bare_return == BareReturn::Lands =>
            {
                Some(result)
            }
            _ => None,
        }
    }

    /// The declarations that have a contract, which the compiler trusts their code to keep.
    pub fn under_contract(&self, program: &Program) -> Vec<Span> {
        let is_contract = |hole: &&Hole| {
            let text = program.slice(hole.span).trim_start_matches("kotlin.contracts.");
            hole.is_pinned && hole.place == Place::Statement && text.starts_with("contract")
        };
        let declaration = |hole: &Hole| {
            let spans = self.declarations.callables.iter().filter_map(|callable| callable.span);
            spans.filter(|span| span.contains(hole.span)).min_by_key(|span| span.len())
        };
        self.holes.iter().filter(is_contract).filter_map(declaration).collect()
    }

    /// Whether `hole` is inside an inline function, where local classes and functions are refused.
    pub fn is_in_inline_function(&self, hole: usize) -> bool {
        self.inline_functions(hole).next().is_some()
    }

    /// Whether `hole` is inside an inline function that may use nothing private or internal.
    pub fn is_in_public_inline_function(&self, hole: usize) -> bool {
        self.inline_functions(hole).any(|callable| {
            let callable = &self.declarations.callables[callable];
            let class = |id: &Option<ClassId>| self.class(id.as_ref()?);
            successors(class(&callable.owner), |inner| class(&inner.outer))
                .take(self.declarations.classes.len())
                .map(|class| class.visibility)
                .chain([callable.visibility])
                .all(|visibility| matches!(visibility, Visibility::Public | Visibility::Protected))
        })
    }

    fn inline_functions(&self, hole: usize) -> impl Iterator<Item = usize> {
        self.enclosing_scopes(hole).filter_map(|scope| match scope.kind {
            ScopeKind::Function { callable, is_inline: true, .. } => Some(callable),
            _ => None,
        })
    }

    /// The last top-level `box()` that can be called without arguments.
    pub fn entry_point(&self) -> Option<EntryPoint> {
        let callables = &self.declarations.callables;
        let callable = callables.iter().rposition(|callable| {
            &*callable.name == "box"
                && callable.kind == CallableKind::Function
                && callable.owner.is_none()
                && callable.receiver.is_none()
                && callable.contexts.is_empty()
                && callable.parameters.iter().all(|parameter| parameter.has_default)
                && matches!(callable.visibility, Visibility::Public | Visibility::Internal)
        })?;
        let returns_string = callables[callable].result.is_class("kotlin/String");
        Some(EntryPoint { callable, returns_string })
    }

    /// The dotted names of all that the program uses and does not declare.
    pub fn library_names(&self) -> impl Iterator<Item = &Name> {
        self.references.iter().filter_map(|reference| match &reference.target {
            super::Target::Library(name) => Some(name),
            _ => None,
        })
    }

    pub fn class(&self, id: &ClassId) -> Option<&Class> {
        self.declarations.classes.iter().find(|class| class.id == *id)
    }

    /// Whether the class is declared in another without seeing its instance.
    fn is_nested(&self, id: &ClassId) -> bool {
        self.class(id).is_some_and(|class| {
            class.outer.is_some()
                && class.kind != ClassKind::Anonymous
                && !class.modifiers.contains(&Modifier::Inner)
        })
    }

    fn restricts_suspension(&self, ty: &Type) -> bool {
        ty.class_id().is_some_and(|id| match self.class(id) {
            Some(class) => class.modifiers.contains(&Modifier::RestrictsSuspension),
            None => {
                ["kotlin/sequences/SequenceScope", "kotlin/DeepRecursiveScope"].contains(&&*id.0)
            }
        })
    }
}
