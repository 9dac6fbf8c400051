//! The rules of overriding.

use super::resolved::{Resolved, Site};
use crate::hierarchy::model::*;
use std::collections::{BTreeMap, BTreeSet};

/// One signature of one node.
struct Signature<'a> {
    resolved: &'a Resolved,
    id: NodeId,
    node: &'a Node,
    /// The members that have it here. There are two where overloads have met.
    group: Vec<MemberId>,
    /// What the supertypes offer for it, less what another of those overrides.
    inherited: BTreeSet<Site>,
}

/// Decides what the node declares and what it inherits. Its supertypes must be settled.
pub fn settle(resolved: &mut Resolved, id: NodeId) -> Option<()> {
    let node = resolved.node(id);
    let above = node.supertypes.iter().flat_map(|&it| resolved.members_of(it));
    let present: BTreeSet<MemberId> = above.chain(node.declarations.keys().copied()).collect();
    let (mut declarations, mut nearest) = (BTreeMap::new(), BTreeMap::new());
    for &member in &present {
        let mut group = resolved.group(id, member);
        group.retain(|it| present.contains(it));
        if group[0] != member {
            continue;
        }
        let inherited = nearest_of(resolved, &node.supertypes, &group);
        let signature = Signature { resolved, id, node, group, inherited };
        let declaration = signature.declaration();
        signature.is_valid(declaration).then_some(())?;
        declarations.extend(declaration.map(|it| (member, it)));
        let sites = declaration.map_or(signature.inherited, |_| [(id, member)].into());
        if !sites.is_empty() {
            nearest.extend(signature.group.iter().map(|&it| ((id, it), sites.clone())));
        }
    }
    resolved.nearest.extend(nearest);
    resolved.model.nodes.get_mut(&id)?.declarations = declarations;
    Some(())
}

fn nearest_of(resolved: &Resolved, nodes: &[NodeId], group: &[MemberId]) -> BTreeSet<Site> {
    let places = nodes.iter().flat_map(|&node| group.iter().map(move |&member| (node, member)));
    let all: BTreeSet<Site> = places.flat_map(|at| resolved.sites(at)).collect();
    let is_overridden = |site: &Site| {
        all.iter().any(|other| other.0 != site.0 && resolved.lineage(*other).contains(site))
    };
    all.iter().copied().filter(|site| !is_overridden(site)).collect()
}

impl Signature<'_> {
    fn member(&self) -> &Member {
        self.resolved.member(self.group[0])
    }

    fn above(&self) -> impl Iterator<Item = Declaration> {
        self.inherited.iter().map(|&site| self.resolved.declaration(site))
    }

    fn declaration(&self) -> Option<Declaration> {
        let chosen = self.group.iter().find_map(|it| self.node.declarations.get(it)).copied();
        if self.node.is_library() {
            return chosen;
        }
        let is_lambda = self.node.kind == Kind::Lambda;
        let chosen = chosen.filter(|_| !is_lambda).or_else(|| self.delegated());
        let widest = Declaration { width: usize::MAX, ..Declaration::default() };
        chosen.or(self.is_compulsory().then_some(widest)).map(|it| self.within_the_rules(it))
    }

    /// What the compiler writes for the node's delegation, unless another supertype has a say.
    fn delegated(&self) -> Option<Declaration> {
        let Delegation { interface, target } = self.node.delegation?;
        let forwarded = nearest_of(self.resolved, &[interface], &self.group);
        let others = self.node.supertypes.iter().copied().filter(|&it| it != interface);
        let others = nearest_of(self.resolved, &Vec::from_iter(others), &self.group);
        let is_shared = |site: &Site| {
            self.resolved.is_subtype(interface, site.0)
                && self.resolved.declaration(*site).body == Body::Abstract
        };
        let body = match target {
            _ if self.group.len() > 1 || !others.iter().all(is_shared) => Body::Plain,
            Some(_) => Body::Delegated,
            None => Body::Library,
        };
        (!forwarded.is_empty()).then_some(Declaration {
            body,
            width: usize::MAX,
            ..Default::default()
        })
    }

    fn is_compulsory(&self) -> bool {
        let resolved = self.resolved;
        let meet_in = |&above: &NodeId| {
            let sets = self.group.iter().filter_map(|&it| resolved.nearest.get(&(above, it)));
            BTreeSet::from_iter(sets).len() > 1
        };
        let has_body = |site: &&Site| resolved.declaration(**site).body != Body::Abstract;
        self.node.supertypes.iter().any(meet_in)
            || match Vec::from_iter(self.inherited.iter().filter(has_body))[..] {
                [] => !self.inherited.is_empty() && !self.node.kind.may_be_abstract(),
                [&site] => {
                    let own = resolved.declaration(site);
                    let is_default = resolved.node(site.0).kind.is_interface();
                    is_default && self.inherited.len() > 1
                        || self.above().any(|it| it.width < own.width || it.is_var && !own.is_var)
                }
                _ => true,
            }
    }

    fn within_the_rules(&self, chosen: Declaration) -> Declaration {
        let (member, kind) = (self.member(), &self.node.kind);
        let (is_root, is_java) = (self.inherited.is_empty(), self.node.is_java());

        let may_add_setter = member.is_property && !is_java && !member.has_library_name;
        let is_var = chosen.is_var && may_add_setter || self.above().any(|it| it.is_var);
        let has_field = member.is_property
            && !(is_java || member.has_implicit_input())
            && !(kind.is_interface() || matches!(kind, Kind::Value(_)));
        let body = match chosen.body {
            Body::Abstract if !kind.may_be_abstract() => Body::Plain,
            Body::Field if !has_field => Body::Plain,
            Body::Super(above) if !self.can_call_super(above) => Body::Plain,
            body => body,
        };
        let takes_default = member.inputs.last().is_some_and(|it| it.role == Role::Parameter)
            && self.resolved.model.members.values().filter(|it| it.name == member.name).count()
                == 1;
        // Kotlin gives a Java override the nullability of what it overrides.
        let wanted = if is_java && !is_root { chosen.width.max(1) } else { chosen.width };
        Declaration {
            body,
            width: if is_var {
                0
            } else {
                self.above().map(|it| it.width).fold(wanted, usize::min)
            },
            is_var,
            is_final: chosen.is_final && body != Body::Abstract && !kind.is_interface(),
            has_default: chosen.has_default
                && takes_default
                && is_root
                && !is_java
                && !member.has_library_name,
        }
    }

    fn can_call_super(&self, above: NodeId) -> bool {
        let (resolved, supertypes) = (self.resolved, &self.node.supertypes);
        if !supertypes.contains(&above) || self.group.len() > 1 {
            return false;
        }
        let Some(site) = resolved.implementation((above, self.group[0])) else { return false };
        let is_javas_default = self.node.is_java() && resolved.node(above).kind.is_interface();
        let is_extended =
            supertypes.iter().any(|&it| it != above && resolved.is_subtype(it, above));
        resolved.declaration(site).body != Body::Library
            && !self.member().has_implicit_input()
            && !is_extended
            && !is_javas_default
    }

    /// Only one root of a member may have a default value, and the library's functions have none.
    fn is_valid(&self, own: Option<Declaration>) -> bool {
        let all = self.resolved.lineage((self.id, self.group[0]));
        let above = all.iter().filter(|site| site.0 != self.id);
        let defaults = above.filter(|&&site| self.resolved.declaration(site).has_default).count();
        defaults + usize::from(own.is_some_and(|it| it.has_default)) <= 1
    }
}
