//! Rewriting what draws a warning as a person might have written it.

use super::tuning::MOST_NATURAL_FORMS;
use crate::compiler::Diagnostic;
use crate::syntax::{Edit, Node, Program, Tree};
use crate::triage::outline::{Outline, name_of};

/// Each mends one thing, the likeliest first. All keep the meaning unless `ignores_meaning`.
pub fn natural_forms(tree: &Tree, warnings: &[Diagnostic], ignores_meaning: bool) -> Vec<Program> {
    let outline = Outline::new(tree);
    let mut forms = Vec::new();
    for warning in warnings {
        let at = |node: &Node| Some(node.span().start) == warning.offset;
        let statement = tree.nodes().find(|node| at(node) && node.is_in("BLOCK"));
        if warning.name == "UNUSED_EXPRESSION" && ignores_meaning {
            forms.extend(statement.map(|it| vec![Edit::wrap(it.code_span(), "println(", ")")]));
        }
    }
    if warnings.iter().any(|warning| warning.name == "UNREACHABLE_CODE") {
        let jumps = Vec::from_iter(tree.nodes().filter(|&node| is_jump_in_operand(node)));
        for ty in value_types(&outline) {
            forms.extend(jumps.iter().filter_map(|&jump| behind_elvis(&outline, jump, ty)));
        }
        let ahead_of_code = tree.nodes().filter(|&node| is_jump_before_code(node));
        forms.splice(..0, ahead_of_code.filter_map(|jump| behind_condition(&outline, jump)));
    }
    let programs = forms.iter().filter_map(|edits| tree.program().edited(edits));
    programs.take(MOST_NATURAL_FORMS).collect()
}

fn is_jump(node: Node) -> bool {
    matches!(node.kind(), "RETURN" | "BREAK" | "CONTINUE" | "THROW") || node.text() == "TODO()"
}

fn is_jump_in_operand(node: Node) -> bool {
    let is_fallback = node.parent().is_some_and(|it| it.operator() == "?:");
    let is_statement = node.is_in("BLOCK") && !node.ancestors().any(is_branching_argument);
    let is_whole = ["THEN", "ELSE", "WHEN_ENTRY", "BODY", "FUN"].iter().any(|it| node.is_in(it));
    is_jump(node) && !is_fallback && !is_statement && !is_whole
}

fn is_branching_argument(node: Node) -> bool {
    matches!(node.kind(), "TRY" | "IF" | "WHEN") && node.is_in("VALUE_ARGUMENT")
}

fn is_jump_before_code(node: Node) -> bool {
    let last = node.parent().and_then(|block| block.children().next_back());
    is_jump(node) && node.is_in("BLOCK") && last != Some(node)
}

/// The types that the place of a jump may ask for.
fn value_types<'a>(outline: &Outline<'a>) -> Vec<&'a str> {
    let classes = outline.declarations.iter().filter(|it| it.kind() == "CLASS");
    ["String", "Int"].into_iter().chain(classes.map(|&it| name_of(it))).collect()
}

/// `A(return "")` becomes `A(s ?: return "")`, and a parameter that takes only `Nothing` takes `s`.
fn behind_elvis(outline: &Outline, jump: Node, ty: &str) -> Option<Vec<Edit>> {
    let name = free_name(outline)?;
    let is_enclosed =
        ["VALUE_ARGUMENT", "PARENTHESIZED", "PROPERTY", "BLOCK"].map(|it| jump.is_in(it));
    let (open, close) = if is_enclosed.contains(&true) { ("", "") } else { ("(", ")") };
    let mut edits = vec![
        Edit::wrap(jump.code_span(), format!("{open}{name} ?: "), close),
        declare(outline, jump, &format!("var {name}: {ty}? = null"))?,
    ];
    let types = outline.tree.nodes().filter(|it| it.kind() == "TYPE_REFERENCE");
    let bottom = types.filter(|it| it.text() == "Nothing" && !jump.span().overlaps(it.span()));
    edits.extend(bottom.map(|it| Edit::replace(it.span(), ty)));
    Some(edits)
}

fn behind_condition(outline: &Outline, jump: Node) -> Option<Vec<Edit>> {
    let name = free_name(outline)?;
    let guard = Edit::insert(jump.span().start, format!("if ({name}) "));
    Some(vec![guard, declare(outline, jump, &format!("var {name} = true"))?])
}

fn free_name(outline: &Outline) -> Option<&'static str> {
    ["s", "r", "q", "p", "o"].into_iter().find(|name| !outline.has_name(name))
}

/// A line before the top-level declaration that holds `user`, so that it is initialised first.
fn declare(outline: &Outline, user: Node, declaration: &str) -> Option<Edit> {
    let holds = |it: &&Node| it.is_in("FILE") && it.span().contains(user.span());
    let holder = outline.declarations.iter().find(holds)?;
    Some(Edit::insert(holder.code_span().start, format!("{declaration}\n")))
}
