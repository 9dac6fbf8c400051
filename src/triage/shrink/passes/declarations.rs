//! Simplifying a declaration together with its uses.

use super::calls::{Call, calls, substitute};
use super::deletions::anchor;
use crate::syntax::{Edit, Node, Span};
use crate::triage::outline::{Outline, delete_item, identifiers, name_of};
use crate::triage::shrink::change::{Change, Pass};

pub fn changes(outline: &Outline, changes: &mut Vec<Change>) {
    for &declaration in &outline.declarations {
        parameters(outline, declaration, changes);
        type_parameters(outline, declaration, changes);
        changes.extend(result_type(declaration));
        changes.extend(receiver(outline, declaration));
        changes.extend(lift(outline, declaration));
    }
    for list in outline.tree.nodes().filter(|node| node.kind() == "SUPER_TYPE_LIST") {
        supertypes(list, changes);
    }
}

/// Adds `edit` unless an earlier one covers its text, as that of an outer call does.
fn add_unless_covered(edits: &mut Vec<Edit>, edit: Edit) {
    if !edits.iter().any(|earlier| earlier.span.overlaps(edit.span)) {
        edits.push(edit);
    }
}

/// A parameter goes with its argument in every call, and in every override.
fn parameters(outline: &Outline, declaration: Node, changes: &mut Vec<Change>) {
    let (parameters, calls) = (declaration.parameters(), calls(outline, declaration));
    for (index, &parameter) in parameters.iter().enumerate() {
        let (mut edits, mut value) = (vec![delete_item(&parameters, index)], None);
        for (argument, deletion) in
            calls.iter().filter_map(|call| call.argument(&parameters, index))
        {
            value = value.or(argument);
            add_unless_covered(&mut edits, deletion);
        }
        changes.push(Change::new(Pass::Parameter, edits.clone()).about(parameter.span()));
        if let Some(value) = value.or(parameter.value()) {
            let mut uses = substitute(declaration, name_of(parameter), value);
            uses.retain(|edit| edit.span.start >= parameter.span().end);
            if !uses.is_empty() {
                changes.push(
                    Change::new(Pass::Inline, [edits, uses].concat()).about(parameter.span()),
                );
            }
        }
    }
}

/// A type parameter gives way to a type that it is used with, to its bound or to a plain type.
fn type_parameters(outline: &Outline, declaration: Node, changes: &mut Vec<Change>) {
    let Some(own) = declaration.child("TYPE_PARAMETER_LIST") else { return };
    let uses =
        outline.mentions(name_of(declaration)).iter().filter_map(|name| name.ancestors().nth(1));
    let lists = Vec::from_iter(uses.filter_map(|it| it.child("TYPE_ARGUMENT_LIST")));
    for (index, parameter) in own.children().enumerate() {
        let name = name_of(parameter);
        let (mut edits, mut stand_ins) = (Vec::new(), Vec::new());
        for list in std::iter::once(own).chain(lists.iter().copied()) {
            let items = Vec::from_iter(list.children());
            let deletion = match items.len() {
                1 => Edit::delete(list.span()),
                length if index < length => delete_item(&items, index),
                _ => continue,
            };
            add_unless_covered(&mut edits, deletion);
            stand_ins.extend(items.get(index).filter(|_| list != own).map(|it| it.text()));
        }
        stand_ins.retain(|stand_in| ![name, "*"].contains(stand_in));
        stand_ins.truncate(1);
        stand_ins.push(parameter.after(":").map_or("Any?", Node::text));
        if stand_ins.len() == 1 {
            stand_ins.extend(["Int", "String"]);
        }
        for stand_in in stand_ins {
            let mut edits = edits.clone();
            for used in identifiers(declaration).filter(|used| used.text() == name) {
                add_unless_covered(&mut edits, Edit::replace(used.span(), stand_in));
            }
            changes.push(Change::new(Pass::TypeParameter, edits));
        }
    }
}

/// The written type of a variable or a function, whose `return`s then go too.
fn result_type(declaration: Node) -> Option<Change> {
    // Its type is what says that a `box()` which throws should have returned `OK`.
    let ty = declaration
        .after(":")
        .filter(|ty| ty.kind() == "TYPE_REFERENCE" && name_of(declaration) != "box")?;
    let jumps = declaration
        .body()
        .into_iter()
        .flat_map(Node::descendants)
        .filter(|it| it.kind() == "RETURN");
    let spans = jumps.filter_map(|jump| jump.token("return"));
    let spans = spans.chain([Span::new(declaration.token(":")?.start, ty.span().end)]);
    Some(Change::new(Pass::Detail, Vec::from_iter(spans.map(Edit::delete))))
}

/// Each supertype, also with the `override`s that it may explain.
fn supertypes(list: Node, changes: &mut Vec<Change>) {
    let Some((class, colon)) = list.parent().and_then(|it| Some((it, it.token(":")?))) else {
        return;
    };
    let supertypes = Vec::from_iter(list.children());
    let modifiers = class.descendants().filter(|node| node.kind() == "MODIFIER_LIST");
    let overrides =
        Vec::from_iter(modifiers.filter_map(|it| it.token("override")).map(Edit::delete));
    for index in 0..supertypes.len() {
        let edit = match supertypes.len() {
            1 => Edit::delete(Span::new(colon.start, list.span().end)),
            _ => delete_item(&supertypes, index),
        };
        if !overrides.is_empty() {
            changes.push(Change::new(
                Pass::Supertype,
                [vec![edit.clone()], overrides.clone()].concat(),
            ));
        }
        changes.push(Change::new(Pass::Supertype, [edit]));
    }
}

/// An extension becomes a plain function.
fn receiver(outline: &Outline, declaration: Node) -> Option<Change> {
    let own = Span::new(
        declaration.receiver()?.span().start,
        declaration.child("IDENTIFIER")?.span().start,
    );
    let mut edits = vec![Edit::delete(own)];
    edits.extend(calls(outline, declaration).iter().filter_map(Call::without_receiver));
    Some(Change::new(Pass::Parameter, edits))
}

/// A member or a local takes the place of the top-level declaration that holds it.
fn lift(outline: &Outline, member: Node) -> Option<Change> {
    let owner = member.ancestors().find(|it| it.is_top_level() && it.is_declaration())?.code_span();
    let start = if member.has_modifier("override") { anchor(member) } else { member.span() }.start;
    let moved = outline.program.slice(Span::new(start, member.code_span().end));
    let mut edits = vec![Edit::replace(owner, format!("{moved}\n"))];
    let outside =
        calls(outline, member).into_iter().filter(|call| !owner.contains(call.whole.span()));
    edits.extend(outside.filter_map(|call| call.without_receiver()));
    Some(Change::new(Pass::Lift, edits).about(anchor(member)))
}
