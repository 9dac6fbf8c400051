//! The language constructs in a program, and grouping reduced programs by them.

use super::outline::{Outline, identifiers};
use crate::syntax::{Language, Node, Tree};
use std::collections::BTreeSet;

/// The most telling first. Signatures hold these names, so they must not change.
const TELLING: &[&str] = &[
    "context parameter",
    "value class",
    "local delegated property",
    "bound reference",
    "spread",
    "tailrec",
    "fun interface",
    "suspend",
    "class delegation",
    "delegated property",
    "inner class",
    "local class",
    "callable reference",
    "unsigned",
    "reified",
    "crossinline",
    "noinline",
    "default lambda",
    "default argument",
    "vararg",
    "inline function",
    "object expression",
    "local function",
    "anonymous function",
    "do-while",
    "finally",
    "try",
    "break or continue",
    "safe call",
    "elvis",
    "destructuring",
    "lateinit",
    "const",
    "enum",
    "sealed",
    "data class",
    "annotation class",
    "secondary constructor",
    "init block",
    "companion",
    "object",
    "accessor",
    "operator",
    "type alias",
    "range",
    "for",
    "while",
    "when",
    "type test",
    "cast",
    "Nothing",
    "floating point",
    "array",
    "Java",
    "modules",
];

/// From so many parameters on, function types share one class on the JVM.
const BIG_ARITY: usize = 23;

/// Constructs that most programs have, and that a reduction leaves or drops by chance.
const EVERYDAY: &[&str] = &[
    "string template",
    "compound assignment",
    "increment",
    "indexing",
    "named argument",
    "inheritance",
    "extension",
    "generics",
    "lambda",
    "nullable type",
];

/// No signature has this name, so it can tell programs apart without changing one.
const JUMP: &str = "jump in expression";

/// Two reduced programs of one kind are taken for one bug from this similarity on.
pub const SAME_BUG: f64 = 0.6;
const EVERYDAY_WEIGHT: f64 = 0.3;

/// The telling constructs of a program, or with none, its everyday ones.
pub fn constructs(tree: &Tree) -> Vec<&'static str> {
    let present = all_constructs(tree);
    let among = |names: &[&'static str]| {
        Vec::from_iter(names.iter().copied().filter(|n| present.contains(n)))
    };
    Some(among(TELLING)).filter(|telling| !telling.is_empty()).unwrap_or_else(|| among(EVERYDAY))
}

/// The names that signatures of format 1 gave such a program in error, since they went by its
/// tokens. A stored signature that lists one still stands for the program.
pub fn misread(tree: &Tree) -> Vec<&'static str> {
    let mistake = |node: Node| {
        let is_in_entry = node.ancestors().nth(1).is_some_and(|it| it.kind() == "ENUM_ENTRY");
        let receiver = node.receiver().map_or("", Node::text);
        Some(match node.kind() {
            "FUN" | "PROPERTY" | "FUNCTION_TYPE_RECEIVER" if receiver.ends_with('?') => "safe call",
            "FUN" if receiver.starts_with('(') => "anonymous function",
            "FUN" if is_in_entry => "local function",
            "CLASS" if is_in_entry => "local class",
            "PROPERTY" if is_in_entry && node.child("PROPERTY_DELEGATE").is_some() => {
                "local delegated property"
            }
            "IMPORT_ALIAS" => "cast",
            "BACKING_FIELD" => "accessor",
            _ => return None,
        })
    };
    tree.nodes().filter_map(mistake).collect()
}

/// What a reduced program is made of: its constructs, and the library names that it calls, extends
/// or is annotated with.
#[derive(Debug, Clone, Default)]
pub struct Makeup(BTreeSet<String>);

impl Makeup {
    pub fn of(tree: &Tree) -> Self {
        let declared = BTreeSet::from_iter(Outline::new(tree).binders().map(Node::text));
        let is_library_call = |name: &Node| {
            let call = name.parent().filter(|parent| parent.kind() == "CALL_EXPRESSION");
            let is_used = name.is_selector()
                || call.is_some_and(|it| it.child("VALUE_ARGUMENT_LIST").is_some());
            name.kind() == "REFERENCE_EXPRESSION" && is_used && !declared.contains(name.text())
        };
        let calls = tree.nodes().filter(is_library_call).map(|name| format!("{}()", name.text()));
        let of_library = |node: Node| {
            let name = identifiers(node).next().map(Node::text).filter(|it| !declared.contains(it));
            match node.kind() {
                "ANNOTATION_ENTRY" => {
                    name.filter(|it| *it != "JvmInline").map(|it| format!("@{it}"))
                }
                "FUNCTION_TYPE" if node.items("VALUE_PARAMETER_LIST").count() >= BIG_ARITY => {
                    Some("big arity".into())
                }
                _ if !node.is_in("SUPER_TYPE_LIST") => None,
                _ if node
                    .child("TYPE_REFERENCE")
                    .is_some_and(|it| it.child("FUNCTION_TYPE").is_some()) =>
                {
                    Some(": function type".into())
                }
                _ => name.map(|it| format!(": {it}")),
            }
        };
        let jump = tree.nodes().any(is_jump_in_expression).then_some(JUMP);
        let names = all_constructs(tree).into_iter().chain(jump).map(String::from);
        Self(names.chain(calls).chain(tree.nodes().filter_map(of_library)).collect())
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    /// From 0 to 1: halfway between the share of both programs and the share of the smaller one that
    /// they have in common. A reduction that got stuck early still holds all that a better one does.
    pub fn similarity(&self, other: &Self) -> f64 {
        let is_telling =
            |name: &str| TELLING.contains(&name) || name == JUMP || name.starts_with(':');
        let weight = |name: &String| if is_telling(name) { 1.0 } else { EVERYDAY_WEIGHT };
        let total = |makeup: &Self| makeup.0.iter().map(weight).sum::<f64>();
        let shared: f64 = self.0.intersection(&other.0).map(weight).sum();
        let (own, others) = (total(self), total(other));
        if shared == 0.0 {
            return f64::from(u8::from(own + others == 0.0));
        }
        (shared / (own + others - shared) + shared / own.min(others)) / 2.0
    }

    #[cfg(feature = "internals")]
    pub fn is_same_bug(&self, other: &Self) -> bool {
        self.similarity(other) >= SAME_BUG
    }
}

fn all_constructs(tree: &Tree) -> BTreeSet<&'static str> {
    let program = tree.program();
    let mut found = BTreeSet::from_iter(tree.nodes().flat_map(of_node).flatten());
    let lists = tree.nodes().filter(|node| node.kind() == "MODIFIER_LIST");
    found.extend(
        lists.flat_map(|list| list.tokens().filter_map(move |(word, _)| of_modifier(list, word))),
    );
    found.extend(program.files().iter().any(|it| it.language == Language::Java).then_some("Java"));
    found.extend((program.modules().len() > 1).then_some("modules"));
    found
}

/// Whether it leaves an argument or a receiver half evaluated.
fn is_jump_in_expression(node: Node) -> bool {
    let is_jump = matches!(node.kind(), "RETURN" | "BREAK" | "CONTINUE" | "THROW");
    let mut around =
        node.ancestors().take_while(|it| !matches!(it.kind(), "FUN" | "FUNCTION_LITERAL"));
    (is_jump || node.text() == "TODO()")
        && around.any(|it| matches!(it.kind(), "VALUE_ARGUMENT" | "CALLABLE_REFERENCE_EXPRESSION"))
}

fn of_modifier(list: Node, word: &str) -> Option<&'static str> {
    Some(match word {
        "value" | "inline" if list.is_in("CLASS") => "value class",
        "data" if list.is_in("CLASS") => "data class",
        "annotation" => "annotation class",
        "inner" => "inner class",
        "fun" => "fun interface",
        "inline" => "inline function",
        _ => return TELLING.iter().copied().find(|&name| name == word),
    })
}

/// What a node is, and what it is besides.
fn of_node(node: Node) -> [Option<&'static str>; 2] {
    let is_local = node.is_in("BLOCK");
    let besides = match node.kind() {
        "FUN" | "PROPERTY" if node.receiver().is_some() && node.name().is_some() => {
            Some("extension")
        }
        "VALUE_PARAMETER" if node.value().is_some_and(|it| it.text().starts_with('{')) => {
            Some("default lambda")
        }
        "DO_WHILE" => Some("while"),
        _ => None,
    };
    let construct = match node.kind() {
        "FUN" if node.name().is_none() => Some("anonymous function"),
        "FUN" => is_local.then_some("local function"),
        "CLASS" => is_local.then_some("local class"),
        "OBJECT_DECLARATION" if node.is_in("OBJECT_LITERAL") => Some("object expression"),
        "OBJECT_DECLARATION" => (!node.has_modifier("companion")).then_some("object"),
        "PROPERTY_DELEGATE" if node.parent().is_some_and(|it| it.is_in("BLOCK")) => {
            Some("local delegated property")
        }
        "VALUE_PARAMETER" => node.value().map(|_| "default argument"),
        "VALUE_ARGUMENT" => node.token("*").map(|_| "spread"),
        "SUPER_TYPE_LIST" => {
            node.parent().filter(|it| !it.is_in("OBJECT_LITERAL")).map(|_| "inheritance")
        }
        "CALLABLE_REFERENCE_EXPRESSION" if is_bound(node) => Some("bound reference"),
        "INTEGER_CONSTANT" => node.text().contains(['u', 'U']).then_some("unsigned"),
        "OPERATION_REFERENCE" => of_operator(node.text()),
        // The functions `suspend` and `context` do what their keywords do.
        "CALL_EXPRESSION" => match node.children().next().map(Node::text) {
            Some("suspend") => Some("suspend"),
            Some("context") => Some("context parameter"),
            _ => None,
        },
        // As stored signatures have it: a loop that destructures has that name alone, and a
        // lambda that does has it not.
        "FOR" => {
            node.child("VALUE_PARAMETER").filter(|it| !it.text().starts_with('(')).map(|_| "for")
        }
        "DESTRUCTURING_DECLARATION" => {
            (!node.parent().is_some_and(|it| it.is_in("VALUE_PARAMETER_LIST")))
                .then_some("destructuring")
        }
        "IDENTIFIER" => of_name(node.text()),
        kind => BY_KIND.iter().find(|(known, _)| *known == kind).map(|(_, name)| *name),
    };
    [construct, besides]
}

/// The constructs that are a kind of node and no more.
const BY_KIND: &[(&str, &str)] = &[
    ("ARRAY_ACCESS_EXPRESSION", "indexing"),
    ("BINARY_WITH_TYPE", "cast"),
    ("BREAK", "break or continue"),
    ("CALLABLE_REFERENCE_EXPRESSION", "callable reference"),
    ("CLASS_INITIALIZER", "init block"),
    ("CONTEXT_PARAMETER_LIST", "context parameter"),
    ("CONTINUE", "break or continue"),
    ("DELEGATED_SUPER_TYPE_ENTRY", "class delegation"),
    ("DO_WHILE", "do-while"),
    ("FINALLY", "finally"),
    ("FLOAT_CONSTANT", "floating point"),
    ("IS_EXPRESSION", "type test"),
    ("LAMBDA_EXPRESSION", "lambda"),
    ("LONG_STRING_TEMPLATE_ENTRY", "string template"),
    ("NULLABLE_TYPE", "nullable type"),
    ("PROPERTY_ACCESSOR", "accessor"),
    ("PROPERTY_DELEGATE", "delegated property"),
    ("SAFE_ACCESS_EXPRESSION", "safe call"),
    ("SECONDARY_CONSTRUCTOR", "secondary constructor"),
    ("SHORT_STRING_TEMPLATE_ENTRY", "string template"),
    ("TRY", "try"),
    ("TYPEALIAS", "type alias"),
    ("TYPE_PARAMETER_LIST", "generics"),
    ("VALUE_ARGUMENT_NAME", "named argument"),
    ("WHEN", "when"),
    ("WHEN_CONDITION_IS_PATTERN", "type test"),
    ("WHILE", "while"),
];

/// Without types, a receiver that is written as a type's name is taken for one.
fn is_bound(reference: Node) -> bool {
    let receiver = reference.children().rev().nth(1);
    let last =
        receiver.map(|it| it.children().next_back().filter(|_| it.is_qualified()).unwrap_or(it));
    last.is_some_and(|last| {
        let is_name =
            last.kind() == "REFERENCE_EXPRESSION" && last.text().starts_with(char::is_uppercase);
        !is_name && !last.text().ends_with('>') && reference.token("?").is_none()
    })
}

fn of_operator(operator: &str) -> Option<&'static str> {
    Some(match operator {
        "?:" => "elvis",
        ".." | "..<" => "range",
        "+=" | "-=" | "*=" | "/=" | "%=" => "compound assignment",
        "++" | "--" => "increment",
        _ => return None,
    })
}

fn of_name(name: &str) -> Option<&'static str> {
    let lower = name.to_lowercase();
    Some(match name {
        "until" | "downTo" => "range",
        "Double" | "Float" => "floating point",
        "Nothing" => "Nothing",
        _ if ["uint", "ulong", "ushort", "ubyte"].iter().any(|ty| lower.contains(ty)) => "unsigned",
        _ if name.ends_with("Array") || name.ends_with("rrayOf") => "array",
        _ => return None,
    })
}
