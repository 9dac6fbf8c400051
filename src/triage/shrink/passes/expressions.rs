//! Replacing an expression with a part of it, or with the simplest one of its type.

use crate::skeleton::{Place, Skeleton};
use crate::syntax::{Edit, Node, Span, TokenKind};
use crate::triage::outline::{Outline, braces, content, statements};
use crate::triage::shrink::change::{Change, Pass};
use crate::triage::shrink::tuning::{BLIND_LEVELS, FEWEST_EXTRACTED_TOKENS, FITTING_LEVELS};
use crate::types::{Shape, Type};
use std::collections::BTreeSet;

struct Expression<'a> {
    span: Span,
    ty: Option<&'a Type>,
    /// Its value is unused or sets an inferred type, so an expression of any type may do.
    takes_any_type: bool,
}

/// The skeleton's expressions where there is one, else the tree's. With `may_extract`, `box()` may be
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
    let unchangeable =
        BTreeSet::from_iter(outline.tree.nodes().flat_map(needing_no_literal).map(Node::code_span));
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
        if !unchangeable.contains(&part.span) {
            replacements(outline, part, changes);
        }
    }
    if may_extract {
        let binders = Vec::from_iter(outline.binders());
        changes.extend(
            expressions.iter().filter_map(|it| extract(outline, &binders, &expressions, it)),
        );
    }
    for node in outline.tree.nodes() {
        unwrap_block(node, &expressions, changes);
        changes.extend(parentheses(node));
        changes.extend(string(node));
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
    let expression = |node: Node| Expression {
        span: node.code_span(),
        ty: None,
        takes_any_type: node.is_in("BLOCK"),
    };
    outline.tree.nodes().filter(|&node| is_expression(node)).map(expression).collect()
}

fn is_expression(node: Node) -> bool {
    const NAMING: [&str; 6] = [
        "TYPE_REFERENCE",
        "TYPE_CONSTRAINT",
        "VALUE_ARGUMENT_NAME",
        "THIS_EXPRESSION",
        "IMPORT_LIST",
        "PACKAGE_DIRECTIVE",
    ];
    let is_callee = node.kind() == "REFERENCE_EXPRESSION" && node.is_in("CALL_EXPRESSION");
    node.is_code()
        && node.kind() != "BLOCK"
        && (!node.is_declaration() || node.is_in("BLOCK"))
        && !(is_callee || node.is_selector() || node.is_assigned())
        && !node.ancestors().any(|outer| NAMING.contains(&outer.kind()))
}

/// The parts of a node where a literal gains nothing: statements that can go, and the `x` of `$x`.
fn needing_no_literal(node: Node<'_>) -> Vec<Node<'_>> {
    match node.kind() {
        "SHORT_STRING_TEMPLATE_ENTRY" => node.children().collect(),
        "BLOCK" => node.children().rev().skip(1).collect(),
        _ => vec![],
    }
}

fn replacements(outline: &Outline, expression: &Expression, changes: &mut Vec<Change>) {
    let is_literal = match outline.tokens_in(expression.span) {
        [only] => only.kind != TokenKind::Word,
        [open, _] | [open, _, _] => open.kind == TokenKind::Open,
        _ => false,
    };
    if is_literal {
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
    binders: &[Node],
    all: &[Expression],
    expression: &Expression,
) -> Option<Change> {
    let (span, tokens) = (expression.span, outline.tokens_in(expression.span));
    let is_owner = |it: &&Node| it.is_top_level() && it.code_span().contains(span);
    let owner = outline
        .declarations
        .iter()
        .find(is_owner)
        .filter(|_| tokens.len() >= FEWEST_EXTRACTED_TOKENS)?;
    let bound_in = |part: Span| {
        BTreeSet::from_iter(
            binders.iter().filter(|it| part.contains(it.span())).map(|it| it.text()),
        )
    };
    let outer = &bound_in(owner.span()) - &bound_in(span);
    let mut edits = vec![
        Edit::replace(Span::new(owner.span().start, span.start), "fun box(): String {\n"),
        Edit::replace(Span::new(span.end, owner.code_span().end), "\nreturn \"OK\"\n}"),
    ];
    edits.extend(
        outline.entry.filter(|entry| entry != owner).map(|it| Edit::delete(it.code_span())),
    );
    for token in tokens.iter().filter(|it| it.kind == TokenKind::Word && outer.contains(it.text)) {
        let span = token.span();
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
fn unwrap_block(block: Node, expressions: &[Expression], changes: &mut Vec<Change>) {
    let inside = statements(block);
    let Some((group, content)) = content(&inside).and_then(|it| Some((braces(block)?, it))) else {
        return;
    };
    let is_code = block.kind() == "BLOCK";
    let is_statement = |node: &Node| {
        ["FILE", "CLASS_BODY", "BLOCK"].iter().any(|it| node.is_in(it))
            || node.kind() == "WHEN_ENTRY"
    };
    for holder in
        std::iter::once(block).chain(block.ancestors()).filter(is_statement).take(BLIND_LEVELS)
    {
        if !(is_code && holder.is_declaration() && !holder.is_in("BLOCK")) {
            let pass = if is_code { Pass::Hoist } else { Pass::BlindHoist };
            changes.push(Change::hoist(pass, holder.code_span(), content));
        }
    }
    if !is_code {
        return;
    }
    match block.parent().map_or("", Node::kind) {
        _ if inside.len() > 1 => {
            let holders = expressions.iter().rev().filter(|whole| whole.span.contains(group));
            for whole in holders.skip(BLIND_LEVELS).take(FITTING_LEVELS) {
                changes
                    .push(Change::new(Pass::BlindHoist, round(whole.span, content, "run {", "}")));
            }
        }
        "THEN" | "ELSE" | "BODY" | "WHEN_ENTRY" => {
            changes.push(Change::hoist(Pass::Brackets, group, content))
        }
        "FUN" | "PROPERTY_ACCESSOR" => {
            changes.push(Change::new(Pass::Inline, round(group, content, "= ", "")))
        }
        _ => {}
    }
    let function = block
        .ancestors()
        .find(|it| it.kind() == "FUN" && it.is_declaration() && it.value().is_some());
    if let Some((function, list)) =
        function.and_then(|it| Some((it, it.child("VALUE_PARAMETER_LIST")?)))
        && list.span().end <= group.start
    {
        let body = Span::new(list.span().end, function.code_span().end);
        changes.push(Change::new(Pass::Hoist, round(body, content, "{", "}")));
    }
}

/// Replaces the text of `whole` on either side of `part`.
fn round(whole: Span, part: Span, before: &str, after: &str) -> [Edit; 2] {
    [
        Edit::replace(Span::new(whole.start, part.start), before),
        Edit::replace(Span::new(part.end, whole.end), after),
    ]
}

fn parentheses(node: Node) -> Option<Change> {
    ["PARENTHESIZED", "TYPE_REFERENCE", "NULLABLE_TYPE"].contains(&node.kind()).then_some(())?;
    let sides = [node.token("(")?, node.token(")")?];
    Some(Change::new(Pass::Brackets, sides.map(Edit::delete)))
}

/// A long message says no more than a short one.
fn string(node: Node) -> Option<Change> {
    const SHORT: &str = "\"Fail\"";
    let source = Some(node.text()).filter(|_| node.kind() == "STRING_TEMPLATE")?;
    let is_result = ["RETURN", "THEN", "ELSE"].iter().any(|place| node.is_in(place))
        || source.to_lowercase().contains("fail");
    let short = if is_result { SHORT } else { "\"a\"" };
    (source.len() > SHORT.len() || source.contains('$'))
        .then(|| Change::new(Pass::Simplest, [Edit::replace(node.span(), short)]))
}
