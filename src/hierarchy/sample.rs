//! Drawing a hierarchy at random.

use super::bases;
use super::model::*;
use super::resolve::Resolved;
use super::tuning::{DRAFTS, MOST_CALLS, Size};
use crate::specimen::{self, Palette};
use crate::types::{Library, Type};
use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use std::collections::BTreeSet;

/// Each program has a random subset of these. With most of them off, the rest meet far more often.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Feature {
    Java,
    JavaCallers,
    LibraryBase,
    JdkBases,
    ValueClasses,
    RareKinds,
    Bounds,
    Wrappers,
    SecondSlot,
    Properties,
    Extensions,
    Contexts,
    Suspend,
    Defaults,
    Varargs,
    Overloads,
    Covariance,
    SuperCalls,
    Delegation,
    References,
    DefaultModes,
    Modules,
}

/// How often each is on, in percent, and the first language version in which all of it is stable.
const FEATURES: &[(Feature, u32, (u32, u32))] = &[
    (Feature::Java, 35, (2, 2)),
    (Feature::JavaCallers, 10, (2, 2)),
    (Feature::LibraryBase, 40, (1, 0)),
    (Feature::JdkBases, 50, (1, 0)),
    (Feature::ValueClasses, 70, (1, 9)),
    (Feature::RareKinds, 40, (1, 5)),
    (Feature::Bounds, 30, (1, 0)),
    (Feature::Wrappers, 30, (1, 0)),
    (Feature::SecondSlot, 50, (1, 0)),
    (Feature::Properties, 45, (1, 0)),
    (Feature::Extensions, 30, (1, 0)),
    (Feature::Contexts, 12, (2, 4)),
    (Feature::Suspend, 25, (1, 6)),
    (Feature::Defaults, 20, (1, 0)),
    (Feature::Varargs, 10, (1, 0)),
    (Feature::Overloads, 10, (2, 0)),
    (Feature::Covariance, 30, (1, 0)),
    (Feature::SuperCalls, 45, (1, 0)),
    (Feature::Delegation, 25, (1, 0)),
    (Feature::References, 35, (1, 4)),
    (Feature::DefaultModes, 10, (2, 2)),
    (Feature::Modules, 10, (1, 0)),
];

const SWITCHES: [(Switch, u32); 9] = [
    (Switch::CatchesFailures, 100),
    (Switch::LogsClasses, 100),
    (Switch::LogsArguments, 100),
    (Switch::ChecksResult, 100),
    (Switch::ReallySuspends, 80),
    (Switch::PassesNull, 35),
    (Switch::PassesNestedNull, 40),
    (Switch::FilePerClass, 8),
    (Switch::SubtypesFirst, 15),
];

/// A valid hierarchy with at least one call. `None` if the features that were drawn go ill together.
pub fn sample(
    library: &Library,
    language: (u32, u32),
    size: &Size,
    random: &mut impl Rng,
) -> Option<Resolved> {
    let on = FEATURES.iter().filter(|it| random.random_ratio(it.1, 100) && language >= it.2);
    let features = on.map(|it| it.0).collect();
    let mut sampler = Sampler { library, size, features, random };
    (0..DRAFTS).find_map(|_| {
        let resolved = Resolved::new(sampler.draft()?)?;
        sampler.with_calls(resolved)
    })
}

struct Sampler<'a, R> {
    library: &'a Library,
    size: &'a Size,
    features: BTreeSet<Feature>,
    random: &'a mut R,
}

impl<R: Rng> Sampler<'_, R> {
    fn chance(&mut self, percent: u32) -> bool {
        self.random.random_ratio(percent, 100)
    }

    fn wants(&mut self, feature: Feature, percent: u32) -> bool {
        self.features.contains(&feature) && self.chance(percent)
    }

    fn palette(&self) -> Palette {
        let has = |feature| self.features.contains(&feature);
        let is_for_java = has(Feature::Java) || has(Feature::JavaCallers);
        Palette { has_value_classes: has(Feature::ValueClasses), is_for_java }
    }

    fn draft(&mut self) -> Option<Hierarchy> {
        let (members, nodes, calls, switches, module_boundary) = Default::default();
        let slots = [self.slot(0), self.slot(1)];
        let mut model = Hierarchy { slots, members, nodes, calls, switches, module_boundary };
        model.switches.extend(SWITCHES.iter().filter(|it| self.chance(it.1)).map(|it| it.0));
        if self.wants(Feature::DefaultModes, 100) {
            let modes = [Switch::DefaultsDisabled, Switch::DefaultsWithoutCompatibility];
            model.switches.extend(modes.choose(self.random));
        }
        let mut base = None;
        if self.wants(Feature::LibraryBase, 100) {
            let allows_jdk = self.features.contains(&Feature::JdkBases);
            base = Some(bases::add_base(&mut model, self.library, allows_jdk, self.random)?);
        }
        self.add_members(&mut model)?;
        let first = model.nodes.len() as NodeId;
        let count = self.random.random_range(self.size.classes.clone());
        for left in (0..count).rev() {
            self.add_node(&mut model, base, left == 0);
        }
        if self.wants(Feature::Modules, 100) {
            model.module_boundary = Some(first + self.random.random_range(1..count));
        }
        Some(model)
    }

    fn slot(&mut self, index: usize) -> Slot {
        let (palette, parameter) = (self.palette(), slot_type(index));
        let mut leaf = palette.any(2, self.random);
        let middle = if self.wants(Feature::Overloads, 100) && index == 0 {
            leaf = if self.chance(50) { Type::string() } else { Type::int() };
            None
        } else if self.wants(Feature::Java, 12) {
            // Only this type argument lets a supertype be raw.
            leaf = Type::any().nullable();
            None
        } else if self.wants(Feature::Bounds, 70) {
            specimen::bounds(&leaf, parameter).choose(self.random).cloned().map(Middle::Bound)
        } else if self.wants(Feature::Wrappers, 70) {
            let is_nullable = self.chance(25);
            let wrapper = if is_nullable {
                parameter.nullable()
            } else {
                palette.wrap(parameter, self.random)
            };
            Some(Middle::Wrapper(wrapper))
        } else {
            None
        };
        Slot { leaf, middle }
    }

    /// Some of the library's members if there is a base, and else new ones.
    fn add_members(&mut self, model: &mut Hierarchy) -> Option<()> {
        let of_library = Vec::from_iter(model.members.keys().copied());
        for index in 0..self.random.random_range(self.size.members.clone()) {
            if !of_library.is_empty() && self.chance(90) {
                // The JVM renames or guards the properties and what takes an element.
                let weight = |id: &MemberId| {
                    let member = &model.members[id];
                    let is_generic = member.types().any(|ty| ty.as_parameter().is_some());
                    if member.is_property || is_generic { 3 } else { 1 }
                };
                let id = *of_library.choose_weighted(self.random, weight).ok()?;
                model.members.get_mut(&id)?.is_tested = true;
                continue;
            }
            let mut member = self.member(index);
            if self.wants(Feature::Overloads, 100) && index == 0 && !member.is_property {
                let input = |ty| vec![Input { role: Role::Parameter, name: "a".into(), ty }];
                let generic = Member { inputs: input(slot_type(0)), ..member.clone() };
                model.members.insert(model.members.len() as MemberId, generic);
                member.inputs = input(model.slots[0].leaf.clone());
            }
            model.members.insert(model.members.len() as MemberId, member);
        }
        Some(())
    }

    fn member(&mut self, index: usize) -> Member {
        let is_property = self.wants(Feature::Properties, 60);
        let mut roles = Vec::new();
        roles.extend(self.wants(Feature::Contexts, 50).then_some((Role::Context, "c")));
        roles.extend(self.wants(Feature::Extensions, 50).then_some((Role::Receiver, "this")));
        if !is_property {
            roles.extend(self.chance(75).then_some((Role::Parameter, "a")));
            roles.extend(self.chance(15).then_some((Role::Parameter, "b")));
            roles.extend(self.wants(Feature::Varargs, 40).then_some((Role::Vararg, "rest")));
        }
        let input = |(role, name): (Role, &str)| Input { role, name: name.into(), ty: self.ty() };
        Member {
            inputs: roles.into_iter().map(input).collect(),
            name: if is_property { ["p", "q", "s", "t"] } else { ["f", "g", "h", "k"] }[index % 4]
                .into(),
            has_library_name: false,
            is_property,
            is_suspend: !is_property && self.wants(Feature::Suspend, 60),
            result: if self.chance(12) { Type::unit() } else { self.ty() },
            wider_results: vec![],
            is_tested: true,
        }
    }

    fn ty(&mut self) -> Type {
        let slot = slot_type(usize::from(self.wants(Feature::SecondSlot, 50)));
        match self.random.random_range(0..20) {
            0..=12 => slot,
            13 | 14 => slot.nullable(),
            15 => self.palette().wrap(slot, self.random),
            _ => self.palette().any(1, self.random),
        }
    }

    fn kind(&mut self, is_java: bool, is_last: bool) -> Kind {
        use Kind::*;
        let is_rare = !is_java && self.wants(Feature::RareKinds, if is_last { 80 } else { 35 });
        let mut kinds = match (is_last, is_rare) {
            (false, false) => vec![Interface, Interface, Interface, Abstract, Open, Open],
            (false, true) => vec![FunInterface, FunInterface, SealedInterface, Sealed, Enum],
            (true, false) => vec![Open, Final],
            (true, true) => vec![Object, Data, Inner, Anonymous, Lambda, Lambda],
        };
        if is_last && !is_java && self.wants(Feature::ValueClasses, 25) {
            kinds = vec![Value(self.palette().underlying(1, self.random))];
        }
        kinds.swap_remove(self.random.random_range(0..kinds.len()))
    }

    fn add_node(&mut self, model: &mut Hierarchy, base: Option<NodeId>, is_last: bool) {
        let id = model.nodes.len() as NodeId;
        let is_java = self.wants(Feature::Java, if is_last { 20 } else { 45 });
        let origin = match is_java {
            true => Origin::Java { boxes: self.chance(50), is_raw: false },
            false => Origin::Kotlin,
        };
        let mut node = Node::new(self.kind(is_java, is_last), origin);
        match model.nodes.last_key_value() {
            Some((&above, it)) if it.kind == Kind::Enum => {
                node = Node { supertypes: vec![above], ..Node::new(Kind::Object, Origin::Kotlin) }
            }
            _ => node.supertypes = self.supertypes(model, &node.kind, base, is_last),
        }
        let is_root = node.supertypes.is_empty();
        for slot in 0..SLOTS {
            let mut types = model.members.values().flat_map(Member::types);
            node.stages[slot] = match self.random.random_range(0..20) {
                _ if !types.any(|ty| ty.mentions(&slot_parameter(slot))) => Stage::Concrete,
                0..=6 => Stage::Free,
                7..=10 => Stage::Middle,
                11..=15 if is_root => Stage::Free,
                _ => Stage::Concrete,
            };
        }
        if let Origin::Java { is_raw, .. } = &mut node.origin {
            let is_top = model.slots[0].leaf == Type::any().nullable();
            *is_raw = is_top && node.supertypes.len() == 1 && node.stages == CONCRETE;
        }
        if self.wants(Feature::Delegation, 70) {
            let targets = model.own_nodes().filter(|(_, it)| it.is_instantiable());
            let target = Vec::from_iter(targets.map(|(id, _)| id)).choose(self.random).copied();
            let interface = node.supertypes.choose(self.random);
            node.delegation = interface.map(|&interface| Delegation { interface, target });
        }
        for (&member, it) in model.members.iter().filter(|(_, it)| it.is_tested) {
            // Java cannot declare most members, and one that it did would spoil the draft.
            let is_java = it.has_only_parameters() && !it.is_suspend && !it.has_library_name;
            let is_possible = !node.is_java() || is_java && !(it.is_property && is_root);
            if is_possible && self.chance(if is_root { 70 } else { 35 }) {
                node.declarations.insert(member, self.declaration(&node));
            }
        }
        model.nodes.insert(id, node);
    }

    /// The last class takes in what nothing extends yet, so that the hierarchy hangs together.
    fn supertypes(
        &mut self,
        model: &Hierarchy,
        kind: &Kind,
        base: Option<NodeId>,
        is_last: bool,
    ) -> Vec<NodeId> {
        let mut chosen = Vec::new();
        for (&id, node) in model.nodes.iter().filter(|(_, node)| node.kind.is_inheritable()) {
            let percent = match model.subtypes(id).next() {
                _ if node.kind == Kind::Enum => 0,
                _ if node.is_library() && base != Some(id) => 4,
                None if is_last => 100,
                None => 60,
                Some(_) => 22,
            };
            chosen.extend(self.chance(percent).then_some(id));
        }
        // Of several classes, the latest is most likely to extend the others.
        let class = chosen.iter().copied().rfind(|it| !model.nodes[it].kind.is_interface());
        let class = class.filter(|_| kind.may_extend_a_class());
        chosen.retain(|it| model.nodes[it].kind.is_interface() || Some(*it) == class);
        chosen.shuffle(self.random);
        chosen
    }

    fn declaration(&mut self, node: &Node) -> Declaration {
        let body = match node.supertypes.choose(self.random) {
            Some(&above) if self.wants(Feature::SuperCalls, 70) => Body::Super(above),
            _ if self.chance(if node.kind.is_interface() { 55 } else { 35 }) => Body::Abstract,
            _ if self.chance(25) => Body::Field,
            _ => Body::Plain,
        };
        Declaration {
            body,
            width: if self.wants(Feature::Covariance, 50) {
                self.random.random_range(1..=2)
            } else {
                0
            },
            is_var: self.chance(35),
            is_final: self.chance(15),
            has_default: self.wants(Feature::Defaults, 70),
        }
    }

    fn with_calls(&mut self, mut resolved: Resolved) -> Option<Resolved> {
        let mut calls = resolved.possible_calls();
        let reference = *[Style::BoundReference, Style::UnboundReference].choose(self.random)?;
        let has_java_callers =
            self.wants(Feature::JavaCallers, 100) || self.wants(Feature::Java, 30);
        calls.retain(|call| match call.style {
            Style::BoundReference | Style::UnboundReference => {
                call.style == reference && self.features.contains(&Feature::References)
            }
            Style::FromJava => has_java_callers,
            _ => true,
        });
        // An instance that no supertype can call has nothing to dispatch.
        let dispatching = BTreeSet::from_iter(
            calls.iter().filter(|it| it.view != it.instance).map(|it| it.instance),
        );
        calls.retain(|call| dispatching.contains(&call.instance));
        calls.shuffle(self.random);
        calls.truncate(MOST_CALLS);
        calls.sort();
        resolved.model.calls = Some(calls).filter(|it| !it.is_empty())?;
        let resolved = resolved.without_unreached();
        let lacks_java = self.features.contains(&Feature::Java) && !resolved.model.has_java();
        (!lacks_java).then_some(resolved)
    }
}
