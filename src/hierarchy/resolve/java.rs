//! What Java can declare, inherit and call. javac sees Kotlin's classes as the JVM has them, without
//! their bridges, so signatures must agree there and not only in Kotlin.

use super::resolved::{Resolved, Site};
use crate::hierarchy::bases;
use crate::hierarchy::model::*;
use crate::specimen;
use std::collections::BTreeSet;

/// `None` if the node is Java's and javac would refuse it, or its members would be ill-defined.
pub fn check(resolved: &Resolved, id: NodeId) -> Option<()> {
    let (model, node) = (&resolved.model, resolved.node(id));
    let Origin::Java { is_raw, .. } = node.origin else {
        return resolved
            .members_of(id)
            .all(|it| can_inherit_from_java(resolved, (id, it)))
            .then_some(());
    };
    let above =
        || resolved.ancestors[&id].iter().filter(|&&it| it != id).map(|&it| resolved.node(it));
    let is_nameable = |&above: &NodeId| match &resolved.node(above).origin {
        Origin::Library(ty) => bases::java_name(ty).is_some(),
        _ => true,
    };
    // Without default methods, only Kotlin's compiler can inherit a Kotlin interface's bodies.
    let has_body = |it: &Node| it.declarations.values().any(|it| it.body != Body::Abstract);
    let has_defaults = above().chain([node]).any(|it| it.kind.is_interface() && has_body(it));
    let is_below_raw = above().any(|it| matches!(it.origin, Origin::Java { is_raw: true, .. }));
    let is_valid = matches!(node.kind, Kind::Interface | Kind::Abstract | Kind::Open | Kind::Final)
        && has_java_slots(resolved, id)
        && node.supertypes.iter().all(is_nameable)
        && !(has_defaults && model.has(Switch::DefaultsDisabled))
        && (!is_raw || can_be_raw(resolved, id))
        && (!is_below_raw || node.supertypes.len() == 1)
        && resolved.members_of(id).all(|member| can_have(resolved, (id, member)));
    is_valid.then_some(())
}

/// Whether a Kotlin class can have this member, given what Java has declared of it.
fn can_inherit_from_java(resolved: &Resolved, at @ (id, member): Site) -> bool {
    let lineage = resolved.lineage(at);
    let of_java = Vec::from_iter(lineage.iter().filter(|site| resolved.node(site.0).is_java()));
    if !resolved.node(id).declarations.contains_key(&member) {
        // Without an override, Kotlin keeps its own `Int` and Java's `Integer` apart.
        let Some(own) = resolved.implementation(at) else { return true };
        let inputs = |site| {
            unboxed_positions(resolved, site).into_iter().take(resolved.member(member).inputs.len())
        };
        let is_boxed = |java: Site, other| {
            (of_java.contains(&&java) || is_from_jdk(resolved.node(java.0)))
                && inputs(java).zip(inputs(other)).any(|(java, other)| other && !java)
        };
        return !resolved.sites(at).any(|site| is_boxed(site, own) || is_boxed(own, site));
    }
    // An override keeps Java's name, and a value class over `Any` would give it its bridge's signature.
    !of_java.iter().any(|site| {
        let (member, node) = (resolved.member(site.1), resolved.node(site.0));
        member
            .types()
            .any(|ty| specimen::is_value_class_over_object(&resolved.model.at(ty, node.stages)))
    })
}

fn is_from_jdk(node: &Node) -> bool {
    matches!(&node.origin, Origin::Library(ty) if bases::is_from_jdk(ty))
}

/// A raw supertype is the same as a generic one if every type argument is `Any?`.
fn can_be_raw(resolved: &Resolved, id: NodeId) -> bool {
    let (model, node) = (&resolved.model, resolved.node(id));
    let is_top = |slot: usize| {
        let is_top =
            model.slots[slot].leaf.is_class("kotlin/Any") && model.slots[slot].leaf.is_nullable();
        !resolved.uses[&id][slot] || is_top && model.slots[slot].middle.is_none()
    };
    let is_erased_alike = |member: MemberId| {
        let mut types = resolved.member(member).types();
        types.all(|ty| ty.parts().is_empty() || specimen::underlying(ty).is_some())
    };
    matches!(node.supertypes[..], [above] if resolved.node(above).stages != CONCRETE)
        && node.stages == CONCRETE
        && (0..SLOTS).all(is_top)
        && resolved.members_of(id).all(is_erased_alike)
}

fn can_have(resolved: &Resolved, at @ (id, member): Site) -> bool {
    let (node, lineage) = (resolved.node(id), resolved.lineage(at));
    let is_declared = node.declarations.contains_key(&member);
    let is_library = |site: &Site| resolved.node(site.0).is_library();
    if !is_declared && node.supertypes.len() == 1 && node.kind.may_be_abstract() {
        return true;
    }
    if lineage.iter().any(is_library) {
        let is_jdk = |site: Site| is_from_jdk(resolved.node(site.0));
        let is_of_kotlin_class =
            |site: &Site| !resolved.node(site.0).kind.is_interface() && !is_jdk(*site);
        return lineage.iter().all(is_library)
            && !lineage.iter().any(is_of_kotlin_class)
            && (node.kind.may_be_abstract() || resolved.sites(at).all(is_jdk));
    }
    // A Kotlin class has a method for each default that it inherits, and that one would win.
    let is_default = |site: Site| resolved.node(site.0).kind.is_interface() && site.0 != id;
    let is_kotlin_class = |&above: &NodeId| {
        let node = resolved.node(above);
        !node.kind.is_interface()
            && !node.is_java()
            && resolved.implementation((above, member)).is_some()
    };
    let is_shadowed = resolved.sites(at).all(is_default)
        && node.supertypes.len() > 1
        && resolved.ancestors[&id].iter().any(is_kotlin_class);
    // Java cannot introduce a property, and would give a `var` the nullability of a wider `val`.
    let is_widened = lineage.iter().any(|&site| resolved.declaration(site).width > 0);
    let is_no_property = is_declared && (lineage.len() == 1 || is_widened && resolved.is_var(at));

    has_java_signature(resolved, at)
        && !is_shadowed
        && !(is_no_property && resolved.member(member).is_property)
}

fn has_java_signature(resolved: &Resolved, at: Site) -> bool {
    let (model, member) = (&resolved.model, resolved.member(at.1));
    let is_mangled = |&site: &Site| {
        let node = resolved.node(site.0);
        let result = member.result_at(resolved.declaration(site).width);
        let mut types = member.inputs.iter().map(|it| &it.ty).chain([&result]);
        !node.is_java() && types.any(|ty| specimen::is_mangled(&model.at(ty, node.stages)))
    };
    let crashes_javac = member.is_property && model.concrete(&member.result).is_unit();
    let lineage = resolved.lineage(at);
    member.has_only_parameters()
        && !member.is_suspend
        && !member.has_library_name
        && member.types().all(|ty| specimen::is_java_type(&model.concrete(ty)))
        && !crashes_javac
        && !lineage.iter().any(is_mangled)
        && BTreeSet::from_iter(lineage.iter().map(|&it| unboxed_positions(resolved, it))).len() == 1
}

/// For each input of a declaration and then its result, whether the JVM has a primitive or `void`.
pub fn unboxed_positions(resolved: &Resolved, site: Site) -> Vec<bool> {
    let (node, member) = (resolved.node(site.0), resolved.member(site.1));
    let overridden = resolved.lineage(site).into_iter().find(|other| other.0 != site.0);
    let boxes = match (&node.origin, overridden) {
        (Origin::Java { .. }, Some(root)) => return unboxed_positions(resolved, root),
        (Origin::Java { boxes, .. }, None) => *boxes,
        _ => false,
    };
    let at = |ty| resolved.model.at(ty, node.stages);
    let result = &member.result_at(resolved.declaration(site).width);
    let inputs = member.inputs.iter().map(|input| at(&input.ty).is_primitive() && !boxes);
    let is_void = at(result).is_unit() && !member.is_property;
    inputs.chain([is_void || at(result).is_primitive() && !boxes]).collect()
}

pub fn is_callable_from_java(resolved: &Resolved, at @ (view, _): Site) -> bool {
    let (model, node) = (&resolved.model, resolved.node(view));
    !matches!(node.kind, Kind::Value(_) | Kind::Inner | Kind::Anonymous)
        && has_java_slots(resolved, view)
        && model.members.values().filter(|it| it.name == resolved.member(at.1).name).count() == 1
        && has_java_signature(resolved, at)
}

/// Whether Java can write each type parameter that the class uses, at every stage.
fn has_java_slots(resolved: &Resolved, id: NodeId) -> bool {
    let is_java = |slot: &Slot| {
        specimen::is_java_type(&slot.leaf)
            && match &slot.middle {
                Some(Middle::Bound(bound)) => {
                    matches!(bound.builtin_name(), Some("Any" | "Number" | "CharSequence"))
                }
                Some(Middle::Wrapper(wrapper)) => specimen::is_java_type(wrapper),
                None => true,
            }
    };
    resolved.model.slots.iter().zip(resolved.uses[&id]).all(|(slot, uses)| !uses || is_java(slot))
}
