//! Deleting declarations, statements and directives: hierarchical delta debugging, and the slices
//! that let it skip most of its levels.

use super::expressions::simplest_of_written;
use crate::syntax::{Edit, Node, Span};
use crate::triage::outline::{
    self, Outline, delete_item, directive_lines, identifiers, java_statements, name_node, name_of,
};
use crate::triage::shrink::change::{Change, Pass};
use crate::triage::shrink::tuning::MOST_SLICES;
use std::collections::BTreeSet;

pub fn changes(outline: &Outline, changes: &mut Vec<Change>) {
    changes.extend(unreachable(outline));
    for &declaration in &outline.declarations {
        changes.extend(reroot(outline, declaration));
        body(declaration, changes);
    }
    for node in outline.tree.nodes() {
        statements(outline, node, changes);
        if node.kind() == "BLOCK" {
            dependent_statements(node, changes);
        }
    }
    let java = java_statements(outline).into_iter();
    changes.extend(java.map(|span| Change::new(Pass::Statement, [Edit::delete(span)])));
    directives(outline, changes);
}

pub fn unreachable(outline: &Outline) -> Option<Change> {
    let entry = outline.entry?;
    let dead = outline.unreachable(|declaration| declaration == entry);
    Some(Change::new(Pass::Unreachable, delete_all(dead)).about(anchor(entry)))
}

/// The imports that name nothing used, and for each name that is only ever declared, its declarations:
/// together, as a member goes with its overrides, and alone.
pub fn leftovers<'a>(outline: &Outline<'a>) -> Vec<Vec<Node<'a>>> {
    let mut groups = Vec::new();
    let mut seen = BTreeSet::new();
    for &declaration in outline.declarations.iter().filter(|it| Some(**it) != outline.entry) {
        let name = name_of(declaration);
        let namesakes = Vec::from_iter(outline.declarations_named(name));
        let is_inside =
            |mention: &Node| namesakes.iter().any(|it| it.span().contains(mention.span()));
        if outline.mentions(name).iter().all(is_inside) && !outline.foreign_words.contains(name) {
            groups.push(vec![declaration]);
            if namesakes.len() > 1 && !name.is_empty() && seen.insert(name) {
                groups.push(namesakes);
            }
        }
    }
    groups
}

/// The `: String` and `return "OK"` that are left of a function that was `box()`.
pub fn unused_results<'a>(outline: &'a Outline) -> impl Iterator<Item = Change> + 'a {
    outline.declarations.iter().filter_map(|&function| {
        let last = *outline::statements(function.child("BLOCK")?).last()?;
        let is_unused =
            Some(function) != outline.entry && outline.mentions(name_of(function)).len() == 1;
        let ty = Span::new(function.token(":")?.start, function.after(":")?.span().end);
        let edits = [Edit::delete(ty), Edit::delete(last.code_span())];
        (is_unused && last.kind() == "RETURN").then(|| Change::new(Pass::Leftover, edits))
    })
}

/// For a bug that needs no run: each top-level declaration or member with only what it needs.
pub fn slices(outline: &Outline, changes: &mut Vec<Change>) {
    let roots = outline.declarations.iter().filter(|it| it.is_in("FILE") || it.is_in("CLASS_BODY"));
    for &root in roots.take(MOST_SLICES) {
        let dead = outline.unreachable(|other| other.span().overlaps(root.span()));
        changes.push(Change::new(Pass::Slice, delete_all(dead)).about(anchor(root)));
    }
}

pub fn delete_all<'a>(nodes: impl IntoIterator<Item = Node<'a>>) -> Vec<Edit> {
    nodes.into_iter().map(|node| Edit::delete(node.code_span())).collect()
}

/// A declaration's keyword, which is there whatever else of it goes.
pub fn anchor(declaration: Node) -> Span {
    declaration.tokens().next().map_or(declaration.span(), |(_, keyword)| keyword)
}

/// Makes `box()` of a function that it calls without arguments.
pub fn reroot(outline: &Outline, function: Node) -> Option<Change> {
    let (entry, name) = (outline.entry?, name_node(function)?);
    let fits = function.is_top_level()
        && function.kind() == "FUN"
        && function != entry
        && function.receiver().is_none()
        && function.parameters().is_empty()
        && identifiers(entry).any(|used| used.text() == name.text());
    let edits = [Edit::delete(entry.code_span()), Edit::replace(name.span(), "box")];
    fits.then(|| Change::new(Pass::Reroot, edits))
}

fn body(declaration: Node, changes: &mut Vec<Change>) {
    let Some(body) = declaration.body() else { return };
    let mut offer = |edit| changes.push(Change::new(Pass::Body, [edit]));
    let statements = outline::statements(body);
    match (declaration.token(":"), declaration.after(":")) {
        _ if declaration.kind() != "FUN" => offer(Edit::delete(body.span())),
        (Some(colon), Some(result)) => {
            let value = simplest_of_written(result.text()).unwrap_or("TODO()");
            offer(Edit::replace(body.span(), format!("= {value}")));
            // A lone statement that is no `return` can do without its result type.
            if let [only] = statements[..]
                && only.kind() != "RETURN"
                && !only.text().contains('\n')
            {
                let from_colon = Span::new(colon.start, body.span().end);
                offer(Edit::replace(from_colon, format!(" = {}", only.text())));
            }
        }
        _ => outline::content(&statements).map(Edit::delete).into_iter().for_each(offer),
    }
}

/// Halves, quarters and so on, down to single statements.
fn statements(outline: &Outline, block: Node, changes: &mut Vec<Change>) {
    let statements = outline::statements(block);
    let ends_in_return = statements.last().is_some_and(|last| last.kind() == "RETURN");
    let optional = &statements[..statements.len() - usize::from(ends_in_return)];
    let mut length = optional.len();
    while length > 1 {
        let runs = optional.chunks(length).map(|run| delete_all(run.iter().copied()));
        changes.extend(runs.map(|edits| Change::new(Pass::Statements, edits)));
        length = length.div_ceil(2);
    }
    for &statement in &statements {
        let is_mentioned = block.kind() != "BLOCK"
            && !statement.has_modifier("override")
            && outline.mentions(name_of(statement)).len() > 1;
        let pass = if is_mentioned { Pass::MentionedDeclaration } else { Pass::Statement };
        changes.push(Change::new(pass, delete_all([statement])));
    }
    let entries = Vec::from_iter(block.children().filter(|it| it.kind() == "ENUM_ENTRY"));
    let all = outline::content(&entries).filter(|_| entries.len() > 1).map(Edit::delete);
    let deletions = (0..entries.len()).map(|index| delete_item(&entries, index)).chain(all);
    changes.extend(deletions.map(|edit| Change::new(Pass::Statement, [edit])));
}

/// A local declaration with all that uses it, and a statement with only what it uses.
fn dependent_statements(block: Node, changes: &mut Vec<Change>) {
    let statements = outline::statements(block);
    let uses: Vec<BTreeSet<&str>> = statements
        .iter()
        .map(|&statement| identifiers(statement).map(Node::text).collect())
        .collect();
    let declares = Vec::from_iter(statements.iter().map(|&statement| name_of(statement)));
    let change = |pass, about: usize, doomed: &dyn Fn(usize) -> bool| {
        let doomed = (0..statements.len()).filter(|&index| doomed(index));
        let edits = delete_all(doomed.map(|index| statements[index]));
        let start = statements[about].span().start;
        (edits.len() > 1).then(|| Change::new(pass, edits).about(Span::new(start, start + 1)))
    };
    for index in 0..statements.len() {
        let mut users = BTreeSet::from([index]);
        for (later, names) in uses.iter().enumerate().skip(index + 1) {
            if users.iter().any(|&user| names.contains(declares[user])) {
                users.insert(later);
            }
        }
        changes.extend(change(Pass::Statements, index, &|other| users.contains(&other)));

        let mut needed = BTreeSet::from([index]);
        let last = statements.len() - 1;
        if block.is_in("FUNCTION_LITERAL") || statements[last].kind() == "RETURN" {
            needed.insert(last);
        }
        for earlier in (0..last).rev() {
            if needed.iter().any(|&user| uses[user].contains(declares[earlier])) {
                needed.insert(earlier);
            }
        }
        changes.extend(change(Pass::KeepStatement, index, &|other| !needed.contains(&other)));
    }
}

/// Those that say where and how the program may be judged stay.
fn directives(outline: &Outline, changes: &mut Vec<Change>) {
    let program = outline.program;
    let is_binding = |line: &str| {
        let has_any = |parts: &[&str]| parts.iter().any(|part| line.contains(part));
        has_any(&["TCE_", "_BACKEND"]) && !has_any(&["TCE_LIBRARY", "TCE_PLUGIN", "TCE_FLAGS"])
    };
    let lines: Vec<Span> =
        directive_lines(program.text()).filter(|&line| !is_binding(program.slice(line))).collect();
    let divides = |line: Span| ["FILE", "MODULE"].iter().any(|n| program.slice(line).contains(n));
    let packages = outline.tree.files().filter_map(|file| file.child("PACKAGE_DIRECTIVE"));
    let packages = packages.map(Node::span).filter(|span| !span.is_empty());
    let (divisions, others): (Vec<Span>, Vec<Span>) =
        lines.iter().partition(|&&line| divides(line));
    let one_file = divisions.into_iter().chain(packages);
    for group in [one_file.collect(), others].into_iter().chain(lines.iter().map(|&l| vec![l])) {
        changes.push(Change::new(
            Pass::Directive,
            Vec::from_iter(group.into_iter().map(Edit::delete)),
        ));
    }
    for line in lines.into_iter().filter(|&line| program.slice(line).contains("LANGUAGE:")) {
        let text = program.slice(line);
        for (at, _) in
            text.match_indices(['+', '-']).filter(|_| text.matches(['+', '-']).count() > 1)
        {
            let length = text[at..].find(' ').map_or(text.len() - at, |space| space + 1);
            let feature = Span::new(line.start + at, line.start + at + length);
            changes.push(Change::new(Pass::Directive, [Edit::delete(feature)]));
            let alone = format!("// LANGUAGE: {}", program.slice(feature).trim_end());
            changes.push(Change::new(Pass::Directive, [Edit::replace(line, alone)]));
        }
    }
}
