//! Replacing an expression with a part of it, or with the simplest one of its type.

use super::change::{Change, Pass};
use crate::skeleton::{Place, Skeleton};
use crate::syntax::{Edit, Span, SyntaxTree, descendants};
use crate::triage::outline::{Kind, Outline};
use crate::types::{Shape, Type};
use std::collections::BTreeSet;
use tree_sitter::Node;

/// How many levels a part may rise when nothing says that it fits.
const BLIND_LEVELS: usize = 2;
const FITTING_LEVELS: usize = 8;

struct Expression<'a> {
    span: Span,
    ty: Option<&'a Type>,
    /// Its value is unused or sets an inferred type, so an expression of any type may do.
    takes_any_type: bool,
}

/// The compiler's view where there is one, else tree-sitter's. With `may_extract`, `box()` may be
/// given up for one expression.
pub fn changes(
    outline: &Outline,
    skeleton: Option<&Skeleton>,
    may_extract: bool,
    changes: &mut Vec<Change>,
) {
    let mut expressions = skeleton.map_or_else(|| parsed(outline), typed);
    expressions.sort_by_key(|expression| (expression.span.start, usize::MAX - expression.span.end));
    expressions.dedup_by_key(|expression| expression.span);
    let mut enclosing: Vec<&Expression> = Vec::new();
    for part in &expressions {
        enclosing.retain(|whole| whole.span.contains(part.span));
        for (level, whole) in enclosing.iter().rev().enumerate().take(FITTING_LEVELS) {
            if whole.takes_any_type || (whole.ty.is_some() && whole.ty == part.ty) {
                changes.push(Change::hoist(Pass::Hoist, whole.span, part.span));
            } else if level < BLIND_LEVELS {
                changes.push(Change::hoist(Pass::BlindHoist, whole.span, part.span));
            }
        }
        enclosing.push(part);
        replacements(outline, part, changes);
    }
    if may_extract {
        let binders = outline.binders();
        changes.extend(
            expressions.iter().filter_map(|it| extract(outline, &binders, &expressions, it)),
        );
    }
    unwrap_blocks(outline, &expressions, changes);
    for token in outline.all() {
        changes.extend(parentheses(outline, token));
        changes.extend(string(outline, token));
    }
}

fn typed(skeleton: &Skeleton) -> Vec<Expression<'_>> {
    let expression = |hole: &'_ crate::skeleton::Hole| {
        let is_inferred = matches!(hole.place, Place::Initialiser | Place::Result);
        hole.place == Place::Statement || (is_inferred && hole.expected.is_none())
    };
    let holes = skeleton.holes.iter().filter(|hole| hole.place != Place::AssignmentTarget);
    holes
        .map(|hole| Expression {
            span: hole.span,
            ty: Some(&hole.ty),
            takes_any_type: expression(hole),
        })
        .collect()
}

fn parsed(outline: &Outline) -> Vec<Expression<'static>> {
    let trees = SyntaxTree::parse_all(outline.program);
    let nodes =
        trees.iter().flat_map(|tree| descendants(tree.root())).filter(|&node| is_expression(node));
    let expression = |node: Node| Expression {
        span: outline.span(outline.within(node.into())),
        ty: None,
        takes_any_type: node.parent().is_some_and(|parent| parent.kind() == "statements"),
    };
    nodes.map(expression).collect()
}

fn is_expression(node: Node) -> bool {
    let parent = node.parent().map_or("", |parent| parent.kind());
    let is_callee = parent == "call_expression" && node.prev_sibling().is_none();
    match node.kind() {
        "simple_identifier" | "navigation_expression" if is_callee => false,
        "simple_identifier" => {
            let places =
                ["statements", "value_argument", "function_body", "control_structure_body"];
            (parent.ends_with("_expression")
                || places.contains(&parent)
                || parent == "property_declaration")
                && node.next_sibling().is_none_or(|next| next.kind() != "=")
        }
        "directly_assignable_expression" | "interpolated_expression" => false,
        "assignment" | "callable_reference" | "anonymous_function" => true,
        "property_declaration" | "function_declaration" => parent == "statements",
        kind => ["_expression", "_literal", "_statement"].iter().any(|end| kind.ends_with(end)),
    }
}

fn replacements(outline: &Outline, expression: &Expression, changes: &mut Vec<Change>) {
    let tokens = outline.within(expression.span);
    let is_literal = outline.skip(tokens.start) == tokens.end && !outline.is_word(tokens.start);
    let is_statement = outline.blocks.iter().any(|block| {
        block.statements.split_last().is_some_and(|(_, others)| others.contains(&tokens))
    });
    if is_statement || (is_literal && tokens.len() <= 3) || outline.before(tokens.start) == "$" {
        return;
    }
    let mut offer = |pass, texts: &[&str]| {
        changes.extend(
            texts.iter().map(|&text| Change::new(pass, [Edit::replace(expression.span, text)])),
        );
    };
    match expression.ty.map(simplest) {
        None => offer(Pass::Guess, &["0", "\"\"", "null", "true", "TODO()"]),
        Some(values) if values.is_empty() => offer(Pass::Guess, &["TODO()", "0"]),
        Some(values) => offer(Pass::Simplest, &values),
    }
}

/// Makes `box()` of one expression, with literals for the variables that it takes from round it.
fn extract(
    outline: &Outline,
    binders: &BTreeSet<usize>,
    all: &[Expression],
    expression: &Expression,
) -> Option<Change> {
    const FEWEST_TOKENS: usize = 4;
    let tokens = Some(outline.within(expression.span)).filter(|it| it.len() >= FEWEST_TOKENS)?;
    let mut top_level = outline.declarations.iter().filter(|it| outline.is_top_level(it));
    let owner = top_level.find(|owner| owner.tokens.contains(&tokens.start))?;
    let bound_in = |range| BTreeSet::from_iter(binders.range(range).map(|&it| outline.text(it)));
    let outer = &bound_in(owner.tokens.clone()) - &bound_in(tokens.clone());
    let mut edits = vec![
        outline.replace(owner.tokens.start..tokens.start, "fun box(): String {\n"),
        Edit::replace(
            Span::new(expression.span.end, outline.span(owner.tokens.clone()).end),
            "\nreturn \"OK\"\n}",
        ),
    ];
    let entry = outline.top_level_function("box").filter(|entry| entry.keyword != owner.keyword);
    edits.extend(entry.map(|entry| outline.delete(entry.tokens.clone())));
    for token in tokens.filter(|&it| outline.is_word(it) && outer.contains(outline.text(it))) {
        let span = outline.span(token..token + 1);
        let ty = all.iter().find(|variable| variable.span == span)?.ty?;
        edits.push(Edit::replace(span, *simplest(ty).first()?));
    }
    Some(Change::new(Pass::Extract, edits).about(expression.span))
}

fn simplest(ty: &Type) -> Vec<&'static str> {
    let mut values = match (&ty.shape, ty.builtin_name()) {
        (Shape::Function(_), _) => vec!["{}"],
        (_, Some("Boolean")) => vec!["true", "false"],
        (_, Some("String")) => vec!["\"OK\"", "\"\""],
        (_, Some("Int")) => vec!["0", "1"],
        (_, name) => Vec::from_iter(name.and_then(simplest_of_written)),
    };
    if ty.is_nullable() {
        values.insert(0, "null");
    }
    values
}

pub fn simplest_of_written(ty: &str) -> Option<&'static str> {
    Some(match ty {
        "Int" | "Short" | "Byte" | "Any" | "Number" => "0",
        "UInt" | "UShort" | "UByte" => "0u",
        "Long" => "0L",
        "ULong" => "0uL",
        "Double" => "0.0",
        "Float" => "0f",
        "Char" => "'a'",
        "Boolean" => "true",
        "String" | "CharSequence" => "\"OK\"",
        "Unit" => "Unit",
        _ if ty.ends_with('?') => "null",
        _ => return None,
    })
}

/// The statements of a block take the place of the statement, expression or body that holds it.
fn unwrap_blocks(outline: &Outline, expressions: &[Expression], changes: &mut Vec<Change>) {
    for block in outline.blocks.iter().filter(|block| !block.statements.is_empty()) {
        let Some(open) = block.brace() else { continue };
        let (group, content) = (outline.span(outline.group(open)), outline.span(block.content()));
        let statements = outline.blocks.iter().flat_map(|outer| &outer.statements);
        let holders = statements.filter(|statement| statement.contains(&open)).rev();
        for holder in holders.take(BLIND_LEVELS) {
            let pass = if block.is_code() { Pass::Hoist } else { Pass::BlindHoist };
            let is_declared = outline.declarations.iter().any(|declaration| {
                declaration.tokens.start == holder.start
                    && !outline.blocks[declaration.block].is_code()
            });
            if !(is_declared && block.is_code()) {
                changes.push(Change::hoist(pass, outline.span(holder.clone()), content));
            }
        }
        if !block.is_code() {
            continue;
        }
        if block.statements.len() == 1 && ["else", ")", "->", "do"].contains(&outline.before(open))
        {
            let is_function_body = outline.declarations.iter().any(|d| d.body == Some(open));
            let equals = Edit::insert(group.start, if is_function_body { "= " } else { "" });
            let pass = if is_function_body { Pass::Inline } else { Pass::Brackets };
            let mut change = Change::hoist(pass, group, content);
            change.edits.push(equals);
            changes.push(change);
        }
        let holders = expressions.iter().rev().filter(|whole| whole.span.contains(group));
        for whole in holders.skip(2).take(FITTING_LEVELS).filter(|_| block.statements.len() > 1) {
            let edits = [
                Edit::replace(Span::new(whole.span.start, content.start), "run {"),
                Edit::replace(Span::new(content.end, whole.span.end), "}"),
            ];
            changes.push(Change::new(Pass::BlindHoist, edits));
        }
        let function = outline.declarations.iter().rev().find(|function| {
            function.value.as_ref().is_some_and(|value| value.contains(&open))
                && function.parameters.is_some()
        });
        if let Some((list, function)) = function.and_then(|f| Some((f.parameters?, f))) {
            let edits = [
                outline.replace(outline.skip(list)..block.content().start, "{"),
                outline.replace(block.inside.end..function.tokens.end, "}"),
            ];
            changes.push(Change::new(Pass::Hoist, edits));
        }
    }
}

fn parentheses(outline: &Outline, open: usize) -> Option<Change> {
    let follows_operand = match outline.kind(open.wrapping_sub(1)) {
        Kind::Word => {
            !["return", "else", "in", "to", "by", "throw"].contains(&outline.before(open))
        }
        kind => matches!(kind, Kind::Close(_)),
    };
    let groups = outline.opens(open, "(")
        && (!follows_operand || outline.starts_line(open))
        && !outline.inside(open).is_empty()
        && outline.text(outline.skip(open)) != "->";
    let (whole, part) = (outline.group(open), outline.inside(open));
    groups.then(|| Change::hoist(Pass::Brackets, outline.span(whole), outline.span(part)))
}

/// A long message says no more than a short one.
fn string(outline: &Outline, open: usize) -> Option<Change> {
    const SHORT: &str = "\"Fail\"";
    let source = Some(outline.group(open))
        .filter(|_| outline.opens_string(open))
        .map(|t| outline.source(t))?;
    let is_result = ["return", "else"].contains(&outline.before(open))
        || outline.text(outline.skip(open)) == "else"
        || source.to_lowercase().contains("fail");
    let short = if is_result { SHORT } else { "\"a\"" };
    (source.len() > SHORT.len() || source.contains('$'))
        .then(|| Change::new(Pass::Simplest, [outline.replace(outline.group(open), short)]))
}
