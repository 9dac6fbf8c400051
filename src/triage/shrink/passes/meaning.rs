//! The changes after which `box()` must still return `OK`, for a bug that every backend shares.
//!
//! With no compiler that gets the program right, a failed self-check says nothing about a candidate:
//! `fun box() = ""` fails it too. So each change here argues from the right run returning `OK`.

use super::deletions::{anchor, delete_all, reroot};
use super::inlining::{self, guard, returned};
use crate::syntax::{Edit, Node, Span, TokenKind};
use crate::triage::outline::{Outline, identifiers, name_of, statements};
use crate::triage::shrink::change::{Change, Pass};
use std::collections::BTreeSet;

/// The message that stands for any other.
pub const FAILURE: &str = "Fail";
const OK: &str = "\"OK\"";

pub fn changes(outline: &Outline, changes: &mut Vec<Change>) {
    let Some(entry) = outline.entry else { return };
    let dead = without_effects(outline, outline.unreachable(|declaration| declaration == entry));
    changes.push(Change::new(Pass::Unreachable, delete_all(dead)).about(anchor(entry)));
    for &function in outline.declarations.iter().filter(|it| it.kind() == "FUN") {
        changes.extend(inlining::expression_body(function));
        changes.extend(inlining::conditional_body(function));
        if must_return_ok(outline, entry, name_of(function)) {
            changes.extend(reroot(outline, function));
        }
    }
    changes.extend(entry.descendants().filter_map(|node| plain_message(outline, node)));
    let all = entry.body().map_or(vec![], statements);
    let Some((last, others)) = all.split_last() else { return };
    for (index, &statement) in others.iter().enumerate() {
        // The right run either returned `OK` earlier or would get here.
        let rest = Span::new(all[index + 1].span().start, last.span().end);
        changes.push(Change::new(Pass::Statements, [Edit::replace(rest, format!("return {OK}"))]));
        if is_pure_check(outline, statement) {
            changes.push(Change::new(Pass::Statement, delete_all([statement])));
        }
        changes.extend(first_operand(outline, statement, rest));
        let group = entangled(outline, &all, index);
        if !group.contains(last) && group.iter().all(|&it| only_fails(outline, it)) {
            changes.push(Change::new(Pass::Statements, delete_all(group)));
        }
    }
}

/// What a failure says does not matter to the right run.
fn plain_message(outline: &Outline, message: Node) -> Option<Change> {
    let parent = message.parent().filter(|_| message.kind() == "STRING_TEMPLATE")?;
    let is_ok_otherwise = parent.kind() == "ELSE" && parent.parent()?.child("THEN")?.text() == OK;
    let edit = Edit::replace(message.span(), format!("\"{FAILURE}\""));
    ((returned(parent).is_some() || is_ok_otherwise)
        && is_failure_message(outline, message)
        && message.text().contains('$'))
    .then(|| Change::new(Pass::Simplest, [edit]))
}

/// Whether it starts with a text that `OK` does not.
fn is_failure_message(outline: &Outline, message: Node) -> bool {
    matches!(outline.tokens_in(message.span()), [quote, text, ..]
        if quote.opens_string() && text.kind == TokenKind::Text && !["O", "OK"].contains(&text.text))
}

/// A variable of an inferred type whose only use is the first thing that the `rest` of its block evaluates.
fn first_operand(outline: &Outline, variable: Node, rest: Span) -> Option<Change> {
    let uses = outline.mentions(name_of(variable)).iter().filter(|it| rest.contains(it.span()));
    let [only] = Vec::from_iter(uses)[..] else { return None };
    let mut before = outline.tokens_in(Span::new(rest.start, only.span().start)).iter();
    let is_first = before.all(|token| ["return", "if", "("].contains(&token.text));
    let user = only.ancestors().nth(1)?;
    let is_read = ["==", "!="].contains(&user.operator()) || user.span() == rest;
    let is_inferred = variable.kind() == "PROPERTY" && !variable.declares_type();
    inlining::variable(outline, variable).filter(|_| is_inferred && is_first && is_read)
}

/// Those of some unused declarations whose initialisation cannot matter to the rest.
pub fn without_effects<'a>(outline: &Outline<'a>, dead: Vec<Node<'a>>) -> Vec<Node<'a>> {
    let mut live_state = shared_state(outline);
    live_state.retain(|name| dead.iter().all(|&declaration| name_of(declaration) != *name));
    let is_harmless = |&declaration: &Node<'a>| {
        declaration.kind() != "PROPERTY"
            || !has_effect(outline, declaration)
            || (declaration.is_top_level()
                && outline.names_reached(declaration).is_disjoint(&live_state))
    };
    dead.iter().copied().filter(is_harmless).collect()
}

/// The names through which one part of a program can affect another.
fn shared_state<'a>(outline: &Outline<'a>) -> BTreeSet<&'a str> {
    let is_singleton =
        |node: Node| node.kind() == "OBJECT_DECLARATION" && !node.is_in("OBJECT_LITERAL");
    let holds_state = |it: &Node| {
        it.kind() == "PROPERTY" || it.has_modifier("enum") || it.descendants().any(is_singleton)
    };
    let top_level = outline.declarations.iter().copied().filter(|it| it.is_top_level());
    top_level.filter(holds_state).map(name_of).collect()
}

/// The statement at `index` with all that share a variable or other state with it.
fn entangled<'a>(outline: &Outline<'a>, statements: &[Node<'a>], index: usize) -> Vec<Node<'a>> {
    let state = shared_state(outline);
    let destructured = statements
        .iter()
        .flat_map(|it| it.children())
        .filter(|it| it.kind() == "DESTRUCTURING_DECLARATION_ENTRY");
    let locals = BTreeSet::from_iter(statements.iter().copied().chain(destructured).map(name_of));
    let touched = |&statement: &Node<'a>| {
        let own = identifiers(statement).map(Node::text).filter(|name| locals.contains(name));
        (
            statement,
            BTreeSet::from_iter(
                (&outline.names_reached(statement) & &state).into_iter().chain(own),
            ),
        )
    };
    let mut others = Vec::from_iter(statements.iter().map(touched));
    let (first, mut names) = others.remove(index);
    let mut group = vec![first];
    while let Some(found) = others.iter().position(|(_, touched)| !touched.is_disjoint(&names)) {
        let (statement, touched) = others.remove(found);
        group.push(statement);
        names.extend(touched);
    }
    group.sort_by_key(|statement| statement.span());
    group
}

/// Whether each of its `return`s reports a failure, and so is not taken in the right run.
fn only_fails(outline: &Outline, statement: Node) -> bool {
    let mut jumps = statement.descendants().filter(|node| node.kind() == "RETURN");
    jumps.all(|jump| {
        let condition = jump
            .parent()
            .filter(|it| it.kind() == "THEN")
            .and_then(|it| it.parent()?.items("CONDITION").next());
        returned(jump).is_some_and(|value| {
            let is_checked = value.kind() == "REFERENCE_EXPRESSION"
                && condition.and_then(unless_ok) == Some(value.text());
            is_checked || is_failure_message(outline, value)
        })
    })
}

/// The `x` of `x != "OK"`.
fn unless_ok(condition: Node<'_>) -> Option<&str> {
    let [left, right] = Vec::from_iter(condition.operands())[..] else { return None };
    (condition.operator() == "!=" && right.text() == OK).then_some(left.text())
}

/// `if (a != b) return "..."`, where the condition calls nothing.
fn is_pure_check(outline: &Outline, statement: Node) -> bool {
    guard(statement).is_some_and(|(condition, branch)| {
        !has_effect(outline, condition)
            && ["RETURN", "THROW"].contains(&branch.kind())
            && only_fails(outline, statement)
    })
}

/// Whether the code calls or changes anything. A property of the program's own may do either.
fn has_effect(outline: &Outline, code: Node) -> bool {
    const EFFECTS: [&str; 9] = ["(", "{", "[", "++", "--", "by", "in", "as", "!!"];
    let is_computed =
        |name: Node| outline.declarations_named(name.text()).any(|it| it.value().is_none());
    outline.tokens_in(code.span()).iter().any(|token| EFFECTS.iter().any(|effect| token.is(effect)))
        || identifiers(code).any(is_computed)
}

/// Whether `box()` begins by calling `function` and cannot return `OK` unless that does.
fn must_return_ok(outline: &Outline, entry: Node, function: &str) -> bool {
    let call = format!("{function}()");
    let mut rest =
        entry.value().map_or_else(|| entry.body().map_or(vec![], statements), |it| vec![it]);
    let is_stored = rest.first().is_some_and(|it| {
        it.token("val").is_some() && it.value().is_some_and(|it| it.text() == call)
    });
    let result = if is_stored { name_of(rest.remove(0)) } else { &call };
    // The value that `box()` ends with there, if it does.
    let outcome = |code| returned(code).or(entry.value().map(|_| code));
    let Some(&first) = rest.first() else { return false };
    let failure = (first.items("CONDITION").next())
        .filter(|&condition| unless_ok(condition) == Some(result))
        .and_then(|_| outcome(first.items("THEN").next()?));
    outcome(first).is_some_and(|value| value.text() == result)
        || failure
            .is_some_and(|it| is_stored && it.text() == result || is_failure_message(outline, it))
}
