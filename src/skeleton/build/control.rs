//! The walk over blocks, branches, loops, lambdas and jumps.

use super::builder::Tie;
use super::expressions::Labelled;
use super::walker::{Position, Walker, scope};
use crate::skeleton::{BareReturn, Crossings, Place, Receiver, Scope, ScopeKind, VariableKind};
use crate::syntax::Node;
use crate::types::Type;

impl<'a> Walker<'a, '_> {
    pub fn control(&mut self, code: Labelled<'a>, position: &Position) {
        let node = code.node;
        let branch = match position.place {
            Place::Statement => Position::expecting(Place::Statement, position.expected.clone()),
            _ => Position::expecting(Place::Branch, position.expected.clone()),
        };
        match node.kind() {
            "IF" => node.children().for_each(|part| match part.kind() {
                "CONDITION" => self.condition(part, false),
                _ => self.maybe(true, |walker| walker.operands(part, &branch)),
            }),
            "WHEN" => self
                .within(scope(node.span(), ScopeKind::Block), |walker| walker.when(node, &branch)),
            "TRY" => self.try_catch(node, &branch),
            "FOR" | "WHILE" | "DO_WHILE" => self.repeat(code),
            "LAMBDA_EXPRESSION" | "FUN" => self.lambda(code, position.expected.is_some()),
            "RETURN" => self.leave(node),
            "THROW" => {
                self.operands(
                    node,
                    &Position::expecting(Place::Operand, Type::class("kotlin/Throwable")),
                );
            }
            "BREAK" | "CONTINUE" => {
                let target = self.enclosing(|_, scope| match &scope.kind {
                    ScopeKind::Loop { label } => {
                        node.label().is_none_or(|it| label.as_deref() == Some(it))
                    }
                    _ => false,
                });
                self.tie(node, target, |crossings| crossings.breaks = true);
            }
            _ => {}
        }
    }

    /// Walks a part of the open hole that, if `is_optional`, may not run.
    pub fn maybe(&mut self, is_optional: bool, walk: impl FnOnce(&mut Self)) {
        let first = self.builder.skeleton.holes.len();
        walk(self);
        if let Some(hole) = self.parent.filter(|_| is_optional) {
            self.builder.notes[hole].branches.push(first..self.builder.skeleton.holes.len());
        }
    }

    pub fn block(&mut self, node: Node<'a>, last: Position) {
        self.within(scope(node.span(), ScopeKind::Block), |walker| walker.statements(node, last));
    }

    fn statements(&mut self, block: Node<'a>, position_of_last: Position) {
        let mut statements = block.operands();
        let Some(last) = statements.next_back() else { return };
        statements.for_each(|statement| self.expression(statement, Position::at(Place::Statement)));
        self.expression(last, position_of_last);
    }

    fn condition(&mut self, node: Node<'a>, is_pinned: bool) {
        self.operands(
            node,
            &Position::expecting(Place::Condition, Type::boolean()).pinned_if(is_pinned),
        );
    }

    fn when(&mut self, node: Node<'a>, branch: &Position) {
        let subject = node.operands().next();
        match subject {
            Some(variable) if variable.is_declaration() => self.local_variable(variable),
            _ => self.operands(node, &Position::at(Place::WhenSubject)),
        }
        let entries = || node.children().filter(|entry| entry.kind() == "WHEN_ENTRY");
        let has_else =
            entries().any(|entry| entry.children().all(|part| !part.kind().starts_with("WHEN_")));
        let needs_every_label =
            !has_else && self.parent.is_some_and(|hole| self.builder.notes[hole].is_exhaustive);
        for entry in entries() {
            self.maybe(true, |walker| {
                for part in entry.children().filter(|part| part.kind().starts_with("WHEN_")) {
                    if subject.is_none() || part.kind() == "WHEN_ENTRY_GUARD" {
                        walker.condition(part, false);
                    } else {
                        walker.operands(
                            part,
                            &Position::at(Place::WhenCondition).pinned_if(needs_every_label),
                        );
                    }
                }
                walker.operands(entry, branch);
            });
        }
    }

    fn try_catch(&mut self, node: Node<'a>, branch: &Position) {
        for part in node.children() {
            match part.kind() {
                "BLOCK" => self.maybe(true, |walker| walker.block(part, branch.clone())),
                "CATCH" => self.within(scope(part.span(), ScopeKind::Block), |walker| {
                    for caught in
                        part.child("VALUE_PARAMETER_LIST").into_iter().flat_map(Node::children)
                    {
                        walker.bind(caught, VariableKind::Val, caught.span().end);
                    }
                    walker.maybe(true, |walker| walker.operands(part, branch));
                }),
                _ => self.operands(part, &Position::at(Place::Statement)),
            }
        }
    }

    fn repeat(&mut self, code: Labelled<'a>) {
        let node = code.node;
        for part in node.children() {
            match part.kind() {
                "LOOP_RANGE" => self.operands(part, &Position::at(Place::LoopRange)),
                "CONDITION" => {
                    // The compiler knows that only a jump leaves such a loop.
                    let is_endless = part.text().trim_matches(['(', ')', ' ']) == "true";
                    self.parent
                        .into_iter()
                        .for_each(|hole| self.builder.notes[hole].is_endless_loop = is_endless);
                    self.condition(part, is_endless);
                }
                "BODY" => {
                    let kind = ScopeKind::Loop { label: code.label.map(Into::into) };
                    self.within(scope(part.span(), kind), |walker| {
                        let element = node.child("VALUE_PARAMETER");
                        element
                            .into_iter()
                            .for_each(|it| walker.bind(it, VariableKind::Val, part.span().start));
                        walker.maybe(node.kind() != "DO_WHILE", |walker| {
                            walker.operands(part, &Position::at(Place::Statement));
                        });
                    });
                }
                _ => {}
            }
        }
    }

    fn lambda(&mut self, code: Labelled<'a>, has_expected_type: bool) {
        let Some(fact) = code.find(|span| self.file.lambdas.get(span).copied()) else { return };
        let (node, report) = (code.node, self.file.report);
        let result = report.ty(fact.result);
        let is_coerced_to_unit = result.is_unit();
        let is_suspend = report.ty(fact.ty).as_function().is_some_and(|ty| ty.is_suspend);
        let literal = node.child("FUNCTION_LITERAL");
        let has_block = node.child("BLOCK").is_some();
        let label = fact.label.clone();
        let kind = ScopeKind::Lambda {
            label: label.clone(),
            result,
            is_inlined: fact.is_inlined,
            is_suspend,
        };
        let lambda = Scope {
            receiver: fact.receiver.map(|ty| Receiver { label, ty: report.ty(ty) }),
            bare_return: match literal {
                Some(_) if fact.is_inlined => BareReturn::Passes,
                None if has_block => BareReturn::Lands,
                _ => BareReturn::Forbidden,
            },
            ..scope(node.span(), kind)
        };
        self.within(lambda, |walker| {
            let Some(literal) = literal else {
                return walker.signature_and_body(node, has_block || node.declares_type());
            };
            if has_expected_type {
                walker.fixed_results.insert(walker.scope);
            }
            if let Some(it) = code.find(|&span| walker.file.variables.get(&(span, true)).copied()) {
                walker.declare(it, VariableKind::Parameter, node.span().start + 1);
            }
            for parameter in
                literal.child("VALUE_PARAMETER_LIST").into_iter().flat_map(Node::children)
            {
                walker.bind(parameter, VariableKind::Parameter, parameter.span().end);
            }
            let last = Position::expecting(Place::Result, walker.expected_result(walker.scope));
            if let Some(body) = literal.child("BLOCK") {
                walker.statements(body, Position { is_coerced_to_unit, ..last });
            }
        });
    }

    fn leave(&mut self, node: Node<'a>) {
        let callables = &self.builder.skeleton.declarations.callables;
        let target = self.enclosing(|index, scope| match (&scope.kind, node.label()) {
            (_, None) => self.functions.contains(&index),
            (ScopeKind::Lambda { label, .. }, named) => label.as_deref() == named,
            (ScopeKind::Function { callable, .. }, Some(name)) => {
                &*callables[*callable].name == name
            }
            _ => false,
        });
        self.tie(node, target, |crossings| crossings.returns = true);
        let expected = target.and_then(|scope| self.expected_result(scope));
        self.operands(node, &Position::expecting(Place::Result, expected));
    }

    pub fn tie_super(&mut self, node: Node<'a>) {
        let class = self.enclosing(|_, scope| {
            let label = scope.receiver.as_ref().and_then(|this| this.label.as_deref());
            matches!(scope.kind, ScopeKind::Class(_))
                && node.label().is_none_or(|it| label == Some(it))
        });
        self.tie(node, class, |crossings| {
            (crossings.uses_super, crossings.uses_this) = (true, true)
        });
    }

    fn tie(&mut self, node: Node, scope: Option<usize>, mark: fn(&mut Crossings)) {
        // A jump that is a loop's whole body has that body's span; the loop begins a byte earlier.
        let owner = scope.map(|scope| {
            let Scope { mut span, ref kind, .. } = self.builder.skeleton.scopes[scope];
            span.start -= usize::from(matches!(kind, ScopeKind::Loop { .. }));
            span
        });
        self.builder.ties.push(Tie { at: node.span(), owner, mark });
    }
}
