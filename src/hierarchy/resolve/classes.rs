//! The rules for a class as a whole: its kind, its supertypes and its type parameters.

use super::resolved::Resolved;
use crate::hierarchy::model::*;
use crate::specimen;
use std::collections::BTreeSet;

/// Whether every id names something, and the types and members are ones that can be declared.
pub fn is_well_formed(model: &Hierarchy) -> bool {
    let is_linked = model.nodes.iter().all(|(id, node)| {
        node.supertypes.iter().all(|it| it < id && model.nodes.contains_key(it))
            && node.declarations.keys().all(|it| model.members.contains_key(it))
    });
    let is_bounded = |(index, slot): (usize, &Slot)| match &slot.middle {
        Some(Middle::Bound(bound)) => {
            specimen::bounds(&slot.leaf, slot_type(index)).contains(bound)
        }
        _ => true,
    };
    is_linked
        && model.slots.iter().enumerate().all(is_bounded)
        && model.members.iter().all(|(id, member)| is_declarable(model, *id, member))
}

fn is_declarable(model: &Hierarchy, id: MemberId, member: &Member) -> bool {
    let is_valid = |(index, input): (usize, &Input)| match input.role {
        Role::Context | Role::Receiver => true,
        Role::Parameter => !member.is_property,
        // `vararg a: Int` is an `IntArray`, and so overrides no `vararg a: T`.
        Role::Vararg => {
            let element = model.concrete(&input.ty);
            let is_special = element.is_primitive() && input.ty.mentions_parameters();
            let is_bounded =
                model.slots.iter().any(|it| matches!(it.middle, Some(Middle::Bound(_))));
            index + 1 == member.inputs.len()
                && !(member.is_property
                    || is_special
                    || is_bounded
                    || specimen::is_mangled(&element))
        }
    };
    let namesakes =
        model.members.iter().filter(|(other, it)| **other > id && it.name == member.name);
    member.inputs.iter().enumerate().all(is_valid)
        && member.inputs.is_sorted_by_key(|input| input.role)
        && namesakes.into_iter().all(|(_, other)| is_overload(model, member, other))
}

/// Overloads must differ on the JVM wherever they differ in Kotlin, and agree where they meet.
fn is_overload(model: &Hierarchy, one: &Member, other: &Member) -> bool {
    let ([generic], [special]) = (&one.inputs[..], &other.inputs[..]) else {
        return one.inputs.len() != other.inputs.len();
    };
    let (slot, ty) = (&model.slots[0], &special.ty);
    generic.ty == slot_type(0)
        && slot.middle.is_none()
        && (ty.non_null().is_primitive() || ty.non_null().is_string())
        && *ty == slot.leaf
        && (generic.role, special.role) == (Role::Parameter, Role::Parameter)
        && (&one.result, one.is_suspend) == (&other.result, other.is_suspend)
        && !model.has_java()
}

/// Drops the library's nodes that nothing extends, stubs, and the members that nothing declares.
pub fn drop_unused(model: &mut Hierarchy) {
    let mut needed = BTreeSet::new();
    for (id, node) in model.nodes.iter().rev() {
        if !node.is_library() || needed.contains(id) {
            needed.extend([id].into_iter().chain(&node.supertypes).copied());
        }
    }
    model.nodes.retain(|id, _| needed.contains(id));
    for node in model.nodes.values_mut().filter(|node| !node.is_library()) {
        let is_written = |it: &Declaration| !matches!(it.body, Body::Delegated | Body::Library);
        node.declarations.retain(|id, it| model.members[id].is_tested && is_written(it));
    }
    model.members.retain(|id, _| model.nodes.values().any(|it| it.declarations.contains_key(id)));
}

pub fn settle(resolved: &mut Resolved, id: NodeId) -> Option<()> {
    let mut node = resolved.node(id).clone();
    let mut ancestors = BTreeSet::from([id]);
    let mut seen = BTreeSet::new();
    node.supertypes.retain(|&it| seen.insert(it));
    ancestors.extend(node.supertypes.iter().flat_map(|it| &resolved.ancestors[it]));
    resolved.ancestors.insert(id, ancestors);
    let uses = std::array::from_fn(|slot| settle_stage(resolved, &mut node, slot));
    resolved.uses.insert(id, uses);
    if !node.is_library() {
        if node.kind == Kind::Lambda && !can_be_lambda(resolved, &node) {
            node.kind = Kind::Anonymous;
        }
        node.delegation = node.delegation.filter(|&it| can_delegate(resolved, id, &node, it));
        may_extend(resolved, id, &node).then_some(())?;
    }
    resolved.model.nodes.insert(id, node);
    Some(())
}

/// A subtype is never earlier in a slot's chain than its supertypes. Says whether it uses the slot.
fn settle_stage(resolved: &Resolved, node: &mut Node, slot: usize) -> bool {
    let mut binding = node.supertypes.iter().filter(|it| resolved.uses[it][slot]).peekable();
    let is_inherited = binding.peek().is_some();
    let own = match node.stages[slot] {
        _ if !node.kind.may_be_generic() => Stage::Concrete,
        Stage::Middle if resolved.model.slots[slot].middle.is_none() => Stage::Free,
        stage => stage,
    };
    node.stages[slot] = binding.map(|&it| resolved.node(it).stages[slot]).fold(own, Stage::max);
    let mut types = node.declarations.keys().flat_map(|&it| resolved.member(it).types());
    is_inherited
        || node.stages[slot] != Stage::Concrete
        || types.any(|ty| ty.mentions(&slot_parameter(slot)))
}

fn may_extend(resolved: &Resolved, id: NodeId, node: &Node) -> bool {
    let model = &resolved.model;
    let may_extend = |&above: &NodeId| {
        let kind = &resolved.node(above).kind;
        let is_beside = model.is_in_first_module(above) == model.is_in_first_module(id);
        match kind {
            Kind::Enum => {
                let is_entry = node.kind == Kind::Object && node.origin == Origin::Kotlin;
                is_beside && is_entry && node.supertypes.len() == 1
            }
            _ if kind.is_sealed() => is_beside && !node.is_java() && !node.kind.is_expression(),
            _ => kind.is_inheritable(),
        }
    };
    let classes = node.supertypes.iter().filter(|&&it| !resolved.node(it).kind.is_interface());
    // An enum is comparable already, and has `entries` and `values` of its own.
    let clashes_with_enum = || {
        let inherited = node.supertypes.iter().flat_map(|&above| resolved.members_of(above));
        let mut members = inherited.chain(node.declarations.keys().copied());
        members.any(|it| ["compareTo", "entries", "values"].contains(&&*resolved.member(it).name))
    };
    node.supertypes.iter().all(may_extend)
        && classes.count() <= usize::from(node.kind.may_extend_a_class())
        && match &node.kind {
            Kind::Enum => model.subtypes(id).count() == 1 && !clashes_with_enum(),
            Kind::Value(underlying) => specimen::is_underlying(underlying),
            _ => true,
        }
}

fn can_be_lambda(resolved: &Resolved, node: &Node) -> bool {
    let [above] = node.supertypes[..] else { return false };
    let interface = resolved.node(above);
    let is_plain = |member: &Member| match interface.is_java() {
        true => member.has_only_parameters() && !member.is_suspend,
        false => !member.has_input(Role::Context) && !member.has_input(Role::Vararg),
    };
    (interface.kind == Kind::FunInterface || interface.is_java() && interface.kind.is_interface())
        && resolved.single_abstract_function(above).is_some_and(|it| is_plain(resolved.member(it)))
}

fn can_delegate(resolved: &Resolved, id: NodeId, node: &Node, delegation: Delegation) -> bool {
    let Delegation { interface, target } = delegation;
    // Kotlin does not forward Java's default methods.
    let has_java_default = |&above: &NodeId| {
        let above = resolved.node(above);
        above.is_java() && above.declarations.values().any(|it| it.body != Body::Abstract)
    };
    let fits = |target: NodeId| {
        let Some(other) = resolved.model.nodes.get(&target).filter(|_| target < id) else {
            return false;
        };
        let uses = resolved.uses[&target];
        other.is_instantiable()
            && !other.kind.is_expression()
            && resolved.is_subtype(target, interface)
            && (0..SLOTS).all(|slot| !uses[slot] || other.stages[slot] <= node.stages[slot])
    };
    node.origin == Origin::Kotlin
        && node.kind.may_extend_a_class()
        && node.supertypes.contains(&interface)
        && resolved.node(interface).kind.is_interface()
        && !resolved.ancestors[&interface].iter().any(has_java_default)
        && target.map_or_else(|| is_collection(resolved.node(interface)), fits)
}

fn is_collection(node: &Node) -> bool {
    let Origin::Library(ty) = &node.origin else { return false };
    ty.class_id().is_some_and(|id| id.package() == "kotlin.collections")
}

pub fn settle_fun_interface(resolved: &mut Resolved, id: NodeId) {
    if resolved.single_abstract_function(id).is_none()
        && let Some(node) = resolved.model.nodes.get_mut(&id)
        && node.kind == Kind::FunInterface
    {
        node.kind = Kind::Interface;
    }
}
