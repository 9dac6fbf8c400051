//! The changes after which `box()` must still return `OK`, for a bug that every backend shares.
//!
//! With no compiler that gets the program right, a failed self-check says nothing about a candidate:
//! `fun box() = ""` fails it too. So each change here argues from the right run returning `OK`.

use super::change::{Change, Pass};
use super::{deletions, inlining};
use crate::triage::outline::{Declaration, Kind, Outline, Tokens};
use std::collections::BTreeSet;

/// The message that stands for any other.
pub const FAILURE: &str = "Fail";

pub fn changes(outline: &Outline, changes: &mut Vec<Change>) {
    let Some(entry) = outline.top_level_function("box") else { return };
    let dead = outline.unreachable(|declaration| declaration.keyword == entry.keyword);
    let dead = deletions::delete_all(outline, without_effects(outline, dead));
    changes.push(Change::new(Pass::Unreachable, dead).about(deletions::anchor(outline, entry)));
    for function in outline.declarations.iter().filter(|d| outline.is(d.keyword, "fun")) {
        changes.extend(inlining::expression_body(outline, function));
        changes.extend(inlining::conditional_body(outline, function));
        if must_return_ok(outline, entry, outline.name(function)) {
            changes.extend(deletions::reroot(outline, function));
        }
    }
    changes.extend(entry.tokens.clone().filter_map(|token| plain_message(outline, token)));
    let body = entry.body.and_then(|open| outline.block_at(open));
    let Some((last, others)) = body.and_then(|body| body.statements.split_last()) else { return };
    for (index, statement) in others.iter().enumerate() {
        // The right run either returned `OK` earlier or would get here.
        let rest = statement.end..last.end;
        changes.push(Change::new(Pass::Statements, [outline.replace(rest, "return \"OK\"")]));
        if is_pure_check(outline, statement.clone()) {
            changes.push(Change::new(Pass::Statement, [outline.delete(statement.clone())]));
        }
        changes.extend(first_operand(outline, statement.clone(), last.end));
        let group = entangled(outline, &[others, std::slice::from_ref(last)].concat(), index);
        if !group.contains(last) && group.iter().all(|s| only_fails(outline, s.clone())) {
            let edits: Vec<_> =
                group.into_iter().map(|statement| outline.delete(statement)).collect();
            changes.push(Change::new(Pass::Statements, edits));
        }
    }
}

/// What a failure says does not matter to the right run.
fn plain_message(outline: &Outline, open: usize) -> Option<Change> {
    let is_returned = outline.before(open) == "return"
        || outline.source(open.saturating_sub(4)..open) == "\"OK\" else";
    let edit = outline.replace(outline.group(open), format!("\"{FAILURE}\""));
    (is_returned
        && is_failure_message(outline, open)
        && outline.source(outline.group(open)).contains('$'))
    .then(|| Change::new(Pass::Simplest, [edit]))
}

fn is_failure_message(outline: &Outline, open: usize) -> bool {
    outline.opens_string(open)
        && outline.kind(open + 1) == Kind::Text
        && !["O", "OK"].contains(&outline.text(open + 1))
}

/// A variable of an inferred type whose only use is the first thing that the next statement evaluates.
fn first_operand(outline: &Outline, statement: Tokens, end: usize) -> Option<Change> {
    let variable =
        outline.declarations.iter().find(|d| d.tokens == statement && d.types.is_empty())?;
    let [only] = outline.mentions(statement.end..end, outline.name(variable))[..] else {
        return None;
    };
    let is_first = (statement.end..only)
        .all(|token| [";", "return", "if", "("].contains(&outline.text(token)));
    inlining::variable(outline, variable)
        .filter(|_| is_first && ["==", "!=", "}"].contains(&outline.text(only + 1)))
}

/// Those of some unused declarations whose initialisation cannot matter to the rest.
pub fn without_effects<'d>(outline: &Outline, dead: Vec<&'d Declaration>) -> Vec<&'d Declaration> {
    let mut live_state = shared_state(outline);
    live_state.retain(|name| dead.iter().all(|declaration| outline.name(declaration) != *name));
    let is_harmless = |declaration: &&Declaration| {
        let tokens = declaration.tokens.clone();
        !outline.text(declaration.keyword).starts_with("va")
            || !has_effect(outline, tokens.clone())
            || (outline.is_top_level(declaration)
                && outline.names_reached(tokens).is_disjoint(&live_state))
    };
    dead.into_iter().filter(is_harmless).collect()
}

/// The names through which one part of a program can affect another.
fn shared_state<'a>(outline: &Outline<'a>) -> BTreeSet<&'a str> {
    let holds_state = |declaration: &&Declaration| {
        let inside = declaration.tokens.clone();
        outline.text(declaration.keyword).starts_with("va")
            || outline.has_modifier(declaration, "enum")
            || outline.is(declaration.keyword, "object")
            || inside.into_iter().any(|token| {
                outline.is(token, "object")
                    && (outline.is_word(token + 1) || outline.before(token) == "companion")
            })
    };
    let top_level = outline.declarations.iter().filter(|d| outline.is_top_level(d));
    top_level.filter(holds_state).map(|declaration| outline.name(declaration)).collect()
}

/// The statement at `index` with all that share a variable or other state with it.
fn entangled(outline: &Outline, statements: &[Tokens], index: usize) -> Vec<Tokens> {
    let state = shared_state(outline);
    let mut locals = BTreeSet::new();
    for binder in outline.binders() {
        let declares =
            |d: &&Declaration| statements.contains(&d.tokens) && d.tokens.contains(&binder);
        if outline
            .declarations
            .iter()
            .find(declares)
            .is_some_and(|d| d.name.is_none_or(|n| n == binder))
        {
            locals.insert(outline.text(binder));
        }
    }
    let touched = |statement: &Tokens| -> BTreeSet<&str> {
        let reached = outline.names_reached(statement.clone());
        let own = outline.words(statement.clone()).filter(|word| locals.contains(word));
        reached.intersection(&state).copied().chain(own).collect()
    };
    let mut others: Vec<(Tokens, BTreeSet<&str>)> =
        statements.iter().map(|s| (s.clone(), touched(s))).collect();
    let (first, mut names) = others.remove(index);
    let mut group = vec![first];
    while let Some(found) = others.iter().position(|(_, touched)| !touched.is_disjoint(&names)) {
        let (statement, touched) = others.remove(found);
        group.push(statement);
        names.extend(touched);
    }
    group.sort_by_key(|statement| statement.start);
    group
}

/// Whether each of its `return`s reports a failure, and so is not taken in the right run.
fn only_fails(outline: &Outline, statement: Tokens) -> bool {
    let returns = outline.mentions(statement, "return");
    returns.into_iter().all(|jump| {
        let is_message = is_failure_message(outline, jump + 1);
        let guard = format!("({} != \"OK\")", outline.text(jump + 1));
        let is_lone_name =
            outline.starts_line(jump + 2) || [";", "}"].contains(&outline.text(jump + 2));
        is_message || (is_lone_name && outline.source(jump.saturating_sub(7)..jump) == guard)
    })
}

/// `if (a != b) return "..."`, where the condition calls nothing.
fn is_pure_check(outline: &Outline, statement: Tokens) -> bool {
    let branch = outline.skip(statement.start + 1);
    outline.is(statement.start, "if")
        && !has_effect(outline, outline.inside(statement.start + 1))
        && ["return", "throw"].contains(&outline.text(branch))
        && outline.find(statement.clone(), "else").is_none()
        && only_fails(outline, statement)
}

/// Whether the code calls or changes anything. A property of the program's own may do either.
fn has_effect(outline: &Outline, mut tokens: Tokens) -> bool {
    const EFFECTS: [&str; 9] = ["(", "{", "[", "++", "--", "by", "in", "as", "!!"];
    let is_computed = |name: &str| {
        outline.declarations.iter().any(|d| outline.name(d) == name && d.value.is_none())
    };
    tokens.any(|token| {
        EFFECTS.iter().any(|effect| outline.is(token, effect))
            || (outline.is_word(token) && is_computed(outline.text(token)))
    })
}

/// Whether `box()` begins by calling `function` and cannot return `OK` unless that does.
fn must_return_ok(outline: &Outline, entry: &Declaration, function: &str) -> bool {
    let Some(body) = entry.value.clone().or(entry.body.map(|open| outline.inside(open))) else {
        return false;
    };
    let code: String =
        body.clone().filter(|&t| !outline.is(t, ";")).map(|t| outline.text(t)).collect();
    let (call, result) = (format!("{function}()"), outline.text(body.start + 1));
    let stored = format!("val{result}={call}");
    let whole = [call.clone(), format!("return{call}"), format!("{stored}return{result}")];
    let checks = [format!("if({call}!=\"OK\")"), format!("{stored}if({result}!=\"OK\")")];
    let check = checks.iter().find_map(|check| code.strip_prefix(check));
    let check_fails = check.is_some_and(|branch| {
        let branch = branch.trim_start_matches("return");
        (branch.starts_with('"') && !branch.starts_with("\"O"))
            || branch.starts_with(&format!("{result}return"))
    });
    whole.contains(&code) || check_fails
}
