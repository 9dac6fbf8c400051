//! The places that calls, operators and templates give to the code in them.

use super::expressions::{Labelled, is_suspend_lambda};
use super::walker::{Position, Walker};
use crate::skeleton::Place;
use crate::syntax::Node;
use crate::types::Type;

impl<'a> Walker<'a, '_> {
    pub fn parts(&mut self, code: Labelled<'a>, position: &Position) {
        let node = code.node;
        let receiver =
            if position.is_compound_target { Place::CompoundReceiver } else { Place::Receiver };
        let mut operands = node.operands();
        match node.kind() {
            _ if node.is_declaration() => self.member(node),
            "STRING_TEMPLATE" => node.children().for_each(|entry| {
                let is_short = entry.kind() == "SHORT_STRING_TEMPLATE_ENTRY";
                let place = if is_short { Place::ShortTemplateEntry } else { Place::TemplateEntry };
                self.operands(entry, &Position::expecting(place, Type::any().nullable()));
            }),
            "DOT_QUALIFIED_EXPRESSION" | "SAFE_ACCESS_EXPRESSION" => {
                operands
                    .next()
                    .into_iter()
                    .for_each(|first| self.expression(first, Position::at(receiver)));
                if let Some(call) = operands.find(|selector| selector.kind() == "CALL_EXPRESSION") {
                    let callee =
                        call.operands().next().filter(|it| it.kind() != "REFERENCE_EXPRESSION");
                    let position = Position::at(Place::Receiver).pinned_if(true);
                    callee.into_iter().for_each(|callee| self.expression(callee, position.clone()));
                    self.maybe(node.kind() == "SAFE_ACCESS_EXPRESSION", |walker| {
                        walker.arguments(call, Place::Argument);
                    });
                }
            }
            "CALL_EXPRESSION" => {
                if let Some(callee) = operands.next() {
                    // Only a name can be invoked with an implicit receiver.
                    let ty = self
                        .file
                        .expressions
                        .get(&callee.span())
                        .map(|fact| self.file.report.ty(fact.ty));
                    let takes_receiver =
                        ty.is_some_and(|ty| ty.as_function().is_some_and(|f| f.receiver.is_some()));
                    self.expression(
                        callee,
                        Position::at(Place::Receiver).pinned_if(takes_receiver),
                    );
                }
                self.arguments(node, Place::Argument);
            }
            "ARRAY_ACCESS_EXPRESSION" => {
                self.operands(node, &Position::at(receiver));
                let indices = node.child("INDICES");
                indices
                    .into_iter()
                    .for_each(|it| self.operands(it, &Position::at(Place::Argument)));
            }
            "BINARY_EXPRESSION" => self.binary(node, position),
            "PREFIX_EXPRESSION" | "POSTFIX_EXPRESSION"
                if matches!(node.operator(), "++" | "--") =>
            {
                let target =
                    Position { is_compound_target: true, ..Position::at(Place::AssignmentTarget) };
                self.operands(node, &target);
            }
            "PREFIX_EXPRESSION" | "POSTFIX_EXPRESSION" | "BINARY_WITH_TYPE" | "IS_EXPRESSION" => {
                self.operands(node, &Position::at(Place::Operand));
            }
            "CALLABLE_REFERENCE_EXPRESSION" => {
                operands.next_back();
                operands.for_each(|it| self.expression(it, Position::at(Place::ReferenceReceiver)));
            }
            "CLASS_LITERAL_EXPRESSION" => {
                self.operands(node, &Position::at(Place::ReferenceReceiver))
            }
            "COLLECTION_LITERAL_EXPRESSION" => self.operands(node, &Position::at(Place::Other)),
            "OBJECT_LITERAL" => operands.for_each(|object| self.class(object)),
            _ => self.control(code, position),
        }
    }

    fn binary(&mut self, node: Node<'a>, position: &Position) {
        let mut operands = node.operands();
        let (Some(left), Some(right)) = (operands.next(), operands.next()) else { return };
        let operand = |expected: Option<Type>| Position::expecting(Place::Operand, expected);
        let (first, second) = match node.operator() {
            operator if node.is_assignment() => (
                Position {
                    is_compound_target: operator != "=",
                    ..Position::at(Place::AssignmentTarget)
                },
                Position::at(Place::AssignedValue),
            ),
            "&&" | "||" => (operand(Some(Type::boolean())), operand(Some(Type::boolean()))),
            "?:" if position.place != Place::Statement => (
                operand(position.expected.as_ref().map(Type::nullable)),
                operand(position.expected.clone()),
            ),
            _ => (operand(None), operand(None)),
        };
        self.expression(left, first);
        self.maybe(matches!(node.operator(), "&&" | "||" | "?:"), |walker| {
            walker.expression(right, second)
        });
    }

    pub fn arguments(&mut self, call: Node<'a>, place: Place) {
        for argument in call.child("VALUE_ARGUMENT_LIST").into_iter().flat_map(Node::children) {
            let Some(value) = argument.operands().next_back() else { continue };
            let before = argument.text().strip_suffix(value.text()).unwrap_or_default();
            let is_spread = before.trim_end().ends_with('*');
            self.expression(
                value,
                Position::at(if is_spread { Place::SpreadArgument } else { place }),
            );
        }
        for lambda in call.children().filter(|part| part.kind() == "LAMBDA_ARGUMENT") {
            self.operands(
                lambda,
                &Position::at(Place::TrailingLambda).pinned_if(is_suspend_lambda(call)),
            );
        }
    }
}
