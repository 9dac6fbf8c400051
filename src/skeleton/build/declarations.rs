//! The walk over declarations.

use super::walker::{Position, Walker, scope};
use crate::skeleton::{BareReturn, Place, Receiver, Scope, ScopeKind, Target, VariableKind};
use crate::syntax::{Node, Span};
use crate::types::{Callable, ClassKind, Modifier, Type};

impl<'a> Walker<'a, '_> {
    /// Walks anything that is not an expression.
    pub fn member(&mut self, node: Node<'a>) {
        match node.kind() {
            "PACKAGE_DIRECTIVE" | "IMPORT_LIST" | "TYPE_REFERENCE" => {}
            "CLASS" | "OBJECT_DECLARATION" => self.class(node),
            "ENUM_ENTRY" => self.enum_entry(node),
            "FUN" | "SECONDARY_CONSTRUCTOR" => {
                if let Some(callable) = self.builder.callable_at(node.span()) {
                    self.function(node, callable);
                }
            }
            "PROPERTY" => match self.builder.callable_at(node.span()) {
                Some(callable) => self.property(node, callable),
                None => self.local_variable(node),
            },
            "DESTRUCTURING_DECLARATION" => {
                self.operands(node, &Position::at(Place::Initialiser));
                self.bind(node, VariableKind::Val, node.span().end);
            }
            "CLASS_INITIALIZER" => {
                let kind = ScopeKind::Initialiser { callable: None };
                self.within(scope(node.span(), kind), |walker| {
                    walker.operands(node, &Position::at(Place::Statement));
                });
            }
            "VALUE_PARAMETER" => self.parameter(node),
            "ANNOTATION_ENTRY" => {
                self.constant_if(true, |walker| walker.arguments(node, Place::Argument));
            }
            "SUPER_TYPE_CALL_ENTRY" => self.arguments(node, Place::SupertypeArgument),
            "CONSTRUCTOR_DELEGATION_CALL" => {
                self.within(scope(node.span(), ScopeKind::ClassHeader), |walker| {
                    walker.arguments(node, Place::SupertypeArgument);
                });
            }
            "DELEGATED_SUPER_TYPE_ENTRY" => self.operands(node, &Position::at(Place::Delegate)),
            _ => node.children().for_each(|child| self.member(child)),
        }
    }

    fn callable(&self, index: usize) -> &Callable {
        &self.builder.skeleton.declarations.callables[index]
    }

    fn class_scope(&self, node: Node) -> Option<(Scope, ClassKind)> {
        let index = *self.builder.classes.get(&node.span())?;
        let class = &self.builder.skeleton.declarations.classes[index];
        let arguments = class.type_parameters.iter().map(|found| Type::parameter(&found.id));
        let is_named = class.kind != ClassKind::Anonymous;
        let receiver = Receiver {
            label: is_named.then(|| node.name().unwrap_or("Companion").into()),
            ty: Type::applied(class.id.clone(), arguments),
        };
        let own = node.child("TYPE_PARAMETER_LIST").map_or(0, |list| list.children().count());
        let scope = Scope {
            receiver: Some(receiver),
            type_parameters: class.type_parameters.iter().take(own).cloned().collect(),
            ..scope(node.span(), ScopeKind::Class(class.id.clone()))
        };
        Some((scope, class.kind))
    }

    pub fn class(&mut self, node: Node<'a>) {
        let Some((class, kind)) = self.class_scope(node) else { return };
        let body = node.child("CLASS_BODY");
        let header_end = body.map_or(node.span().end, |body| body.span().start);
        self.within(class, |walker| {
            let header = scope(Span::new(node.span().start, header_end), ScopeKind::ClassHeader);
            walker.within(header, |walker| {
                walker.constant_if(kind == ClassKind::Annotation, |walker| {
                    let parts = node.children().filter(|part| part.kind() != "CLASS_BODY");
                    parts.for_each(|part| walker.member(part));
                });
            });
            body.into_iter().for_each(|body| walker.member(body));
        });
    }

    /// An entry runs before any instance of its enum exists, as a header does.
    fn enum_entry(&mut self, node: Node<'a>) {
        let kind = ScopeKind::Initialiser { callable: self.builder.callable_at(node.span()) };
        self.within(scope(node.span(), ScopeKind::ClassHeader), |walker| {
            walker.within(scope(node.span(), kind), |walker| {
                if node.child("CLASS_BODY").is_some() {
                    walker.class(node);
                } else {
                    node.children().for_each(|part| walker.member(part));
                }
            });
        });
    }

    /// A named function, an accessor or a secondary constructor.
    fn function(&mut self, node: Node<'a>, index: usize) {
        let body = node.operands().next_back();
        let has_block = body.is_some_and(|body| body.kind() == "BLOCK");
        let is_accessor = node.kind() == "PROPERTY_ACCESSOR";
        if !is_accessor && body.is_some() && !has_block && !node.declares_type() {
            self.mark_inferred(index);
        }
        let callable = self.callable(index);
        let parameters = node.child("VALUE_PARAMETER_LIST");
        let is_setter = is_accessor && parameters.is_some_and(|list| list.children().count() > 0);
        let returns_unit = is_setter || node.kind() == "SECONDARY_CONSTRUCTOR";
        let is_inline_accessor = node.child("MODIFIER_LIST").is_some_and(|modifiers| {
            is_accessor && modifiers.text().split_whitespace().any(|word| word == "inline")
        });
        let kind = ScopeKind::Function {
            callable: index,
            result: if returns_unit { Type::unit() } else { callable.result.clone() },
            is_inline: is_inline_accessor || callable.has(Modifier::Inline),
            is_suspend: callable.has(Modifier::Suspend),
        };
        let label = Some(callable.name.clone());
        let function = Scope {
            receiver: callable.receiver.clone().map(|ty| Receiver { label, ty }),
            type_parameters: callable.type_parameters.clone(),
            bare_return: if has_block { BareReturn::Lands } else { BareReturn::Forbidden },
            ..scope(node.span(), kind)
        };
        let is_fixed = returns_unit || !callable.has(Modifier::InferredType);
        self.within(function, |walker| walker.signature_and_body(node, is_fixed));
    }

    /// The parts of a function, named or not, inside its scope.
    pub fn signature_and_body(&mut self, node: Node<'a>, has_fixed_result: bool) {
        self.functions.insert(self.scope);
        if has_fixed_result {
            self.fixed_results.insert(self.scope);
        }
        let body = node.operands().next_back();
        for part in node.children() {
            if body.is_none_or(|body| body.span() != part.span() || body.kind() != part.kind()) {
                self.member(part);
            } else if part.kind() == "BLOCK" {
                self.expression(part, Position::at(Place::Statement));
            } else {
                self.expression(
                    part,
                    Position::expecting(Place::Result, self.expected_result(self.scope)),
                );
            }
        }
    }

    fn mark_inferred(&mut self, callable: usize) {
        let callable = &mut self.builder.skeleton.declarations.callables[callable];
        callable.modifiers.insert(Modifier::InferredType);
    }

    fn parameter(&mut self, node: Node<'a>) {
        let fact = self.variable_fact(node);
        let ty = fact.map(|fact| self.file.report.ty(fact.ty));
        let owner = node.ancestors().nth(1);
        let owner_kind = owner.map_or("", Node::kind);
        node.child("MODIFIER_LIST").into_iter().for_each(|modifiers| self.member(modifiers));
        if let Some(default) = node.operands().next_back().filter(|part| !part.is_declaration()) {
            let position = Position::expecting(Place::DefaultValue, ty.clone());
            let walk = |walker: &mut Self| walker.expression(default, position);
            match owner_kind {
                "PRIMARY_CONSTRUCTOR" => walk(self),
                "SECONDARY_CONSTRUCTOR" => {
                    self.within(scope(default.span(), ScopeKind::ClassHeader), walk)
                }
                _ => self.within(scope(default.span(), ScopeKind::DefaultValue), walk),
            }
        }
        let Some(fact) = fact else { return };
        let current = &self.builder.skeleton.scopes[self.scope];
        let (class, header_end) = (current.parent, current.span.end);
        let is_inlined = matches!(current.kind, ScopeKind::Function { is_inline: true, .. })
            && !fact.is_noinline
            && ty.is_some_and(|ty| ty.as_function().is_some() && !ty.is_nullable());
        let kind = if is_inlined {
            VariableKind::InlineParameter { is_crossinline: fact.is_crossinline }
        } else {
            VariableKind::Parameter
        };
        let header = self.scope;
        if owner_kind == "PRIMARY_CONSTRUCTOR" {
            self.scope = class.unwrap_or(header);
        }
        let variable = self.declare(fact, kind, node.span().end);
        self.scope = header;
        let target = self.builder.declared[&node.span()].clone();
        if matches!(target, Target::Callable(_)) {
            self.builder.skeleton.variables[variable].visible.end = header_end;
        }
        if let Some(callable) = owner.and_then(|owner| self.builder.callable_at(owner.span())) {
            self.builder.parameters.insert((callable, fact.name.clone()), target);
        }
    }

    fn property(&mut self, node: Node<'a>, index: usize) {
        if !node.declares_type() {
            self.mark_inferred(index);
        }
        let is_deferred =
            node.operands().next().is_none() && node.child("PROPERTY_DELEGATE").is_none();
        let needs_value = !self.callable(index).has(Modifier::Lateinit)
            && !self.callable(index).has(Modifier::Abstract);
        if is_deferred && needs_value {
            self.builder.unassigned.insert(node.span());
        }
        let modifiers = node.child("MODIFIER_LIST");
        let has_contexts = modifiers
            .is_some_and(|list| list.children().any(|part| part.kind().starts_with("CONTEXT")));
        let walk = |walker: &mut Self| {
            modifiers.into_iter().for_each(|modifiers| walker.member(modifiers));
            walker.property_parts(node, index);
        };
        if has_contexts {
            self.within(scope(node.span(), ScopeKind::Block), walk)
        } else {
            walk(self)
        }
    }

    fn property_parts(&mut self, node: Node<'a>, index: usize) {
        let callable = self.callable(index);
        let expected = node.declares_type().then(|| callable.result.clone());
        let is_const = callable.has(Modifier::Const);
        let initialiser = |span| scope(span, ScopeKind::Initialiser { callable: Some(index) });
        if let Some(value) = node.operands().next() {
            self.within(initialiser(value.span()), |walker| {
                let position = Position::expecting(Place::Initialiser, expected);
                walker.constant_if(is_const, |walker| walker.expression(value, position));
            });
        }
        for part in node.children() {
            let place = match part.kind() {
                "PROPERTY_DELEGATE" => Place::Delegate,
                "BACKING_FIELD" => Place::Initialiser,
                "PROPERTY_ACCESSOR" => {
                    self.function(part, index);
                    continue;
                }
                _ => continue,
            };
            self.within(initialiser(part.span()), |walker| {
                walker.operands(part, &Position::at(place))
            });
        }
    }

    pub fn local_variable(&mut self, node: Node<'a>) {
        let fact = self.variable_fact(node);
        let written = fact.filter(|_| node.declares_type());
        let expected = written.map(|fact| self.file.report.ty(fact.ty));
        let value = self.builder.skeleton.holes.len();
        self.operands(node, &Position::expecting(Place::Initialiser, expected));
        let has_hole = value < self.builder.skeleton.holes.len();
        let delegate = node.child("PROPERTY_DELEGATE");
        delegate.into_iter().for_each(|by| self.operands(by, &Position::at(Place::Delegate)));
        let Some(fact) = fact else { return };
        let kind = match (delegate, fact.is_var) {
            (Some(_), _) => VariableKind::Delegated,
            (None, true) => VariableKind::Var,
            (None, false) => VariableKind::Val,
        };
        let variable = self.declare(fact, kind, node.span().end);
        if has_hole {
            self.builder.initialisers.push((variable, value));
        } else if node.operands().next().is_none() && delegate.is_none() {
            self.builder.skeleton.variables[variable].is_initialised = false;
            if !fact.is_lateinit {
                self.builder.unassigned.insert(node.span());
            }
        }
    }
}
