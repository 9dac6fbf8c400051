//! Which local variables can be read at a place without running code or breaking a rule.

use crate::syntax::Node;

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

/// The variables of a `val` or a parameter, which may be destructured.
fn variables(holder: Node<'_>, is_readable: bool) -> Vec<Local<'_>> {
    let holder = match holder.kind() {
        "VALUE_PARAMETER" => holder.child("DESTRUCTURING_DECLARATION").unwrap_or(holder),
        _ => holder,
    };
    let entries = holder.children().filter(|part| part.kind() == "DESTRUCTURING_DECLARATION_ENTRY");
    let each = entries.chain([holder]).filter_map(|variable| {
        let name = variable.child("IDENTIFIER")?.text();
        let function = variable.child("TYPE_REFERENCE").and_then(|ty| ty.child("FUNCTION_TYPE"));
        (name != "_").then_some(Local { name, is_readable: is_readable && function.is_none() })
    });
    each.collect()
}

/// What a statement declares. A delegate runs code, and a variable without a value may get none.
pub fn declared_by(statement: Node<'_>) -> Vec<Local<'_>> {
    match statement.kind() {
        "PROPERTY" | "DESTRUCTURING_DECLARATION" => {
            variables(statement, statement.token("=").is_some())
        }
        _ => vec![],
    }
}

/// What a function, a lambda, a loop, a `when` or a `catch` brings into scope for its body.
pub fn bound_by(node: Node<'_>) -> Vec<Local<'_>> {
    let list = node.child("VALUE_PARAMETER_LIST");
    let parameters = list.into_iter().flat_map(Node::children);
    let own = |kind| node.child(kind).map_or(vec![], |variable| variables(variable, true));
    match node.kind() {
        "FUN" | "SECONDARY_CONSTRUCTOR" => {
            let is_inline = node.has_modifier("inline");
            // Context parameters are not printed, but they hide their namesakes.
            let contexts =
                node.child("MODIFIER_LIST").and_then(|it| it.child("CONTEXT_PARAMETER_LIST"));
            let hidden =
                contexts.into_iter().flat_map(Node::children).flat_map(|it| variables(it, false));
            let own =
                parameters.flat_map(|it| variables(it, !is_inline || has_plain_type(node, it)));
            hidden.chain(own).collect()
        }
        "FUNCTION_LITERAL" if list.is_none() => vec![Local { name: "it", is_readable: false }],
        "FUNCTION_LITERAL" | "CATCH" => parameters.flat_map(|it| variables(it, true)).collect(),
        "PROPERTY_ACCESSOR" => parameters.flat_map(|it| variables(it, false)).collect(),
        "FOR" => own("VALUE_PARAMETER"),
        "WHEN" => own("PROPERTY"),
        _ => vec![],
    }
}

fn has_plain_type(function: Node, parameter: Node) -> bool {
    let name = parameter.child("TYPE_REFERENCE").map_or("", Node::text).trim_end_matches('?');
    let mut own = function.child("TYPE_PARAMETER_LIST").into_iter().flat_map(Node::children);
    PLAIN_TYPES.contains(&name) || own.any(|parameter| parameter.name() == Some(name))
}
