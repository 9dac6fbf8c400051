//! The ways to make a model simpler. Each result is resolved again, so it is a valid program whose
//! expectations are right.

use super::bases;
use super::model::*;
use super::resolve::Resolved;
use crate::specimen;
use crate::types::Type;
use Simplification::*;

/// It names its place by ids, so it still applies after others.
#[derive(Debug, Clone, PartialEq)]
pub enum Simplification {
    KeepCalls(Vec<Call>),
    CallDirectly,
    CallOnInstance,
    TurnOff(Switch),
    JoinModules,
    DropNode(NodeId),
    /// Its one subtype takes its place, with the declarations of both.
    MergeDown(NodeId),
    /// Puts one of that supertype's own in its place, or nothing.
    ReplaceSupertype(NodeId, NodeId, Option<NodeId>),
    SortSupertypes(NodeId),
    SetKind(NodeId, Kind),
    SetOrigin(NodeId, Origin),
    SetDelegation(NodeId, Option<Delegation>),
    Specialise(NodeId, usize),
    SetDeclaration(NodeId, MemberId, Option<Declaration>),
    DropMember(MemberId),
    /// Tests another of the library's members in its place.
    SwapMember(MemberId, MemberId),
    MakeFunction(MemberId),
    DropSuspend(MemberId),
    SetInput(MemberId, String, Option<(Role, Type)>),
    SetResult(MemberId, Type),
    SetLeaf(usize, Type),
    SetMiddle(usize, Option<Middle>),
}

impl Resolved {
    /// The larger ones first. Of those for one type, the plainest comes first.
    pub fn simplifications(&self) -> Vec<Simplification> {
        let model = &self.model;
        let mut all = Vec::from_iter((!model.calls.is_empty()).then(|| KeepCalls(vec![])));
        if model.calls.len() > 1 {
            // One that fails is enough, and nothing else can be told apart until it is alone.
            all.extend(model.calls.iter().map(|&call| KeepCalls(vec![call])));
            all.extend(
                model.calls.chunks(model.calls.len().div_ceil(2)).map(|it| KeepCalls(it.into())),
            );
        }
        all.extend(
            model.members.iter().filter(|(_, it)| it.is_tested).map(|(&id, _)| DropMember(id)),
        );
        all.extend(model.own_nodes().flat_map(|(id, _)| [DropNode(id), MergeDown(id)]));
        all.extend(model.switches.iter().copied().map(TurnOff));
        all.extend([JoinModules, CallDirectly, CallOnInstance]);
        model.own_nodes().for_each(|(id, node)| self.simplify_node(id, node, &mut all));
        for (&id, member) in model.members.iter().filter(|(_, it)| it.is_tested) {
            self.simplify_member(id, member, &mut all);
        }
        for (index, Slot { leaf, middle }) in model.slots.iter().enumerate() {
            all.push(SetMiddle(index, None));
            if let Some(Middle::Wrapper(_)) = middle {
                all.push(SetLeaf(index, model.concrete(&slot_type(index))));
            }
            all.extend(specimen::simpler(leaf).into_iter().map(|ty| SetLeaf(index, ty)));
        }
        all
    }

    /// Changes that only shorten the text: a library collection takes the place of many stubs.
    pub fn abbreviations(&self) -> Vec<Simplification> {
        let by_library = |(id, node): (NodeId, &Node)| {
            let interfaces =
                node.supertypes.iter().map(|&interface| Delegation { interface, target: None });
            Vec::from_iter(
                interfaces
                    .filter(|_| node.delegation.is_none())
                    .map(|it| SetDelegation(id, Some(it))),
            )
        };
        self.model.own_nodes().flat_map(by_library).collect()
    }

    fn simplify_node(&self, id: NodeId, node: &Node, all: &mut Vec<Simplification>) {
        for &above in &node.supertypes {
            all.push(ReplaceSupertype(id, above, None));
            all.extend(
                self.node(above).supertypes.iter().map(|&it| ReplaceSupertype(id, above, Some(it))),
            );
        }
        all.extend([SortSupertypes(id), SetOrigin(id, Origin::Kotlin), SetDelegation(id, None)]);
        if node.is_java() {
            all.push(SetOrigin(id, Origin::Java { boxes: false, is_raw: false }));
        }
        let kinds = match &node.kind {
            Kind::Interface | Kind::Final => vec![],
            Kind::FunInterface | Kind::SealedInterface => vec![Kind::Interface],
            Kind::Sealed | Kind::Enum => vec![Kind::Abstract],
            Kind::Abstract => vec![Kind::Interface, Kind::Final],
            Kind::Open => vec![Kind::Final, Kind::Interface, Kind::Abstract],
            Kind::Value(ty) => {
                [vec![Kind::Final], specimen::simpler(ty).into_iter().map(Kind::Value).collect()]
                    .concat()
            }
            _ => vec![Kind::Final],
        };
        all.extend(kinds.into_iter().map(|kind| SetKind(id, kind)));
        all.extend((0..SLOTS).map(|slot| Specialise(id, slot)));
        for (&member, &own) in
            node.declarations.iter().filter(|(it, _)| self.member(**it).is_tested)
        {
            let plain = if own.body == Body::Abstract { own.body } else { Body::Plain };
            let simpler = [
                Declaration { body: Body::Abstract, ..own },
                Declaration { body: plain, ..own },
                Declaration { width: 0, ..own },
                Declaration { is_var: false, ..own },
                Declaration { is_final: false, ..own },
                Declaration { has_default: false, ..own },
            ];
            let options = [None].into_iter().chain(simpler.map(Some));
            all.extend(options.map(|it| SetDeclaration(id, member, it)));
        }
    }

    fn simplify_member(&self, id: MemberId, member: &Member, all: &mut Vec<Simplification>) {
        let is_library = |node: &Node| node.is_library() && node.declarations.contains_key(&id);
        if self.model.nodes.values().any(is_library) {
            let is_alike = |other: &Member| {
                other.is_property == member.is_property
                    && bases::element_slot(other).is_some() == bases::element_slot(member).is_some()
            };
            let earlier = self.model.members.range(..id).filter(|(_, it)| is_alike(it));
            return all.extend(earlier.map(|(&other, _)| SwapMember(id, other)));
        }
        all.extend([MakeFunction(id), DropSuspend(id)]);
        for Input { role, name, ty } in &member.inputs {
            let simpler = specimen::simpler(ty).into_iter().map(|ty| (*role, ty));
            let options =
                [None, Some((Role::Parameter, ty.clone()))].into_iter().chain(simpler.map(Some));
            all.extend(options.map(|it| SetInput(id, name.clone(), it)));
        }
        if !member.result.is_unit() {
            all.push(SetResult(id, Type::unit()));
            all.extend(specimen::simpler(&member.result).into_iter().map(|ty| SetResult(id, ty)));
        }
    }

    /// `None` if that leaves no valid program, or nothing to call where there was something.
    pub fn simplified(&self, change: &Simplification) -> Option<Self> {
        let mut model = self.model.clone();
        change.apply(&mut model)?;
        let wanted = std::mem::take(&mut model.calls);
        let mut resolved = Self::new(model)?;
        let nearest = |&call: &Call| {
            let mut views = Vec::from_iter(resolved.ancestors.get(&call.instance)?.iter().copied());
            views.sort_by_key(|&view| (self.is_subtype(call.view, view), view));
            views
                .into_iter()
                .map(|view| Call { view, ..call })
                .rfind(|&it| resolved.expected(it).is_some())
        };
        let mut calls = Vec::from_iter(wanted.iter().filter_map(nearest));
        calls.sort();
        calls.dedup();
        let is_whole = calls.is_empty() == wanted.is_empty();
        let is_checked = calls.len() <= 1 || resolved.model.has(Switch::CatchesFailures);
        resolved.model.calls = calls;
        (is_whole && is_checked).then_some(resolved)
    }

    /// The program that makes this call alone, without what the call cannot reach.
    pub(super) fn with_only(&self, call: Call) -> Option<Self> {
        let alone = self.simplified(&KeepCalls(vec![call]))?.without_unreached();
        let others =
            self.model.members.iter().filter(|(_, it)| it.name != self.member(call.member).name);
        let changes = others.filter(|(_, it)| it.is_tested).map(|(&id, _)| DropMember(id));
        Some(alone.with_all(changes.chain([TurnOff(Switch::CatchesFailures)])))
    }

    /// Without the classes that no call depends on.
    pub(super) fn without_unreached(self) -> Self {
        let is_used =
            |id: &NodeId| self.model.calls.iter().any(|call| self.is_reached(*id, call.instance));
        let unused =
            Vec::from_iter(self.model.own_nodes().rev().map(|it| it.0).filter(|id| !is_used(id)));
        self.with_all(unused.into_iter().map(DropNode))
    }

    fn with_all(self, changes: impl Iterator<Item = Simplification>) -> Self {
        changes.fold(self, |best, change| best.simplified(&change).unwrap_or(best))
    }

    fn is_reached(&self, id: NodeId, from: NodeId) -> bool {
        let mut targets =
            self.ancestors[&from].iter().filter_map(|&it| self.node(it).delegation?.target);
        self.is_subtype(from, id) || targets.any(|target| self.is_reached(id, target))
    }
}

impl Simplification {
    fn apply(&self, model: &mut Hierarchy) -> Option<()> {
        match self.clone() {
            KeepCalls(calls) => model.calls.retain(|call| calls.contains(call)),
            CallDirectly => model.calls.iter_mut().for_each(|call| call.style = Style::Direct),
            CallOnInstance => model.calls.iter_mut().for_each(|call| call.view = call.instance),
            TurnOff(switch) => drop(model.switches.remove(&switch)),
            JoinModules => model.module_boundary = None,
            DropNode(id) => drop(drop_node(model, id)?),
            MergeDown(id) => {
                let [below] = Vec::from_iter(model.subtypes(id))[..] else { return None };
                let dropped = drop_node(model, id)?.declarations;
                let own = &mut model.nodes.get_mut(&below)?.declarations;
                *own = dropped.into_iter().chain(own.clone()).collect();
            }
            ReplaceSupertype(id, old, new) => {
                let supertypes = &mut model.nodes.get_mut(&id)?.supertypes;
                let at = supertypes.iter().position(|&it| it == old)?;
                supertypes.splice(at..=at, new);
            }
            SortSupertypes(id) => {
                let mut supertypes = model.nodes.get(&id)?.supertypes.clone();
                supertypes.sort_by_key(|it| (model.nodes[it].kind.is_interface(), *it));
                model.nodes.get_mut(&id)?.supertypes = supertypes;
            }
            SetKind(id, kind) => model.nodes.get_mut(&id)?.kind = kind,
            SetOrigin(id, origin) => {
                let node = model.nodes.get_mut(&id).filter(|node| node.is_java())?;
                node.origin = origin;
            }
            SetDelegation(id, delegation) => model.nodes.get_mut(&id)?.delegation = delegation,
            Specialise(id, slot) => model.nodes.get_mut(&id)?.stages[slot] = Stage::Concrete,
            SetDeclaration(id, member, declaration) => {
                let declarations = &mut model.nodes.get_mut(&id)?.declarations;
                declarations.remove(&member)?;
                declarations.extend(declaration.map(|it| (member, it)));
            }
            DropMember(id) => {
                model.members.get_mut(&id)?.is_tested = false;
            }
            SwapMember(old, new) => swap_member(model, old, new)?,
            MakeFunction(id) => {
                let member = model.members.get_mut(&id).filter(|it| it.is_property)?;
                member.is_property = false;
                model.calls.iter_mut().for_each(|call| call.is_write &= call.member != id);
            }
            DropSuspend(id) => model.members.get_mut(&id)?.is_suspend = false,
            SetInput(id, name, new) => {
                let inputs = &mut model.members.get_mut(&id)?.inputs;
                let at = inputs.iter().position(|input| input.name == name)?;
                let name =
                    |role| if name == "this" && role != Role::Receiver { "r".into() } else { name };
                inputs.splice(at..=at, new.map(|(role, ty)| Input { role, name: name(role), ty }));
                inputs.sort_by_key(|input| input.role);
            }
            SetResult(id, ty) => model.members.get_mut(&id)?.result = ty,
            SetLeaf(slot, leaf) => {
                // A wrapper that has become part of the leaf must not be applied again.
                if leaf == model.concrete(&slot_type(slot)) && leaf != model.slots[slot].leaf {
                    model.slots[slot].middle = None;
                }
                let old = std::mem::replace(&mut model.slots[slot].leaf, leaf.clone());
                if model.slots[slot].middle == Some(Middle::Bound(old)) {
                    model.slots[slot].middle = Some(Middle::Bound(leaf));
                }
            }
            SetMiddle(slot, middle) => model.slots[slot].middle = middle,
        }
        Some(())
    }
}

/// Its subtypes get its supertypes, and its calls go to the last of those.
fn drop_node(model: &mut Hierarchy, id: NodeId) -> Option<Node> {
    let dropped = model.nodes.remove(&id)?;
    for node in model.nodes.values_mut() {
        if let Some(at) = node.supertypes.iter().position(|&it| it == id) {
            node.supertypes.splice(at..=at, dropped.supertypes.clone());
        }
    }
    let own = dropped.supertypes.iter().filter(|it| !model.nodes[it].is_library());
    let heir = own.max_by_key(|it| !model.nodes[it].kind.is_interface()).copied();
    let is_called = !model.calls.is_empty() && model.calls.iter().all(|call| call.instance == id);
    if let Some(heir) = heir.filter(|_| is_called) {
        let kind = &mut model.nodes.get_mut(&heir)?.kind;
        if kind.may_be_abstract() {
            *kind = Kind::Open;
        }
        model.calls.iter_mut().for_each(|call| call.instance = heir);
    }
    Some(dropped)
}

fn swap_member(model: &mut Hierarchy, old: MemberId, new: MemberId) -> Option<()> {
    std::mem::take(&mut model.members.get_mut(&old)?.is_tested).then_some(())?;
    model.members.get_mut(&new)?.is_tested = true;
    for node in model.nodes.values_mut().filter(|node| !node.is_library()) {
        let moved = node.declarations.remove(&old);
        node.declarations.remove(&new);
        node.declarations.extend(moved.map(|it| (new, it)));
    }
    model.calls.iter_mut().filter(|call| call.member == old).for_each(|call| call.member = new);
    Some(())
}
