//! Which local variables can be read at a place without running code or breaking a rule.

use crate::portable::{child, children};
use crate::syntax::Program;
use tree_sitter::Node;

#[derive(Debug, Clone, Copy)]
pub struct Local<'a> {
    pub name: &'a str,
    /// One that is not still hides its namesakes.
    pub is_readable: bool,
}

/// The types that cannot be an alias of a function type, which an inline function may not store.
const PLAIN_TYPES: [&str; 12] = [
    "Int", "Long", "Short", "Byte", "Char", "Boolean", "String", "Double", "Float", "Any", "UInt",
    "ULong",
];

fn local<'a>(program: &'a Program, declaration: Node, is_readable: bool) -> Option<Local<'a>> {
    let name = program.slice(child(declaration, "simple_identifier")?.into());
    let is_function = child(declaration, "function_type").is_some();
    (name != "_").then_some(Local { name, is_readable: is_readable && !is_function })
}

/// The variables of a `val`, a loop, a `when` subject or a lambda's parameter list.
pub fn variables<'a>(program: &'a Program, holder: Node, is_readable: bool) -> Vec<Local<'a>> {
    let each = children(holder).flat_map(|part| match part.kind() {
        "variable_declaration" => local(program, part, is_readable).into_iter().collect(),
        "multi_variable_declaration" => variables(program, part, is_readable),
        _ => vec![],
    });
    each.collect()
}

/// What a statement declares. A delegate runs code, and a variable without a value may get none.
pub fn declared_by<'a>(program: &'a Program, statement: Node) -> Vec<Local<'a>> {
    match statement.kind() {
        "property_declaration" | "destructuring_declaration" => {
            variables(program, statement, child(statement, "=").is_some())
        }
        _ => vec![],
    }
}

/// What a function, a lambda, a loop, a `when` or a `catch` brings into scope for its body.
pub fn bound_by<'a>(program: &'a Program, node: Node) -> Vec<Local<'a>> {
    match node.kind() {
        "function_declaration" | "anonymous_function" | "secondary_constructor" => {
            parameters(program, node)
        }
        "setter" => {
            let parameter = child(node, "parameter_with_optional_type");
            parameter.and_then(|found| local(program, found, false)).into_iter().collect()
        }
        "lambda_literal" => match child(node, "lambda_parameters") {
            Some(list) => variables(program, list, true),
            None => vec![Local { name: "it", is_readable: false }],
        },
        "for_statement" => variables(program, node, true),
        "when_expression" => {
            child(node, "when_subject").map_or(vec![], |subject| variables(program, subject, true))
        }
        "catch_block" => local(program, node, true).into_iter().collect(),
        _ => vec![],
    }
}

fn parameters<'a>(program: &'a Program, function: Node) -> Vec<Local<'a>> {
    let is_inline = child(function, "modifiers")
        .is_some_and(|modifiers| program.slice(modifiers.into()).contains("inline"));
    let has_plain_type = |parameter: Node| {
        let written = children(parameter).last().map_or("", |ty| program.slice(ty.into()));
        let name = written.trim_end_matches('?');
        let is_type_parameter = child(function, "type_parameters").is_some_and(|list| {
            children(list)
                .filter_map(|found| child(found, "type_identifier"))
                .any(|found| program.slice(found.into()) == name)
        });
        PLAIN_TYPES.contains(&name) || is_type_parameter
    };
    let list = child(function, "function_value_parameters").into_iter().flat_map(children);
    list.filter(|part| part.kind() == "parameter")
        .filter_map(|parameter| local(program, parameter, !is_inline || has_plain_type(parameter)))
        .collect()
}
