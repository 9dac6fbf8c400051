//! Simplifying a declaration together with its uses.

use super::change::{Change, Pass};
use super::inlining::{Call, calls, substitute};
use crate::syntax::Edit;
use crate::triage::outline::{Declaration, Kind, Outline, Tokens, is_modifier};

pub fn changes(outline: &Outline, changes: &mut Vec<Change>) {
    for declaration in &outline.declarations {
        parameters(outline, declaration, changes);
        type_parameters(outline, declaration, changes);
        types(outline, declaration, changes);
        changes.extend(receiver(outline, declaration));
        changes.extend(lift(outline, declaration));
    }
    for token in outline.all() {
        details(outline, token, changes);
    }
    for block in outline.blocks.iter().filter(|block| !block.header.is_empty()) {
        changes.push(Change::new(Pass::Detail, [outline.delete(block.header.clone())]));
    }
}

/// A parameter goes with its argument in every call, and in every override.
fn parameters(outline: &Outline, declaration: &Declaration, changes: &mut Vec<Change>) {
    let parameters = outline.parameters(declaration);
    if parameters.is_empty() {
        return;
    }
    let calls = calls(outline, declaration);
    for (index, parameter) in parameters.iter().enumerate() {
        let name = outline.text(outline.parameter_name(parameter.clone()));
        let is_last = index + 1 == parameters.len();
        let arguments =
            calls.iter().filter_map(|call| call.argument(outline, index, name, is_last));
        let (values, deletions): (Vec<Tokens>, Vec<Edit>) = arguments.unzip();
        let mut edits = vec![outline.delete_item(&parameters, index)];
        // Of nested calls, the outer one's edit covers the inner one's.
        for deletion in deletions {
            if !edits.iter().any(|edit| edit.span.overlaps(deletion.span)) {
                edits.push(deletion);
            }
        }
        let anchor = outline.span(parameter.clone());
        changes.push(Change::new(Pass::Parameter, edits.clone()).about(anchor));

        let default = outline.find(parameter.clone(), "=").map(|equals| equals + 1..parameter.end);
        if let Some(default) = default.clone() {
            changes
                .push(Change::new(Pass::Detail, [outline.delete(default.start - 1..default.end)]));
        }
        if let Some(value) = values.first().cloned().or(default) {
            let uses = substitute(outline, parameter.end..declaration.tokens.end, name, value);
            if !uses.is_empty() {
                changes.push(Change::new(Pass::Inline, [edits, uses].concat()).about(anchor));
            }
        }
    }
}

/// A type parameter gives way to a type that it is used with, to its bound or to a plain type.
fn type_parameters(outline: &Outline, declaration: &Declaration, changes: &mut Vec<Change>) {
    let Some(open) = declaration.type_parameters else { return };
    let parameters = outline.items(outline.inside(open));
    let mentions = outline.mentions(outline.all(), outline.name(declaration));
    let lists = mentions.into_iter().map(|name| name + 1).filter(|&list| list != open);
    let lists: Vec<usize> = lists.filter(|&list| outline.opens(list, "<")).collect();
    for (index, parameter) in parameters.iter().enumerate() {
        let name = outline.text(outline.parameter_name(parameter.clone()));
        let mut edits: Vec<Edit> = Vec::new();
        let mut stand_ins = Vec::new();
        for &list in std::iter::once(&open).chain(&lists) {
            let items = outline.items(outline.inside(list));
            let deletion = match items.len() {
                1 => outline.delete(outline.group(list)),
                length if index < length => outline.delete_item(&items, index),
                _ => continue,
            };
            if !edits.iter().any(|edit| edit.span.overlaps(deletion.span)) {
                edits.push(deletion);
            }
            let argument = items.get(index).filter(|_| list != open);
            stand_ins.extend(argument.map(|argument| outline.source(argument.clone())));
        }
        stand_ins.retain(|stand_in| ![name, "*"].contains(stand_in));
        stand_ins.truncate(1);
        let bound = outline.find(parameter.clone(), ":").map(|colon| colon + 1..parameter.end);
        stand_ins.push(bound.map_or("Any?", |bound| outline.source(bound)));
        if stand_ins.len() == 1 {
            stand_ins.extend(["Int", "String"]);
        }
        for stand_in in stand_ins {
            let uses = outline.mentions(declaration.tokens.clone(), name).into_iter();
            let uses = uses.map(|token| outline.replace(token..token + 1, stand_in));
            let uses = uses.filter(|new| !edits.iter().any(|edit| edit.span.overlaps(new.span)));
            changes
                .push(Change::new(Pass::TypeParameter, [edits.clone(), uses.collect()].concat()));
        }
    }
}

/// A written result type, or supertypes, also with the `override`s that they explain.
fn types(outline: &Outline, declaration: &Declaration, changes: &mut Vec<Change>) {
    let types = declaration.types.clone();
    if types.is_empty() {
        return;
    }
    let whole = outline.delete(types.start - 1..types.end);
    if ["fun", "val", "var"].contains(&outline.text(declaration.keyword)) {
        let body = declaration.body.map_or(0..0, |body| outline.inside(body));
        let returns =
            outline.mentions(body, "return").into_iter().map(|at| outline.delete(at..at + 1));
        // Its type is what says that a `box()` which throws should have returned `OK`.
        if outline.name(declaration) != "box" {
            changes.push(Change::new(Pass::Detail, Vec::from_iter(returns.chain([whole]))));
        }
        return;
    }
    let supertypes = outline.items(types.clone());
    let overrides = outline.mentions(types.end..declaration.tokens.end, "override");
    let overrides: Vec<Edit> = overrides.into_iter().map(|at| outline.delete(at..at + 1)).collect();
    for index in 0..supertypes.len() {
        let is_only = supertypes.len() == 1;
        let edit = if is_only { whole.clone() } else { outline.delete_item(&supertypes, index) };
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
fn receiver(outline: &Outline, declaration: &Declaration) -> Option<Change> {
    if declaration.receiver.is_empty() {
        return None;
    }
    let mut edits = vec![outline.delete(declaration.receiver.clone())];
    let receivers = calls(outline, declaration).into_iter().filter_map(|call| call.receiver);
    edits.extend(receivers.map(|receiver| outline.delete(receiver.start..receiver.end + 1)));
    Some(Change::new(Pass::Parameter, edits))
}

/// A member or a local takes the place of the top-level declaration that holds it.
fn lift(outline: &Outline, member: &Declaration) -> Option<Change> {
    let owner = outline
        .declarations
        .iter()
        .find(|owner| outline.is_top_level(owner) && owner.tokens.contains(&member.keyword))?;
    if outline.is_top_level(member) {
        return None;
    }
    let start =
        if outline.has_modifier(member, "override") { member.keyword } else { member.tokens.start };
    let moved = format!("{}\n", outline.source(start..member.tokens.end));
    let alone = Change::new(Pass::Lift, [outline.replace(owner.tokens.clone(), moved.clone())]);
    let outside = |call: &Call| !owner.tokens.contains(&call.tokens.start);
    let receivers: Vec<Tokens> = calls(outline, member)
        .into_iter()
        .filter(outside)
        .filter_map(|call| call.receiver)
        .collect();
    let mut change = alone.about(super::deletions::anchor(outline, member));
    change.edits.extend(receivers.into_iter().map(|r| outline.delete(r.start..r.end + 1)));
    Some(change)
}

/// What can go at this token, whatever declaration it is in.
fn details(outline: &Outline, token: usize, changes: &mut Vec<Change>) {
    let mut delete = |pass, tokens| changes.push(Change::new(pass, [outline.delete(tokens)]));
    let (before, next) = (outline.before(token), outline.text(token + 1));
    let is_in_list = ["(", ","].contains(&before);
    match (outline.kind(token), outline.text(token)) {
        // The JVM needs the annotation on every value class, so the two go together.
        (Kind::Word, "value") if next == "class" && before == "JvmInline" => {
            delete(Pass::Detail, token - 2..token + 1);
        }
        (Kind::Symbol, "@") if next == "JvmInline" => {}
        (Kind::Symbol, "@")
            if outline.span(token.saturating_sub(1)..token).end
                == outline.span(token..token).start
                && outline.is_word(token.wrapping_sub(1)) =>
        {
            let is_use = ["return", "this", "break", "continue", "super"].contains(&before);
            delete(Pass::Detail, if is_use { token..token + 2 } else { token - 1..token + 1 });
        }
        (Kind::Symbol, "@") => delete(Pass::Detail, token..outline.after_annotation(token)),
        (Kind::Word, "context") if next == "(" => {
            delete(Pass::Detail, token..outline.skip(token + 1))
        }
        (Kind::Word, "catch") if next == "(" => {
            delete(Pass::Statement, token..outline.skip(outline.skip(token + 1)));
        }
        (Kind::Word, "finally" | "else") if next == "{" => {
            delete(Pass::Statement, token..outline.skip(token + 1));
        }
        (Kind::Word, "val" | "var") if is_in_list => delete(Pass::Detail, token..token + 1),
        (Kind::Word, "in" | "out") if before == "<" || before == "," => {
            delete(Pass::Detail, token..token + 1);
        }
        (Kind::Word, "fun") if next == "interface" => delete(Pass::Detail, token..token + 1),
        (Kind::Word, word)
            if is_modifier(word) && (outline.is_word(token + 1) || word == "suspend") =>
        {
            delete(Pass::Detail, token..token + 1);
        }
        (Kind::Word, _) if is_in_list && next == "=" => delete(Pass::Detail, token..token + 2),
        (Kind::Symbol, "?" | "!!") => delete(Pass::Detail, token..token + 1),
        (Kind::Open(_), "<") => {
            if !["fun", "val", "var"].contains(&before) {
                delete(Pass::Detail, outline.group(token));
            }
            let items = outline.items(outline.inside(token));
            let bounds = items
                .into_iter()
                .filter_map(|item| Some(outline.find(item.clone(), ":")?..item.end));
            bounds.for_each(|bound| delete(Pass::Detail, bound));
        }
        (Kind::Open(_), "(") => arguments(outline, token, changes),
        (Kind::Symbol, ":") => changes.extend(plain_type(outline, token + 1)),
        _ => {}
    }
}

fn arguments(outline: &Outline, open: usize, changes: &mut Vec<Change>) {
    let items = outline.items(outline.inside(open));
    let is_call = outline.is_word(open.wrapping_sub(1)) || outline.before(open) == ">";
    if !is_call || ["if", "while", "for", "catch", "return"].contains(&outline.before(open)) {
        return;
    }
    let is_optional =
        outline.text(outline.skip(open)) == "{" || outline.text(open.wrapping_sub(2)) == "class";
    if items.is_empty() && is_optional && outline.text(open.wrapping_sub(2)) != "fun" {
        changes.push(Change::new(Pass::Detail, [outline.delete(outline.group(open))]));
    }
    if items.len() > 2 {
        changes.push(Change::new(
            Pass::Argument,
            [outline.delete(items[0].end..outline.inside(open).end)],
        ));
    }
    let deletions = (0..items.len()).map(|index| outline.delete_item(&items, index));
    changes.extend(deletions.map(|edit| Change::new(Pass::Argument, [edit])));
}

/// `Any` in place of the class type that starts at `start`, which may be that class's last use.
fn plain_type(outline: &Outline, start: usize) -> Option<Change> {
    let end = if outline.opens(start + 1, "<") { outline.skip(start + 1) } else { start + 1 };
    let name = outline.text(start);
    let is_own = outline.declarations.iter().any(|declaration| outline.name(declaration) == name);
    let fits = outline.is_word(start) && (is_own || end > start + 1) && outline.text(end) != "(";
    fits.then(|| Change::new(Pass::Argument, [outline.replace(start..end, "Any")]))
}
