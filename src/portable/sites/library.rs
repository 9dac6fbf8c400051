//! Uses of the parts of the library that each platform implements in its own way.

use super::failures::changes_a_collection;
use super::initialisation::has_effects;
use super::type_tests::serialisable;
use super::values::{used_values, without_operands};
use crate::portable::flow::reach;
use crate::portable::names::{self, Patterns, matches};
use crate::portable::site::{Site, Test};
use crate::portable::source::{Source, can_be_wrapped};
use crate::portable::types::{is_general, standard_name};
use crate::skeleton::{Construct, Place, Target};
use crate::syntax::{Edit, Span};
use crate::types::{ClassId, Modifier, Type};

/// The uses of the matching declarations, and the library's work on values of the matching classes.
pub fn uses(source: &Source, patterns: Patterns) -> Vec<Site> {
    let is_of_it = |ty: &Type| {
        ty.contains(&|part| {
            part.class_id().is_some_and(|id| {
                source.skeleton.class(id).is_none() && matches(patterns, &id.dotted())
            })
        })
    };
    let holes = source.holes_where(|hole| {
        let code = source.hole(hole);
        // The property that stands for a Java getter has no target at all.
        let is_library_work =
            matches!(code.construct, Construct::Call | Construct::Property | Construct::Operator)
                && source.targets(hole).all(|target| matches!(target, Target::Library(_)))
                && !source.uses(hole, names::SCOPE_FUNCTIONS);
        !code.must_be_constant
            && !matches!(
                code.construct,
                Construct::Declaration | Construct::Loop | Construct::Object
            )
            && (source.uses(hole, patterns)
                || is_library_work && source.operand_types(hole).any(is_of_it))
    });
    let assigned = |hole: usize| match source.hole(hole) {
        target if target.place == Place::AssignmentTarget => target.parent.unwrap_or(hole),
        _ => hole,
    };
    holes.map(|hole| source.value_site(assigned(hole))).collect()
}

/// Renames each use of a library declaration by `renamed`, which gets its simple name.
fn replaced(
    source: &Source,
    patterns: Patterns,
    renamed: fn(&str) -> Option<&'static str>,
) -> Vec<Site> {
    let written = source.skeleton.references.iter().filter(|it| !it.is_implicit);
    let edits = written.filter_map(|reference| match &reference.target {
        Target::Library(name) if matches(patterns, name) => {
            Some(Edit::replace(reference.span, renamed(source.program.slice(reference.span))?))
        }
        _ => None,
    });
    edits.map(|edit| Site::new(edit.span, Test::Replace(vec![edit]))).collect()
}

pub fn hash_containers(source: &Source) -> Vec<Site> {
    replaced(source, names::HASH_CONTAINERS, |name| match name {
        "HashMap" => Some("LinkedHashMap"),
        "HashSet" => Some("LinkedHashSet"),
        "hashMapOf" => Some("linkedMapOf"),
        "hashSetOf" => Some("linkedSetOf"),
        "toHashSet" => Some("toMutableSet"),
        _ => None,
    })
}

pub fn assertions(source: &Source) -> Vec<Site> {
    replaced(source, names::ASSERT, |_| Some("require"))
}

pub fn unicode(source: &Source) -> Vec<Site> {
    let calls = source.calls(names::UNICODE_TABLES).chain(source.calls(names::CHARACTER_CLASSES));
    used_values(source, calls)
}

pub fn jvm_reflection(source: &Source) -> Vec<Site> {
    [uses(source, names::JVM_REFLECTION), serialisable(source)].concat()
}

/// What is asked of class objects by name, and the comparisons of those that a platform chooses.
pub fn reflection(source: &Source) -> Vec<Site> {
    let is_chosen_by_platform = |ty: &Type| {
        let of = ty.arguments().first().and_then(|it| it.ty());
        standard_name(ty) == Some("KClass")
            && of.and_then(Type::class_id).is_none_or(|id| source.skeleton.class(id).is_none())
    };
    let comparisons = source.holes_where(|hole| {
        (["==", "!=", "===", "!=="].contains(&source.operator(hole))
            || source.uses(hole, names::COMPARING))
            && source.operand_types(hole).filter(|ty| is_chosen_by_platform(ty)).count() > 1
    });
    let comparisons = comparisons.map(|hole| source.value_site(hole));
    comparisons.chain(uses(source, names::REFLECTION)).collect()
}

/// The library calls that call the program back, as often and in whatever order they like.
pub fn callbacks(source: &Source) -> Vec<Site> {
    let declarations = &source.skeleton.declarations;
    let is_container = |id: &ClassId| {
        let supertypes = source.skeleton.class(id).into_iter().flat_map(|it| &it.supertypes);
        supertypes.filter_map(Type::class_id).any(|id| matches(names::CONTAINERS, &id.dotted()))
    };
    let called_back = declarations.callables.iter().filter(|member| {
        let is_seen = if ["equals", "hashCode", "compareTo", "toString"].contains(&&*member.name) {
            member.span.is_some_and(|span| has_effects(source, span))
        } else {
            // A trace shows each call of a container's member, whether or not that has effects.
            member.owner.as_ref().is_some_and(is_container)
        };
        member.has(Modifier::Override) && is_seen
    });
    let classes: Vec<&ClassId> = called_back.filter_map(|member| member.owner.as_ref()).collect();
    let may_be_container = |ty: &Type| {
        let is_one = |id: &ClassId| is_container(id) || matches(names::CONTAINERS, &id.dotted());
        classes.iter().any(|id| is_container(id)) && ty.class_id().is_some_and(is_one)
    };
    let may_be_called = |ty: &Type| {
        !classes.is_empty()
            && (is_general(ty)
                || may_be_container(ty)
                || ty.contains(&|it| it.class_id().is_some_and(|id| classes.contains(&id))))
    };
    let calls = source.holes_where(|hole| {
        // A container's `equals` and `toString` are the library's, and call its other members.
        let has_container = source.operand_types(hole).any(may_be_container);
        let is_implicit =
            matches!(source.hole(hole).construct, Construct::Operator | Construct::Template);
        let is_direct = source.uses(hole, &[".equals", ".hashCode", ".toString", ".compareTo"]);
        let hands_over = (source.uses_library(hole) && (has_container || !is_direct)
            || has_container && is_implicit)
            && source.operand_types(hole).all(|ty| ty.as_function().is_none())
            && source.operand_types(hole).any(may_be_called);
        source.hole(hole).construct != Construct::Loop
            && can_be_wrapped(source.hole(hole))
            && (hands_over || source.uses(hole, names::SORTING))
    });
    calls.map(|hole| source.exception_site(hole, false)).collect()
}

/// The uses of a sub-list or a map entry, in a program that could have changed what lies behind it.
pub fn stale_views(source: &Source) -> Vec<Site> {
    if !changes_a_collection(source) {
        return vec![];
    }
    let is_entry = |ty: &Type| standard_name(ty).is_some_and(|name| name.ends_with("Entry"));
    let is_view = |hole: &usize| {
        let ty = &source.hole(*hole).ty;
        is_general(ty)
            || standard_name(ty).is_some_and(|it| it.ends_with("List") || it.ends_with("Iterator"))
    };
    let sub_lists =
        source.calls(names::STALE_VIEWS).flat_map(|call| reach(source, call, |it| is_view(&it)));
    let entries = source.holes_where(|hole| is_entry(&source.hole(hole).ty));
    let users =
        sub_lists.filter(is_view).chain(entries).filter_map(|view| source.hole(view).parent);
    let mut spans: Vec<Span> = Vec::new();
    let users = users.filter(|&user| {
        let code = source.hole(user);
        let is_new = !spans.contains(&code.span);
        spans.push(code.span);
        is_new
            && can_be_wrapped(code)
            && (source.uses_library(user) || code.construct == Construct::Template)
    });
    // To log a stale view would be to use it.
    users.map(|user| without_operands(source.value_site(user))).collect()
}

/// The classes of the exceptions that the program makes with a message of its own.
pub fn exceptions_with_own_message<'a>(source: &Source<'a>) -> Vec<&'a str> {
    let with_message = source.holes_where(|hole| {
        source.uses_library(hole)
            && source.operand_types(hole).any(|ty| ty.is_class("kotlin/String"))
    });
    let class = |hole: usize| match source.hole(hole).ty.class_id() {
        _ if source.uses(hole, &["kotlin.error"]) => Some("IllegalStateException"),
        Some(id) if source.uses(hole, &[".<init>"]) => Some(id.simple_name()),
        _ => None,
    };
    with_message.filter_map(class).collect()
}
