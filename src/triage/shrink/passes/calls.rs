//! The calls of a declaration and the uses of a variable, going by names alone.

use crate::syntax::{Edit, Node, Span};
use crate::triage::outline::{Outline, delete_item, name_of};

/// A call, or another function of the same name: both have a list that must match.
pub struct Call<'a> {
    /// With its receiver.
    pub whole: Node<'a>,
    pub receiver: Option<Node<'a>>,
    list: Option<Node<'a>>,
    lambda: Option<Node<'a>>,
}

pub fn calls<'a>(outline: &Outline<'a>, callee: Node) -> Vec<Call<'a>> {
    let holders = outline.mentions(name_of(callee)).iter().filter_map(|name| name.parent());
    holders.filter(|holder| holder.span() != callee.span()).filter_map(Call::of).collect()
}

impl<'a> Call<'a> {
    /// `name` is the parent of an identifier.
    fn of(name: Node<'a>) -> Option<Self> {
        let call = match name.kind() {
            "FUN" => name,
            // A supertype's constructor or an annotation.
            _ if name.is_in("USER_TYPE") => {
                name.ancestors().nth(2).filter(|it| it.kind() == "CONSTRUCTOR_CALLEE")?.parent()?
            }
            _ => name.parent().filter(|it| it.kind() == "CALL_EXPRESSION")?,
        };
        let list = call.child("VALUE_ARGUMENT_LIST").or(call.child("VALUE_PARAMETER_LIST"));
        let lambda = call.child("LAMBDA_ARGUMENT");
        let qualified = call.parent().filter(|_| name.is_selector());
        let receiver = qualified.and_then(|it| it.children().next());
        list.or(lambda).map(|_| Self { whole: qualified.unwrap_or(call), receiver, list, lambda })
    }

    /// Deletes its receiver with the dot.
    pub fn without_receiver(&self) -> Option<Edit> {
        let selector = self.whole.children().next_back()?;
        Some(Edit::delete(Span::new(self.receiver?.span().start, selector.span().start)))
    }

    /// The value for one of `parameters`, if this is a call, and the edit that deletes its item.
    pub fn argument(&self, parameters: &[Node], index: usize) -> Option<(Option<Node<'a>>, Edit)> {
        if let Some(lambda) = self.lambda.filter(|_| index + 1 == parameters.len()) {
            let before = lambda.parent()?.children().take_while(|&part| part != lambda).last()?;
            let span = Span::new(before.span().end, lambda.span().end);
            let rest = if self.list.is_some() { "" } else { "()" };
            return Some((lambda.children().next(), Edit::replace(span, rest)));
        }
        let items = Vec::from_iter(self.list?.children());
        let name = |item: &Node<'a>| item.child("VALUE_ARGUMENT_NAME").map(Node::text);
        let named = items.iter().position(|item| name(item) == Some(name_of(parameters[index])));
        let at = named.or(items.get(index).filter(|item| name(item).is_none()).map(|_| index))?;
        let value =
            items[at].operands().next_back().filter(|_| items[at].kind() == "VALUE_ARGUMENT");
        Some((value, delete_item(&items, at)))
    }
}

/// Whether `value` needs parentheses to stand in the place of another expression.
pub fn needs_parentheses(value: Node, place: Node) -> bool {
    const LOOSE: [&str; 13] = [
        "BINARY_EXPRESSION",
        "BINARY_WITH_TYPE",
        "IS_EXPRESSION",
        "PREFIX_EXPRESSION",
        "ANNOTATED_EXPRESSION",
        "LABELED_EXPRESSION",
        "IF",
        "TRY",
        "FUN",
        "OBJECT_LITERAL",
        "RETURN",
        "THROW",
        "WHEN",
    ];
    let is_operand = place.parent().is_some_and(|parent| {
        let is_operator =
            parent.kind().ends_with("_EXPRESSION") || parent.kind() == "BINARY_WITH_TYPE";
        is_operator && !parent.is_assignment() || parent.kind() == "THEN"
    });
    LOOSE.contains(&value.kind()) && is_operand
}

/// Writes `value` for each use in `scope` of a variable, a type alias or `this`.
pub fn substitute(scope: Node, name: &str, value: Node) -> Vec<Edit> {
    let is_use = |node: &Node| {
        let is_name = node.kind() == "REFERENCE_EXPRESSION" && !node.is_in("THIS_EXPRESSION");
        (is_name || node.kind() == "THIS_EXPRESSION")
            && node.text() == name
            && !(node.is_selector() || node.is_assigned() || node.is_in("VALUE_ARGUMENT_NAME"))
    };
    let written = |place: Node| match value.text() {
        text if place.is_in("SHORT_STRING_TEMPLATE_ENTRY") => format!("{{{text}}}"),
        text if needs_parentheses(value, place) => format!("({text})"),
        text => text.to_owned(),
    };
    scope
        .descendants()
        .filter(is_use)
        .map(|place| Edit::replace(place.span(), written(place)))
        .collect()
}
