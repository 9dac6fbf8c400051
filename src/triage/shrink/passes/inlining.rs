//! Putting a declaration's value in the place of its name.

use super::calls::{calls, needs_parentheses, substitute};
use super::deletions::anchor;
use crate::syntax::{Edit, Node, Span, apply_edits};
use crate::triage::outline::{Outline, content, name_of, statements};
use crate::triage::shrink::change::{Change, Pass};
use crate::triage::shrink::tuning::MOST_INLINED_CALLS;

pub fn changes(outline: &Outline, changes: &mut Vec<Change>) {
    for &declaration in &outline.declarations {
        match declaration.kind() {
            "FUN" => {
                changes.extend(expression_body(declaration));
                changes.extend(conditional_body(declaration));
                changes.extend(function(outline, declaration));
            }
            "PROPERTY" | "TYPEALIAS" => changes.extend(variable(outline, declaration)),
            _ => {}
        }
    }
}

pub fn variable(outline: &Outline, declaration: Node) -> Option<Change> {
    let scopes = match declaration.is_top_level() {
        true => outline.tree.files().collect(),
        false => vec![declaration.parent()?],
    };
    let (name, value) = (name_of(declaration), declaration.value()?);
    let mut edits = Vec::from_iter(scopes.into_iter().flat_map(|it| substitute(it, name, value)));
    edits.retain(|edit| !edit.span.overlaps(declaration.span()));
    edits.first()?;
    edits.push(Edit::delete(declaration.code_span()));
    Some(Change::new(Pass::Inline, edits).about(anchor(declaration)))
}

/// The value of a `return` without a label.
pub fn returned(statement: Node<'_>) -> Option<Node<'_>> {
    let is_plain = statement.kind() == "RETURN" && statement.label().is_none();
    statement.operands().next().filter(|_| is_plain)
}

/// The condition and the branch of an `if` without `else`.
pub fn guard(statement: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    let parts = (statement.items("CONDITION").next()?, statement.items("THEN").next()?);
    statement.child("ELSE").is_none().then_some(parts)
}

/// The expression that is all that a function returns.
fn result(function: Node<'_>) -> Option<Node<'_>> {
    function.value().or_else(|| match statements(function.body()?)[..] {
        [only] => returned(only),
        _ => None,
    })
}

pub fn expression_body(function: Node) -> Option<Change> {
    let (body, result) = (function.body()?.span(), result(function)?.span());
    let edits = [
        Edit::replace(Span::new(body.start, result.start), "= "),
        Edit::delete(Span::new(result.end, body.end)),
    ];
    Some(Change::new(Pass::Inline, edits))
}

/// Each of a few calls gives way to the body. The function goes once nothing calls it.
fn function(outline: &Outline, function: Node) -> Option<Change> {
    let result = result(function);
    let body = result.or(function.body())?;
    let code = result.map(Node::span).or_else(|| content(&statements(body))).unwrap_or_default();
    let parameters = function.parameters();
    let mut calls = calls(outline, function);
    calls.retain(|call| call.whole.kind() != "FUN" && !function.span().contains(call.whole.span()));
    let mut edits = Vec::new();
    for call in calls.iter().take(MOST_INLINED_CALLS) {
        let mut uses =
            Vec::from_iter(call.receiver.into_iter().flat_map(|it| substitute(body, "this", it)));
        for (index, &parameter) in parameters.iter().enumerate() {
            let argument = call.argument(&parameters, index).and_then(|(value, _)| value);
            if let Some(value) = argument.or(parameter.value()) {
                uses.extend(substitute(body, name_of(parameter), value));
            }
        }
        let Some(text) = apply_edits(&outline.program.text()[..code.end], &uses) else { continue };
        let (text, place) = (&text[code.start..], call.whole);
        let is_value =
            place.parent().is_some_and(|it| it.value() == Some(place) || it.is_assignment());
        edits.push(match result {
            Some(result) if needs_parentheses(result, place) => {
                Edit::replace(place.span(), format!("({text})"))
            }
            None if place.is_in("RETURN") => Edit::replace(place.parent()?.span(), text),
            None if is_value => {
                Edit::replace(place.span(), format!("run {{ {} }}", text.replace("return ", "")))
            }
            _ => Edit::replace(place.span(), text),
        });
    }
    Some(Change::new(Pass::Inline, edits).about(anchor(function)))
}

/// A body of `if (c) return a; return b` becomes one expression.
pub fn conditional_body(function: Node) -> Option<Change> {
    let body = function.body()?;
    let [first, last] = statements(body)[..] else { return None };
    let jump = guard(first)?.1;
    let (early, late) = (returned(jump)?.span(), returned(last)?.span());
    let edits = [
        Edit::replace(body.token("{")?, "="),
        Edit::delete(Span::new(jump.span().start, early.start)),
        Edit::replace(Span::new(early.end, late.start), " else "),
        Edit::delete(Span::new(late.end, body.span().end)),
    ];
    Some(Change::new(Pass::Inline, edits))
}
