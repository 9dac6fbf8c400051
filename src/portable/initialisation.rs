//! Finds the hazards of initialisation order. Calls are followed by name, which errs on the safe side.

use super::source::{Source, child, children};
use crate::syntax::{Span, descendants};
use std::collections::{BTreeMap, BTreeSet};
use tree_sitter::Node;

const CLASSES: &[&str] = &[
    "class_declaration",
    "object_declaration",
    "companion_object",
    "object_literal",
    "enum_entry",
];

/// Code that runs while its owner, a class or a file, is being initialised.
#[derive(Clone, Copy)]
struct Initialiser<'a> {
    declaration: Node<'a>,
    code: Node<'a>,
    owner: Node<'a>,
}

/// The class or file that a declaration is a member of; `None` for a local one.
fn owner_of(declaration: Node<'_>) -> Option<Node<'_>> {
    let parent = declaration.parent()?;
    match parent.kind() {
        "source_file" => Some(parent),
        "class_body" | "enum_class_body" | "primary_constructor" => parent.parent(),
        kind if CLASSES.contains(&kind) => Some(parent),
        _ => None,
    }
}

fn initial_value<'a>(source: &Source, property: Node<'a>) -> Option<Node<'a>> {
    let value = child(property, "=").and_then(|sign| sign.next_named_sibling());
    value
        .or_else(|| child(property, "property_delegate"))
        .filter(|_| !source.has_modifier(property, "const"))
}

fn initialisers<'a>(source: &Source<'a>) -> Vec<Initialiser<'a>> {
    let kinds =
        &["property_declaration", "anonymous_initializer", "enum_entry", "constructor_invocation"];
    let initialiser = |node: Node<'a>| {
        let (declaration, code) = match node.kind() {
            "property_declaration" => (node, initial_value(source, node)?),
            "enum_entry" => (node, child(node, "value_arguments")?),
            "constructor_invocation" => (node.parent()?, child(node, "value_arguments")?),
            _ => (node, node),
        };
        let is_deferred = code.kind() == "lambda_literal"
            || source.text(code).strip_prefix("by").is_some_and(|by| by.trim().starts_with("lazy"));
        (!is_deferred).then_some(Initialiser { declaration, code, owner: owner_of(declaration)? })
    };
    source.nodes(kinds).filter_map(initialiser).collect()
}

fn is_static(owner: Node) -> bool {
    ["source_file", "object_declaration", "companion_object"].contains(&owner.kind())
}

fn runs_once(initialiser: &Initialiser) -> bool {
    let owner = initialiser.owner;
    is_static(owner) || owner.kind() == "enum_entry" || child(owner, "enum").is_some()
}

/// The program's members and top-level declarations by name.
struct Members<'a>(BTreeMap<&'a str, Vec<Node<'a>>>);

impl<'a> Members<'a> {
    fn of(source: &Source<'a>) -> Self {
        let kinds = &[
            "function_declaration",
            "property_declaration",
            "class_parameter",
            "class_declaration",
            "object_declaration",
            "enum_entry",
        ];
        let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for node in source.nodes(kinds) {
            let is_member = node.kind() == "class_declaration" || owner_of(node).is_some();
            if let Some(name) = source.name_of(node).filter(|_| is_member) {
                by_name.entry(name).or_default().push(node);
            }
        }
        Self(by_name)
    }

    /// The declarations that running `code` could use. With `on_this`, only those of its own object.
    fn reached(&self, source: &Source<'a>, code: Node<'a>, on_this: bool) -> Vec<Node<'a>> {
        let (mut seen, mut reached, mut pending) = (BTreeSet::new(), Vec::new(), vec![code]);
        while let Some(code) = pending.pop() {
            let used = source.identifiers_in(code).filter(|&name| is_use(source, name, on_this));
            for name in used.map(|name| source.text(name)).filter(|name| seen.insert(*name)) {
                for &member in self.0.get(name).into_iter().flatten() {
                    reached.push(member);
                    pending.extend(code_run_by_using(member, on_this));
                }
            }
        }
        reached
    }
}

fn is_use(source: &Source, name: Node, on_this: bool) -> bool {
    let Some(parent) = name.parent() else { return false };
    let is_assigned = |node: Node| {
        node.kind() == "directly_assignable_expression"
            && node.next_sibling().is_some_and(|sign| sign.kind() == "=")
    };
    match parent.kind() {
        "variable_declaration" | "parameter" | "function_declaration" => false,
        "navigation_suffix" => {
            let receiver = parent.prev_named_sibling().map_or("", |node| source.text(node));
            let is_own = receiver.starts_with("this") || receiver.starts_with("super");
            (is_own || !on_this) && !parent.parent().is_some_and(is_assigned)
        }
        "user_type" => {
            parent.parent().is_some_and(|outer| outer.kind() == "constructor_invocation")
        }
        _ => !is_assigned(parent),
    }
}

fn code_run_by_using(member: Node<'_>, on_this: bool) -> Vec<Node<'_>> {
    match member.kind() {
        "function_declaration" => vec![member],
        "property_declaration" => {
            let accessors =
                std::iter::successors(member.next_named_sibling(), Node::next_named_sibling)
                    .take_while(|next| ["getter", "setter"].contains(&next.kind()));
            let own = children(member).filter(|part| ["getter", "setter"].contains(&part.kind()));
            own.chain(accessors).collect()
        }
        "class_declaration" | "object_declaration" if !on_this => {
            let body = child(member, "class_body").or_else(|| child(member, "enum_class_body"));
            let parts = children(member).filter(|&part| Some(part) != body);
            let parts = parts.chain(body.into_iter().flat_map(children));
            parts
                .filter(|part| !["function_declaration", "type_identifier"].contains(&part.kind()))
                .collect()
        }
        _ => vec![],
    }
}

fn is_stored(source: &Source, member: Node) -> bool {
    match member.kind() {
        "property_declaration" => {
            !source.has_modifier(member, "const")
                && !source.has_modifier(member, "lateinit")
                && !source.has_modifier(member, "abstract")
                && (initial_value(source, member).is_some()
                    || code_run_by_using(member, true).is_empty())
        }
        "class_parameter" => child(member, "binding_pattern_kind").is_some(),
        kind => kind == "enum_entry",
    }
}

/// The initialisers that could read a property before it has its value.
pub fn early_reads(source: &Source) -> Vec<Span> {
    let members = Members::of(source);
    let is_hazard = |initialiser: &Initialiser| {
        let Initialiser { declaration, code, owner } = *initialiser;
        let is_extensible =
            ["open", "abstract", "sealed"].iter().any(|m| source.has_modifier(owner, m))
                || child(owner, "enum").is_some();
        let is_unset = |member: Node| {
            let is_own = owner_of(member) == Some(owner);
            let is_later = member.kind() != "class_parameter"
                && member.start_byte() >= declaration.start_byte();
            let is_inner = runs_once(initialiser)
                && Span::from(owner).contains(member.into())
                && owner_of(member).is_some_and(|inner| inner.kind() == "companion_object");
            is_stored(source, member)
                && if is_own {
                    is_later
                } else {
                    is_inner || is_extensible && in_subclass(source, member, owner)
                }
        };
        let leaks_this = descendants(code).any(|node| {
            node.kind() == "this_expression"
                && node.next_sibling().is_none_or(|next| next.kind() != "navigation_suffix")
        });
        let on_this = !runs_once(initialiser) && !leaks_this;
        let reached = members.reached(source, code, on_this);
        let shadows = |member: Node| is_named_by_parameter(source, member, owner, code);
        let needs_itself = owner.kind() == "object_declaration"
            && declaration.kind() == "delegation_specifier"
            && reached.contains(&owner);
        needs_itself || reached.into_iter().any(|member| is_unset(member) && !shadows(member))
    };
    initialisers(source).into_iter().filter(is_hazard).map(|found| found.code.into()).collect()
}

/// Whether `member` belongs to a class with a superclass, which could be `owner`.
fn in_subclass(source: &Source, member: Node, owner: Node) -> bool {
    owner_of(member).is_some_and(|class| {
        class.kind() == "enum_entry"
            || children(class).any(|part| {
                part.kind() == "delegation_specifier"
                    && (child(part, "constructor_invocation").is_some()
                        || source
                            .name_of(owner)
                            .is_some_and(|name| source.text(part).starts_with(name)))
            })
    })
}

/// In `class A(x: Int) { val x = x }` the initialiser reads the parameter.
fn is_named_by_parameter(source: &Source, member: Node, owner: Node, code: Node) -> bool {
    let name = source.name_of(member);
    let calls = descendants(code).any(|node| node.kind() == "call_expression");
    let mut parameters = child(owner, "primary_constructor").into_iter().flat_map(children);
    !calls
        && parameters.any(|parameter| {
            source.name_of(parameter) == name && child(parameter, "binding_pattern_kind").is_none()
        })
}

/// The initialisers of the chosen owners that do something besides making a value.
fn with_effects(source: &Source, is_chosen: impl Fn(&Initialiser) -> bool) -> Vec<Span> {
    let members = Members::of(source);
    let has_effects = |initialiser: &Initialiser| {
        let acts = |node: Node| ["assignment", "++", "--"].contains(&node.kind());
        initialiser.declaration.kind() != "property_declaration"
            || descendants(initialiser.code).any(acts)
            || source.text(initialiser.code).contains('{')
            || source.text(initialiser.code).contains("print")
            || !members.reached(source, initialiser.code, false).is_empty()
    };
    let chosen = initialisers(source).into_iter().filter(is_chosen);
    chosen.filter(has_effects).map(|found| found.code.into()).collect()
}

/// The file of `box` is initialised before it runs on every platform; other files are not.
pub fn top_level_effects(source: &Source) -> Vec<Span> {
    let has_box = |file: Node| children(file).any(|node| source.name_of(node) == Some("box"));
    with_effects(source, |found| found.owner.kind() == "source_file" && !has_box(found.owner))
}

pub fn companion_effects(source: &Source) -> Vec<Span> {
    let has_constants = |object: Node| {
        let mut members = child(object, "class_body").into_iter().flat_map(children);
        members.any(|member| source.has_modifier(member, "const"))
    };
    let found = with_effects(source, |found| match found.owner.kind() {
        "companion_object" => true,
        "object_declaration" => has_constants(found.owner),
        _ => false,
    });
    [found, source.unread(&["companion"])].concat()
}

/// The initialisers that run once and could throw.
pub fn static_code(source: &Source) -> Vec<Span> {
    let is_literal = |code: Node| code.kind().ends_with("_literal") && code.named_child_count() < 2;
    let once = initialisers(source).into_iter().filter(runs_once);
    let running = once.filter(|found| !is_literal(found.code)).map(|found| found.code.into());
    running.chain(source.unread(&["object", "enum"])).collect()
}
