//! Deleting declarations, statements and directives: hierarchical delta debugging, and the slices
//! that let it skip most of its levels.

use super::change::{Change, Pass};
use crate::syntax::{Edit, Span};
use crate::triage::outline::{Block, BlockKind, Declaration, Outline, Tokens, directive_lines};
use std::collections::BTreeSet;

pub fn changes(outline: &Outline, changes: &mut Vec<Change>) {
    changes.extend(unreachable(outline));
    for declaration in &outline.declarations {
        changes.extend(reroot(outline, declaration));
        body(outline, declaration, changes);
    }
    for block in &outline.blocks {
        statements(outline, block, changes);
        if block.is_code() {
            dependent_statements(outline, block, changes);
        }
    }
    directives(outline, changes);
}

pub fn unreachable(outline: &Outline) -> Option<Change> {
    let entry = outline.top_level_function("box")?;
    let dead = outline.unreachable(|declaration| declaration.keyword == entry.keyword);
    Some(Change::new(Pass::Unreachable, delete_all(outline, dead)).about(anchor(outline, entry)))
}

/// For a bug that needs no run: each top-level declaration or member with only what it needs.
pub fn slices(outline: &Outline, changes: &mut Vec<Change>) {
    /// Each slice walks the whole program.
    const MOST_DECLARATIONS: usize = 400;
    let roots = outline.declarations.iter().filter(|root| {
        !outline.blocks[root.block].is_code() && !outline.is(root.keyword, "import")
    });
    for root in roots.take(MOST_DECLARATIONS) {
        let dead = outline.unreachable(|other| {
            other.tokens.contains(&root.keyword) || root.tokens.contains(&other.keyword)
        });
        changes
            .push(Change::new(Pass::Slice, delete_all(outline, dead)).about(anchor(outline, root)));
    }
}

pub fn delete_all(outline: &Outline, declarations: Vec<&Declaration>) -> Vec<Edit> {
    declarations.into_iter().map(|declaration| outline.delete(declaration.tokens.clone())).collect()
}

pub fn anchor(outline: &Outline, declaration: &Declaration) -> Span {
    outline.span(declaration.keyword..declaration.keyword + 1)
}

/// Makes `box()` of a function that it calls without arguments.
pub fn reroot(outline: &Outline, function: &Declaration) -> Option<Change> {
    let entry = outline.top_level_function("box")?;
    let name = function.name?;
    let fits = outline.is_top_level(function)
        && outline.is(function.keyword, "fun")
        && function.keyword != entry.keyword
        && function.receiver.is_empty()
        && outline.parameters(function).is_empty()
        && !outline.mentions(entry.tokens.clone(), outline.text(name)).is_empty();
    let edits = [outline.delete(entry.tokens.clone()), outline.replace(name..name + 1, "box")];
    fits.then(|| Change::new(Pass::Reroot, edits))
}

fn body(outline: &Outline, declaration: &Declaration, changes: &mut Vec<Change>) {
    let Some(open) = declaration.body else { return };
    let group = outline.group(open);
    if !outline.is(declaration.keyword, "fun") {
        changes.push(Change::new(Pass::Body, [outline.delete(group)]));
    } else if declaration.types.is_empty() {
        changes.push(Change::new(Pass::Body, [outline.delete(outline.inside(open))]));
    } else {
        let result = outline.source(declaration.types.clone());
        let value = super::expressions::simplest_of_written(result).unwrap_or("TODO()");
        let from_colon = declaration.types.start - 1..group.end;
        changes.push(Change::new(Pass::Body, [outline.replace(group, format!("= {value}"))]));
        // A lone statement that is no `return` can do without its result type.
        let inside = outline.inside(open);
        let is_one_line =
            !inside.is_empty() && !outline.source(inside.clone()).contains(['\n', ';']);
        if is_one_line && outline.find(inside.clone(), "return").is_none() {
            let body = format!(" = {}", outline.source(inside));
            changes.push(Change::new(Pass::Body, [outline.replace(from_colon, body)]));
        }
    }
}

/// Halves, quarters and so on, down to single statements.
fn statements(outline: &Outline, block: &Block, changes: &mut Vec<Change>) {
    let delete = |statements: &[Tokens]| -> Vec<Edit> {
        statements.iter().map(|statement| outline.delete(statement.clone())).collect()
    };
    let ends_in_return =
        block.statements.last().is_some_and(|last| outline.is(last.start, "return"));
    let optional = &block.statements[..block.statements.len() - usize::from(ends_in_return)];
    let mut length = optional.len();
    while length > 1 {
        changes
            .extend(optional.chunks(length).map(|run| Change::new(Pass::Statements, delete(run))));
        length = length.div_ceil(2);
    }
    for statement in &block.statements {
        let declared = outline.declarations.iter().find(|d| d.tokens.start == statement.start);
        let tokens = declared.map_or(statement, |declaration| &declaration.tokens);
        let is_mentioned = declared.is_some_and(|declaration| {
            !outline.has_modifier(declaration, "override")
                && !block.is_code()
                && outline.mentions(outline.all(), outline.name(declaration)).len() > 1
        });
        let pass = if is_mentioned { Pass::MentionedDeclaration } else { Pass::Statement };
        changes.push(Change::new(pass, [outline.delete(tokens.clone())]));
    }
    if let (BlockKind::Enum, Some(entries)) = (block.kind, block.statements.first()) {
        let entries = outline.items(entries.clone());
        let deletions = (0..entries.len()).map(|index| outline.delete_item(&entries, index));
        changes.extend(deletions.map(|edit| Change::new(Pass::Statement, [edit])));
    }
}

/// A local declaration with all that uses it, and a statement with only what it uses.
fn dependent_statements(outline: &Outline, block: &Block, changes: &mut Vec<Change>) {
    let statements = &block.statements;
    let uses: Vec<BTreeSet<&str>> =
        statements.iter().map(|statement| outline.words(statement.clone()).collect()).collect();
    let declares: Vec<&str> = statements
        .iter()
        .map(|statement| outline.declarations.iter().find(|d| d.tokens.start == statement.start))
        .map(|declaration| declaration.map_or("", |declaration| outline.name(declaration)))
        .collect();
    let change = |pass, about: usize, doomed: &dyn Fn(usize) -> bool| {
        let doomed = (0..statements.len()).filter(|&index| doomed(index));
        let edits: Vec<Edit> =
            doomed.map(|index| outline.delete(statements[index].clone())).collect();
        let first = statements[about].start;
        (edits.len() > 1).then(|| Change::new(pass, edits).about(outline.span(first..first + 1)))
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
        if block.kind == BlockKind::Lambda || outline.is(statements[last].start, "return") {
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
    let is_binding = |line: &str| ["TCE_", "_BACKEND"].iter().any(|part| line.contains(part));
    let lines: Vec<Span> =
        directive_lines(program.text()).filter(|&line| !is_binding(program.slice(line))).collect();
    let divides = |line: Span| ["FILE", "MODULE"].iter().any(|n| program.slice(line).contains(n));
    let packages = outline.blocks.iter().flat_map(|block| &block.statements);
    let packages = packages.filter(|statement| outline.is(statement.start, "package"));
    let (divisions, others): (Vec<Span>, Vec<Span>) =
        lines.iter().partition(|&&line| divides(line));
    let one_file = divisions.into_iter().chain(packages.map(|line| outline.span(line.clone())));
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
