//! Deleting the optional parts of a construct, whatever uses it.

use crate::syntax::{Edit, Node, Span};
use crate::triage::outline::{Outline, delete_item, name_of};
use crate::triage::shrink::change::{Change, Pass};

pub fn changes(outline: &Outline, changes: &mut Vec<Change>) {
    let deletion = |pass, span| Change::new(pass, [Edit::delete(span)]);
    for node in outline.tree.nodes().filter(|node| !node.span().is_empty()) {
        changes.extend(
            optional_parts(node).into_iter().flatten().map(|it| deletion(Pass::Detail, it)),
        );
        changes.extend(clause(node).map(|span| deletion(Pass::Statement, span)));
        changes.extend(plain_type(outline, node));
        if node.kind() == "MODIFIER_LIST" {
            changes.extend(
                node.tokens().map(|(_, word)| deletion(Pass::Detail, with_annotation(node, word))),
            );
        }
        items(node, changes);
    }
}

fn optional_parts(node: Node) -> [Option<Span>; 2] {
    let whole = node.span();
    let from = |token| node.token(token).map(|token| Span::new(token.start, whole.end));
    let part = match node.kind() {
        "ANNOTATION_ENTRY" if node.text() == "@JvmInline" => None,
        "ANNOTATION_ENTRY" | "LABEL_QUALIFIER" | "TYPE_ARGUMENT_LIST" | "WHEN_ENTRY_GUARD" => {
            Some(whole)
        }
        "CONTEXT_PARAMETER_LIST" => Some(whole),
        "VALUE_PARAMETER" => return [node.token("val").or(node.token("var")), from("=")],
        "VALUE_ARGUMENT" => node.token("=").map(|equals| Span::new(whole.start, equals.end)),
        "TYPE_PARAMETER" => from(":"),
        "NULLABLE_TYPE" => node.token("?"),
        "OPERATION_REFERENCE" => node.token("!!").or(node.token("?")),
        "FUNCTION_LITERAL" => node.token("->").map(|arrow| Span::new(whole.start + 1, arrow.end)),
        "PRIMARY_CONSTRUCTOR" if node.text() == "()" => Some(whole),
        "VALUE_ARGUMENT_LIST" if node.text() == "()" => {
            node.parent().and_then(|call| call.child("LAMBDA_ARGUMENT")).map(|_| whole)
        }
        _ => None,
    };
    [part, None]
}

/// A part that holds code, or that the parser could not read.
fn clause(node: Node) -> Option<Span> {
    match node.kind() {
        "CATCH" | "FINALLY" | "PROPERTY_ACCESSOR" | "BACKING_FIELD" | "ERROR_ELEMENT" => {
            Some(node.span())
        }
        "ELSE" if node.child("BLOCK").is_some() => {
            Some(Span::new(node.parent()?.token("else")?.start, node.span().end))
        }
        _ => None,
    }
}

/// The JVM needs its annotation on every value class, so that goes with the modifier.
fn with_annotation(modifiers: Node, word: Span) -> Span {
    let annotation = modifiers.children().find(|it| it.text() == "@JvmInline").map(Node::span);
    let annotation =
        annotation.filter(|it| modifiers.token("value") == Some(word) && it.end <= word.start);
    Span::new(annotation.unwrap_or(word).start, word.end)
}

/// Each item of a list in parentheses, and all but the first.
fn items(list: Node, changes: &mut Vec<Change>) {
    let items = match list.kind() {
        "VALUE_ARGUMENT_LIST" | "VALUE_PARAMETER_LIST" => list.children().collect(),
        _ => Vec::from_iter(
            list.children().filter(|it| it.kind() == "DESTRUCTURING_DECLARATION_ENTRY"),
        ),
    };
    if list.is_in("CATCH") || list.is_in("FUNCTION_LITERAL") || list.is_in("PROPERTY_ACCESSOR") {
        return;
    }
    if let [first, _, .., last] = items[..] {
        let rest = Edit::delete(Span::new(first.span().end, last.span().end));
        changes.push(Change::new(Pass::Argument, [rest]));
    }
    let deletions = (0..items.len()).map(|index| delete_item(&items, index));
    changes.extend(deletions.map(|edit| Change::new(Pass::Argument, [edit])));
}

/// `Any` in place of a declared class type, which may be that class's last use.
fn plain_type(outline: &Outline, declaration: Node) -> Option<Change> {
    let written = declaration.child("TYPE_REFERENCE").and_then(|_| declaration.after(":"))?;
    let ty = written.child("NULLABLE_TYPE").unwrap_or(written).child("USER_TYPE")?;
    let name = name_of(ty.child("REFERENCE_EXPRESSION")?);
    let fits = outline.declarations_named(name).next().is_some()
        || ty.child("TYPE_ARGUMENT_LIST").is_some();
    fits.then(|| Change::new(Pass::Argument, [Edit::replace(ty.span(), "Any")]))
}
