//! `is` and `as`, whose outcome depends on the classes that a platform has at run time.

use super::values::{boxed_comparisons, when_condition};
use crate::portable::flow::reach;
use crate::portable::site::Site;
use crate::portable::source::{Source, can_be_wrapped};
use crate::portable::types::{is_platform_class, is_scalar};
use crate::skeleton::{Construct, Place, Target};
use crate::syntax::{Node, Span};
use crate::types::{ParameterId, Shape, Type};

/// JS has one run-time type for these and `Int`.
const LIKE_INT_ON_JS: &[&str] = &["Byte", "Short", "Float", "Double"];

/// What a written type is at run time.
enum Tested<'a> {
    Function,
    Library(&'a str),
    /// A type alias or a type parameter.
    StandIn,
    Own,
}

fn tested<'a>(source: &Source<'a>, written: Node) -> Tested<'a> {
    let mut parts = written.descendants();
    let Some(ty) = parts.find(|it| matches!(it.kind(), "USER_TYPE" | "FUNCTION_TYPE")) else {
        return Tested::Own;
    };
    let Some(name) = ty.child("REFERENCE_EXPRESSION") else { return Tested::Function };
    match source.skeleton.references_in(name.span()).next().map(|it| &it.target) {
        Some(Target::Library(name)) => Tested::Library(name),
        Some(Target::Class(_)) => Tested::Own,
        _ => Tested::StandIn,
    }
}

/// The tests against a type that `is_open` accepts, or that could stand for one.
fn tests_against(source: &Source, is_open: impl Fn(&Tested) -> bool) -> Vec<Site> {
    let arguments = source.nodes(&["TYPE_PROJECTION", "TYPEALIAS"]);
    let is_written = arguments
        .filter_map(|it| it.child("TYPE_REFERENCE"))
        .any(|it| is_open(&tested(source, it)));
    let is_inferred = source.skeleton.holes.iter().any(|hole| {
        let name = hole.ty.class_id().map(|id| id.dotted());
        let kind = name.as_deref().map_or(Tested::Function, Tested::Library);
        matches!(hole.place, Place::Argument | Place::Receiver)
            && (name.is_some() || hole.ty.as_function().is_some())
            && is_open(&kind)
    });
    let has_stand_ins = is_written || is_inferred;
    let mut sites = Vec::new();
    for test in source.nodes(&["IS_EXPRESSION", "BINARY_WITH_TYPE", "WHEN_CONDITION_IS_PATTERN"]) {
        let Some(written) = test.child("TYPE_REFERENCE") else { continue };
        let kind = tested(source, written);
        if !(is_open(&kind) || has_stand_ins && matches!(kind, Tested::StandIn)) {
            continue;
        }
        sites.extend(match test.kind() {
            "WHEN_CONDITION_IS_PATTERN" => when_condition(source, test, test.text()),
            _ if test.operator() == "as" => {
                source.hole_of(test).map(|hole| source.exception_site(hole, true))
            }
            _ => source.hole_of(test).map(|hole| source.value_site(hole)),
        });
    }
    let by_library = source.calls(&["filterIsInstance", "isInstance"]).filter(|_| has_stand_ins);
    sites.extend(by_library.map(|hole| source.value_site(hole)));
    sites
}

pub fn boxed_numbers(source: &Source) -> Vec<Site> {
    let is_number = |name: &str| {
        name.strip_prefix("kotlin.").is_some_and(|it| it == "Int" || LIKE_INT_ON_JS.contains(&it))
    };
    let names_one =
        source.skeleton.library_names().any(|it| is_number(it) && &**it != "kotlin.Int");
    if !names_one && !source.has_values_of(LIKE_INT_ON_JS) {
        return vec![];
    }
    let tests = tests_against(source, |kind| matches!(kind, Tested::Library(it) if is_number(it)));
    [tests, boxed_comparisons(source)].concat()
}

pub fn platform_types(source: &Source) -> Vec<Site> {
    tests_against(source, |kind| match kind {
        Tested::Function => true,
        Tested::Library(name) => is_platform_class(name),
        _ => false,
    })
}

/// Whether a lambda is serialisable depends on how it is compiled.
pub fn serialisable(source: &Source) -> Vec<Site> {
    tests_against(source, |kind| matches!(kind, Tested::Library("java.io.Serializable")))
}

fn casts(source: &Source) -> impl Iterator<Item = usize> {
    source.holes_where(|hole| source.hole(hole).construct == Construct::Cast)
}

pub fn non_null_casts(source: &Source) -> Vec<Site> {
    let may_be_null = |ty: &Type| ty.is_nullable() || ty.as_parameter().is_some();
    let failing = casts(source).filter(|&hole| {
        source.operator(hole) == "as"
            && !source.hole(hole).ty.is_nullable()
            && source.operand_types(hole).any(may_be_null)
    });
    failing.map(|hole| source.exception_site(hole, true)).collect()
}

fn is_reified(source: &Source, id: &ParameterId) -> bool {
    let mut declared = source.skeleton.scopes.iter().flat_map(|scope| &scope.type_parameters);
    declared.any(|parameter| parameter.id == *id && parameter.is_reified)
}

/// Whether a cast promises more than can be checked at run time.
fn is_unchecked(source: &Source, cast: usize) -> bool {
    let to = &source.hole(cast).ty;
    let from = source.operand_types(cast).next();
    match &to.shape {
        _ if from.is_some_and(|from| from.shape == to.shape && !from.is_nullable()) => false,
        Shape::Parameter(id) => !is_reified(source, id),
        Shape::Class { arguments, .. } => {
            arguments.iter().any(|argument| argument.ty().is_some())
                && from.is_none_or(|from| from.arguments() != arguments)
        }
        _ => true,
    }
}

/// The unchecked casts, and the statements in which their values can turn out to be wrong.
pub fn unchecked_casts(source: &Source) -> Vec<Site> {
    let is_unsafe = |span: Span| {
        let mut targets = source.skeleton.references_in(span).map(|it| &it.target);
        targets.any(|it| matches!(it, Target::Library(name) if &**name == "kotlin.UnsafeVariance"))
    };
    let unsafe_calls = source.holes_where(|hole| {
        source.uses(hole, &["unsafeCast"])
            || source.targets(hole).any(|target| match target {
                Target::Callable(index) => source.callable(*index).span.is_some_and(is_unsafe),
                _ => false,
            })
    });
    // What the library computes from a value is of the type that it says.
    let carries = |hole: usize| {
        let code = source.hole(hole);
        !is_scalar(&code.ty)
            || !matches!(code.construct, Construct::Operator | Construct::Template)
            || source.node(hole).is_some_and(|it| it.kind() == "ARRAY_ACCESS_EXPRESSION")
    };
    let mut sites = Vec::new();
    for cast in casts(source).filter(|&cast| is_unchecked(source, cast)).chain(unsafe_calls) {
        let origin = source.exception_site(cast, false);
        let mut statements: Vec<Span> = (reach(source, cast, carries).into_iter())
            .filter_map(|hole| whole_expression(source, hole))
            .collect();
        statements.sort();
        statements.dedup();
        let effects = statements.into_iter().filter(|&span| span != origin.span);
        sites.extend(effects.map(|span| Site { origin: origin.span, ..source.region(span) }));
        sites.push(origin);
    }
    sites
}

/// The largest expression round a hole that is no more than one statement.
fn whole_expression(source: &Source, hole: usize) -> Option<Span> {
    let mut whole = None;
    for outer in [hole].into_iter().chain(source.skeleton.ancestors(hole)) {
        let code = source.hole(outer);
        if can_be_wrapped(code) {
            whole = Some(code.span);
        }
        if matches!(
            code.place,
            Place::Statement | Place::Result | Place::Initialiser | Place::Branch
        ) {
            break;
        }
    }
    whole
}
