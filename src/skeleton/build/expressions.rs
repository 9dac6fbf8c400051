//! The walk over expressions: which are holes, and of what type.

use super::builder::Note;
use super::walker::{Position, Walker};
use crate::skeleton::facts::{ExpressionFact, Use};
use crate::skeleton::{Construct, Crossings, Hole, Place, Target};
use crate::syntax::{Node, Span};
use crate::types::Type;

/// An expression under its labels and annotations.
#[derive(Clone, Copy)]
pub struct Labelled<'a> {
    pub node: Node<'a>,
    /// With the labels and annotations.
    pub span: Span,
    pub label: Option<&'a str>,
}

impl<'a> Labelled<'a> {
    fn new(outer: Node<'a>) -> Option<Self> {
        let mut found = Self { node: outer, span: outer.span(), label: None };
        while matches!(
            found.node.kind(),
            "LABELED_EXPRESSION" | "ANNOTATED_EXPRESSION" | "PARENTHESIZED"
        ) {
            found.label = found.node.label().or(found.label);
            found.node = found.node.operands().next_back()?;
        }
        Some(found)
    }

    /// The code that has this one's type. An increment is desugared to a block that need not have
    /// it, and newer compilers read `suspend {}` as a lambda with a modifier.
    fn typed_as(self) -> Self {
        let part = if matches!(self.node.operator(), "++" | "--") {
            Some(self.node)
        } else {
            self.node.child("LAMBDA_ARGUMENT").filter(|_| is_suspend_lambda(self.node))
        };
        part.and_then(|part| part.operands().next()).and_then(Self::new).unwrap_or(self)
    }

    /// The compiler gives some expressions the range of their label.
    pub fn find<T>(self, lookup: impl Fn(&Span) -> Option<T>) -> Option<T> {
        lookup(&self.node.span()).or_else(|| lookup(&self.span))
    }
}

pub fn is_suspend_lambda(call: Node) -> bool {
    call.operands().next().is_some_and(|callee| callee.text() == "suspend")
}

/// The name of what `node` reads or calls.
fn name_in(node: Node) -> Option<Node> {
    match node.kind() {
        "REFERENCE_EXPRESSION" => Some(node),
        "CALL_EXPRESSION" => {
            node.operands().next().filter(|it| it.kind() == "REFERENCE_EXPRESSION")
        }
        "DOT_QUALIFIED_EXPRESSION" | "SAFE_ACCESS_EXPRESSION" | "CALLABLE_REFERENCE_EXPRESSION" => {
            name_in(node.operands().next_back()?)
        }
        "BINARY_EXPRESSION" => node.child("OPERATION_REFERENCE"),
        _ => None,
    }
}

impl<'a> Walker<'a, '_> {
    pub fn operands(&mut self, node: Node<'a>, position: &Position) {
        node.operands().for_each(|operand| self.expression(operand, position.clone()));
    }

    pub fn expression(&mut self, node: Node<'a>, position: Position) {
        match node.kind() {
            "PARENTHESIZED" => return self.operands(node, &position),
            "BLOCK" => return self.block(node, position),
            "SUPER_EXPRESSION" => return self.tie_super(node),
            _ => {}
        }
        let Some(code) = Labelled::new(node) else { return };
        if code.node.kind() == "BLOCK" {
            return self.block(code.node, position);
        }
        let fact = code.typed_as().find(|span| self.file.expressions.get(span).copied());
        let is_qualifier = fact.is_some_and(|fact| fact.is_qualifier);
        if is_qualifier && !self.is_object_value(code.node, fact) {
            return;
        }
        let outer = self.parent;
        let position = self.open_hole(code, fact, position);
        if !is_qualifier && !self.is_contract(code.node) {
            self.parts(code, &position);
        }
        self.parent = outer;
    }

    /// Makes a hole if `code` has a type, and gives the position that it really has.
    fn open_hole(
        &mut self,
        code: Labelled<'a>,
        fact: Option<&ExpressionFact>,
        mut position: Position,
    ) -> Position {
        let (file, node) = (self.file, code.node);
        let used = name_in(node).and_then(|name| file.use_of(name));
        let construct = self.construct(node, used);
        let smart_cast = code.find(|span| file.smart_casts.get(span));
        let widened = code.find(|span| file.widenings.get(span));
        let is_contract = self.is_contract(node);
        let is_statement = is_contract
            || matches!(
                construct,
                Construct::Assignment | Construct::Loop | Construct::Declaration
            );
        let mut ty = match widened.or(smart_cast).copied().or(fact.map(|fact| fact.ty)) {
            _ if is_statement => Type::unit(),
            _ if construct == Construct::Jump => Type::nothing(),
            Some(ty) => file.report.ty(ty),
            None => return position,
        };

        let branches = matches!(construct, Construct::If | Construct::When | Construct::Try);
        let is_exhaustive =
            construct == Construct::Try || fact.is_some_and(|fact| fact.is_exhaustive);
        let is_discarded =
            position.is_coerced_to_unit && (branches || !ty.is_unit() && !ty.is_nothing());
        if position.place != Place::Statement
            && (is_statement || is_discarded || branches && !is_exhaustive)
        {
            position = Position::expecting(Place::Statement, Type::unit());
        }
        if position.place == Place::Statement && branches && !(ty.is_nothing() && is_exhaustive) {
            ty = Type::unit();
        }
        if matches!(position.place, Place::Argument | Place::TrailingLambda | Place::Operand)
            || matches!(position.place, Place::AssignedValue | Place::SupertypeArgument)
        {
            let asked = code.find(|span| file.expectations.get(span));
            position.expected = position.expected.or(asked.map(|&ty| file.report.ty(ty)));
        }
        let is_converted = code.find(|span| file.conversions.get(span)).is_some();
        let is_inferred = fact.is_some_and(|fact| fact.is_inferred);
        let needs_expected_type = is_converted
            || widened.is_some()
            || takes_its_type_from_its_place(node, &ty, is_inferred, &position);
        let expected = if ty.is_nothing() {
            Some(Type::nothing())
        } else {
            position.expected.clone().filter(|_| position.place != Place::Statement || ty.is_unit())
        };

        let holes = &mut self.builder.skeleton.holes;
        holes.push(Hole {
            span: code.span,
            ty,
            expected,
            construct,
            place: position.place,
            scope: self.scope,
            parent: self.parent,
            crossings: Crossings::default(),
            must_be_constant: self.must_be_constant,
            is_constant: false,
            needs_expected_type,
            is_pinned: position.is_pinned || is_contract,
        });
        self.parent = Some(holes.len() - 1);
        let asks_if_initialised =
            used.is_some_and(|used| used.key.starts_with("kotlin/isInitialized "));
        self.builder.notes.push(Note {
            operator: if node.kind() == "SAFE_ACCESS_EXPRESSION" { "?." } else { node.operator() },
            name: name_in(node).map(Node::span),
            is_const_read: construct == Construct::Property
                && used.is_some_and(|used| used.is_const),
            implies: used.is_some_and(|used| used.implies),
            is_smart_cast: smart_cast.is_some(),
            is_contract,
            pins_operands: widened.is_some() || asks_if_initialised,
            is_exhaustive,
            ..Note::default()
        });
        position
    }

    fn construct(&self, node: Node<'a>, used: Option<&'a Use>) -> Construct {
        let is_untyped = |operand: Node| !self.file.expressions.contains_key(&operand.span());
        match node.kind() {
            _ if node.is_declaration() => Construct::Declaration,
            kind if kind.ends_with("_CONSTANT") || kind == "NULL" => Construct::Literal,
            "STRING_TEMPLATE" if node.children().any(|entry| entry.operands().next().is_some()) => {
                Construct::Template
            }
            "STRING_TEMPLATE" => Construct::Literal,
            // The compiler folds a sign into its number.
            "PREFIX_EXPRESSION" if node.child("INTEGER_CONSTANT").is_some_and(is_untyped) => {
                Construct::Literal
            }
            "REFERENCE_EXPRESSION" => {
                match used.and_then(|used| self.builder.target(self.file, &used.key)) {
                    Some(Target::Variable(_)) => Construct::Variable,
                    _ => Construct::Property,
                }
            }
            "DOT_QUALIFIED_EXPRESSION" | "SAFE_ACCESS_EXPRESSION" => {
                match node.operands().next_back().map(Node::kind) {
                    Some("CALL_EXPRESSION") => Construct::Call,
                    _ => Construct::Property,
                }
            }
            "THIS_EXPRESSION" => Construct::This,
            "CALL_EXPRESSION" => Construct::Call,
            "BINARY_EXPRESSION" if node.is_assignment() => Construct::Assignment,
            "BINARY_EXPRESSION"
            | "PREFIX_EXPRESSION"
            | "POSTFIX_EXPRESSION"
            | "ARRAY_ACCESS_EXPRESSION" => Construct::Operator,
            "BINARY_WITH_TYPE" => Construct::Cast,
            "IS_EXPRESSION" => Construct::TypeTest,
            "LAMBDA_EXPRESSION" | "FUN" => Construct::Lambda,
            "CALLABLE_REFERENCE_EXPRESSION" => Construct::CallableReference,
            "OBJECT_LITERAL" => Construct::Object,
            "IF" => Construct::If,
            "WHEN" => Construct::When,
            "TRY" => Construct::Try,
            "RETURN" | "THROW" | "BREAK" | "CONTINUE" => Construct::Jump,
            "FOR" | "WHILE" | "DO_WHILE" => Construct::Loop,
            _ => Construct::Other,
        }
    }

    /// Whether a qualifier is an object's value, and not just the way to a class or a static member.
    fn is_object_value(&self, node: Node<'a>, fact: Option<&ExpressionFact>) -> bool {
        let Some(parent) = node.parent() else { return false };
        let is_first = parent.operands().next().is_some_and(|first| first.span() == node.span());
        match parent.kind() {
            "DOT_QUALIFIED_EXPRESSION" | "CALLABLE_REFERENCE_EXPRESSION" if is_first => {
                let ty = fact.map(|fact| self.file.report.ty(fact.ty));
                let member = name_in(parent).and_then(|name| self.file.use_of(name));
                match member.and_then(|used| self.builder.target(self.file, &used.key)) {
                    Some(Target::Callable(index)) => {
                        let member = &self.builder.skeleton.declarations.callables[index];
                        member.owner.is_some()
                            && member.owner.as_ref() == ty.as_ref().and_then(Type::class_id)
                    }
                    _ => false,
                }
            }
            "SAFE_ACCESS_EXPRESSION" | "CALL_EXPRESSION" | "CLASS_LITERAL_EXPRESSION" => false,
            _ => true,
        }
    }

    /// The compiler does not resolve a contract as it does other code.
    fn is_contract(&self, node: Node<'a>) -> bool {
        let is_statement = node.parent().is_some_and(|parent| parent.kind() == "BLOCK");
        is_statement
            && node.kind() != "REFERENCE_EXPRESSION"
            && name_in(node).is_some_and(|name| {
                let is_standard = |used: &Use| used.key.starts_with("kotlin/contracts/");
                name.text() == "contract" && self.file.use_of(name).is_none_or(is_standard)
            })
    }
}

/// Errs towards `true`: the compiler does not say what it would have inferred elsewhere.
fn takes_its_type_from_its_place(
    node: Node,
    ty: &Type,
    is_inferred: bool,
    position: &Position,
) -> bool {
    let is_asked = position.expected.is_some()
        || !matches!(
            position.place,
            Place::Statement
                | Place::Initialiser
                | Place::Receiver
                | Place::CompoundReceiver
                | Place::LoopRange
        );
    match node.kind() {
        "INTEGER_CONSTANT" | "PREFIX_EXPRESSION" => {
            let is_number =
                node.kind() == "INTEGER_CONSTANT" || node.child("INTEGER_CONSTANT").is_some();
            is_number
                && !node.text().ends_with('L')
                && !matches!(ty.builtin_name(), Some("Int" | "UInt"))
        }
        "LAMBDA_EXPRESSION" | "FUN" | "COLLECTION_LITERAL_EXPRESSION" => true,
        "CALLABLE_REFERENCE_EXPRESSION" => is_asked,
        _ => is_inferred && is_asked,
    }
}
