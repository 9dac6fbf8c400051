//! The state of the walk over one file, which makes its scopes, variables and holes in text order.

use super::builder::SkeletonBuilder;
use super::file::File;
use crate::skeleton::facts::VariableFact;
use crate::skeleton::{BareReturn, Place, Scope, ScopeKind, Target, Variable, VariableKind};
use crate::syntax::{Node, Span};
use crate::types::Type;
use std::collections::HashSet;

pub struct Walker<'a, 'w> {
    pub builder: &'w mut SkeletonBuilder<'a>,
    pub file: &'w File<'a>,
    pub scope: usize,
    /// The innermost open hole.
    pub parent: Option<usize>,
    pub must_be_constant: bool,
    /// The scopes whose result type is written or given, rather than inferred from their bodies.
    pub fixed_results: HashSet<usize>,
    /// The scopes of functions and anonymous functions, where a `return` without a label ends.
    pub functions: HashSet<usize>,
}

/// What a parent says of the code in it.
#[derive(Clone)]
pub struct Position {
    pub place: Place,
    pub expected: Option<Type>,
    pub is_pinned: bool,
    /// It is read and then written.
    pub is_compound_target: bool,
    /// It ends a lambda that returns `Unit`, whatever its own type.
    pub is_coerced_to_unit: bool,
}

impl Position {
    pub fn at(place: Place) -> Self {
        Self::expecting(place, None)
    }

    pub fn expecting(place: Place, expected: impl Into<Option<Type>>) -> Self {
        let expected = expected.into();
        Self {
            place,
            expected,
            is_pinned: false,
            is_compound_target: false,
            is_coerced_to_unit: false,
        }
    }

    pub fn pinned_if(self, is_pinned: bool) -> Self {
        Self { is_pinned, ..self }
    }
}

/// A scope that brings nothing.
pub fn scope(span: Span, kind: ScopeKind) -> Scope {
    let bare_return = match kind {
        ScopeKind::Block | ScopeKind::Loop { .. } => BareReturn::Passes,
        _ => BareReturn::Forbidden,
    };
    Scope { parent: None, span, kind, receiver: None, type_parameters: vec![], bare_return }
}

impl<'a, 'w> Walker<'a, 'w> {
    pub fn walk(builder: &'w mut SkeletonBuilder<'a>, file: &'w File<'a>) {
        let root = file.root;
        builder.skeleton.scopes.push(scope(root.span(), ScopeKind::File));
        let mut walker = Self {
            scope: builder.skeleton.scopes.len() - 1,
            builder,
            file,
            parent: None,
            must_be_constant: false,
            fixed_results: HashSet::new(),
            functions: HashSet::new(),
        };
        root.children().for_each(|child| walker.member(child));
    }

    pub fn within(&mut self, inner: Scope, walk: impl FnOnce(&mut Self)) {
        let outer = self.scope;
        self.scope = self.builder.skeleton.scopes.len();
        self.builder.skeleton.scopes.push(Scope { parent: Some(outer), ..inner });
        walk(self);
        self.scope = outer;
    }

    pub fn constant_if(&mut self, is_constant: bool, walk: impl FnOnce(&mut Self)) {
        let outer = self.must_be_constant;
        self.must_be_constant |= is_constant;
        walk(self);
        self.must_be_constant = outer;
    }

    /// The innermost open scope that passes `test`.
    pub fn enclosing(&self, test: impl Fn(usize, &Scope) -> bool) -> Option<usize> {
        let skeleton = &self.builder.skeleton;
        skeleton.scope_chain(self.scope).find(|&index| test(index, &skeleton.scopes[index]))
    }

    /// The type that `scope` asks of its results.
    pub fn expected_result(&self, scope: usize) -> Option<Type> {
        match &self.builder.skeleton.scopes[scope].kind {
            ScopeKind::Function { result, .. } | ScopeKind::Lambda { result, .. } => {
                self.fixed_results.contains(&scope).then(|| result.clone())
            }
            _ => None,
        }
    }

    pub fn variable_fact(&self, declaration: Node) -> Option<&'a VariableFact> {
        self.file.variables.get(&(declaration.span(), false)).copied()
    }

    /// Declares a variable of the current scope, visible from `from` to the scope's end.
    pub fn declare(&mut self, fact: &'a VariableFact, kind: VariableKind, from: usize) -> usize {
        let skeleton = &mut self.builder.skeleton;
        let index = skeleton.variables.len();
        let end = skeleton.scopes[self.scope].span.end;
        let span = if fact.is_it { Span::at(fact.span.start) } else { fact.span };
        skeleton.variables.push(Variable {
            name: fact.name.clone(),
            ty: self.file.report.ty(fact.ty),
            kind,
            span,
            visible: Span::new(from.min(end), end),
            scope: self.scope,
            is_initialised: true,
            is_smart_cast: false,
        });
        // A constructor's `val` is declared already, as a property.
        let target = self.builder.declared.entry(span).or_insert(Target::Variable(index)).clone();
        self.builder.keys.insert((Some(self.file.index), &fact.key), target);
        index
    }

    /// Declares what a parameter, or a destructuring one, binds.
    pub fn bind(&mut self, node: Node<'a>, kind: VariableKind, from: usize) {
        if let Some(fact) = self.variable_fact(node).filter(|_| node.name().is_some()) {
            self.declare(fact, if fact.is_var { VariableKind::Var } else { kind }, from);
        }
        let parts = node.children().filter(|part| part.kind().starts_with("DESTRUCTURING"));
        parts.for_each(|part| self.bind(part, VariableKind::Val, from));
    }
}
