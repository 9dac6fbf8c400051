//! Putting a declaration's value in the place of its name.

use super::change::{Change, Pass};
use super::deletions::anchor;
use crate::syntax::{Edit, Span, apply_edits};
use crate::triage::outline::{Declaration, Kind, Outline, Tokens};

pub fn changes(outline: &Outline, changes: &mut Vec<Change>) {
    for declaration in &outline.declarations {
        match outline.text(declaration.keyword) {
            "fun" => {
                changes.extend(expression_body(outline, declaration));
                changes.extend(conditional_body(outline, declaration));
                function(outline, declaration, changes);
            }
            "val" | "var" | "typealias" => changes.extend(variable(outline, declaration)),
            _ => {}
        }
    }
}

/// A call, or another declaration of the same name: both have a list that must match.
pub struct Call {
    /// From the name to the last argument.
    pub tokens: Tokens,
    pub receiver: Option<Tokens>,
    list: Option<usize>,
    lambda: Option<usize>,
}

pub fn calls(outline: &Outline, callee: &Declaration) -> Vec<Call> {
    let mentions = outline.mentions(outline.all(), outline.name(callee));
    let mentions = mentions.into_iter().filter(|&name| Some(name) != callee.name);
    mentions.filter_map(|name| Call::at(outline, name)).collect()
}

impl Call {
    fn at(outline: &Outline, name: usize) -> Option<Self> {
        let mut end = name + 1;
        let mut take = |bracket| {
            let open = Some(end).filter(|&open| outline.opens(open, bracket))?;
            end = outline.skip(open);
            Some(open)
        };
        take("<");
        let list = take("(");
        let is_declaration = outline
            .declarations
            .iter()
            .any(|declaration| declaration.name == Some(name) || declaration.types.contains(&name));
        let lambda = if is_declaration { None } else { take("{") };
        let has_receiver = [".", "?."].contains(&outline.before(name));
        let receiver = has_receiver.then(|| start_of_operand(outline, name - 1)..name - 1);
        list.or(lambda).map(|_| Self { tokens: name..end, receiver, list, lambda })
    }

    /// The value for a parameter, and the edit that deletes it.
    pub fn argument(
        &self,
        outline: &Outline,
        index: usize,
        name: &str,
        is_last: bool,
    ) -> Option<(Tokens, Edit)> {
        if let Some(lambda) = self.lambda.filter(|_| is_last) {
            let rest = if self.list.is_some() { "" } else { "()" };
            let (callee, group) = (outline.span(lambda - 1..lambda), outline.group(lambda));
            let span = Span::new(callee.end, outline.span(group.clone()).end);
            return Some((group, Edit::replace(span, rest)));
        }
        let items = outline.items(outline.inside(self.list?));
        let is_named = |item: &Tokens| outline.is(item.start + 1, "=");
        match items.iter().position(|item| is_named(item) && outline.text(item.start) == name) {
            Some(at) => Some((items[at].start + 2..items[at].end, outline.delete_item(&items, at))),
            None => {
                let item = items.get(index).filter(|item| !is_named(item))?;
                Some((item.clone(), outline.delete_item(&items, index)))
            }
        }
    }
}

/// The start of the chain of calls and accesses that ends before `end`.
fn start_of_operand(outline: &Outline, end: usize) -> usize {
    let mut start = end;
    while start > 0 {
        let is_suffix = start == end
            || [".", "?.", "::", "!!", "(", "[", "<", "{"].contains(&outline.text(start));
        let is_keyword = ["return", "else", "in", "throw", "do"].contains(&outline.before(start));
        let is_new_line =
            start < end && outline.starts_line(start) && !outline.text(start).ends_with('.');
        start = match outline.kind(start - 1) {
            _ if is_keyword || is_new_line => break,
            Kind::Close(open) if ["if", "while", "for"].contains(&outline.before(open)) => break,
            Kind::Close(open) if is_suffix => open,
            Kind::Word | Kind::Literal if is_suffix => start - 1,
            Kind::Symbol if [".", "?.", "::", "!!"].contains(&outline.before(start)) => start - 1,
            _ => break,
        };
    }
    start
}

/// The value as it must be written in place of `tokens`.
fn operand(outline: &Outline, value: Tokens, place: Tokens) -> String {
    let source = outline.source(value.clone());
    let is_tight = start_of_operand(outline, value.end) <= value.start;
    let is_alone = ["(", ",", "=", "{", "return", "->", "[", "${"]
        .contains(&outline.before(place.start))
        && ([")", ",", "}", "]", ";"].contains(&outline.text(place.end))
            || outline.starts_line(place.end));
    match outline.before(place.start) {
        "$" => format!("{{{source}}}"),
        _ if is_tight || is_alone => source.to_owned(),
        _ => format!("({source})"),
    }
}

/// Writes `value` for each use of the variable `name` in `scope`.
pub fn substitute(outline: &Outline, scope: Tokens, name: &str, value: Tokens) -> Vec<Edit> {
    let is_use = |&token: &usize| {
        ![".", "?.", "::", "@"].contains(&outline.before(token))
            && ![":", "="].contains(&outline.text(token + 1))
    };
    let uses = outline.mentions(scope, name).into_iter().filter(is_use);
    uses.map(|at| outline.replace(at..at + 1, operand(outline, value.clone(), at..at + 1)))
        .collect()
}

pub fn variable(outline: &Outline, declaration: &Declaration) -> Option<Change> {
    let scope = match &outline.blocks[declaration.block] {
        block if block.brace().is_none() => outline.all(),
        block => block.inside.clone(),
    };
    let (name, tokens) = (outline.name(declaration), declaration.tokens.clone());
    let mut edits = substitute(outline, scope, name, declaration.value.clone()?);
    edits.retain(|edit| !edit.span.overlaps(outline.span(tokens.clone())));
    edits.first()?;
    edits.push(outline.delete(tokens));
    Some(Change::new(Pass::Inline, edits).about(anchor(outline, declaration)))
}

/// The expression that is all that a function returns.
fn result(outline: &Outline, function: &Declaration) -> Option<Tokens> {
    function.value.clone().or_else(|| match &outline.block_at(function.body?)?.statements[..] {
        [only] if outline.is(only.start, "return") && only.len() > 1 => {
            Some(only.start + 1..only.end)
        }
        _ => None,
    })
}

pub fn expression_body(outline: &Outline, function: &Declaration) -> Option<Change> {
    let (body, result) = (outline.group(function.body?), result(outline, function)?);
    let edits =
        [outline.replace(body.start..result.start, "= "), outline.delete(result.end..body.end)];
    Some(Change::new(Pass::Inline, edits))
}

/// Each of a few calls gives way to the body. The function goes once nothing calls it.
fn function(outline: &Outline, function: &Declaration, changes: &mut Vec<Change>) {
    let Some(body) = result(outline, function).or(function.body.map(|open| outline.inside(open)))
    else {
        return;
    };
    let parameters = outline.parameters(function);
    let calls = calls(outline, function);
    let mut edits = Vec::new();
    for call in calls.iter().filter(|call| !function.tokens.contains(&call.tokens.start)).take(3) {
        let mut uses = Vec::new();
        for (index, parameter) in parameters.iter().enumerate() {
            let name = outline.text(outline.parameter_name(parameter.clone()));
            let default = outline.find(parameter.clone(), "=").map(|at| at + 1..parameter.end);
            let argument = call.argument(outline, index, name, index + 1 == parameters.len());
            if let Some(value) = argument.map(|(value, _)| value).or(default) {
                uses.extend(substitute(outline, body.clone(), name, value));
            }
        }
        if let Some(receiver) = call.receiver.clone() {
            uses.extend(substitute(outline, body.clone(), "this", receiver));
        }
        let mut whole =
            call.receiver.as_ref().map_or(call.tokens.start, |r| r.start)..call.tokens.end;
        let Some(mut text) = edited_part(outline, body.clone(), uses) else { continue };
        if result(outline, function).is_some() {
            if operand(outline, body.clone(), whole.clone()).len()
                > outline.source(body.clone()).len()
            {
                text = format!("({text})");
            }
        } else if outline.before(whole.start) == "return" {
            whole.start -= 1;
        } else if outline.before(whole.start) == "=" {
            text = format!("run {{ {} }}", text.replace("return ", ""));
        }
        edits.push(outline.replace(whole, text));
    }
    changes.push(Change::new(Pass::Inline, edits).about(anchor(outline, function)));
}

fn edited_part(outline: &Outline, part: Tokens, mut edits: Vec<Edit>) -> Option<String> {
    let start = outline.span(part.clone()).start;
    for edit in &mut edits {
        edit.span = Span::new(edit.span.start - start, edit.span.end - start);
    }
    apply_edits(outline.source(part), &edits)
}

/// A body of `if (c) return a; return b` becomes one expression.
pub fn conditional_body(outline: &Outline, function: &Declaration) -> Option<Change> {
    let open = function.body?;
    let [guard, last] = &outline.block_at(open)?.statements[..] else { return None };
    let jump = outline.skip(guard.start + 1);
    let fits = outline.is(guard.start, "if")
        && outline.is(jump, "return")
        && outline.is(last.start, "return")
        && outline.find(guard.clone(), "else").is_none();
    let between =
        Span::new(outline.span(guard.clone()).end, outline.span(last.start..last.start + 1).end);
    let edits = [
        outline.replace(open..open + 1, "="),
        outline.delete(jump..jump + 1),
        Edit::replace(between, " else"),
        outline.delete(last.end..outline.skip(open)),
    ];
    fits.then(|| Change::new(Pass::Inline, edits))
}
