//! The library's special supertypes as nodes, with their members from the library index.

use super::model::*;
use crate::types::{Callable, Type, Visibility};
use crate::types::{CallableKind, ClassKind, ClassTable, Declarations, Library, Modifier, Shape};
use rand::Rng;
use rand::seq::IndexedRandom;
use std::collections::BTreeMap;

/// The classes of Kotlin's library, each with its name in Java if that means the same type.
const KOTLIN: &[(&str, Option<&str>)] = &[
    ("kotlin/collections/Iterator", None),
    ("kotlin/collections/MutableIterator", Some("java.util.Iterator")),
    ("kotlin/collections/Collection", None),
    ("kotlin/collections/MutableCollection", Some("java.util.Collection")),
    ("kotlin/collections/List", None),
    ("kotlin/collections/MutableList", Some("java.util.List")),
    ("kotlin/collections/Set", None),
    ("kotlin/collections/MutableSet", Some("java.util.Set")),
    ("kotlin/collections/Map", None),
    ("kotlin/collections/MutableMap", Some("java.util.Map")),
    ("kotlin/collections/Map.Entry", None),
    ("kotlin/collections/MutableMap.MutableEntry", Some("java.util.Map.Entry")),
    ("kotlin/collections/AbstractCollection", None),
    ("kotlin/collections/AbstractList", None),
    ("kotlin/collections/AbstractMap", None),
    ("kotlin/collections/AbstractMutableList", None),
    ("kotlin/collections/AbstractMutableSet", None),
    ("kotlin/collections/AbstractMutableMap", None),
    ("kotlin/CharSequence", Some("CharSequence")),
    ("kotlin/Comparable", Some("Comparable")),
    ("kotlin/Number", Some("Number")),
];

/// The JDK's classes, which the index lacks: each with its interface and what it leaves abstract.
const JDK: &[(&str, &str, &[&str])] = &[
    ("java.util.ArrayList", "MutableList", &[]),
    ("java.util.HashSet", "MutableSet", &[]),
    ("java.util.HashMap", "MutableMap", &[]),
    ("java.util.TreeMap", "MutableMap", &[]),
    ("java.util.AbstractCollection", "MutableCollection", &["size", "iterator"]),
    ("java.util.AbstractList", "MutableList", &["size", "get"]),
    ("java.util.AbstractMap", "MutableMap", &["entries"]),
];

/// The members that answer for an argument of any type.
const TYPE_SAFE: [&str; 7] =
    ["contains", "indexOf", "lastIndexOf", "remove", "containsKey", "containsValue", "get"];

pub fn is_from_jdk(ty: &Type) -> bool {
    JDK.iter().any(|(id, ..)| ty.is_class(id))
}

pub fn java_name(ty: &Type) -> Option<&'static str> {
    let of_kotlin = KOTLIN.iter().find(|(id, _)| ty.is_class(id)).and_then(|(_, java)| *java);
    of_kotlin.or(JDK.iter().map(|(id, ..)| *id).find(|id| ty.is_class(id)))
}

/// For a library member that takes an element of any type, the slot of that element.
pub fn element_slot(member: &Member) -> Option<usize> {
    let [input] = &member.inputs[..] else { return None };
    (0..SLOTS).find(|&slot| input.ty == slot_type(slot) && TYPE_SAFE.contains(&&*member.name))
}

/// Adds a supertype from the library, with all that is above it.
pub fn add_base(
    model: &mut Hierarchy,
    library: &Library,
    allows_jdk: bool,
    random: &mut impl Rng,
) -> Option<NodeId> {
    let no_program = Declarations::default();
    let mut importer = Importer { model, table: ClassTable::new(library, &no_program) };
    match random.random_range(0..10) {
        0 => importer.add_function_type(random),
        1..=3 if allows_jdk => importer.add_jdk_class(*JDK.choose(random)?),
        _ => importer.add(&importer.over_slots(KOTLIN.choose(random)?.0)?),
    }
}

struct Importer<'a> {
    model: &'a mut Hierarchy,
    table: ClassTable<'a>,
}

impl Importer<'_> {
    fn over_slots(&self, id: &str) -> Option<Type> {
        let class = self.table.class_of(&Type::class(id))?;
        Some(Type::generic(id, (0..class.type_parameters.len()).map(slot_type)))
    }

    fn push(&mut self, ty: &Type, mut node: Node) -> Option<NodeId> {
        for slot in (0..SLOTS).filter(|&slot| !ty.mentions(&slot_parameter(slot))) {
            node.stages[slot] = Stage::Concrete;
        }
        let id = self.model.nodes.len().try_into().ok()?;
        self.model.nodes.insert(id, node);
        Some(id)
    }

    fn add(&mut self, ty: &Type) -> Option<NodeId> {
        let origin = Origin::Library(ty.clone());
        if let Some((&id, _)) = self.model.nodes.iter().find(|(_, node)| node.origin == origin) {
            return Some(id);
        }
        let (class, bindings) = (self.table.class_of(ty)?, self.table.bindings(ty));
        let is_interface = class.kind == ClassKind::Interface;
        let mut node =
            Node::new(if is_interface { Kind::Interface } else { Kind::Abstract }, origin);
        // The platforms put different markers and classes above these, so a superclass is no node.
        let mut inherited = BTreeMap::new();
        for supertype in class.supertypes.iter().map(|it| bindings.apply(it)) {
            let is_shared =
                supertype.class_id().is_some_and(|id| id.package() == "kotlin.collections");
            let Some(above) = is_shared.then(|| self.add(&supertype)).flatten() else { continue };
            if self.model.nodes[&above].kind.is_interface() {
                node.supertypes.push(above);
            } else if let Some(superclass) = self.model.nodes.remove(&above) {
                node.supertypes.extend(superclass.supertypes);
                inherited = superclass.declarations;
            }
        }
        let is_root = is_interface || node.supertypes.is_empty();
        for callable in self.table.members(&class.id).into_iter().filter(|it| is_portable(it)) {
            let member = member_of(callable, &|ty| bindings.capture(ty));
            let is_abstract = callable.has(Modifier::Abstract);
            let id = match self.find(&member) {
                Some(id) => id,
                None if is_root && is_abstract => self.insert(member.clone())?,
                None => continue,
            };
            self.narrow(id, &member.result);
            let body = if is_abstract { Body::Abstract } else { Body::Library };
            node.declarations.entry(id).or_insert(Declaration { body, ..Declaration::default() });
        }
        // On the JVM it may extend a class that the index lacks, whose abstract members would win
        // over an interface's bodies.
        for id in self.model.members.keys().filter(|_| !is_interface) {
            let body = inherited.get(id).map_or(Body::Abstract, |it| it.body);
            node.declarations.entry(*id).or_insert(Declaration { body, ..Default::default() });
        }
        self.push(ty, node)
    }

    fn add_jdk_class(&mut self, (id, interface, left): (&str, &str, &[&str])) -> Option<NodeId> {
        let interface = self.over_slots(&format!("kotlin/collections/{interface}"))?;
        let ty = Type::generic(id, interface.parts().into_iter().cloned());
        let kind = if left.is_empty() { Kind::Open } else { Kind::Abstract };
        let mut node = Node::new(kind, Origin::Library(ty.clone()));
        node.supertypes.push(self.add(&interface)?);
        for (&id, member) in &self.model.members {
            let body = if left.contains(&&*member.name) { Body::Abstract } else { Body::Library };
            node.declarations.insert(id, Declaration { body, ..Declaration::default() });
        }
        self.push(&ty, node)
    }

    fn add_function_type(&mut self, random: &mut impl Rng) -> Option<NodeId> {
        let parameters = Vec::from_iter(random.random_ratio(2, 3).then(|| slot_type(0)));
        let (result, is_suspend) = (slot_type(parameters.len()), random.random_ratio(1, 3));
        let mut ty = Type::function(parameters.clone(), result.clone());
        if let Shape::Function(function) = &mut ty.shape {
            function.is_suspend = is_suspend;
        }
        let input = |ty| Input { role: Role::Parameter, name: "p1".into(), ty };
        let invoke = self.insert(Member {
            name: "invoke".into(),
            has_library_name: true,
            is_property: false,
            is_suspend,
            inputs: parameters.into_iter().map(input).collect(),
            result,
            wider_results: vec![],
            is_tested: false,
        })?;
        let mut node = Node::new(Kind::Interface, Origin::Library(ty.clone()));
        node.declarations
            .insert(invoke, Declaration { body: Body::Abstract, ..Default::default() });
        self.push(&ty, node)
    }

    fn find(&self, wanted: &Member) -> Option<MemberId> {
        let inputs = |member: &Member| Vec::from_iter(member.inputs.iter().map(|it| it.ty.clone()));
        let mut all = self.model.members.iter();
        all.find(|(_, it)| it.name == wanted.name && inputs(it) == inputs(wanted)).map(|it| *it.0)
    }

    fn insert(&mut self, member: Member) -> Option<MemberId> {
        let id = self.model.members.len().try_into().ok()?;
        self.model.members.insert(id, member);
        Some(id)
    }

    /// Makes `result` the member's narrowest if it is, which widens the declarations so far.
    fn narrow(&mut self, id: MemberId, result: &Type) {
        let Some(member) = self.model.members.get_mut(&id) else { return };
        if member.result != *result && !member.wider_results.contains(result) {
            member.wider_results.insert(0, std::mem::replace(&mut member.result, result.clone()));
            let nodes = self.model.nodes.values_mut();
            nodes.filter_map(|node| node.declarations.get_mut(&id)).for_each(|it| it.width += 1);
        }
    }
}

fn is_portable(callable: &Callable) -> bool {
    matches!(callable.kind, CallableKind::Function | CallableKind::Val)
        && callable.visibility == Visibility::Public
        && !callable.has(Modifier::NeedsOptIn)
        && !["equals", "hashCode", "toString"].contains(&&*callable.name)
}

fn member_of(callable: &Callable, over_slots: &dyn Fn(&Type) -> Type) -> Member {
    let inputs = callable.parameters.iter().map(|parameter| Input {
        role: Role::Parameter,
        name: parameter.name.to_string(),
        ty: over_slots(&parameter.ty),
    });
    Member {
        name: callable.name.to_string(),
        has_library_name: true,
        is_property: callable.is_value(),
        is_suspend: false,
        inputs: inputs.collect(),
        result: over_slots(&callable.result),
        wider_results: vec![],
        is_tested: false,
    }
}
