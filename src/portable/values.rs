//! Finds the hazards that lie in operations on values.

use super::source::{Source, child, children};
use super::types::{has_stable_identity, standard_name};
use super::{names, renders_portably};
use crate::skeleton::Construct;
use crate::syntax::{Platform, Span, descendants};
use crate::types::{Shape, Type};
use tree_sitter::Node;

/// JS has one run-time type for these and `Int`.
const LIKE_INT_ON_JS: &[&str] = &["Byte", "Short", "Float", "Double"];

/// Whether values of this type are held in boxes, where their own class decides equality.
fn is_boxed(ty: Option<&Type>) -> bool {
    ty.is_none_or(|ty| {
        ty.contains(&|part| {
            !matches!(part.shape, Shape::Class { .. })
                || matches!(part.builtin_name(), Some("Any" | "Number" | "Comparable"))
        })
    })
}

fn operands(node: Node<'_>) -> [Node<'_>; 2] {
    [children(node).next().unwrap_or(node), children(node).last().unwrap_or(node)]
}

/// The equalities, other than those with `null`.
fn equalities<'a>(source: &'a Source) -> impl Iterator<Item = Node<'a>> {
    let has_null = |node| operands(node).iter().any(|side| source.text(*side) == "null");
    source.nodes(&["equality_expression"]).filter(move |&node| !has_null(node))
}

/// Each `is` and `as`, with the text of its type.
fn type_tests<'a>(source: &'a Source) -> impl Iterator<Item = (Node<'a>, &'a str)> {
    let tests = source.nodes(&["check_expression", "as_expression", "type_test"]);
    tests
        .filter(|&test| child(test, "in").is_none())
        .map(|test| (test, source.text(operands(test)[1])))
}

/// The class that a written type names: `Array` for `kotlin.Array<Int>?`.
fn classifier(written: &str) -> &str {
    let name = written.split(['<', '?']).next().unwrap_or_default();
    name.rsplit('.').next().unwrap_or_default().trim()
}

fn type_parameters<'a>(source: &Source<'a>, reified: bool) -> Vec<&'a str> {
    let all = source.nodes(&["type_parameter"]);
    let wanted = all.filter(|&node| source.text(node).contains("reified ") == reified);
    wanted.filter_map(|node| source.name_of(node)).collect()
}

/// The tests whose type is one that `is_hazard` accepts, or could stand for one.
fn tests_against(source: &Source, is_hazard: impl Fn(&str) -> bool) -> Vec<Span> {
    let mut stand_ins = type_parameters(source, true);
    stand_ins.extend(source.nodes(&["type_alias"]).filter_map(|alias| source.name_of(alias)));
    let is_written =
        source.nodes(&["user_type", "function_type"]).any(|ty| is_hazard(source.text(ty)));
    let tests = type_tests(source).filter(|(_, written)| {
        is_hazard(written) || is_written && stand_ins.contains(&classifier(written))
    });
    let by_library = source.words(&["filterIsInstance", "isInstance"]).into_iter();
    tests.map(|(test, _)| test.into()).chain(by_library.filter(|_| is_written)).collect()
}

fn boxed_comparisons(source: &Source) -> Vec<Span> {
    let is_open = |node| is_boxed(source.type_of(node));
    let operators = equalities(source).chain(source.nodes(&["comparison_expression"]));
    let compared = operators.filter(|&node| operands(node).into_iter().any(is_open));
    let subjects = source
        .nodes(&["when_subject"])
        .filter(|&subject| children(subject).filter(Node::is_named).last().is_some_and(is_open));
    let searches = source
        .nodes(&["check_expression"])
        .filter(|&test| child(test, "in").is_some() && operands(test).into_iter().any(is_open));
    let calls = source.words(&[
        "equals",
        "compareTo",
        "assertEquals",
        "assertNotEquals",
        "contains",
        "indexOf",
        "distinct",
        "setOf",
        "toSet",
        "mapOf",
    ]);
    compared.chain(subjects).chain(searches).map(Span::from).chain(calls).collect()
}

pub fn boxed_numbers(source: &Source) -> Vec<Span> {
    if !source.has_floats() && !source.has_values_of(LIKE_INT_ON_JS) {
        return vec![];
    }
    let is_number = |written: &str| {
        classifier(written) == "Int" || LIKE_INT_ON_JS.contains(&classifier(written))
    };
    [tests_against(source, is_number), boxed_comparisons(source)].concat()
}

pub fn boxed_nan(source: &Source) -> Vec<Span> {
    let computes_nan = source.has_floats()
        && (source.nodes(&["/", "%"]).next().is_some() || source.has_word(&["NaN", "fromBits"]));
    if computes_nan { boxed_comparisons(source) } else { vec![] }
}

pub fn float_arithmetic(source: &Source) -> Vec<Span> {
    let is_inexact = |literal: &str| {
        let digits = literal.trim_end_matches(['f', 'F']).replace('_', "");
        digits.parse::<f64>().map_or(true, |value| f64::from(value as f32) != value)
    };
    let Some(skeleton) = source.skeleton else {
        let literals = source.nodes(&["real_literal"]);
        let floats = literals.filter(|&node| source.text(node).ends_with(['f', 'F']));
        return floats.map(Span::from).chain(source.words(&["Float", "toFloat"])).collect();
    };
    let floats = skeleton.holes.iter().filter(|hole| hole.ty.builtin_name() == Some("Float"));
    let computed = floats.filter(|hole| match hole.construct {
        Construct::Literal => is_inexact(source.program.slice(hole.span)),
        Construct::Variable => {
            source.program.slice(Span::new(hole.span.end, hole.span.end + 3)).contains('=')
        }
        _ => true,
    });
    computed.map(|hole| hole.span).collect()
}

pub fn platform_type_tests(source: &Source) -> Vec<Span> {
    tests_against(source, |written| {
        let name = classifier(written);
        let is_reflective = name.strip_prefix('K').is_some_and(|rest| {
            ["Function", "Property", "Mutable", "Callable"].iter().any(|k| rest.starts_with(k))
        });
        written.contains("->")
            || is_reflective
            || name.ends_with("Array")
            || ["Function", "SuspendFunction", "Mutable", "Linked", "Hash"]
                .iter()
                .any(|prefix| name.starts_with(prefix))
            || ["ArrayList", "RandomAccess", "Cloneable", "Comparable", "Number"].contains(&name)
    })
}

pub fn unchecked_casts(source: &Source) -> Vec<Span> {
    let erased = type_parameters(source, false);
    let reified = type_parameters(source, true);
    let is_unchecked = |written: &str| {
        let arguments = written.split_once('<').map_or("", |(_, arguments)| arguments);
        written.contains("->")
            || arguments.contains(char::is_alphabetic)
            || erased.contains(&classifier(written)) && !reified.contains(&classifier(written))
    };
    let casts = type_tests(source)
        .filter(|(test, written)| test.kind() == "as_expression" && is_unchecked(written));
    let mut spans: Vec<Span> = casts.map(|(cast, _)| cast.into()).collect();
    if source.has_word(&["UnsafeVariance", "unsafeCast"]) {
        spans.extend(source.everywhere());
    }
    spans
}

pub fn non_null_casts(source: &Source) -> Vec<Span> {
    let casts = type_tests(source)
        .filter(|(test, written)| child(*test, "as").is_some() && !written.ends_with('?'));
    casts.map(|(cast, _)| cast.into()).collect()
}

pub fn identity(source: &Source) -> Vec<Span> {
    let is_hazard = |&node: &Node| {
        let types = operands(node).map(|side| source.type_of(side));
        let by_identity = children(node).any(|part| ["===", "!=="].contains(&part.kind()));
        let is_function = |ty: &&Type| ty.as_function().is_some();
        types.iter().flatten().any(is_function)
            || by_identity && !types.iter().flatten().any(|ty| has_stable_identity(ty))
    };
    let calls = source.words(&["assertSame", "assertNotSame"]);
    equalities(source).filter(is_hazard).map(Span::from).chain(calls).collect()
}

/// Every platform computes the hashes of strings and integers alike.
pub fn hash_codes(source: &Source) -> Vec<Span> {
    let words: Vec<&str> = names::HASH_CODES.iter().map(|name| &name[1..]).collect();
    let is_hazard = |&name: &Node| {
        let Some(parent) = name.parent() else { return true };
        let receiver = parent.prev_named_sibling().filter(|_| parent.kind() == "navigation_suffix");
        let is_fixed = receiver.and_then(|receiver| source.type_of(receiver)).is_some_and(|ty| {
            ty.builtin_name().is_some_and(|name| !["Unit", "Boolean"].contains(&name))
                && ty.arguments().is_empty()
                && renders_portably(ty)
        });
        parent.kind() != "function_declaration" && !is_fixed
    };
    let named =
        source.nodes(&["simple_identifier"]).filter(|&name| words.contains(&source.text(name)));
    named.filter(is_hazard).map(Span::from).collect()
}

pub fn divisions(source: &Source) -> Vec<Span> {
    let is_hazard = |&node: &Node| {
        let divisor = operands(node)[1];
        children(node).any(|part| ["/", "%", "/=", "%="].contains(&part.kind()))
            && !source.text(divisor).parse::<u64>().is_ok_and(|value| value != 0)
            && !source.type_of(divisor).is_some_and(Type::is_floating)
    };
    let operators = source.nodes(&["multiplicative_expression", "assignment"]).filter(is_hazard);
    operators.map(Span::from).chain(source.words(&["div", "rem", "mod", "floorDiv"])).collect()
}

pub fn js_divisions(source: &Source) -> Vec<Span> {
    let is_checked = source.program.flags().features.get("JsIntegerDivisionCheck") == Some(&true);
    if is_checked { vec![] } else { divisions(source) }
}

pub fn array_sizes(source: &Source) -> Vec<Span> {
    let is_harmless = |argument: &str| {
        argument.parse::<u16>().is_ok() || argument.starts_with('"') && argument.ends_with('"')
    };
    let is_hazard = |&call: &Node| {
        let [callee, suffix] = operands(call);
        let name = classifier(source.text(callee));
        let size = descendants(suffix).find(|node| node.kind() == "value_argument");
        (name.ends_with("Array")
            || ["arrayOfNulls", "copyOf", "ArrayList", "StringBuilder", "List"].contains(&name))
            && size.is_some_and(|size| !is_harmless(source.text(size)))
    };
    source.nodes(&["call_expression"]).filter(is_hazard).map(Span::from).collect()
}

pub fn unicode(source: &Source) -> Vec<Span> {
    let text = source.program.text();
    let leaves_ascii = !text.is_ascii()
        || text.contains("\\u")
        || source.has_word(&["toChar", "Char", "code", "MAX_VALUE"]);
    let mut spans = source.uses(names::UNICODE_TABLES);
    if leaves_ascii {
        spans.extend(source.uses(names::CHARACTER_CLASSES));
    }
    spans
}

pub fn reflection(source: &Source) -> Vec<Span> {
    let literals = source.nodes(&["callable_reference", "navigation_suffix"]);
    let literals = literals.filter(|&node| child(node, "class").is_some()).map(Span::from);
    literals.chain(source.uses(names::REFLECTION)).collect()
}

/// Where the library calls the program back, as often and in whatever order it likes.
pub fn callbacks(source: &Source) -> Vec<Span> {
    let is_container = |&supertype: &Node| {
        let name = classifier(source.text(supertype).split(['(', ' ']).next().unwrap_or_default());
        let is_declared =
            source.nodes(&["class_declaration"]).any(|c| source.name_of(c) == Some(name));
        let kinds = ["List", "Set", "Map", "Collection", "CharSequence", "Entry", "Exception"];
        !is_declared && kinds.iter().any(|kind| name.ends_with(kind))
    };
    let is_called_back = |&function: &Node| {
        let name = source.name_of(function).unwrap_or_default();
        let acts =
            |node: Node| ["assignment", "++", "--", "call_expression"].contains(&node.kind());
        ["equals", "hashCode", "compareTo", "toString"].contains(&name)
            && descendants(function).any(acts)
    };
    let has_members =
        |supertype: &Node| supertype.parent().and_then(|c| child(c, "class_body")).is_some();
    let containers =
        source.nodes(&["delegation_specifier"]).filter(has_members).filter(is_container);
    let functions = source.nodes(&["function_declaration"]).filter(is_called_back);
    containers.chain(functions).map(Span::from).chain(source.uses(names::SORTING)).collect()
}

pub fn stale_views(source: &Source) -> Vec<Span> {
    let holes = source.skeleton.iter().flat_map(|skeleton| &skeleton.holes);
    let entries = holes.filter(|hole| standard_name(&hole.ty) == Some("MutableMap.MutableEntry"));
    entries.map(|hole| hole.span).chain(source.uses(names::STALE_VIEWS)).collect()
}

/// Tests older than the Wasm backend could not list it.
pub fn only_passes_on_jvm(source: &Source) -> Vec<Span> {
    let ignored = source.program.targeted_platforms().without(source.program.platforms());
    let is_ignored = ignored.contains(Platform::Js) || ignored.contains(Platform::Native);
    if is_ignored { source.everywhere() } else { vec![] }
}
